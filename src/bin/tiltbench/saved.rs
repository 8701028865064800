//! Reading the JSON files that this program saves. Each starts with its kind and format version.

use crate::failure::{Failure, Outcome, refuse};
use crate::inputs;
use crate::output::printable;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct Header {
    kind: String,
    format_version: u64,
}

/// A file whose header has been read.
pub struct Saved {
    pub name: String,
    pub kind: String,
    version: u64,
    text: String,
}

impl Saved {
    pub fn open(path: &Path) -> Outcome<Self> {
        let (input, mut bytes) = (inputs::open(path)?, Vec::new());
        input
            .bytes
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Failure::file("read", path, error))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Failure::file("read", path, "it is past the limit of 64 MiB"));
        }
        Self::from_bytes(input.name, &bytes)
    }

    pub fn from_bytes(name: String, bytes: &[u8]) -> Outcome<Self> {
        // PowerShell's `>` saves UTF-16, and Windows editors add a byte-order mark.
        let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(
                &bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>(),
            )
        };
        let text = match bytes {
            [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
        };
        let Header { kind, format_version } = parse(&name, &text)?;
        Ok(Self { name, kind, version: format_version, text })
    }

    /// The contents, if they are of this kind and of a version from 1 to `newest`.
    pub fn contents<T: DeserializeOwned>(&self, kind: &str, newest: u64) -> Outcome<T> {
        let Self { name, version, .. } = self;
        if self.kind != kind {
            refuse(format_args!(
                "{name} holds the results of `{}`, not of `{kind}`",
                printable(&self.kind)
            ))
        } else if *version > newest {
            refuse(format_args!(
                "{name} has format version {version}, newer than this program's {newest}\n  help: upgrade tiltbench"
            ))
        } else if *version == 0 {
            self.damaged("there is no format version 0")
        } else {
            parse(name, &self.text)
        }
    }

    pub fn damaged<T>(&self, cause: &str) -> Outcome<T> {
        refuse(format_args!("{} is damaged: {cause}", self.name))
    }
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Outcome<T> {
    serde_json::from_str(text).map_err(|error| {
        let state =
            if error.is_eof() { "truncated" } else { "damaged, or no JSON result of tiltbench" };
        Failure::Refused(printable(&format!("{name} is {state}: {error}")))
    })
}
