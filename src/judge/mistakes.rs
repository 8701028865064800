//! A catalogue of mistakes, as small faulty solvers.
//!
//! It chooses the suite, which must catch each of them, and it names the likely cause when a
//! program's answers are those of one of them, or nearly.

use super::Judge;
use super::case::Case;
use crate::Direction;
use std::fmt::Debug;

/// Different boards of the suite, not counting rotations, that must catch each form of each mistake.
#[cfg(any(test, feature = "xtask"))]
pub const CATCHES: usize = 3;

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
    /// The same, for a program that rotates the board: the order goes round, one way or the other.
    ByRotation,
}

/// A flaw, in the code of some directions and with some order of moves.
#[derive(Clone, Copy, Debug)]
pub struct Form<F> {
    pub flaw: F,
    pub only: Option<Direction>,
    pub order: [Direction; 4],
}

impl<F: PartialEq> Form<F> {
    /// Whether it is this flaw, and the flaw is in this direction's code.
    pub fn hits(&self, flaw: F, way: Direction) -> bool {
        self.flaw == flaw && self.only.is_none_or(|only| only == way)
    }
}

/// One form of one flaw, as a solver.
pub struct Mistake {
    /// The flaw's place in its puzzle's list.
    pub flaw: usize,
    pub description: &'static str,
    /// The direction whose code has the flaw, if only one has.
    pub only: Option<Direction>,
    /// The exact form, for contributors.
    #[cfg(any(test, feature = "xtask"))]
    pub label: String,
    solver: Box<dyn Fn(&str) -> String + Send + Sync>,
}

impl Mistake {
    /// What a solution with the mistake prints for a valid board.
    pub fn output(&self, case: &Case) -> String {
        (self.solver)(case.board())
    }

    pub fn is_caught_by(&self, judge: &dyn Judge, case: &Case) -> bool {
        let output = self.output(case);
        output != case.test.answer && case.check(judge, &output).is_err()
    }

    /// Mistakes of one kind share the words before the colon.
    pub fn kind(&self) -> &'static str {
        self.description.split_once(':').map_or(self.description, |(kind, _)| kind)
    }

    /// The same, but it solves each board only once.
    #[cfg(test)]
    pub fn memoised(self) -> Self {
        let known = std::sync::Mutex::new(std::collections::BTreeMap::<String, String>::new());
        let solve = self.solver;
        let solver = move |board: &str| {
            known.lock().unwrap().entry(board.into()).or_insert_with(|| solve(board)).clone()
        };
        Self { solver: Box::new(solver), ..self }
    }
}

/// The forms of each flaw.
pub fn by_flaw(catalogue: &[Mistake]) -> Vec<&[Mistake]> {
    catalogue.chunk_by(|one, other| one.flaw == other.flaw).collect()
}

/// Every form of every flaw. `output` is what a solution with that form prints for a board.
pub fn catalogue<F: Copy + Debug + Send + Sync + 'static>(
    flaws: impl IntoIterator<Item = (F, Varies, &'static str)>,
    output: impl Fn(&Form<F>, &str) -> String + Copy + Send + Sync + 'static,
) -> Vec<Mistake> {
    let mut all = Vec::new();
    for (number, (flaw, varies, description)) in flaws.into_iter().enumerate() {
        let usual = Form { flaw, only: None, order: USUAL_ORDER };
        let single = Direction::ALL.map(|way| Form { only: Some(way), ..usual });
        let forms = match varies {
            Varies::Not => vec![usual],
            Varies::ByDirection => [&[usual], &single[..]].concat(),
            Varies::InOneDirection => single.to_vec(),
            Varies::ByOrder => orders().map(|order| Form { order, ..usual }).collect(),
            Varies::ByRotation => {
                orders().filter(goes_round).map(|order| Form { order, ..usual }).collect()
            }
        };
        all.extend(forms.into_iter().map(|form| Mistake {
            flaw: number,
            description,
            only: form.only,
            #[cfg(any(test, feature = "xtask"))]
            label: format!("{form:?}"),
            solver: Box::new(move |board| output(&form, board)),
        }));
    }
    all
}

/// The 24 orders in which a program can try the moves.
pub fn orders() -> impl Iterator<Item = [Direction; 4]> {
    let all =
        (0..256).map(|digits: usize| [6, 4, 2, 0].map(|shift| USUAL_ORDER[digits >> shift & 3]));
    all.filter(|order| USUAL_ORDER.iter().all(|way| order.contains(way)))
}

fn goes_round(order: &[Direction; 4]) -> bool {
    opposite(order[0]) == order[2]
}

pub fn opposite(way: Direction) -> Direction {
    Direction::ALL[3 - way as usize]
}
