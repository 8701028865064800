//! The first of the shortest ways to an answer.
//!
//! The search forgets which way up a board is, so the way is found by asking it questions: how few
//! moves reach the answer, and then, move by move, the first direction from which the rest do.

use super::depth_first::DepthFirst;
use crate::search::Context;
use crate::tiles::Board;
use crate::{Budget, Direction, Stats};

pub fn first_shortest_way(
    start: &Board,
    code: u8,
    context: &Context,
    stats: &mut Stats,
) -> Result<Vec<Direction>, Budget> {
    let mut reaches = |board: &Board, depth: u64| {
        if board.top_code() >= code {
            return Ok::<_, Budget>(true);
        }
        let reached = DepthFirst::reaching(context, board, depth, code).run(stats);
        reached.ended.map(|()| reached.best >= code)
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
