//! Between a board's type and its text: the methods of [`Judge`](super::Judge) that are alike for
//! every puzzle.

use super::case::Case;
use super::export::Test;
use super::report::Explanation;
use crate::game::{Game, Problem, Size, picture};
use crate::{Direction, Reader, SearchError, Solver};

pub fn parse_all<B: Game>(text: &str) -> impl Iterator<Item = B> {
    Reader::new(text.as_bytes()).map(|board| board.expect("we wrote this text"))
}

pub fn parse<B: Game>(board: &str) -> B {
    parse_all(board).next().expect("an input without boards is an error")
}

pub fn read<B: Game>(text: &str) -> Vec<String> {
    parse_all::<B>(text).map(|board| board.to_string()).collect()
}

pub fn solve<B: Game>(problem: Problem, text: &str, solver: &Solver) -> Result<Case, SearchError> {
    let board = parse::<B>(text);
    let solution = solver.solve(&board)?;
    Ok(Case { test: Test::new(problem, text.into(), &solution), size: Size::of(&board), solution })
}

pub fn oriented<B: Game>(board: &str, orientation: usize) -> String {
    parse::<B>(board).oriented(orientation).to_string()
}

/// A sentence, with a picture of each move.
pub fn explanation<B: Game>(board: &B, sentence: String, moves: &[Direction]) -> Explanation {
    let frames = picture::frames(board, moves).filter(|_| !moves.is_empty()).collect();
    Explanation { sentence, frames }
}
