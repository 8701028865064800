//! What a comparison found.

use super::change::Change;
use crate::bench::record::Record;
use crate::bench::statistics::Estimate;

pub struct SavedRun {
    pub name: String,
    pub record: Record,
}

/// A contestant's result in one run, against that in the first.
pub struct Cell {
    pub seconds: Option<f64>,
    /// Its time over the first run's.
    pub ratio: Option<Estimate>,
    /// `None` in the first run, and where neither run has the contestant.
    pub change: Option<Change>,
}

pub struct Line {
    pub contestant: String,
    /// One for each run.
    pub cells: Vec<Cell>,
}

pub struct Section {
    pub workload: String,
    pub lines: Vec<Line>,
}

pub struct Comparison<'a> {
    pub runs: &'a [SavedRun],
    /// The share by which a row may be slower.
    pub threshold: f64,
    pub raw: bool,
    pub sections: Vec<Section>,
    pub warnings: Vec<String>,
    /// The workloads on which two runs got other answers for the same boards.
    pub other_answers: Vec<String>,
}

impl Comparison<'_> {
    pub(super) fn count(&self, counts: impl Fn(Change) -> bool) -> u64 {
        let lines = self.sections.iter().flat_map(|section| &section.lines);
        let changes = lines.flat_map(|line| &line.cells).filter_map(|cell| cell.change);
        changes.filter(|&change| counts(change)).count() as u64
    }

    /// Rows that are missing or cannot be judged. One that never finished has lost nothing.
    pub fn unjudged(&self) -> u64 {
        self.count(|change| !change.is_judged() && change != Change::FinishedInNeither)
    }

    pub fn regressions(&self) -> u64 {
        self.count(|change| change == Change::Regression)
    }

    /// Whether any two runs have a finished row, or a score, to set side by side.
    pub fn has_common_ground(&self) -> bool {
        let is_shared = |change: Change| {
            change.is_judged() || matches!(change, Change::TooFewRounds | Change::OtherBoards)
        };
        self.count(is_shared) > 0
            || self.runs.iter().filter(|run| run.record.score.is_some()).count() > 1
    }
}
