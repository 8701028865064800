//! The threads. All parallel work, the tools' too, runs on one of these.
//!
//! rayon's global pool is never used: it can be sized only once, and it panics where the system
//! refuses threads.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Mutex, OnceLock, PoisonError};

/// A rayon pool that starts when it is first needed.
#[derive(Debug)]
pub struct Pool {
    wanted: usize,
    started: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { wanted: threads, started: OnceLock::new() }
    }

    /// One thread for each core that the process may use.
    pub fn on_all_cores() -> Self {
        Self::new(std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// How many threads it has or, until it starts, how many it will ask for.
    pub fn threads(&self) -> usize {
        let count =
            |pool: &Option<ThreadPool>| pool.as_ref().map_or(1, |it| it.current_num_threads());
        self.started.get().map_or(self.wanted, count)
    }

    /// Starts the threads, and returns how many the system gave.
    pub fn start(&self) -> usize {
        self.rayon();
        self.threads()
    }

    /// `None` if the caller must work alone. Where threads are refused, it asks for half as many.
    pub(crate) fn rayon(&self) -> Option<&ThreadPool> {
        let counts = std::iter::successors(Some(self.wanted), |count| Some(count / 2));
        let build = |count| ThreadPoolBuilder::new().num_threads(count).build().ok();
        self.started.get_or_init(|| counts.take_while(|&count| count > 1).find_map(build)).as_ref()
    }

    /// Runs `work` once on each thread, all at the same time. It gets the thread's number.
    pub fn on_each_thread<T: Send>(&self, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        collect(self.start(), work, &|task| match self.rayon() {
            Some(pool) => drop(pool.broadcast(|thread| task(thread.index()))),
            None => task(0),
        })
    }

    /// Runs two tasks, side by side if there are threads for that.
    pub fn join<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match self.rayon() {
            Some(pool) => pool.join(one, other),
            None => (one(), other()),
        }
    }

    /// Runs `work` on every item, and returns the results in order.
    pub fn map<'a, I: Sync, T: Send>(
        &self,
        items: &'a [I],
        work: impl Fn(&'a I) -> T + Sync,
    ) -> Vec<T> {
        collect(items.len(), |at| work(&items[at]), &|task| self.for_each(items.len(), task))
    }

    /// Not generic, so that rayon's iterators are compiled once.
    pub(crate) fn for_each(&self, count: usize, task: Task) {
        match self.rayon() {
            Some(pool) => {
                pool.install(|| (0..count).into_par_iter().with_max_len(1).for_each(task))
            }
            None => (0..count).for_each(task),
        }
    }
}

type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// The results of `work` for the numbers below `count`, each of which `run` must pass to its task.
fn collect<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync, run: &dyn Fn(Task)) -> Vec<T> {
    let results: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
    run(&|at| *results[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(work(at)));
    results.into_iter().map(|result| result.into_inner().ok().flatten().expect("it ran")).collect()
}
