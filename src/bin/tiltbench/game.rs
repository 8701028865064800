//! What lets each command be written once for both puzzles.

use crate::canvas::Painted;
use crate::draw::Draw;
use tiltbench::{marble, tiles};

pub trait Game: Draw + Painted + 'static {}

impl Game for tiles::Board {}
impl Game for marble::Board {}

/// Calls a function that is generic over [`Game`] with the board type of a puzzle's name.
macro_rules! for_puzzle {
    ($name:expr, $($function:ident)::+ ($($argument:expr),*)) => {
        if $name.is_tiles() {
            $($function)::+::<tiltbench::tiles::Board>($($argument),*)
        } else {
            $($function)::+::<tiltbench::marble::Board>($($argument),*)
        }
    };
}
pub(crate) use for_puzzle;
