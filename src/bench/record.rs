//! A benchmark's results, raw samples and all. This is the JSON file, and every report reads it.

use super::statistics::Estimate;
use crate::game::saved_techniques;
use crate::game::{Size, Word, by_word};
use crate::text::{checksum, printable, units};
use crate::{Engine, Split};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tiltbench_engine::search::Techniques;
use tiltbench_engine::search::trace::Trace;

pub const KIND: &str = "bench";
/// Earlier versions lack some of the fields that are optional or have a default.
pub const FORMAT_VERSION: u64 = 3;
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
    pub seed: u64,
    pub machine: Machine,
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
    pub single: Option<f64>,
    pub single_interval: Option<[f64; 2]>,
    /// On this many threads.
    pub threads: usize,
    pub multi: Option<f64>,
    pub multi_interval: Option<[f64; 2]>,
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
    /// A short name that is the same in every release.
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

/// Why a variant runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Naive,
    /// The fast engine with some techniques left out.
    Ablation,
    /// The engine under test.
    Engine,
    /// Independent copies of the whole workload, one for each thread.
    Ceiling,
    /// This program, as a process for each board.
    OwnProcess,
    /// Another program, as a process for each board.
    OtherProcess,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    /// What `compare` pairs rows by. It says what was asked for; [`Measurement::label`] says what ran.
    pub name: String,
    pub role: Role,
    pub threads: usize,
    #[serde(with = "by_word")]
    pub split: Split,
    #[serde(with = "saved_techniques")]
    pub techniques: Techniques,
    pub command: Option<Vec<String>>,
    /// In an ablation, what it adds to the variant before it.
    pub step: Option<String>,
}

/// A variant's samples on one workload: a row of the reports.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub variant: Variant,
    /// Why it has no samples.
    pub unfinished: Option<Stopped>,
    /// One for each round, in order.
    pub samples: Vec<Sample>,
    /// That of the last sample. It is drawn, and not saved.
    #[serde(skip)]
    pub timeline: Option<Trace>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stopped {
    pub reason: Reason,
    /// What it did get through, if it was stopped.
    pub boards_done: u64,
    pub nodes: u64,
    /// Zero if it was not run, because the reason was known.
    pub seconds: f64,
    /// Counted from 1. `None` for the warm-up.
    pub round: Option<usize>,
    #[serde(rename = "mistake")]
    pub wrong_answer: Option<WrongAnswer>,
}

impl Stopped {
    pub fn not_run(reason: Reason) -> Self {
        Self { reason, boards_done: 0, nodes: 0, seconds: 0.0, round: None, wrong_answer: None }
    }

    pub fn when(&self) -> String {
        self.round.map_or("in the warm-up".into(), |round| format!("in round {round}"))
    }

    pub fn was_run(&self) -> bool {
        self.seconds > 0.0
    }
}

/// A board on which a variant did not give the others' answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct WrongAnswer {
    pub board: String,
    pub gave: String,
    pub answer: Option<i64>,
}

impl WrongAnswer {
    pub fn report(&self, name: &str, when: &str) -> String {
        let Self { board, gave, answer } = self;
        let others =
            answer.map_or(String::new(), |answer| format!(" has the answer {answer}, but"));
        let subject = if answer.is_some() { "This board" } else { "On this board," };
        printable(&format!(
            "The answers disagree {when}. {subject}{others} {name} gives {gave}:\n{board}"
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    #[serde(rename = "too slow")]
    TooSlow,
    #[serde(rename = "out of memory")]
    OutOfMemory,
    #[serde(rename = "would never end with no depth limit")]
    Endless,
    #[serde(rename = "wrong")]
    Wrong,
    #[serde(rename = "threads refused")]
    ThreadsRefused,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::TooSlow => "too slow",
            Self::OutOfMemory => "out of memory",
            Self::Endless => "endless",
            Self::Wrong => "wrong",
            Self::ThreadsRefused => "threads refused",
        }
    }
}

impl Variant {
    /// On one thread of this process.
    pub fn new(name: &str, role: Role, techniques: Techniques) -> Self {
        let split = Split::Auto;
        Self { name: name.into(), role, threads: 1, split, techniques, command: None, step: None }
    }

    /// How many times it runs side by side.
    pub fn copies(&self) -> usize {
        if self.role == Role::Ceiling { self.threads } else { 1 }
    }

    /// Whether it is the engine on one thread that `other`'s speed-up is taken over.
    pub fn is_sequential_of(&self, other: &Self) -> bool {
        self.role == Role::Engine
            && self.threads == 1
            && (other.role == Role::Naive || self.techniques == other.techniques)
    }

    /// Its split and its table's size, unless they are the usual ones, each after a comma.
    pub fn suffix(&self, with_memo: bool) -> String {
        let split = (self.split != Split::Auto).then(|| format!(", {}", self.split.word()));
        let table =
            self.techniques.table_size.map(|size| format!(", {} table", units::bytes(size)));
        let memo = (with_memo && !self.techniques.memo).then(|| ", no memo".into());
        split.into_iter().chain(table).chain(memo).collect()
    }
}

/// One pass over a workload, or the mean of several back to back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub seconds: f64,
    #[serde(default)]
    pub passes: u32,
    /// In a burn-in, the time from its start to this sample's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_seconds: Option<f64>,
    /// The most threads that had work in one of the passes.
    pub threads_used: Option<usize>,
    pub nodes: u64,
    pub table_probes: u64,
    pub table_hits: u64,
    pub nodes_by_thread: Vec<u64>,
    pub peak_memory_bytes: u64,
    /// The time in which each thread had a task, added up, and the part when only one could have.
    pub busy_seconds: Option<f64>,
    pub serial_seconds: Option<f64>,
    /// The speed of a fixed loop around this sample, in millions of steps a second.
    pub machine_speed_mops: f64,
}

impl Measurement {
    /// The threads that had work, which may be fewer than the variant was given.
    pub fn threads_used(&self) -> usize {
        let used = self.samples.iter().filter_map(|sample| sample.threads_used).max();
        used.unwrap_or(self.variant.threads)
    }

    /// Its name, but with the threads that had work.
    pub fn label(&self) -> String {
        let Variant { name, threads, role, techniques, .. } = &self.variant;
        if *role != Role::Engine {
            return name.clone();
        }
        let engine = if techniques.engine == Engine::Naive { "naive " } else { "" };
        let used = self.threads_used();
        let idle =
            if used < *threads { format!(" ({} unused)", threads - used) } else { String::new() };
        let used = units::counted(used as u64, "thread");
        format!("{engine}{used}{idle}{}", self.variant.suffix(true))
    }

    pub fn median_seconds(&self) -> Option<f64> {
        Estimate::of(&self.times()).map(|time| time.median)
    }

    pub fn is_wrong(&self) -> bool {
        self.unfinished.as_ref().is_some_and(|stopped| stopped.reason == Reason::Wrong)
    }

    pub fn times(&self) -> Vec<f64> {
        self.samples.iter().map(|sample| sample.seconds).collect()
    }
}

impl Record {
    pub fn rows(&self) -> impl Iterator<Item = &Measurement> {
        self.workloads.iter().flat_map(|workload| &workload.rows)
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
                    .entry(&variant.name)
                    .or_insert_with(|| wrong.report(&variant.name, &stopped.when()));
            }
        }
        reports.into_values().collect()
    }

    pub fn is_wrong(&self, name: &str) -> bool {
        self.rows().any(|row| row.variant.name == name && row.is_wrong())
    }

    pub fn measured_nothing(&self) -> bool {
        !self.rows().any(|row| row.variant.role == Role::Engine && !row.samples.is_empty())
    }

    pub fn compares_memo(&self) -> bool {
        self.workloads.iter().any(Workload::compares_memo)
    }
}

impl Workload {
    /// Its title, or what sets it apart from the others of its run.
    pub fn label(&self) -> String {
        let size = self.size.map_or("mixed sizes".into(), |size| size.to_string());
        let depth = self.depth.map_or("any depth".into(), |depth| format!("depth {depth}"));
        self.title.clone().unwrap_or(format!("{size} at {depth}"))
    }

    /// Whether the engine ran it both with and without memoization.
    pub fn compares_memo(&self) -> bool {
        let has =
            |memo| self.rows_in(&[Role::Engine]).any(|row| row.variant.techniques.memo == memo);
        has(true) && has(false)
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
