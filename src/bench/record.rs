//! A benchmark's results, raw samples and all. This is the JSON file, and every report reads it.

use crate::Split;
use crate::problem::{Named, Size, Techniques, by_word};
use crate::text::checksum;
use serde::{Deserialize, Serialize};

pub const KIND: &str = "bench";
pub const FORMAT_VERSION: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub kind: String,
    pub format_version: u64,
    pub version: String,
    pub invocation: Vec<String>,
    pub seed: u64,
    pub machine: Machine,
    pub signature: Signature,
    pub workloads: Vec<Workload>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub os: String,
    pub arch: String,
    pub kernel: String,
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
    pub puzzle: String,
    /// `solve` or `count`.
    pub task: String,
    /// `None` if the boards differ in size.
    pub size: Option<Size>,
    /// `None` for no limit.
    pub depth: Option<u64>,
    pub boards: u64,
    /// Of the boards themselves.
    pub input_checksum: String,
    pub signature: Signature,
    pub rows: Vec<Row>,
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
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unfinished {
    pub reason: Reason,
    /// What it did get through, if it was stopped.
    pub boards_done: u64,
    pub nodes: u64,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    #[serde(rename = "too slow")]
    TooSlow,
    #[serde(rename = "out of memory")]
    OutOfMemory,
    #[serde(rename = "would never end with no depth limit")]
    Endless,
}

impl Reason {
    pub fn brief(self) -> &'static str {
        match self {
            Self::TooSlow => "too slow",
            Self::OutOfMemory => "out of memory",
            Self::Endless => "endless",
        }
    }

    pub fn in_full(self) -> &'static str {
        if self == Self::Endless { "would never end with no depth limit" } else { self.brief() }
    }
}

impl Contestant {
    /// How many threads it has and, unless that is the usual way, how they divide the work.
    pub fn sharing(&self) -> String {
        match self.threads {
            1 => "sequential".into(),
            threads => format!("{threads} threads{}", self.split_suffix()),
        }
    }

    pub fn split_suffix(&self) -> String {
        if self.split == Split::Auto { String::new() } else { format!(", {}", self.split.word()) }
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
    /// The speed of a fixed loop around this sample, in millions of steps a second.
    pub machine_speed_mops: f64,
}

impl Row {
    pub fn times(&self) -> Vec<f64> {
        self.samples.iter().map(|sample| sample.seconds).collect()
    }
}

impl Signature {
    pub fn of_all(workloads: &[Workload]) -> Self {
        let signatures = workloads.iter().map(|workload| &workload.signature);
        Self {
            checksum: checksum(signatures.clone().map(|part| &part.checksum)),
            nodes: signatures.map(|part| part.nodes).sum(),
        }
    }
}
