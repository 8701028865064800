//! A row's samples, which of them count, and the time that they give.

use super::{Role, Variant};
use crate::bench::statistics::{Estimate, LEAST_SAMPLES};
use crate::game::Word;
use crate::text::{printable, units};
use serde::{Deserialize, Serialize};
use tiltbench_engine::search::trace::Trace;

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
    /// The processor's clock speed just after it.
    pub clock_hertz: Option<f64>,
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

    /// Its time in clock cycles, which a change of clock speed hardly moves.
    pub fn cycles(&self) -> Option<Estimate> {
        let cycles = self.kept().map(|it| Some(it.seconds * it.clock_hertz?));
        Estimate::fast_end(&cycles.collect::<Option<Vec<_>>>()?)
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
