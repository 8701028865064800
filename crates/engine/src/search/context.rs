//! What a running search may use: options, memory, time and other threads.

use super::budget::{check_deadline, deadline_in};

use super::{Budget, Known, Lease, Options, Resources, SearchError, Solver, Split, Stats};
use crate::Direction;
use rayon::ThreadPool;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    solver: &'a Solver,
    options: &'a Options,
    /// From [`Options::time_limit`], which counts from the start of each session.
    deadline: Option<Instant>,
    /// Set once nobody wants the result.
    cancelled: Option<&'a AtomicBool>,
    /// A limit on the moves, which other threads may lower during the search.
    shared_limit: Option<&'a AtomicU64>,
}

impl<'a> Context<'a> {
    pub(super) fn start(solver: &'a Solver) -> Self {
        let options = &solver.options;
        let deadline = deadline_in(options.time_limit);
        Self { solver, options, deadline, cancelled: None, shared_limit: None }
    }

    /// For a part of the search, within the same budgets.
    pub(crate) fn with_options(self, options: &'a Options) -> Self {
        Self { options, ..self }
    }

    pub(super) fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    pub(crate) fn limited_by(self, limit: &'a AtomicU64) -> Self {
        Self { shared_limit: Some(limit), ..self }
    }

    /// The most moves that are still worth making.
    #[inline]
    pub(crate) fn depth_limit(&self) -> u64 {
        let shared = self.shared_limit.map_or(u64::MAX, |limit| limit.load(Relaxed));
        self.options.depth.limit().min(shared)
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancelled.is_some_and(|flag| flag.load(Relaxed))
    }

    /// Whether the search may go on.
    #[inline]
    pub fn check(&self) -> Result<(), Budget> {
        self.solver.resources.check()?;
        if self.is_cancelled() { Err(Budget::Time) } else { check_deadline(self.deadline) }
    }

    /// As `check`, before a search that is too short to look at the clock itself.
    #[inline]
    pub(crate) fn in_time(&self, known: impl FnOnce() -> Known) -> Result<(), SearchError> {
        self.check().map_err(|budget| budget.ran_out(known(), Stats::default()))
    }

    /// Adds to the calling thread's count of nodes.
    #[inline]
    pub(crate) fn credit(&self, nodes: u64) {
        self.solver.credit(nodes);
    }

    /// Adds to the calling thread's count of nodes, and says whether the search may go on.
    pub fn advance(&self, nodes: u64) -> Result<(), Budget> {
        self.credit(nodes);
        self.check()
    }

    pub fn options(&self) -> &'a Options {
        self.options
    }

    pub fn resources(&self) -> &'a Resources {
        &self.solver.resources
    }

    pub fn lease(&self) -> Lease {
        self.solver.resources.lease()
    }

    pub(crate) fn spare_lease(&self) -> Lease {
        self.solver.resources.spare_lease()
    }

    pub(crate) fn hasher(&self) -> Hasher {
        #[cfg(test)]
        return Hasher { is_constant: self.options.constant_hash, ..Hasher::default() };
        #[cfg(not(test))]
        Hasher::default()
    }

    /// All of the solver's.
    pub(crate) fn threads(&self) -> usize {
        self.solver.threads()
    }

    /// The most threads that may share this search.
    pub(crate) fn most_threads(&self) -> usize {
        match self.options.split {
            Split::Boards => 1,
            Split::Root => self.solver.threads().min(Direction::ALL.len()),
            Split::Auto | Split::Branches => self.solver.threads(),
        }
    }

    /// Tells whoever shows the progress that a count has finished a level with so many states.
    pub(super) fn reach_level(&self, level: u64, states: u64) {
        let [newest, all] = &self.solver.counted;
        newest.store(level, Relaxed);
        all.fetch_add(states, Relaxed);
    }

    /// Whether the options have threads share even the shortest search.
    #[inline]
    pub(crate) fn is_always_shared(&self) -> bool {
        matches!(self.options.split, Split::Root | Split::Branches) && self.solver.threads() > 1
    }

    /// The pool, if other threads should share this search now. `worthwhile` says that there is
    /// enough work to repay waking them.
    #[inline]
    pub(crate) fn helpers(&self, worthwhile: bool) -> Option<&'a ThreadPool> {
        let wanted = match self.options.split {
            Split::Boards => false,
            Split::Branches => true,
            Split::Root => worthwhile,
            Split::Auto => worthwhile && self.solver.has_idle_threads(),
        };
        wanted.then(|| self.solver.pool.rayon()).flatten()
    }
}

/// The hash function of the tables: ahash.
#[derive(Clone)]
pub struct Hasher {
    state: ahash::RandomState,
    /// Sends every key to one bucket, so that tests can prove that collisions are harmless.
    #[cfg(test)]
    pub is_constant: bool,
}

impl Default for Hasher {
    fn default() -> Self {
        Self {
            state: ahash::RandomState::with_seed(0),
            #[cfg(test)]
            is_constant: false,
        }
    }
}

impl Hasher {
    #[inline(always)]
    pub fn hash(&self, key: impl std::hash::Hash) -> u64 {
        #[cfg(test)]
        if self.is_constant {
            return 0;
        }
        self.state.hash_one(key)
    }
}
