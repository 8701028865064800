//! Which search a board gets: the shallow one, in a group if it can, or the depth-first one.

use super::depth_first::DepthFirst;
use super::paths::first_shortest_way;
use super::shallow;
use crate::search::Context;
use crate::tiles::Board;
use crate::tiles::board::tile_of;
use crate::{Budget, Known, SearchError, Solution, Stats};
use std::sync::Mutex;

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    if shallow::suits(board, context)
        && let Ok(tallies) = shallow::search(&[board], context)
    {
        return solution(board, tallies[0].best, tallies[0].stats(), context);
    }
    let mut stats = Stats::default();
    let depth = context.options().depth.limit();
    let hints = Mutex::default();
    let reached = DepthFirst::largest(context, board, depth).leaving(&hints).run(&mut stats);
    let ended = reached.ended.map_err(|budget| unfinished(budget, reached.best, stats));
    ended
        .and_then(|()| solution(board, reached.best, stats, context))
        .map_err(|error| error.with_hints(hints.into_inner().unwrap_or_default()))
}

pub fn solve_all(
    mut boards: &[&Board],
    context: &Context,
    solutions: &mut Vec<Solution>,
) -> Result<(), SearchError> {
    while let [first, ..] = boards {
        context.in_time(|| Known::AtLeast(first.largest()))?;
        let group = boards.split_off(..shallow::group_length(boards, context).max(1));
        let group = group.expect("a group is no longer than the boards");
        // A group needs at least the memory of each of its boards. So if it fits, each would have
        // had the shallow search alone too, and a board's counts do not depend on its neighbours.
        match (group.len() > 1).then(|| shallow::search(group, context)) {
            Some(Ok(tallies)) => {
                for (board, tally) in group.iter().zip(tallies) {
                    solutions.push(solution(board, tally.best, tally.stats(), context)?);
                }
            }
            _ => {
                for board in group {
                    context.in_time(|| Known::AtLeast(board.largest()))?;
                    solutions.push(solve(board, context)?);
                }
            }
        }
    }
    Ok(())
}

/// The solution for a board whose largest tile is proved to have the code `best`.
#[inline]
fn solution(
    board: &Board,
    best: u8,
    mut stats: Stats,
    context: &Context,
) -> Result<Solution, SearchError> {
    let moves =
        context.options().moves.then(|| first_shortest_way(board, best, context, &mut stats));
    let moves = moves.transpose().map_err(|budget| unfinished(budget, best, stats))?;
    Ok(Solution { answer: Some(tile_of(best)), moves, stats })
}

fn unfinished(budget: Budget, best: u8, stats: Stats) -> SearchError {
    budget.ran_out(Known::AtLeast(tile_of(best)), stats)
}
