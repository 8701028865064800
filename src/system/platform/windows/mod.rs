//! Windows.

mod child;
mod machine;
mod signals;

pub use child::*;
pub use machine::*;
pub use signals::*;
