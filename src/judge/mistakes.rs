//! A catalogue of mistakes, as small faulty solvers.
//!
//! It chooses the suite, which must catch each of them, and it names the likely cause when a
//! program's answers are those of one of them, or nearly. One flaw has many forms: what it does
//! depends on the direction whose code has it, and on the [`Style`] of the search around it.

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

/// Where a flaw can be, and whether the order of moves changes much of what it does.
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

/// The choices that right programs make differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub order: [Direction; 4],
    pub is_depth_first: bool,
    /// Depth first, the set has the fewest moves in which each position was reached.
    pub keeps_visited: bool,
    /// Whether it skips a move that changes nothing. A visited set does that too.
    pub skips_idle: bool,
    /// Whether it skips the two moves along the axis of the move before.
    pub skips_last_axis: bool,
}

impl Style {
    fn all() -> impl Iterator<Item = Self> {
        let in_every_order = |choices: u8| {
            let [is_depth_first, keeps_visited, skips_idle, skips_last_axis] =
                [8, 4, 2, 1].map(|bit| choices & bit != 0);
            orders().map(move |order| Self {
                order,
                is_depth_first,
                keeps_visited,
                skips_idle,
                skips_last_axis,
            })
        };
        (0..16).flat_map(in_every_order).filter(|style| style.skips_idle || !style.keeps_visited)
    }

    pub fn has_usual_order(self) -> bool {
        self.order == USUAL_ORDER
    }
}

/// What the catalogue does with a flaw in one style.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// No program is like that, or it is right, or it provably answers as a listed form does.
    Omitted,
    /// The tests must catch it. It is named only where it answers nearly as a typical form does.
    Variant,
    /// The tests must catch it, and a wrong program is compared with it.
    Typical,
}

/// A flaw, in the code of some directions, in a program of some style.
#[derive(Clone, Copy, Debug)]
pub struct Form<F> {
    pub flaw: F,
    pub only: Option<Direction>,
    pub style: Style,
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
    /// See [`Listing`].
    pub is_typical: bool,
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

/// The forms with which a wrong program is compared.
pub fn typical(judge: &dyn Judge) -> Vec<Mistake> {
    judge.mistakes().into_iter().filter(|mistake| mistake.is_typical).collect()
}

/// For each form, the numbers of up to `most` items that catch it.
#[cfg(any(test, feature = "xtask"))]
pub fn catchers<T: Sync>(
    catalogue: &[Mistake],
    items: &[T],
    most: usize,
    pool: &tiltbench_engine::search::Pool,
    catches: impl Fn(&T, &Mistake) -> bool + Sync,
) -> Vec<Vec<usize>> {
    let of_flaw = |forms: &&[Mistake]| -> Vec<_> {
        // What catches one form of a flaw is likely to catch the next, so it moves to the front.
        let mut numbers: Vec<_> = (0..items.len()).collect();
        let of_form = |form: &Mistake| {
            let mut found = 0;
            for at in 0..numbers.len() {
                if found < most && catches(&items[numbers[at]], form) {
                    numbers[..=at].rotate_right(1);
                    found += 1;
                }
            }
            numbers[..found].to_vec()
        };
        forms.iter().map(of_form).collect()
    };
    pool.map(&by_flaw(catalogue), of_flaw).concat()
}

/// Every form of every flaw. `output` is what a solution with that form prints for a board.
pub fn catalogue<F: Copy + Debug + Send + Sync + 'static>(
    flaws: impl IntoIterator<Item = (F, Varies, &'static str)>,
    listing: impl Fn(F, Varies, Style) -> Listing,
    output: impl Fn(&Form<F>, &str) -> String + Copy + Send + Sync + 'static,
) -> Vec<Mistake> {
    let styles: Vec<_> = Style::all().collect();
    let single = Direction::ALL.map(Some);
    let mut all = Vec::new();
    for (number, (flaw, varies, description)) in flaws.into_iter().enumerate() {
        let places = match varies {
            Varies::ByDirection => [&[None], &single[..]].concat(),
            Varies::InOneDirection => single.to_vec(),
            _ => vec![None],
        };
        let forms = places.iter().flat_map(|&only| styles.iter().map(move |&style| (only, style)));
        for (only, style) in forms {
            let listing = listing(flaw, varies, style);
            if listing == Listing::Omitted
                || varies == Varies::ByRotation && !goes_round(&style.order)
            {
                continue;
            }
            let form = Form { flaw, only, style };
            all.push(Mistake {
                flaw: number,
                description,
                only,
                is_typical: listing == Listing::Typical,
                #[cfg(any(test, feature = "xtask"))]
                label: format!("{form:?}"),
                solver: Box::new(move |board| output(&form, board)),
            });
        }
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

pub fn is_vertical(way: Direction) -> bool {
    matches!(way, Direction::Up | Direction::Down)
}

pub fn opposite(way: Direction) -> Direction {
    Direction::ALL[3 - way as usize]
}
