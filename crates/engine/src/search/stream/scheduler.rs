//! Runs batches on the pool, a window of them at a time, and delivers them in order.
//!
//! ```text
//! caller:  item, item, item ─► batch ─► batch ─► batch        (waits while the window is full)
//! pool:                          └ work   └ work   └ work
//! sink:                              └─ in order, by whichever thread completes the oldest
//! ```
//!
//! Pool threads never wait for input, so those without a batch can help with a long search.

use crate::search::trace::{self, Fork, Label, Mark};
use crate::search::{Context, Session, Solver, Split};
use crate::{Budget, Puzzle, SearchError};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A stream shorter than this starts no pool.
const WORTH_A_POOL: Duration = Duration::from_millis(1);
/// The work in a batch. At the end of a stream, threads wait about half of this for the last one.
const BATCH_TIME: Duration = Duration::from_micros(1500);
const BATCH_ITEMS: usize = 4096;
/// Batches in flight for each thread.
const WINDOW: usize = 8;

/// A batch of items that one thread works on, and their results.
pub trait Job: Send {
    /// How many items have no result yet.
    fn waiting(&self) -> usize;
}

impl Solver {
    /// As [`stream_runs`](Self::stream_runs), for a caller that has batches of its own.
    ///
    /// `gather` gets the most items that the next should hold, and a delivered one for its
    /// buffers. `work` does the items that a batch still has waiting. Returns the batch that
    /// failed, if one did.
    #[doc(hidden)]
    pub fn stream_batches<B: Puzzle, J: Job>(
        &self,
        gather: impl FnMut(usize, Option<J>, &Context) -> Option<J>,
        work: impl Fn(&mut Session<B>, &mut J) -> Result<(), SearchError> + Sync,
        sink: impl FnMut(&J) -> ControlFlow<()> + Send,
    ) -> Option<(J, SearchError)> {
        let done = VecDeque::new();
        let spare = Vec::new();
        let delivered = Mark::default();
        let order = Order { done, first: 0, delivered, spare, sink, failure: None, stalled: false };
        let cancelled = AtomicBool::new(false);
        let stream = Stream {
            solver: self,
            context: Context::start(self).cancelled_by(&cancelled),
            cancelled: &cancelled,
            work: &work,
            order: Mutex::new(order),
            room: Condvar::new(),
            batch_size: AtomicUsize::new(1),
        };
        stream.run(gather);
        let order = stream.order.into_inner().unwrap_or_else(PoisonError::into_inner);
        order.failure
    }

    /// Queues a short task of reading among the batches, or does it now if there is no pool.
    #[doc(hidden)]
    pub fn spawn(&self, task: Box<dyn FnOnce() + Send>) {
        match self.pool.rayon() {
            Some(pool) => pool.spawn_fifo(trace::detached(Label::Read, task)),
            None => task(),
        }
    }
}

/// A batch that has been worked on, and why it still has items waiting.
struct Worked<J> {
    batch: J,
    error: Option<SearchError>,
}

struct Order<J, S> {
    /// The batches in flight, oldest first; `None` while one is being worked on.
    done: VecDeque<Option<Worked<J>>>,
    /// The number of the oldest.
    first: usize,
    /// Where the sink ended its last batch.
    delivered: Mark,
    /// Delivered batches. Fresh buffers for each would cost a tenth of the time in page faults.
    spare: Vec<J>,
    sink: S,
    failure: Option<(J, SearchError)>,
    /// The oldest batch waits for the others to end, so that it can have all the memory.
    stalled: bool,
}

type BatchWork<'a, B, J> = dyn Fn(&mut Session<B>, &mut J) -> Result<(), SearchError> + Sync + 'a;

struct Stream<'a, B: Puzzle, J, S> {
    solver: &'a Solver,
    context: Context<'a>,
    /// Set once the stream has stopped, so that searches whose results nobody wants end too.
    cancelled: &'a AtomicBool,
    work: &'a BatchWork<'a, B, J>,
    order: Mutex<Order<J, S>>,
    room: Condvar,
    batch_size: AtomicUsize,
}

impl<B: Puzzle, J: Job, S> Stream<'_, B, J, S>
where
    S: FnMut(&J) -> ControlFlow<()> + Send,
{
    fn run(&self, mut gather: impl FnMut(usize, Option<J>, &Context) -> Option<J>) {
        let spread = matches!(self.solver.options.split, Split::Auto | Split::Boards);
        let mut session = Session::new(self.context);
        let mut worked = Duration::ZERO;
        let mut pooled = None;
        while let Some((number, batch)) = self.next_batch(&mut gather) {
            if let Some(pool) =
                (spread && worked > WORTH_A_POOL).then(|| self.solver.pool.rayon()).flatten()
            {
                pooled = Some((pool, (number, batch)));
                break;
            }
            let started = Instant::now();
            let batch = match self.context.helpers(self.context.is_always_shared()) {
                // A call from outside the pool wakes a thread and sleeps, so make one for all boards.
                Some(pool) => trace::fork(|fork| {
                    pool.install(|| fork.carry_on(None, || self.fill(&mut session, batch)))
                }),
                None => self.fill(&mut session, batch),
            };
            worked += started.elapsed();
            self.complete(number, batch, true);
        }
        let Some((pool, first)) = pooled else { return };
        let batches =
            std::iter::once(first).chain(std::iter::from_fn(|| self.next_batch(&mut gather)));
        trace::fork(|fork| {
            pool.in_place_scope_fifo(|scope| {
                fork.task(Label::Feed, || {
                    for (number, batch) in batches {
                        let gathered = trace::mark();
                        scope.spawn_fifo(move |_| self.run_pooled(fork, gathered, number, batch));
                    }
                });
            });
        });
    }

    fn run_pooled(&self, fork: &Fork, gathered: Mark, number: usize, batch: J) {
        let work = || {
            let batch = self.fill(&mut Session::new(self.context), batch);
            self.complete(number, batch, false);
        };
        let task = || fork.task_after(gathered, Label::Batch(number as u64), work);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(task)) {
            // The caller may be waiting for this batch. The scope passes the panic on.
            self.cancelled.store(true, Relaxed);
            drop(self.lock());
            self.room.notify_one();
            resume_unwind(panic);
        }
    }

    /// Gathers a batch, waits for room in the window, and gives the batch its number.
    fn next_batch(
        &self,
        gather: impl FnOnce(usize, Option<J>, &Context) -> Option<J>,
    ) -> Option<(usize, J)> {
        if self.stopped() {
            return None;
        }
        let spare = self.lock().spare.pop();
        let batch = gather(self.batch_size.load(Relaxed), spare, &self.context)?;
        let mut order = self.lock();
        let window = WINDOW * self.solver.threads();
        while (order.stalled || order.done.len() >= window) && !self.stopped() {
            order =
                trace::waiting(|| self.room.wait(order)).unwrap_or_else(PoisonError::into_inner);
        }
        if self.stopped() {
            return None;
        }
        order.done.push_back(None);
        self.solver.batches.fetch_add(1, Relaxed);
        Some((order.first + order.done.len() - 1, batch))
    }

    /// Works on the items that have no result yet, and sizes later batches by the time it took.
    fn fill(&self, session: &mut Session<B>, mut batch: J) -> Worked<J> {
        let items = batch.waiting();
        let started = Instant::now();
        let error = (self.work)(session, &mut batch).err();
        let fitting = BATCH_TIME.as_nanos() * items as u128 / started.elapsed().as_nanos().max(1);
        // A few boards leave most vector lanes idle, so a small batch may take longer: much longer if
        // no other thread will wait for it.
        let longer = if self.solver.threads() == 1 { 8 } else { 2 };
        let fitting = fitting.max((longer * fitting).min(16));
        // A batch that its input cut short is no reason to make the next one small.
        let most = (items * 2).max(self.batch_size.load(Relaxed)).min(BATCH_ITEMS);
        self.batch_size.store(fitting.clamp(1, most as u128) as usize, Relaxed);
        Worked { batch, error }
    }

    /// Files a batch, and passes on every result that is now next in line.
    fn complete(&self, number: usize, worked: Worked<J>, ran_alone: bool) {
        let mut order = self.lock();
        self.solver.batches.fetch_sub(1, Relaxed);
        let place = number - order.first;
        order.done[place] = Some(worked);
        let others = order.done.iter().filter(|batch| batch.is_none()).count();
        while !self.stopped()
            && let Some(mut worked) = order.done.front_mut().and_then(Option::take)
        {
            let crowded_out = !ran_alone
                && matches!(
                    worked.error,
                    Some(SearchError::Unfinished { budget: Budget::Memory, .. })
                );
            order.stalled = crowded_out && others > 0;
            if order.stalled {
                order.done[0] = Some(worked);
                break;
            }
            if crowded_out {
                worked = self.fill(&mut Session::new(self.context), worked.batch);
            }
            order.done.pop_front();
            order.first += 1;
            trace::also_after(order.delivered);
            let stop = (order.sink)(&worked.batch).is_break();
            order.delivered = trace::mark();
            match worked.error {
                Some(error) => order.failure = Some((worked.batch, error)),
                None => order.spare.push(worked.batch),
            }
            self.cancelled.fetch_or(stop || order.failure.is_some(), Relaxed);
        }
        // Waking the caller for every batch would cost the pool a core's time slice each time.
        if order.done.len() <= WINDOW * self.solver.threads() / 2
            || self.stopped()
            || others < self.solver.threads()
        {
            self.room.notify_one();
        }
    }

    fn stopped(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, Order<J, S>> {
        self.order.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
