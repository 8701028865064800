//! Short searches, of one board or of many at once.
//!
//! A short search has too few positions to fill a [batch](super::batch), but a group of boards has
//! enough. Each lane knows its board, and is held to that board's target. The search is depth first
//! in the axes and breadth first in the rest. For the rows of a level, and then for its columns:
//!
//! ```text
//!   3 left  [aabbccddeeff] [gghhiijj....]    1. scan all: each board's best tile rises
//!              │ │ │                         2. slide all both ways, while the targets stand still
//!   2 left  [aaabcceeeeff] [hhhj........]    3. gather the survivors, and search that level
//! ```
//!
//! A target changes only between those steps, and by its own board's positions alone. So a board's
//! counts depend neither on its company nor on where the batches end, and [`alone`] takes the very
//! same steps on single grids, for boards with too little company.

mod account;
pub mod alone;
pub mod group;

use crate::search::Context;
use crate::tiles::Board;

/// In deeper searches, positions recur so often that a table pays.
const MAX_DEPTH: u64 = 6;
/// Larger boards fill the lanes of their rows, and their levels would leave the cache.
const MAX_SIZE: usize = 32;

/// Whether a board's search is short. That depends on nothing but its size and the options.
#[inline]
pub fn suits(board: &Board, context: &Context) -> bool {
    let depth = context.options().depth.limit();
    let shares_branches = context.helpers(false).is_some();
    (1..=MAX_DEPTH).contains(&depth) && board.size() <= MAX_SIZE && !shares_branches
}
