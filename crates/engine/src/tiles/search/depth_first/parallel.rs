//! One depth-first search on several threads, which share the best tile and the transposition table.
//!
//! With [`Split::Root`], each first move is a task and that is all. Otherwise, while threads lack
//! work, a task gives away the bottom of its stack, which holds the largest subtrees:
//!
//! ```text
//!   stack:  [ depth 1 | depth 1 | depth 2 | depth 3 | depth 3 ]
//!              └─► another thread                        └─► this thread
//! ```

use super::span::SpanTracker;
use super::{DepthFirst, EXPANSIONS_BETWEEN_CHECKS, Reached, SearchTask};
use crate::search::fan_out;
use crate::search::trace::{self, Fork, Label};
use crate::tiles::search::expand::Node;
use crate::tiles::search::transposition_table::{SharedTable, Tables};
use crate::{Budget, Split, Stats};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

/// What the threads of one search share.
struct SharedSearch {
    best: AtomicU8,
    /// Those that are running or queued.
    tasks: AtomicUsize,
    threads: usize,
    table: SharedTable,
    stats: Mutex<Stats>,
    stopped: OnceLock<Budget>,
}

impl DepthFirst<'_> {
    pub(super) fn finish_together(
        &self,
        pool: &rayon::ThreadPool,
        mut worker: SearchTask,
        stats: &mut Stats,
    ) -> Reached {
        // The shared table may need the memory.
        worker.tables = Tables::new(self.context, self.depth);
        let threads = pool.current_num_threads();
        let shared = SharedSearch {
            best: AtomicU8::new(worker.expander.incumbent.best),
            tasks: AtomicUsize::new(1),
            threads,
            table: SharedTable::new(self.context, self.depth, threads),
            stats: Mutex::default(),
            stopped: OnceLock::new(),
        };
        if self.context.options().split == Split::Root {
            self.run_first_moves(pool, &shared, worker);
        } else {
            trace::fork(|fork| {
                pool.scope(|scope| {
                    fork.task(Label::Subtree(0), || self.run_sharing(scope, fork, &shared, worker))
                });
            });
        }
        *stats += shared.stats.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.outcome(shared.best.into_inner(), shared.stopped.into_inner().map_or(Ok(()), Err))
    }

    /// For a worker that holds only the start.
    fn run_first_moves(
        &self,
        pool: &rayon::ThreadPool,
        shared: &SharedSearch,
        mut start: SearchTask,
    ) {
        self.step(shared, &mut start, 1);
        shared.add(&start);
        // In the order of one thread, so that they learn of a good tile no later than it would.
        let children = start.stack.drain(..).rev().collect();
        let label = |child: &Node| Label::FirstMove(child.orientation.top);
        fan_out::run(Some(pool), children, label, |child| {
            let mut worker = self.new_worker(child, shared.best.load(Relaxed));
            worker.expander.shares_search = true;
            while self.goes_on(shared, &worker) {
                self.step(shared, &mut worker, EXPANSIONS_BETWEEN_CHECKS);
            }
            shared.add(&worker);
        });
    }

    fn run_sharing<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        fork: &'s Fork,
        shared: &'s SharedSearch,
        mut worker: SearchTask,
    ) {
        let mut span = SpanTracker::new();
        worker.expander.shares_search = true;
        while self.goes_on(shared, &worker) {
            // One task more than there are threads, so that none falls asleep between two.
            while worker.stack.len() > 1 && shared.tasks.load(Relaxed) <= shared.threads {
                let node = worker.stack.remove(0);
                let trail = worker.trail[..node.used as usize - 1].to_vec();
                shared.tasks.fetch_add(1, Relaxed);
                let made = span.give_away_oldest();
                scope.spawn(move |scope| {
                    fork.task_after(made, Label::Subtree(node.used), || {
                        let worker = self.new_worker(node, shared.best.load(Relaxed));
                        self.run_sharing(scope, fork, shared, SearchTask { trail, ..worker });
                    });
                });
            }
            let expansions = span.next_expansions(&worker.stack, EXPANSIONS_BETWEEN_CHECKS);
            self.step(shared, &mut worker, expansions);
        }
        shared.tasks.fetch_sub(1, Relaxed);
        shared.add(&worker);
    }

    fn goes_on(&self, shared: &SharedSearch, worker: &SearchTask) -> bool {
        self.unfinished(worker) && shared.stopped.get().is_none()
    }

    /// Expands some nodes, and exchanges the best tile with the other threads.
    #[inline]
    fn step(&self, shared: &SharedSearch, worker: &mut SearchTask, expansions: usize) {
        let ended = self.expand_until_check(worker, Some(&shared.table), expansions);
        let own = &mut worker.expander.incumbent.best;
        // Writing only on a rise keeps the cache line shared.
        if *own > shared.best.load(Relaxed) {
            shared.best.fetch_max(*own, Relaxed);
        }
        *own = shared.best.load(Relaxed);
        if let Err(budget) = ended {
            let _ = shared.stopped.set(budget);
        }
    }
}

impl SharedSearch {
    fn add(&self, finished: &SearchTask) {
        *self.stats.lock().unwrap_or_else(PoisonError::into_inner) +=
            finished.expander.incumbent.stats;
    }
}
