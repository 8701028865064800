//! Regular files, which several threads can read at once, each at an offset of its own.

use crate::system::files;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use tiltbench_engine::input::decoded;

/// The file of that name, or standard input, if it is a regular one.
pub fn open_regular(path: &Path) -> Option<File> {
    if path != Path::new("-") {
        return path.is_file().then(|| File::open(path).ok())?;
    }
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    let is_regular = files::open(path).is_ok_and(|input| !input.live);
    handle.ok().filter(|_| is_regular).map(File::from)
}

/// Where the unread text starts, if decoding would leave it as it is. It then counts as read.
pub fn claim(mut file: &File) -> Option<u64> {
    let start = file.stream_position().ok()?;
    let mut head = Vec::new();
    file.take(8).read_to_end(&mut head).ok()?;
    let mut text = Vec::new();
    let is_plain = decoded(&head[..]).read_to_end(&mut text).is_ok() && text == head;
    let is_claimed = is_plain && file.seek(SeekFrom::End(0)).is_ok();
    if !is_claimed {
        file.seek(SeekFrom::Start(start)).ok()?;
    }
    is_claimed.then_some(start)
}

/// Fills `bytes` from the offset on, and shortens them if the file ends first.
pub fn fill(file: &File, offset: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    let mut filled = 0;
    while filled < bytes.len() {
        let at = offset + filled as u64;
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(file, &mut bytes[filled..], at);
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(file, &mut bytes[filled..], at);
        match count {
            Ok(0) => bytes.truncate(filled),
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
