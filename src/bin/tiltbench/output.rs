//! Standard output, standard error, and files that are either whole or absent.

use crate::failure::{Failure, Outcome};
use crate::{interrupt, progress};
use clap::ValueEnum;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    /// One object a line
    Json,
}

/// Writes results, and flushes them.
pub fn print(text: impl AsRef<[u8]>) -> Outcome {
    progress::hidden(|| {
        let mut out = io::stdout().lock();
        out.write_all(text.as_ref())?;
        Ok(out.flush()?)
    })
}

/// Prints a negative verdict. It stands even if nobody reads it to the end.
pub fn print_verdict(text: impl AsRef<[u8]>) -> Outcome {
    match print(text) {
        Ok(()) | Err(Failure::PipeClosed) => Err(Failure::Verdict),
        failed => failed,
    }
}

pub fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys") + "\n"
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let _ = progress::hidden(|| io::stderr().write_all(format!("{message}\n").as_bytes()));
}

pub fn note(message: impl Display) {
    say(format_args!("note: {message}"));
}

/// Someone else's text, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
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
