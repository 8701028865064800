//! Where the boards come from. Every one is valid input, of the recipe's size and values.

use super::changes::Painter;
use super::pool::Origin;
use crate::Random;
use crate::explore::Hunt;
use crate::game::Recipe;
use crate::game::{Problem, Size};
use crate::judge::strict::{self, Strict};
use crate::judge::suite::{self, Suite};
use crate::system::capacity;
use clap::ValueEnum;
use std::time::Duration;

/// A profile that has found no board in this time is passed over.
const PROFILE_TIME: Duration = Duration::from_millis(500);
/// The share of the cells that have the one value of a flooded board.
const FLOOD: f64 = 0.9;
/// How often a change is drawn anew, when it changed nothing or broke a rule.
const TRIES: usize = 8;

/// How to make a board.
pub enum Order<B: Hunt> {
    Given(B),
    /// The board of this index that `gen` gives for the seed.
    Random(u64),
    Profile(B::Profile),
    /// Nearly all of one value.
    Flooded(B::Cell),
    Changed {
        parent: B,
        donor: B,
        idea: u64,
    },
}

/// A board with no parent, and the name of the line of boards that it founds.
pub struct Founder<B: Hunt> {
    pub origin: Origin,
    pub order: Order<B>,
}

impl<B: Hunt> Founder<B> {
    pub fn random(index: u64) -> Self {
        Self { origin: Origin::Profile(0), order: Order::Random(index) }
    }

    pub fn of_profile(number: usize) -> Self {
        Self {
            origin: Origin::Profile(number),
            order: Order::Profile(B::Profile::value_variants()[number]),
        }
    }
}

pub struct Sources {
    pub problem: Problem,
    pub recipe: Recipe,
    pub seed: u64,
}

impl Sources {
    /// What is tried first, the likeliest to be slow in front.
    pub fn openers<B: Hunt + Suite>(&self) -> Vec<Founder<B>> {
        let known = suite::read::<B>(B::HARDEST).into_iter().filter(|board| self.allows(board));
        let known =
            known.map(|board| Founder { origin: Origin::HardestKnown, order: Order::Given(board) });
        let profiles = (0..B::Profile::value_variants().len()).rev().map(Founder::of_profile);
        let flood = |value| Founder { origin: Origin::OneValue, order: Order::Flooded(value) };
        known.chain(profiles).chain(B::palette(&self.recipe).into_iter().map(flood)).collect()
    }

    fn allows<B: Hunt>(&self, board: &B) -> bool {
        let canvas = board.canvas();
        let palette = B::palette(&self.recipe);
        let is_allowed = |(cell, value)| !B::is_free(&canvas, cell) || palette.contains(value);
        Size::of(board) == self.recipe.size && canvas.cells.iter().enumerate().all(is_allowed)
    }

    /// `None` if there is no such board to be had soon.
    pub fn make<B: Hunt + Strict>(&self, order: Order<B>, random: &mut Random) -> Option<B> {
        let recipe = &self.recipe;
        let budgets = capacity::budgets(usize::MAX, Some(PROFILE_TIME));
        let finish = |painter: Painter<B>| B::from_canvas(&painter.canvas).filter(strict::is_valid);
        match order {
            Order::Given(board) => Some(board),
            Order::Random(index) => recipe.board(self.seed, index, &budgets).ok()?,
            Order::Profile(profile) => {
                let recipe = recipe.clone().with_profile(profile);
                recipe.check::<B>(self.problem).ok()?;
                B::generate(&recipe, random, &budgets).ok()?
            }
            Order::Flooded(value) => {
                let canvas = B::generate(recipe, random, &budgets).ok()??.canvas();
                let mut painter = Painter::<B> { canvas, recipe, random };
                painter.sprinkle(&painter.free_cells(), value, FLOOD);
                finish(painter)
            }
            Order::Changed { parent, donor, idea } => (0..TRIES).find_map(|_| {
                let mut painter = Painter::<B> { canvas: parent.canvas(), recipe, random };
                painter.change(idea, &donor.canvas());
                finish(painter).filter(|board| *board != parent)
            }),
        }
    }
}
