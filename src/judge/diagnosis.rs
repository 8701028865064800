//! Which catalogued mistake gives a program's answers.

use super::case::{Case, Explain, lines};
use super::mistakes::{Mistake, Mistakes, catalogue};
use crate::game::Problem;
use tiltbench_engine::search::Pool;

/// On fewer boards than this, too many mistakes look alike.
const LEAST_BOARDS: usize = 40;
/// Fewer wrong answers than this could match by chance, even if all the right ones match too.
const LEAST_EVIDENCE: usize = 2;
/// A mistake that does not give every answer must give this many wrong ones for each that it misses,
const EXPLAINED_FOR_EACH_MISS: usize = 2;
/// and miss at most one answer in this many,
const ANSWERS_FOR_EACH_MISS: usize = 8;
/// and miss this many fewer than any other kind of mistake.
const LEAD: usize = 2;

/// A board, and what the program printed for it.
pub type Printed<'a, B> = (&'a Case<B>, &'a str);

/// How near a mistake comes to a program.
struct Fit<F> {
    mistake: Mistake<F>,
    description: &'static str,
    /// The program's wrong answers that it gives too.
    explained: usize,
    /// The answers, right or wrong, that it does not give.
    missed: usize,
}

impl<F> Fit<F> {
    /// Forms of one mistake share the words before the colon.
    fn kind(&self) -> &'static str {
        self.description.split_once(':').map_or(self.description, |(kind, _)| kind)
    }

    fn is_convincing(&self, answers: usize) -> bool {
        self.explained >= LEAST_EVIDENCE + EXPLAINED_FOR_EACH_MISS * self.missed
            && self.missed <= answers / ANSWERS_FOR_EACH_MISS
    }
}

/// The one mistake that gives nearly all of a program's answers, or the one or two that give all.
pub fn diagnose<B: Mistakes + Explain>(problem: Problem, answers: &[Printed<B>]) -> Option<String> {
    let answers = answers.iter().filter(|(case, _)| case.board.suits_faulty_solvers(problem));
    let (right, wrong): (Vec<_>, Vec<_>) =
        answers.partition(|(case, output)| case.check(output).is_ok());
    let count = right.len() + wrong.len();
    if count < LEAST_BOARDS {
        return None;
    }
    // Past this, a mistake is neither convincing nor the rival of one that is.
    let most_missed =
        (wrong.len() / EXPLAINED_FOR_EACH_MISS).min(count / ANSWERS_FOR_EACH_MISS) + LEAD;
    let fit = |&(mistake, description): &(Mistake<B::Flaw>, _)| {
        let mut fit = Fit { mistake, description, explained: 0, missed: 0 };
        for (at, &(case, output)) in wrong.iter().chain(&right).enumerate() {
            if is_same_answer(case, &case.board.output_with(problem, &fit.mistake), output) {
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
    let fits: Vec<_> =
        Pool::on_all_cores().map(&catalogue::<B>(problem), fit).into_iter().flatten().collect();
    name_nearest(&fits, count)
}

fn name_nearest<F>(fits: &[Fit<F>], answers: usize) -> Option<String> {
    let best = fits.iter().min_by_key(|fit| fit.missed).filter(|fit| fit.is_convincing(answers))?;
    let lead = if best.missed == 0 { 1 } else { LEAD };
    let rivals = fits.iter().filter(|fit| fit.missed < best.missed + lead);
    let (alike, others): (Vec<_>, Vec<_>) = rivals.partition(|rival| rival.kind() == best.kind());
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
fn common_name<F>(fits: &[&Fit<F>]) -> Option<String> {
    let first = fits.first()?;
    Some(match first.mistake.only {
        _ if fits.iter().any(|fit| fit.kind() != first.kind()) => return None,
        _ if fits.iter().any(|fit| fit.description != first.description) => first.kind().into(),
        Some(way) if fits.len() == 1 => format!("{} (direction {way})", first.description),
        _ => first.description.into(),
    })
}

/// Two right ways may differ, so moves count only as right or wrong. A single tilt leaves no choice
/// of way, so there they must be the same too.
pub fn is_same_answer<B: Explain>(case: &Case<B>, one: &str, other: &str) -> bool {
    let is_single_tilt = case.solution.answer == Some(1) && lines(one).first() == Some(&"1");
    lines(one).first() == lines(other).first()
        && case.check(one).is_ok() == case.check(other).is_ok()
        && (!is_single_tilt || lines(one) == lines(other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    fn name(fits: &[(&'static str, usize, usize)]) -> Option<String> {
        let mistake = Mistake { flaw: (), only: None, order: Direction::ALL };
        let fit =
            |&(description, explained, missed)| Fit { mistake, description, explained, missed };
        name_nearest(&fits.iter().map(fit).collect::<Vec<_>>(), 100)
    }

    #[test]
    fn a_near_mistake_is_named_only_with_much_evidence_and_no_rival() {
        assert_eq!(name(&[("a", 5, 0), ("b", 4, 1)]).unwrap(), "a");
        assert_eq!(name(&[("a: x", 5, 0), ("a: y", 5, 0)]).unwrap(), "a");
        let near = name(&[("b", 18, 5), ("a", 20, 3)]).unwrap();
        assert_eq!(near, "probably this, which gives 97 of the program's 100 answers: a");
        let tie = [("a", 5, 0), ("b", 5, 0), ("c", 5, 0)];
        assert_eq!(name(&tie[..2]).unwrap(), "a; or else, with the same answers, b");
        assert_eq!(name(&tie), None);
        assert_eq!(name(&[("a", 1, 0)]), None);
        assert_eq!(name(&[("a", 6, 3)]), None);
        assert_eq!(name(&[("a", 60, 13)]), None);
        assert_eq!(name(&[("a", 20, 3), ("b", 19, 4)]), None);
    }
}
