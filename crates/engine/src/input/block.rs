//! Reading in blocks, whose clean boards any thread can parse before their turn.
//!
//! ```text
//! block:   …0 4⏎ │ 2⏎2 2⏎0 4⏎ 2⏎8 8⏎0 0⏎ │ 2⏎4 4…
//!          reader │ parsed ahead          │ reader
//! ```
//!
//! The reader takes those boards only if it comes to stand exactly at the first, where it would
//! parse the same ones itself. Otherwise it reads the bytes. So blocks change no reading.

use super::grammar::Grammar;
use super::{CleanRows, Extent, Format, ReadError, Reader, clean};
use fearless_simd::{Level, Simd, dispatch};
use std::ops::Range;

/// How many lines of a block that look like sizes are tried as the start of its clean boards.
const TRIES: usize = 8;

/// A board with less text than this is tried again after every block.
const SMALL_BOARD: usize = 1 << 15;

/// Consecutive boards of one input.
pub struct BoardRun<B> {
    pub boards: Vec<B>,
    /// The line on which each ends, less `lines_before`.
    pub ends: Vec<u64>,
    pub lines_before: u64,
}

/// The bytes of a block of input, and the first stretch of clean boards, with its last size.
pub struct InputBlock<B> {
    pub bytes: Vec<u8>,
    clean: Option<(Range<usize>, BoardRun<B>, Extent)>,
}

impl<B> InputBlock<B> {
    /// Call it through [`Format::parse_block`].
    pub(crate) fn parse(bytes: Vec<u8>) -> Self
    where
        B: CleanRows,
    {
        let starts = (1..bytes.len()).filter(|&at| bytes[at - 1] == b'\n');
        let sizes = starts.filter(|&at| clean::size_line::<B>(&bytes[at..]).is_some());
        let run = |start| dispatch!(Level::new(), simd => clean_run(simd, &bytes, start));
        let clean = sizes.take(TRIES).find_map(run);
        Self { bytes, clean }
    }
}

#[inline(always)]
fn clean_run<B: CleanRows, S: Simd>(
    simd: S,
    bytes: &[u8],
    start: usize,
) -> Option<(Range<usize>, BoardRun<B>, Extent)> {
    let (mut boards, mut ends) = (Vec::new(), Vec::new());
    let (mut end, mut lines, mut last_size) = (start, 0, None);
    while let Some((board, span)) = clean::board::<B, S>(simd, &bytes[end..], false) {
        if boards.is_empty() {
            let likely = bytes.len() / span.bytes * 9 / 8;
            boards.reserve(likely);
            ends.reserve(likely);
        }
        (end, lines, last_size) = (end + span.bytes, lines + span.lines, Some(span.size));
        boards.push(board);
        ends.push(lines);
    }
    Some((start..end, BoardRun { boards, ends, lines_before: 0 }, last_size?))
}

type Runs<B> = Vec<BoardRun<B>>;

impl<B: Format> Reader<'_, B> {
    /// Appends the boards that a block completes. An empty block ends the input.
    ///
    /// Each try at a board starts from its first line. So a large one is tried again only when its
    /// text has grown by half, which keeps the time linear, or on [`catch_up`](Self::catch_up).
    #[doc(hidden)]
    pub fn feed(&mut self, block: &mut InputBlock<B>, runs: &mut Runs<B>) -> Result<(), ReadError> {
        let mut rest = &block.bytes[..];
        self.grammar.source.ended = rest.is_empty();
        if let Some((span, mut run, size)) = block.clean.take() {
            // The board before the run needs to see the run's first size line.
            (_, rest) = clean::size_line::<B>(&rest[span.start..]).expect("it is clean");
            let seen = span.start..block.bytes.len() - rest.len();
            self.append(&block.bytes[..seen.end])?;
            self.catch_up(runs)?;
            let Grammar { source, history, .. } = &mut self.grammar;
            if source.unread().len() == seen.len() && history.open == 0 {
                run.lines_before = source.consumed_lines;
                source.consume_bytes(seen.len(), run.ends[run.ends.len() - 1]);
                history.pass_clean(&run.boards, size, source.consumed_lines);
                runs.push(run);
                self.retry_at = 0;
                rest = &block.bytes[span.end..];
            }
        }
        self.append(rest)?;
        let source = &self.grammar.source;
        if source.ended || source.unread().len() >= self.retry_at {
            self.catch_up(runs)?;
        }
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), ReadError> {
        self.is_behind = true;
        self.grammar.source.append(bytes);
        self.grammar.source.make_room(0)
    }

    /// Appends the boards that have been fed whole and not yet read. For when the input pauses.
    #[doc(hidden)]
    pub fn catch_up(&mut self, runs: &mut Runs<B>) -> Result<(), ReadError> {
        if !std::mem::take(&mut self.is_behind) {
            return Ok(());
        }
        let mut run = BoardRun { boards: Vec::new(), ends: Vec::new(), lines_before: 0 };
        let mut read = std::iter::from_fn(|| Some((self.next_buffered()?, self.line())));
        let outcome = read.try_for_each(|(board, line)| {
            run.ends.push(line);
            board.map(|board| run.boards.push(board))
        });
        runs.extend(Some(run).filter(|run| !run.boards.is_empty()));
        let unread = self.grammar.source.unread().len();
        self.retry_at = if unread < SMALL_BOARD { 0 } else { unread + unread / 2 };
        self.grammar.source.release_room();
        outcome
    }
}
