//! Running a program on many cases.

use super::toolchain::Program;
use super::verdict::{Case, Goal, Verdict};
use crate::failure::Outcome;
use crate::process::{self, Limits, Run};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

const OUTPUT_LIMIT: usize = 1 << 20;
const STACK: u64 = 256 << 20;
/// After a wrong answer, later tests go on for about this many runs, within these times, to tell
/// which mistake it is.
const EVIDENCE_RUNS: u32 = 300;
const EVIDENCE_TIME: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(8)];

/// One case, run and judged.
pub struct Hearing {
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub run: Run,
}

pub struct Court<'a> {
    pub program: &'a Program,
    pub time_limit: Duration,
    pub memory_limit: u64,
    pub jobs: usize,
    /// Runs so far, for the progress line.
    pub heard: Arc<AtomicU64>,
}

impl Court<'_> {
    pub fn hear<B: Goal>(&self, case: &Case<B>) -> Outcome<Hearing> {
        // The verdict goes by processor time; this only ends a program that sleeps or loops.
        let time = self.time_limit + self.time_limit / 2;
        let limits =
            Limits { time, memory: self.memory_limit, output: OUTPUT_LIMIT, stack: Some(STACK) };
        let run = process::run(&self.program.command, &case.test.input, limits)?;
        let (verdict, reason) = case.judge(&run, self.time_limit);
        self.heard.fetch_add(1, Relaxed);
        Ok(Hearing { verdict, reason, run })
    }

    /// Hears the cases, several at a time, and returns the hearings in order. They are complete
    /// up to the first failure, and may go on past it.
    pub fn hear_all<B: Goal>(
        &self,
        cases: &[Case<B>],
        deadline: Option<Instant>,
    ) -> Outcome<Vec<Hearing>> {
        let next = AtomicUsize::new(0);
        let floor = RwLock::new(());
        let stop_at = Mutex::new(deadline);
        let hearings = Mutex::new(Vec::new());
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
                let mut hearing =
                    floor.read().map_or_else(|_| self.hear(case), |_shared| self.hear(case));
                if self.jobs > 1
                    && hearing.as_ref().is_ok_and(|hearing| hearing.verdict == Verdict::TimeLimit)
                {
                    // Our other runs may have slowed it, so it gets the machine to itself.
                    let _alone = floor.write();
                    if number < first_failure.load(Relaxed) {
                        hearing = self.hear(case);
                    }
                }
                let verdict =
                    hearing.as_ref().map_or(Verdict::RuntimeError, |hearing| hearing.verdict);
                if verdict != Verdict::Accepted {
                    first_failure.fetch_min(number, Relaxed);
                    stop_within(match &hearing {
                        Ok(Hearing { verdict: Verdict::WrongAnswer, run, .. }) => {
                            (run.wall_time * EVIDENCE_RUNS / self.jobs as u32)
                                .clamp(EVIDENCE_TIME[0], EVIDENCE_TIME[1])
                        }
                        _ => Duration::ZERO,
                    });
                }
                hearings.lock().unwrap_or_else(PoisonError::into_inner).push((number, hearing));
            }
        };
        std::thread::scope(|scope| {
            (1..self.jobs)
                .for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
        let mut hearings = hearings.into_inner().unwrap_or_else(PoisonError::into_inner);
        hearings.sort_by_key(|&(number, _)| number);
        hearings.into_iter().map(|(_, hearing)| hearing).collect()
    }
}
