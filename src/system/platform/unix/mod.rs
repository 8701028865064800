//! Linux and macOS.

mod child;
mod machine;

pub use child::*;
pub use machine::*;
