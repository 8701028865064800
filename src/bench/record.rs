//! A benchmark's results, raw samples and all. This is the JSON file, and every report reads it.

use crate::Split;
use crate::game::saved_techniques;
use crate::game::{Size, Word, by_word};
use crate::text::{checksum, printable, units};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tiltbench_engine::search::Techniques;
use tiltbench_engine::search::trace::Trace;

pub const KIND: &str = "bench";
/// Version 1 lacks the fields that are optional or have a default.
pub const FORMAT_VERSION: u64 = 2;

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
    pub signature: Signature,
    /// That of the standard workloads.
    pub class: Option<String>,
    pub score: Option<Score>,
    /// Workloads are missing.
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
    /// Those of the whole machine.
    pub physical_cores: Option<usize>,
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
    pub rows: Vec<Row>,
    #[serde(default)]
    pub projected: Vec<Projected>,
}

/// The processor times of a pass with threads that need not have had a core each.
#[derive(Clone, Serialize, Deserialize)]
pub struct Projected {
    pub threads: usize,
    pub work_seconds: f64,
    /// The longest chain of tasks in which each had to wait for the one before.
    pub span_seconds: f64,
    /// The work beside which no other could run.
    pub serial_seconds: f64,
    pub nodes: u64,
}

/// Why a contestant runs.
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
pub struct Contestant {
    pub name: String,
    pub role: Role,
    pub threads: usize,
    #[serde(with = "by_word")]
    pub split: Split,
    #[serde(with = "saved_techniques")]
    pub techniques: Techniques,
    pub command: Option<Vec<String>>,
    /// In an ablation, what it adds to the contestant before it.
    pub step: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    #[serde(flatten)]
    pub contestant: Contestant,
    /// Why it has no samples.
    pub unfinished: Option<Unfinished>,
    /// One for each round, in order.
    pub samples: Vec<Sample>,
    /// That of the last sample. It is drawn, and not saved.
    #[serde(skip)]
    pub timeline: Option<Trace>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unfinished {
    pub reason: Reason,
    /// What it did get through, if it was stopped.
    pub boards_done: u64,
    pub nodes: u64,
    /// Zero if it was not run, because the reason was known.
    pub seconds: f64,
    pub mistake: Option<Mistake>,
}

impl Unfinished {
    pub fn not_run(reason: Reason) -> Self {
        Self { reason, boards_done: 0, nodes: 0, seconds: 0.0, mistake: None }
    }

    pub fn was_run(&self) -> bool {
        self.seconds > 0.0
    }
}

/// A board on which a contestant did not give the others' answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mistake {
    pub board: String,
    pub gave: String,
    pub answer: Option<i64>,
}

impl Mistake {
    pub fn report(&self, name: &str) -> String {
        let Self { board, gave, answer } = self;
        let others =
            answer.map_or(String::new(), |answer| format!(" has the answer {answer}, but"));
        let subject = if answer.is_some() { "This board" } else { "On this board," };
        printable(&format!("The answers disagree. {subject}{others} {name} gives {gave}:\n{board}"))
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
}

impl Reason {
    pub fn brief(self) -> &'static str {
        match self {
            Self::TooSlow => "too slow",
            Self::OutOfMemory => "out of memory",
            Self::Endless => "endless",
            Self::Wrong => "wrong",
        }
    }

    pub fn in_full(self) -> &'static str {
        if self == Self::Endless { "would never end with no depth limit" } else { self.brief() }
    }
}

impl Contestant {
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
            && (other.role == Role::Naive || self.has_table_of(other))
    }

    pub fn has_table_of(&self, other: &Self) -> bool {
        self.techniques.table_size == other.techniques.table_size
    }

    /// How many threads it has, and what else is unusual about it.
    pub fn sharing(&self) -> String {
        match self.threads {
            1 => format!("sequential{}", self.suffix()),
            threads => format!("{threads} threads{}", self.suffix()),
        }
    }

    /// Its split and its table's size, unless they are the usual ones.
    pub fn suffix(&self) -> String {
        let split = (self.split != Split::Auto).then(|| format!(", {}", self.split.word()));
        let table =
            self.techniques.table_size.map(|size| format!(", {} table", units::bytes(size)));
        split.into_iter().chain(table).collect()
    }
}

/// One pass over a workload, or the mean of several back to back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub seconds: f64,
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

impl Row {
    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    pub fn times(&self) -> Vec<f64> {
        self.samples.iter().map(|sample| sample.seconds).collect()
    }
}

impl Record {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.workloads.iter().flat_map(|workload| &workload.rows)
    }

    pub fn has_rivals(&self) -> bool {
        self.rows().any(|row| row.contestant.role == Role::OtherProcess)
    }

    /// The first of each contestant that made one, with its name.
    pub fn mistakes(&self) -> Vec<(&str, &Mistake)> {
        let mut all: Vec<_> = self
            .rows()
            .filter_map(|row| {
                Some((&row.contestant.name[..], row.unfinished.as_ref()?.mistake.as_ref()?))
            })
            .collect();
        all.sort_by_key(|&(name, _)| name);
        all.dedup_by_key(|&mut (name, _)| name);
        all
    }

    pub fn is_wrong(&self, name: &str) -> bool {
        self.mistakes().iter().any(|&(wrong, _)| wrong == name)
    }
}

impl Workload {
    /// Its title, or what sets it apart from the others of its run.
    pub fn label(&self) -> String {
        let size = self.size.map_or("mixed sizes".into(), |size| size.to_string());
        let depth = self.depth.map_or("any depth".into(), |depth| format!("depth {depth}"));
        self.title.clone().unwrap_or(format!("{size} at {depth}"))
    }

    /// How many times a pass of the engine on so many threads goes through the boards.
    pub fn scale(&self, threads: usize) -> u64 {
        if self.weak { threads as u64 } else { 1 }
    }

    pub fn row(&self, role: Role, threads: Option<usize>) -> Option<&Row> {
        self.rows.iter().find(|row| {
            row.contestant.role == role
                && threads.is_none_or(|threads| threads == row.contestant.threads)
        })
    }

    pub fn rows_in(&self, roles: &[Role]) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| roles.contains(&row.contestant.role))
    }
}

impl Signature {
    pub fn new(checksum: Option<String>, nodes: Option<u64>) -> Self {
        Self { checksum: checksum.unwrap_or(INCOMPLETE.into()), nodes }
    }

    pub fn is_complete(&self) -> bool {
        self.checksum != INCOMPLETE
    }

    pub fn of_all(workloads: &[Workload]) -> Self {
        let signatures = workloads.iter().map(|workload| &workload.signature);
        Self {
            checksum: checksum(signatures.clone().map(|part| &part.checksum)),
            nodes: signatures.map(|part| part.nodes).sum(),
        }
    }
}
