//! The smallest types, which everything else may use.

mod board_error;
mod direction;
mod random;

pub use board_error::BoardError;
pub use direction::Direction;
pub use random::Random;
