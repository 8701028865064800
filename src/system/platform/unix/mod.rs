//! Linux and macOS.

mod child;
mod hardware;
mod machine;
#[cfg(not(target_os = "macos"))]
mod relatives;
mod signals;
mod storage;
mod watchdog;

pub use child::*;
pub use hardware::*;
pub use machine::*;
pub use signals::*;
pub use storage::*;
