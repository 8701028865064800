use crate::input::Format;
use crate::search::Searchable;
use crate::{Direction, marble, tiles};
use std::fmt::{Debug, Display};
use std::hash::Hash;

/// A board of either puzzle. It prints in the input format. Only this crate implements it.
pub trait Puzzle: Clone + Debug + Display + Eq + Hash + Send + Sync + Searchable + Format {
    /// The numbers of rows and of columns.
    fn dimensions(&self) -> (usize, usize);

    /// The board after a move, or `None` if the move loses the game.
    fn apply(&self, direction: Direction) -> Option<Self>;
}

impl Puzzle for tiles::Board {
    fn dimensions(&self) -> (usize, usize) {
        (self.size(), self.size())
    }

    fn apply(&self, direction: Direction) -> Option<Self> {
        Some(self.slide(direction))
    }
}

impl Puzzle for marble::Board {
    fn dimensions(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    fn apply(&self, direction: Direction) -> Option<Self> {
        self.tilt(direction)
    }
}
