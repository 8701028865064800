//! 2048 for the plain and naive engines: the score of a board is its largest tile.

use super::Board;
use crate::search::plain::depth_first::{self, Best};
use crate::search::{Context, PathHint};
use crate::{Known, SearchError, Solution};

pub fn solve(start: &Board, context: &Context) -> Result<Solution, SearchError> {
    let Best { score: tile, way, stats, ended } =
        depth_first::search(start, context, Board::largest);
    if let Err(budget) = ended {
        let hint = PathHint { tile, moves: way };
        return Err(budget.ran_out(Known::AtLeast(tile), stats).with_hints(vec![hint]));
    }
    Ok(Solution { answer: Some(tile), moves: context.options().moves.then_some(way), stats })
}
