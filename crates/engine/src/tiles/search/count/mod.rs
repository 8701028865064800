//! Counting positions exactly. Unlike the search, it folds no symmetry.

mod many;
mod packing;
mod single;
#[cfg(test)]
mod tests;

use super::kernel;
use crate::search::Context;
use crate::search::levels::{self, Expander, Space};
use crate::search::visited_set::VisitedSet;
use crate::tiles::Board;
use crate::{Budget, Census, Kernel, Known, SearchError, Stats};
use many::ManyAtOnce;
use packing::{GROUP, Packing};
use single::OneAtATime;

pub fn count(board: &Board, context: &Context) -> Result<Census, SearchError> {
    let no_room = |_| Budget::Memory.ran_out(Known::Levels(vec![1]), Stats::default());
    levels::count(&Positions::new(board, context).map_err(no_room)?, context)
}

/// A node is the cells of a board, row by row and packed.
struct Positions {
    size: usize,
    start: Vec<u8>,
    packing: Packing,
    visited: VisitedSet,
}

impl Positions {
    fn new(board: &Board, context: &Context) -> Result<Self, Budget> {
        let (mut start, highest) = packing::renumbered(board);
        let packing = Packing::new(start.len(), highest);
        start.resize(packing.groups() * GROUP, 0);
        let visited = context.visited(packing.width(), 0)?;
        Ok(Self { size: board.size(), start, packing, visited })
    }
}

enum Mover {
    Many(ManyAtOnce),
    Single(OneAtATime),
}

impl Space for Positions {
    type Buffers = Mover;

    fn visited(&self) -> Option<&VisitedSet> {
        Some(&self.visited)
    }

    fn width(&self) -> usize {
        self.packing.width()
    }

    fn buffers(&self, context: &Context) -> Result<Mover, Budget> {
        let choice = context.options().techniques.kernel;
        if self.size <= many::MAX_SIZE && choice != Kernel::Scalar {
            ManyAtOnce::new(self.size, self.packing, context.lease()).map(Mover::Many)
        } else {
            OneAtATime::new(self.size, self.packing, kernel::select(choice), context.lease())
                .map(Mover::Single)
        }
    }

    fn roots(&self, expander: &mut Expander<Mover>) -> Result<(), Budget> {
        expander.children.reserve(self.width())?;
        self.packing.push_node(&self.start, &mut expander.children.keys);
        self.visited.keep_new(&mut expander.children).map(drop)
    }

    fn expand(&self, nodes: &[u64], expander: &mut Expander<Mover>) -> Result<(), Budget> {
        let Expander { children, found, buffers, .. } = expander;
        children.reserve(4 * nodes.len())?;
        match buffers {
            Mover::Many(mover) => mover.expand(nodes, &mut children.keys),
            Mover::Single(mover) => mover.expand(nodes, &mut children.keys),
        }
        let moves = (children.keys.len() / self.width()) as u64;
        found.stats.nodes += moves;
        found.stats.table_probes += moves;
        found.stats.table_hits += self.visited.keep_new(children)?;
        found.states += (children.keys.len() / self.width()) as u64;
        Ok(())
    }
}
