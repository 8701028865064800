//! 2048 without spawns.
//!
//! A move slides every tile as far as it goes. Two equal tiles that meet merge into their sum,
//! the pair nearest the edge first, and a tile merges at most once in a move. The answer is the
//! largest tile that the moves allowed can make.

mod board;
mod generator;
mod plain;
#[doc(hidden)]
pub mod search;
mod text;

pub use board::Board;
pub(crate) use board::code_of;
#[doc(hidden)]
pub use board::{code_of_made, tile_of};
pub use generator::Generator;
