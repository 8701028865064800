//! Inputs, and files that are either whole or absent.

use super::failure::{Failure, Outcome};
use super::{interrupt, platform};
use crate::text::printable;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// An open input.
pub struct Input {
    pub name: String,
    pub bytes: Box<dyn Read>,
    /// A terminal or a pipe, where a read may wait for ever.
    pub live: bool,
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        printable(&path.display().to_string())
    }
}

pub fn open(path: &Path) -> Outcome<Input> {
    let name = name_of(path);
    if path == Path::new("-") {
        return Ok(Input {
            name,
            bytes: Box::new(std::io::stdin()),
            live: !platform::stdin_is_file(),
        });
    }
    if path.is_dir() {
        return Err(Failure::file("read", path, "it is a folder"));
    }
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?, file)));
    let (metadata, file) = opened.map_err(|error| Failure::file("read", path, error))?;
    Ok(Input { name, bytes: Box::new(file), live: !metadata.is_file() })
}

/// Fails now if [`save`] would fail later, and leaves the file as it is.
pub fn check_writable(path: &Path) -> Outcome {
    let check = || {
        if path.exists() && !is_stream(path) {
            fs::OpenOptions::new().append(true).open(path)?;
        }
        if is_stream(path) { Ok(()) } else { draft_for(&resolve(path)).map(drop) }
    };
    interrupt::uninterrupted(check).map_err(|error| Failure::file("write", path, error))
}

/// Replaces a file in one step, so that a failure leaves the earlier one.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    let replace = || {
        let target = resolve(path);
        let mut draft = draft_for(&target)?;
        draft.as_file_mut().write_all(contents.as_ref())?;
        if let Ok(earlier) = target.metadata() {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        draft.persist(target).map(drop).map_err(|error| error.error)
    };
    let saved = if is_stream(path) {
        fs::write(path, &contents)
    } else {
        interrupt::uninterrupted(replace)
    };
    saved.map_err(|error| Failure::file("write", path, error))
}

/// A device or a pipe, which must be written to and not replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev/stdout")
        || path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The file behind any symbolic link.
fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn draft_for(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    if target.file_name().is_none() || target.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("that is no file name"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Created this way, the file gets the usual permissions rather than private ones.
    let create = |path: &Path| fs::File::create_new(path);
    tempfile::Builder::new().prefix(".tiltbench").make_in(folder.unwrap_or(Path::new(".")), create)
}
