use super::error::Halt;
use super::grammar::{Grammar, make_line};
use super::history::History;
use super::lookahead::Lookahead;
use super::{Format, ReadError};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;
use std::marker::PhantomData;

/// Reads boards one at a time, in constant memory, as people save and paste them.
///
/// Titles, notes and answers between boards are skipped. Nothing inside a board is, and text with
/// two readings is refused. After an error the reader yields nothing more.
///
/// ```
/// # use tiltbench_engine as tiltbench;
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
    pub(super) grammar: Grammar<'a, B>,
    finished: bool,
    /// How much text must be unread before [`feed`](Self::feed) tries again to read a board.
    pub(super) retry_at: usize,
    /// Whether text has been fed since the last try.
    pub(super) is_behind: bool,
}

impl<'a, B: Format> Reader<'a, B> {
    /// A reader of UTF-8, or of UTF-16 with a byte-order mark. Notes between boards may be in any
    /// encoding. It does its own buffering.
    pub fn new(input: impl Read + 'a) -> Self {
        let source = Lookahead::new(Box::new(decoded(input)), make_line::<B>);
        let grammar = Grammar { source, history: History::default(), puzzle: PhantomData };
        Self { grammar, finished: false, retry_at: 0, is_behind: false }
    }

    /// For a terminal or a pipe: yield a complete board without waiting to see what follows it.
    /// A surplus row that arrives later is then reported after its board. Where the next line
    /// decides between two readings, it is still awaited, up to two blank lines.
    #[must_use]
    pub fn eager(mut self, eager: bool) -> Self {
        self.grammar.source.eager = eager;
        self
    }

    /// `ask` says whether the reader may hold so many bytes in all. A refusal ends it with an error.
    #[doc(hidden)]
    #[must_use]
    pub fn asking_for_room(mut self, ask: impl FnMut(usize) -> bool + 'a) -> Self {
        self.grammar.source.ask_for_room = Box::new(ask);
        self
    }

    /// As [`next`](Iterator::next), but `None` too if that would have to wait for input.
    pub fn next_buffered(&mut self) -> Option<Result<B, ReadError>> {
        self.read(false)
    }

    /// The line on which the latest board ended, counted from 1.
    pub fn line(&self) -> u64 {
        self.grammar.history.last.map_or(0, |last| last.line)
    }

    /// A sentence on the lines that were no part of any board, if there were any.
    pub fn skipped(&self) -> Option<String> {
        self.grammar.history.skipped()
    }

    /// The error for input that could not be read, at the line that the reader has reached.
    #[doc(hidden)]
    pub fn unreadable(&self, error: &std::io::Error) -> ReadError {
        self.grammar.source.unreadable(error)
    }

    #[inline]
    fn read(&mut self, may_wait: bool) -> Option<Result<B, ReadError>> {
        if self.finished {
            return None;
        }
        let Grammar { source, history, .. } = &mut self.grammar;
        let clean = B::clean_board(source.unread(), source.ended || source.eager);
        if let Some((board, span)) = clean.filter(|_| history.open == 0) {
            source.consume_bytes(span.bytes, span.lines);
            history.pass_clean(std::slice::from_ref(&board), span.size, source.consumed_lines);
            return Some(Ok(board));
        }
        self.read_any(may_wait)
    }

    #[inline(never)]
    fn read_any(&mut self, may_wait: bool) -> Option<Result<B, ReadError>> {
        self.grammar.source.may_wait = may_wait;
        let board = match self.grammar.next_board() {
            Ok(board) => board.map(Ok),
            Err(Halt::Wait) => return None,
            Err(Halt::Refuse(error)) => Some(Err(error)),
        };
        self.finished = !matches!(board, Some(Ok(_)));
        board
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
    let is_alone = reader.next().transpose()?.is_none();
    let crowded = || ReadError::new(reader.line(), "there is more than one board", "use a Reader");
    is_alone.then_some(board).ok_or_else(crowded)
}

/// The text without its byte-order mark, and as UTF-8 if that was UTF-16's. All other bytes pass
/// through. Past the first three bytes, a read waits for no more than the input has ready.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
