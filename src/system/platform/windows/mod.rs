//! Windows.

mod child;
mod hardware;
mod machine;
mod signals;
mod storage;

pub use child::*;
pub use hardware::*;
pub use machine::*;
pub use signals::*;
pub use storage::*;
