//! Windows.

mod child;
mod hardware;
mod machine;
mod signals;

pub use child::*;
pub use hardware::*;
pub use machine::*;
pub use signals::*;
