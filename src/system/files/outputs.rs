//! The check that no output of a command destroys an input, or another output.

use super::paths::{is_dash, is_descriptor, links, name_of};
use super::saving::check_writable;
use crate::system::failure::{Outcome, refuse};
use same_file::Handle;
use std::io;
use std::path::{Path, PathBuf};

/// What a path leads to, however it is spelt or linked.
#[derive(PartialEq)]
enum FileIdentity {
    File(Handle),
    /// Where the file would be made.
    Absent(PathBuf),
}

impl FileIdentity {
    /// `None` for a device, a pipe or a folder, in which nothing can be overwritten.
    fn of(path: &Path) -> Option<Self> {
        match path.metadata() {
            Ok(metadata) => {
                metadata.is_file().then(|| Handle::from_path(path).ok().map(Self::File))?
            }
            Err(_) => links(path).last().map(Self::Absent),
        }
    }

    fn of_stream(stream: io::Result<Handle>) -> Option<Self> {
        stream
            .ok()
            .filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()))
            .map(Self::File)
    }
}

/// Whether an output is `-`, or another name for where standard output goes.
pub fn is_standard_output(path: &Path) -> bool {
    let is_its_descriptor = |link: PathBuf| is_descriptor(&link) && link.ends_with("1");
    is_dash(path)
        || links(path).any(is_its_descriptor)
        || FileIdentity::of_stream(Handle::stdout())
            .is_some_and(|it| Some(it) == FileIdentity::of(path))
}

/// Refuses, before any work, outputs that could not be saved, or that would overwrite an input or
/// one another. Standard output always counts as an output. `-` is a standard stream.
pub fn check_outputs(outputs: &[&Path], inputs: &[&Path]) -> Outcome {
    let (streamed, saved): (Vec<&Path>, Vec<_>) =
        outputs.iter().partition(|path| is_standard_output(path));
    if streamed.len() > 1 {
        return refuse("only one output can go to standard output");
    }
    let mut written =
        vec![("standard output".to_owned(), FileIdentity::of_stream(Handle::stdout()))];
    let clash = |written: &[(String, Option<FileIdentity>)], identity: &Option<FileIdentity>| {
        written
            .iter()
            .find(|(_, other)| other.is_some() && other == identity)
            .map(|(name, _)| name.clone())
    };
    for path in &saved {
        let identity = FileIdentity::of(path);
        if let Some(other) = clash(&written, &identity) {
            return refuse(format_args!(
                "the outputs {other} and {} are the same file\n  help: give each a file of its own",
                name_of(path)
            ));
        }
        written.push((name_of(path), identity));
    }
    for path in inputs {
        let identity = if is_dash(path) {
            FileIdentity::of_stream(Handle::stdin())
        } else {
            FileIdentity::of(path)
        };
        if let Some(output) = clash(&written, &identity) {
            return refuse(format_args!(
                "writing to {output} would overwrite the input {}\n  help: name another file for the output",
                name_of(path)
            ));
        }
    }
    saved.into_iter().try_for_each(check_writable)
}
