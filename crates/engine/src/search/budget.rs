//! The time and the memory that some work may use, and why it stopped.
//!
//! Whatever grows with a search holds a [`Lease`] for its bytes, and every long loop asks
//! [`Resources::check`] whether it may go on.

use super::results::{Known, SearchError, Stats};
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Why a search stopped early: the budget that ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Budget {
    /// [`Options::memory`](crate::Options::memory).
    Memory,
    /// [`Options::time_limit`](crate::Options::time_limit).
    Time,
    /// The user pressed Ctrl-C. Only the `tiltbench` program stops a search this way.
    Interrupt,
}

impl Budget {
    #[doc(hidden)]
    pub fn ran_out(self, known: Known, stats: Stats) -> SearchError {
        SearchError::Unfinished { budget: self, known, stats, hints: Vec::new() }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Memory => "the memory budget ran out",
            Self::Time => "the time limit ran out",
            Self::Interrupt => "interrupted",
        })
    }
}

/// A deadline and an amount of memory. Clones draw on the same memory.
#[derive(Clone, Debug)]
pub struct Resources {
    memory: Arc<Memory>,
    deadline: Option<Instant>,
    interrupt: Option<&'static AtomicBool>,
}

#[derive(Debug, Default)]
struct Memory {
    limit: usize,
    used: AtomicUsize,
    peak: AtomicUsize,
    refusals: AtomicUsize,
    release: OnceLock<Release>,
    /// At most so many bytes that leases have freed are still resident.
    freed: AtomicUsize,
}

/// Gets the bytes that are in use, and how many more may be resident. If more are, it has the
/// allocator give them back to the system. Returns how many more are resident then.
type Release = fn(usize, usize) -> usize;

impl Memory {
    /// An allocator keeps what a thread frees for that thread, so memory that moves from one lease
    /// to another can be resident twice. Within a sixteenth of the limit, that is let be.
    fn make_room(&self, used: usize, more: usize) {
        let spare = (self.limit - used - more).max(self.limit / 16);
        if self.freed.load(Relaxed) > spare
            && let Some(release) = self.release.get()
        {
            // With half of the room, so that the next call is not due at once.
            self.freed.store(release(used, spare / 2), Relaxed);
        }
    }
}

impl Resources {
    /// The clock starts now.
    pub fn new(bytes: usize, time: Option<Duration>) -> Self {
        let memory = Arc::new(Memory { limit: bytes, ..Memory::default() });
        Self { memory, deadline: None, interrupt: None }.with_time(time)
    }

    /// For work that is known to be small.
    pub fn unlimited() -> Self {
        Self::new(usize::MAX, None)
    }

    /// The same memory, with a new deadline so long from now.
    pub fn with_time(&self, time: Option<Duration>) -> Self {
        Self { deadline: deadline_in(time), ..self.clone() }
    }

    /// `release` is called when memory that was freed, and may still be resident, would no longer
    /// fit the limit beside what is in use.
    pub fn releasing_with(self, release: Release) -> Self {
        self.memory.release.get_or_init(|| release);
        self
    }

    /// Work also stops once the flag is set.
    pub fn interrupted_by(self, flag: Option<&'static AtomicBool>) -> Self {
        Self { interrupt: flag, ..self }
    }

    /// Whether work may go on.
    #[inline]
    pub fn check(&self) -> Result<(), Budget> {
        if self.interrupt.is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Budget::Interrupt);
        }
        check_deadline(self.deadline)
    }

    pub fn bytes(&self) -> usize {
        self.memory.limit
    }

    pub fn used_bytes(&self) -> usize {
        self.memory.used.load(Relaxed)
    }

    pub fn peak_bytes(&self) -> usize {
        self.memory.peak.load(Relaxed)
    }

    /// How often memory has been refused. A search that goes on without it has the same answer,
    /// but other node counts.
    pub fn refusals(&self) -> usize {
        self.memory.refusals.load(Relaxed)
    }

    /// A lease that may take all the memory.
    pub fn lease(&self) -> Lease {
        let memory = Arc::clone(&self.memory);
        Lease { ceiling: memory.limit, memory, most: usize::MAX, bytes: 0 }
    }

    /// A lease for what only saves time. It leaves half of the memory to what is essential.
    pub fn spare_lease(&self) -> Lease {
        let mut lease = self.lease();
        lease.ceiling /= 2;
        lease
    }
}

pub(super) fn deadline_in(time: Option<Duration>) -> Option<Instant> {
    time.and_then(|time| Instant::now().checked_add(time))
}

#[inline]
pub(super) fn check_deadline(deadline: Option<Instant>) -> Result<(), Budget> {
    if deadline.is_some_and(|at| Instant::now() >= at) { Err(Budget::Time) } else { Ok(()) }
}

/// Bytes taken from the memory budget, and given back on drop.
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

    pub fn grow(&mut self, bytes: usize) -> Result<(), Budget> {
        self.grow_within(bytes, self.ceiling)
    }

    /// Grows to at least so many bytes. It takes a little more, so that it seldom has to.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Budget> {
        if bytes > self.bytes { self.grow(bytes + bytes / 8 - self.bytes) } else { Ok(()) }
    }

    /// Grows as a [spare lease](Resources::spare_lease) would.
    pub fn grow_sparingly(&mut self, bytes: usize) -> Result<(), Budget> {
        self.grow_within(bytes, self.memory.limit / 2)
    }

    fn grow_within(&mut self, bytes: usize, ceiling: usize) -> Result<(), Budget> {
        if self.bytes.saturating_add(bytes) > self.most {
            return Err(Budget::Memory);
        }
        let with_more = |used: usize| used.checked_add(bytes).filter(|&sum| sum <= ceiling);
        let Ok(before) = self.memory.used.fetch_update(Relaxed, Relaxed, with_more) else {
            self.memory.refusals.fetch_add(1, Relaxed);
            return Err(Budget::Memory);
        };
        self.memory.peak.fetch_max(before + bytes, Relaxed);
        self.memory.make_room(before, bytes);
        self.bytes += bytes;
        Ok(())
    }

    pub fn shrink(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.memory.used.fetch_sub(bytes, Relaxed);
        self.memory.freed.fetch_add(bytes, Relaxed);
    }

    /// Makes room in `items` for `more`, and pays for it.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Budget> {
        let before = items.capacity();
        if items.len() + more > before {
            let after = (items.len() + more).max(before + before / 2);
            // Both buffers exist while the items move.
            self.grow(after * size_of::<T>())?;
            items.try_reserve_exact(after - items.len()).map_err(|_| Budget::Memory)?;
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
