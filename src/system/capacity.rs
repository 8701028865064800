//! The cores and the memory that a command may use.

use super::platform;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A stack, an arena of the allocator, and batches of small boards.
const THREAD_BYTES: u64 = 2 << 20;

/// The bytes for the whole command.
#[derive(Clone, Copy)]
pub struct MemoryBudget(u64);

impl MemoryBudget {
    /// By default, half of what is available.
    pub fn new(bytes: Option<u64>) -> Self {
        Self(bytes.unwrap_or_else(|| platform::available_memory().map_or(1 << 30, |free| free / 2)))
    }

    /// The most threads, up to `wanted`, whose buffers fit a third of the budget. `boards` is what
    /// one keeps of boards and results, besides what any thread needs.
    pub fn threads(self, wanted: usize, boards: usize) -> usize {
        let fitting = self.0 / 3 / (THREAD_BYTES + boards as u64);
        fitting.clamp(1, wanted as u64) as usize
    }

    /// What remains once so many bytes are spoken for, if they take at most half.
    pub fn less(self, bytes: usize) -> Option<Self> {
        let leaves_room = bytes as u64 <= (self.0 / 2).max(THREAD_BYTES);
        leaves_room.then(|| Self(self.0.saturating_sub(bytes as u64).max(self.0 / 2)))
    }

    /// The part that is left for searches, after the program's own needs.
    pub fn for_search(self, threads: usize) -> usize {
        let Self(whole) = self;
        // An eighth is for what the allocator keeps of freed memory.
        let own = fixed_bytes(threads) + whole / 8;
        usize::try_from(whole.saturating_sub(own).max(whole / 4)).unwrap_or(usize::MAX)
    }

    /// The mebibytes of a budget that leaves so many bytes [for searches](Self::for_search).
    pub fn mebibytes_to_leave(bytes: u64, threads: usize) -> u64 {
        ((bytes + fixed_bytes(threads)) * 8).div_ceil(7 << 20)
    }
}

/// Code, buffers and boards in flight.
fn fixed_bytes(threads: usize) -> u64 {
    (8 << 20) + THREAD_BYTES * threads as u64
}
