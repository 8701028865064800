//! Many boards, spread over the pool, with results in input order and in bounded memory.
//!
//! ```text
//! caller:  item, item, item ─► batch ─► batch ─► batch        (waits while the window is full)
//! pool:                          └ work   └ work   └ work
//! sink:                              └─ in order, by whichever thread completes the oldest
//! ```
//!
//! Pool threads never wait for input, so those without a batch can help with a long search.

use super::resources::Resources;
use super::{Context, Session, Solver, Split};
use crate::{Budget, Puzzle, SearchError};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A stream shorter than this starts no pool.
const WORTH_A_POOL: Duration = Duration::from_millis(1);
/// The work in a batch.
const BATCH_TIME: Duration = Duration::from_millis(3);
const BATCH_ITEMS: usize = 4096;
const BATCH_CELLS: usize = 1 << 16;
/// Batches in flight for each thread.
const WINDOW: usize = 8;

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
    /// Runs `work` on every item of `feed`, on all threads, and hands `sink` the
    /// items with their results, a run at a time and in order.
    ///
    /// It stops when `sink` breaks or a search fails; the error comes with its item, after `sink`
    /// has had all results before it. An item that ran out of memory beside others is tried
    /// again alone first. A panic in `work` or `sink` reaches the caller.
    ///
    /// ```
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
        sink: impl FnMut(&[I], &[T]) -> ControlFlow<()> + Send,
    ) -> Result<(), (I, SearchError)> {
        let done = VecDeque::new();
        let spare = Vec::new();
        let order = Order { done, first: 0, spare, sink, failure: None, stalled: false };
        let abandon = AtomicBool::new(false);
        let stream = Stream {
            resources: &self.resources,
            context: Context::start(&self.resources).abandoned_by(&abandon),
            abandon: &abandon,
            work: &work,
            order: Mutex::new(order),
            room: Condvar::new(),
            batch_size: AtomicUsize::new(1),
        };
        stream.run(feed.fuse());
        let order = stream.order.into_inner().unwrap_or_else(PoisonError::into_inner);
        order.failure.map_or(Ok(()), Err)
    }
}

/// Items, the results of the first few, and why the next one has none.
struct Batch<I, T> {
    items: Vec<I>,
    results: Vec<T>,
    error: Option<SearchError>,
}

struct Order<I, T, S> {
    /// The batches in flight, oldest first; `None` while one is being worked on.
    done: VecDeque<Option<Batch<I, T>>>,
    /// The number of the oldest.
    first: usize,
    /// Delivered batches. Fresh buffers for each would cost a tenth of the time in page faults.
    spare: Vec<Batch<I, T>>,
    sink: S,
    failure: Option<(I, SearchError)>,
    /// The oldest batch waits for the others to end, so that it can have all the memory.
    stalled: bool,
}

type Work<'a, B, I, T> =
    dyn Fn(&mut Session<B>, &[I], &mut Vec<T>) -> Result<(), SearchError> + Sync + 'a;

struct Stream<'a, B: Puzzle, I, T, S> {
    resources: &'a Resources,
    context: Context<'a>,
    /// Set once the stream has stopped, so that searches whose results nobody wants end too.
    abandon: &'a AtomicBool,
    work: &'a Work<'a, B, I, T>,
    order: Mutex<Order<I, T, S>>,
    room: Condvar,
    batch_size: AtomicUsize,
}

impl<B: Puzzle, I: Send, T: Send, S> Stream<'_, B, I, T, S>
where
    S: FnMut(&[I], &[T]) -> ControlFlow<()> + Send,
{
    fn run(&self, mut feed: impl Iterator<Item = Feed<I>>) {
        let spread = self.resources.options.split != Split::Branches;
        let mut session = Session::new(self.context);
        let mut worked = Duration::ZERO;
        let mut pooled = None;
        while let Some((number, mut batch)) = self.next_batch(&mut feed) {
            if let Some(pool) =
                (spread && worked > WORTH_A_POOL).then(|| self.resources.pool()).flatten()
            {
                pooled = Some((pool, (number, batch)));
                break;
            }
            worked += self.fill(&mut session, &mut batch);
            self.complete(number, batch, true);
        }
        let Some((pool, first)) = pooled else { return };
        pool.in_place_scope_fifo(|scope| {
            let rest = std::iter::from_fn(|| self.next_batch(&mut feed));
            for (number, mut batch) in std::iter::once(first).chain(rest) {
                scope.spawn_fifo(move |_| {
                    let worked = catch_unwind(AssertUnwindSafe(|| {
                        self.fill(&mut Session::new(self.context), &mut batch);
                        self.complete(number, batch, false);
                    }));
                    if let Err(panic) = worked {
                        // The caller may be waiting for this batch. The scope passes the panic on.
                        self.abandon.store(true, Relaxed);
                        drop(self.lock());
                        self.room.notify_one();
                        resume_unwind(panic);
                    }
                });
            }
        });
    }

    /// Gathers a batch, waits for room in the window, and gives the batch its number.
    fn next_batch(&self, feed: &mut impl Iterator<Item = Feed<I>>) -> Option<(usize, Batch<I, T>)> {
        let size = self.batch_size.load(Relaxed);
        let spare = self.lock().spare.pop();
        let (mut items, mut results) =
            spare.map(|old| (old.items, old.results)).unwrap_or_default();
        // Items are freed here, by the thread that allocated them.
        items.clear();
        results.clear();
        let mut cells = 0;
        while items.len() < size && cells < BATCH_CELLS && !self.stopped() {
            match feed.next() {
                Some(Feed::Item(item, weight)) => {
                    items.push(item);
                    cells += weight;
                }
                Some(Feed::Pause) if items.is_empty() => {}
                Some(Feed::Pause) | None => break,
            }
        }
        if items.is_empty() {
            return None;
        }
        let mut order = self.lock();
        let window = WINDOW * self.resources.threads();
        while (order.stalled || order.done.len() >= window) && !self.stopped() {
            order = self.room.wait(order).unwrap_or_else(PoisonError::into_inner);
        }
        if self.stopped() {
            return None;
        }
        order.done.push_back(None);
        self.resources.batches.fetch_add(1, Relaxed);
        let batch = Batch { items, results, error: None };
        Some((order.first + order.done.len() - 1, batch))
    }

    /// Works on the items that have no result yet, and sizes later batches by the time it took.
    fn fill(&self, session: &mut Session<B>, batch: &mut Batch<I, T>) -> Duration {
        let started = Instant::now();
        let waiting = &batch.items[batch.results.len()..];
        batch.error = (self.work)(session, waiting, &mut batch.results).err();
        let missing = batch.items.len().checked_sub(batch.results.len());
        assert_eq!(
            missing.map(|count| count > 0),
            Some(batch.error.is_some()),
            "one result an item"
        );
        let took = started.elapsed();
        let fitting = BATCH_TIME.as_nanos() * batch.items.len() as u128 / took.as_nanos().max(1);
        let most = (batch.items.len() * 2).min(BATCH_ITEMS);
        self.batch_size.store(fitting.clamp(1, most as u128) as usize, Relaxed);
        took
    }

    /// Files a batch, and passes on every result that is now next in line.
    fn complete(&self, number: usize, batch: Batch<I, T>, ran_alone: bool) {
        let mut order = self.lock();
        self.resources.batches.fetch_sub(1, Relaxed);
        let place = number - order.first;
        order.done[place] = Some(batch);
        let others = order.done.iter().filter(|batch| batch.is_none()).count();
        while !self.stopped()
            && let Some(mut batch) = order.done.front_mut().and_then(Option::take)
        {
            let crowded_out = !ran_alone
                && matches!(
                    batch.error,
                    Some(SearchError::Unfinished { budget: Budget::Memory, .. })
                );
            order.stalled = crowded_out && others > 0;
            if order.stalled {
                order.done[0] = Some(batch);
                break;
            }
            if crowded_out {
                self.fill(&mut Session::new(self.context), &mut batch);
            }
            order.done.pop_front();
            order.first += 1;
            let solved = batch.results.len();
            let stop = (order.sink)(&batch.items[..solved], &batch.results).is_break();
            order.failure =
                batch.error.take().map(|error| (batch.items.swap_remove(solved), error));
            order.spare.push(batch);
            self.abandon.fetch_or(stop || order.failure.is_some(), Relaxed);
        }
        // Waking the caller for every batch would cost the pool a core's time slice each time.
        if order.done.len() <= WINDOW * self.resources.threads() / 2
            || self.stopped()
            || others < self.resources.threads()
        {
            self.room.notify_one();
        }
    }

    fn stopped(&self) -> bool {
        self.abandon.load(Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, Order<I, T, S>> {
        self.order.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
