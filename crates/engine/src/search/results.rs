//! What a search returns, finished or not.

use super::Budget;
use crate::Direction;
use std::fmt;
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

impl Solution {
    #[doc(hidden)]
    pub fn new(answer: Option<u64>, moves: Option<Vec<Direction>>, stats: Stats) -> Self {
        Self { answer, moves, stats }
    }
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
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.table_probes += other.table_probes;
        self.table_hits += other.table_hits;
        self.cuts += other.cuts;
    }
}

/// One of the engines' searches, for reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchKind {
    /// Saved results hold it. DFS and BFS are depth-first and breadth-first search.
    pub name: &'static str,
    /// Whether [`Options::memo`](crate::Options::memo) changes what this search does.
    pub reads_memo: bool,
    /// Whether boards share vector lanes, so that one alone would take several times as long.
    pub shares_lanes: bool,
}

impl SearchKind {
    pub const PRUNED_DEPTH_FIRST: Self = Self::alone("pruned DFS", true);
    pub(crate) const NAIVE: Self = Self::alone("naive DFS", false);
    pub(crate) const PLAIN_DEPTH_FIRST: Self = Self::alone("plain DFS", true);
    pub(crate) const PLAIN_BREADTH_FIRST: Self = Self::alone("plain BFS", true);
    /// It always has its visited set.
    pub(crate) const BREADTH_FIRST: Self = Self::alone("fast BFS", false);

    pub(crate) const fn alone(name: &'static str, reads_memo: bool) -> Self {
        Self { name, reads_memo, shares_lanes: false }
    }

    pub(crate) const fn in_lanes(name: &'static str, reads_memo: bool) -> Self {
        Self { name, reads_memo, shares_lanes: true }
    }
}

/// Why a search has no proved answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// With no depth limit and no record of positions, the search would go round for ever.
    #[error("a search that keeps no table of positions never ends without a depth limit")]
    Endless,
    /// A budget ran out first.
    #[error("{budget}; {known}")]
    #[non_exhaustive]
    Unfinished {
        /// The budget that ran out.
        budget: Budget,
        /// What had been proved by then.
        known: Known,
        /// The work done until then.
        stats: Stats,
        #[doc(hidden)]
        hints: Vec<PathHint>,
    },
}

/// For work between searches, of which nothing is known.
#[doc(hidden)]
impl From<Budget> for SearchError {
    fn from(budget: Budget) -> Self {
        budget.ran_out(Known::Levels(Vec::new()), Stats::default())
    }
}

impl SearchError {
    /// The budget that ran out. An endless search would have used up any time.
    #[doc(hidden)]
    pub fn budget(&self) -> Budget {
        match self {
            Self::Unfinished { budget, .. } => *budget,
            Self::Endless => Budget::Time,
        }
    }

    /// With what an earlier search of the board proved, if that is more.
    pub(crate) fn knowing_at_least(mut self, earlier: Known) -> Self {
        if let Self::Unfinished { known, .. } = &mut self {
            match (known, earlier) {
                (Known::NoWayWithin(moves), Known::NoWayWithin(more)) => *moves = more.max(*moves),
                (Known::Levels(levels), Known::Levels(more)) if more.len() > levels.len() => {
                    *levels = more
                }
                _ => {}
            }
        }
        self
    }

    pub(crate) fn with_hints(mut self, found: Vec<PathHint>) -> Self {
        if let Self::Unfinished { hints, .. } = &mut self {
            *hints = found;
        }
        self
    }
}

/// The moves that a 2048 search was exploring when it first made a tile. The tile is usually made
/// within a few moves of there, but that is not proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathHint {
    pub tile: u64,
    pub moves: Vec<Direction>,
}

impl PathHint {
    /// The best hint at a way to `tile` within `depth` moves; at worst, one of no moves.
    pub fn nearest(hints: &[Self], tile: u64, depth: u64) -> Self {
        let useful = hints.iter().filter(|it| it.tile >= tile && it.moves.len() as u64 <= depth);
        let nearest = useful.min_by_key(|hint| (hint.tile, hint.moves.len()));
        Self { tile, moves: nearest.map_or(Vec::new(), |hint| hint.moves.clone()) }
    }
}

/// What an unfinished search did prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Known {
    /// 2048: this tile can be made.
    AtLeast(u64),
    /// Marble: this many tilts are too few.
    NoWayWithin(u64),
    /// Counting: the levels that were completed.
    Levels(Vec<u64>),
}

impl fmt::Display for Known {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = |count: u64| format!("{count} {}", if count == 1 { "move" } else { "moves" });
        match self {
            Self::AtLeast(tile) => write!(out, "the answer is at least {tile}"),
            Self::NoWayWithin(count) => write!(out, "there is no way within {}", moves(*count)),
            Self::Levels(levels) => match (levels.iter().sum(), levels.len().saturating_sub(1)) {
                (1u64, _) => write!(out, "only the start was found so far"),
                (states, deepest) => write!(
                    out,
                    "{states} states were found so far, up to {}",
                    moves(deepest as u64)
                ),
            },
        }
    }
}
