use super::memory::{Full, Lease};
use super::store::{Hasher, Visited};
use super::{Options, Solver, Split};
use crate::Budget;
use rayon::ThreadPool;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

impl From<Full> for Budget {
    fn from(Full: Full) -> Self {
        Self::Memory
    }
}

/// What a search may use: options, memory, time and other threads.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    solver: &'a Solver,
    deadline: Option<Instant>,
    abandon: Option<&'a AtomicBool>,
}

impl<'a> Job<'a> {
    pub(super) fn start(solver: &'a Solver) -> Self {
        let limit = solver.options.time_limit;
        Self {
            solver,
            deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
            abandon: None,
        }
    }

    pub(super) fn abandoned_by(self, flag: &'a AtomicBool) -> Self {
        Self { abandon: Some(flag), ..self }
    }

    #[inline]
    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.abandon.is_some_and(|flag| flag.load(Relaxed))
    }

    pub(crate) fn options(&self) -> &'a Options {
        &self.solver.options
    }

    pub(crate) fn lease(&self) -> Lease {
        self.solver.memory.lease()
    }

    pub(crate) fn spare_lease(&self) -> Lease {
        self.solver.memory.spare_lease()
    }

    pub(crate) fn hasher(&self) -> Hasher {
        Hasher::new(self.options().constant_hash)
    }

    pub(crate) fn visited(&self) -> Visited {
        let sharing = if self.options().split == Split::Boards { 1 } else { self.solver.threads() };
        Visited::new(sharing, self.hasher(), || self.lease())
    }

    /// Credits the calling thread with `nodes` more.
    #[inline]
    pub(crate) fn credit(&self, nodes: u64) {
        self.solver.credit(nodes);
    }

    /// As `credit`, and says whether the search may go on.
    pub(crate) fn advance(&self, nodes: u64) -> Result<(), Budget> {
        self.credit(nodes);
        if self.is_late() { Err(Budget::Time) } else { Ok(()) }
    }

    /// The pool, if other threads should share this search now. `worthwhile` says that there is
    /// enough work to repay waking them.
    pub(crate) fn helpers(&self, worthwhile: bool) -> Option<&'a ThreadPool> {
        let wanted = match self.options().split {
            Split::Boards => false,
            Split::Branches => true,
            Split::Auto => worthwhile && self.solver.has_idle_threads(),
        };
        wanted.then(|| self.solver.pool()).flatten()
    }
}
