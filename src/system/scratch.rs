//! Temporary files and folders, in another place if the usual one is full.

use super::failure::{Failure, Outcome};
use super::{interrupt, platform};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Where temporary files may go, the usual place first.
fn places() -> impl Iterator<Item = PathBuf> {
    let shared = cfg!(unix).then(|| PathBuf::from("/var/tmp"));
    let others = [shared, std::env::home_dir(), std::env::current_dir().ok()];
    std::iter::once(std::env::temp_dir()).chain(others.into_iter().flatten())
}

/// What `create` makes in the first place where it succeeds, or else its first error.
fn in_any_place<T>(create: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
    create(&std::env::temp_dir())
        .or_else(|error| places().skip(1).find_map(|place| create(&place).ok()).ok_or(error))
}

/// A place for large temporary files, if there is one where they take no memory. The usual place
/// is often a file system in memory, which no budget would count.
pub fn folder_on_disk() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        places().find(|it| !platform::is_in_memory(it) && tempfile::tempfile_in(it).is_ok())
    });
    FOLDER.as_deref()
}

/// A regular file with no name, ready to be read from its start.
pub fn file_with(contents: &[u8]) -> io::Result<File> {
    let fill = |mut file: File| {
        file.write_all(contents)?;
        file.rewind()?;
        Ok(file)
    };
    match platform::file_in_memory() {
        Some(file) => fill(file),
        None => in_any_place(|place| fill(tempfile::tempfile_in(place)?)),
    }
}

/// A folder that is removed when this is dropped, or by an interrupt.
pub struct ScratchFolder {
    folder: tempfile::TempDir,
    _cleanup: interrupt::Guard,
}

impl ScratchFolder {
    pub fn with_room(bytes: u64) -> Outcome<Self> {
        let create = |place: &Path| {
            // Only writing tells: a quota does not show in the free space.
            io::copy(&mut io::repeat(1).take(bytes), &mut tempfile::tempfile_in(place)?)?;
            tempfile::Builder::new().prefix("tiltbench").tempdir_in(std::path::absolute(place)?)
        };
        let created = interrupt::guarded(|| {
            let folder = in_any_place(create)?;
            let path = folder.path().to_owned();
            Ok::<_, io::Error>((folder, move || drop(std::fs::remove_dir_all(path))))
        });
        let (folder, _cleanup) =
            created.map_err(|error| Failure::file("write to", &std::env::temp_dir(), error))?;
        Ok(Self { folder, _cleanup })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
