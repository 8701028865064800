//! From one failed attempt to the report that explains it.

use super::case::{self, Case};
use super::report::{Evidence, Report};
use super::runner::{Attempt, TestRunner};
use super::shrink::shrink;
use super::verdict::Verdict;
use super::{Judge, diagnosis, hints, mistakes, strict, suite};
use crate::Solver;
use crate::game::picture;
use crate::system::failure::{Failure, Outcome};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// What more runs of a program have shown about its failure.
#[derive(Default)]
struct FailureCause {
    hint: Option<String>,
    likely_mistake: Option<String>,
}

/// Runs the program some more, to find the cause and to shrink the board. No test counts as
/// passed. After an interrupt, the report has what was known by then.
pub fn report_failure(
    runner: &TestRunner,
    mut case: Case,
    mut attempt: Attempt,
) -> Outcome<Report> {
    let FailureCause { hint, likely_mistake } =
        unless_interrupted(find_cause(runner, &case, &attempt))?;
    let blames_board = attempt.verdict.depends_on_board() && hint.is_none();
    if blames_board {
        unless_interrupted(shrink(runner, &mut case, &mut attempt))?;
    }
    let verdict = Some(attempt.verdict);
    let hint = hint.or_else(|| hints::small_stack(&attempt.run));
    let failure =
        Evidence { likely_mistake, ..evidence(runner.judge, case, attempt, blames_board) };
    Ok(Report { verdict, hint, failure: Some(failure), ..Report::of(runner) })
}

fn unless_interrupted<T: Default>(outcome: Outcome<T>) -> Outcome<T> {
    match outcome {
        Err(Failure::Interrupted(_)) => Ok(T::default()),
        outcome => outcome,
    }
}

fn find_cause(runner: &TestRunner, case: &Case, attempt: &Attempt) -> Outcome<FailureCause> {
    let judge = runner.judge;
    let mut hint = hints::byte_order_mark(&attempt.run.output);
    if hint.is_none() {
        hint = hints::files_in_place_of_streams(runner, case, attempt)?;
    }
    if hint.is_none() && attempt.verdict.depends_on_board() {
        hint = hints::does_not_repeat(runner, case)?;
    }
    if hint.is_some() || attempt.verdict != Verdict::WrongAnswer {
        return Ok(FailureCause { hint, likely_mistake: None });
    }
    // Always the same boards, so that the finding does not depend on which tests ran.
    let small = suite::Quick::of(judge)?.small;
    let outputs = outputs_on(runner, &small)?;
    let mut answers = diagnosis::answered(&small, &outputs);
    let failing = (case, attempt.run.output.as_str());
    if let Some(hint) = hints::extra_text(judge, &[&answers[..], &[failing]].concat()) {
        return Ok(FailureCause { hint: Some(hint), likely_mistake: None });
    }
    if strict::is_valid(judge, case.board()) && small.iter().all(|it| it.board() != case.board()) {
        answers.push(failing);
    }
    let ask = |cases: &[Case]| outputs_on(runner, cases);
    let likely_mistake =
        diagnosis::diagnose(judge, &mistakes::typical(judge), runner.pool, &answers, &ask)?;
    Ok(FailureCause { hint: None, likely_mistake })
}

/// What the program prints, where it gives an answer. A slow program must not hold up its verdict,
/// so the list ends once it has computed for as long as its limit, not counting its start-up.
fn outputs_on(runner: &TestRunner, cases: &[Case]) -> Outcome<Vec<Option<String>>> {
    let times = Mutex::new(Vec::<Duration>::new());
    let is_last = |attempt: &Attempt| {
        let mut times = times.lock().unwrap_or_else(PoisonError::into_inner);
        times.push(attempt.run.time());
        let start_up = times.iter().copied().min().unwrap_or_default();
        let computing: Duration = times.iter().map(|&time| time - start_up).sum();
        attempt.verdict == Verdict::TimeLimit || computing > runner.time_limit
    };
    let answer = |Attempt { verdict, run, .. }| {
        matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer).then_some(run.output)
    };
    Ok(runner.try_until(cases, None, &is_last)?.into_iter().map(answer).collect())
}

fn evidence(judge: &dyn Judge, case: Case, attempt: Attempt, is_explained: bool) -> Evidence {
    const KEPT_OUTPUT: usize = 4096;
    // On a board far past the limits this may run out of memory, and the verdict stands without it.
    let solved =
        judge.solve(case.board(), &Solver::new(case::options(judge.problem()).moves(true)));
    let moves = solved.ok().map(|case| case.solution.moves);
    let explain = |moves: &Option<Vec<_>>| judge.explain(case.board(), moves.as_deref());
    Evidence {
        explanation: moves.as_ref().filter(|_| is_explained).and_then(explain),
        moves: moves.flatten().as_deref().map(picture::letters),
        input: case.test.input,
        expected: case.test.answer,
        actual: attempt.run.output.chars().take(KEPT_OUTPUT).collect(),
        reason: attempt.reason,
        stderr: attempt.run.errors,
        likely_mistake: None,
    }
}
