//! The visited set of the level-by-level searches. It compares whole keys, and never forgets one.
//!
//! The hash divides the keys among parts. Each is a table that grows on its own, so growing never
//! holds two copies of the set. A thread brings a batch of keys, sorts it by part, and goes round:
//!
//! ```text
//!   the part is free   ─► take its table, add the keys and any that are left meanwhile, put it back
//!   the part is taken  ─► leave the keys with its owner, and go on to the next
//! ```
//!
//! So a lock is held only to move a table or a bundle of keys, and nobody waits while a table
//! grows. A new key comes out in the batch of whichever thread added it. A thread that is alone
//! gets its own new keys back in order, so its search does not depend on the hash.

mod bits;
pub mod buckets;
mod candidates;
mod keys;
mod table;

pub use bits::{BitWords, Marking, VisitedBits};
pub use candidates::Candidates;
pub use keys::KeyFormat;

use super::sync::{Mutex, MutexGuard, RwLock};
use super::{Budget, Lease};
use std::ops::Range;
use std::sync::PoisonError;
use table::KeyTable;

/// A set is one part until its keys have this many words, so a small search sets up little.
pub const WORTH_DIVIDING: usize = 1 << 12;
/// Enough that a part is seldom taken, and few enough that each soon fills a huge page.
const PARTS_PER_THREAD: usize = 4;
const FEWEST_PARTS: usize = 8;

struct SetPart {
    /// `None` while a thread owns it.
    table: Option<KeyTable>,
    /// Keys that other threads have left for the owner.
    left: Vec<u64>,
    lease: Lease,
}

struct LockedPart(crossbeam_utils::CachePadded<Mutex<SetPart>>);

impl LockedPart {
    fn lock(&self) -> MutexGuard<'_, SetPart> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct VisitedSet {
    format: KeyFormat,
    /// Written once, when the set is divided.
    parts: RwLock<Vec<LockedPart>>,
    parts_when_divided: usize,
    lease: Lease,
}

impl VisitedSet {
    /// For up to so many threads at once.
    pub fn new(format: KeyFormat, threads: usize, lease: Lease) -> Result<Self, Budget> {
        Ok(Self {
            parts: RwLock::new(empty_parts(1, &format, &lease)?),
            parts_when_divided: (threads * PARTS_PER_THREAD).next_power_of_two().max(FEWEST_PARTS),
            format,
            lease,
        })
    }

    /// Adds the candidates, and leaves in their place the keys that this call found to be new.
    /// Returns how many it found to be old.
    ///
    /// Calls that overlap may do each other's keys. Once all have returned, each key has been
    /// found new or old exactly once, unless one of them failed; then the set is of no more use.
    pub fn keep_new(&self, candidates: &mut Candidates) -> Result<u64, Budget> {
        if candidates.keys.is_empty() {
            return Ok(0);
        }
        let parts = self.parts.read().unwrap_or_else(PoisonError::into_inner);
        let tried = self.add(&parts, candidates)?;
        let is_large = |table: &KeyTable| table.count() * self.format.width >= WORTH_DIVIDING;
        if parts.len() == 1 && parts[0].lock().table.as_ref().is_some_and(is_large) {
            drop(parts);
            self.divide()?;
        }
        Ok((tried - candidates.keep_fresh(self.format.width)) as u64)
    }

    /// Hands its tables, and about their bytes, to whoever frees them. It is then of no more use.
    pub fn free(&self, dispose: impl FnOnce(Vec<KeyTable>, usize)) {
        let parts = self.parts.read().unwrap_or_else(PoisonError::into_inner);
        let tables: Vec<_> = parts.iter().filter_map(|part| part.lock().table.take()).collect();
        let keys: usize = tables.iter().map(KeyTable::count).sum();
        dispose(tables, keys * self.format.width * size_of::<u64>());
    }

    /// Returns how many keys this thread looked up.
    fn add(&self, parts: &[LockedPart], candidates: &mut Candidates) -> Result<usize, Budget> {
        candidates.sort(&self.format, parts.len())?;
        // Threads set out from different parts.
        let first = rayon::current_thread_index().unwrap_or(0) * PARTS_PER_THREAD;
        let mut tried = 0;
        for part in (first..first + parts.len()).map(|part| part & (parts.len() - 1)) {
            let probes = candidates.probes_of(part);
            if !probes.is_empty() {
                tried += self.add_to_part(&parts[part], candidates, probes)?;
            }
        }
        Ok(tried)
    }

    fn add_to_part(
        &self,
        locked: &LockedPart,
        candidates: &mut Candidates,
        mut probes: Range<usize>,
    ) -> Result<usize, Budget> {
        let width = self.format.width;
        let mut part = locked.lock();
        let Some(mut table) = part.table.take() else {
            let SetPart { left, lease, .. } = &mut *part;
            lease.reserve(left, probes.len() * width)?;
            for probe in &candidates.probes[probes] {
                left.extend(&candidates.keys[probe.key as usize * width..][..width]);
            }
            return Ok(0);
        };
        let mut tried = 0;
        loop {
            drop(part);
            tried += probes.len();
            let Candidates { keys, fresh, probes: all, .. } = candidates;
            table.add(&self.format, keys, &mut all[probes], fresh)?;
            part = locked.lock();
            if part.left.is_empty() {
                part.table = Some(table);
                return Ok(tried);
            }
            probes = candidates.adopt(&self.format, &part.left)?;
            part.left.clear();
        }
    }

    #[cold]
    fn divide(&self) -> Result<(), Budget> {
        let mut parts = self.parts.write().unwrap_or_else(PoisonError::into_inner);
        let [whole] = &parts[..] else { return Ok(()) };
        // Only a call that failed leaves a part without its table.
        let mut table = whole.lock().table.take().ok_or(Budget::Memory)?;
        let mut all = Candidates::new(self.lease.another());
        all.reserve(table.count() * self.format.width)?;
        table.list(&self.format, &mut all.keys);
        drop(table);
        let divided = empty_parts(self.parts_when_divided, &self.format, &self.lease)?;
        self.add(&divided, &mut all)?;
        *parts = divided;
        Ok(())
    }
}

/// The places of the set bits, from the lowest.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}

fn empty_parts(
    count: usize,
    format: &KeyFormat,
    budget: &Lease,
) -> Result<Vec<LockedPart>, Budget> {
    let part = |_| {
        let mut lease = budget.another();
        lease.grow(size_of::<LockedPart>())?;
        let table = Some(KeyTable::new(format, budget.another()));
        Ok(LockedPart(Mutex::new(SetPart { table, left: Vec::new(), lease }).into()))
    };
    (0..count).map(part).collect()
}
