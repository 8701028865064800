use super::context::Context;
use crate::input::Format;
use crate::{Census, Direction, Known, SearchError, Solution};
use std::fmt::{Debug, Display};
use std::hash::Hash;

/// A board of either puzzle. It prints in the input format. Only this crate implements it.
pub trait Puzzle: Clone + Debug + Display + Eq + Hash + Send + Sync + Searchable + Format {
    /// The numbers of rows and of columns.
    fn dimensions(&self) -> (usize, usize);

    /// The board after a move, or `None` if the move loses the game.
    fn apply(&self, direction: Direction) -> Option<Self>;
}

/// The searches of a puzzle. It cannot be named outside the crate, which seals [`Puzzle`].
pub trait Searchable {
    /// Buffers that one thread keeps from board to board.
    type Scratch: Default + Send;

    #[doc(hidden)]
    fn known_at_once(&self) -> Known;

    #[doc(hidden)]
    fn solve_in(
        &self,
        context: &Context,
        scratch: &mut Self::Scratch,
    ) -> Result<Solution, SearchError>;

    #[doc(hidden)]
    fn solve_all_in<'b>(
        boards: impl Iterator<Item = &'b Self>,
        context: &Context,
        scratch: &mut Self::Scratch,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError>
    where
        Self: 'b,
    {
        for board in boards {
            context.in_time(|| board.known_at_once())?;
            solutions.push(board.solve_in(context, scratch)?);
        }
        Ok(())
    }

    #[doc(hidden)]
    fn count_in(
        &self,
        context: &Context,
        scratch: &mut Self::Scratch,
    ) -> Result<Census, SearchError>;
}
