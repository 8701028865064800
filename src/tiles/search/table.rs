//! The transposition table: positions already searched, and with how many moves left.
//!
//! A position is entered when its search is queued. That search does end up complete, so meeting
//! the position again with no more moves left can add nothing, whichever thread meets it.

use super::grid::Grid;
use crate::search::memory::{Full, Lease};
use crate::search::store::{Hasher, Store};

/// The size at which a table first asks whether growing pays.
const FIRST_REVIEW: usize = 1 << 18;
/// It pays if one look-up in this many hits.
const WORTHWHILE_HIT_RATE: u64 = 4;

/// The most cells of a position that is cheap to store.
const SMALL: usize = 128;

/// Near the leaves, searching a position again costs less than hashing and storing it.
#[inline]
pub fn is_worth_a_probe(grid: &Grid, left: u64) -> bool {
    left >= if grid.height * grid.width <= SMALL { 3 } else { 5 }
}

/// Passing a large position's cache lines between cores costs more than a small subtree saves, and
/// its repeats are mostly met by the same thread. Such positions go to the task's own table.
#[inline]
pub fn is_worth_sharing(grid: &Grid, left: u64) -> bool {
    left > 9 || grid.height * grid.width <= SMALL
}

/// The least that a part of a table can do with: a block of keys, and their index.
const SMALLEST_PART: usize = 32 << 10;

/// How many parts, each with a lock, a table has that so many threads share.
pub fn shared_parts(threads: usize, size: Option<usize>) -> usize {
    let most = size.map_or(usize::MAX, |bytes| 1 << (bytes / SMALLEST_PART).max(1).ilog2());
    (threads * 8).next_power_of_two().min(most)
}

pub struct Table {
    store: Store,
    /// With no depth limit, only the table keeps the search from going round in circles.
    may_forget: bool,
    review_at: usize,
    probes: u64,
    hits: u64,
}

impl Table {
    pub fn new(lease: Lease, may_forget: bool) -> Self {
        Self { store: Store::new(lease), may_forget, review_at: FIRST_REVIEW, probes: 0, hits: 0 }
    }

    /// One that forgets only when it has reached this many bytes.
    pub fn of_size(lease: Lease, bytes: usize) -> Self {
        Self { review_at: usize::MAX, ..Self::new(lease.at_most(bytes), true) }
    }

    /// Enters a position. False if it needs no search.
    #[inline]
    pub fn admit(
        &mut self,
        hasher: &Hasher,
        hash: u64,
        key: &[u64],
        left: u64,
    ) -> Result<bool, Full> {
        if !self.may_forget {
            return self.store.visit(hash, key, 0);
        }
        let Ok(new) = self.store.visit(hash, key, left as u32) else {
            self.store.evict(hasher);
            return Ok(true);
        };
        self.probes += 1;
        self.hits += u64::from(!new);
        if self.store.bytes() > self.review_at {
            self.review(hasher);
        }
        Ok(new)
    }

    /// Most repeats are close relatives, which a table that fits the cache catches as well as a
    /// large one. Only where positions recur often is more memory worth its misses.
    #[cold]
    fn review(&mut self, hasher: &Hasher) {
        if self.hits * WORTHWHILE_HIT_RATE < self.probes {
            self.store.evict(hasher);
        }
        self.review_at = self.review_at.max(self.store.bytes() * 3 / 2);
        self.probes = 0;
        self.hits = 0;
    }
}
