//! The boards in the files that a command names, and searches over them.
//!
//! ```text
//! pool:    read and parse a block ─┐                     ┌─► search and format a batch ─┐
//! caller:                          └─► join the blocks ──┘                              └─► print
//! ```

mod blocks;
mod boards;
mod memory;
mod positioned;
mod results;

pub use results::{Answered, Overtime, Results};

use super::output;
use super::progress::{self, Status};
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use crate::text::units;
use crate::{Puzzle, SearchError, Session, Solver};
use boards::{InputBoards, Slice};
use memory::InFlight;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tiltbench_engine::search::Context;
use tiltbench_engine::search::Job;
use tiltbench_engine::search::Resources;

/// The most boards that are searched together, so that their solutions stay in the cache.
const TOGETHER: usize = 1024;

/// More than the printed batches that a stream keeps for each thread.
const SPARE_BATCHES: usize = 16;

/// How long an interrupted command has for saying what it knows.
pub const WIND_DOWN: Duration = Duration::from_secs(5);

/// The files named, or standard input if there are none.
pub fn or_stdin(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

/// All the boards of a file, unless they have more cells than `most_cells`.
pub fn read_all<B: Puzzle>(path: &Path, most_cells: usize) -> Outcome<Vec<B>> {
    let files = [path.to_owned()];
    let (resources, in_flight) = (Resources::new(most_cells, None), InFlight::default());
    let mut boards = InputBoards::<B>::new(&files, None, &resources, &in_flight);
    let mut all = Vec::new();
    let mut total = 0;
    while boards.wait(|| Ok(()))
        && let Some(slice) = boards.take_ready(usize::MAX)
    {
        total += slice.bytes();
        if total > most_cells {
            return Err(Failure::file("read", path, "its boards do not fit the memory budget"));
        }
        all.extend_from_slice(slice.boards());
    }
    boards.finish().map(|()| all)
}

/// The only board of the files, for some `flags` that take no more. `most_piped` limits the bytes
/// of standard input, unless that is a file.
pub fn read_one<B: Puzzle>(
    files: &[PathBuf],
    resources: &Resources,
    flags: &str,
    most_piped: Option<u64>,
) -> Outcome<B> {
    let (files, in_flight) = (or_stdin(files), InFlight::default());
    let mut boards = InputBoards::<B>::new(&files, None, resources, &in_flight);
    boards.most_piped = most_piped;
    let mut next = || boards.wait(|| resources.check()).then(|| boards.take_ready(1))?;
    let first = next();
    if let Some(second) = next() {
        return refuse(format_args!("{}: {flags} take one board, not two", second.place()));
    }
    boards.finish()?;
    Ok(first.expect("an input without boards is an error").boards()[0].clone())
}

struct FileBatch<'a, B> {
    /// The boards that have no result yet.
    waiting: Vec<Slice<'a, B>>,
    /// Printing empties them, since the batch may be kept for a while after that.
    results: RefCell<Results>,
    /// What it has added to the bytes in flight.
    bytes: usize,
}

impl<B: Puzzle> Job for FileBatch<'_, B> {
    fn waiting(&self) -> usize {
        self.waiting.iter().map(|slice| slice.range.len()).sum()
    }
}

/// Searches every board of the files, and prints the results in input order.
///
/// `work` adds the result of each board in turn. An error belongs to the first without one,
/// and `partial` gives what to print for that.
pub fn search_all<B: Puzzle>(
    files: &[PathBuf],
    solver: &Solver,
    totals: &mut Answered,
    work: impl Fn(&mut Session<B>, &[B], &mut Results) -> Result<(), SearchError> + Sync,
    partial: impl FnOnce(&B, &SearchError) -> Option<String>,
) -> Outcome {
    interrupt::wind_down_within(WIND_DOWN);
    let files = or_stdin(files);
    let in_flight = InFlight::default();
    let mut boards = InputBoards::new(&files, Some(solver), solver.resources(), &in_flight);
    let most_bytes = InFlight::most_bytes(solver.resources(), solver.threads());
    let gather = |most: usize, spare: Option<FileBatch<B>>, context: &Context| {
        in_flight.wait_until_under(most_bytes);
        boards.wait(|| context.check()).then(|| {
            let results = spare.map(|spare| spare.results).unwrap_or_default();
            let mut batch = FileBatch { waiting: Vec::new(), results, bytes: 0 };
            // Boards share vector lanes only within a slice, so a slice is cut only if it is far too long.
            while batch.waiting() <= most / 2
                && let Some(slice) = boards.take_ready(most)
            {
                batch.bytes += slice.bytes();
                batch.waiting.push(slice);
            }
            in_flight.add(batch.bytes);
            batch
        })
    };
    let search = |session: &mut Session<B>, batch: &mut FileBatch<B>| {
        let results = batch.results.get_mut();
        while let Some(slice) = batch.waiting.first_mut() {
            let (boards_before, bytes_before) = (results.totals.boards, results.bytes());
            let together = &slice.boards()[..slice.range.len().min(TOGETHER)];
            let outcome = work(session, together, results);
            slice.range.start += (results.totals.boards - boards_before) as usize;
            batch.bytes += results.bytes() - bytes_before;
            in_flight.add(results.bytes() - bytes_before);
            outcome?;
            if slice.range.is_empty() {
                batch.waiting.remove(0);
            }
        }
        Ok(())
    };
    let done = AtomicU64::new(0);
    let mut overtime = Overtime::new(solver.resources());
    let mut printed = Ok(());
    let print = |batch: &FileBatch<B>| {
        let mut results = batch.results.borrow_mut();
        printed = results.print(totals, &mut overtime);
        // A later batch gets the buffer, which saves it the page faults of a fresh one.
        results.text.shrink_to(most_bytes / (SPARE_BATCHES * solver.threads()));
        done.store(totals.boards, Relaxed);
        in_flight.remove(batch.bytes);
        if printed.is_err() || batch.waiting() > 0 {
            in_flight.stop();
        }
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let failed =
        progress::during(status(solver, &done), || solver.stream_batches(gather, search, print));
    printed?;
    let read = boards.finish();
    let Some((batch, error)) = failed else { return read };
    if let SearchError::Unfinished { stats, .. } = error {
        totals.stats += stats;
    }
    let stopped = &batch.waiting[0];
    // A reader that has left must not turn the failure into a success.
    match partial(&stopped.boards()[0], &error).map(output::print) {
        Some(Err(unwritten @ Failure::Refused(_))) => Err(unwritten),
        _ => Err(Failure::search(stopped.place(), &error)),
    }
}

/// Shows the counts while they move, and nothing while the program waits for input.
fn status(solver: &Solver, done: &AtomicU64) -> impl FnMut() -> Option<Status> {
    let mut last = 0;
    let mut busy = 0;
    let mut count_line = super::reports::count::progress(solver);
    move || {
        let nodes: u64 = solver.nodes_by_thread().iter().sum();
        busy = if std::mem::replace(&mut last, nodes) == nodes { 0 } else { busy + 1 };
        let boards = units::counted(done.load(Relaxed), "board");
        let memory = units::bytes(solver.peak_memory() as u64);
        let message = format!("{boards} done, {} nodes, {memory}", units::quantity(nodes as f64));
        let message = count_line().unwrap_or(message);
        (busy > 1).then_some(Status { done: None, message })
    }
}
