//! The boards on which someone's program is slowest.
//!
//! A run costs up to seconds and its time is noisy, so annealing, which needs millions of exact
//! scores, is no use. This keeps a few dozen boards, makes large changes to them, and times the
//! slowest again before it believes them.
//!
//! ```text
//! schedule: what to run next ─► sources: the board ─► timer: the run ─► ranking
//!     ▲                           └─ mutator                              │
//!     └───────────────────────────────────────────────────────────────────┘
//! ```
//!
//! `search` drives that loop on each thread.

mod mutator;
mod ranking;
pub mod result;
mod schedule;
pub mod search;
#[cfg(test)]
pub mod simulation;
mod sources;
mod timer;

pub use sources::BoardMaker;
