//! Running a program on many cases.

use super::Judge;
use super::case::Case;
use super::verdict::{self, Verdict};
use crate::programs::{Parameters, Program, Runtime, STACK};
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use crate::system::process::{Limits, Run, Termination};
use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

/// The problems' own, before any allowance.
pub const MEMORY_LIMIT: u64 = 512 << 20;
pub const OUTPUT_LIMIT: usize = 1 << 20;
/// A program that ran for less than one part in this many of its wall time was idle, unless it
/// was seen waiting for a core.
const MOST_CROWDING: f64 = 20.0;
const LONGEST_STRETCH: f64 = 100.0;

/// One case, run and judged.
pub struct Attempt {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub run: Run,
}

#[derive(Clone, Copy)]
pub struct TestRunner<'a> {
    pub judge: &'a dyn Judge,
    pub program: &'a Program,
    /// Each of its threads runs one test at a time.
    pub pool: &'a Pool,
    pub time_limit: Duration,
    pub memory_limit: u64,
    /// Runs so far, for the progress line.
    pub runs: &'a AtomicU64,
}

impl<'a> TestRunner<'a> {
    /// Under the problem's limits, with the language's allowances.
    pub fn new(
        judge: &'a dyn Judge,
        program: &'a Program,
        pool: &'a Pool,
        runs: &'a AtomicU64,
    ) -> Self {
        let compiled = judge.problem().time_limit.expect("only the judge's problems have limits");
        let least = match program.runtime() {
            Runtime::VirtualMachine => judge.least_virtual_machine_time(),
            Runtime::Native | Runtime::Interpreter => Duration::ZERO,
        };
        let time_limit = program.time_limit(compiled).max(least);
        let memory_limit = program.memory_limit(MEMORY_LIMIT);
        Self { judge, program, pool, time_limit, memory_limit, runs }
    }

    /// Runs the program on a case, and stops it after so much wall time or at an interrupt.
    pub fn run(&self, case: &Case, time: Duration) -> Outcome<Run> {
        let limits =
            Limits { time, memory: self.memory_limit, output: OUTPUT_LIMIT, stack: Some(STACK) };
        let parameters =
            Parameters { threads: self.pool.threads(), depth: self.judge.problem().depth };
        let run = self.program.run_as_judged(case.board(), limits, parameters)?;
        self.runs.fetch_add(1, Relaxed);
        Ok(run)
    }

    /// Runs a case once.
    pub fn try_case(&self, case: &Case) -> Outcome<Attempt> {
        self.try_stretched(case, 1.0)
    }

    /// Whether the program computes for longer than this on a case. `None` if it neither does that
    /// nor ends in the usual way.
    pub fn takes_over(&self, time_limit: Duration, case: &Case) -> Outcome<Option<bool>> {
        let cases = std::slice::from_ref(case);
        let attempts = Self { time_limit, ..*self }.try_until(cases, None, &|_| true)?;
        let verdict = |Attempt { run, .. }: &Attempt| {
            let is_over = run.time() > time_limit;
            (is_over || run.succeeded()).then_some(is_over)
        };
        Ok(attempts.first().and_then(verdict))
    }

    fn try_stretched(&self, case: &Case, stretch: f64) -> Outcome<Attempt> {
        // The verdict goes by processor time; this only ends a program that sleeps or loops.
        let seconds = 1.5 * stretch * self.time_limit.as_secs_f64();
        let run = self.run(case, Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))?;
        if interrupt::requested() {
            return Err(Failure::Interrupted("interrupted".into()));
        }
        let (verdict, reason) = verdict::of_run(self.judge, case, &run, self.time_limit);
        Ok(Attempt { verdict, reason, run })
    }

    /// If a time-out may be the machine's fault, by what factor to stretch the clock for a new run.
    fn doubt(&self, Attempt { verdict, run, .. }: &Attempt, had_company: bool) -> Option<f64> {
        if run.termination == Termination::OutOfTime && run.processor_time <= self.time_limit {
            let crowding = run.wall_time.div_duration_f64(run.processor_time);
            let was_crowded = run.wanted_core || crowding < MOST_CROWDING;
            return Some(if was_crowded { crowding.min(LONGEST_STRETCH) } else { 1.0 });
        }
        // Our other runs may have slowed it.
        (*verdict == Verdict::TimeLimit && had_company).then_some(1.0)
    }

    /// Tries the cases, several at a time, and returns the attempts in order, up to the first that
    /// `is_last`. If that is a doubtful time-out, it is first run again alone. No run starts after
    /// the deadline, and an interrupt ends the list.
    pub fn try_until(
        &self,
        cases: &[Case],
        deadline: Option<Instant>,
        is_last: &(dyn Fn(&Attempt) -> bool + Sync),
    ) -> Outcome<Vec<Attempt>> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(cases.len());
        let machine = RwLock::new(());
        let has_company = cases.len() > 1 && self.pool.threads() > 1;
        let work = |_| {
            let mut attempts = Vec::new();
            while deadline.is_none_or(|it| Instant::now() < it) && !interrupt::requested() {
                let number = next.fetch_add(1, Relaxed);
                let is_wanted = || number < end.load(Relaxed);
                let shared = machine.read();
                if !is_wanted() {
                    break;
                }
                let mut attempt = self.try_case(&cases[number]);
                drop(shared);
                let mut ends = attempt.as_ref().map_or(true, is_last);
                let last = attempt.as_ref().ok().filter(|_| ends);
                let doubt = last.and_then(|attempt| self.doubt(attempt, has_company));
                let _alone = doubt.map(|_| machine.write());
                if let Some(stretch) = doubt.filter(|_| is_wanted()) {
                    attempt = self.try_stretched(&cases[number], stretch);
                    ends = attempt.as_ref().map_or(true, is_last);
                }
                if ends {
                    end.fetch_min(number + 1, Relaxed);
                }
                attempts.push((number, attempt));
            }
            attempts
        };
        let mut attempts: Vec<_> = self.pool.on_each_thread(work).into_iter().flatten().collect();
        attempts.sort_by_key(|&(number, _)| number);
        let in_order = attempts.into_iter().take(end.into_inner()).map(|(_, attempt)| attempt);
        in_order.take_while(|attempt| !matches!(attempt, Err(Failure::Interrupted(_)))).collect()
    }
}
