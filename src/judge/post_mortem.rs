//! From one failed attempt to the report that explains it.

use super::case::{self, Case};
use super::diagnosis::diagnose;
use super::judgeable::Judgeable;
use super::report::{Evidence, Report};
use super::runner::{Attempt, Runner};
use super::shrink::shrink;
use super::verdict::Verdict;
use super::{hints, strict, suite};
use crate::Solver;
use crate::game::picture;
use crate::system::failure::Outcome;

/// What more runs of a program have shown about its failure.
#[derive(Default)]
struct Cause {
    hint: Option<String>,
    likely_mistake: Option<String>,
}

/// Runs the program some more, to find the cause and to shrink the board. No test counts as passed.
pub fn report_failure<B: Judgeable>(
    runner: &Runner,
    mut case: Case<B>,
    mut attempt: Attempt,
) -> Outcome<Report> {
    let Cause { hint, likely_mistake } = find_cause(runner, &case, &attempt)?;
    let verdict = attempt.verdict;
    let blames_board = verdict.depends_on_board() && hint.is_none();
    if blames_board {
        (case, attempt) = shrink(runner, case, attempt)?;
    }
    let failure = Some(Evidence { likely_mistake, ..evidence(case, attempt, blames_board)? });
    Ok(Report { verdict, hint, failure, ..Report::of(runner) })
}

fn find_cause<B: Judgeable>(runner: &Runner, case: &Case<B>, attempt: &Attempt) -> Outcome<Cause> {
    let mut hint = hints::files_in_place_of_streams(runner, case, attempt)?;
    if hint.is_none() && attempt.verdict.depends_on_board() {
        hint = hints::does_not_repeat(runner, case)?;
    }
    if hint.is_some() || attempt.verdict != Verdict::WrongAnswer {
        return Ok(Cause { hint, likely_mistake: None });
    }

    // Always the same boards, and no clock, so that the machine's load cannot change the finding.
    let telling = suite::Quick::<B>::of(case.problem)?.telling;
    let attempts = runner.try_until(&telling, None, |verdict| verdict == Verdict::TimeLimit)?;
    let is_further =
        strict::is_valid(&case.board) && telling.iter().all(|it| it.board != case.board);
    let tried = telling.iter().zip(&attempts).chain(is_further.then_some((case, attempt)));
    let answers: Vec<_> = tried
        .filter(|(_, attempt)| matches!(attempt.verdict, Verdict::Accepted | Verdict::WrongAnswer))
        .map(|(case, attempt)| (case, attempt.run.output.as_str()))
        .collect();
    let hint = hints::extra_text(&[&answers[..], &[(case, &attempt.run.output)]].concat());
    let likely_mistake = hint.is_none().then(|| diagnose(case.problem, &answers)).flatten();
    Ok(Cause { hint, likely_mistake })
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
        likely_mistake: None,
    })
}
