//! A verdict on someone's program for one of the problems.
//!
//! ```text
//! toolchain ─► a command ─► runner: suite, then fresh boards ─► shrink ─► report
//!                                    └─ its answers ─► mistakes: which one is it?
//! ```

pub mod case;
#[cfg(test)]
pub mod choose;
pub mod export;
pub mod judging;
pub mod mistakes;
pub mod report;
mod runner;
pub mod shrink;
pub mod strict;
pub mod suite;
mod toolchain;
pub mod verdict;
