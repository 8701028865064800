//! A benchmark's results, raw samples and all. This is the JSON file, and every report reads it.

use super::statistics::{Estimate, LEAST_SAMPLES};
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
    /// One start of either of those, on the smallest board.
    StartUp,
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
    /// The name of the search that runs. Another program has none.
    pub search: Option<String>,
    /// That search would do the same with the other setting of memoization, or any size of table.
    #[serde(default)]
    pub ignores_memo: bool,
    pub command: Option<Vec<String>>,
    /// A short name for the command, which its rows share.
    pub program: Option<String>,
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
    /// That of the fastest sample. It is drawn, and not saved.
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
    /// The time that a pass was allowed.
    pub limit_seconds: Option<f64>,
    /// Counted from 1. `None` for the warm-up.
    pub round: Option<usize>,
    #[serde(rename = "mistake")]
    pub wrong_answer: Option<Box<WrongAnswer>>,
}

impl Stopped {
    pub fn not_run(reason: Reason) -> Self {
        let (limit_seconds, round, wrong_answer) = (None, None, None);
        Self { reason, boards_done: 0, nodes: 0, seconds: 0.0, limit_seconds, round, wrong_answer }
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
        Self {
            name: name.into(),
            role,
            threads: 1,
            split: Split::Auto,
            techniques,
            search: None,
            ignores_memo: false,
            command: None,
            program: None,
            step: None,
        }
    }

    /// How many times it runs side by side.
    pub fn copies(&self) -> usize {
        if self.role == Role::Ceiling { self.threads } else { 1 }
    }

    /// Whether it is the row on one thread that `other`'s speed-up is taken over.
    pub fn is_sequential_of(&self, other: &Self) -> bool {
        let is_alike = match other.role {
            Role::OwnProcess | Role::OtherProcess => {
                self.role == other.role && self.program == other.program
            }
            Role::StartUp => false,
            Role::Naive => self.role == Role::Engine,
            Role::Engine | Role::Ceiling | Role::Ablation => {
                let Techniques { memo, table_size, .. } = self.techniques;
                let apart_from_memo = Techniques { memo, table_size, ..other.techniques };
                let theirs = if self.ignores_memo { apart_from_memo } else { other.techniques };
                self.role == Role::Engine && self.techniques == theirs
            }
        };
        self.threads == 1 && is_alike
    }

    /// What follows a program's name if it has a row for each number of threads.
    pub fn threads_suffix(&self) -> String {
        format!(", {}", units::counted(self.threads as u64, "thread"))
    }

    /// Its name, with a program's shortened.
    pub fn short_name(&self) -> String {
        let suffix = Some(self.threads_suffix()).filter(|suffix| self.name.ends_with(suffix));
        let short = self.program.as_ref().map(|it| format!("{it}{}", suffix.unwrap_or_default()));
        short.unwrap_or(self.name.clone())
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
    /// The time for which its threads had a core, and for which they were ready and had none.
    pub cpu_seconds: Option<f64>,
    pub waited_seconds: Option<f64>,
    /// The time that a write took to pass between two of its cores, just after it.
    pub core_latency_seconds: Option<f64>,
    /// Its threads, or the cores if those are fewer.
    #[serde(default)]
    pub cores_wanted: usize,
    /// The cores that other work took around that time.
    pub other_work_cores: Option<f64>,
    /// It lost cores to that work, and is set aside.
    #[serde(default)]
    pub disturbed: bool,
}

/// Whether too few are left to go by. On a busy machine, the few that slip between other work's
/// turns do not show the usual speed.
pub fn are_mostly_disturbed(samples: &[Sample]) -> bool {
    let left = samples.iter().filter(|sample| !sample.disturbed).count();
    4 * left < samples.len() || left < samples.len().div_ceil(2).min(LEAST_SAMPLES)
}

impl Measurement {
    /// The threads that had work, which may be fewer than the variant was given.
    pub fn threads_used(&self) -> usize {
        let used = self.samples.iter().filter_map(|sample| sample.threads_used).max();
        used.unwrap_or(self.variant.threads)
    }

    /// Its name, but with the threads that had work.
    pub fn label(&self) -> String {
        let Variant { threads, role, techniques, .. } = &self.variant;
        if *role != Role::Engine {
            return self.variant.short_name();
        }
        let engine = techniques.engine.word();
        let used = self.threads_used();
        let idle =
            if used < *threads { format!(" ({} unused)", threads - used) } else { String::new() };
        let used = units::counted(used as u64, "thread");
        format!("{engine}, {used}{idle}{}", self.variant.suffix(true))
    }

    pub fn is_disturbed(&self) -> bool {
        are_mostly_disturbed(&self.samples)
    }

    /// The samples that count: the undisturbed ones, or all if the whole row is disturbed.
    pub fn kept(&self) -> impl Iterator<Item = &Sample> {
        let keeps_all = self.is_disturbed();
        self.samples.iter().filter(move |sample| keeps_all || !sample.disturbed)
    }

    /// Of a pass. `None` if it did not finish.
    pub fn time(&self) -> Option<Estimate> {
        Estimate::fast_end(&self.times())
    }

    /// The same, unless it is disturbed. Every ratio and score is made of these.
    pub fn trusted_time(&self) -> Option<Estimate> {
        self.time().filter(|_| !self.is_disturbed())
    }

    pub fn seconds(&self) -> Option<f64> {
        self.time().map(|time| time.median)
    }

    /// The median of those of the samples at its fast end.
    pub fn core_latency(&self) -> Option<f64> {
        let time = self.time()?;
        let fast = self.kept().filter(|sample| sample.seconds <= time.median);
        let mut latencies = Vec::from_iter(fast.filter_map(|sample| sample.core_latency_seconds));
        latencies.sort_by(f64::total_cmp);
        latencies.get(latencies.len() / 2).copied()
    }

    /// The sample nearest to its time, which gives the counts that stand beside that.
    pub fn typical(&self) -> Option<&Sample> {
        let seconds = self.seconds()?;
        let distance = |sample: &Sample| (sample.seconds - seconds).abs();
        self.kept().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub fn is_wrong(&self) -> bool {
        let reason = self.unfinished.as_ref().map(|stopped| stopped.reason);
        reason == Some(Reason::Wrong) && self.variant.role != Role::StartUp
    }

    pub fn times(&self) -> Vec<f64> {
        self.kept().map(|sample| sample.seconds).collect()
    }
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
