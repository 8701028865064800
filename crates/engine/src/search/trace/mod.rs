//! What each thread did and when, and which work had to wait for which.
//!
//! A recording starts on one thread, and follows its [`fork`]s onto others. Work is divided into
//! pieces, each of which starts after some [`Mark`]. A mark is the processor time of the longest
//! chain of pieces that leads to it, so the last mark is the span, as Cilkscale reckons it:
//!
//! ```text
//!            ┌─ 3 ─┐
//!   ─ 2 ─────┼─ 5 ─┼───── 1 ─      work 2 + 3 + 5 + 4 + 1 = 15
//!            └─ 4 ─┘               span 2 + 5 + 1 = 8, of which 3 is serial
//! ```
//!
//! Searches call in here once for a task, never for a node. With no recording, a call reads one
//! thread-local value.

mod recording;
mod task;
#[cfg(test)]
mod tests;

pub use recording::{Event, Label, Mark, Trace, TraceSettings};

use recording::Recording;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use task::TracedTask;

/// Runs `work`, and records it with all that it forks.
pub fn record<T>(settings: TraceSettings, work: impl FnOnce() -> T) -> (T, Trace) {
    let recording = Arc::new(Recording::new(settings));
    let first = TracedTask::new(&recording, Label::Serial, Mark::default(), true);
    let (result, span) = first.run(work);
    (result, recording.finish(span))
}

/// Tasks that may run side by side.
pub struct Fork(Option<Forked>);

struct Forked {
    /// The work that forked, and goes on when all tasks have ended.
    parent: TracedTask,
    latest: AtomicU64,
}

/// Waits while `work` hands out tasks. What follows depends on all of them.
pub fn fork<T>(work: impl FnOnce(&Fork) -> T) -> T {
    let forked = |parent: TracedTask| Forked { latest: parent.mark.0.into(), parent };
    let fork = Fork(task::suspend().map(forked));
    let result = work(&fork);
    if let Some(Forked { mut parent, latest }) = fork.0 {
        parent.mark = Mark(latest.into_inner());
        parent.resume();
    }
    result
}

impl Fork {
    /// A task that could have started at the fork.
    pub fn task<T>(&self, label: Label, work: impl FnOnce() -> T) -> T {
        self.task_after(Mark::default(), label, work)
    }

    /// A task that could have started at the fork, or at `mark` if that is later.
    pub fn task_after<T>(&self, mark: Mark, label: Label, work: impl FnOnce() -> T) -> T {
        self.run(|parent| parent.task(label, mark), work)
    }

    /// The fork's only task: the work that forked, going on in another thread or under another name.
    pub fn carry_on<T>(&self, label: Option<Label>, work: impl FnOnce() -> T) -> T {
        self.run(|parent| parent.continuation(label), work)
    }

    fn run<T>(&self, task: impl FnOnce(&TracedTask) -> TracedTask, work: impl FnOnce() -> T) -> T {
        let Some(Forked { parent, latest }) = &self.0 else { return work() };
        let (result, end) = task(parent).run(work);
        latest.fetch_max(end.0, Relaxed);
        result
    }
}

/// A task that another thread will run, and that no fork waits for. It is no part of the span.
pub fn detached(label: Label, work: impl FnOnce() + Send) -> impl FnOnce() + Send {
    let task = task::new_task(label);
    move || match task {
        Some(task) => task.run(work).0,
        None => work(),
    }
}

/// Shows some work of this thread under a name of its own.
pub fn named<T>(label: Label, work: impl FnOnce() -> T) -> T {
    fork(|fork| fork.carry_on(Some(label), work))
}

/// Leaves out the time in which this thread is blocked.
pub fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    fork(|_| wait())
}

/// Whether marks mean anything just now.
pub fn measures_span() -> bool {
    task::with_timed(|_| ()).is_some()
}

/// The point that this thread's work has reached.
pub fn mark() -> Mark {
    task::with_timed(|running| running.advance()).unwrap_or_default()
}

/// What this thread does next depends on `mark` too.
pub fn also_after(mark: Mark) {
    task::with_timed(|running| running.start_piece(|now| now.max(mark)));
}

/// What this thread does next depends on `mark` alone: any other thread could have done it.
pub fn only_after(mark: Mark) {
    task::with_timed(|running| running.start_piece(|_| mark));
}
