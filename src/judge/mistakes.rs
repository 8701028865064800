//! A catalogue of mistakes, as small faulty solvers.
//!
//! It chooses the suite, which must catch each of them, and it names the likely cause when a
//! program's answers are exactly those of one of them.

use super::case::{Case, Explain, lines};
use crate::problem::Problem;
use crate::{Direction, Puzzle};
use std::fmt::Debug;

/// The order in which most solutions try the moves.
const USUAL_ORDER: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

/// What a flaw's effect depends on, besides the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Varies {
    Not,
    /// It may be in the code of all directions, or of just one.
    ByDirection,
    /// It is in the code of one direction.
    InOneDirection,
    /// With the order in which moves are tried.
    ByOrder,
}

#[derive(Clone, Copy, Debug)]
pub struct Mistake<F> {
    pub flaw: F,
    pub only: Option<Direction>,
    pub order: [Direction; 4],
}

impl<F: PartialEq> Mistake<F> {
    /// Whether it is this flaw, and the flaw is in this direction's code.
    pub fn hits(&self, flaw: F, way: Direction) -> bool {
        self.flaw == flaw && self.only.is_none_or(|only| only == way)
    }
}

pub trait Mistakes: Puzzle {
    type Flaw: Copy + Debug + PartialEq + Send + Sync + 'static;

    /// The flaws that a solution of the problem can have, each with what it is.
    fn flaws(problem: Problem) -> Vec<(Self::Flaw, Varies, &'static str)>;

    /// Whether they are quick on this board.
    fn suits_faulty_solvers(&self, _: Problem) -> bool {
        true
    }

    /// What a solution with the mistake prints.
    fn output_with(&self, problem: Problem, mistake: &Mistake<Self::Flaw>) -> String;
}

/// Every form of every flaw, with its description.
pub fn catalogue<B: Mistakes>(problem: Problem) -> Vec<(Mistake<B::Flaw>, &'static str)> {
    let mut all = Vec::new();
    for (flaw, varies, description) in B::flaws(problem) {
        let usual = Mistake { flaw, only: None, order: USUAL_ORDER };
        let single = Direction::ALL.map(|way| Mistake { only: Some(way), ..usual });
        let forms = match varies {
            Varies::Not => vec![usual],
            Varies::ByDirection => [&[usual], &single[..]].concat(),
            Varies::InOneDirection => single.to_vec(),
            Varies::ByOrder => orders().map(|order| Mistake { order, ..usual }).collect(),
        };
        all.extend(forms.into_iter().map(|mistake| (mistake, description)));
    }
    all
}

fn orders() -> impl Iterator<Item = [Direction; 4]> {
    let all =
        (0..256).map(|digits: usize| [6, 4, 2, 0].map(|shift| USUAL_ORDER[digits >> shift & 3]));
    all.filter(|order| USUAL_ORDER.iter().all(|way| order.contains(way)))
}

/// The one flaw that gives all of a program's answers, right and wrong, if there is just one.
pub fn diagnose<B: Mistakes + Explain>(
    problem: Problem,
    answers: &[(&Case<B>, &str)],
) -> Option<String> {
    /// Fewer wrong answers than this could match by chance.
    const LEAST_EVIDENCE: usize = 3;
    let answers = answers.iter().filter(|(case, _)| case.board.suits_faulty_solvers(problem));
    let (right, wrong): (Vec<_>, Vec<_>) =
        answers.partition(|(case, output)| case.check(output).is_ok());
    if wrong.len() < LEAST_EVIDENCE {
        return None;
    }
    // Two right ways may differ, so moves count only as right or wrong.
    let agrees = |mistake: &Mistake<B::Flaw>, &&(case, output): &&(&Case<B>, &str)| {
        let faulty = case.board.output_with(problem, mistake);
        let moves_differ = || case.check(&faulty).is_ok() != case.check(output).is_ok();
        lines(&faulty).first() == lines(output).first()
            && !moves_differ()
            && is_same_slip(case, &faulty, output)
    };
    let matches = |(mistake, _): &(Mistake<B::Flaw>, _)| {
        wrong.iter().chain(&right).all(|answer| agrees(mistake, answer))
    };
    let found: Vec<_> = catalogue::<B>(problem).into_iter().filter(matches).collect();
    let (first, description) = found.first()?;
    if found.iter().any(|(_, other)| other != description) {
        // Forms of one mistake share the words before the colon.
        let (kind, _) = description.split_once(':')?;
        return found.iter().all(|(_, other)| other.starts_with(kind)).then(|| kind.to_owned());
    }
    Some(match first.only {
        Some(way) if found.len() == 1 => format!("{description} (direction {way})"),
        _ => (*description).to_owned(),
    })
}

/// Where the numbers are right and only the moves are wrong, a flaw must also give the same moves,
/// at least for single tilts, which leave no choice of way.
fn is_same_slip<B>(case: &Case<B>, faulty: &str, output: &str) -> bool {
    case.solution.answer != Some(1)
        || lines(faulty) == lines(output)
        || lines(output).first() != Some(&"1")
}
