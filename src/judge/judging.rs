//! The steps from a submission to its report.

use super::case::Case;
pub use super::judgeable::Judgeable;
use super::post_mortem::report_failure;
use super::report::{Evidence, Passed, Report};
use super::runner::{Attempt, MEMORY_LIMIT, Runner};
use super::suite::{self, Quick};
use super::toolchain::{BuildFailure, Dialect, Program, Runtime, Submission};
use super::verdict::Verdict;
use crate::game::Problem;
use crate::system::failure::Outcome;
use crate::system::stopwatch::Stopwatch;
use crate::text::units;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tiltbench_engine::search::Pool;

/// Before the heavy tests come this many small ones, or as many as start within this time.
const OPENING_TESTS: usize = 12;
const OPENING_TIME: Duration = Duration::from_millis(1500);
/// Fresh boards are made this many at a time.
const STRESS_ROUND: u64 = 64;
/// A program that used this much of its time may not pass on another machine.
const CLOSE_TO_LIMIT: f64 = 0.8;

pub struct Request<'a> {
    pub problem: Problem,
    pub submission: Submission,
    pub dialect: Option<Dialect>,
    /// `None` for the problem's, with the language's allowance.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// How many tests run at once.
    pub jobs: usize,
    /// How long fresh boards are tried after the tests, and what gives their seed.
    pub stress: Duration,
    pub seed: &'a (dyn Fn() -> u64 + Sync),
    /// Is told how long the whole suite will take, each time that there is a better estimate.
    pub on_forecast: &'a (dyn Fn(Duration) + Sync),
}

pub enum Tests<B> {
    Suite,
    Quick,
    Given(Vec<B>),
}

/// Counts for a progress line.
#[derive(Default)]
pub struct Activity {
    /// Zero until the tests start.
    pub tests: AtomicU64,
    pub runs: AtomicU64,
}

/// A source that its compiler rejects gets a verdict, so that is not among the errors.
pub fn judge<B: Judgeable>(
    request: &Request,
    tests: Tests<B>,
    activity: &Activity,
) -> Result<Report, BuildFailure> {
    let problem = request.problem;
    let left_out = B::left_out(problem).filter(|_| !matches!(tests, Tests::Given(_)));
    let prepare = || Program::prepare(&request.submission, request.dialect);
    let (program, schedule) = Pool::new(2).join(prepare, || Schedule::of(problem, tests));
    let program = match program {
        Err(BuildFailure::Rejected { complaint, hint }) => {
            return Ok(compile_error(request, complaint, hint));
        }
        program => program?,
    };
    let schedule = schedule?;
    let usual = Runner::new::<B>(&program, problem, &activity.runs);
    let runner = Runner {
        time_limit: request.time_limit.unwrap_or(usual.time_limit),
        memory_limit: request.memory_limit.unwrap_or(usual.memory_limit),
        jobs: request.jobs,
        ..usual
    };

    activity.tests.store(schedule.len() as u64, Relaxed);
    let mut trial = Trial { request, runner, passed: Passed::default() };
    let failed = match trial.follow(schedule)? {
        None => trial.stress()?,
        failed => failed,
    };
    activity.tests.fetch_min(activity.runs.load(Relaxed), Relaxed);
    Ok(match failed {
        Some(failed) => trial.rejection(failed)?,
        None => trial.acceptance(left_out),
    })
}

fn compile_error(request: &Request, complaint: String, hint: Option<String>) -> Report {
    let time_limit = request.time_limit.or(request.problem.time_limit).unwrap_or_default();
    Report {
        verdict: Verdict::CompileError,
        hint,
        failure: Some(Evidence { actual: complaint, ..Evidence::default() }),
        ..Report::under(time_limit, request.memory_limit.unwrap_or(MEMORY_LIMIT))
    }
}

/// The tests, in the parts that run one after the other.
struct Schedule<B> {
    /// Smallest first. The heavy ones run after the first few of them.
    telling: Vec<Case<B>>,
    heavy: Vec<Case<B>>,
    rest: Vec<Case<B>>,
}

impl<B: Judgeable> Schedule<B> {
    fn of(problem: Problem, tests: Tests<B>) -> Outcome<Self> {
        let mut rest = match tests {
            Tests::Suite => suite::tests(problem)?,
            Tests::Quick => Vec::new(),
            Tests::Given(boards) => {
                let rest = suite::solved(problem, boards)?;
                return Ok(Self { telling: Vec::new(), heavy: Vec::new(), rest });
            }
        };
        let Quick { telling, heavy } = Quick::of(problem)?;
        let early: HashSet<_> = telling.iter().chain(&heavy).map(|case| &case.board).collect();
        rest.retain(|case| !early.contains(&case.board));
        Ok(Self { telling, heavy, rest })
    }

    fn len(&self) -> usize {
        self.telling.len() + self.heavy.len() + self.rest.len()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Opening,
    Heavy,
    Later,
}

struct Failed<B> {
    case: Case<B>,
    attempt: Attempt,
    stage: Stage,
}

/// A program on its way through the tests.
struct Trial<'a> {
    request: &'a Request<'a>,
    runner: Runner<'a>,
    passed: Passed,
}

impl Trial<'_> {
    fn follow<B: Judgeable>(&mut self, schedule: Schedule<B>) -> Outcome<Option<Failed<B>>> {
        let total = schedule.len();
        let Schedule { mut telling, mut heavy, mut rest } = schedule;
        let is_whole_suite = !telling.is_empty() && !rest.is_empty();
        let on_forecast = self.request.on_forecast;

        let mut opening: Vec<_> = telling.drain(..OPENING_TESTS.min(telling.len())).collect();
        let clock = Stopwatch::start();
        let deadline = Instant::now() + OPENING_TIME;
        if let Some(failed) = self.run(&mut opening, Stage::Opening, Some(deadline))? {
            return Ok(Some(failed));
        }
        let each = clock.elapsed() / self.passed.count.max(1) as u32;
        telling.splice(..0, opening);

        // A wrong answer is better shown on a small board, so one on these waits for the others.
        let heavy_failure = self.run(&mut heavy, Stage::Heavy, None)?;
        match &heavy_failure {
            Some(failed) if !failed.attempt.verdict.depends_on_board() => return Ok(heavy_failure),
            None if is_whole_suite => on_forecast(each * total.div_ceil(self.runner.jobs) as u32),
            _ => {}
        }

        let count = telling.len();
        let clock = Stopwatch::start();
        if let Some(failed) = self.run(&mut telling, Stage::Later, None)? {
            return Ok(Some(failed));
        }
        if is_whole_suite && heavy_failure.is_none() {
            on_forecast(clock.elapsed() * total as u32 / count as u32);
        }
        match heavy_failure {
            None => self.run(&mut rest, Stage::Later, None),
            failed => Ok(failed),
        }
    }

    fn stress<B: Judgeable>(&mut self) -> Outcome<Option<Failed<B>>> {
        let Request { problem, stress, seed, .. } = *self.request;
        if stress.is_zero() {
            return Ok(None);
        }
        let seed = seed();
        let clock = Stopwatch::start();
        // The first indices go through the sizes, as the suite has.
        for first in (STRESS_ROUND..).step_by(STRESS_ROUND as usize) {
            let Some(left) = stress.checked_sub(clock.elapsed()) else { break };
            let deadline = Instant::now().checked_add(left);
            let indices: Vec<_> = (first..first + STRESS_ROUND).collect();
            let boards = Pool::on_all_cores()
                .map(&indices, |&index| suite::fresh::<B>(problem, seed, index))
                .into_iter()
                .flatten();
            let mut fresh = suite::solved(problem, boards.collect())?;
            if let Some(failed) = self.run(&mut fresh, Stage::Later, deadline)? {
                return Ok(Some(failed));
            }
        }
        Ok(None)
    }

    /// Takes from `cases` those that it runs.
    fn run<B: Judgeable>(
        &mut self,
        cases: &mut Vec<Case<B>>,
        stage: Stage,
        deadline: Option<Instant>,
    ) -> Outcome<Option<Failed<B>>> {
        // With no other test running, a time-out needs no second run, and the verdict comes sooner.
        let jobs = if stage == Stage::Later { self.runner.jobs } else { 1 };
        let attempts = Runner { jobs, ..self.runner }.try_all(cases, deadline)?;
        for (case, attempt) in cases.drain(..attempts.len()).zip(attempts) {
            if attempt.verdict != Verdict::Accepted {
                return Ok(Some(Failed { case, attempt, stage }));
            }
            self.passed.add(case.test, &attempt.run);
        }
        Ok(None)
    }

    fn acceptance(self, left_out: Option<&str>) -> Report {
        let share = self.passed.slowest_seconds / self.runner.time_limit.as_secs_f64();
        let warning = (share >= CLOSE_TO_LIMIT).then(|| {
            let percent = share * 100.0;
            format!(
                "The slowest test took {percent:.0}% of the limit, so a slower machine may fail it."
            )
        });
        let note = left_out.map(str::to_owned);
        Report { passed: self.passed, warning, note, ..Report::of(&self.runner) }
    }

    fn rejection<B: Judgeable>(self, mut failed: Failed<B>) -> Outcome<Report> {
        let pruning = self.pruning_hint(&failed);
        if failed.attempt.verdict == Verdict::TimeLimit {
            let so_far = self.answers_so_far(&failed);
            failed.attempt.reason =
                failed.attempt.reason.map(|reason| format!("{reason}; {so_far}"));
        }
        let report = report_failure(&self.runner, failed.case, failed.attempt)?;
        Ok(Report { passed: self.passed, hint: report.hint.or(pruning), ..report })
    }

    fn answers_so_far<B: Judgeable>(&self, Failed { case, attempt, .. }: &Failed<B>) -> String {
        let is_late = attempt.run.succeeded();
        if is_late && case.check(&attempt.run.output).is_err() {
            return "its answer to this test is also wrong".into();
        }
        match self.passed.count + u64::from(is_late) {
            0 => "it has given no answer so far".into(),
            count => format!("its answers were right so far, on {}", units::counted(count, "test")),
        }
    }

    /// Not for a program that waits, or that is quick on all but one ordinary board: that one loops.
    fn pruning_hint<B: Judgeable>(&self, failed: &Failed<B>) -> Option<String> {
        let Attempt { verdict, run, .. } = &failed.attempt;
        let limit = self.runner.time_limit;
        let was_busy = *verdict == Verdict::TimeLimit && run.processor_time >= limit / 2;
        let is_slow_elsewhere = self.passed.slowest_seconds >= limit.as_secs_f64() / 20.0;
        let is_slow_language = self.runner.program.runtime() == Runtime::Interpreter;
        let is_plausible = run.succeeded()
            || is_slow_elsewhere
            || failed.stage == Stage::Heavy
            || (failed.stage == Stage::Opening && is_slow_language);
        let how = B::pruning(self.request.problem).filter(|_| was_busy && is_plausible)?;
        let start = if run.succeeded() { "The" } else { "Unless it loops for ever, the" };
        Some(format!("{start} search needs pruning: {how}."))
    }
}
