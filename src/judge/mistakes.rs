//! A catalogue of mistakes, as small faulty solvers.
//!
//! It chooses the suite, which must catch each of them, and it names the likely cause when a
//! program's answers are those of one of them, or nearly.

use crate::game::Problem;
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
    /// The same, for a program that rotates the board: the order goes round, one way or the other.
    ByRotation,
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
            Varies::ByRotation => {
                orders().filter(goes_round).map(|order| Mistake { order, ..usual }).collect()
            }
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

fn goes_round(order: &[Direction; 4]) -> bool {
    opposite(order[0]) == order[2]
}

pub fn opposite(way: Direction) -> Direction {
    Direction::ALL[3 - way as usize]
}
