//! Where the boards come from. Every one is valid input, of the recipe's size and values.

use super::mutator::Mutator;
use super::ranking::Origin;
use crate::Random;
use crate::explore::Hunt;
use crate::game::{Recipe, Size};
use crate::judge::{Judge, boards, strict};
use crate::system::capacity;
use clap::ValueEnum;
use std::time::Duration;

/// A profile that has found no board in this time is passed over.
const PROFILE_TIME: Duration = Duration::from_millis(500);
/// The share of the cells that get the value, on a board of nearly one value.
const ONE_VALUE_SHARE: f64 = 0.9;
/// How often a change is drawn anew, when it changed nothing or broke a rule.
const TRIES: usize = 8;

/// How to make a board.
pub enum NextBoard<B: Hunt> {
    Given(B),
    /// The board of this index that `gen` gives for the seed.
    Random(u64),
    Profile(B::Profile),
    /// Nearly all of one value.
    OneValue(B::Cell),
    Changed {
        parent: B,
        donor: B,
        change_seed: u64,
    },
}

/// A board with no parent, and the origin of all the boards that are bred from it.
pub struct StartingBoard<B: Hunt> {
    pub origin: Origin,
    pub source: NextBoard<B>,
}

impl<B: Hunt> StartingBoard<B> {
    pub fn random(index: u64) -> Self {
        Self { origin: Origin::Profile(0), source: NextBoard::Random(index) }
    }

    pub fn of_profile(number: usize) -> Self {
        Self {
            origin: Origin::Profile(number),
            source: NextBoard::Profile(B::Profile::value_variants()[number]),
        }
    }
}

pub struct BoardMaker<'a> {
    pub judge: &'a dyn Judge,
    pub recipe: Recipe,
    pub seed: u64,
}

impl BoardMaker<'_> {
    /// What is tried first, the likeliest to be slow in front.
    pub fn starts<B: Hunt>(&self) -> Vec<StartingBoard<B>> {
        let known = boards::parse_all::<B>(B::HARDEST).filter(|board| self.allows(board));
        let known = known.map(|board| StartingBoard {
            origin: Origin::HardestKnown,
            source: NextBoard::Given(board),
        });
        let profiles = (0..B::Profile::value_variants().len()).rev().map(StartingBoard::of_profile);
        let one_value =
            |value| StartingBoard { origin: Origin::OneValue, source: NextBoard::OneValue(value) };
        known.chain(profiles).chain(B::palette(&self.recipe).into_iter().map(one_value)).collect()
    }

    fn allows<B: Hunt>(&self, board: &B) -> bool {
        let canvas = board.canvas();
        let palette = B::palette(&self.recipe);
        let is_allowed = |(cell, value)| !B::is_free(&canvas, cell) || palette.contains(value);
        Size::of(board) == self.recipe.size && canvas.cells.iter().enumerate().all(is_allowed)
    }

    /// `None` if there is no such board to be had soon.
    pub fn make<B: Hunt>(&self, source: NextBoard<B>, random: &mut Random) -> Option<B> {
        let recipe = &self.recipe;
        let resources = capacity::resources(usize::MAX, Some(PROFILE_TIME));
        let finish = |mutator: Mutator<B>| {
            B::from_canvas(&mutator.canvas)
                .filter(|board| strict::is_valid(self.judge, &board.to_string()))
        };
        match source {
            NextBoard::Given(board) => Some(board),
            NextBoard::Random(index) => recipe.board(self.seed, index, &resources).ok()?,
            NextBoard::Profile(profile) => {
                let recipe = recipe.clone().with_profile(profile);
                recipe.check::<B>(self.judge.problem()).ok()?;
                B::generate(&recipe, random, &resources).ok()?
            }
            NextBoard::OneValue(value) => {
                let canvas = B::generate(recipe, random, &resources).ok()??.canvas();
                let mut mutator = Mutator::<B> { canvas, recipe, random };
                mutator.fill_some(&mutator.free_cells(), value, ONE_VALUE_SHARE);
                finish(mutator)
            }
            NextBoard::Changed { parent, donor, change_seed } => (0..TRIES).find_map(|_| {
                let mut mutator = Mutator::<B> { canvas: parent.canvas(), recipe, random };
                mutator.change(change_seed, &donor.canvas());
                finish(mutator).filter(|board| *board != parent)
            }),
        }
    }
}
