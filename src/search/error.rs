use super::results::Stats;
use crate::Direction;
use std::fmt;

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
        leads: Vec<Lead>,
    },
}

impl SearchError {
    pub(crate) fn with_leads(mut self, found: Vec<Lead>) -> Self {
        if let Self::Unfinished { leads, .. } = &mut self {
            *leads = found;
        }
        self
    }
}

/// Where a search stood when it first met a tile. It is a hint at a way, and proves nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lead {
    pub(crate) tile: u64,
    pub(crate) moves: Vec<Direction>,
}

#[cfg(feature = "cli")]
impl Lead {
    /// The best hint at a way to `tile` within `depth` moves; at worst, one of no moves.
    pub(crate) fn nearest(leads: &[Self], tile: u64, depth: u64) -> Self {
        let useful = leads.iter().filter(|it| it.tile >= tile && it.moves.len() as u64 <= depth);
        let nearest = useful.min_by_key(|lead| (lead.tile, lead.moves.len()));
        Self { tile, moves: nearest.map_or(Vec::new(), |lead| lead.moves.clone()) }
    }
}

/// A limit on a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// [`Options::memory`](crate::Options::memory).
    Memory,
    /// [`Options::time_limit`](crate::Options::time_limit).
    Time,
}

impl Budget {
    pub(crate) fn ran_out(self, known: Known, stats: Stats) -> SearchError {
        SearchError::Unfinished { budget: self, known, stats, leads: Vec::new() }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Memory => "the memory budget ran out",
            Self::Time => "the time limit ran out",
        })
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
        match self {
            Self::AtLeast(tile) => write!(out, "the answer is at least {tile}"),
            Self::NoWayWithin(moves) => write!(out, "there is no way within {moves} moves"),
            Self::Levels(levels) => {
                let states = levels.iter().sum::<u64>();
                let moves = levels.len().saturating_sub(1);
                write!(out, "at least {states} states are reached, those within {moves} moves")
            }
        }
    }
}
