//! Searches that have outgrown [the queue](super::queued), and go [level by level](levels).
//!
//! What the two tilts of an axis do depends only on the [track](crate::marble::tracks) of each
//! marble along that axis, and on the order of the colours in each track. So a node is not a state
//! but such a list of tracks, and it leads to the two states at its ends:
//!
//! ```text
//!   row tracks ──L──► state ──► its column tracks ──U──► state ──► its row tracks …
//!              └─R──► state ──► …                 └─D──► …
//! ```
//!
//! The axes alternate, since another tilt along the same one stays within the node. Only if a red
//! marble drops does the state have a new node on both axes.
//!
//! The levels are exact. A node is first reached together with the first of its states, and any
//! state is one move further than the first-reached node that leads to it. Each node is expanded
//! once, so a state is met twice only if it is the start, or both ends of one node, or an end of
//! two. The last needs that a marble has dropped, or that the state is piled up along both axes.
//! Such states are looked up in a visited set of their own, and all others are simply counted.

use super::crowd::Crowd;
use super::pair::Pair;
use crate::marble::Board;
use crate::search::Context;
use crate::search::levels::{self, Begun, Searchable, Space};
use crate::{Budget, Census, Direction, Known, SearchError, Solution, Stats};

/// `spent` is the work that the board has had already.
pub fn solve(board: &Board, context: &Context, spent: Stats) -> Result<Solution, SearchError> {
    let space = board.space(context).map_err(|it| it.ran_out(Known::NoWayWithin(0), spent))?;
    let (mut moves, wants_moves) = (Vec::new(), context.options().moves);
    let mut follow = |choice: usize, _: &[u64]| moves.push(Direction::ALL[choice]);
    let follow = if wants_moves { Some(&mut follow as _) } else { None };
    let (answer, stats) = levels::way_from(&*space, context, Begun::in_vain(spent), follow)?;
    Ok(Solution { answer, moves: (wants_moves && answer.is_some()).then_some(moves), stats })
}

pub fn count(board: &Board, context: &Context, spent: Stats) -> Result<Census, SearchError> {
    let space = board.space(context).map_err(|it| it.ran_out(Known::Levels(vec![1]), spent))?;
    levels::count_from(&*space, context, Begun::in_vain(spent))
}

impl Searchable for Board {
    fn space(&self, context: &Context) -> Result<Box<dyn Space>, Budget> {
        Ok(match self.is_pair() {
            true => Box::new(Pair::new(self, context.lease())?),
            false => Box::new(Crowd::new(self, context.lease())?),
        })
    }
}
