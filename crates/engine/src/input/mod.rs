//! Text in, boards out.
//!
//! ```text
//! bytes ─► decode ─► lookahead ┬─► clean: a board in the exact format, straight from the buffer
//!                            └─► tidy ─► line, classed once ─► grammar, table ─► draft
//! ```
//!
//! The grammar looks ahead freely but changes nothing until it has decided, so a read that runs
//! out of buffered input can simply be made again. What is true of one puzzle is behind [`Format`].

mod block;
mod clean;
mod draft;
mod error;
mod format;
mod grammar;
mod line;
mod lookahead;
mod lookalike;
mod margin;
mod reader;
mod table;
mod tidy;

pub use block::{Block, BoardRun};
pub(crate) use clean::{CleanRows, one_board};
pub use clean::{Passed, line_break, print, write_number};
pub use error::ReadError;
pub use format::Format;
pub use line::{Class, Extent, Line, Word, natural};
pub use reader::{Reader, decoded, only_board};
pub use tidy::is_separator;
