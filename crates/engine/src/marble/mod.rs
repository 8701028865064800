//! Marble escape.
//!
//! A tilt rolls all marbles at once until none can move. A marble that reaches a hole drops out
//! and blocks nothing. A tilt in which a blue marble drops loses, even if a red one drops too.
//! The answer is the fewest tilts after which no red marble is left.

mod board;
mod generator;
mod plain;
#[doc(hidden)]
pub mod search;
mod text;
mod tracks;

pub(crate) use board::Cells;
#[doc(hidden)]
pub use board::{BLUE, FLOOR, HOLE, RED, WALL};
pub use board::{Board, Cell};
pub use generator::Generator;
