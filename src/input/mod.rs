//! Text in, boards out.
//!
//! ```text
//! bytes ─► decode (UTF-16) ─► source ─┬─► clean: a board in the exact format, straight from the buffer
//!                                     └─► line (tokens) ─► tiles | marble: every other form, and every error
//! ```
//!
//! The lenient readers look ahead freely but change nothing until they have decided, so a read
//! that runs out of buffered input can simply be made again.

mod clean;
mod decode;
mod document;
mod error;
mod line;
mod marble;
mod source;
mod tiles;

pub use error::ReadError;

use crate::Puzzle;
use document::Document;
use error::Stop;
use std::io::Read;
use std::marker::PhantomData;

/// The text forms of a puzzle.
pub trait Format: Sized {
    /// A board in the exact format at the start of `bytes`, with its length in bytes.
    #[doc(hidden)]
    fn read_clean(bytes: &[u8]) -> Option<(Self, usize)>;

    /// How such a board ends.
    #[doc(hidden)]
    fn ending(&self) -> document::Ending;

    /// The next board in any form.
    #[doc(hidden)]
    fn read_any(document: &mut Document) -> Result<Option<Self>, Stop>;
}

/// Reads boards one at a time, in constant memory, as people save and paste them.
///
/// Titles, notes and answers between boards are skipped. Nothing inside a board is, and text with
/// two readings is refused. After an error the reader yields nothing more.
///
/// ```
/// use tiltbench::{Reader, tiles};
///
/// let text = "Example 1\r\n2\r\n2, 2\r\n0, 4\r\n=> 8\r\n";
/// let mut reader = Reader::<tiles::Board>::new(text.as_bytes());
/// assert_eq!(reader.next().transpose()?, Some(tiles::Board::new(2, &[2, 2, 0, 4])?));
/// assert!(reader.next().is_none());
/// assert!(reader.skipped().is_some_and(|note| note.contains("Example 1")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader<'a, B> {
    document: Document<'a>,
    finished: bool,
    puzzle: PhantomData<B>,
}

impl<'a, B: Puzzle> Reader<'a, B> {
    /// A reader of UTF-8, UTF-16 or any encoding that extends ASCII. It does its own buffering.
    pub fn new(input: impl Read + 'a) -> Self {
        Self { document: Document::new(Box::new(input)), finished: false, puzzle: PhantomData }
    }

    /// For a terminal or a pipe: yield a complete board without waiting to see what follows it.
    /// A surplus row that arrives later is then reported after its board. Where the next line
    /// decides between two readings, it is still awaited, up to two blank lines.
    #[must_use]
    pub fn eager(mut self, eager: bool) -> Self {
        self.document.eager = eager;
        self
    }

    /// As [`next`](Iterator::next), but `None` too if that would have to wait for input.
    pub fn next_buffered(&mut self) -> Option<Result<B, ReadError>> {
        self.read(false)
    }

    /// The line on which the latest board ended, counted from 1.
    pub fn line(&self) -> u64 {
        self.document.last_line
    }

    /// A sentence on the lines that were no part of any board, if there were any.
    pub fn skipped(&self) -> Option<String> {
        self.document.skipped()
    }

    #[inline]
    fn read(&mut self, may_wait: bool) -> Option<Result<B, ReadError>> {
        if self.finished {
            return None;
        }
        if let Some(board) = self.document.take_clean() {
            return Some(Ok(board));
        }
        self.read_any(may_wait)
    }

    #[inline(never)]
    fn read_any(&mut self, may_wait: bool) -> Option<Result<B, ReadError>> {
        self.document.source.may_wait = may_wait;
        let outcome = match B::read_any(&mut self.document) {
            Ok(Some(board)) => return Some(Ok(board)),
            Err(Stop::Wait) => return None,
            Ok(None) => self.document.finish().err(),
            Err(Stop::Refuse(error)) => Some(error),
        };
        self.finished = true;
        outcome.map(Err)
    }
}

impl<B: Puzzle> Iterator for Reader<'_, B> {
    type Item = Result<B, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.read(true)
    }
}

pub fn only_board<B: Puzzle>(text: &str) -> Result<B, ReadError> {
    let mut reader = Reader::new(text.as_bytes());
    let board = reader.next().unwrap_or_else(|| Err(document::no_board(None)))?;
    match reader.next().transpose()? {
        None => Ok(board),
        Some(_) => {
            Err(ReadError::new(reader.line(), "there is more than one board", "use a Reader"))
        }
    }
}
