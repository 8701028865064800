//! The time and the memory of a whole command, which every part of it draws on.

use super::failure::{Outcome, Stop};
use super::interrupt;
use crate::search::memory::Memory;
use crate::{Budget, Known, Options, SearchError, Solver, Stats};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Budgets {
    deadline: Option<Instant>,
    is_interrupted: fn() -> bool,
    bytes: usize,
    memory: Arc<Memory>,
}

impl Budgets {
    /// The clock starts now.
    pub fn new(bytes: usize, time: Option<Duration>) -> Self {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Self { deadline, is_interrupted: interrupt::requested, bytes, memory: Memory::new(bytes) }
    }

    /// For work that is known to be small. Not even an interrupt stops it.
    pub fn ample() -> Self {
        Self { is_interrupted: || false, ..Self::new(usize::MAX, None) }
    }

    /// A solver for use now, since it counts the time that is left from the start of each session.
    /// An interrupt ends its searches too.
    pub fn solver(&self, mut options: Options) -> Solver {
        options.memory = self.bytes;
        options.time_limit = self.deadline.map(|at| at.saturating_duration_since(Instant::now()));
        options.stop = Some(self.is_interrupted);
        Solver::sharing(options, Arc::clone(&self.memory))
    }

    pub fn is_late(&self) -> bool {
        (self.is_interrupted)() || self.deadline.is_some_and(|at| Instant::now() >= at)
    }

    /// For work between searches. It fails as one would, with nothing known.
    pub fn check(&self) -> Result<(), SearchError> {
        if self.is_late() { Err(ran_out(Budget::Time)) } else { Ok(()) }
    }

    /// Fails if the time is up, saying what was going on.
    pub fn require_time(&self, doing: impl std::fmt::Display) -> Outcome {
        self.check().map_err(|error| Stop::of(&error).failure(doing))
    }
}

pub fn ran_out(budget: Budget) -> SearchError {
    budget.ran_out(Known::Levels(Vec::new()), Stats::default())
}
