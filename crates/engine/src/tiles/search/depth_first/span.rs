//! Measures the span of a depth-first search: its longest chain of dependent work.
//!
//! A position depends only on the piece of work that made it, not on the thread that happens to
//! take it. So the span is the same with more threads than cores, and says what a larger machine
//! could do.

use crate::search::trace::{self, Mark};
use crate::tiles::search::expand::Node;

/// A piece is a position and its descendants, up to this many. Reading the clock costs about as much
/// as one expansion.
const PIECE_EXPANSIONS: usize = 128;

pub struct SpanTracker {
    is_measured: bool,
    /// When the oldest positions of the stack were made. The present piece made the others.
    made: Vec<Mark>,
    expansions: usize,
}

impl SpanTracker {
    pub fn new() -> Self {
        Self { is_measured: trace::measures_span(), made: Vec::new(), expansions: 0 }
    }

    /// When the position was made that has just left the bottom of the stack.
    pub fn give_away_oldest(&mut self) -> Mark {
        if self.made.is_empty() { trace::mark() } else { self.made.remove(0) }
    }

    /// Returns how many expansions to do next: the `usual` ones, or else one.
    #[inline]
    pub fn next_expansions(&mut self, stack: &[Node], usual: usize) -> usize {
        if !self.is_measured {
            return usual;
        }
        if stack.len() == self.made.len() || self.expansions == PIECE_EXPANSIONS {
            if stack.len() > self.made.len() {
                self.made.resize(stack.len(), trace::mark());
            }
            trace::only_after(self.made.pop().unwrap_or_default());
            self.expansions = 0;
        }
        self.expansions += 1;
        1
    }
}
