//! What the benchmark runs on.

use super::record::Machine;
use crate::system::platform;
use std::collections::BTreeMap;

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
