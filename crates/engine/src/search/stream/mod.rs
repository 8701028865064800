//! Many boards, spread over the pool, with results in input order and in bounded memory.
//!
//! The calls here gather their input into batches, which the `scheduler` runs.

mod scheduler;

pub use scheduler::Job;

use super::{Context, Session, Solver};
use crate::{Puzzle, SearchError, Solution};
use std::cell::Cell;
use std::ops::ControlFlow;

const BATCH_CELLS: usize = 1 << 16;

/// What the input of a [`Solver::stream`] yields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Feed<I> {
    /// An item, and about how many board cells it and its result keep in memory.
    Item(I, usize),
    /// The next item may be long in coming, so start on those before it.
    Pause,
}

impl Solver {
    /// The exact answers for many boards, in their order, found on all threads. An error is that of
    /// the first board that has one.
    ///
    /// ```
    /// # use tiltbench_engine as tiltbench;
    /// use tiltbench::{Depth, Options, Solver, tiles};
    ///
    /// let boards: [tiles::Board; 2] = ["2\n2 2\n0 4".parse()?, "1\n16".parse()?];
    /// let solutions = Solver::new(Options::new(Depth::Moves(5))).solve_many(&boards)?;
    /// assert_eq!([solutions[0].answer, solutions[1].answer], [Some(8), Some(16)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_many<B: Puzzle>(&self, mut boards: &[B]) -> Result<Vec<Solution>, SearchError> {
        let mut all = Vec::with_capacity(boards.len());
        let gather = |most: usize, _, _: &Context| {
            let waiting = boards.split_off(..most.min(boards.len())).filter(|it| !it.is_empty())?;
            Some(Slice { waiting, solutions: Cell::default() })
        };
        let search = |session: &mut Session<B>, slice: &mut Slice<B>| {
            let solutions = slice.solutions.get_mut();
            let before = solutions.len();
            let outcome = session.solve_all(slice.waiting, solutions);
            slice.waiting = &slice.waiting[solutions.len() - before..];
            outcome
        };
        let deliver = |slice: &Slice<B>| {
            all.append(&mut slice.solutions.take());
            ControlFlow::Continue(())
        };
        self.stream_batches(gather, search, deliver).map_or(Ok(all), |(_, error)| Err(error))
    }

    /// Runs `work` on every item of `feed`, on all threads, and hands `sink` the
    /// items with their results, a run at a time and in order.
    ///
    /// It stops when `sink` breaks or a search fails; the error comes with its item, after `sink`
    /// has had all results before it. An item that ran out of memory beside others is tried
    /// again alone first. A panic in `work` or `sink` reaches the caller.
    ///
    /// ```
    /// # use tiltbench_engine as tiltbench;
    /// use std::ops::ControlFlow;
    /// use tiltbench::{Depth, Feed, Options, Random, Solver, tiles};
    ///
    /// let generator = tiles::Generator::new(4)?;
    /// let mut answers = Vec::new();
    /// let outcome = Solver::new(Options::new(Depth::Moves(5))).stream(
    ///     (0..100).map(|index| Feed::Item(index, 0)),
    ///     |session, &index| session.solve(&generator.board(&mut Random::new(1, index))),
    ///     |_, solutions| {
    ///         answers.extend(solutions.iter().map(|solution| solution.answer));
    ///         ControlFlow::Continue(())
    ///     },
    /// );
    /// assert!(outcome.is_ok());
    /// assert_eq!(answers.len(), 100);
    /// # Ok::<(), tiltbench::BoardError>(())
    /// ```
    pub fn stream<B: Puzzle, I: Send, T: Send>(
        &self,
        feed: impl Iterator<Item = Feed<I>>,
        work: impl Fn(&mut Session<B>, &I) -> Result<T, SearchError> + Sync,
        sink: impl FnMut(&[I], &[T]) -> ControlFlow<()> + Send,
    ) -> Result<(), (I, SearchError)> {
        let each = |session: &mut Session<B>, items: &[I], results: &mut Vec<T>| {
            items.iter().try_for_each(|item| work(session, item).map(|result| results.push(result)))
        };
        self.stream_runs(feed, each, sink)
    }

    /// As [`stream`](Self::stream), but `work` gets a run of items at a time, so that it can pass
    /// their boards to [`Session::solve_all`]. It appends one result for each item, in order, and
    /// an error belongs to the first item without one.
    ///
    /// # Panics
    /// If `work` appends too many results, or too few and no error.
    pub fn stream_runs<B: Puzzle, I: Send, T: Send>(
        &self,
        feed: impl Iterator<Item = Feed<I>>,
        work: impl Fn(&mut Session<B>, &[I], &mut Vec<T>) -> Result<(), SearchError> + Sync,
        mut sink: impl FnMut(&[I], &[T]) -> ControlFlow<()> + Send,
    ) -> Result<(), (I, SearchError)> {
        let mut feed = feed.fuse();
        let gather = |most: usize, spare: Option<Items<I, T>>, context: &Context| {
            let mut batch = spare.unwrap_or(Items { items: Vec::new(), results: Vec::new() });
            batch.refill(&mut feed, most, context);
            Some(batch).filter(|batch| !batch.items.is_empty())
        };
        let search = |session: &mut Session<B>, batch: &mut Items<I, T>| {
            let outcome = work(session, &batch.items[batch.results.len()..], &mut batch.results);
            let missing = batch.items.len().checked_sub(batch.results.len());
            assert_eq!(
                missing.map(|count| count > 0),
                Some(outcome.is_err()),
                "one result an item"
            );
            outcome
        };
        let deliver =
            |batch: &Items<I, T>| sink(&batch.items[..batch.results.len()], &batch.results);
        self.stream_batches(gather, search, deliver)
            .map(|(mut batch, error)| (batch.items.swap_remove(batch.results.len()), error))
            .map_or(Ok(()), Err)
    }
}

/// Boards that the caller holds, and the solutions of those before them in their batch.
struct Slice<'a, B> {
    waiting: &'a [B],
    solutions: Cell<Vec<Solution>>,
}

impl<B: Puzzle> Job for Slice<'_, B> {
    fn waiting(&self) -> usize {
        self.waiting.len()
    }
}

/// Items of a feed, and the results of the first few.
struct Items<I, T> {
    items: Vec<I>,
    results: Vec<T>,
}

impl<I: Send, T: Send> Job for Items<I, T> {
    fn waiting(&self) -> usize {
        self.items.len() - self.results.len()
    }
}

impl<I, T> Items<I, T> {
    fn refill(&mut self, feed: impl Iterator<Item = Feed<I>>, most: usize, context: &Context) {
        // Items are freed here, by the thread that allocated them.
        self.items.clear();
        self.results.clear();
        let mut cells = 0;
        for next in feed {
            match next {
                Feed::Item(item, weight) => {
                    self.items.push(item);
                    cells += weight;
                }
                Feed::Pause if self.items.is_empty() => {}
                Feed::Pause => break,
            }
            if self.items.len() >= most || cells >= BATCH_CELLS || context.is_cancelled() {
                break;
            }
        }
    }
}
