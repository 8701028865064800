//! Running a program on many cases.

use super::case::{Case, Explain};
use super::suite::Suite;
use super::toolchain::{Program, Runtime, STACK};
use super::verdict::{self, Verdict};
use crate::game::Problem;
use crate::system::failure::Outcome;
use crate::system::process::{Limits, Run, Termination};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

/// The problems' own, before any allowance.
pub const MEMORY_LIMIT: u64 = 512 << 20;
pub const OUTPUT_LIMIT: usize = 1 << 20;
/// A program that got a smaller share of a core than one in this many was idle, not crowded out,
/// unless it was seen to want one.
const MOST_CROWDING: f64 = 20.0;
const LONGEST_STRETCH: f64 = 100.0;

/// One case, run and judged.
pub struct Attempt {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub run: Run,
}

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub jobs: usize,
    /// Runs so far, for the progress line.
    pub runs: &'a AtomicU64,
}

impl<'a> Runner<'a> {
    /// One run at a time, under a judged problem's limits with the language's allowances.
    pub fn new<B: Suite>(program: &'a Program, problem: Problem, runs: &'a AtomicU64) -> Self {
        let compiled = problem.time_limit.expect("only the judge's problems have limits");
        let least = match program.runtime() {
            Runtime::Jvm => B::least_jvm_time(problem),
            Runtime::Native | Runtime::Interpreter => Duration::ZERO,
        };
        let time_limit = program.time_limit(compiled).max(least);
        Self {
            program,
            time_limit,
            memory_limit: program.memory_limit(MEMORY_LIMIT),
            jobs: 1,
            runs,
        }
    }

    /// Runs a case once.
    pub fn try_case<B: Explain>(&self, case: &Case<B>) -> Outcome<Attempt> {
        self.try_slowed(case, 1.0)
    }

    fn try_slowed<B: Explain>(&self, case: &Case<B>, crowding: f64) -> Outcome<Attempt> {
        // The verdict goes by processor time; this only ends a program that sleeps or loops.
        let seconds = 1.5 * crowding * self.time_limit.as_secs_f64();
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let limits =
            Limits { time, memory: self.memory_limit, output: OUTPUT_LIMIT, stack: Some(STACK) };
        let run = self.program.run(&case.test.input, limits)?;
        let (verdict, reason) = verdict::of_run(case, &run, self.time_limit);
        self.runs.fetch_add(1, Relaxed);
        Ok(Attempt { verdict, reason, run })
    }

    /// If a time-out may be the machine's fault, by what factor to stretch the clock for a new run.
    fn doubt(&self, Attempt { verdict, run, .. }: &Attempt) -> Option<f64> {
        if run.termination == Termination::OutOfTime && run.processor_time <= self.time_limit {
            let crowding = run.wall_time.div_duration_f64(run.processor_time);
            let was_crowded = run.wanted_core || crowding < MOST_CROWDING;
            return Some(if was_crowded { crowding.min(LONGEST_STRETCH) } else { 1.0 });
        }
        // Our other runs may have slowed it.
        (*verdict == Verdict::TimeLimit && self.jobs > 1).then_some(1.0)
    }

    /// Tries the cases, several at a time, and returns the attempts in order, up to the first
    /// failure. No run starts after the deadline.
    pub fn try_all<B: Explain>(
        &self,
        cases: &[Case<B>],
        deadline: Option<Instant>,
    ) -> Outcome<Vec<Attempt>> {
        self.try_until(cases, deadline, |verdict| verdict != Verdict::Accepted)
    }

    /// As [`Self::try_all`], up to the first verdict that `is_last`.
    pub fn try_until<B: Explain>(
        &self,
        cases: &[Case<B>],
        deadline: Option<Instant>,
        is_last: impl Fn(Verdict) -> bool + Sync,
    ) -> Outcome<Vec<Attempt>> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(cases.len());
        let machine = RwLock::new(());
        let attempts = Mutex::new(Vec::new());
        let work = || {
            while deadline.is_none_or(|deadline| Instant::now() < deadline) {
                let number = next.fetch_add(1, Relaxed);
                let is_wanted = || number < end.load(Relaxed);
                let shared = machine.read();
                if !is_wanted() {
                    break;
                }
                let mut attempt = self.try_case(&cases[number]);
                drop(shared);
                let doubt = attempt.as_ref().ok().and_then(|attempt| self.doubt(attempt));
                let _alone = doubt.map(|_| machine.write());
                if let Some(crowding) = doubt.filter(|_| is_wanted()) {
                    attempt = self.try_slowed(&cases[number], crowding);
                }
                if attempt.as_ref().map_or(true, |attempt| is_last(attempt.verdict)) {
                    end.fetch_min(number + 1, Relaxed);
                }
                attempts.lock().unwrap_or_else(PoisonError::into_inner).push((number, attempt));
            }
        };
        std::thread::scope(|scope| {
            (1..self.jobs.min(cases.len()))
                .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let mut attempts = attempts.into_inner().unwrap_or_else(PoisonError::into_inner);
        attempts.sort_by_key(|&(number, _)| number);
        attempts.into_iter().take(end.into_inner()).map(|(_, attempt)| attempt).collect()
    }
}
