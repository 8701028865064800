//! Opening an input, which may be standard input.

use super::paths::{is_dash, name_of};
use crate::system::failure::{Failure, Outcome};
use crate::system::platform;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// An open input.
pub struct Input {
    pub name: String,
    pub bytes: Box<dyn Read>,
    /// A terminal or a pipe, where a read may wait for ever.
    pub live: bool,
}

pub fn open(path: &Path) -> Outcome<Input> {
    let name = name_of(path);
    if is_dash(path) {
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
