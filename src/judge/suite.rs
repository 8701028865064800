//! The tests of each problem: boards chosen by mutation testing, in every orientation, and a broad
//! draw from every family and size for the mistakes that no catalogue has.

use super::case::{Case, Explain};
use crate::generate::{Generate, Recipe};
use crate::problem::{Editable, Named, Problem, Size};
use crate::system::budgets::Budgets;
use crate::system::failure::Outcome;
use crate::{Random, Reader};
use rayon::prelude::*;
use std::collections::HashSet;

/// The seed of the broad draw.
const SEED: u64 = 0;

pub trait Suite: Editable + Explain + Generate {
    /// The file in the puzzle's `suites/` that has a problem's chosen boards, and its text.
    fn chosen(problem: Problem) -> (&'static str, &'static str);

    /// The boards of the broad draw.
    fn breadth(problem: Problem) -> u64;

    /// A recipe of about this profile, for board number `index`. The first go through every size.
    fn recipe(problem: Problem, profile: Self::Profile, index: u64, random: &mut Random) -> Recipe;

    /// False if a right solution would be too slow on it.
    fn is_quick_enough(&self, _: Problem) -> bool {
        true
    }
}

/// A problem's tests, smallest first.
pub fn tests<B: Suite>(problem: Problem) -> Outcome<Vec<Case<B>>> {
    let chosen = Reader::<B>::new(B::chosen(problem).1.as_bytes())
        .map(|board| board.expect("a test reads every suite"));
    let mut boards: Vec<B> = chosen
        .flat_map(|board| (0..8).map(move |orientation| board.oriented(orientation)))
        .collect();
    boards.par_extend(
        (0..B::breadth(problem))
            .into_par_iter()
            .filter_map(|index| fresh::<B>(problem, SEED, index)),
    );
    let mut seen = HashSet::new();
    boards.retain(|board| seen.insert(board.clone()));
    let mut cases = boards
        .into_par_iter()
        .map(|board| Case::new(problem, board))
        .collect::<Outcome<Vec<_>>>()?;
    cases.sort_by_key(|case| (Size::of(&case.board).cells(), case.test.input.len()));
    Ok(cases)
}

/// A valid board of a random family and size, or `None` if that pair has none.
pub fn fresh<B: Suite>(problem: Problem, seed: u64, index: u64) -> Option<B> {
    let random = &mut Random::new(seed, index);
    let profiles = B::Profile::CHOICES;
    let profile = profiles[random.below(profiles.len())].value;
    let recipe = B::recipe(problem, profile, index, random);
    recipe.check::<B>(problem).ok()?;
    (0..4)
        .filter_map(|_| B::generate(&recipe, random, &Budgets::ample()).ok()?)
        .find(|board| board.is_quick_enough(problem))
}
