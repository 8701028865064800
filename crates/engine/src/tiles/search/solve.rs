//! Which search a board gets: that of a group while it is short, and then the depth-first one.

use super::depth_first::DepthFirst;
use super::group::{self, Outcome};
use super::paths::first_shortest_way;
use crate::search::Context;
use crate::tiles::Board;
use crate::tiles::board::tile_of;
use crate::{Budget, Known, SearchError, Solution};
use std::sync::Mutex;

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    // One board fills the depth-first search's batches better than a group's levels.
    if context.options().depth.limit() > group::SHALLOW {
        return finish_depth_first(board, Outcome::default(), context);
    }
    solve_as_group(board, context)
}

pub fn solve_all(
    mut boards: &[&Board],
    context: &Context,
    solutions: &mut Vec<Solution>,
) -> Result<(), SearchError> {
    while !boards.is_empty() {
        let group = boards.split_off(..group::length(boards, context).max(1));
        let group = group.expect("a group is no longer than the boards");
        context.in_time(|| Known::AtLeast(group[0].largest()))?;
        match (group.len() > 1).then(|| group::search(group, context)) {
            Some(Ok(searched)) => {
                for (number, board) in group.iter().enumerate() {
                    solutions.push(finish(board, searched.outcome(number), context)?);
                }
            }
            // Where a budget refused the group, it may do for each board.
            _ => {
                for board in group {
                    context.in_time(|| Known::AtLeast(board.largest()))?;
                    solutions.push(solve_as_group(board, context)?);
                }
            }
        }
    }
    Ok(())
}

/// Solves a board with the counts that it would have in any group.
fn solve_as_group(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    // If a budget refuses that search, the depth-first one needs less, or says what is known.
    let outcome =
        match group::suits(board.size(), context).then(|| group::search(&[board], context)) {
            Some(Ok(searched)) => searched.outcome(0),
            _ => Outcome::default(),
        };
    finish(board, outcome, context)
}

#[inline(always)]
fn finish(board: &Board, outcome: Outcome, context: &Context) -> Result<Solution, SearchError> {
    if outcome.is_proved && outcome.moves.is_some() == context.options().moves {
        let Outcome { best, moves, stats, .. } = outcome;
        return Ok(Solution { answer: Some(tile_of(best)), moves, stats });
    }
    finish_depth_first(board, outcome, context)
}

/// Finds what the group's search has left open: the answer, its moves, or both.
fn finish_depth_first(
    board: &Board,
    Outcome { mut best, is_proved, mut stats, .. }: Outcome,
    context: &Context,
) -> Result<Solution, SearchError> {
    let options = context.options();
    let hints = Mutex::default();
    let mut ended = Ok(());
    if !is_proved {
        let search = DepthFirst::above(context, board, options.depth.limit(), best);
        let reached = search.leaving(&hints).run(&mut stats);
        (best, ended) = (reached.best, reached.ended);
    }
    let way = || first_shortest_way(board, best, context, &mut stats);
    let moves = ended.and_then(|()| options.moves.then(way).transpose());
    let unfinished = |budget: Budget| {
        let error = budget.ran_out(Known::AtLeast(tile_of(best)), stats);
        error.with_hints(hints.into_inner().unwrap_or_default())
    };
    Ok(Solution { answer: Some(tile_of(best)), moves: moves.map_err(unfinished)?, stats })
}
