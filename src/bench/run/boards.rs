//! A workload's boards, and one pass of the engine over them. This is the only part of the
//! benchmark that is compiled for each puzzle.

use super::{RunSettings, trial_boards};
use crate::bench::record::{Reason, WrongAnswer};
use crate::bench::variants::Ablation;
use crate::game::workload::{Task, WorkloadPlan};
use crate::game::{Game, Recipe, Size};
use crate::programs::output::is_right;
use crate::system::capacity;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::text::checksum;
use crate::{Budget, Options, SearchError, Session, Solver, Stats};
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use tiltbench_engine::search::trace::Trace;
use tiltbench_engine::search::{Job, Pool, Techniques};

/// The boards of a workload, of either puzzle.
pub trait Boards: Sync {
    fn count(&self) -> usize;
    fn size(&self, board: usize) -> Size;
    fn text(&self, board: usize) -> String;
    /// The memory that they take.
    fn bytes(&self) -> usize;
    fn ablation(&self, whole: Techniques, task: Task) -> Ablation;
    /// The names of the searches that they get, and whether any reads the setting of memoization.
    fn search_kind(&self, solver: &Solver, task: Task) -> (String, bool);
    /// See [`trial_boards`]. Where none can be made, the smallest is the first of these.
    fn smallest(&self, plan: &WorkloadPlan) -> Box<dyn Boards>;
    fn telling_depths_apart(&self, plan: &WorkloadPlan) -> (Box<dyn Boards>, Answers);
    /// Searches all of them so many times, and checks each answer.
    fn search(&self, plan: &WorkloadPlan, solver: &Solver, times: u64, answers: &Answers) -> Pass;
    /// Whether a program's answer and moves are right for a board.
    fn accepts(&self, plan: &WorkloadPlan, board: usize, output: &str) -> Outcome<bool>;
}

/// How far a variant got, and why it stopped short if it did.
#[derive(Default)]
pub struct Pass {
    pub boards_done: u64,
    pub stats: Stats,
    pub seconds: f64,
    /// The time of all its tasks or copies, or a program's processor time.
    pub busy_seconds: f64,
    pub peak_memory: u64,
    pub stopped: Option<Reason>,
    pub wrong_answer: Option<WrongAnswer>,
    pub trace: Option<Trace>,
}

impl Pass {
    pub fn has_failed(&self) -> bool {
        self.wrong_answer.is_some() || self.stopped.is_some()
    }
}

/// Passes in a row, up to the first that fails. That one reports how far it got itself.
impl std::iter::Sum for Pass {
    fn sum<I: Iterator<Item = Self>>(passes: I) -> Self {
        let mut total = Self::default();
        for mut pass in passes {
            if pass.has_failed() {
                return pass;
            }
            pass.seconds += total.seconds;
            pass.busy_seconds += total.busy_seconds;
            pass.stats += total.stats;
            pass.peak_memory = pass.peak_memory.max(total.peak_memory);
            total = pass;
        }
        total
    }
}

/// Boards that lie next to each other. The thread that searches them also checks their answers, so
/// that the serial part of a pass does not grow with the boards.
struct BoardRange {
    /// Past the last board, the numbers go through the boards again.
    waiting: Range<usize>,
    done: u64,
    stats: Stats,
    wrong_answer: Option<WrongAnswer>,
}

impl Job for BoardRange {
    fn waiting(&self) -> usize {
        self.waiting.len()
    }
}

impl<B: Game + 'static> Boards for Vec<B> {
    fn count(&self) -> usize {
        self.len()
    }

    fn size(&self, board: usize) -> Size {
        Size::of(&self[board])
    }

    fn text(&self, board: usize) -> String {
        self[board].to_string()
    }

    fn bytes(&self) -> usize {
        self.iter().map(|board| Size::of(board).cells() + size_of::<B>()).sum()
    }

    fn ablation(&self, whole: Techniques, task: Task) -> Ablation {
        B::ablations(whole, task)
    }

    fn search_kind(&self, solver: &Solver, task: Task) -> (String, bool) {
        let kind = |board| match task {
            Task::Solve => solver.solve_search(board),
            Task::Count => solver.count_search(),
        };
        let kinds = BTreeSet::from_iter(self.iter().map(kind).map(|it| (it.name, it.reads_memo)));
        let mut names = Vec::from_iter(kinds.iter().map(|&(name, _)| name));
        names.dedup();
        (names.join(" + "), kinds.iter().any(|&(_, reads_memo)| reads_memo))
    }

    fn smallest(&self, plan: &WorkloadPlan) -> Box<dyn Boards> {
        Box::new(vec![trial_boards::smallest(plan).unwrap_or_else(|| self[0].clone())])
    }

    fn telling_depths_apart(&self, plan: &WorkloadPlan) -> (Box<dyn Boards>, Answers) {
        let (boards, answers) = trial_boards::telling_depths_apart::<B>(plan, self.size(0));
        (Box::new(boards), answers)
    }

    fn search(&self, plan: &WorkloadPlan, solver: &Solver, times: u64, answers: &Answers) -> Pass {
        let (mut next, end) = (0, self.len().saturating_mul(times as usize));
        let mut pass = Pass::default();
        let failed = solver.stream_batches(
            |most, _, _| {
                let waiting = (next < end).then(|| next..end.min(next + most))?;
                next = waiting.end;
                Some(BoardRange { waiting, done: 0, stats: Stats::default(), wrong_answer: None })
            },
            |session, range| {
                while !range.waiting.is_empty() {
                    search_range(self, plan, answers, session, range)?;
                }
                Ok(())
            },
            |range| {
                pass.boards_done += range.done;
                pass.stats += range.stats;
                pass.wrong_answer.clone_from(&range.wrong_answer);
                if pass.has_failed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        pass.peak_memory = solver.peak_memory() as u64;
        pass.stopped = failed.map(|(_, error)| match error {
            SearchError::Unfinished { budget, stats, .. } => {
                pass.stats += stats;
                if budget == Budget::Memory { Reason::OutOfMemory } else { Reason::TooSlow }
            }
            _ => Reason::Endless,
        });
        pass
    }

    fn accepts(&self, plan: &WorkloadPlan, board: usize, output: &str) -> Outcome<bool> {
        let solution =
            Solver::new(Options::new(plan.depth).threads(1).moves(true)).solve(&self[board])?;
        Ok(is_right(plan.puzzle, &self[board], &solution, output))
    }
}

/// Searches the waiting boards up to the last of all.
fn search_range<B: Game>(
    all: &[B],
    plan: &WorkloadPlan,
    answers: &Answers,
    session: &mut Session<B>,
    range: &mut BoardRange,
) -> Result<(), SearchError> {
    let mut at = range.waiting.start % all.len();
    let boards = &all[at..all.len().min(at + range.waiting.len())];
    let mut check = |answer: i64, stats: Stats| {
        if let Some(earlier) = answers.offer(at, answer) {
            range.wrong_answer.get_or_insert_with(|| WrongAnswer {
                board: all[at].to_string(),
                gave: answer.to_string(),
                answer: Some(earlier),
            });
        }
        at += 1;
        range.waiting.start += 1;
        range.done += 1;
        range.stats += stats;
    };
    if plan.task == Task::Count {
        for board in boards {
            let census = session.count(board)?;
            check(census.levels.iter().sum::<u64>() as i64, census.stats);
        }
        return Ok(());
    }
    let mut solutions = Vec::with_capacity(boards.len());
    let solved = session.solve_all(boards, &mut solutions);
    for solution in &solutions {
        check(plan.puzzle.number(solution.answer), solution.stats);
    }
    solved
}

pub fn generate<B: Game>(recipe: &Recipe, count: u64, settings: &RunSettings) -> Outcome<Vec<B>> {
    const BOARDS_IN_A_TASK: usize = 16;
    let bytes = count.saturating_mul((recipe.cells() + size_of::<B>()) as u64);
    if bytes > settings.room_for_boards() as u64 {
        return refuse(format_args!(
            "{count} boards do not fit the memory budget\n  help: lower --count, or use `sweep`"
        ));
    }
    let resources = capacity::resources(settings.room_for_boards(), None);
    let board = |index| match recipe.board(settings.seed, index, &resources) {
        Ok(board) => board.ok_or_else(|| recipe.found_none(index)),
        Err(error) => {
            Err(Failure::stopped(error.budget(), format_args!("in making board number {index}")))
        }
    };
    let starts: Vec<_> = (0..count).step_by(BOARDS_IN_A_TASK).collect();
    let make = |&start: &u64| {
        (start..count).take(BOARDS_IN_A_TASK).map(board).collect::<Outcome<Vec<_>>>()
    };
    let mut boards = Vec::with_capacity(count as usize);
    let pool = Pool::new(capacity::threads_within(settings.memory, capacity::cores(), 0));
    // A few tasks at a time, so that the boards are never held twice.
    for starts in starts.chunks(4 * pool.threads()) {
        for made in pool.map(starts, make) {
            boards.extend(made?);
        }
    }
    Ok(boards)
}

const UNKNOWN: i64 = i64::MIN;

/// Each board's answer, as it is printed, from the first variant that found it.
pub struct Answers(Vec<AtomicI64>);

impl Answers {
    pub fn unknown(boards: usize) -> Self {
        Self((0..boards).map(|_| UNKNOWN.into()).collect())
    }

    pub fn known(answers: Vec<i64>) -> Self {
        Self(answers.into_iter().map(Into::into).collect())
    }

    #[inline]
    pub fn of(&self, board: usize) -> Option<i64> {
        Some(self.0[board].load(Relaxed)).filter(|&answer| answer != UNKNOWN)
    }

    /// Returns the earlier answer, if it differs.
    #[inline]
    fn offer(&self, board: usize, answer: i64) -> Option<i64> {
        let claim = || self.0[board].compare_exchange(UNKNOWN, answer, Relaxed, Relaxed).err();
        self.of(board).or_else(claim).filter(|&earlier| earlier != answer)
    }

    fn all(&self) -> Option<Vec<i64>> {
        (0..self.0.len()).map(|board| self.of(board)).collect()
    }

    /// `None` if some board has no answer.
    pub fn checksum(&self) -> Option<String> {
        Some(checksum(self.all()?.iter().map(|answer| answer.to_le_bytes())))
    }

    /// The answer that every board has, if there is one.
    pub fn only(&self) -> Option<i64> {
        let all = self.all()?;
        all.first().copied().filter(|first| all.iter().all(|answer| answer == first))
    }
}
