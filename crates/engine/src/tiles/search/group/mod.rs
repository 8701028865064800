//! Short searches, of many boards at once.
//!
//! A short search has too few positions to fill a [batch](super::batch), but a group of boards has
//! enough. Each lane knows its board, and is held to that board's target tile. For the rows of a
//! level, and then for its columns:
//!
//! ```text
//!   3 left  [aabbccddeeff] [gghhiijj....]    1. scan all: each board's best tile rises
//!              │ │ │                         2. slide all, while the targets stand still
//!   2 left  [aaabcceeeeff] [hhhj........]    3. gather the survivors, and search that level
//! ```
//!
//! Until a board's answer turns up, its target is too low and little is cut. So the search opens by
//! following a single move at each depth, which gets deep at little cost. After that few positions
//! survive, and it gathers the children of several moves into one level, to fill the lanes.
//!
//! If the moves are wanted, each lane also carries those that led to it. A second pass then takes the
//! answer as its target, and allows each lane only the moves that would beat the best way so far.
//!
//! It keeps no transposition table. A board whose search proves long is given up, and left to the
//! depth-first search.
//!
//! A target changes only between those steps, and by its own board's positions alone. So a board's
//! counts depend neither on the rest of its group nor on where the batches end.

mod limits;
mod pass;
mod tallies;
mod ways;

pub use limits::{SHALLOW, length, suits};

use super::bound;
use super::kernel::SURVEY_REACH;
use crate::Solution;
use crate::search::{Budget, Context};
use crate::tiles::Board;
use crate::tiles::board::tile_of;
use pass::{Goal, Passes};
use tallies::{PerBoard, Tallies};

/// What the search made of a group.
pub struct Searched {
    tallies: Tallies,
    /// No tile above the best can be made.
    pub is_proved: PerBoard<bool>,
}

impl Searched {
    /// The best tile of the board with this number. It has the moves only if they are proved.
    #[inline]
    pub fn solution(&self, owner: usize) -> Solution {
        let Tallies { best, ways, work, .. } = &self.tallies;
        let is_first =
            || best[owner] == 0 || self.is_proved[owner] && !self.tallies.is_given_up(owner);
        let moves = ways.get(owner).filter(|_| is_first()).map(|way| way.directions());
        Solution { answer: Some(tile_of(best[owner])), moves, stats: work[owner].stats() }
    }
}

#[inline]
pub fn search(boards: &[&Board], context: &Context) -> Result<Searched, Budget> {
    context.check()?;
    let mut tallies = Tallies::new(boards, context.options().moves);
    let is_proved = run_passes(boards, context, &mut tallies)?;
    context.credit(tallies.work.iter().map(|work| work.stats().nodes).sum());
    Ok(Searched { tallies, is_proved })
}

/// Returns whether each board's best tile is proved.
fn run_passes(
    boards: &[&Board],
    context: &Context,
    tallies: &mut Tallies,
) -> Result<PerBoard<bool>, Budget> {
    let options = context.options();
    // A tile that reaches the ceiling in fewer moves is the answer all the same.
    let depth = options.depth.limit().min(ways::MAX_MOVES.into()) as u8;
    let start = tallies.best;
    for (owner, board) in boards.iter().enumerate() {
        // Only where the survey cannot weigh every useful tile does their sum tell more.
        if options.techniques.prune && depth > start[owner].min(SURVEY_REACH + 1) {
            tallies.ceiling[owner] = bound::ceiling(board);
        }
    }
    let ceiling = tallies.ceiling;
    let mut passes = Passes::new(context, limits::batch_shape(boards, depth, context), tallies);
    // An empty board has no tile to double, which the bound takes for granted.
    let may_rise = |&(owner, _): &(usize, _)| (1..ceiling[owner]).contains(&start[owner]);
    passes.run(Goal::LargerTile, boards.iter().enumerate().filter(may_rise), depth)?;

    let best = passes.tallies.best;
    let is_whole = u64::from(depth) == options.depth.limit();
    let mut is_proved = [false; _];
    for (owner, is_proved) in is_proved[..boards.len()].iter_mut().enumerate() {
        *is_proved =
            best[owner] >= ceiling[owner] || is_whole && !passes.tallies.is_given_up(owner);
    }
    if options.moves {
        let has_risen = |&(owner, _): &(usize, _)| is_proved[owner] && best[owner] > start[owner];
        passes.run(Goal::BetterWay, boards.iter().enumerate().filter(has_risen), depth)?;
    }
    Ok(is_proved)
}
