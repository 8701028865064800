//! Saved benchmarks, each against the first.

mod change;
mod machines;
mod pairing;
mod views;

pub use pairing::{Criteria, compare};

use super::record::{FORMAT_VERSION, KIND, MAX_ROUNDS, Measurement, Record, Sample};
use super::statistics::Estimate;
use crate::system::failure::Outcome;
use crate::system::saved::Saved;
use change::Change;

pub struct SavedRun {
    /// That of its file.
    pub name: String,
    pub record: Record,
}

/// A variant's result in one run, against that in the first.
#[derive(Default)]
struct RowResult {
    seconds: Option<f64>,
    /// Its time over the first run's.
    ratio: Option<Estimate>,
    /// The same for the clock speed, if that has changed on one machine.
    clock_ratio: Option<f64>,
    /// `None` in the first run, and where neither run has the variant.
    change: Option<Change>,
}

struct ComparedRow {
    variant: String,
    short_name: String,
    /// One for each run.
    results: Vec<RowResult>,
}

struct ComparedWorkload {
    name: String,
    rows: Vec<ComparedRow>,
}

pub struct Comparison<'a> {
    runs: &'a [SavedRun],
    /// What each run is called: its label, or else its file.
    names: Vec<String>,
    /// The share by which a row may be slower.
    threshold: f64,
    workloads: Vec<ComparedWorkload>,
    pub warnings: Vec<String>,
    /// The workloads on which two runs got other answers for the same boards.
    other_answers: Vec<String>,
}

impl Comparison<'_> {
    fn changes(&self) -> impl Iterator<Item = Change> {
        let rows = self.workloads.iter().flat_map(|workload| &workload.rows);
        rows.flat_map(|row| &row.results).filter_map(|result| result.change)
    }

    fn count(&self, counts: impl Fn(Change) -> bool) -> u64 {
        self.changes().filter(|&change| counts(change)).count() as u64
    }

    pub fn judged(&self) -> u64 {
        self.count(Change::is_judged)
    }

    /// Rows that are missing or cannot be judged. One that never finished has lost nothing.
    pub fn unjudged(&self) -> u64 {
        self.count(|change| !change.is_judged() && change != Change::FinishedInNeither)
    }

    /// Whether something got slower past the threshold, or gives other answers.
    pub fn has_failed(&self) -> bool {
        self.count(|change| matches!(change, Change::Regression | Change::NowWrong)) > 0
            || !self.other_answers.is_empty()
    }
}

pub fn open(file: &Saved) -> Outcome<Record> {
    let record: Record = file.contents(KIND, FORMAT_VERSION)?;
    let is_sane = |figure: f64| (1e-12..1e12).contains(&figure);
    let samples = || record.rows().flat_map(|row| &row.samples);
    let scores = || record.score.iter().flat_map(|score| score.estimates()).flatten();
    let is_miscounted = |row: &Measurement| {
        row.samples.len() > MAX_ROUNDS || row.samples.is_empty() != row.unfinished.is_some()
    };
    let times = |sample: &Sample| [Some(sample.seconds), sample.clock_hertz.map(f64::recip)];
    if !samples().flat_map(times).flatten().all(is_sane) {
        return file.damaged("a sample's time is not a positive number");
    }
    if !scores().all(|score| [score.median, score.low, score.high].into_iter().all(is_sane)) {
        return file.damaged("a score is not a positive number");
    }
    if record.rows().next().is_none() || record.rows().any(is_miscounted) {
        return file.damaged("samples are missing, or there are too many");
    }
    Ok(record)
}
