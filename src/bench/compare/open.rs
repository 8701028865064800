//! Opening a saved benchmark.

use crate::bench::record::{FORMAT_VERSION, KIND, Record, Row};
use crate::system::failure::Outcome;
use crate::system::saved::Saved;

/// More samples than `--rounds` allows would take long to compare.
pub const MAX_ROUNDS: usize = 1000;

pub fn open(file: &Saved) -> Outcome<Record> {
    let record: Record = file.contents(KIND, FORMAT_VERSION)?;
    let is_sane = |figure: f64| (1e-12..1e12).contains(&figure);
    let samples = || record.rows().flat_map(|row| &row.samples);
    let scores = || record.score.iter().flat_map(|score| score.estimates()).flatten();
    let is_miscounted = |row: &Row| {
        row.samples.len() > MAX_ROUNDS || row.samples.is_empty() != row.unfinished.is_some()
    };
    if !samples().all(|sample| is_sane(sample.seconds) && is_sane(sample.machine_speed_mops)) {
        return file.damaged("a sample's time or speed is not a positive number");
    }
    if !scores().all(|score| [score.median, score.low, score.high].into_iter().all(is_sane)) {
        return file.damaged("a score is not a positive number");
    }
    if record.rows().next().is_none() || record.rows().any(is_miscounted) {
        return file.damaged("samples are missing, or there are too many");
    }
    Ok(record)
}
