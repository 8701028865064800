//! A verdict on someone's program for one of the problems.
//!
//! ```text
//! toolchain ─► a command ─► trial: suite, then fresh boards ─► shrink ─► report
//!                                   └─ its answers ─► mistakes: which one is it?
//! ```

#[cfg(test)]
mod choose;
pub mod export;
pub mod mistakes;
pub mod report;
pub mod shrink;
pub mod strict;
pub mod suite;
pub mod toolchain;
pub mod trial;
pub mod verdict;
