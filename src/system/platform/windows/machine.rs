//! What the machine has, and what this process was given.

use std::io;
use std::os::windows::io::AsHandle;
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

pub fn stdin_is_file() -> bool {
    use std::io::{IsTerminal, Seek};
    let file = io::stdin().as_handle().try_clone_to_owned().map(std::fs::File::from);
    // A pipe can pass for a file here, but has nothing to report as its length.
    let is_file = |mut file: std::fs::File| {
        file.stream_position().is_ok()
            && file.metadata().is_ok_and(|data| data.is_file() && data.len() > 0)
    };
    !io::stdin().is_terminal() && file.is_ok_and(is_file)
}

pub(super) fn memory_status() -> Option<MEMORYSTATUSEX> {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the pointer is to a live structure that states its own length.
    (unsafe { GlobalMemoryStatusEx(&raw mut status) } != 0).then_some(status)
}

pub fn available_memory() -> Option<u64> {
    memory_status().map(|status| status.ullAvailPhys)
}

/// A job object's limit is not read.
pub fn memory_under_limits() -> Option<u64> {
    None
}

/// Nothing here limits a process's addresses.
pub fn fit_allocator_to_limits() {}

/// The heap here is shared by all threads, so what one frees serves the next.
pub fn release_freed_memory(_used: usize, _spare: usize) -> usize {
    0
}
