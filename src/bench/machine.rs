//! What the benchmark runs on, and how fast that is just now.

use super::record::Machine;
use crate::system::failure::Outcome;
use crate::system::platform;
use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;
use tiltbench_engine::search::Pool;

/// `vector_levels` has each puzzle's name and level.
pub fn describe(vector_levels: BTreeMap<String, String>) -> Machine {
    let hardware = platform::hardware();
    let cores = platform::processors();
    Machine {
        cpu: hardware.processor.unwrap_or_else(|| "unknown processor".into()),
        cores,
        // A container's quota may be less than the cores that it is spread over.
        physical_cores: hardware.physical_cores.map(|physical| physical.min(cores)),
        unequal_cores: hardware.unequal_cores,
        cache_bytes: hardware.caches,
        memory_bytes: hardware.memory,
        os: std::env::consts::OS.into(),
        arch: std::env::consts::ARCH.into(),

        vector_levels,
        compiler: env!("TILTBENCH_COMPILER").into(),
        debug_build: cfg!(debug_assertions),
    }
}

/// Does `work`, and returns the speed of a fixed loop before and after it on all of the pool's
/// threads, in millions of steps a second for each.
///
/// A shared or throttled core can change speed by half from one minute to the next. `compare`
/// uses this to tell that from a change in the code, so the loop must never change.
pub fn speed_around(pool: &Pool, work: impl FnOnce() -> Outcome) -> Outcome<f64> {
    let mut speeds = pool.on_each_thread(|_| probe());
    work()?;
    speeds.extend(pool.on_each_thread(|_| probe()));
    Ok(speeds.iter().sum::<f64>() / speeds.len() as f64)
}

/// Independent chains of arithmetic and table look-ups, which keep a core as busy as a search does.
#[inline(never)]
fn probe() -> f64 {
    const STEPS: u32 = 100_000;
    let table: [u64; 256] =
        black_box(std::array::from_fn(|at| (at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let step = |chain: u64| {
        (chain.rotate_left(7) ^ table[usize::from(chain as u8)]).wrapping_add(chain >> 3)
    };
    // Four variables, not an array: a build for size would loop over an array in memory, at half the speed.
    let [mut a, mut b, mut c, mut d] = black_box([1u64, 2, 3, 4]);
    let started = Instant::now();
    for _ in 0..STEPS {
        (a, b, c, d) = (step(a), step(b), step(c), step(d));
    }
    black_box([a, b, c, d]);
    f64::from(STEPS) / started.elapsed().as_secs_f64().max(1e-9) / 1e6
}
