//! A benchmark's results, raw samples and all. This is the JSON file, and every report reads it.

mod row;
mod variant;

#[cfg(test)]
pub use row::are_mostly_disturbed;
pub use row::{Measurement, Reason, Sample, Stopped, WrongAnswer};
pub use variant::{Role, Variant};

use crate::Engine;
use crate::game::Size;
use crate::text::checksum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const KIND: &str = "bench";
/// Earlier versions lack some of the fields that are optional or have a default.
pub const FORMAT_VERSION: u64 = 4;
/// The most samples in a row. More would take long to compare.
pub const MAX_ROUNDS: usize = 1000;

/// In place of a checksum, when some board got no answer.
const INCOMPLETE: &str = "incomplete";

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub kind: String,
    pub format_version: u64,
    pub version: String,
    pub invocation: Vec<String>,
    /// The user's name for this result.
    pub label: Option<String>,
    /// When it ended, in UTC as RFC 3339 writes it.
    pub date: Option<String>,
    pub seed: u64,
    /// The file that the boards came from.
    pub input: Option<String>,
    pub machine: Machine,
    /// Over the whole run.
    pub other_work: Option<OtherWork>,
    /// `None` unless the engine answered every board.
    pub signature: Option<Signature>,
    /// That of the standard workloads.
    pub class: Option<String>,
    pub score: Option<Score>,
    /// For how long a burn-in ran.
    pub burn_in_seconds: Option<f64>,
    /// Ctrl-C ended the run early.
    #[serde(default)]
    pub interrupted: bool,
    pub workloads: Vec<Workload>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Score {
    pub class: String,
    pub engine_version: u64,
    /// The geometric mean of the workloads' times that scores 1,000.
    pub par_seconds: Option<f64>,
    pub single: Option<f64>,
    pub single_interval: Option<[f64; 2]>,
    /// On this many threads.
    pub threads: usize,
    pub multi: Option<f64>,
    pub multi_interval: Option<[f64; 2]>,
    /// The numbers of threads that have no score, because other work disturbed them.
    #[serde(default)]
    pub withheld: Vec<usize>,
}

/// The cores that were kept from the benchmark, on average.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherWork {
    /// All that it may run on. A container's quota may be fewer.
    pub processors: usize,
    pub programs: f64,
    /// The steal time of a virtual machine.
    pub host: f64,
    pub throttling: f64,
}

impl OtherWork {
    pub fn cores(self) -> f64 {
        self.programs + self.host + self.throttling
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    /// The hardware threads that the run may use.
    pub cores: usize,
    /// The cores that those threads are on. Before version 3, those of the whole machine.
    pub physical_cores: Option<usize>,
    /// Some of them are of a slower kind.
    #[serde(default)]
    pub unequal_cores: bool,
    /// One data cache of each level, from the first.
    #[serde(default)]
    pub cache_bytes: Vec<u64>,
    pub memory_bytes: Option<u64>,
    pub os: String,
    pub arch: String,
    /// For each puzzle.
    #[serde(default)]
    pub vector_levels: BTreeMap<String, String>,
    pub compiler: String,
    pub debug_build: bool,
}

/// The same on every machine and run of a version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub checksum: String,
    /// `None` unless the fast engine finished on one thread.
    pub nodes: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Workload {
    pub name: String,
    /// A short name that stays the same while the work does.
    #[serde(default)]
    pub key: String,
    /// What a standard workload is called.
    pub title: Option<String>,
    pub stresses: Option<String>,
    pub puzzle: String,
    /// `solve` or `count`.
    pub task: String,
    /// `None` if the boards differ in size.
    pub size: Option<Size>,
    /// `None` for no limit.
    pub depth: Option<u64>,
    /// Whether the moves were found too, as the problem must print them.
    #[serde(default)]
    pub moves: bool,
    /// In a pass on one thread.
    pub boards: u64,
    /// Each thread adds as many boards.
    #[serde(default)]
    pub weak: bool,
    /// Both settings of memoization were asked for. A search that ignores it still has one row.
    #[serde(default)]
    pub compares_memo: bool,
    /// On how many further boards, whose answers depend on the depth, other programs were checked.
    pub depth_checks: Option<usize>,
    /// Of the boards themselves.
    pub input_checksum: String,
    pub signature: Signature,
    /// The answer that all boards have, if they have the same.
    pub only_answer: Option<i64>,
    pub rows: Vec<Measurement>,
    #[serde(default)]
    pub projected: Vec<Projected>,
}

/// The processor times of a pass with threads that need not have had a core each.
#[derive(Clone, Serialize, Deserialize)]
pub struct Projected {
    /// Its split and techniques, in words. Before version 3 only the first split was projected.
    #[serde(default)]
    pub variant: String,
    pub threads: usize,
    pub work_seconds: f64,
    /// The longest chain of tasks in which each had to wait for the one before.
    pub span_seconds: f64,
    /// The work beside which no other could run.
    pub serial_seconds: f64,
    pub nodes: u64,
    /// The nodes that one thread needs for the same boards.
    pub nodes_alone: Option<u64>,
}

impl Record {
    pub fn rows(&self) -> impl Iterator<Item = &Measurement> {
        self.workloads.iter().flat_map(|workload| &workload.rows)
    }

    /// Those that the reports show as rows of their own.
    pub fn shown_rows(&self) -> impl Iterator<Item = &Measurement> {
        self.rows().filter(|row| !matches!(row.variant.role, Role::Ceiling | Role::StartUp))
    }

    pub fn has_programs(&self) -> bool {
        self.rows().any(|row| row.variant.role == Role::OtherProcess)
    }

    /// The first wrong answer of each program that gave one, in words.
    pub fn wrong_answers(&self) -> Vec<String> {
        let mut reports = BTreeMap::new();
        for Measurement { variant, unfinished, .. } in self.rows() {
            if let Some(stopped @ Stopped { wrong_answer: Some(wrong), .. }) = unfinished {
                reports
                    .entry(&variant.program)
                    .or_insert_with(|| wrong.report(&variant.name, &stopped.when()));
            }
        }
        reports.into_values().collect()
    }

    /// Whether a row's program gave a wrong answer on any workload or number of threads.
    pub fn is_wrong(&self, row: &Measurement) -> bool {
        self.rows().any(|other| other.variant.program == row.variant.program && other.is_wrong())
    }

    pub fn measured_nothing(&self) -> bool {
        !self.rows().any(|row| row.variant.role == Role::Engine && !row.samples.is_empty())
    }

    pub fn is_experiment(&self) -> bool {
        self.workloads.iter().any(Workload::is_experiment)
    }
}

/// Whether the passes of a sample follow each other with no break. That takes enough boards to
/// keep the threads busy within one pass.
pub fn joins_passes(boards: u64, threads: usize) -> bool {
    boards >= 4 * threads as u64
}

impl Workload {
    /// Its title, or what sets it apart from the others of its run.
    pub fn label(&self) -> String {
        let size = self.size.map_or("mixed sizes".into(), |size| size.to_string());
        let depth = self.depth.map_or("any depth".into(), |depth| format!("depth {depth}"));
        self.title.clone().unwrap_or(format!("{size} at {depth}"))
    }

    /// The engines that ran it, in the order of their rows.
    pub fn engines(&self) -> Vec<Engine> {
        let engines = self.rows_in(&[Role::Engine]).map(|row| row.variant.techniques.engine);
        let mut engines = Vec::from_iter(engines);
        engines.dedup();
        engines
    }

    /// Whether it was run to set engines, or the settings of memoization, side by side.
    pub fn is_experiment(&self) -> bool {
        self.compares_memo || self.engines().len() > 1
    }

    /// How many times a pass of the engine on so many threads goes through the boards.
    pub fn scale(&self, threads: usize) -> u64 {
        if self.weak { threads as u64 } else { 1 }
    }

    pub fn row(&self, role: Role, threads: Option<usize>) -> Option<&Measurement> {
        self.rows.iter().find(|row| {
            row.variant.role == role && threads.is_none_or(|threads| threads == row.variant.threads)
        })
    }

    pub fn rows_in(&self, roles: &[Role]) -> impl Iterator<Item = &Measurement> {
        self.rows.iter().filter(|row| roles.contains(&row.variant.role))
    }
}

impl Signature {
    pub fn new(checksum: Option<String>, nodes: Option<u64>) -> Self {
        Self { checksum: checksum.unwrap_or(INCOMPLETE.into()), nodes }
    }

    pub fn is_complete(&self) -> bool {
        self.checksum != INCOMPLETE
    }

    /// `None` unless the engine finished every workload.
    pub fn of_all(workloads: &[Workload]) -> Option<Self> {
        let is_measured =
            |it: &Workload| it.rows_in(&[Role::Engine]).any(|row| row.unfinished.is_none());
        let signatures = workloads.iter().map(|workload| &workload.signature);
        workloads.iter().all(is_measured).then(|| Self {
            checksum: checksum(signatures.clone().map(|part| &part.checksum)),
            nodes: signatures.map(|part| part.nodes).sum(),
        })
    }
}
