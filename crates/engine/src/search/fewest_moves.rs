//! [`Split::Root`] for a search whose answer is the fewest moves that win. There is a [task for each
//! first move](super::fan_out), which stops at the length of the shortest way that another has found.

use crate::search::trace::Label;
use crate::search::{Context, fan_out};
use crate::{Depth, Direction, Known, Options, Puzzle, SearchError, Solution, Split, Stats};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A first move, and what became of the board after it.
type Branch = (Direction, Result<Solution, SearchError>);

#[inline]
pub fn is_fanned_out(context: &Context) -> bool {
    context.options().split == Split::Root
        && context.is_always_shared()
        && context.depth_limit() > 0
}

/// `search` solves the board after a first move, on one thread. The game must not have ended.
pub fn fan_out<B: Puzzle>(
    board: &B,
    context: &Context,
    search: impl Fn(&B, Direction, &Context) -> Result<Solution, SearchError> + Sync,
) -> Result<Solution, SearchError> {
    let depth = context.options().depth.moves().map_or(Depth::Unlimited, |it| Depth::Moves(it - 1));
    let options = Options { depth, split: Split::Boards, ..context.options().clone() };
    let limit = AtomicU64::new(u64::MAX);
    let alone = context.with_options(&options).limited_by(&limit);
    context.credit(4);
    let label = |&direction: &Direction| Label::FirstMove(direction);
    let branches = fan_out::run(context.helpers(true), Direction::ALL.into(), label, |direction| {
        let found =
            search(&board.apply(direction).filter(|child| child != board)?, direction, &alone);
        if let Ok(Solution { answer: Some(length), .. }) = found {
            // Another way as short matters only if its moves may come first in the alphabet.
            limit.fetch_min(if options.moves { length } else { length.saturating_sub(1) }, Relaxed);
        }
        Some((direction, found))
    });
    best_of(branches.into_iter().flatten())
}

/// The branches come in alphabetical order, so a tie stays with the earlier.
fn best_of(branches: impl Iterator<Item = Branch>) -> Result<Solution, SearchError> {
    let mut best = Solution::new(None, None, Stats { nodes: 4, ..Stats::default() });
    let (mut ran_out, mut too_few) = (None, u64::MAX);
    for (direction, branch) in branches {
        match branch {
            Ok(Solution { answer, moves, stats }) => {
                best.stats += stats;
                if let Some(length) =
                    answer.filter(|&it| best.answer.is_none_or(|best| it + 1 < best))
                {
                    best.answer = Some(length + 1);
                    best.moves = moves.map(|rest| [&[direction], &rest[..]].concat());
                    too_few = too_few.min(length);
                }
            }
            Err(SearchError::Unfinished {
                budget,
                known: Known::NoWayWithin(length),
                stats,
                ..
            }) => {
                best.stats += stats;
                ran_out = ran_out.or(Some(budget));
                too_few = too_few.min(length + 1);
            }
            Err(error) => return Err(error),
        }
    }
    match ran_out {
        Some(budget) => Err(budget.ran_out(Known::NoWayWithin(too_few), best.stats)),
        None => Ok(best),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Budget;

    #[test]
    fn stopped_branches_prove_only_what_all_of_them_do() {
        let stats = Stats::default();
        let stopped = |length| Err(Budget::Time.ran_out(Known::NoWayWithin(length), stats));
        let won = |length| Ok(Solution::new(Some(length), None, stats));
        let proved = |branches: [_; 3]| match best_of(Direction::ALL.into_iter().zip(branches)) {
            Err(SearchError::Unfinished { known, .. }) => known,
            other => panic!("{other:?}"),
        };
        assert_eq!(proved([stopped(9), won(20), stopped(4)]), Known::NoWayWithin(5));
        assert_eq!(proved([stopped(9), won(2), stopped(4)]), Known::NoWayWithin(2));
    }
}
