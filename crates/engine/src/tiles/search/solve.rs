//! Which search a board gets: that of a group while it is short, and then the depth-first one.

use super::depth_first::DepthFirst;
use super::group;
use super::paths::first_shortest_way;
use crate::search::Context;
use crate::tiles::Board;
use crate::tiles::board::{code_of_made, tile_of};
use crate::{Budget, Known, SearchError, Solution, Stats};
use std::sync::Mutex;

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    // One board fills the depth-first search's batches better than a group's levels.
    if context.options().depth.limit() > group::SHALLOW {
        return finish(board, &nothing_yet(), false, context);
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
        let Some(Ok(searched)) = (group.len() > 1).then(|| group::search(group, context)) else {
            // A budget that refuses a group may do for each of its boards.
            for board in group {
                context.in_time(|| Known::AtLeast(board.largest()))?;
                solutions.push(solve_as_group(board, context)?);
            }
            continue;
        };
        // Nearly all are final. Passing each through a `Result` would cost a seventh of a short solve.
        let first = solutions.len();
        solutions.extend((0..group.len()).map(|number| searched.solution(number)));
        for ((at, board), &is_proved) in (first..).zip(group).zip(&searched.is_proved) {
            if !is_final(&solutions[at], is_proved, context) {
                let finished = finish(board, &solutions[at], is_proved, context);
                solutions[at] = finished.inspect_err(|_| solutions.truncate(at))?;
            }
        }
    }
    Ok(())
}

/// Solves a board with the counts that it would have in any group.
fn solve_as_group(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    // If a budget refuses that search, the depth-first one needs less, or says what is known.
    let searched = group::suits(board.size(), context).then(|| group::search(&[board], context));
    let (found, is_proved) = match &searched {
        Some(Ok(searched)) => (searched.solution(0), searched.is_proved[0]),
        _ => (nothing_yet(), false),
    };
    if is_final(&found, is_proved, context) {
        Ok(found)
    } else {
        finish(board, &found, is_proved, context)
    }
}

fn nothing_yet() -> Solution {
    Solution { answer: None, moves: None, stats: Stats::default() }
}

#[inline]
fn is_final(found: &Solution, is_proved: bool, context: &Context) -> bool {
    is_proved && found.moves.is_some() == context.options().moves
}

/// Searches depth first for what is still open: the answer, its moves, or both.
fn finish(
    board: &Board,
    found: &Solution,
    is_proved: bool,
    context: &Context,
) -> Result<Solution, SearchError> {
    let options = context.options();
    let (mut best, mut stats) = (found.answer.map_or(0, code_of_made), found.stats);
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
