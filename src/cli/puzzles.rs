//! The table of puzzles. A new one is entered in [`for_puzzle`], in [`PUZZLES`] and in
//! [`judge_of`](crate::puzzles::judge_of).

use crate::explore::Hunt;
use crate::game::{Game, Problem, Word};
use crate::{marble, tiles};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Each puzzle's problems, its own name first.
pub const PUZZLES: [&[Problem]; 2] = [tiles::Board::PROBLEMS, marble::Board::PROBLEMS];

/// Calls a generic function with the board type of a problem.
macro_rules! for_puzzle {
    ($problem:expr, $($function:ident)::+ ($($argument:expr),*)) => {
        match $crate::cli::puzzles::puzzle_of($problem.name) {
            Some("2048") => $($function)::+::<$crate::tiles::Board>($($argument),*),
            Some("marble") => $($function)::+::<$crate::marble::Board>($($argument),*),
            other => unreachable!("{other:?} is not entered in for_puzzle"),
        }
    };
}
pub(crate) use for_puzzle;

/// The puzzle's own name for one of its problems.
pub fn puzzle_of(name: &str) -> Option<&'static str> {
    let has = |problems: &&[Problem]| problems.iter().any(|problem| problem.name == name);
    PUZZLES.into_iter().find(has).map(|problems| problems[0].name)
}

pub fn find(name: &str) -> Option<Problem> {
    PUZZLES.into_iter().flatten().copied().find(|problem| problem.name == name)
}

/// Takes a PUZZLE or, if `judged_only`, a PROBLEM.
pub fn parser(judged_only: bool) -> impl TypedValueParser<Value = Problem> {
    let mut problems = PUZZLES.concat();
    problems.retain(|problem| problem.is_judged() || !judged_only);
    problems.sort_by_key(|problem| problem.is_judged());
    let names = problems.iter().map(|problem| PossibleValue::new(problem.name).help(problem.help));
    PossibleValuesParser::new(names).map(|name| find(&name).expect("clap has checked it"))
}

fn words<T: Word>() -> Vec<PossibleValue> {
    T::value_variants().iter().filter_map(T::to_possible_value).collect()
}

/// Takes a profile of any puzzle.
pub fn profiles() -> PossibleValuesParser {
    fn of<B: Game>() -> Vec<PossibleValue> {
        words::<B::Profile>()
    }
    // Every puzzle starts with `uniform`.
    let own =
        |(at, problems): (usize, &&[Problem])| for_puzzle!(problems[0], of()).split_off(at.min(1));
    PossibleValuesParser::new(PUZZLES.iter().enumerate().flat_map(own))
}

/// Takes an objective of any puzzle.
pub fn objectives() -> PossibleValuesParser {
    fn of<B: Hunt>() -> Vec<PossibleValue> {
        words::<B::Objective>()
    }
    PossibleValuesParser::new(PUZZLES.iter().flat_map(|problems| for_puzzle!(problems[0], of())))
}
