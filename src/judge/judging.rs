//! The steps from a submission to its report.
//!
//! A wrong answer matters more than a slow one, and is best shown on a small board. So the small
//! tests come first, and running out of time or memory is the verdict only if no wrong answer is
//! found.

use super::analysis::report_failure;
use super::case::Case;
use super::report::{Evidence, PassedTests, Report};
use super::runner::{Attempt, MEMORY_LIMIT, TestRunner};
use super::suite::{self, QUICK_TESTS, Quick};
use super::verdict::Verdict;
use super::{Judge, hints};
use crate::programs::{BuildFailure, Dialect, Program, Runtime, Submission};
use crate::system::failure::Outcome;
use crate::system::interrupt;
use crate::system::stopwatch::Stopwatch;
use crate::text::units;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tiltbench_engine::search::{Pool, Resources};

/// If the small tests take longer than this, the heavy ones run in between, so that the author of
/// a slow program hears of it soon.
const OPENING_TIME: Duration = Duration::from_millis(1500);
/// Under a longer time limit than this, no heavy test may delay the news of a wrong answer.
const BRIEF_LIMIT: Duration = Duration::from_secs(2);
/// After a time-out, the tests that have not run are searched this long for a wrong answer.
const LAST_LOOK: Duration = Duration::from_millis(1500);
/// For a suite that takes longer, the quick tests are suggested.
const LONG_SUITE: Duration = Duration::from_secs(30);
/// Fresh boards are made this many at a time.
const STRESS_ROUND: u64 = 64;
/// If a test used this share of the time limit, slower boards are hunted for so many limits.
const WORTH_A_HUNT: f64 = 0.5;
const HUNT_LIMITS: u32 = 6;
/// A program that used this share of its time may not pass on another machine.
const CLOSE_TO_LIMIT: f64 = 0.8;
/// How long an interrupted judge has for saying what it knows.
const WIND_DOWN: Duration = Duration::from_secs(5);

/// Hunts for so long, and returns the boards on which the program failed or was slowest.
pub type BriefHunt<'a> = &'a (dyn Fn(TestRunner, Duration) -> Outcome<Vec<String>> + Sync);

pub struct Request<'a> {
    pub judge: &'a dyn Judge,
    pub submission: Submission,
    pub dialect: Option<Dialect>,
    pub tests: Tests,
    /// `None` for the problem's, with the language's allowance.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub pool: Pool,
    /// How long fresh boards are tried after the tests, and what gives their seed.
    pub stress: Duration,
    pub seed: &'a (dyn Fn() -> u64 + Sync),
    pub hunt: BriefHunt<'a>,
    /// Tells the user what is worth knowing before the verdict.
    pub note: &'a (dyn Fn(String) + Sync),
}

pub enum Tests {
    Suite,
    Quick,
    Given(Vec<String>),
}

/// Counts for a progress line.
#[derive(Default)]
pub struct Activity {
    /// Zero until the tests start.
    pub tests: AtomicU64,
    pub runs: AtomicU64,
}

/// A source that its compiler rejects gets a verdict, so that is not among the errors. Nor is an
/// interrupt during the tests, which gives an incomplete report.
pub fn judge(request: &Request, activity: &Activity) -> Result<Report, BuildFailure> {
    let prepare = || Program::prepare(&request.submission, request.dialect);
    let (program, stages) = request.pool.join(prepare, || Stages::of(request));
    let program = match program {
        Err(BuildFailure::Rejected { complaint, hint }) => {
            return Ok(compile_error(request, complaint, hint));
        }
        program => program?,
    };
    let mut stages = stages?;
    let usual = TestRunner::new(request.judge, &program, &request.pool, &activity.runs);
    let runner = TestRunner {
        time_limit: request.time_limit.unwrap_or(usual.time_limit),
        memory_limit: request.memory_limit.unwrap_or(usual.memory_limit),
        ..usual
    };
    activity.tests.store(stages.len() as u64, Relaxed);
    interrupt::wind_down_within(WIND_DOWN);
    let mut judging =
        Judging { request, runner, passed: PassedTests::default(), failures: Vec::new() };
    judging.run_stages(&mut stages)?;
    judging.stress()?;
    let hunted = judging.hunt()?;
    activity.tests.fetch_min(activity.runs.load(Relaxed), Relaxed);
    let report = match judging.take_worst_failure() {
        Some(failed) => judging.rejection(failed, stages.heavy.first())?,
        None => judging.acceptance(hunted),
    };
    let complete = !interrupt::requested();
    let verdict = report.verdict.filter(|&verdict| complete || verdict != Verdict::Accepted);
    Ok(Report { verdict, complete, ..report })
}

fn compile_error(request: &Request, complaint: String, hint: Option<String>) -> Report {
    let time_limit = request.time_limit.or(request.judge.problem().time_limit).unwrap_or_default();
    Report {
        verdict: Some(Verdict::CompileError),
        hint,
        failure: Some(Evidence { actual: complaint, ..Evidence::default() }),
        ..Report::under(time_limit, request.memory_limit.unwrap_or(MEMORY_LIMIT))
    }
}

/// The tests that have yet to run. Each part has its smallest first, but for the heavy ones.
struct Stages {
    small: Vec<Case>,
    heavy: Vec<Case>,
    rest: Vec<Case>,
}

impl Stages {
    fn of(Request { judge, tests, pool, .. }: &Request) -> Outcome<Self> {
        let mut rest = match tests {
            Tests::Suite => suite::tests(*judge, pool, &Resources::unlimited())?,
            Tests::Quick => Vec::new(),
            Tests::Given(boards) => {
                let mut small = suite::solved(*judge, boards)?;
                small.sort_by_key(|case| case.size.cells());
                return Ok(Self { small, heavy: Vec::new(), rest: Vec::new() });
            }
        };
        let quick = Quick::of(*judge)?;
        quick.remove_from(&mut rest);
        Ok(Self { small: quick.small, heavy: quick.heavy, rest })
    }

    fn len(&self) -> usize {
        self.small.len() + self.heavy.len() + self.rest.len()
    }
}

struct Failed {
    case: Case,
    attempt: Attempt,
}

/// A program on its way through the tests.
struct Judging<'a> {
    request: &'a Request<'a>,
    runner: TestRunner<'a>,
    passed: PassedTests,
    failures: Vec<Failed>,
}

impl Judging<'_> {
    fn is_going_well(&self) -> bool {
        self.failures.is_empty() && !interrupt::requested()
    }

    /// Runs up to `most` cases, until one fails, and takes those that ran out of the list.
    fn run(&mut self, cases: &mut Vec<Case>, most: usize, deadline: Option<Instant>) -> Outcome {
        let fails = |attempt: &Attempt| attempt.verdict != Verdict::Accepted;
        let attempts = self.runner.try_until(&cases[..most.min(cases.len())], deadline, &fails)?;
        cases.drain(..attempts.len()).zip(attempts).for_each(|(case, it)| self.record(case, it));
        Ok(())
    }

    /// With no other test running, a time-out needs no second run, and the verdict comes sooner.
    fn run_singly(&mut self, cases: &mut Vec<Case>) -> Outcome {
        while self.is_going_well() && !cases.is_empty() {
            self.run(cases, 1, None)?;
        }
        Ok(())
    }

    fn record(&mut self, case: Case, attempt: Attempt) {
        match attempt.verdict {
            Verdict::Accepted => self.passed.add(case.test, &attempt.run),
            _ => self.failures.push(Failed { case, attempt }),
        }
    }

    fn run_stages(&mut self, stages: &mut Stages) -> Outcome {
        let total = stages.len();
        let Stages { small, heavy, rest } = stages;
        // A program that hangs on every board does so on this one, and is stopped only once.
        self.run(small, 1, None)?;
        let clock = Stopwatch::start();
        if self.is_going_well() {
            self.run(small, usize::MAX, Some(Instant::now() + OPENING_TIME))?;
        }
        if self.is_going_well() {
            let forecast = clock.elapsed().mul_f64(total as f64 / self.passed.count as f64);
            if !small.is_empty() && self.runner.time_limit <= BRIEF_LIMIT {
                self.run_singly(heavy)?;
            }
            self.note_outlook(Some(forecast).filter(|_| !rest.is_empty()));
            self.run(small, usize::MAX, None)?;
        }
        self.run_singly(heavy)?;
        if self.is_going_well() {
            self.run(rest, usize::MAX, None)?;
        }
        if self.failures.iter().all(|failed| failed.attempt.verdict.is_out_of_room()) {
            small.append(rest);
            self.look_for_wrong_answer(std::mem::take(small))?;
        }
        Ok(())
    }

    fn note_outlook(&self, whole_suite: Option<Duration>) {
        if let Some(Failed { attempt, .. }) = self.failures.first() {
            (self.request.note)(format!(
                "{} on a heavy test; the other small tests will show whether one of them fails too, \
                 and Ctrl-C gives the verdict now",
                attempt.verdict.title().to_lowercase()
            ));
        } else if let Some(time) = whole_suite.filter(|&time| time > LONG_SUITE) {
            (self.request.note)(format!(
                "the whole suite will take about {} s; --quick runs at most {QUICK_TESTS} tests, \
                 which still catch every catalogued mistake",
                time.as_secs()
            ));
        }
    }

    /// More time-outs would say nothing new, so each run is brief and they are passed over.
    fn look_for_wrong_answer(&mut self, cases: Vec<Case>) -> Outcome {
        let time_limit = self.runner.time_limit.min(LAST_LOOK / 3);
        let is_wrong = |attempt: &Attempt| attempt.verdict.depends_on_board();
        let deadline = Some(Instant::now() + LAST_LOOK);
        let attempts =
            TestRunner { time_limit, ..self.runner }.try_until(&cases, deadline, &is_wrong)?;
        for (case, attempt) in cases.into_iter().zip(attempts) {
            if attempt.verdict == Verdict::Accepted || is_wrong(&attempt) {
                self.record(case, attempt);
            }
        }
        Ok(())
    }

    fn stress(&mut self) -> Outcome {
        let Request { judge, stress, seed, ref pool, .. } = *self.request;
        if stress.is_zero() || !self.is_going_well() {
            return Ok(());
        }
        let seed = seed();
        let clock = Stopwatch::start();
        let mut first = 0;
        while let Some(left) = stress.checked_sub(clock.elapsed()).filter(|_| self.is_going_well())
        {
            let deadline = Instant::now().checked_add(left);
            let indices = first..first + STRESS_ROUND;
            let boards = suite::fresh(judge, seed, indices, pool, &Resources::unlimited())?;
            self.run(&mut suite::solved(judge, &boards)?, usize::MAX, deadline)?;
            first += STRESS_ROUND;
        }
        Ok(())
    }

    fn share_of_limit(&self) -> f64 {
        self.passed.slowest_seconds / self.runner.time_limit.as_secs_f64()
    }

    /// What a hunt finds is judged like any other test. It returns the hunt's length, if one ran.
    fn hunt(&mut self) -> Outcome<Option<Duration>> {
        let Request { judge, tests, hunt, note, .. } = self.request;
        let is_wanted = !matches!(tests, Tests::Given(_)) && self.share_of_limit() >= WORTH_A_HUNT;
        if !is_wanted || !self.is_going_well() {
            return Ok(None);
        }
        let time = self.runner.time_limit.saturating_mul(HUNT_LIMITS);
        note(format!(
            "a test took {:.0}% of the limit, so slower boards are hunted for up to {}",
            100.0 * self.share_of_limit(),
            units::seconds(time.as_secs_f64())
        ));
        self.run_singly(&mut suite::solved(*judge, &hunt(self.runner, time)?)?)?;
        Ok(Some(time))
    }

    /// Wrong comes before slow, and a small board before a large one.
    fn take_worst_failure(&mut self) -> Option<Failed> {
        self.failures.sort_by_key(|it| (it.attempt.verdict.is_out_of_room(), it.case.bulk()));
        (!self.failures.is_empty()).then(|| self.failures.remove(0))
    }

    fn acceptance(self, hunted: Option<Duration>) -> Report {
        let Request { judge, tests, .. } = self.request;
        let share = self.share_of_limit();
        let warning = (share >= CLOSE_TO_LIMIT).then(|| {
            let percent = share * 100.0;
            format!(
                "The slowest test took {percent:.0}% of the limit, so a slower machine may fail it."
            )
        });
        let command = format!("`tiltbench hunt {} --against PROGRAM`", judge.problem());
        let note = match hunted {
            _ if interrupt::requested() || matches!(tests, Tests::Given(_)) => None,
            Some(time) => Some(format!(
                "A hunt of {} found no board over the limit. For a longer one, run {command}.",
                units::seconds(time.as_secs_f64())
            )),
            None => judge.suite().lacks_slowest.then(|| {
                format!(
                    "The slowest valid boards are left out of these tests. To try them, run {command}."
                )
            }),
        };
        Report { passed: self.passed, warning, note, ..Report::of(&self.runner) }
    }

    /// `heavy` is a heavy test that has not run.
    fn rejection(
        self,
        Failed { case, mut attempt }: Failed,
        heavy: Option<&Case>,
    ) -> Outcome<Report> {
        let mut cut = None;
        let mut warning = None;
        if attempt.verdict == Verdict::TimeLimit {
            cut = self.missing_cut(&attempt)?;
            let so_far = match self.passed.count + u64::from(attempt.run.succeeded()) {
                0 => "it has given no answer so far".into(),
                count => {
                    format!("its answers were right so far, on {}", units::counted(count, "test"))
                }
            };
            attempt.reason = attempt.reason.map(|reason| format!("{reason}; {so_far}"));
        } else if attempt.verdict.depends_on_board() {
            if attempt.run.time() * QUICK_TESTS as u32 > 2 * OPENING_TIME {
                (self.request.note)(format!(
                    "{}; looking for the cause and for a smaller board, and \
                     Ctrl-C gives the verdict now",
                    attempt.verdict.title().to_lowercase()
                ));
            }
            warning = self.also_slow(&case, &attempt, heavy)?;
        }
        let report = report_failure(&self.runner, case, attempt)?;
        Ok(Report { passed: self.passed, hint: report.hint.or(cut), warning, ..report })
    }

    /// A warning, if a wrong program is known to be slow too, or one brief run shows that.
    fn also_slow(
        &self,
        case: &Case,
        attempt: &Attempt,
        heavy: Option<&Case>,
    ) -> Outcome<Option<String>> {
        let limit = self.runner.time_limit;
        let is_late = |it: &Attempt| it.verdict == Verdict::TimeLimit || it.run.time() > limit;
        let others = self.failures.iter().map(|failed| (&failed.case, &failed.attempt));
        let mut slow = others.chain([(case, attempt)]).find(|it| is_late(it.1)).map(|it| it.0);
        if let Some(heavy) = heavy.filter(|_| slow.is_none() && limit <= BRIEF_LIMIT) {
            slow = (self.runner.takes_over(limit, heavy)? == Some(true)).then_some(heavy);
        }
        let sentence =
            "The program is also too slow: it went over the time limit on a board of size";
        Ok(slow.map(|case| format!("{sentence} {}.", case.size)))
    }

    /// Not for a program that waits, or that may never answer at all.
    fn missing_cut(&self, late: &Attempt) -> Outcome<Option<String>> {
        let was_busy = late.run.processor_time >= self.runner.time_limit / 2;
        match self.passed.fastest {
            Some(fastest) if was_busy => hints::missing_cut(&self.runner, fastest),
            // An interpreter can need longer than the limit for even the smallest search.
            None if was_busy && self.runner.program.runtime() == Runtime::Interpreter => {
                let hint = hints::missing_cut(&self.runner, Duration::ZERO)?;
                Ok(hint.map(|hint| format!("It may loop for ever. If not: {hint}")))
            }
            _ => Ok(None),
        }
    }
}
