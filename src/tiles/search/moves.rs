//! The fast engine's answer, and the first of the shortest ways to it.
//!
//! The search forgets which way up a board is, so the way is found by asking it questions: how few
//! moves reach the answer, and then, move by move, the first direction from which the rest do.

use super::depth_first::Search;
use crate::search::{Context, naive};
use crate::tiles::Board;
use crate::tiles::board::tile_of;
use crate::{Budget, Direction, Known, SearchError, Solution, Stats};

pub fn solve(board: &Board, context: &Context) -> Result<Solution, SearchError> {
    let options = context.options();
    if !options.memo {
        naive::require_limit(context)?;
    }
    let mut stats = Stats::default();
    let outcome = Search::largest(context, board, options.depth.limit()).run(&mut stats);
    let way =
        || options.moves.then(|| first_shortest_way(board, outcome.best, context, &mut stats));
    match outcome.ended.map(|()| way).and_then(|mut way| way().transpose()) {
        Ok(moves) => Ok(Solution { answer: Some(tile_of(outcome.best)), moves, stats }),
        Err(budget) => Err(budget.ran_out(Known::AtLeast(tile_of(outcome.best)), stats)),
    }
}

fn first_shortest_way(
    start: &Board,
    code: u8,
    context: &Context,
    stats: &mut Stats,
) -> Result<Vec<Direction>, Budget> {
    let mut reaches = |board: &Board, depth: u64| {
        if board.top_code() >= code {
            return Ok::<_, Budget>(true);
        }
        let outcome = Search::reaching(context, board, depth, code).run(stats);
        outcome.ended.map(|()| outcome.best >= code)
    };
    // Each move more multiplies the cost, so counting up costs little more than its last step.
    let mut fewest = u64::from(code - start.top_code());
    while fewest < context.options().depth.limit() && !reaches(start, fewest)? {
        fewest += 1;
    }

    let mut board = start.clone();
    let mut moves = Vec::new();
    for left in (0..fewest).rev() {
        let children = Direction::ALL.map(|way| (way, board.slide(way)));
        let mut children = children.into_iter().filter(|(_, child)| *child != board).peekable();
        let (way, child) = loop {
            let (way, child) = children.next().expect("a shortest way has no idle move");
            if children.peek().is_none() || reaches(&child, left)? {
                break (way, child);
            }
        };
        moves.push(way);
        board = child;
    }
    Ok(moves)
}
