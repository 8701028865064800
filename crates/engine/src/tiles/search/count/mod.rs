//! Counting positions exactly. Unlike the search, it folds no symmetry.

mod many;
mod packing;
mod single;
#[cfg(test)]
mod tests;

use super::kernel;
use crate::search::Context;
use crate::search::levels::{self, Children, Expansion, NODES, Searchable, Space, Step};
use crate::search::visited_set::KeyShape;
use crate::tiles::Board;
use crate::{Budget, Direction, Kernel};
use many::ManyAtOnce;
use packing::{GROUP, Packing};
use single::OneAtATime;

pub use levels::count;

/// The order in which both movers make the children of a position.
const MOVES: [Direction; 4] = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

/// A node is the cells of a board, row by row and packed.
struct Positions {
    size: usize,
    start: Vec<u8>,
    packing: Packing,
}

impl Searchable for Board {
    fn space(&self, _: &Context) -> Result<Box<dyn Space>, Budget> {
        let (mut start, highest) = packing::renumbered(self);
        let packing = Packing::new(start.len(), highest);
        start.resize(packing.groups() * GROUP, 0);
        Ok(Box::new(Positions { size: self.size(), start, packing }))
    }
}

impl Positions {
    /// Appends four children for each node. They come in groups, and within a group move by move.
    /// Returns the nodes in a whole group.
    fn play(&self, nodes: &[u64], context: &Context, out: &mut Vec<u64>) -> Result<usize, Budget> {
        let Self { size, packing, .. } = *self;
        let choice = context.options().techniques.kernel;
        if size <= many::MAX_SIZE && choice != Kernel::Scalar {
            ManyAtOnce::new(size, packing).expand(nodes, out);
            Ok(many::LANES)
        } else {
            OneAtATime::new(size, packing, kernel::select(choice), context.lease())?
                .expand(nodes, out);
            Ok(1)
        }
    }
}

impl Space for Positions {
    fn node_shape(&self) -> KeyShape {
        KeyShape::of_bits(self.packing.node_bits())
    }

    fn state_shape(&self) -> Option<KeyShape> {
        None
    }

    fn start(&self) -> [Vec<u64>; 2] {
        let mut node = Vec::new();
        self.packing.push_node(&self.start, &mut node);
        [node, Vec::new()]
    }

    fn expand(
        &self,
        nodes: &[u64],
        pass: Expansion,
        children: &mut Children,
    ) -> Result<(), Budget> {
        children.moves_tried += (MOVES.len() * nodes.len() / self.packing.width()) as u64;
        self.play(nodes, pass.context, &mut children.keys[NODES]).map(drop)
    }

    fn steps(
        &self,
        nodes: &[u64],
        pass: Expansion,
        each: &mut dyn FnMut(Step),
    ) -> Result<(), Budget> {
        let width = self.packing.width();
        let mut children = Vec::new();
        let lanes = self.play(nodes, pass.context, &mut children)?;
        for (group, children) in children.chunks(MOVES.len() * lanes * width).enumerate() {
            for (direction, moved) in
                MOVES.into_iter().zip(children.chunks(children.len() / MOVES.len()))
            {
                for (child, from) in moved.chunks(width).zip(group * lanes..) {
                    each(Step {
                        from,
                        choice: direction as usize,
                        nodes: child,
                        state: child,
                        is_unique: false,
                    });
                }
            }
        }
        Ok(())
    }
}
