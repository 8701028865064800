//! Timing the program on one board, and holding it to the right answer.

use super::ranking::Timing;
use crate::judge::analysis::report_failure;
use crate::judge::case::Case;
use crate::judge::report::{PassedTests, Report};
use crate::judge::runner::{Attempt, TestRunner};
use crate::judge::verdict::{self, Verdict};
use crate::system::failure::Outcome;
use crate::system::interrupt;
use crate::system::process::Run;
use crate::system::stopwatch::Stopwatch;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// A run is stopped after twice the limit, but no sooner than this.
const LEAST_RUN_TIME: Duration = Duration::from_secs(10);
/// A program that worked for less than one part in this many of a run was waiting.
const IDLE: u32 = 20;

pub enum Measured {
    Timed(Timing),
    /// The hunt ended during the run, which had lasted this long.
    CutShort(Timing),
}

pub struct Timer<'a> {
    pub runner: TestRunner<'a>,
    time: Duration,
    clock: Stopwatch,
    /// A run is stopped after this long.
    longest: Duration,
    /// A run that takes longer than this is a failure.
    allowed: Duration,
    passed: Mutex<PassedTests>,
    /// The first failure, the program's or ours. No run starts after it.
    halt: OnceLock<Outcome<(Case, Attempt)>>,
}

impl<'a> Timer<'a> {
    /// No run goes on past `time` from now.
    pub fn new(runner: TestRunner<'a>, time: Duration) -> Self {
        Self {
            runner,
            time,
            clock: Stopwatch::start(),
            longest: LEAST_RUN_TIME.max(runner.time_limit.saturating_mul(2)),
            allowed: Duration::MAX,
            passed: Mutex::default(),
            halt: OnceLock::new(),
        }
    }

    /// From now on, a run that is well over the time limit counts as a failure.
    pub fn end_at_time_limit(&mut self) {
        // Our other runs may have slowed one that is only just over it.
        self.allowed = self.runner.time_limit.mul_f64(1.25);
        self.longest = self.runner.time_limit.saturating_mul(2);
    }

    pub fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.clock.elapsed())
    }

    pub fn is_halted(&self) -> bool {
        self.halt.get().is_some() || interrupt::requested() || self.time_left().is_zero()
    }

    /// `None` if the hunt is at an end, because of this run or before it.
    pub fn measure(&self, board: &str) -> Option<Measured> {
        if self.is_halted() {
            return None;
        }
        let time = self.longest.min(self.time_left());
        let ran = Case::new(self.runner.judge, board)
            .and_then(|case| Ok((self.runner.run(&case, time)?, case)));
        let (run, case) = ran.map_err(|failure| drop(self.halt.set(Err(failure)))).ok()?;
        // However late an answer comes, it must be right.
        match verdict::of_run(self.runner.judge, &case, &run, self.allowed) {
            (Verdict::Accepted, _) => {
                self.passed.lock().unwrap_or_else(PoisonError::into_inner).add(case.test, &run);
                Some(Measured::Timed(Timing { seconds: run.time().as_secs_f64(), finished: true }))
            }
            (Verdict::TimeLimit, _) if run.time() <= self.allowed => {
                let timing = self.timing_of_stopped(&run);
                let is_whole = run.wall_time >= self.longest;
                Some(if is_whole { Measured::Timed(timing) } else { Measured::CutShort(timing) })
            }
            (verdict, reason) => {
                let attempt = Attempt { verdict, reason, run };
                drop(self.halt.set(Ok((case, attempt))));
                None
            }
        }
    }

    /// `None` also for a run that was cut short.
    pub fn time_fully(&self, board: &str) -> Option<Timing> {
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

    pub fn take_failing_board(&mut self) -> Outcome<Option<String>> {
        Ok(self.halt.take().transpose()?.map(|(case, _)| case.test.input))
    }

    /// The judge's report, if the program has failed in some other way than by being slow.
    pub fn take_fault(&mut self) -> Outcome<Option<Report>> {
        let Some((case, attempt)) = self.halt.take().transpose()? else { return Ok(None) };
        // Under the true limit, a late wrong answer would be stopped before it came.
        let time_limit = self.runner.time_limit.max(2 * attempt.run.wall_time);
        let report = report_failure(&TestRunner { time_limit, ..self.runner }, case, attempt)?;
        let passed = std::mem::take(self.passed.get_mut().unwrap_or_else(PoisonError::into_inner));
        let time_limit_seconds = self.runner.time_limit.as_secs_f64();
        Ok(Some(Report { passed, time_limit_seconds, complete: !interrupt::requested(), ..report }))
    }
}
