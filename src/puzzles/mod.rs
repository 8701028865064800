//! What the tools need of each puzzle. The rules and the searches are in the engine.

pub mod marble;
pub mod tiles;

use crate::game::{Game, Problem};
use crate::judge::Judge;

/// The judge of one of the numbered problems. A new puzzle is entered here.
pub fn judge_of(problem: Problem) -> Box<dyn Judge> {
    if crate::tiles::Board::PROBLEMS.contains(&problem) {
        Box::new(tiles::TilesJudge(problem))
    } else if crate::marble::Board::PROBLEMS.contains(&problem) {
        Box::new(marble::MarbleJudge(problem))
    } else {
        unreachable!("{problem} is not entered in judge_of")
    }
}
