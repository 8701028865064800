//! Locking files, and getting them onto the disk.

use rustix::io::Errno;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Opens a file to read and write, and keeps other runs out of it while it is open.
pub fn open_locked(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    let file = options.read(true).write(true).open(path)?;
    // Some network file systems have no locks. The run can still save there.
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        _ => Ok(file),
    }
}

/// Whether a file could not be opened because another run has locked it.
pub fn is_locked(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::WouldBlock
}

/// Whether a file that was replaced can still be opened, through a hard link.
pub fn has_a_name(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.nlink() > 0)
}

/// Keeps other runs out of a folder while the file is open. `None` if one is in it now.
pub fn try_lock_folder(folder: &Path) -> io::Result<Option<File>> {
    let handle = File::open(folder)?;
    // Some network file systems lock no folder. Tests can still be written there.
    let is_taken = matches!(handle.try_lock(), Err(fs::TryLockError::WouldBlock));
    Ok((!is_taken).then_some(handle))
}

/// Waits until what has been written would outlast a power cut, as far as its file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    // On macOS `sync_all` is F_FULLFSYNC, which network shares refuse. They still take fsync.
    let plain = || Ok(rustix::fs::fsync(file)?);
    or_if_unsupported(or_if_unsupported(file.sync_all(), plain), || Ok(()))
}

/// Any other error may mean that data is lost, and a second try would not report it again.
fn or_if_unsupported(
    first: io::Result<()>,
    next: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    const UNSUPPORTED: [Errno; 4] = [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    match first.as_ref().map_err(Errno::from_io_error) {
        Err(Some(code)) if UNSUPPORTED.contains(&code) => next(),
        _ => first,
    }
}

/// As [`sync`], for the names in a folder. One that may be written to but not read cannot be opened.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder).map_or(Ok(()), |folder| sync(&folder))
}

/// Lets the system forget its copy of a file that is on the disk. A refusal costs only memory.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn drop_from_cache(file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
}

/// Whether a folder's files take memory, and no disk.
#[cfg(target_os = "linux")]
pub fn is_in_memory(folder: &Path) -> bool {
    // TMPFS_MAGIC and RAMFS_MAGIC, from statfs(2).
    const KINDS: [u32; 2] = [0x0102_1994, 0x8584_58f6];
    rustix::fs::statfs(folder).is_ok_and(|system| KINDS.contains(&(system.f_type as u32)))
}

/// macOS keeps temporary files on its disk.
#[cfg(not(target_os = "linux"))]
pub fn is_in_memory(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sync_that_is_unsupported_is_tried_in_another_way() {
        let is_mended = |code: Errno| or_if_unsupported(Err(code.into()), || Ok(())).is_ok();
        assert!(is_mended(Errno::NOTSUP) && is_mended(Errno::NOTTY));
        assert!(!is_mended(Errno::IO) && !is_mended(Errno::NOSPC));
    }
}
