//! Boards for people to look at, as text and tints.

use crate::game::Game;
use crate::{Direction, Puzzle};

#[derive(Clone, Copy)]
pub enum Tint {
    Plain,
    Faint,
    Cyan,
    Green,
    Yellow,
    Magenta,
    Blue,
    BoldRed,
    BoldBlue,
    BoldYellow,
}

pub struct Picture {
    /// Row by row, each as its place in the legend.
    pub cells: Vec<u8>,
    /// How each kind of cell looks. All are equally wide.
    pub legend: Vec<(String, Tint)>,
    pub cols: usize,
    /// What stands between two cells of a row.
    pub gap: &'static str,
}

/// The board at the start and after each move, as far as none loses.
pub fn replay<B: Puzzle>(start: &B, moves: &[Direction]) -> impl Iterator<Item = B> {
    let mut moves = moves.iter();
    std::iter::successors(Some(start.clone()), move |board| board.apply(*moves.next()?))
}

/// What stands above the board at the start and after each move.
pub fn captions(moves: &[Direction]) -> impl Iterator<Item = String> {
    let captions = moves.iter().zip(1..).map(|(way, number)| format!("{number}: {way}"));
    std::iter::once("start".to_owned()).chain(captions)
}

/// A game, move by move, each picture with its caption.
pub fn frames<B: Game>(start: &B, moves: &[Direction]) -> impl Iterator<Item = (String, Picture)> {
    captions(moves).zip(replay(start, moves).map(|board| board.picture()))
}

pub fn letters(moves: &[Direction]) -> String {
    moves.iter().map(|way| way.letter()).collect()
}
