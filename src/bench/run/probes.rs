//! The clock speed, and how far apart the cores are.
//!
//! A processor lowers its clock speed when it is hot or its other cores are busy, and a virtual
//! machine's host may move its cores between chips. Either can last for minutes, and slows a search
//! although no thread waits.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

/// The quickest of so many laps counts.
const LAPS: u32 = 8;
/// The clock cycles in a lap, or the hand-overs between two cores.
const CYCLES: u32 = 1 << 16;
const HAND_OVERS: u32 = 32;
/// A thread whose partner has no core gives up after this long.
const PATIENCE: Duration = Duration::from_micros(500);

/// The mean clock speed of the pool's threads. An exclusive or and an addition take one cycle each on
/// x86-64 and Arm, and here each needs the result of the last.
pub fn clock_hertz(pool: &Pool) -> f64 {
    let lap = |_| {
        let started = Instant::now();
        let [first, mask, term] = black_box([1u64, 2, 3]);
        let step = |it: u64| (it ^ mask).wrapping_add(term);
        // Four steps outlast the loop's own instructions, wherever the linker puts those.
        black_box((0..CYCLES / 8).fold(first, |it, _| step(step(step(step(it))))));
        f64::from(CYCLES) / started.elapsed().as_secs_f64().max(1e-9)
    };
    let quickest = pool.on_each_thread(|_| (0..LAPS).map(lap).fold(0.0, f64::max));
    quickest.iter().sum::<f64>() / quickest.len() as f64
}

/// The seconds that a write takes to pass between two of the pool's threads, which count in turns.
pub fn core_latency(pool: &Pool) -> Option<f64> {
    let counter = AtomicU32::new(0);
    let count_from = |first: u32| {
        let started = Instant::now();
        let mut marks = Vec::with_capacity(LAPS as usize + 1);
        for turn in (first..=HAND_OVERS * LAPS).step_by(2) {
            while (0..1000).all(|_| counter.load(Relaxed) != turn) {
                (started.elapsed() < PATIENCE).then_some(())?;
            }
            counter.store(turn + 1, Relaxed);
            marks.extend(turn.is_multiple_of(HAND_OVERS).then(Instant::now));
        }
        let quickest = marks.windows(2).map(|lap| lap[1] - lap[0]).min()?;
        Some(quickest.as_secs_f64() / f64::from(HAND_OVERS))
    };
    pool.on_each_thread(|thread| if thread < 2 { count_from(thread as u32) } else { None })[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A chain that the compiler had folded away would seem to take no time.
    #[test]
    fn the_clock_speed_is_one_that_a_processor_can_have() {
        for threads in [1, 2] {
            let hertz = clock_hertz(&Pool::new(threads));
            assert!(hertz > 0.0 && hertz < 10e9, "{hertz}");
        }
    }
}
