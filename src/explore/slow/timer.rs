//! Timing the program on one board, and holding it to the right answer.

use super::pool::Timing;
use crate::game::Problem;
use crate::judge::case::Case;
use crate::judge::judging::Judgeable;
use crate::judge::post_mortem::report_failure;
use crate::judge::report::{Passed, Report};
use crate::judge::runner::{Attempt, OUTPUT_LIMIT, Runner};
use crate::judge::toolchain::STACK;
use crate::judge::verdict::{self, Verdict};
use crate::system::failure::Outcome;
use crate::system::interrupt;
use crate::system::process::{Limits, Run};
use crate::system::stopwatch::Stopwatch;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// A run is stopped after twice the limit, but no sooner than this.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);
/// A program that worked for less than one part in this many of a run was waiting.
const IDLE: u32 = 20;

pub enum Measured {
    Timed(Timing),
    /// The hunt ended during the run, which had lasted this long.
    CutShort(Timing),
}

struct Fault<B> {
    case: Case<B>,
    attempt: Attempt,
}

pub struct Timer<'a, B> {
    pub runner: Runner<'a>,
    problem: Problem,
    time: Duration,
    clock: Stopwatch,
    passed: Mutex<Passed>,
    /// The first failure, the program's or ours. No run starts after it.
    halt: OnceLock<Outcome<Fault<B>>>,
}

impl<'a, B: Judgeable> Timer<'a, B> {
    /// No run goes on past `time` from now.
    pub fn new(problem: Problem, runner: Runner<'a>, time: Duration) -> Self {
        let clock = Stopwatch::start();
        Self { runner, problem, time, clock, passed: Mutex::default(), halt: OnceLock::new() }
    }

    pub fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.clock.elapsed())
    }

    pub fn is_halted(&self) -> bool {
        self.halt.get().is_some() || interrupt::requested() || self.time_left().is_zero()
    }

    /// `None` if the hunt is at an end, because of this run or before it.
    pub fn measure(&self, board: &B) -> Option<Measured> {
        if self.is_halted() {
            return None;
        }
        let patience = LEAST_PATIENCE.max(2 * self.runner.time_limit);
        let ran = Case::new(self.problem, board.clone()).and_then(|case| {
            let Runner { program, memory_limit: memory, .. } = self.runner;
            let time = patience.min(self.time_left());
            let limits = Limits { time, memory, output: OUTPUT_LIMIT, stack: Some(STACK) };
            Ok((program.run(&case.test.input, limits)?, case))
        });
        let (run, case) = ran.map_err(|failure| drop(self.halt.set(Err(failure)))).ok()?;
        self.runner.runs.fetch_add(1, Relaxed);
        // However late an answer comes, it must be right.
        match verdict::of_run(&case, &run, Duration::MAX) {
            (Verdict::Accepted, _) => {
                self.passed.lock().unwrap_or_else(PoisonError::into_inner).add(case.test, &run);
                Some(Measured::Timed(Timing { seconds: run.time().as_secs_f64(), finished: true }))
            }
            (Verdict::TimeLimit, _) if run.wall_time >= patience => {
                Some(Measured::Timed(self.timing_of_stopped(&run)))
            }
            (Verdict::TimeLimit, _) => Some(Measured::CutShort(self.timing_of_stopped(&run))),
            (verdict, reason) => {
                let attempt = Attempt { verdict, reason, run };
                drop(self.halt.set(Ok(Fault { case, attempt })));
                None
            }
        }
    }

    /// `None` also for a run that was cut short.
    pub fn time_fully(&self, board: &B) -> Option<Timing> {
        match self.measure(board)? {
            Measured::Timed(timing) => Some(timing),
            Measured::CutShort(_) => None,
        }
    }

    /// A program that hangs without working would time out too, so there the waiting counts.
    fn timing_of_stopped(&self, run: &Run) -> Timing {
        let is_idle = run.processor_time < run.wall_time / IDLE;
        let hangs = is_idle && run.wall_time > self.runner.time_limit;
        let time = if hangs { run.wall_time } else { run.time() };
        Timing { seconds: time.as_secs_f64(), finished: false }
    }

    /// The judge's report, if the program has failed in some other way than by being slow.
    pub fn take_fault(&mut self) -> Outcome<Option<Report>> {
        let Some(Fault { case, attempt }) = self.halt.take().transpose()? else { return Ok(None) };
        // Under the true limit, a late wrong answer would come back as a time-out.
        let time_limit = self.runner.time_limit.max(2 * attempt.run.wall_time);
        let report = report_failure(&Runner { time_limit, ..self.runner }, case, attempt)?;
        let passed = std::mem::take(self.passed.get_mut().unwrap_or_else(PoisonError::into_inner));
        let time_limit_seconds = self.runner.time_limit.as_secs_f64();
        Ok(Some(Report { passed, time_limit_seconds, ..report }))
    }
}
