//! Random boards of named families.
//!
//! A seed must give the same boards in every release, so nothing here may change what it draws
//! from [`Random`], or depend on how the solver searches: only on its answers.

mod marble;
mod profile;
mod tiles;

pub use profile::Profile;

use crate::failure::{Failure, Outcome, refuse};
use crate::flags::values::Size;
use crate::problem::{Name, value_name};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tiltbench::{Depth, Options, Puzzle, Random, Solver};

/// Everything besides the seed and the index that decides a board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub puzzle: Name,
    pub size: Size,
    /// `None` for no limit.
    pub depth: Option<u64>,
    pub profile: Profile,
    pub answer: Option<i64>,
    /// The share of tiles, or of walls.
    pub density: Option<f64>,
    pub min_tile: Option<u64>,
    pub max_tile: Option<u64>,
    /// Reds, blues and holes.
    pub pieces: [usize; 3],
}

pub trait Generate: Puzzle {
    fn check(recipe: &Recipe) -> Outcome;

    /// `None` if a bounded search finds no board of the kind.
    fn generate(recipe: &Recipe, random: &mut Random) -> Option<Self>;
}

impl Recipe {
    pub fn new(puzzle: Name, size: Size, depth: Depth) -> Self {
        let depth = if let Depth::Moves(moves) = depth { Some(moves) } else { None };
        Self {
            puzzle,
            size,
            depth,
            profile: Profile::Uniform,
            answer: None,
            density: None,
            min_tile: None,
            max_tile: None,
            pieces: [1; 3],
        }
    }

    pub fn depth(&self) -> Depth {
        self.depth.map_or(Depth::Unlimited, Depth::Moves)
    }

    pub fn cells(&self) -> usize {
        self.size.rows * self.size.cols
    }

    pub fn check(&self) -> Outcome {
        let puzzle = self.puzzle;
        let largest = self.puzzle.largest_size();
        if !self.profile.suits(puzzle) {
            return refuse(format_args!(
                "the profile {} is for the other puzzle",
                value_name(&self.profile)
            ));
        }
        if puzzle.is_problem() && self.size.rows.max(self.size.cols) > largest.rows {
            return self.past_limits(&format!("boards up to {largest}"));
        }
        crate::game::for_puzzle!(puzzle, check(self))
    }

    fn past_limits(&self, limit: &str) -> Outcome {
        let puzzle = self.puzzle;
        let free = if self.puzzle.is_tiles() { Name::Tiles } else { Name::Marble };
        refuse(format_args!(
            "problem {puzzle} has only {limit}\n  help: name the puzzle `{free}` for other boards"
        ))
    }

    /// Board number `index` of a seed.
    #[inline]
    pub fn board<B: Generate>(&self, seed: u64, index: u64) -> Option<B> {
        B::generate(self, &mut Random::new(seed, index))
    }

    pub fn found_none(&self, index: u64) -> Failure {
        let answer =
            self.answer.map_or(String::new(), |answer| format!(" with the answer {answer}"));
        Failure::Budget(format!(
            "found no {} board of the profile {}{answer} (board number {index})\n  help: there may be none; try another --size",
            self.size,
            value_name(&self.profile),
        ))
    }
}

fn check<B: Generate>(recipe: &Recipe) -> Outcome {
    B::check(recipe)
}

/// A solver for the questions that making one board asks. Its limits only bound a hopeless search:
/// when they run out there is no board, never another board.
fn referee(depth: Depth) -> Solver {
    Solver::new(referee_options(depth))
}

fn referee_options(depth: Depth) -> Options {
    Options::new(depth).threads(1).memory(256 << 20).time_limit(Duration::from_secs(20))
}
