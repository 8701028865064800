//! The cores and the memory that a command may use. `memory` is always the whole command's bytes.

use super::{interrupt, platform};
use std::sync::LazyLock;
use std::time::Duration;
use tiltbench_engine::search::Resources;

/// A stack, an arena of the allocator, and batches of small boards.
const THREAD_BYTES: u64 = 2 << 20;

pub fn cores() -> usize {
    platform::processors()
}

/// Resources whose use Ctrl-C also ends. The clock starts now.
pub fn resources(bytes: usize, time: Option<Duration>) -> Resources {
    Resources::new(bytes, time)
        .releasing_with(platform::release_freed_memory)
        .interrupted_by(Some(&interrupt::REQUESTED))
}

/// The memory for a command: by default half of what is available, and never more than the system
/// would give.
pub fn memory(wanted: Option<u64>) -> u64 {
    // What is left changes as the command runs, but its parts must agree.
    static AT_START: LazyLock<[Option<u64>; 2]> =
        LazyLock::new(|| [platform::available_memory(), platform::memory_under_limits()]);
    match (wanted, *AT_START) {
        // Reserved addresses count against a limit even if they are never used.
        (Some(wanted), [_, limit]) => wanted.min(limit.map_or(u64::MAX, |limit| limit / 4 * 3)),
        (None, left) => left.into_iter().flatten().min().map_or(1 << 30, |left| left / 2),
    }
}

/// The most threads, up to `wanted`, that can start in a quarter of a time limit. Each new thread
/// of a pool looks for work at every other, so their cost grows with the square of their number.
pub fn threads_in_time(limit: Duration, wanted: usize) -> usize {
    const SECONDS_A_PAIR: f64 = 5e-6;
    let most = (limit.as_secs_f64() / 4.0 * cores() as f64 / SECONDS_A_PAIR).sqrt();
    wanted.min(cores().max(most as usize))
}

/// The most threads, up to `wanted`, whose buffers fit a third of the memory. `boards` is what one
/// keeps of boards and results, besides what any thread needs.
pub fn threads_within(memory: u64, wanted: usize, boards: usize) -> usize {
    (memory / 3 / (THREAD_BYTES + boards as u64)).clamp(1, wanted as u64) as usize
}

/// What remains once so many bytes are taken, if they are at most half.
pub fn memory_after(memory: u64, bytes: usize) -> Option<u64> {
    let leaves_room = bytes as u64 <= (memory / 2).max(THREAD_BYTES);
    leaves_room.then(|| memory.saturating_sub(bytes as u64).max(memory / 2))
}

/// The part that is left for searches, after the program's own needs.
pub fn bytes_for_search(memory: u64, threads: usize) -> usize {
    // An eighth is for what the allocator keeps of freed memory.
    let own = fixed_bytes(threads) + memory / 8;
    usize::try_from(memory.saturating_sub(own).max(memory / 4)).unwrap_or(usize::MAX)
}

/// The mebibytes of memory that leave so many [bytes for searches](bytes_for_search).
pub fn mebibytes_to_leave(bytes: u64, threads: usize) -> u64 {
    ((bytes + fixed_bytes(threads)) * 8).div_ceil(7 << 20)
}

/// Code, buffers and boards in flight.
fn fixed_bytes(threads: usize) -> u64 {
    (8 << 20) + THREAD_BYTES * threads as u64
}
