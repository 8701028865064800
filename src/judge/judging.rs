//! The steps from a submission to its report.

use super::case::{self, Case};
use super::mistakes::{self, Mistakes};
use super::report::{Evidence, Report};
use super::runner::{Attempt, Runner};
use super::shrink::{Shrink, shrink};
use super::strict::Strict;
use super::suite::{self, Suite};
use super::toolchain::Program;
use super::verdict::Verdict;
use crate::Solver;
use crate::problem::Problem;
use crate::problem::picture::{self, Drawable};
use crate::system::failure::Outcome;
use rayon::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const MEMORY_LIMIT: u64 = 512 << 20;
/// Fresh boards are made this many at a time.
const STRESS_ROUND: u64 = 64;

pub trait Judgeable: Drawable + Mistakes + Shrink + Strict + Suite {}

impl<B: Drawable + Mistakes + Shrink + Strict + Suite> Judgeable for B {}

pub enum Submission {
    Source(PathBuf),
    Command(Vec<OsString>),
}

pub struct Request<'a> {
    pub problem: Problem,
    pub submission: Submission,
    /// `None` for the problem's, with the language's allowance.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// How many tests run at once.
    pub jobs: usize,
    /// How long fresh boards are tried after the suite, and what gives their seed.
    pub stress: Duration,
    pub seed: &'a (dyn Fn() -> u64 + Sync),
}

/// Counts for a progress line.
#[derive(Default)]
pub struct Activity {
    pub tests: AtomicU64,
    pub runs: AtomicU64,
}

pub fn judge<B: Judgeable>(request: &Request, activity: &Activity) -> Outcome<Report> {
    let build = || match &request.submission {
        Submission::Source(source) => Program::build(source),
        Submission::Command(command) => Ok(Ok(Program::given(command.clone()))),
    };
    let (built, cases) = rayon::join(build, || suite::tests::<B>(request.problem));
    let built = built?;
    let cases = cases?;

    let time = request.problem.time_limit.expect("only the judge's problems are judged");
    let language = built.as_ref().ok().and_then(|program| program.language);
    let (time, memory) =
        language.map_or((time, MEMORY_LIMIT), |language| language.allowance(time, MEMORY_LIMIT));
    let time_limit = request.time_limit.unwrap_or(time);
    let memory_limit = request.memory_limit.unwrap_or(memory);
    let mut report = Report {
        verdict: Verdict::Accepted,
        passed: 0,
        time_limit_seconds: time_limit.as_secs_f64(),
        memory_limit_bytes: memory_limit,
        slowest_seconds: 0.0,
        peak_memory_bytes: None,
        failure: None,
    };
    match built {
        Ok(program) => {
            activity.tests.store(cases.len() as u64, Relaxed);
            let runner = Runner {
                program: &program,
                time_limit,
                memory_limit,
                jobs: request.jobs,
                runs: &activity.runs,
            };
            run_tests(request, &runner, cases, &mut report)?;
        }
        Err(actual) => {
            report.verdict = Verdict::CompileError;
            report.failure = Some(Evidence { actual, ..Evidence::default() });
        }
    }
    Ok(report)
}

fn run_tests<B: Judgeable>(
    request: &Request,
    runner: &Runner,
    mut cases: Vec<Case<B>>,
    report: &mut Report,
) -> Outcome {
    let problem = request.problem;
    let mut attempts = runner.try_all(&cases, None)?;
    let mut failed = count_passed(&attempts, report);
    if failed.is_none() && !request.stress.is_zero() {
        let seed = (request.seed)();
        let deadline = Instant::now() + request.stress;
        // The first indices go through the sizes, as the suite has.
        let mut rounds = (STRESS_ROUND..).step_by(STRESS_ROUND as usize);
        while failed.is_none()
            && let Some(first) = rounds.next().filter(|_| Instant::now() < deadline)
        {
            let indices = (first..first + STRESS_ROUND).into_par_iter();
            let boards = indices.filter_map(|index| suite::fresh::<B>(problem, seed, index));
            let fresh: Vec<_> =
                boards.map(|board| Case::new(problem, board)).collect::<Outcome<_>>()?;
            let tried = runner.try_all(&fresh, Some(deadline))?;
            failed = count_passed(&tried, report).map(|at| cases.len() + at);
            if failed.is_some() {
                cases.extend(fresh);
                attempts.extend(tried);
            }
        }
    }
    let Some(failed) = failed else { return Ok(()) };

    let answered =
        |attempt: &Attempt| matches!(attempt.verdict, Verdict::Accepted | Verdict::WrongAnswer);
    let pairs = cases.iter().zip(&attempts).filter(|(_, attempt)| answered(attempt));
    let answers: Vec<_> =
        pairs.map(|(case, attempt)| (case, attempt.run.output.as_str())).collect();
    report.verdict = attempts[failed].verdict;
    let likely_mistake = (report.verdict == Verdict::WrongAnswer)
        .then(|| mistakes::diagnose(problem, &answers))
        .flatten();
    let mut case = cases.swap_remove(failed);
    let mut attempt = attempts.swap_remove(failed);
    let blames_board = matches!(report.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    if blames_board {
        (case, attempt) = shrink(runner, case, attempt)?;
    }
    report.failure = Some(Evidence { likely_mistake, ..evidence(case, attempt, blames_board)? });
    Ok(())
}

/// Adds the attempts before the first failure to the report, and returns that failure's place.
fn count_passed(attempts: &[Attempt], report: &mut Report) -> Option<usize> {
    let failed = attempts.iter().position(|attempt| attempt.verdict != Verdict::Accepted);
    for Attempt { run, .. } in &attempts[..failed.unwrap_or(attempts.len())] {
        report.passed += 1;
        report.slowest_seconds =
            report.slowest_seconds.max(run.wall_time.min(run.processor_time).as_secs_f64());
        report.peak_memory_bytes = report.peak_memory_bytes.max(run.peak_memory);
    }
    failed
}

fn evidence<B: Judgeable>(case: Case<B>, attempt: Attempt, explained: bool) -> Outcome<Evidence> {
    const KEPT_OUTPUT: usize = 4096;
    let moves = Solver::new(case::options(case.problem).moves(true)).solve(&case.board)?.moves;
    let (sentence, drawn) = case.board.explain(case.problem, moves.as_deref())?;
    let frames = picture::frames(&case.board, &drawn).filter(|_| !drawn.is_empty()).collect();
    Ok(Evidence {
        input: case.test.input,
        expected: case.test.answer,
        actual: attempt.run.output.chars().take(KEPT_OUTPUT).collect(),
        reason: attempt.reason,
        stderr: attempt.run.errors,
        moves: moves.as_deref().map(picture::letters),
        explanation: explained.then_some(sentence),
        frames,
        ..Evidence::default()
    })
}
