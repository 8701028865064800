//! The processor, its caches and its clock.

use super::machine::memory_status;
use crate::system::platform::Hardware;
use std::collections::BTreeMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use windows_sys::Win32::System::SystemInformation::{
    CacheInstruction, GetLogicalProcessorInformation, RelationCache, RelationProcessorCore,
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION,
};
use windows_sys::Win32::System::Threading::GetCurrentThread;
use windows_sys::Win32::System::WindowsProgramming::{QueryProcessCycleTime, QueryThreadCycleTime};

pub fn hardware() -> Hardware {
    let relations = relations();
    let cores = relations.iter().filter(|it| it.Relationship == RelationProcessorCore).count();
    let caches: BTreeMap<_, _> = relations
        .iter()
        .filter(|it| it.Relationship == RelationCache)
        // SAFETY: the relationship says that the union holds a cache.
        .map(|it| unsafe { it.Anonymous.Cache })
        .filter(|cache| cache.Type != CacheInstruction)
        .map(|cache| (cache.Level, u64::from(cache.Size)))
        .collect();
    Hardware {
        processor: std::env::var("PROCESSOR_IDENTIFIER").ok(),
        physical_cores: Some(cores).filter(|&cores| cores > 0),
        caches: caches.into_values().collect(),
        memory: memory_status().map(|status| status.ullTotalPhys),
    }
}

/// Those of this thread's processor group, which has at most 64 processors.
fn relations() -> Vec<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> {
    let mut relations = vec![SYSTEM_LOGICAL_PROCESSOR_INFORMATION::default(); 1024];
    let mut bytes = size_of_val(&relations[..]) as u32;
    // SAFETY: the buffer has as many bytes as the call is told.
    let filled = unsafe { GetLogicalProcessorInformation(relations.as_mut_ptr(), &raw mut bytes) };
    let count = bytes as usize / size_of::<SYSTEM_LOGICAL_PROCESSOR_INFORMATION>();
    relations.truncate(if filled == 0 { 0 } else { count });
    relations
}

fn thread_cycles() -> u64 {
    let mut cycles = 0;
    // SAFETY: the handle is this thread's own, and the pointer is to a live number.
    unsafe { QueryThreadCycleTime(GetCurrentThread(), &raw mut cycles) };
    cycles
}

/// The most in a few short spins, since the thread may lose its core in some.
fn cycles_per_second() -> f64 {
    static RATE: OnceLock<f64> = OnceLock::new();
    let spin = |_| {
        let started = Instant::now();
        let before = thread_cycles();
        while started.elapsed() < Duration::from_millis(2) {}
        thread_cycles().saturating_sub(before) as f64 / started.elapsed().as_secs_f64()
    };
    *RATE.get_or_init(|| (0..5).map(spin).fold(0.0, f64::max))
}

/// A clock of the time for which the calling thread has had a core. `GetThreadTimes` moves in steps
/// of 16 ms, so this counts cycles.
pub fn thread_clock() -> Option<fn() -> Duration> {
    let read = || Duration::from_secs_f64(thread_cycles() as f64 / cycles_per_second());
    (cycles_per_second() > 0.0).then_some(read as fn() -> Duration)
}

/// The time for which a process's own threads have had a core.
pub(super) fn process_time(process: &OwnedHandle) -> Option<Duration> {
    let mut cycles = 0;
    // SAFETY: the handle is open, and the pointer is to a live number.
    unsafe { QueryProcessCycleTime(process.as_raw_handle(), &raw mut cycles) };
    Duration::try_from_secs_f64(cycles as f64 / cycles_per_second()).ok()
}
