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
        let input = inputs::open(path)?;
        let mut bytes = Vec::new();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::compare;
    use crate::explore::results::{Hunt, Sweep, merge};
    use std::time::{Duration, Instant};
    use tiltbench::Random;

    const FILES: [[&str; 2]; 3] = [
        [include_str!("../../../tests/saved/bench-v1.json"); 2],
        [
            include_str!("../../../tests/saved/sweep-v1-0.json"),
            include_str!("../../../tests/saved/sweep-v1-1.json"),
        ],
        [
            include_str!("../../../tests/saved/hunt-v1-0.json"),
            include_str!("../../../tests/saved/hunt-v1-1.json"),
        ],
    ];

    fn put_to_use(kind: usize, texts: &[Vec<u8>; 2]) -> Outcome<String> {
        let files =
            [Saved::from_bytes("a".into(), &texts[0])?, Saved::from_bytes("b".into(), &texts[1])?];
        Ok(match kind {
            0 => {
                let comparison =
                    compare::compare(&compare::open(&files[0])?, &compare::open(&files[1])?, 0.1);
                comparison.tables.iter().map(crate::bench::report::terminal::table).collect()
            }
            1 => crate::output::json_line(&merge::<Sweep>(&files)?),
            _ => crate::output::json_line(&merge::<Hunt>(&files)?),
        })
    }

    /// Mangles files for `TILTBENCH_FUZZ_SECONDS`, or else for a fixed few thousand rounds.
    #[test]
    fn fuzz_any_json_gives_a_result_or_an_error() {
        const VALUES: [&str; 10] = [
            "0",
            "-1",
            "1",
            "1e308",
            "18446744073709551615",
            "null",
            "[]",
            "{}",
            "\"\"",
            "\"\\u001b[\\n한\"",
        ];
        let seconds =
            std::env::var("TILTBENCH_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
        let deadline = Instant::now() + Duration::from_secs(seconds);
        let mut outcomes = [0; 2];
        for seed in (0..).take_while(|&seed| seed < 3000 || Instant::now() < deadline) {
            let random = &mut Random::new(seed, 0);
            let kind = random.below(FILES.len());
            let mut texts = FILES[kind].map(|text| text.as_bytes().to_vec());
            for _ in 0..=random.below(3) {
                // The same change in both files gets past the check that shards match.
                let same = random.clone();
                let skipped = random.below(3);
                for text in texts
                    .iter_mut()
                    .enumerate()
                    .filter(|(at, _)| *at != skipped)
                    .map(|(_, text)| text)
                {
                    *random = same.clone();
                    let colons: Vec<_> = (0..text.len()).filter(|&at| text[at] == b':').collect();
                    let start = colons.get(random.below(colons.len())).map_or(0, |colon| colon + 1);
                    let end = text[start..]
                        .iter()
                        .position(|byte| b",}".contains(byte))
                        .map_or(text.len(), |at| start + at);
                    match random.below(12) {
                        0 => text.truncate(end),
                        1 => text
                            .insert(start + random.below(end - start + 1), random.below(256) as u8),
                        value => drop(text.splice(start..end, VALUES[value - 2].bytes())),
                    }
                }
            }
            let outcome = put_to_use(kind, &texts);
            assert!(matches!(outcome, Ok(_) | Err(Failure::Refused(_))));
            outcomes[usize::from(outcome.is_ok())] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
    }
}
