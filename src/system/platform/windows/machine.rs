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

/// Keeps other runs out of a folder while the file is open. `None` if one is in it now.
pub fn try_lock_folder(folder: &std::path::Path) -> io::Result<Option<std::fs::File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = std::fs::OpenOptions::new();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(folder.join(".tiltbench.lock")) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Windows has no call for this.
pub fn drop_from_cache(_: &std::fs::File) {}
