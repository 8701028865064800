//! How far apart the cores are.
//!
//! A virtual machine's host may move its cores between chips, and leave them there for minutes. No
//! time is lost that a clock would show, but searches that share tables slow down.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

/// The hand-overs in a lap. The quickest lap counts.
const LAP: u32 = 32;
const LAPS: u32 = 8;
/// A thread whose partner has no core gives up after this long.
const PATIENCE: Duration = Duration::from_micros(500);

/// The seconds that a write takes to pass between two of the pool's threads, which count in turns.
pub fn between_cores(pool: &Pool) -> Option<f64> {
    let counter = AtomicU32::new(0);
    let count_from = |first: u32| {
        let started = Instant::now();
        let mut marks = Vec::with_capacity(LAPS as usize + 1);
        for turn in (first..=LAP * LAPS).step_by(2) {
            while (0..1000).all(|_| counter.load(Relaxed) != turn) {
                (started.elapsed() < PATIENCE).then_some(())?;
            }
            counter.store(turn + 1, Relaxed);
            marks.extend(turn.is_multiple_of(LAP).then(Instant::now));
        }
        let quickest = marks.windows(2).map(|lap| lap[1] - lap[0]).min()?;
        Some(quickest.as_secs_f64() / f64::from(LAP))
    };
    pool.on_each_thread(|thread| if thread < 2 { count_from(thread as u32) } else { None })[0]
}
