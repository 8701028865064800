//! The fast 2048 engine.

mod batch;
mod bound;
mod cascade;
mod count;
mod depth_first;
mod expand;
mod grid;
mod heading;
mod kernel;
#[cfg(test)]
mod kernel_tests;
mod lineage;
mod moves;
mod score;
mod short;
mod slab;
mod solve;
mod spares;
mod table;
#[cfg(test)]
mod tests;
mod textbook;
#[cfg(feature = "cli")]
mod ways;

#[cfg(feature = "cli")]
pub use ways::Enquiry;

use super::Board;
use crate::search::naive::count as count_naively;
use crate::search::{Context, Searchable};
use crate::{Census, Direction, Engine, Kernel, Known, Puzzle, SearchError, Solution};

impl Kernel {
    /// What this choice comes to on this processor: `avx512`, `avx2`, `sse4.2`, `neon` or
    /// `scalar`.
    pub fn name(self) -> &'static str {
        kernel::select(self).name()
    }
}

impl Puzzle for Board {
    fn dimensions(&self) -> (usize, usize) {
        (self.size(), self.size())
    }

    fn apply(&self, direction: Direction) -> Option<Self> {
        Some(self.slide(direction))
    }
}

impl Searchable for Board {
    type Scratch = ();

    fn known_at_once(&self) -> Known {
        Known::AtLeast(self.largest())
    }

    fn has_ended(&self) -> bool {
        false
    }

    fn answer_unmoved(&self) -> Option<u64> {
        Some(self.largest())
    }

    fn one_move_earlier(tile: Option<u64>) -> Option<u64> {
        tile
    }

    fn rank(tile: Option<u64>) -> u64 {
        u64::MAX - tile.unwrap_or(0)
    }

    fn solve_in(&self, context: &Context, (): &mut ()) -> Result<Solution, SearchError> {
        solve::solve(self, context)
    }

    fn solve_all_in<'b>(
        boards: impl Iterator<Item = &'b Self>,
        context: &Context,
        (): &mut (),
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError> {
        solve::solve_all(boards, context, solutions)
    }

    fn count_in(&self, context: &Context, (): &mut ()) -> Result<Census, SearchError> {
        match context.options().engine {
            Engine::Naive => count_naively(self, context),
            Engine::Fast => count::count(self, context),
        }
    }
}
