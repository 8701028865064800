//! What the grammar asks of a puzzle.

use super::line::{Class, Extent, Line};
use crate::base::BoardError;

/// The text of a puzzle. It cannot be named outside the crate.
#[doc(hidden)]
pub trait Format: Sized + Send + Sync + 'static {
    /// How many numbers a size line has: a square's side, or rows and columns.
    const SIZE_NUMBERS: usize;
    /// The most rows, and columns.
    const MAX_SIDE: usize;
    /// Whether each character is a cell. Otherwise each word is.
    const CELL_PER_CHARACTER: bool;
    /// The cell that an empty field of a table stands for, if any.
    const EMPTY_FIELD: Option<&str>;
    /// The cause and the mend, for an input whose boards are [`Class::Foreign`].
    const FOREIGN: [&str; 2];

    /// The board whose rows start `text` in the exact format, and the text after them.
    fn from_clean_rows(size: Extent, text: &[u8]) -> Option<(Self, &[u8])>;

    /// Whether the `#` that start the text are a comment prefix.
    fn starts_comment(text: &str) -> bool;

    /// The class of a line that is neither blank nor a label.
    fn line_class(line: &Line) -> Class;

    /// The code of a cell, or what it is instead.
    fn cell_code(cell: &str) -> Result<u8, BoardError>;

    /// Whether a board without a size line may end with these rows.
    fn may_end(cols: usize, codes: &[u8]) -> bool;

    fn check_text_size(size: Extent) -> Result<(), BoardError>;

    /// The board of some cells, whose size has been checked. `stated` says that a line gave it.
    fn from_cell_codes(size: Extent, codes: &[u8], stated: bool) -> Result<Self, BoardError>;

    /// What the board leaves behind for judging the lines after it.
    fn text_summary(&self) -> Summary;

    /// Whether what reads as a size may be an answer, to the board before it if there is one.
    fn may_be_answer(size: Extent, before: Option<Summary>) -> bool;
}

#[derive(Clone, Copy)]
pub struct Summary {
    pub size: Extent,
    pub least_answer: u64,
}
