//! Locking files, and getting them onto the disk.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

/// Opens a file to read and write. Others may read it meanwhile, but not write.
pub fn open_locked(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    options.read(true).write(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path)
}

/// Whether a file could not be opened because another run has locked it.
pub fn is_locked(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Whether a file that was replaced is worth keeping locked. Here it had to be closed first.
pub fn has_a_name(_: &File) -> bool {
    false
}

/// Keeps other runs out of a folder while the file is open. `None` if one is in it now.
pub fn try_lock_folder(folder: &Path) -> io::Result<Option<File>> {
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = OpenOptions::new();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(folder.join(".tiltbench.lock")) {
        Err(error) if is_locked(&error) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Waits until what has been written would outlast a power cut.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Windows documents no way to do so for a folder. NTFS journals a rename, so it is never half done.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Windows has no call for this.
pub fn drop_from_cache(_: &File) {}

/// Windows keeps temporary files on its disk.
pub fn is_in_memory(_: &Path) -> bool {
    false
}
