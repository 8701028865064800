//! Text in, boards out.
//!
//! ```text
//! bytes ─► decode ─► lookahead ┬─► clean: a board in the exact format, straight from the buffer
//!                            └─► tidy ─► line, classed once ─► grammar, table ─► rows
//! ```
//!
//! `history` keeps what has been passed, and `lookalike` refuses to skip what has a board's shape.
//! `block` lets threads parse clean boards ahead of the reader.
//!
//! The grammar looks ahead freely but changes nothing until it has decided, so a read that runs
//! out of buffered input can simply be made again. What is true of one puzzle is behind [`Format`].

mod block;
mod clean;
mod error;
mod format;
mod grammar;
mod history;
mod line;
mod lookahead;
mod lookalike;
mod reader;
mod rows;
mod table;
mod tidy;

pub use block::{BoardRun, InputBlock};
pub use clean::{BoardSpan, line_break, print, write_line, write_number};
pub(crate) use clean::{CleanRows, one_board};
pub use error::ReadError;
pub use format::Format;
pub use line::{Extent, Line, LineClass, Token, natural};
pub use reader::{Reader, decoded, only_board};
pub use tidy::is_separator;
