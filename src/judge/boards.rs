//! Between a board's type and its text: the methods of [`Judge`](super::Judge) that are alike for
//! every puzzle.

use super::case::Case;
use super::export::Test;
use super::report::Explanation;
use crate::game::{Game, Problem, Recipe, Size, picture};
use crate::{Direction, Random, Reader, SearchError, Solver};
use clap::ValueEnum;
use tiltbench_engine::search::Budgets;

pub fn parse_all<B: Game>(text: &str) -> impl Iterator<Item = B> {
    Reader::new(text.as_bytes()).map(|board| board.expect("we wrote this text"))
}

pub fn parse<B: Game>(board: &str) -> B {
    parse_all(board).next().expect("an input without boards is an error")
}

pub fn read<B: Game>(text: &str) -> Vec<String> {
    parse_all::<B>(text).map(|board| board.to_string()).collect()
}

pub fn solve<B: Game>(problem: Problem, text: &str, solver: &Solver) -> Result<Case, SearchError> {
    let board = parse::<B>(text);
    let solution = solver.solve(&board)?;
    Ok(Case { test: Test::new(problem, text.into(), &solution), size: Size::of(&board), solution })
}

pub fn oriented<B: Game>(board: &str, orientation: usize) -> String {
    parse::<B>(board).oriented(orientation).to_string()
}

/// A board from the recipe for a random profile, if one of a few draws `is_wanted`.
pub fn fresh<B: Game>(
    problem: Problem,
    random: &mut Random,
    budgets: &Budgets,
    recipe: impl Fn(B::Profile, &mut Random) -> Recipe,
    is_wanted: impl Fn(&B) -> bool,
) -> Result<Option<String>, SearchError> {
    const DRAWS: usize = 4;
    budgets.check()?;
    let profiles = B::Profile::value_variants();
    let recipe = recipe(profiles[random.below(profiles.len())], random);
    if recipe.check::<B>(problem).is_ok() {
        for _ in 0..DRAWS {
            if let Some(board) = B::generate(&recipe, random, budgets)?.filter(&is_wanted) {
                return Ok(Some(board.to_string()));
            }
        }
    }
    Ok(None)
}

/// A sentence, with a picture of each move.
pub fn explanation<B: Game>(board: &B, sentence: String, moves: &[Direction]) -> Explanation {
    let frames = picture::frames(board, moves).filter(|_| !moves.is_empty()).collect();
    Explanation { sentence, frames }
}
