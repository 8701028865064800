//! Which search a board gets: a short one, in a group if it can, or the depth-first one.

use super::depth_first::DepthFirst;
use super::moves::first_shortest_way;
use super::short::{self, alone, group};
use crate::search::Context;
use crate::search::naive::require_limit;
use crate::tiles::board::tile_of;
use crate::tiles::{Board, naive};
use crate::{Budget, Engine, Known, SearchError, Solution, Stats};
use std::sync::Mutex;

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    if context.options().engine == Engine::Naive {
        return naive::solve(board, context);
    }
    if short::suits(board, context)
        && let Ok(account) = alone::search(board, context)
    {
        return solution(board, account.best, account.stats(), context);
    }
    if !context.options().memo {
        require_limit(context)?;
    }
    let mut stats = Stats::default();
    let depth = context.options().depth.limit();
    let leads = Mutex::default();
    let reached = DepthFirst::largest(context, board, depth).leaving(&leads).run(&mut stats);
    let ended = reached.ended.map_err(|budget| unfinished(budget, reached.best, stats));
    ended
        .and_then(|()| solution(board, reached.best, stats, context))
        .map_err(|error| error.with_leads(leads.into_inner().unwrap_or_default()))
}

pub fn solve_all<'b>(
    boards: impl Iterator<Item = &'b Board>,
    context: &Context,
    solutions: &mut Vec<Solution>,
) -> Result<(), SearchError> {
    let fast = context.options().engine == Engine::Fast;
    let mut waiting = Vec::new();
    let mut most = usize::MAX;
    for board in boards {
        let joins = fast && may_join_a_group(board, context);
        most = most.min(group::most_boards(board.size()));
        if !joins || waiting.len() >= most {
            solve_group(&waiting, context, solutions)?;
            waiting.clear();
            most = if joins { group::most_boards(board.size()) } else { usize::MAX };
        }
        if joins {
            waiting.push(board);
        } else {
            solve_each(&[board], context, solutions)?;
        }
    }
    solve_group(&waiting, context, solutions)
}

/// A board that might be refused the memory for its short search alone would then go depth first,
/// so it must not get that search in a group either.
#[inline]
fn may_join_a_group(board: &Board, context: &Context) -> bool {
    let options = context.options();
    short::suits(board, context)
        && alone::most_bytes(board.size(), options.depth.limit()) <= options.memory
}

fn solve_group(
    boards: &[&Board],
    context: &Context,
    solutions: &mut Vec<Solution>,
) -> Result<(), SearchError> {
    if boards.len() < group::FEWEST_BOARDS {
        return solve_each(boards, context, solutions);
    }
    in_time(boards[0], context)?;
    let Ok(accounts) = group::search(boards, context) else {
        return solve_each(boards, context, solutions);
    };
    for (board, account) in boards.iter().zip(accounts) {
        solutions.push(solution(board, account.best, account.stats(), context)?);
    }
    Ok(())
}

fn solve_each(
    boards: &[&Board],
    context: &Context,
    solutions: &mut Vec<Solution>,
) -> Result<(), SearchError> {
    for board in boards {
        in_time(board, context)?;
        solutions.push(solve(board, context)?);
    }
    Ok(())
}

fn in_time(board: &Board, context: &Context) -> Result<(), SearchError> {
    context.in_time(|| Known::AtLeast(board.largest()))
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
