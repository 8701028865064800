//! The boards in the files that a command names, and searches over them.

use super::output;
use super::progress::{self, Status};
use crate::system::failure::{Failure, Outcome};
use crate::system::files::{name_of, open};
use crate::text::units;
use crate::{Feed, Puzzle, ReadError, Reader, SearchError, Session, Solver};
use console::{measure_text_width, style};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The files named, or standard input if there are none.
pub fn or_stdin(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

/// A board, and where it ended.
pub struct Placed<B> {
    pub board: B,
    file: u32,
    line: u64,
}

/// The boards of several files in turn. It ends at the first error, and keeps that.
struct Boards<'a, B> {
    files: &'a [PathBuf],
    current: usize,
    reader: Option<(Reader<'static, B>, bool)>,
    paused: bool,
    skipped: Vec<String>,
    failure: Option<Failure>,
}

impl<'a, B: Puzzle> Boards<'a, B> {
    fn new(files: &'a [PathBuf]) -> Self {
        Self { files, current: 0, reader: None, paused: false, skipped: Vec::new(), failure: None }
    }

    #[inline]
    fn advance(&mut self) -> Outcome<Option<Feed<Placed<B>>>> {
        while let Some(path) = self.files.get(self.current) {
            let Some((reader, live)) = &mut self.reader else {
                let input = open(path)?;
                self.reader = Some((Reader::new(input.bytes).eager(input.live), input.live));
                continue;
            };
            let may_wait = !*live || std::mem::take(&mut self.paused);
            match if may_wait { reader.next() } else { reader.next_buffered() } {
                Some(Ok(board)) => {
                    let (rows, cols) = board.dimensions();
                    let placed = Placed { board, file: self.current as u32, line: reader.line() };
                    return Ok(Some(Feed::Item(placed, rows * cols)));
                }
                Some(Err(error)) => return Err(Failure::Refused(explain(&name_of(path), &error))),
                None if may_wait => self.close(),
                None => {
                    self.paused = true;
                    return Ok(Some(Feed::Pause));
                }
            }
        }
        Ok(None)
    }

    fn close(&mut self) {
        if let Some(note) = self.reader.take().and_then(|(reader, _)| reader.skipped()) {
            self.skipped.push(format!("{}: {note}", name_of(&self.files[self.current])));
        }
        self.current += 1;
    }

    fn finish(mut self) -> Outcome {
        self.close();
        if !self.skipped.is_empty() {
            output::note(self.skipped.join("; "));
        }
        self.failure.map_or(Ok(()), Err)
    }
}

impl<B: Puzzle> Iterator for Boards<'_, B> {
    type Item = Feed<Placed<B>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.advance().unwrap_or_else(|failure| {
            self.failure = Some(failure);
            None
        })
    }
}

/// All the boards of a file, unless they have more cells than `most_cells`.
pub fn read_all<B: Puzzle>(path: &Path, most_cells: usize) -> Outcome<Vec<B>> {
    let files = [path.to_owned()];
    let mut boards = Boards::<B>::new(&files);
    let mut all = Vec::new();
    let mut total = 0;
    for feed in &mut boards {
        if let Feed::Item(placed, cells) = feed {
            all.push(placed.board);
            total += cells + size_of::<B>();
        }
        if total > most_cells {
            return Err(Failure::file("read", path, "its boards do not fit the memory budget"));
        }
    }
    boards.finish().map(|()| all)
}

/// Searches every board of the files, and prints in input order what `write` makes of each.
pub fn search_all<B: Puzzle, T: Send>(
    files: &[PathBuf],
    solver: &Solver,
    work: impl Fn(&mut Session<B>, &[Placed<B>], &mut Vec<T>) -> Result<(), SearchError> + Sync,
    mut write: impl FnMut(&B, &T, &mut String) + Send,
) -> Outcome {
    let files = or_stdin(files);
    let done = AtomicU64::new(0);
    let mut boards = Boards::new(&files);
    let mut text = String::new();
    let mut printed = Ok(());
    let print = |placed: &[Placed<B>], results: &[T]| {
        text.clear();
        placed
            .iter()
            .zip(results)
            .for_each(|(placed, result)| write(&placed.board, result, &mut text));
        done.fetch_add(results.len() as u64, Relaxed);
        printed = output::print(&text);
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let searched =
        progress::during(status(solver, &done), || solver.stream_runs(&mut boards, work, print));
    printed?;
    let read = boards.finish();
    searched.map_err(|(placed, error)| {
        let file = name_of(&files[placed.file as usize]);
        Failure::search(format_args!("{file}, the board that ends on line {}", placed.line), &error)
    })?;
    read
}

/// Shows the counts while they move, and nothing while the program waits for input.
fn status(solver: &Solver, done: &AtomicU64) -> impl FnMut() -> Option<Status> {
    let mut last = 0;
    let mut busy = 0;
    move || {
        let nodes: u64 = solver.nodes_by_thread().iter().sum();
        busy = if std::mem::replace(&mut last, nodes) == nodes { 0 } else { busy + 1 };
        let boards = units::counted(done.load(Relaxed), "board");
        let memory = units::bytes(solver.peak_memory() as u64);
        let message = format!("{boards} done, {} nodes, {memory}", units::quantity(nodes as f64));
        (busy > 1).then_some(Status { done: None, message })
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
