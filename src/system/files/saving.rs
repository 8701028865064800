//! Saving a file so that it is either whole or as it was.

use super::paths::{folder_of, is_stream, resolve};
use crate::system::failure::{Failure, Outcome};
use crate::system::{interrupt, platform};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

/// Fails now if [`save`] would fail later, and leaves the file as it is.
pub fn check_writable(path: &Path) -> Outcome {
    let check = || {
        if is_stream(path) {
            return Ok(());
        }
        // A checkpoint that another run has locked is refused when this run opens it.
        if path.exists()
            && let Err(error) = File::options().append(true).open(path)
            && !platform::is_locked(&error)
        {
            return Err(error);
        }
        draft_for(&resolve(path)).map(drop)
    };
    interrupt::uninterrupted(check).map_err(|error| Failure::file("write", path, error))
}

/// Replaces a file in one step, so that a failure or a power cut leaves the earlier one. A device,
/// a pipe or an open descriptor such as `/dev/stderr` is added to instead.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    let contents = contents.as_ref();
    let saved = if is_stream(path) {
        File::options().append(true).open(path).and_then(|mut file| file.write_all(contents))
    } else {
        replace(&resolve(path), contents, |draft, target| Ok(draft.persist(target)?)).map(drop)
    };
    saved.map_err(|error| Failure::file("write", path, error))
}

/// Writes a draft beside the target, and has `rename` put it in place. Returns the new file, which
/// has been locked since it was made.
pub(super) fn replace(
    target: &Path,
    contents: &[u8],
    rename: impl FnOnce(NamedTempFile, &Path) -> io::Result<File>,
) -> io::Result<File> {
    let (draft, _cleanup) = interrupt::guarded(|| {
        let draft = draft_for(target)?;
        let path = draft.path().to_owned();
        Ok::<_, io::Error>((draft, move || drop(fs::remove_file(path))))
    })?;
    draft.as_file().write_all(contents)?;
    if let Ok(earlier) = target.metadata() {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    platform::sync(draft.as_file())?;
    let file = rename(draft, target)?;
    // The new name is part of the folder, and a power cut could otherwise undo the rename.
    platform::sync_folder(folder_of(target))?;
    Ok(file)
}

fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    if target.file_name().is_none() || target.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("that is no file name"));
    }
    // Created this way, the file gets the usual permissions rather than private ones.
    let create = |path: &Path| platform::open_locked(File::options().create_new(true), path);
    tempfile::Builder::new().prefix(".tiltbench").make_in(folder_of(target), create)
}
