//! The fast 2048 engine.
//!
//! | Module | Job |
//! | --- | --- |
//! | `solve` | Chooses the search for a board |
//! | `group` | Short searches, many boards at once |
//! | `depth_first`, `expand` | Long ones: branch and bound, one position at a time |
//! | `leaf_search` | Its last few moves, 64 positions at once |
//! | `bound` | Which branches cannot beat the best tile so far |
//! | `transposition_table` | Which positions have been searched already |
//! | `paths` | The moves behind its answer |
//! | `count` | Counting positions, level by level |
//! | `kernel`, `grid`, `slab`, `batch`, `lane_grids` | Moving tiles with vector instructions, and the layouts for that |

pub mod batch;
mod bound;
mod buffer_cache;
mod count;
mod depth_first;
mod expand;
pub mod grid;
mod group;
pub mod kernel;
#[cfg(test)]
mod kernel_tests;
mod lane_grids;
mod leaf_search;
mod paths;
pub mod slab;
mod solve;

#[cfg(test)]
mod tests;
mod textbook;
pub mod transposition_table;

pub use paths::TileSearch;

use super::Board;
use crate::search::{Context, SearchKind};
use crate::{Census, Direction, Kernel, Known, Puzzle, SearchError, Solution};

impl Kernel {
    /// What this choice comes to on this processor: `avx512`, `avx2`, `sse4.2`, `neon` or
    /// `scalar`.
    pub fn name(self) -> &'static str {
        kernel::select(self).name()
    }
}

impl Puzzle for Board {
    const PLAIN_SEARCH: SearchKind = SearchKind::PLAIN_DEPTH_FIRST;

    fn dimensions(&self) -> (usize, usize) {
        (self.size(), self.size())
    }

    fn apply(&self, direction: Direction) -> Option<Self> {
        Some(self.slide(direction))
    }

    fn known_at_once(&self) -> Known {
        Known::AtLeast(self.largest())
    }

    fn has_ended(&self) -> bool {
        false
    }

    fn solve_plainly(&self, context: &Context) -> Result<Solution, SearchError> {
        super::plain::solve(self, context)
    }

    fn fast_search(&self, context: &Context) -> SearchKind {
        let is_shallow = context.options().depth.limit() <= group::SHALLOW;
        match group::suits(self.size(), context) {
            true if is_shallow => SearchKind::in_lanes("batched", false),
            true => SearchKind::in_lanes("batched + DFS", true),
            false => SearchKind::PRUNED_DEPTH_FIRST,
        }
    }

    fn solve_fast(&self, context: &Context) -> Result<Solution, SearchError> {
        solve::solve(self, context)
    }

    fn solve_all_fast(
        boards: &[&Self],
        context: &Context,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError> {
        solve::solve_all(boards, context, solutions)
    }

    fn count_fast(&self, context: &Context) -> Result<Census, SearchError> {
        count::count(self, context)
    }
}
