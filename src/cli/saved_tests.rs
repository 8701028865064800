//! No saved file, however mangled, makes a command that reads it panic.

use super::reports;
use crate::Random;
use crate::bench::compare::{self, Criteria, SavedRun};
use crate::explore::hunt::HuntResult;
use crate::explore::merge::merge;
use crate::explore::sweep::SweepResult;
use crate::marble::Board;
use crate::system::capacity;
use crate::system::failure::{Failure, Outcome};
use crate::system::saved::Saved;
use crate::text::json_line;
use std::time::{Duration, Instant};

const FILES: [[&str; 2]; 3] = [
    [include_str!("../../tests/saved/bench-v1.json"); 2],
    [
        include_str!("../../tests/saved/sweep-v1-0.json"),
        include_str!("../../tests/saved/sweep-v1-1.json"),
    ],
    [
        include_str!("../../tests/saved/hunt-v1-0.json"),
        include_str!("../../tests/saved/hunt-v1-1.json"),
    ],
];

fn put_to_use(kind: usize, texts: &[Vec<u8>; 2]) -> Outcome<String> {
    let files = [Saved::read("a".into(), &texts[0][..])?, Saved::read("b".into(), &texts[1][..])?];
    Ok(match kind {
        0 => {
            let run = |file: &Saved| {
                Ok(SavedRun { name: file.name.clone(), record: compare::open(file)? })
            };
            let runs = files.iter().map(run).collect::<Outcome<Vec<_>>>()?;
            let criteria = Criteria { threshold: 0.1, same_puzzle: |old, new| old == new };
            let comparison = compare::compare(&runs, &criteria);
            reports::bench::tables(&comparison.tables()) + &comparison.conclusion()
        }
        1 => json_line(&merge::<Board, SweepResult>(&files, &capacity::resources(1 << 26, None))?),
        _ => json_line(&merge::<Board, HuntResult>(&files, &capacity::resources(1 << 26, None))?),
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
            for text in
                texts.iter_mut().enumerate().filter(|(at, _)| *at != skipped).map(|(_, text)| text)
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
                    1 => {
                        text.insert(start + random.below(end - start + 1), random.below(256) as u8)
                    }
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
