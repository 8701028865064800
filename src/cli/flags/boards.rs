//! The flags of every command that generates boards.

use super::values;
use crate::Depth;
use crate::cli::{output, puzzles};
use crate::explore::shard::Shard;
use crate::game::{Game, Recipe};
use crate::game::{Problem, Size};
use crate::system::failure::{Outcome, refuse};
use clap::Args;
use std::hash::{BuildHasher, RandomState};

/// What boards are made of.
#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Boards")]
pub struct Pieces {
    /// 2048: the smallest tile [default: 2]
    #[arg(long, hide_short_help = true, value_name = "TILE")]
    pub min_tile: Option<u64>,
    /// 2048: the largest tile [default: 1024]
    #[arg(long, hide_short_help = true, value_name = "TILE")]
    pub max_tile: Option<u64>,
    /// Marble: red marbles [default: 1]
    #[arg(long, hide_short_help = true, value_name = "N")]
    pub reds: Option<usize>,
    /// Marble: blue marbles [default: 1]
    #[arg(long, hide_short_help = true, value_name = "N")]
    pub blues: Option<usize>,
    /// Marble: holes [default: 1]
    #[arg(long, hide_short_help = true, value_name = "N")]
    pub holes: Option<usize>,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// The family of boards [default: uniform]
    #[arg(long, hide_short_help = true, value_parser = puzzles::profiles())]
    pub profile: Option<String>,
    /// Only boards with this answer (marble: the fewest tilts, or -1)
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub answer: Option<i64>,
    #[command(flatten)]
    pub cells: CellFlags,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Boards")]
pub struct CellFlags {
    /// 2048: the chance that a cell has a tile [default: 0.9, or the profile's]
    #[arg(long, hide_short_help = true, value_name = "0..1", value_parser = values::fraction)]
    pub fill: Option<f64>,
    /// Marble: the chance that an inner cell is a wall [default: 0.2, or the profile's]
    #[arg(long, hide_short_help = true, value_name = "0..1", value_parser = values::fraction)]
    pub walls: Option<f64>,
    #[command(flatten)]
    pub pieces: Pieces,
}

impl BoardFlags {
    pub fn recipe<B: Game>(
        &self,
        puzzle: Problem,
        size: Option<Size>,
        depth: Depth,
    ) -> Outcome<Recipe> {
        let usual = self.cells.recipe::<B>(puzzle, size.unwrap_or(B::LARGEST), depth)?;
        let profile = self.profile.clone().unwrap_or(usual.profile);
        let recipe = Recipe { profile, answer: self.answer, ..usual };
        recipe.check::<B>(puzzle).map(|()| recipe)
    }
}

impl From<&Pieces> for BoardFlags {
    fn from(pieces: &Pieces) -> Self {
        Self {
            cells: CellFlags { pieces: pieces.clone(), ..CellFlags::default() },
            ..Self::default()
        }
    }
}

impl CellFlags {
    /// The recipe has yet to be checked.
    pub fn recipe<B: Game>(&self, puzzle: Problem, size: Size, depth: Depth) -> Outcome<Recipe> {
        let Pieces { min_tile, max_tile, reds, blues, holes } = self.pieces;
        let own = B::PROBLEMS[0].name;
        let settings = [
            (
                "2048",
                "--fill, --min-tile and --max-tile",
                self.fill.is_some() || min_tile.or(max_tile).is_some(),
            ),
            (
                "marble",
                "--walls, --reds, --blues and --holes",
                self.walls.is_some() || reds.or(blues).or(holes).is_some(),
            ),
        ];
        if let Some((owner, flags, _)) =
            settings.iter().find(|(owner, _, given)| *given && *owner != own)
        {
            return refuse(format_args!("{flags} are for {owner} boards, not {own}"));
        }
        Ok(Recipe {
            density: self.fill.or(self.walls),
            min_tile,
            max_tile,
            pieces: [reds, blues, holes].map(|count| count.unwrap_or(1)),
            ..Recipe::new(puzzle, size, depth)
        })
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Boards")]
pub struct SeedFlag {
    /// The same seed always gives the same boards [default: a new one]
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
    pub fn for_shard(self, shard: Option<Shard>) -> Outcome<u64> {
        if self.seed.is_none() && shard.is_some_and(|shard| shard.count > 1) {
            return refuse("--shard needs --seed, the same for every shard");
        }
        Ok(self.or_fresh())
    }
}
