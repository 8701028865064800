//! What lets each command be written once for both puzzles.

use crate::draw::Draw;
use crate::explore::hunt::Hunted;
use crate::generate::Generate;
use crate::judge::mistakes::Fallible;
use crate::judge::shrink::Shrink;
use crate::judge::suite::Fair;
use crate::judge::verdict::Goal;
use std::str::FromStr;
use tiltbench::{ReadError, marble, tiles};

pub trait Game:
    Draw + Fair + Fallible + FromStr<Err = ReadError> + Generate + Goal + Hunted + Shrink + 'static
{
}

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
