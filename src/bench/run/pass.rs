//! One pass of the engine over a workload's boards.

use super::answers::Answers;
use crate::bench::record::{Mistake, Reason};
use crate::game::workload::{Task, WorkloadPlan};
use crate::{Budget, Puzzle, SearchError, Session, Solver, Stats};
use std::ops::{ControlFlow, Range};
use std::sync::RwLock;
use std::time::Instant;
use tiltbench_engine::search::Job;
use tiltbench_engine::search::trace::{self, Trace, TraceSettings};

/// How far a contestant got, and why it stopped short if it did.
#[derive(Default)]
pub struct Pass {
    pub boards_done: u64,
    pub stats: Stats,
    pub seconds: f64,
    pub peak_memory: u64,
    pub stopped: Option<Reason>,
    pub mistake: Option<Mistake>,
    pub trace: Option<Trace>,
}

impl Pass {
    fn has_failed(&self) -> bool {
        self.mistake.is_some() || self.stopped.is_some()
    }
}

/// What a pass goes through.
pub struct Course<'a, B> {
    pub plan: &'a WorkloadPlan,
    pub boards: &'a [B],
    pub answers: Answers,
}

/// Boards that lie next to each other. Its thread checks their answers, so that the part of a pass
/// that runs in order does not grow with the boards.
struct BoardRange {
    waiting: Range<usize>,
    done: u64,
    stats: Stats,
    mistake: Option<Mistake>,
}

impl Job for BoardRange {
    fn waiting(&self) -> usize {
        self.waiting.len()
    }
}

impl<B: Puzzle> Course<'_, B> {
    /// Goes through the workload `scale` times.
    pub fn traced(&self, solver: &Solver, scale: u64, settings: TraceSettings) -> Pass {
        let (pass, trace) = trace::record(settings, || self.search(solver, scale));
        Pass { seconds: trace.elapsed.as_secs_f64(), trace: Some(trace), ..pass }
    }

    /// Each solver makes so many passes on a thread of its own. The time runs from their common
    /// start to the last one's end.
    pub fn copies(&self, solvers: &[Solver], passes: u32) -> Pass {
        let gate = RwLock::new(());
        let copy = |solver| {
            drop(gate.read());
            (self.search_repeatedly(solver, passes), Instant::now())
        };
        std::thread::scope(|scope| {
            let closed = gate.write();
            let spawn =
                |solver| std::thread::Builder::new().spawn_scoped(scope, move || copy(solver));
            let threads: Result<Vec<_>, _> = solvers[1..].iter().map(spawn).collect();
            let started = Instant::now();
            drop(closed);
            let Ok(threads) = threads else {
                return Pass { stopped: Some(Reason::OutOfMemory), ..Pass::default() };
            };
            let (mut worst, mut last_end) = copy(&solvers[0]);
            for thread in threads {
                let (pass, end) = thread.join().expect("no search panics");
                last_end = last_end.max(end);
                if worst.mistake.is_none() && pass.has_failed() {
                    worst = pass;
                }
            }
            Pass { seconds: (last_end - started).as_secs_f64(), ..worst }
        })
    }

    /// The last pass, with the counts of all.
    fn search_repeatedly(&self, solver: &Solver, passes: u32) -> Pass {
        let mut last = Pass::default();
        for _ in 0..passes {
            let earlier = last.stats;
            last = self.search(solver, 1);
            last.stats += earlier;
            if last.has_failed() {
                break;
            }
        }
        last
    }

    fn search(&self, solver: &Solver, scale: u64) -> Pass {
        let mut laps = self.plan.repeats * scale;
        let mut next = 0;
        let mut pass = Pass::default();
        let searched = solver.stream_batches(
            |most, _, _| {
                let waiting = next..self.boards.len().min(next + most);
                let run = (laps > 0).then(|| waiting.clone())?;
                next = waiting.end % self.boards.len();
                laps -= u64::from(next == 0);
                Some(BoardRange { waiting: run, done: 0, stats: Stats::default(), mistake: None })
            },
            |session, run| self.work(session, run),
            |run| {
                pass.boards_done += run.done;
                pass.stats += run.stats;
                pass.mistake.clone_from(&run.mistake);
                if run.mistake.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
        pass.peak_memory = solver.peak_memory() as u64;
        pass.stopped = searched.map(|(_, error)| match error {
            SearchError::Unfinished { budget, stats, .. } => {
                pass.stats += stats;
                if budget == Budget::Memory { Reason::OutOfMemory } else { Reason::TooSlow }
            }
            _ => Reason::Endless,
        });
        pass
    }

    fn work(&self, session: &mut Session<B>, run: &mut BoardRange) -> Result<(), SearchError> {
        let boards = &self.boards[run.waiting.clone()];
        if self.plan.task == Task::Count {
            for board in boards {
                let census = session.count(board)?;
                self.file(run, census.levels.iter().sum::<u64>() as i64, census.stats);
            }
            return Ok(());
        }
        let mut solutions = Vec::with_capacity(boards.len());
        let solved = session.solve_all(boards, &mut solutions);
        for solution in &solutions {
            self.file(run, self.plan.puzzle.number(solution.answer), solution.stats);
        }
        solved
    }

    /// Takes the answer for the first board that is waiting.
    #[inline]
    fn file(&self, run: &mut BoardRange, answer: i64, stats: Stats) {
        let at = run.waiting.start;
        if let Some(earlier) = self.answers.offer(at, answer) {
            run.mistake.get_or_insert_with(|| self.mistake(at, answer.to_string(), Some(earlier)));
        }
        run.waiting.start += 1;
        run.done += 1;
        run.stats += stats;
    }

    pub fn mistake(&self, board: usize, gave: String, answer: Option<i64>) -> Mistake {
        Mistake { board: self.boards[board].to_string(), gave, answer }
    }
}
