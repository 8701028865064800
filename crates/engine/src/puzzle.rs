//! What the searches need of a puzzle.

use crate::input::Format;
use crate::search::{Context, SearchKind};
use crate::{Census, Direction, Known, SearchError, Solution};
use std::fmt::{Debug, Display};
use std::hash::Hash;

/// The rules and the searches of a kind of board. A board prints in the input format. Only this
/// crate implements it.
pub trait Puzzle: Clone + Debug + Display + Eq + Hash + Send + Sync + Format {
    /// The search of [`solve_plainly`](Self::solve_plainly), for the plain engine.
    #[doc(hidden)]
    const PLAIN_SEARCH: SearchKind;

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

    /// Solves with the plain or the naive engine.
    #[doc(hidden)]
    fn solve_plainly(&self, context: &Context) -> Result<Solution, SearchError>;

    /// The search that [`solve_fast`](Self::solve_fast) chooses.
    #[doc(hidden)]
    fn fast_search(&self, context: &Context) -> SearchKind;

    #[doc(hidden)]
    fn solve_fast(&self, context: &Context) -> Result<Solution, SearchError>;

    /// Appends the solutions in order, up to the first error.
    #[doc(hidden)]
    fn solve_all_fast(
        boards: &[&Self],
        context: &Context,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError>;

    #[doc(hidden)]
    fn count_fast(&self, context: &Context) -> Result<Census, SearchError>;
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
