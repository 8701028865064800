//! Which moves can still lead to a target tile.
//!
//! A tile doubles at most once in a move. So a target made in `left` moves is built only of tiles
//! of at least `target / 2^left`, and those of exactly that size must merge in the very next move.
//! After that move, then, the tiles of at least twice that size must add up to the target:
//!
//! ```text
//! target 64, 3 moves left: the smallest useful tile is 8, and the unit is 16
//!
//!     32  8  .  8        weight of the larger tiles: 32 + 16 = 3 units
//!     16  2  4  .        pairs of 8 in rows: 1, so a sideways move leaves 4 units: enough
//!      8  4  .  .        pairs of 8 in columns: 0, so an upright move leaves 3: cut
//! ```
//!
//! Both directions of an axis merge the same number of pairs, and never more than there are
//! neighbours of that size in its lines. Nothing has to move for those to be counted.

use super::batch::{Demands, LaneBytes};
use super::grid::Grid;
use super::kernel::{SURVEY_REACH, SlideKernel};
use crate::Stats;
use crate::tiles::board::{Board, code_of_made, tile_of};

/// The code of the largest tile that any number of moves could make: merging keeps the sum.
pub fn ceiling(board: &Board) -> u8 {
    code_of_made(board.tiles().sum())
}

/// The code of the smallest tile that can help to make the `target` code within `left` moves.
/// It is 0 if every tile can.
#[inline]
fn smallest_useful(target: u8, left: u8) -> u8 {
    target.saturating_sub(left)
}

/// What lanes must have, given the target code and the moves left of each. A target of 0 demands
/// nothing, and nor do more moves than [`SURVEY_REACH`].
#[inline]
pub fn demands(targets: &LaneBytes, left: LaneBytes) -> Demands {
    let code = |lane: usize| match left[lane] {
        left @ ..=SURVEY_REACH => smallest_useful(targets[lane], left),
        _ => 0,
    };
    Demands { codes: std::array::from_fn(code), left }
}

/// Whether a move along the columns, and one along the rows, could start a way to the `target`
/// code within `left` moves. The grid has no gaps in its columns, and no tile as large as that.
#[inline]
pub fn open_axes(kernel: &dyn SlideKernel, grid: &Grid, target: u8, left: u64) -> [bool; 2] {
    if left >= u64::from(target) {
        return [true; 2];
    }
    let smallest = smallest_useful(target, left as u8);
    let survey = kernel.survey(grid, smallest);
    let in_reach = left <= SURVEY_REACH.into();
    let weight =
        if in_reach { survey.weight.into() } else { grid.sum(|code| tile_of(code) >> smallest) };
    [survey.column_pairs, survey.row_pairs]
        .map(|pairs| weight + u64::from(pairs) >= 1 << (left - 1))
}

/// The best tile so far, which the bound holds every position against, and the work done.
pub struct Incumbent {
    pub prune: bool,
    /// The code of the largest tile known to be reachable.
    pub best: u8,
    /// The code at which the search may stop.
    pub goal: u8,
    pub stats: Stats,
}

impl Incumbent {
    #[inline]
    pub fn has_reached_goal(&self) -> bool {
        self.best >= self.goal
    }
}
