//! Marble escape.
//!
//! A tilt rolls all marbles at once until none can move. A marble that reaches a hole drops out
//! and blocks nothing. A tilt in which a blue marble drops loses, even if a red one drops too.
//! The answer is the fewest tilts after which no red marble is left.

mod board;
mod generator;
mod naive;
mod search;
mod text;
mod tracks;

#[cfg(feature = "cli")]
mod canvas;
#[cfg(feature = "cli")]
mod exhaustive;
#[cfg(feature = "cli")]
mod hunt;
#[cfg(feature = "cli")]
mod judging;
#[cfg(feature = "cli")]
mod long;
#[cfg(feature = "cli")]
mod mistakes;
#[cfg(feature = "cli")]
mod package;
#[cfg(feature = "cli")]
mod problems;
#[cfg(feature = "cli")]
mod profiles;
#[cfg(feature = "cli")]
mod slow;
#[cfg(feature = "cli")]
mod starts;
#[cfg(feature = "cli")]
mod suite;
#[cfg(feature = "cli")]
mod workloads;

pub(crate) use board::Cells;
pub use board::{Board, Cell};
pub use generator::Generator;
