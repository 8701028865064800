//! The memory budget. Whatever grows with a search holds a [`Lease`] for its bytes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The budget has no room for something that the search cannot do without.
#[derive(Debug)]
pub struct Full;

#[derive(Debug, Default)]
pub struct Memory {
    limit: usize,
    used: AtomicUsize,
    peak: AtomicUsize,
    pub(super) refusals: AtomicUsize,
}

impl Memory {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, ..Self::default() })
    }

    pub fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    /// A lease that may take the whole budget.
    pub fn lease(self: &Arc<Self>) -> Lease {
        Lease { memory: Arc::clone(self), ceiling: self.limit, most: usize::MAX, bytes: 0 }
    }

    /// A lease for what only saves time. It leaves half of the budget to what is essential.
    pub fn spare_lease(self: &Arc<Self>) -> Lease {
        Lease { memory: Arc::clone(self), ceiling: self.limit / 2, most: usize::MAX, bytes: 0 }
    }
}

/// Bytes taken from the budget, and given back on drop.
#[derive(Debug)]
pub struct Lease {
    memory: Arc<Memory>,
    /// For all leases together, and for this one.
    ceiling: usize,
    most: usize,
    bytes: usize,
}

impl Lease {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// An empty lease on the same terms.
    pub fn another(&self) -> Self {
        Self { memory: Arc::clone(&self.memory), ceiling: self.ceiling, most: self.most, bytes: 0 }
    }

    pub fn at_most(mut self, bytes: usize) -> Self {
        self.most = bytes;
        self
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), Full> {
        self.grow_within(bytes, self.ceiling)
    }

    /// Grows as a [spare lease](Memory::spare_lease) would.
    pub fn grow_sparingly(&mut self, bytes: usize) -> Result<(), Full> {
        self.grow_within(bytes, self.memory.limit / 2)
    }

    fn grow_within(&mut self, bytes: usize, ceiling: usize) -> Result<(), Full> {
        if self.bytes.saturating_add(bytes) > self.most {
            return Err(Full);
        }
        let with_more = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= ceiling);
        let Ok(before) = self.memory.used.fetch_update(Relaxed, Relaxed, with_more) else {
            self.memory.refusals.fetch_add(1, Relaxed);
            return Err(Full);
        };
        self.memory.peak.fetch_max(before + bytes, Relaxed);
        self.bytes += bytes;
        Ok(())
    }

    pub fn shrink(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.memory.used.fetch_sub(bytes, Relaxed);
    }

    /// Makes room in `items` for `more`, and pays for it.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Full> {
        let before = items.capacity();
        if items.len() + more > before {
            let after = (items.len() + more).max(before + before / 2);
            // Both buffers exist while the items move.
            self.grow(after * size_of::<T>())?;
            items.try_reserve_exact(after - items.len()).map_err(|_| Full)?;
            self.shrink(before * size_of::<T>());
        }
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.shrink(self.bytes);
        }
    }
}
