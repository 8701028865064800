//! A verdict on someone's program for one of the problems.
//!
//! ```text
//! toolchain ─► a program ─► judging: small tests, heavy ones, the suite, fresh boards ─► report
//!                              └─ a failure ─► post_mortem: hints, diagnosis, shrink ─────┘
//! ```

pub mod case;
#[cfg(test)]
pub mod choose;
mod diagnosis;
pub mod export;
mod hints;
mod judgeable;
pub mod judging;
pub mod mistakes;
pub mod package;
pub mod post_mortem;
pub mod report;
pub mod runner;
pub mod selection;
pub mod shrink;
pub mod strict;
pub mod suite;
pub mod test_files;
pub mod toolchain;
pub mod verdict;
