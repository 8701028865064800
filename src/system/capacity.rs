//! The cores and the memory that a command may use.

use super::platform;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes for the whole command.
#[derive(Clone, Copy)]
pub struct MemoryBudget(u64);

impl MemoryBudget {
    /// By default, half of what is available.
    pub fn new(bytes: Option<u64>) -> Self {
        Self(bytes.unwrap_or_else(|| platform::available_memory().map_or(1 << 30, |free| free / 2)))
    }

    /// The part that is left for searches, after the program's own needs.
    pub fn for_search(self, threads: usize) -> usize {
        let Self(whole) = self;
        // Code, buffers and boards in flight; and what the allocator keeps of freed memory.
        let own = (8 << 20) + (2 << 20) * threads as u64 + whole / 8;
        usize::try_from(whole.saturating_sub(own).max(whole / 4)).unwrap_or(usize::MAX)
    }
}
