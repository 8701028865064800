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

pub fn available_memory() -> Option<u64> {
    let mut status =
        MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the pointer is to a live structure that states its own length.
    (unsafe { GlobalMemoryStatusEx(&raw mut status) } != 0).then_some(status.ullAvailPhys)
}

pub fn processor_name() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}
