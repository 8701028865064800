//! The tests of each problem: boards chosen by mutation testing, in every orientation, and a broad
//! draw from every family and size for the mistakes that no catalogue has.

use super::case::{self, Case, Explain};
use crate::game::{Game, Recipe};
use crate::game::{Problem, Size};
use crate::system::failure::Outcome;
use crate::{Random, Reader, SearchError};
use clap::ValueEnum;
use std::collections::HashSet;
use std::time::Duration;
use tiltbench_engine::search::Budgets;
use tiltbench_engine::search::Pool;

/// The seed of the broad draw.
const SEED: u64 = 0;
/// The most quick tests, and how many of them are there to be heavy.
#[cfg(test)]
pub const QUICK_TESTS: usize = 120;
pub const HEAVY_TESTS: usize = 4;

pub trait Suite: Game + Explain + Game {
    /// The file in the puzzle's `suites/` that has a problem's chosen boards, and its text.
    fn chosen(problem: Problem) -> (&'static str, &'static str);

    /// The text of the quick tests: the telling boards, smallest first, and then the heavy ones.
    fn quick(problem: Problem) -> &'static str;

    /// The boards of the broad draw.
    fn breadth(problem: Problem) -> u64;

    /// A recipe of about this profile, for board number `index`. The first go through every size.
    fn recipe(problem: Problem, profile: Self::Profile, index: u64, random: &mut Random) -> Recipe;

    /// False if a right solution would be too slow on it.
    fn is_quick_enough(&self, _: Problem) -> bool {
        true
    }

    /// A sentence on the valid boards that the suite lacks on purpose.
    fn left_out(_: Problem) -> Option<&'static str> {
        None
    }

    /// How to prune, where a search that does not can be too slow.
    fn pruning(problem: Problem) -> Option<&'static str>;

    /// The time that Java and Kotlin get even if their usual allowance gives less.
    fn least_jvm_time(_: Problem) -> Duration {
        Duration::ZERO
    }
}

/// The part of the suite that runs first.
pub struct Quick<B> {
    /// They catch every catalogued mistake, and tell the mistakes apart. Smallest first.
    pub telling: Vec<Case<B>>,
    /// The most work for a plain solution.
    pub heavy: Vec<Case<B>>,
}

impl<B: Suite> Quick<B> {
    pub fn of(problem: Problem) -> Outcome<Self> {
        let mut telling = solved(problem, read(B::quick(problem)))?;
        let heavy = telling.split_off(telling.len() - HEAVY_TESTS);
        Ok(Self { telling, heavy })
    }
}

/// The boards of a file in `suites/`.
pub fn read<B: Suite>(text: &str) -> Vec<B> {
    Reader::new(text.as_bytes()).map(|board| board.expect("a test reads every suite")).collect()
}

pub fn solved<B: Explain>(problem: Problem, boards: Vec<B>) -> Outcome<Vec<Case<B>>> {
    boards.into_iter().map(|board| Case::new(problem, board)).collect()
}

/// A problem's tests, smallest first.
pub fn tests<B: Suite>(problem: Problem) -> Outcome<Vec<Case<B>>> {
    Ok(tests_within(problem, &Pool::on_all_cores(), &Budgets::unlimited())?)
}

/// As [`tests`]. A budget may stop it, but never changes a test.
pub fn tests_within<B: Suite>(
    problem: Problem,
    pool: &Pool,
    budgets: &Budgets,
) -> Result<Vec<Case<B>>, SearchError> {
    let mut boards: Vec<B> = read::<B>(B::chosen(problem).1)
        .into_iter()
        .flat_map(|board| (0..8).map(move |orientation| board.oriented(orientation)))
        .collect();
    let indices: Vec<_> = (0..B::breadth(problem)).collect();
    for drawn in pool.map(&indices, |&index| fresh_within::<B>(problem, SEED, index, budgets)) {
        boards.extend(drawn?);
    }
    let mut seen = HashSet::new();
    boards.retain(|board| seen.insert(board.clone()));
    let solve = |board: &B| {
        let solution = budgets.solver(case::options(problem)).solve(board)?;
        Ok(Case::solved(problem, board.clone(), solution))
    };
    let mut cases: Vec<_> =
        pool.map(&boards, solve).into_iter().collect::<Result<_, SearchError>>()?;
    cases.sort_by_key(|case| (Size::of(&case.board).cells(), case.test.input.len()));
    Ok(cases)
}

/// A valid board of a random family and size, or `None` if that pair has none.
pub fn fresh<B: Suite>(problem: Problem, seed: u64, index: u64) -> Option<B> {
    fresh_within(problem, seed, index, &Budgets::unlimited()).ok()?
}

fn fresh_within<B: Suite>(
    problem: Problem,
    seed: u64,
    index: u64,
    budgets: &Budgets,
) -> Result<Option<B>, SearchError> {
    budgets.check()?;
    let random = &mut Random::new(seed, index);
    let profiles = B::Profile::value_variants();
    let profile = profiles[random.below(profiles.len())];
    let recipe = B::recipe(problem, profile, index, random);
    let tries = if recipe.check::<B>(problem).is_ok() { 4 } else { 0 };
    (0..tries)
        .filter_map(|_| B::generate(&recipe, random, budgets).transpose())
        .find(|made| made.as_ref().map_or(true, |board| board.is_quick_enough(problem)))
        .transpose()
}
