use super::memory::{Full, Lease};
use super::resources::Resources;
use super::store::Hasher;
use super::trace::{self, Label};
use super::visited::{KeyFormat, Visited};
use crate::{Budget, Direction, Known, Options, SearchError, Split, Stats};
use rayon::ThreadPool;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

impl From<Full> for Budget {
    fn from(Full: Full) -> Self {
        Self::Memory
    }
}

/// What a search may use: options, memory, time and other threads.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    resources: &'a Resources,
    options: &'a Options,
    deadline: Option<Instant>,
    abandon: Option<&'a AtomicBool>,
}

impl<'a> Context<'a> {
    pub(super) fn start(resources: &'a Resources) -> Self {
        let limit = resources.options.time_limit;
        Self {
            resources,
            options: &resources.options,
            deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
            abandon: None,
        }
    }

    /// For a part of the search, within the same budgets.
    pub(super) fn with_options(self, options: &'a Options) -> Self {
        Self { options, ..self }
    }

    pub(super) fn abandoned_by(self, flag: &'a AtomicBool) -> Self {
        Self { abandon: Some(flag), ..self }
    }

    #[inline]
    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.abandon.is_some_and(|flag| flag.load(Relaxed))
            || self.options().stop.is_some_and(|stop| stop())
    }

    /// Many searches are too short to look at the clock themselves.
    #[inline]
    pub(crate) fn in_time(&self, known: impl FnOnce() -> Known) -> Result<(), SearchError> {
        if self.is_late() { Err(Budget::Time.ran_out(known(), Stats::default())) } else { Ok(()) }
    }

    pub(crate) fn options(&self) -> &'a Options {
        self.options
    }

    pub(crate) fn lease(&self) -> Lease {
        self.resources.memory.lease()
    }

    pub(crate) fn spare_lease(&self) -> Lease {
        self.resources.memory.spare_lease()
    }

    /// How often the budget has refused memory to any search. One that goes on without has the
    /// same answer, but other counts.
    #[cfg(feature = "cli")]
    pub(crate) fn refusals(&self) -> usize {
        self.resources.memory.refusals.load(Relaxed)
    }

    pub(crate) fn hasher(&self) -> Hasher {
        Hasher::new(self.options().constant_hash)
    }

    /// The most threads that may share this search.
    pub(crate) fn most_threads(&self) -> usize {
        match self.options().split {
            Split::Boards => 1,
            Split::Root => self.resources.threads().min(Direction::ALL.len()),
            Split::Auto | Split::Branches => self.resources.threads(),
        }
    }

    /// An empty set for keys of `width` words, which ignores the `notes` bits of the first.
    pub(crate) fn visited(&self, width: usize, notes: u64) -> Result<Visited, Full> {
        let format = KeyFormat { width, notes, hasher: self.hasher() };
        Visited::new(format, self.most_threads(), self.lease())
    }

    /// Credits the calling thread with `nodes` more.
    #[inline]
    pub(crate) fn credit(&self, nodes: u64) {
        self.resources.credit(nodes);
    }

    /// As `credit`, and says whether the search may go on.
    pub(crate) fn advance(&self, nodes: u64) -> Result<(), Budget> {
        self.credit(nodes);
        if self.is_late() { Err(Budget::Time) } else { Ok(()) }
    }

    /// Has all threads take or free the pages of some things, which have so many bytes in all. That is
    /// a fiftieth of a large search's work. If it is not worth sharing, the things are only dropped.
    pub(crate) fn for_pages<T: Send>(&self, things: Vec<T>, bytes: usize, act: fn(T)) {
        const WORTH_SHARING: usize = 8 << 20;
        let is_worthwhile = things.len() > 1 && bytes >= WORTH_SHARING;
        let Some(pool) = is_worthwhile.then(|| self.helpers(true)).flatten() else { return };
        let all = things.into_par_iter().with_max_len(1);
        trace::fork(|fork| {
            pool.install(|| all.for_each(|thing| fork.task(Label::Pages, || act(thing))))
        });
    }

    /// The pool, if other threads should share this search now. `worthwhile` says that there is
    /// enough work to repay waking them.
    pub(crate) fn helpers(&self, worthwhile: bool) -> Option<&'a ThreadPool> {
        let wanted = match self.options().split {
            Split::Boards => false,
            Split::Branches => true,
            Split::Root => worthwhile,
            Split::Auto => worthwhile && self.resources.has_idle_threads(),
        };
        wanted.then(|| self.resources.pool()).flatten()
    }
}
