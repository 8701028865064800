//! Running a program on many cases.

use super::case::{Case, Explain};
use super::toolchain::Program;
use super::verdict::{self, Verdict};
use crate::system::failure::Outcome;
use crate::system::process::{self, Limits, Run};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

const OUTPUT_LIMIT: usize = 1 << 20;
const STACK: u64 = 256 << 20;
/// After a wrong answer, later tests go on for about this many runs, within these times, to tell
/// which mistake it is.
const EVIDENCE_RUNS: u32 = 300;
const EVIDENCE_TIME: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(8)];

/// One case, run and judged.
pub struct Attempt {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub run: Run,
}

pub struct Runner<'a> {
    pub program: &'a Program,
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub jobs: usize,
    /// Runs so far, for the progress line.
    pub runs: &'a AtomicU64,
}

impl Runner<'_> {
    pub fn try_case<B: Explain>(&self, case: &Case<B>) -> Outcome<Attempt> {
        // The verdict goes by processor time; this only ends a program that sleeps or loops.
        let time = self.time_limit + self.time_limit / 2;
        let limits =
            Limits { time, memory: self.memory_limit, output: OUTPUT_LIMIT, stack: Some(STACK) };
        let run = process::run(&self.program.command, &case.test.input, limits)?;
        let (verdict, reason) = verdict::of_run(case, &run, self.time_limit);
        self.runs.fetch_add(1, Relaxed);
        Ok(Attempt { verdict, reason, run })
    }

    /// Tries the cases, several at a time, and returns the attempts in order. They are complete
    /// up to the first failure, and may go on past it.
    pub fn try_all<B: Explain>(
        &self,
        cases: &[Case<B>],
        deadline: Option<Instant>,
    ) -> Outcome<Vec<Attempt>> {
        let next = AtomicUsize::new(0);
        let machine = RwLock::new(());
        let stop_at = Mutex::new(deadline);
        let attempts = Mutex::new(Vec::new());
        let stop_within = |time: Duration| {
            let mut stop_at = stop_at.lock().unwrap_or_else(PoisonError::into_inner);
            *stop_at = Some(stop_at.unwrap_or(Instant::now() + time).min(Instant::now() + time));
        };
        let stopped = || {
            stop_at
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .is_some_and(|at| Instant::now() >= at)
        };
        let first_failure = AtomicUsize::new(usize::MAX);
        let work = || {
            while !stopped() {
                let number = next.fetch_add(1, Relaxed);
                let Some(case) = cases.get(number) else { break };
                let mut attempt = machine
                    .read()
                    .map_or_else(|_| self.try_case(case), |_shared| self.try_case(case));
                if self.jobs > 1
                    && attempt.as_ref().is_ok_and(|attempt| attempt.verdict == Verdict::TimeLimit)
                {
                    // Our other runs may have slowed it, so it gets the machine to itself.
                    let _alone = machine.write();
                    if number < first_failure.load(Relaxed) {
                        attempt = self.try_case(case);
                    }
                }
                let verdict =
                    attempt.as_ref().map_or(Verdict::RuntimeError, |attempt| attempt.verdict);
                if verdict != Verdict::Accepted {
                    first_failure.fetch_min(number, Relaxed);
                    stop_within(match &attempt {
                        Ok(Attempt { verdict: Verdict::WrongAnswer, run, .. }) => {
                            (run.wall_time * EVIDENCE_RUNS / self.jobs as u32)
                                .clamp(EVIDENCE_TIME[0], EVIDENCE_TIME[1])
                        }
                        _ => Duration::ZERO,
                    });
                }
                attempts.lock().unwrap_or_else(PoisonError::into_inner).push((number, attempt));
            }
        };
        std::thread::scope(|scope| {
            (1..self.jobs)
                .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let mut attempts = attempts.into_inner().unwrap_or_else(PoisonError::into_inner);
        attempts.sort_by_key(|&(number, _)| number);
        attempts.into_iter().map(|(_, attempt)| attempt).collect()
    }
}
