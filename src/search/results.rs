use crate::Direction;
use std::ops::AddAssign;

/// The proved answer for a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// 2048: the largest tile. Marble: the fewest tilts, or `None` if there is no way.
    pub answer: Option<u64>,
    /// The shortest sequence that reaches the answer and, of those, the first in alphabetical
    /// order. `None` unless [`Options::moves`](crate::Options::moves) is set and there is a way.
    pub moves: Option<Vec<Direction>>,
    /// The work that it took.
    pub stats: Stats,
}

/// How many positions a board leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The distinct states first reached after 0, 1, 2… moves, up to the last level with any.
    pub levels: Vec<u64>,
    /// The work that it took.
    pub stats: Stats,
}

/// Counts of a search's work. On one thread they are the same on every run and machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Moves tried.
    pub nodes: u64,
    /// Look-ups in the table of positions.
    pub table_probes: u64,
    /// Look-ups that let the search skip a position.
    pub table_hits: u64,
    /// Branches not followed because they provably gain nothing.
    pub cuts: u64,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.table_probes += other.table_probes;
        self.table_hits += other.table_hits;
        self.cuts += other.cuts;
    }
}
