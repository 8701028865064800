//! What the searches need of a puzzle.

use crate::input::Format;
use crate::search::Context;
use crate::{Census, Direction, Known, SearchError, Solution};
use std::fmt::{Debug, Display};
use std::hash::Hash;

/// The rules and the searches of a kind of board. A board prints in the input format. Only this
/// crate implements it.
pub trait Puzzle: Clone + Debug + Display + Eq + Hash + Send + Sync + Format {
    /// Buffers that one thread keeps from board to board.
    #[doc(hidden)]
    type Scratch: Default + Send;

    /// Whether its fast search starts the tasks of [`Split::Root`](crate::Split::Root) itself.
    #[doc(hidden)]
    const FANS_OUT_ITSELF: bool = false;

    /// The numbers of rows and of columns.
    fn dimensions(&self) -> (usize, usize);

    /// The board after a move, or `None` if the move loses the game.
    fn apply(&self, direction: Direction) -> Option<Self>;

    /// What is proved before any search.
    #[doc(hidden)]
    fn known_at_once(&self) -> Known;

    /// Whether the game is over, so that no move follows.
    #[doc(hidden)]
    fn has_ended(&self) -> bool;

    /// The answer with no move made, in a game that has not ended.
    #[doc(hidden)]
    fn answer_unmoved(&self) -> Option<u64>;

    /// What a board's answer comes to for the board one move before it.
    #[doc(hidden)]
    fn one_move_earlier(answer: Option<u64>) -> Option<u64>;

    /// Lower for a better answer.
    #[doc(hidden)]
    fn rank(answer: Option<u64>) -> u64;

    #[doc(hidden)]
    fn solve_in(
        &self,
        context: &Context,
        scratch: &mut Self::Scratch,
    ) -> Result<Solution, SearchError>;

    #[doc(hidden)]
    fn solve_all_in(
        boards: &[&Self],
        context: &Context,
        scratch: &mut Self::Scratch,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError> {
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

/// Why some cells, or a generator's settings, make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct BoardError {
    pub(crate) cause: String,
    pub(crate) mend: &'static str,
    /// The offending cell, counted row by row, if one is to blame.
    pub(crate) cell: Option<usize>,
}

impl BoardError {
    pub(crate) fn new(cause: impl Into<String>, mend: &'static str) -> Self {
        Self { cause: cause.into(), mend, cell: None }
    }

    pub(crate) fn at(self, cell: usize) -> Self {
        Self { cell: Some(cell), ..self }
    }
}
