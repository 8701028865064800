//! The processor, its caches and its clock.

use super::machine::memory_status;
use crate::system::platform::{Hardware, ProcessorTimes, processor_records};
use std::mem::offset_of;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::SystemInformation::{
    CACHE_RELATIONSHIP, CacheInstruction, GetLogicalProcessorInformationEx, PROCESSOR_RELATIONSHIP,
    RelationAll, RelationCache, RelationProcessorCore,
};
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetCurrentProcess, GetCurrentThread, GetProcessGroupAffinity,
    GetSystemTimes,
};
use windows_sys::Win32::System::WindowsProgramming::{QueryProcessCycleTime, QueryThreadCycleTime};

const _: () = assert!(
    processor_records::EFFICIENCY_CLASS == 8 + offset_of!(PROCESSOR_RELATIONSHIP, EfficiencyClass)
        && processor_records::CACHE_LEVEL == 8 + offset_of!(CACHE_RELATIONSHIP, Level)
        && processor_records::CACHE_SIZE == 8 + offset_of!(CACHE_RELATIONSHIP, CacheSize)
        && processor_records::CACHE_TYPE == 8 + offset_of!(CACHE_RELATIONSHIP, Type)
        && processor_records::CORE == RelationProcessorCore as u32
        && processor_records::CACHE == RelationCache as u32
        && processor_records::INSTRUCTION_CACHE == CacheInstruction as u32
);

/// The hardware threads that this process may use.
///
/// The standard library counts one processor group, which has at most 64. Since Windows 11 and
/// Server 2022, a process's threads run on all groups. Before those, they stay in one.
pub fn processors() -> usize {
    let mut groups = [0u16; 64];
    let mut count = groups.len() as u16;
    // SAFETY: the handle is this process's own, and the array has as many entries as the call is told.
    let known = unsafe {
        GetProcessGroupAffinity(GetCurrentProcess(), &raw mut count, groups.as_mut_ptr())
    };
    if known == 0 || count < 2 {
        return std::thread::available_parallelism().map_or(1, usize::from);
    }
    // SAFETY: the call only reads its argument.
    let in_group = |&group: &u16| unsafe { GetActiveProcessorCount(group) } as usize;
    groups.iter().take(count.into()).map(in_group).sum::<usize>().max(1)
}

pub fn hardware() -> Hardware {
    let mut bytes = 0;
    // SAFETY: given no buffer, the call only says how large one must be.
    unsafe { GetLogicalProcessorInformationEx(RelationAll, std::ptr::null_mut(), &raw mut bytes) };
    let mut words = vec![0u64; (bytes as usize).div_ceil(8)];
    // SAFETY: the buffer is aligned for the records, and has as many bytes as the call is told.
    let filled = unsafe {
        GetLogicalProcessorInformationEx(RelationAll, words.as_mut_ptr().cast(), &raw mut bytes)
    };
    let records = words.iter().flat_map(|word| word.to_le_bytes()).take(if filled == 0 {
        0
    } else {
        bytes as usize
    });
    Hardware {
        processor: std::env::var("PROCESSOR_IDENTIFIER").ok(),
        memory: memory_status().map(|status| status.ullTotalPhys),
        ..processor_records::read(&Vec::from_iter(records))
    }
}

/// The heap here gives large blocks back as they are freed.
pub fn limit_freed_memory(_bytes: u64, _threads: usize) {}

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
    time_of(process.as_raw_handle())
}

fn time_of(process: HANDLE) -> Option<Duration> {
    let mut cycles = 0;
    // SAFETY: the handle is open, and the pointer is to a live number.
    unsafe { QueryProcessCycleTime(process, &raw mut cycles) };
    Duration::try_from_secs_f64(cycles as f64 / cycles_per_second()).ok()
}

/// The time for which this process's threads have had a core.
pub fn own_processor_time() -> Option<Duration> {
    // SAFETY: the call takes nothing, and its handle needs no closing.
    time_of(unsafe { GetCurrentProcess() })
}

/// Windows does not tell how long a thread has waited for a core.
pub fn thread_waits() -> Option<Duration> {
    None
}

/// `None` past 64 processors, where the call covers only the calling thread's group.
pub fn processor_times() -> Option<ProcessorTimes> {
    let mut idle = FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 };
    let unwanted = std::ptr::null_mut();
    // SAFETY: the first pointer is to a live value, and the others may be null.
    let known = unsafe { GetSystemTimes(&raw mut idle, unwanted, unwanted) };
    // SAFETY: the call only reads its argument, which stands for all groups.
    let processors = unsafe { GetActiveProcessorCount(u16::MAX) } as usize;
    let ticks = u64::from(idle.dwHighDateTime) << 32 | u64::from(idle.dwLowDateTime);
    (known != 0 && processors <= 64).then(|| ProcessorTimes {
        processors,
        idle: ticks as f64 * 1e-7,
        ..ProcessorTimes::default()
    })
}
