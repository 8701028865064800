use super::clean;
use super::decode::decoded;
use super::error::{Halt, ReadError};
use super::format::Format;
use super::grammar::{make_line, next_board};
use super::lookahead::Lookahead;
use super::margin::Margin;
use std::io::{BufReader, Read};
use std::marker::PhantomData;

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
    pub(super) source: Lookahead<'a>,
    pub(super) margin: Margin,
    finished: bool,
    puzzle: PhantomData<B>,
}

impl<'a, B: Format> Reader<'a, B> {
    /// A reader of UTF-8, UTF-16 or any encoding that extends ASCII. It does its own buffering.
    pub fn new(input: impl Read + 'a) -> Self {
        let input = BufReader::with_capacity(1 << 15, decoded(input));
        let source = Lookahead::new(Box::new(input), make_line::<B>);
        Self { source, margin: Margin::default(), finished: false, puzzle: PhantomData }
    }

    /// For a terminal or a pipe: yield a complete board without waiting to see what follows it.
    /// A surplus row that arrives later is then reported after its board. Where the next line
    /// decides between two readings, it is still awaited, up to two blank lines.
    #[must_use]
    pub fn eager(mut self, eager: bool) -> Self {
        self.source.eager = eager;
        self
    }

    /// As [`next`](Iterator::next), but `None` too if that would have to wait for input.
    pub fn next_buffered(&mut self) -> Option<Result<B, ReadError>> {
        self.read(false)
    }

    /// The line on which the latest board ended, counted from 1.
    pub fn line(&self) -> u64 {
        self.margin.last.map_or(0, |last| last.line)
    }

    /// A sentence on the lines that were no part of any board, if there were any.
    pub fn skipped(&self) -> Option<String> {
        self.margin.skipped()
    }

    #[inline]
    fn read(&mut self, may_wait: bool) -> Option<Result<B, ReadError>> {
        if self.finished {
            return None;
        }
        let source = &mut self.source;
        if self.margin.open == 0
            && let Some((board, rest)) =
                clean::board::<B>(source.unread(), source.ended || source.eager)
        {
            let summary = board.text_summary();
            source.consume_bytes(source.unread().len() - rest.len(), summary.size.rows as u64 + 1);
            self.margin.pass_clean(1, source.consumed_lines, summary);
            return Some(Ok(board));
        }
        self.read_any(may_wait)
    }

    #[inline(never)]
    fn read_any(&mut self, may_wait: bool) -> Option<Result<B, ReadError>> {
        self.source.may_wait = may_wait;
        let error = match next_board(&mut self.source, &mut self.margin) {
            Ok(Some(board)) => return Some(Ok(board)),
            Err(Halt::Wait) => return None,
            Ok(None) => None,
            Err(Halt::Refuse(error)) => Some(Err(error)),
        };
        self.finished = true;
        error
    }
}

impl<B: Format> Iterator for Reader<'_, B> {
    type Item = Result<B, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.read(true)
    }
}

pub fn only_board<B: Format>(text: &str) -> Result<B, ReadError> {
    let mut reader = Reader::new(text.as_bytes());
    let board = reader.next().expect("an input without boards is an error")?;
    match reader.next().transpose()? {
        None => Ok(board),
        Some(_) => {
            Err(ReadError::new(reader.line(), "there is more than one board", "use a Reader"))
        }
    }
}
