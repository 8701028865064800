//! 2048 without spawns.
//!
//! A move slides every tile as far as it goes. Two equal tiles that meet merge into their sum,
//! the pair nearest the edge first, and a tile merges at most once in a move. The answer is the
//! largest tile that the moves allowed can make.

mod board;
mod generator;
mod naive;
mod search;
mod text;

#[cfg(feature = "cli")]
mod bracket;
#[cfg(feature = "cli")]
mod canvas;
#[cfg(feature = "cli")]
mod hunt;
#[cfg(feature = "cli")]
mod judging;
#[cfg(feature = "cli")]
mod mistakes;
#[cfg(feature = "cli")]
mod package;
#[cfg(feature = "cli")]
mod problems;
#[cfg(feature = "cli")]
mod profiles;
#[cfg(feature = "cli")]
pub(crate) mod shards;
#[cfg(feature = "cli")]
mod slow;
#[cfg(feature = "cli")]
mod suite;
#[cfg(feature = "cli")]
mod workloads;

pub use board::Board;
pub(crate) use board::code_of;
pub use generator::Generator;
