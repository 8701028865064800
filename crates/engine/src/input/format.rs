use super::line::{Extent, Line, LineClass};
use super::{BoardSpan, InputBlock};
use crate::BoardError;

/// A puzzle's symbols and sizes, for the reader.
#[doc(hidden)]
pub trait Format: Sized + Send + Sync + 'static {
    /// Whether a board is a square of numbers under its side, and an empty field is 0. Otherwise
    /// its size is rows and columns, and each character is a cell.
    const IS_NUMERIC: bool;
    const SIZE_NUMBERS: usize = if Self::IS_NUMERIC { 1 } else { 2 };
    /// The cause and the mend, for an input whose boards are [`LineClass::Foreign`].
    const FOREIGN: [&str; 2];

    /// The board that starts the bytes, if it is in the exact format. `may_end` lets nothing follow.
    fn clean_board(bytes: &[u8], may_end: bool) -> Option<(Self, BoardSpan)>;

    /// [`InputBlock::parse`], compiled in this crate and so with its optimisation.
    fn parse_block(bytes: Vec<u8>) -> InputBlock<Self>;

    /// Whether the `#` that start the text are a comment prefix.
    fn starts_comment(text: &str) -> bool;

    /// The class of a line that is neither blank nor a label.
    fn line_class(line: &Line) -> LineClass;

    /// The code of a cell, or what it is instead.
    fn cell_code(cell: &str) -> Result<u8, BoardError>;

    /// Whether a board without a size line may end with these rows.
    fn may_end(cols: usize, codes: &[u8]) -> bool;

    fn check_text_size(size: Extent) -> Result<(), BoardError>;

    /// The board of some cells, whose size has been checked. `stated` says that a line gave it.
    fn from_cell_codes(size: Extent, codes: &[u8], stated: bool) -> Result<Self, BoardError>;

    /// The codes of its cells, row by row.
    fn cell_codes(&self) -> &[u8];

    /// Appends the board in the exact format.
    fn write_text(&self, out: &mut Vec<u8>);

    /// The least number under this board that may be its answer as well as a size.
    fn least_answer(&self) -> u64;
}
