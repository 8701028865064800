//! Reading the JSON files that this program saves. Each starts with its kind and format version.

use super::failure::{Failure, Outcome, refuse};
use super::{files, interrupt};
use crate::text::printable;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::Path;
use tiltbench_engine::input::decoded;
use tiltbench_engine::search::{Budget, Lease, Resources};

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
        let input = files::open(path)?;
        Self::read(input.name, input.bytes)
    }

    /// As [`open`](Self::open), but its text is added to `lease`.
    pub fn open_within(path: &Path, resources: &Resources, lease: &mut Lease) -> Outcome<Self> {
        let name = files::name_of(path);
        let stopped = |budget| Failure::out_of(budget, format_args!("{name}: {budget}"));
        resources.check().map_err(stopped)?;
        // While the buffer grows, the old one and the new exist together.
        let room = (resources.bytes() - resources.used_bytes()) as u64 / 3;
        let bytes = interrupt::may_block(|| read_bytes(&name, files::open(path)?.bytes, room))?;
        if bytes.len() as u64 > room {
            return Err(stopped(Budget::Memory));
        }
        lease.grow(bytes.len()).map_err(stopped)?;
        Self::from_bytes(name, &bytes)
    }

    pub fn read(name: String, input: impl Read) -> Outcome<Self> {
        let bytes = read_bytes(&name, input, MAX_BYTES)?;
        Self::from_bytes(name, &bytes)
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    fn from_bytes(name: String, bytes: &[u8]) -> Outcome<Self> {
        let text = String::from_utf8_lossy(bytes).into_owned();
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

/// It stops one byte past `most`.
fn read_bytes(name: &str, input: impl Read, most: u64) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = decoded(input).take(most.min(MAX_BYTES) + 1).read_to_end(&mut bytes);
    read.map_err(|error| Failure::Refused(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return refuse(format_args!("cannot read {name}: it is past the limit of 64 MiB"));
    }
    Ok(bytes)
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Outcome<T> {
    serde_json::from_str(text).map_err(|error| {
        let state = if error.is_eof() {
            "truncated"
        } else if serde_json::Deserializer::from_str(text)
            .into_iter::<Header>()
            .take(2)
            .flatten()
            .count()
            == 2
        {
            "several results; give each a file of its own"
        } else {
            "damaged, or no JSON result of tiltbench"
        };
        Failure::Refused(printable(&format!("{name} is {state}: {error}")))
    })
}

/// The first field in which two values differ, with both.
pub fn difference(
    field: &str,
    one: &serde_json::Value,
    other: &serde_json::Value,
) -> Option<String> {
    match one.as_object().zip(other.as_object()) {
        // A field that only one of them has is null in the other.
        Some((ours, theirs)) => ours
            .keys()
            .chain(theirs.keys())
            .find_map(|name| difference(name, &one[name], &other[name])),
        None => (one != other).then(|| format!("{field} ({other} against {one})")),
    }
}
