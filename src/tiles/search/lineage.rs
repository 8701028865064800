//! What a depth-first task's positions had to wait for, while a trace measures the span.
//!
//! A position waits only for the expansion that made it. Which thread then takes it is up to the
//! scheduler, and with more threads than cores that choice says nothing of a larger machine.

use super::expand::Node;
use crate::search::trace::{self, Mark};

/// When each position of the stack was made. `None` while no span is measured.
pub struct Lineage(Option<Vec<Mark>>);

impl Lineage {
    pub fn of(stack: &[Node]) -> Self {
        Self(trace::measures_span().then(|| vec![trace::mark(); stack.len()]))
    }

    pub fn give_away_oldest(&mut self) -> Mark {
        self.0.as_mut().map_or(Mark::default(), |made| made.remove(0))
    }

    /// Returns how many expansions to do before [`end`](Self::end): the `usual` ones, or else one.
    #[inline]
    pub fn begin(&mut self, usual: usize) -> usize {
        let Some(made) = self.0.as_mut().and_then(Vec::pop) else { return usual };
        trace::only_after(made);
        1
    }

    #[inline]
    pub fn end(&mut self, stack: &[Node]) {
        if let Some(made) = &mut self.0 {
            made.resize(stack.len(), trace::mark());
        }
    }
}
