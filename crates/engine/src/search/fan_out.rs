//! The plain way to share a search: a task for each first move. That is
//! [`Split::Root`](super::Split::Root).
//!
//! ```text
//!              start
//!         D    L    R    U       four tasks, and so at most four busy threads
//!         └────┴─┬──┴────┘
//!        the best answer so far
//! ```
//!
//! What the tasks share is each search's own matter: see `fewest_moves`, `plain/depth_first.rs` and
//! `tiles/search/depth_first/parallel.rs`.

use super::trace::{self, Label};
use crate::Direction;
use std::sync::{Mutex, PoisonError};

/// What a trace calls the search of all that follows some moves.
pub fn label(way: &[Direction]) -> Label {
    if let [first] = way { Label::FirstMove(*first) } else { Label::Subtree(way.len() as u64) }
}

/// Runs `search` on each input as a task, and returns the results in order. The tasks begin in that
/// order too, as threads come free. With no pool there are no tasks, only calls.
pub fn run<P: Send, T: Send>(
    pool: Option<&rayon::ThreadPool>,
    inputs: Vec<P>,
    label: impl Fn(&P) -> Label + Sync,
    search: impl Fn(P) -> T + Sync,
) -> Vec<T> {
    let Some(pool) = pool else { return inputs.into_iter().map(search).collect() };
    let mut results: Vec<_> = inputs.iter().map(|_| None).collect();
    let helpers = pool.current_num_threads().min(inputs.len()).saturating_sub(1);
    let waiting = Mutex::new(inputs.into_iter().zip(&mut results));
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    trace::fork(|fork| {
        // One job for each thread costs less to hand over than one for each task.
        let work = || {
            while let Some((input, result)) = next() {
                *result = Some(fork.task(label(&input), || search(input)));
            }
        };
        pool.scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    });
    results.into_iter().flatten().collect()
}
