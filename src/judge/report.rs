//! The verdict with its evidence. These fields are the JSON.

use super::export::Test;
use super::runner::TestRunner;
use super::verdict::Verdict;
use crate::game::picture::Picture;
use crate::system::process::Run;
use serde::Serialize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Serialize)]
pub struct Report {
    /// `None` if an interrupt came before any test had failed.
    pub verdict: Option<Verdict>,
    /// False after an interrupt.
    pub complete: bool,
    #[serde(flatten)]
    pub passed: PassedTests,
    pub time_limit_seconds: f64,
    pub memory_limit_bytes: u64,
    /// The language or standard that a source was built as.
    pub language: Option<String>,
    /// What is wrong, if it is not the algorithm.
    pub hint: Option<String>,
    /// That an accepted program came close to the limit, or that a wrong one is also slow.
    pub warning: Option<String>,
    /// What an accepted program was not tried on.
    pub note: Option<String>,
    /// The file that has the failing test, or else the slowest.
    pub saved: Option<PathBuf>,
    #[serde(flatten)]
    pub failure: Option<Evidence>,
}

impl Report {
    /// Accepted, on no test yet.
    pub fn under(time_limit: Duration, memory_limit: u64) -> Self {
        Self {
            verdict: Some(Verdict::Accepted),
            complete: true,
            passed: PassedTests::default(),
            time_limit_seconds: time_limit.as_secs_f64(),
            memory_limit_bytes: memory_limit,
            language: None,
            hint: None,
            warning: None,
            note: None,
            saved: None,
            failure: None,
        }
    }

    pub fn of(runner: &TestRunner) -> Self {
        let language = runner.program.built_as.clone();
        Self { language, ..Self::under(runner.time_limit, runner.memory_limit) }
    }
}

/// The tests that passed before the failure.
#[derive(Default, Serialize)]
pub struct PassedTests {
    #[serde(rename = "passed")]
    pub count: u64,
    pub slowest_seconds: f64,
    pub peak_memory_bytes: Option<u64>,
    #[serde(skip)]
    pub slowest: Option<Test>,
    #[serde(skip)]
    pub fastest: Option<Duration>,
}

impl PassedTests {
    pub fn add(&mut self, test: Test, run: &Run) {
        self.count += 1;
        self.fastest = Some(self.fastest.map_or(run.time(), |time| time.min(run.time())));
        self.peak_memory_bytes = self.peak_memory_bytes.max(run.peak_memory);
        if run.time().as_secs_f64() >= self.slowest_seconds {
            self.slowest_seconds = run.time().as_secs_f64();
            self.slowest = Some(test);
        }
    }
}

/// For a compile error, there is no board, and `actual` is what the compiler said.
#[derive(Default, Serialize)]
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub reason: Option<String>,
    pub stderr: String,
    /// The right moves.
    pub moves: Option<String>,
    pub likely_mistake: Option<String>,
    #[serde(skip)]
    pub explanation: Option<Explanation>,
}

/// Why a board's answer is what it is.
pub struct Explanation {
    pub sentence: String,
    /// The game that the sentence speaks of, each picture with its caption.
    pub frames: Vec<(String, Picture)>,
}
