//! All that the judge needs of a puzzle.

use super::mistakes::Mistakes;
use super::shrink::Shrink;
use super::strict::Strict;
use super::suite::Suite;
use crate::game::Game;

pub trait Judgeable: Game + Mistakes + Shrink + Strict + Suite {}

impl<B: Game + Mistakes + Shrink + Strict + Suite> Judgeable for B {}
