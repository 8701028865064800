//! The boards of several files in turn, a slice at a time.

use super::blocks::{Blocks, Fault};
use super::memory::InFlight;
use crate::Budget;
use crate::cli::output;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::files::name_of;
use crate::{Puzzle, ReadError, Reader, Solver};
use console::{measure_text_width, style};
use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use tiltbench_engine::input::BoardRun;
use tiltbench_engine::search::Resources;

/// How long a wait for input goes without a look at the clock.
const POLL: Duration = Duration::from_millis(50);
/// The blocks in which a board must turn up, if the time limit is to be left to its search.
const BLOCKS_OF_GRACE: usize = 2;

/// Consecutive boards of one file.
pub struct Slice<'a, B> {
    path: &'a Path,
    run: Arc<BoardRun<B>>,
    pub range: Range<usize>,
}

impl<B: Puzzle> Slice<'_, B> {
    pub fn boards(&self) -> &[B] {
        &self.run.boards[self.range.clone()]
    }

    /// About the memory of its boards.
    pub fn bytes(&self) -> usize {
        let cells = self.boards().iter().map(B::dimensions).map(|(rows, cols)| rows * cols);
        cells.sum::<usize>() + size_of_val(self.boards())
    }

    /// Where its first board is.
    pub fn place(&self) -> String {
        let line = self.run.lines_before + self.run.ends[self.range.start];
        format!("{}, the board that ends on line {line}", name_of(self.path))
    }
}

struct Open<'a, B> {
    path: &'a Path,
    blocks: Blocks<'a, B>,
    reader: Reader<'a, B>,
    lacked_memory: Rc<Cell<bool>>,
    /// How many more bytes it may have.
    bytes_left: u64,
}

/// It ends at the first error, and keeps that.
pub struct InputBoards<'a, B> {
    unopened: std::slice::Iter<'a, PathBuf>,
    solver: Option<&'a Solver>,
    resources: &'a Resources,
    in_flight: &'a InFlight,
    /// A limit on standard input, where an MPI launcher passes it on.
    pub most_piped: Option<u64>,
    open: Option<Open<'a, B>>,
    ready: VecDeque<Slice<'a, B>>,
    skipped: Vec<String>,
    failure: Option<Failure>,
}

impl<'a, B: Puzzle> InputBoards<'a, B> {
    /// The solver, if there is one, lends its threads.
    pub fn new(
        files: &'a [PathBuf],
        solver: Option<&'a Solver>,
        resources: &'a Resources,
        in_flight: &'a InFlight,
    ) -> Self {
        let ready = VecDeque::new();
        Self {
            unopened: files.iter(),
            solver,
            resources,
            in_flight,
            most_piped: None,
            open: None,
            ready,
            skipped: Vec::new(),
            failure: None,
        }
    }

    /// About `most` boards of those that have been read, and fewer than twice as many.
    pub fn take_ready(&mut self, most: usize) -> Option<Slice<'a, B>> {
        let oldest = self.ready.front_mut()?;
        if oldest.range.len() / 2 < most {
            return self.ready.pop_front();
        }
        let range = oldest.range.start..oldest.range.start + most;
        oldest.range.start = range.end;
        Some(Slice { path: oldest.path, run: Arc::clone(&oldest.run), range })
    }

    /// Reads until some boards are ready. False at the end, at an error, or once it is too late.
    pub fn wait(&mut self, check: impl Fn() -> Result<(), Budget>) -> bool {
        let mut barren = 0;
        while self.ready.is_empty() && self.failure.is_none() {
            let Some(mut open) = self.open.take().or_else(|| self.open_next()) else { break };
            let mut runs = Vec::new();
            let goes_on = if barren > BLOCKS_OF_GRACE
                && let Err(budget) = check()
            {
                let message = format!("{}, while reading: {budget}", name_of(open.path));
                Err(match budget {
                    Budget::Interrupt => Failure::Interrupted(message),
                    _ => Failure::Budget(format!("{message}\n  help: raise --time-limit")),
                })
            } else {
                open.advance(&mut runs)
            };
            barren += 1;
            let path = open.path;
            let whole =
                |run: BoardRun<B>| Slice { path, range: 0..run.boards.len(), run: Arc::new(run) };
            self.ready.extend(runs.into_iter().map(whole));
            self.open = Some(open);
            if !matches!(goes_on, Ok(true)) {
                self.close();
            }
            self.failure = goes_on.err();
        }
        !self.ready.is_empty()
    }

    fn open_next(&mut self) -> Option<Open<'a, B>> {
        let path = self.unopened.next()?;
        let blocks = Blocks::open(path, self.solver);
        let lacked_memory = Rc::default();
        let ask = self.in_flight.room_for_reader(self.resources, Rc::clone(&lacked_memory));
        let reader = Reader::new(std::io::empty()).eager(blocks.live).asking_for_room(ask);
        let most_bytes = self.most_piped.filter(|_| blocks.live && path == Path::new("-"));
        Some(Open {
            path,
            blocks,
            reader,
            lacked_memory,
            bytes_left: most_bytes.unwrap_or(u64::MAX),
        })
    }

    fn close(&mut self) {
        if let Some(open) = self.open.take()
            && let Some(note) = open.reader.skipped()
        {
            self.skipped.push(format!("{}: {note}", name_of(open.path)));
        }
    }

    pub fn finish(mut self) -> Outcome {
        self.close();
        if !self.skipped.is_empty() {
            output::note(self.skipped.join("; "));
        }
        self.failure.map_or(Ok(()), Err)
    }
}

impl<B: Puzzle> Open<'_, B> {
    /// Reads a block, if one comes soon. False at the end of the file.
    fn advance(&mut self, runs: &mut Vec<BoardRun<B>>) -> Outcome<bool> {
        let read = match self.blocks.next(POLL) {
            Ok(Some(block)) if block.bytes.len() as u64 > self.bytes_left => {
                return refuse(
                    "the board is too large for standard input, of which MPI's launchers may lose or repeat parts\n  help: name the board's file in the command",
                );
            }
            Ok(Some(mut block)) => {
                self.bytes_left -= block.bytes.len() as u64;
                let read = self.reader.feed(&mut block, runs).map(|()| !block.bytes.is_empty());
                self.blocks.recycle(block);
                read
            }
            Ok(None) => self.reader.catch_up(runs).map(|()| true),
            Err(Fault::Read(error)) => {
                self.reader.catch_up(runs).and(Err(self.reader.unreadable(&error)))
            }
            Err(Fault::Open(failure)) => return Err(failure),
        };
        read.map_err(|error| {
            let message = explain(&name_of(self.path), &error);
            if self.lacked_memory.get() {
                Failure::Budget(message)
            } else {
                Failure::Refused(message)
            }
        })
    }
}

/// The error, the line with a mark under the place, and what would mend it.
fn explain(file: &str, error: &ReadError) -> String {
    const CONTEXT: usize = 40;
    let mut message = format!("{file}, {error}");
    if let Some((text, column)) = error.place() {
        let skipped = (column - 1).saturating_sub(CONTEXT);
        let before: String = text.chars().take(column - 1).skip(skipped).collect();
        let after: String = text.chars().skip(column - 1).take(CONTEXT).collect();
        let before = if skipped > 0 { format!("…{before}") } else { before };
        let number = error.line().to_string();
        let mark = style('^').for_stderr().red().bold();
        let margin = " ".repeat(number.len());
        let indent = " ".repeat(measure_text_width(&before));
        message +=
            &format!("\n  {number} | {before}{after}\n  {margin} | {indent}{mark} column {column}");
    }
    format!("{message}\n  help: {}", error.mend())
}
