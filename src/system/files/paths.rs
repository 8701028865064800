//! What a path is called in messages, and where its symbolic links lead.

use crate::text::printable;
use std::path::{Path, PathBuf};

/// The symbolic links in a row that Linux follows.
const MOST_LINKS: usize = 40;

pub fn name_of(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { printable(&path.display().to_string()) }
}

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Something that must be written to and not replaced.
pub fn is_stream(path: &Path) -> bool {
    links(path).any(|link| is_descriptor(&link))
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// `/dev/fd/N`, which on Linux is `/proc/PID/fd/N`.
pub fn is_descriptor(link: &Path) -> bool {
    link.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

/// The path, and each that its symbolic links lead to, all with their folders resolved. The last
/// need not exist.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| {
        let folder = folder_of(path).canonicalize().ok();
        folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name))
    };
    let follow =
        move |link: &PathBuf| Some(in_real_folder(&folder_of(link).join(link.read_link().ok()?)));
    std::iter::successors(Some(in_real_folder(path)), follow).take(MOST_LINKS)
}

pub fn resolve(path: &Path) -> PathBuf {
    if path.is_symlink() {
        links(path).last().expect("the path is the first")
    } else {
        path.to_owned()
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
