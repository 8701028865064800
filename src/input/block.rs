//! Reading in blocks, whose clean boards any thread can parse before their turn.
//!
//! ```text
//! block:   …0 4⏎ │ 2⏎2 2⏎0 4⏎ 2⏎8 8⏎0 0⏎ │ 2⏎4 4…
//!          reader │ parsed ahead          │ reader
//! ```
//!
//! The reader takes those boards only if it comes to stand exactly at the first, where it would
//! parse the same ones itself. Otherwise it reads the bytes. So blocks change no reading.

use super::clean;
use super::error::ReadError;
use super::format::Format;
use super::reader::Reader;
use std::io;
use std::ops::Range;

/// How many lines of a block that look like sizes are tried as the start of its clean boards.
const TRIES: usize = 8;

/// Consecutive boards of one input.
pub struct BoardRun<B> {
    pub boards: Vec<B>,
    /// The line on which each ends, less `lines_before`.
    ends: Vec<u64>,
    lines_before: u64,
}

impl<B> BoardRun<B> {
    fn with_capacity(boards: usize) -> Self {
        Self {
            boards: Vec::with_capacity(boards),
            ends: Vec::with_capacity(boards),
            lines_before: 0,
        }
    }

    /// The line on which the board of that index ends.
    pub fn line(&self, index: usize) -> u64 {
        self.lines_before + self.ends[index]
    }
}

/// The bytes of a block of input, and the first stretch of clean boards in them.
pub struct Block<B> {
    pub bytes: Vec<u8>,
    clean: Option<(Range<usize>, BoardRun<B>)>,
}

impl<B: Format> Block<B> {
    pub fn parse(bytes: Vec<u8>) -> Self {
        let starts = (1..bytes.len()).filter(|&at| bytes[at - 1] == b'\n');
        let sizes = starts.filter(|&at| clean::size_line::<B>(&bytes[at..]).is_some());
        let clean = sizes.take(TRIES).find_map(|start| clean_run(&bytes, start));
        Self { bytes, clean }
    }
}

fn clean_run<B: Format>(bytes: &[u8], start: usize) -> Option<(Range<usize>, BoardRun<B>)> {
    let mut rest = &bytes[start..];
    let first_length = rest.len() - clean::board::<B>(rest, false)?.1.len();
    let mut run = BoardRun::with_capacity(rest.len() / first_length * 9 / 8);
    let mut lines = 0;
    while let Some((board, after)) = clean::board::<B>(rest, false) {
        lines += board.text_summary().size.rows as u64 + 1;
        run.ends.push(lines);
        run.boards.push(board);
        rest = after;
    }
    Some((start..bytes.len() - rest.len(), run))
}

impl<B: Format> Reader<'_, B> {
    /// Appends the boards that a block completes. The reader must have no input of its own.
    pub(crate) fn read_block(
        &mut self,
        block: &mut Block<B>,
        runs: &mut Vec<BoardRun<B>>,
    ) -> Result<(), ReadError> {
        let mut rest = &block.bytes[..];
        if let Some((span, mut run)) = block.clean.take() {
            // The board before the run needs to see the run's first size line.
            let (_, after_size) = clean::size_line::<B>(&rest[span.start..]).expect("it is clean");
            let head = &rest[..rest.len() - after_size.len()];
            self.read_bytes(head, runs)?;
            rest = after_size;
            if self.source.unread().len() == head.len() - span.start && self.margin.open == 0 {
                let last = run.boards.len() - 1;
                run.lines_before = self.source.consumed_lines;
                self.source.consume_bytes(head.len() - span.start, run.ends[last]);
                self.margin.pass_clean(
                    last as u64 + 1,
                    run.line(last),
                    run.boards[last].text_summary(),
                );
                runs.push(run);
                rest = &block.bytes[span.end..];
            }
        }
        self.read_bytes(rest, runs)
    }

    /// Appends the boards that the end of the input completes.
    pub(crate) fn read_end(&mut self, runs: &mut Vec<BoardRun<B>>) -> Result<(), ReadError> {
        self.source.ended = true;
        self.read_bytes(&[], runs)
    }

    pub(crate) fn unreadable(&self, error: &io::Error) -> ReadError {
        self.source.unreadable(error)
    }

    fn read_bytes(&mut self, bytes: &[u8], runs: &mut Vec<BoardRun<B>>) -> Result<(), ReadError> {
        self.source.append(bytes);
        let mut run = BoardRun::with_capacity(0);
        let mut outcome = Ok(());
        while let Some(board) = self.next_buffered() {
            outcome = board.map(|board| {
                run.boards.push(board);
                run.ends.push(self.line());
            });
        }
        if !run.boards.is_empty() {
            runs.push(run);
        }
        outcome
    }
}
