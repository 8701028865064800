//! Level-by-level search of one large state space, by all threads together.
//!
//! A level is a list of nodes of a fixed number of words. Threads take slices of it, and each
//! appends the nodes that it found to be new to its own share of the next level. They meet only
//! between levels, where the work depends on their number and not on the level's size.

mod frontier;
mod retrace;
mod space;
mod work_queue;

pub use space::{BANDS, Expander, Expansion, Space, SpaceWithGoal, Step};

use super::{Census, Context, Solution};
use crate::{Known, SearchError};
use frontier::Frontier;
use retrace::retrace;

/// Counts the states first reached after each number of moves.
pub fn count(space: &impl Space, context: &Context) -> Result<Census, SearchError> {
    let mut frontier = Frontier::new(space, context, false);
    let mut levels = vec![1];
    let mut lease = context.lease();
    let outcome = frontier.run(|_, found| {
        if found.states > 0 {
            lease.grow(2 * size_of::<u64>())?;
            levels.push(found.states);
        }
        Ok(found.states > 0)
    });
    let stats = frontier.stats;
    frontier.end();
    match outcome {
        Ok(()) => Ok(Census { levels, stats }),
        Err(budget) => Err(budget.ran_out(Known::Levels(levels), stats)),
    }
}

/// The fewest moves that win and, if the options ask, the first such sequence.
pub fn solve(space: &impl SpaceWithGoal, context: &Context) -> Result<Solution, SearchError> {
    let mut frontier = Frontier::new(space, context, true);
    let mut history = Vec::new();
    let mut won = false;
    let outcome = frontier.run(|frontier, found| {
        if context.options().moves {
            history.push(frontier.take_previous());
        }
        won = found.won;
        Ok(!won)
    });
    let played = frontier.moves;
    let stats = frontier.stats;
    frontier.end();
    let way =
        || (won && context.options().moves).then(|| retrace(space, context, history)).transpose();
    match outcome.and_then(|()| way()) {
        Ok(moves) => Ok(Solution { answer: won.then_some(played), moves, stats }),
        Err(budget) => Err(budget.ran_out(Known::NoWayWithin(played - u64::from(won)), stats)),
    }
}
