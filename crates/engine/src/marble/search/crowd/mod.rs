//! Boards with any number of marbles. Each state is kept whole in the visited set.

mod places;
mod tilts;

use crate::Direction;
use crate::marble::Board;
use crate::search::Budget;
use crate::search::Context;
use crate::search::levels::{Expander, Space, SpaceWithGoal, Step};
use crate::search::visited_set::VisitedSet;
use places::Places;
use tilts::{MAX_WIDTH, Tilter, USELESS_AXES};

pub struct Crowd {
    tilter: Tilter,
    visited: VisitedSet,
}

impl Crowd {
    pub fn new(board: &Board, context: &Context) -> Result<Self, Budget> {
        let tilter = Tilter::new(Places::of(board, context.lease())?);
        Ok(Self { visited: context.visited(tilter.width(), USELESS_AXES)?, tilter })
    }
}

fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        lane
    })
}

impl Space for Crowd {
    type Buffers = ();

    fn visited(&self) -> Option<&VisitedSet> {
        Some(&self.visited)
    }

    fn width(&self) -> usize {
        self.tilter.width()
    }

    fn buffers(&self, _: &Context) -> Result<(), Budget> {
        Ok(())
    }

    fn roots(&self, expander: &mut Expander<()>) -> Result<(), Budget> {
        expander.children.extend(&self.tilter.start())?;
        self.visited.keep_new(&mut expander.children).map(drop)
    }

    fn expand(&self, nodes: &[u64], expander: &mut Expander<()>) -> Result<(), Budget> {
        let Expander { children, found, .. } = expander;
        let width = self.width();
        children.reserve(4 * nodes.len())?;
        let keys = &mut children.keys;
        let mut tried = 0;
        self.tilter.tilt_all(nodes, &mut |tilted| {
            tried += tilted.sources.len() as u64;
            found.won |= tilted.won != 0;
            let lanes = lanes_of(tilted.playing);
            match tilted.children {
                [only] => keys.extend(lanes.map(|lane| only[lane])),
                [first, second] => keys.extend(lanes.flat_map(|lane| [first[lane], second[lane]])),
                words => lanes.for_each(|lane| keys.extend(words.iter().map(|word| word[lane]))),
            }
        });
        found.stats.nodes += tried;
        found.stats.cuts += 4 * (nodes.len() / width) as u64 - tried;
        found.stats.table_probes += (keys.len() / width) as u64;
        found.stats.table_hits += self.visited.keep_new(children)?;
        found.states += (children.keys.len() / width) as u64;
        Ok(())
    }
}

impl SpaceWithGoal for Crowd {
    fn steps(&self, nodes: &[u64], mut each: impl FnMut(usize, Direction, Step)) {
        let child = &mut [0; MAX_WIDTH][..self.width()];
        self.tilter.tilt_all(nodes, &mut |tilted| {
            for lane in lanes_of(tilted.won) {
                each(tilted.sources[lane] as usize, tilted.direction, Step::Won);
            }
            for lane in lanes_of(tilted.playing) {
                child.iter_mut().zip(tilted.children).for_each(|(word, lanes)| *word = lanes[lane]);
                self.identity(child);
                each(tilted.sources[lane] as usize, tilted.direction, Step::Moved(child));
            }
        });
    }

    fn identity(&self, node: &mut [u64]) {
        node[0] &= !USELESS_AXES;
    }
}
