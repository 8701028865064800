//! The transposition table: the positions that have been searched, and with how many moves left.
//!
//! Different move sequences often reach the same position. Before the search queues a position, it
//! calls [`Tables::should_search`], which hashes the cells and looks them up, except near the
//! leaves:
//!
//! ```text
//!   not there, or there with fewer moves left ─► enter it, and search it
//!   there with at least as many moves left    ─► skip it
//! ```
//!
//! Skipping is safe because a position is entered when its search is queued, and that search does
//! end up complete, whichever thread runs it. Forgetting an entry costs only time.

mod key_store;

pub use key_store::KeyStore;

use super::grid::Grid;
use crate::Stats;
use crate::search::{Budget, Context, Hasher, Lease};
use crossbeam_utils::CachePadded;
use std::sync::{Mutex, PoisonError};

/// A task's own table, and what it needs to look positions up in that or in the shared one.
pub struct Tables {
    own: TranspositionTable,
    hasher: Hasher,
    key: Vec<u64>,
    /// The user gave a size. Own tables would add to it, so where there is a shared table, only that
    /// is used.
    is_sized: bool,
}

impl Tables {
    /// For a search of `depth` moves.
    pub fn new(context: &Context, depth: u64) -> Self {
        Self {
            own: TranspositionTable::new(context, depth, 1),
            hasher: context.hasher(),
            key: Vec::new(),
            is_sized: size_for(context, depth).is_some(),
        }
    }

    /// Enters a position with so many moves left, and says whether it needs to be searched.
    #[inline]
    pub fn should_search(
        &mut self,
        grid: &Grid,
        left: u64,
        shared: Option<&SharedTable>,
        stats: &mut Stats,
    ) -> Result<bool, Budget> {
        if !is_worth_a_probe(grid, left) {
            return Ok(true);
        }
        let key = grid.key(&mut self.key);
        let hash = self.hasher.hash(key);
        let is_new = match shared.filter(|_| self.is_sized || is_worth_sharing(grid, left)) {
            Some(SharedTable(parts)) => {
                let part = &parts[(hash >> 32) as usize & (parts.len() - 1)];
                let mut part = part.lock().unwrap_or_else(PoisonError::into_inner);
                part.enter(&self.hasher, hash, key, left)?
            }
            None => self.own.enter(&self.hasher, hash, key, left)?,
        };
        stats.table_probes += 1;
        stats.table_hits += u64::from(!is_new);
        Ok(is_new)
    }
}

/// The size at which a table first asks whether growing pays.
const FIRST_REVIEW: usize = 1 << 18;
/// It pays if one look-up in this many hits.
const WORTHWHILE_HIT_RATE: u64 = 4;

/// The most cells of a position that is cheap to store.
const SMALL: usize = 128;

/// Near the leaves, searching a position again costs less than hashing and storing it.
#[inline]
fn is_worth_a_probe(grid: &Grid, left: u64) -> bool {
    left >= if grid.height * grid.width <= SMALL { 3 } else { 5 }
}

/// Passing a large position's cache lines between cores costs more than a small subtree saves, and
/// its repeats are mostly met by the same thread. Such positions go to the task's own table.
#[inline]
fn is_worth_sharing(grid: &Grid, left: u64) -> bool {
    left > 9 || grid.height * grid.width <= SMALL
}

/// The least that a part of a table can do with: a block of keys, and their index.
const SMALLEST_PART: usize = 32 << 10;

/// The table that all threads of a search use, in parts with a lock each so that they seldom meet.
pub struct SharedTable(Box<[CachePadded<Mutex<TranspositionTable>>]>);

impl SharedTable {
    pub fn new(context: &Context, depth: u64, threads: usize) -> Self {
        let most_parts = |bytes: usize| 1 << (bytes / SMALLEST_PART).max(1).ilog2();
        let most_parts = size_for(context, depth).map_or(usize::MAX, most_parts);
        // Each part takes its memory on first use, which a search of a few look-ups would not repay.
        let useful_parts = 1 << depth.saturating_sub(6).min(16);
        let parts = (threads * 8).next_power_of_two().min(most_parts).min(useful_parts);
        let part = |_| Mutex::new(TranspositionTable::new(context, depth, parts)).into();
        Self((0..parts).map(part).collect())
    }
}

/// Depths from `u32::MAX` up count as unlimited: no path so long would fit in memory.
fn is_limited(depth: u64) -> bool {
    depth < u32::MAX.into()
}

fn size_for(context: &Context, depth: u64) -> Option<usize> {
    let bytes = context.options().techniques.table_size.filter(|_| is_limited(depth))?;
    Some(bytes.try_into().unwrap_or(usize::MAX))
}

struct TranspositionTable {
    store: KeyStore,
    /// With no depth limit, only the table keeps the search from going round in circles.
    may_forget: bool,
    review_at: usize,
    probes: u64,
    hits: u64,
}

impl TranspositionTable {
    /// One of so many parts of a table. With a size, it forgets only when it has reached that.
    fn new(context: &Context, depth: u64, parts: usize) -> Self {
        let may_forget = is_limited(depth);
        let lease: Lease = if may_forget { context.spare_lease() } else { context.lease() };
        let (lease, review_at) = match size_for(context, depth) {
            Some(bytes) => (lease.at_most(bytes / parts), usize::MAX),
            None => (lease, FIRST_REVIEW),
        };
        Self { store: KeyStore::new(lease), may_forget, review_at, probes: 0, hits: 0 }
    }

    /// False if the position needs no search.
    #[inline]
    fn enter(
        &mut self,
        hasher: &Hasher,
        hash: u64,
        key: &[u64],
        left: u64,
    ) -> Result<bool, Budget> {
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
