//! Which catalogued mistake gives a program's answers.
//!
//! Among hundreds of faulty solvers, one may fit the answers by chance. So the nearest are only
//! suspects, until they have predicted the program's answers on boards that it has not yet seen.

use super::case::Case;
use super::mistakes::Mistake;
use super::{Judge, suite};
use crate::programs::output::lines;
use crate::system::failure::Outcome;
use crate::text::printable;
use std::collections::HashSet;
use tiltbench_engine::search::Pool;

/// On fewer boards than this, too many mistakes look alike.
const LEAST_BOARDS: usize = 40;
/// Fewer wrong answers than this could match by chance, even if all the right ones match too.
const LEAST_EVIDENCE: usize = 2;
/// A program gives one answer to everything if it never gave another, and was wrong so often.
const LEAST_CONSTANT: usize = 10;
/// A suspect that does not give every answer must give this many wrong ones for each that it misses,
const EXPLAINED_FOR_EACH_MISS: usize = 2;
/// and miss at most one answer in this many,
const ANSWERS_FOR_EACH_MISS: usize = 8;
/// and miss this many fewer than any other kind of mistake.
const LEAD: usize = 2;
/// The new boards are up to this many on which a suspect is wrong, and as many others.
const NEW_BOARDS: usize = 24;
/// A suspect may miss one in this many of the new answers, and of the wrong ones that it predicts.
const PREDICTIONS_FOR_EACH_MISS: usize = 12;

/// A board, and what the program printed for it.
pub type Printed<'a> = (&'a Case, &'a str);

/// Runs the program on the first of some cases, or on all. `None` is a run that gave no answer.
pub type Ask<'a> = &'a dyn Fn(&[Case]) -> Outcome<Vec<Option<String>>>;

pub fn answered<'a>(cases: &'a [Case], outputs: &'a [Option<String>]) -> Vec<Printed<'a>> {
    cases
        .iter()
        .zip(outputs)
        .filter_map(|(case, output)| Some((case, output.as_deref()?)))
        .collect()
}

/// How near a mistake comes to a program.
#[derive(Clone, Copy)]
struct Fit<'a> {
    mistake: &'a Mistake,
    /// The program's wrong answers that it gives too.
    explained: usize,
    /// The answers, right or wrong, that it does not give.
    missed: usize,
}

/// The one mistake that gives nearly all of a program's answers, or the one or two that give all.
pub fn diagnose(
    judge: &dyn Judge,
    catalogue: &[Mistake],
    pool: &Pool,
    answers: &[Printed],
    ask: Ask,
) -> Outcome<Option<String>> {
    if let Some(sentence) = one_answer_to_all(judge, answers) {
        return Ok(Some(sentence));
    }
    let suited = answers.iter().filter(|(case, _)| judge.suits_faulty_solvers(case));
    let (right, wrong): (Vec<_>, Vec<_>) =
        suited.partition(|(case, output)| case.check(judge, output).is_ok());
    let count = right.len() + wrong.len();
    if count < LEAST_BOARDS {
        return Ok(None);
    }
    // Past this, a mistake is neither convincing nor the rival of one that is.
    let most_missed =
        (wrong.len() / EXPLAINED_FOR_EACH_MISS).min(count / ANSWERS_FOR_EACH_MISS) + LEAD;
    let fit = |mistake| {
        let mut fit = Fit { mistake, explained: 0, missed: 0 };
        for (at, &(case, output)) in wrong.iter().chain(&right).enumerate() {
            if is_same_answer(judge, case, &fit.mistake.output(case), output) {
                fit.explained += usize::from(at < wrong.len());
            } else {
                fit.missed += 1;
            }
            if fit.missed > most_missed {
                return None;
            }
        }
        Some(fit)
    };
    // A rare mistake may show on one board alone. That makes a suspect, and new boards decide.
    let suspects = nearest(pool.map(catalogue, fit).into_iter().flatten().collect(), count, 1);
    if suspects.is_empty() {
        return Ok(None);
    }
    let cases = new_boards(judge, &suspects, answers)?;
    let outputs = ask(&cases)?;
    let new_answers = answered(&cases, &outputs);
    let confirmed = pool.map(&suspects, |&suspect| confirm(judge, suspect, &new_answers));
    let count = count + new_answers.len();
    Ok(name(&nearest(confirmed.into_iter().flatten().collect(), count, LEAST_EVIDENCE), count))
}

/// Such a program hardly looks at the board, so no mistake of a search would explain it.
fn one_answer_to_all(judge: &dyn Judge, answers: &[Printed]) -> Option<String> {
    let first_line = |output| lines(output).first().copied();
    let answer = first_line(answers.first()?.1)?;
    let is_constant = answers.iter().all(|(_, output)| first_line(output) == Some(answer));
    let wrong = answers.iter().filter(|(case, _)| first_line(&case.test.answer) != Some(answer));
    (is_constant && wrong.count() >= LEAST_CONSTANT).then(|| {
        format!(
            "the program gives one answer to everything: it printed {} for all {} boards that were \
             tried, so check {}",
            printable(&answer.chars().take(20).collect::<String>()),
            answers.len(),
            judge.what_a_constant_answer_suggests()
        )
    })
}

/// The best fit and then its rivals, or nothing if the best is not convincing.
fn nearest(mut fits: Vec<Fit>, answers: usize, least_evidence: usize) -> Vec<Fit> {
    fits.sort_by_key(|fit| fit.missed);
    let Some(&Fit { explained, missed, .. }) = fits.first() else { return fits };
    let is_convincing = explained >= least_evidence + EXPLAINED_FOR_EACH_MISS * missed
        && missed <= answers / ANSWERS_FOR_EACH_MISS;
    let lead = if missed == 0 { 1 } else { LEAD };
    fits.retain(|fit| is_convincing && fit.missed < missed + lead);
    fits
}

/// Boards of the suite that had no part in the guess. Those on which a suspect is wrong alternate
/// with others, since a slow program gets through only the first few.
fn new_boards(judge: &dyn Judge, suspects: &[Fit], known: &[Printed]) -> Outcome<Vec<Case>> {
    let mut seen: HashSet<_> = known.iter().map(|(case, _)| case.board().to_owned()).collect();
    let mut chosen = suite::solved(judge, &suite::chosen(judge))?;
    chosen.retain(|case| judge.suits_faulty_solvers(case));
    // Suspects that tie are nearly always wrong on the same boards, so a few stand for all.
    let tried: Vec<_> = suite::spread(suspects.to_vec(), 3).collect();
    let (mut catching, mut others) = (Vec::new(), Vec::new());
    let turned =
        (0..8).flat_map(|way| chosen.iter().map(move |it| judge.oriented(it.board(), way)));
    for board in turned.filter(|board| seen.insert(board.clone())) {
        let case = Case::new(judge, &board)?;
        let is_wanted = catching.len() < NEW_BOARDS;
        if is_wanted && tried.iter().any(|fit| fit.mistake.is_caught_by(judge, &case)) {
            catching.push(case);
        } else if is_wanted || others.len() < chosen.len() {
            others.push(case);
        } else {
            break;
        }
    }
    let others = suite::spread(others, NEW_BOARDS);
    let mut mixed: Vec<_> = catching.into_iter().enumerate().chain(others.enumerate()).collect();
    mixed.sort_by_key(|&(place, _)| place);
    Ok(mixed.into_iter().map(|(_, case)| case).collect())
}

/// The fit with the new answers counted in, if the mistake predicted them.
fn confirm<'a>(judge: &dyn Judge, fit: Fit<'a>, answers: &[Printed]) -> Option<Fit<'a>> {
    let (mut missed, mut predicted_wrong, mut explained) = (0, 0, 0);
    for &(case, output) in answers {
        let prediction = fit.mistake.output(case);
        let is_met = is_same_answer(judge, case, &prediction, output);
        let is_wrong = case.check(judge, &prediction).is_err();
        missed += usize::from(!is_met);
        predicted_wrong += usize::from(is_wrong);
        explained += usize::from(is_wrong && is_met);
    }
    let holds = explained >= LEAST_EVIDENCE
        && predicted_wrong - explained <= predicted_wrong / PREDICTIONS_FOR_EACH_MISS
        && missed <= answers.len() / PREDICTIONS_FOR_EACH_MISS;
    holds.then_some(Fit {
        explained: fit.explained + explained,
        missed: fit.missed + missed,
        ..fit
    })
}

fn name(nearest: &[Fit], answers: usize) -> Option<String> {
    let best = nearest.first()?;
    let mistakes = nearest.iter().map(|fit| fit.mistake);
    let (alike, others): (Vec<_>, Vec<_>) =
        mistakes.partition(|it| it.kind() == best.mistake.kind());
    let name = common_name(&alike)?;
    match (best.missed, others.is_empty()) {
        (0, true) => Some(name),
        // Some mistakes come to the same, such as a move too few and a bound that is off by one.
        (0, false) => {
            Some(format!("{name}; or else, with the same answers, {}", common_name(&others)?))
        }
        (missed, true) => Some(format!(
            "probably this, which gives {} of the program's {answers} answers: {name}",
            answers - missed
        )),
        (_, false) => None,
    }
}

/// As much as is true of all these, if they are of one kind.
fn common_name(mistakes: &[&Mistake]) -> Option<String> {
    let first = mistakes.first()?;
    Some(match first.only {
        _ if mistakes.iter().any(|it| it.kind() != first.kind()) => return None,
        _ if mistakes.iter().any(|it| it.description != first.description) => first.kind().into(),
        Some(way) if mistakes.iter().all(|it| it.only == first.only) => {
            format!("{} (direction {way})", first.description)
        }
        _ => first.description.into(),
    })
}

/// Two right ways may differ, so moves count only as right or wrong. A single tilt leaves no choice
/// of way, so there they must be the same too.
pub fn is_same_answer(judge: &dyn Judge, case: &Case, one: &str, other: &str) -> bool {
    let is_single_tilt = || case.solution.answer == Some(1) && lines(one).first() == Some(&"1");
    one == other
        || lines(one).first() == lines(other).first()
            && case.check(judge, one).is_ok() == case.check(judge, other).is_ok()
            && (!is_single_tilt() || lines(one) == lines(other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::mistakes::{Listing, Varies, by_flaw, catalogue};

    fn name_of(fits: &[(&'static str, usize, usize)]) -> Option<String> {
        let flaws = fits.iter().map(|fit| ((), Varies::Not, fit.0));
        let mistakes = catalogue(flaws, |_, _, _| Listing::Typical, |_, _| String::new());
        let mistakes = by_flaw(&mistakes).into_iter().map(|forms| &forms[0]);
        let fit = |(mistake, &(_, explained, missed))| Fit { mistake, explained, missed };
        name(&nearest(mistakes.zip(fits).map(fit).collect(), 100, LEAST_EVIDENCE), 100)
    }

    #[test]
    fn a_near_mistake_is_named_only_with_much_evidence_and_no_rival() {
        assert_eq!(name_of(&[("a", 5, 0), ("b", 4, 1)]).unwrap(), "a");
        assert_eq!(name_of(&[("a: x", 5, 0), ("a: y", 5, 0)]).unwrap(), "a");
        let near = name_of(&[("b", 18, 5), ("a", 20, 3)]).unwrap();
        assert_eq!(near, "probably this, which gives 97 of the program's 100 answers: a");
        let tie = [("a", 5, 0), ("b", 5, 0), ("c", 5, 0)];
        assert_eq!(name_of(&tie[..2]).unwrap(), "a; or else, with the same answers, b");
        assert_eq!(name_of(&tie), None);
        assert_eq!(name_of(&[("a", 1, 0)]), None);
        assert_eq!(name_of(&[("a", 6, 3)]), None);
        assert_eq!(name_of(&[("a", 60, 13)]), None);
        assert_eq!(name_of(&[("a", 20, 3), ("b", 19, 4)]), None);
    }
}
