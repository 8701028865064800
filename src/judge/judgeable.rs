//! All that the judge needs of a puzzle.

use super::mistakes::Mistakes;
use super::shrink::Shrink;
use super::strict::Strict;
use super::suite::Suite;
use crate::problem::picture::Drawable;

pub trait Judgeable: Drawable + Mistakes + Shrink + Strict + Suite {}

impl<B: Drawable + Mistakes + Shrink + Strict + Suite> Judgeable for B {}
