//! The tests of each problem: boards chosen by mutation testing, in every orientation, and a broad
//! draw from every family and size for the mistakes that no catalogue has.

use super::verdict::{self, Case};
use crate::failure::Outcome;
use crate::flags::values::Size;
use crate::game::Game;
use crate::generate::{Profile, Recipe};
use crate::problem::Name;
use rayon::prelude::*;
use std::collections::HashSet;
use tiltbench::{Random, Reader, Solver, marble, tiles};

/// The seed of the broad draw.
const SEED: u64 = 0;

/// Keeps out the boards on which a right solution would be too slow.
pub trait Fair: Sized {
    fn is_fair(&self, problem: Name) -> bool;
}

impl Fair for marble::Board {
    fn is_fair(&self, _: Name) -> bool {
        true
    }
}

impl Fair for tiles::Board {
    /// The textbook search passes 12094 on ordinary boards, but no longer on the slowest valid
    /// ones. This much work takes it a tenth of the limit, which leaves room for a plainer program,
    /// and for an order of moves that finds the answer late.
    fn is_fair(&self, problem: Name) -> bool {
        const CELL_MOVES: u64 = 20_000_000;
        let cells = (self.size() * self.size()) as u64;
        let nodes = || Solver::new(verdict::options(problem)).session().textbook_nodes(self);
        problem != Name::TilesHard
            || cells <= 25
            || nodes().is_ok_and(|nodes| nodes * cells <= CELL_MOVES)
    }
}

/// The file in `suites/` that has a problem's chosen boards, and its text.
pub fn chosen(problem: Name) -> (&'static str, &'static str) {
    match problem {
        Name::Tiles | Name::TilesEasy => ("12100.txt", include_str!("suites/12100.txt")),
        Name::TilesHard => ("12094.txt", include_str!("suites/12094.txt")),
        Name::MarblePossible => ("13459.txt", include_str!("suites/13459.txt")),
        Name::Marble | Name::MarbleFewest | Name::MarbleMoves => {
            ("13460.txt", include_str!("suites/13460.txt"))
        }
        Name::MarbleUnlimited => ("15653.txt", include_str!("suites/15653.txt")),
    }
}

/// A problem's tests, smallest first.
pub fn tests<B: Game>(problem: Name) -> Outcome<Vec<Case<B>>> {
    let chosen = Reader::<B>::new(chosen(problem).1.as_bytes())
        .map(|board| board.expect("a test reads every suite"));
    let mut boards: Vec<B> = chosen
        .flat_map(|board| (0..8).map(move |orientation| board.oriented(orientation)))
        .collect();
    let broad = if problem == Name::TilesHard { 200 } else { 350 };
    boards.par_extend(
        (0..broad).into_par_iter().filter_map(|index| fresh::<B>(problem, SEED, index)),
    );
    let mut seen = HashSet::new();
    boards.retain(|board| seen.insert(board.clone()));
    let mut cases = boards
        .into_par_iter()
        .map(|board| Case::new(problem, board))
        .collect::<Outcome<Vec<_>>>()?;
    cases.sort_by_key(|case| {
        (case.board.dimensions().0 * case.board.dimensions().1, case.test.input.len())
    });
    Ok(cases)
}

/// A valid board of a random family and size, or `None` if that pair has none. The first indices
/// go through every size.
pub fn fresh<B: Game>(problem: Name, seed: u64, index: u64) -> Option<B> {
    let random = &mut Random::new(seed, index);
    let profiles = Profile::of(problem);
    let turn = index as usize;
    let profile = profiles[random.below(profiles.len())];
    let mut recipe = Recipe { profile, ..Recipe::new(problem, Size::square(10), problem.depth()) };
    if problem.is_tiles() {
        let side = match random.below(12) {
            _ if index < 20 => turn + 1,
            0 => 20,
            1 => 7 + random.below(13),
            _ => 3 + random.below(4),
        };
        recipe.size = Size::square(side);
        // The smallest boards never need all their moves, and looking for one that does takes long.
        if side < 3 && matches!(profile, Profile::ExactDepth | Profile::OneMore) {
            recipe.profile = Profile::Runs;
        }
    } else if index < 64 {
        recipe.size = Size { rows: 3 + turn / 8, cols: 3 + turn % 8 };
        recipe.profile = Profile::Uniform;
    } else {
        // Mostly large, but only narrow boards show rows and columns that are mixed up.
        let mut side =
            || if random.chance(0.15) { 4 + random.below(2) } else { 10.min(6 + random.below(7)) };
        recipe.size = Size { rows: side(), cols: side() };
        let roomy = recipe.size.rows.min(recipe.size.cols) >= 6;
        if roomy && matches!(profile, Profile::Long | Profile::Uniform) {
            // Answers around the limit tell the most, where only "is there a way" is printed.
            let answer = if problem == Name::MarbleUnlimited {
                5 + random.below(recipe.cells().pow(2) / 250)
            } else {
                8 + random.below(5)
            };
            recipe.answer = Some(answer as i64);
        }
    }
    recipe.check().ok()?;
    (0..4).filter_map(|_| B::generate(&recipe, random)).find(|board| board.is_fair(problem))
}
