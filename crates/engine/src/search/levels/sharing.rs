//! Sharing a list of tasks among the threads.

use super::sizes::{WORTH_SHARING, WORTH_WAKING};
use crate::Budget;
use crate::search::Context;
use crate::search::trace::{self, Label};
use crossbeam_utils::CachePadded;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What each thread keeps from task to task.
pub struct Workers<'a, W> {
    context: &'a Context<'a>,
    new: fn(&Context) -> W,
    all: Vec<CachePadded<Mutex<W>>>,
}

impl<'a, W: Send> Workers<'a, W> {
    pub fn new(context: &'a Context, new: fn(&Context) -> W) -> Self {
        Self { context, new, all: Vec::new() }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut W> {
        self.all.iter_mut().map(|it| it.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    /// Does tasks of so many `words` in all, until one fails or returns false. One thread does them
    /// in order.
    ///
    /// Each thread has a work queue of neighbouring tasks, at the same place in every list, so its
    /// cache is likely to have what they touch. Then it steals from the ends of the others' queues.
    pub fn run<T: Send>(
        &mut self,
        label: Label,
        words: usize,
        tasks: &mut [T],
        work: impl Fn(&mut W, &mut T) -> Result<bool, Budget> + Sync,
    ) -> Result<(), Budget> {
        let have_shared = self.all.len() > 1;
        let is_large = words >= if have_shared { WORTH_SHARING } else { WORTH_WAKING };
        let pool = self.context.helpers(is_large).filter(|_| !tasks.is_empty());
        let threads = pool.map_or(1, |_| self.context.most_threads().min(tasks.len()));
        while self.all.len() < threads {
            self.all.push(Mutex::new((self.new)(self.context)).into());
        }
        let Some(pool) = pool else {
            let worker = &mut *lock(&self.all[0]);
            let mut alone = || {
                let mut outcomes = tasks.iter_mut().map(|task| work(worker, task));
                outcomes.find(|outcome| *outcome != Ok(true)).transpose().map(drop)
            };
            return if is_large { trace::named(label, alone) } else { alone() };
        };

        let queues = tasks.chunks_mut(tasks.len().div_ceil(threads));
        let queues = Vec::from_iter(queues.map(|it| CachePadded::new(Mutex::new(it.iter_mut()))));
        let is_stopped = AtomicBool::new(false);
        // Once it is zero, a thread need not try each queue to learn that nothing is left.
        let queues_left = AtomicUsize::new(queues.len());
        let on_one_thread = || {
            // Each of the others holds just one worker, so one is free.
            let usual = rayon::current_thread_index().unwrap_or(0);
            let mut numbers = (usual..usual + threads).map(|number| number % threads);
            let free = numbers.find_map(|own| Some((own, self.all[own].try_lock().ok()?)));
            let (own, mut worker) = free.expect("there is a worker for each thread");
            let start = trace::mark();
            for at in (own..own + queues.len()).map(|at| at % queues.len()) {
                let next = || {
                    if is_stopped.load(Relaxed) || queues_left.load(Relaxed) == 0 {
                        return None;
                    }
                    let mut queue = lock(&queues[at]);
                    if queue.len() == 1 {
                        queues_left.fetch_sub(1, Relaxed);
                    }
                    if at == own { queue.next() } else { queue.next_back() }
                };
                for task in std::iter::from_fn(next) {
                    trace::only_after(start);
                    let outcome = work(&mut worker, task);
                    if outcome != Ok(true) {
                        is_stopped.store(true, Relaxed);
                        return outcome.map(drop);
                    }
                }
            }
            Ok(())
        };
        let all = (0..threads).into_par_iter().with_max_len(1);
        trace::fork(|fork| pool.install(|| all.try_for_each(|_| fork.task(label, on_one_thread))))
    }
}
