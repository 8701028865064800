//! The flags of every command that generates boards.

use super::values::{self, Size};
use crate::failure::{Outcome, refuse};
use crate::generate::{Profile, Recipe};
use crate::output;
use crate::problem::Name;
use clap::Args;
use std::hash::{BuildHasher, RandomState};
use tiltbench::Depth;

/// What boards are made of.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Boards")]
pub struct Pieces {
    /// 2048: the smallest tile [default: 2]
    #[arg(long, value_name = "TILE")]
    pub min_tile: Option<u64>,
    /// 2048: the largest tile [default: 1024]
    #[arg(long, value_name = "TILE")]
    pub max_tile: Option<u64>,
    /// Marble: red marbles [default: 1]
    #[arg(long, value_name = "N")]
    pub reds: Option<usize>,
    /// Marble: blue marbles [default: 1]
    #[arg(long, value_name = "N")]
    pub blues: Option<usize>,
    /// Marble: holes [default: 1]
    #[arg(long, value_name = "N")]
    pub holes: Option<usize>,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// The family of boards [default: uniform]
    #[arg(long, value_enum)]
    pub profile: Option<Profile>,
    /// Only boards with this answer; for marble, the fewest tilts with no limit, or -1
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub answer: Option<i64>,
    /// 2048: the chance that a cell has a tile [default: 0.9, or the profile's]
    #[arg(long, value_name = "0..1", value_parser = values::fraction)]
    pub fill: Option<f64>,
    /// Marble: the chance that an inner cell is a wall [default: 0.2, or the profile's]
    #[arg(long, value_name = "0..1", value_parser = values::fraction)]
    pub walls: Option<f64>,
    #[command(flatten)]
    pub pieces: Pieces,
}

impl BoardFlags {
    pub fn recipe(&self, puzzle: Name, size: Option<Size>, depth: Depth) -> Outcome<Recipe> {
        let Pieces { min_tile, max_tile, reds, blues, holes } = self.pieces;
        if puzzle.is_tiles() && (self.walls.is_some() || reds.or(blues).or(holes).is_some()) {
            return refuse("--walls, --reds, --blues and --holes are for marble boards, not 2048");
        }
        if !puzzle.is_tiles() && (self.fill.is_some() || min_tile.or(max_tile).is_some()) {
            return refuse("--fill, --min-tile and --max-tile are for 2048 boards, not marble");
        }
        let recipe = Recipe {
            profile: self.profile.unwrap_or(Profile::Uniform),
            answer: self.answer,
            density: self.fill.or(self.walls),
            min_tile,
            max_tile,
            pieces: [reds, blues, holes].map(|count| count.unwrap_or(1)),
            ..Recipe::new(puzzle, size.unwrap_or(puzzle.largest_size()), depth)
        };
        recipe.check().map(|()| recipe)
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Boards")]
pub struct SeedFlag {
    /// The same seed always gives the same boards [default: a fresh one, which is reported]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

impl SeedFlag {
    pub fn or_fresh(self) -> u64 {
        self.seed.unwrap_or_else(|| {
            // Short enough to type, and to survive JSON readers that have only doubles.
            let seed = RandomState::new().hash_one(0) >> 32;
            output::note(format_args!("using --seed {seed}"));
            seed
        })
    }

    /// Slices of different runs would not add up to any whole.
    pub fn for_shard(self, shard: Option<values::Shard>) -> Outcome<u64> {
        if self.seed.is_none() && shard.is_some_and(|shard| shard.count > 1) {
            return refuse("--shard needs --seed, the same for every shard");
        }
        Ok(self.or_fresh())
    }
}
