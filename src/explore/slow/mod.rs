//! The boards on which someone's program is slowest.
//!
//! A run costs up to seconds and its time is noisy, so annealing, which needs millions of exact
//! scores, is no use. This keeps a few dozen boards, changes them boldly, and doubts its leaders.
//!
//! ```text
//! schedule: what to run next ─► sources: the board ─► timer: the run ─► pool: the ranking
//!     ▲                           └─ changes                              │
//!     └───────────────────────────────────────────────────────────────────┘
//! ```
//!
//! `chase` drives that loop on each thread.

mod changes;
pub mod chase;
mod pool;
pub mod result;
mod schedule;
#[cfg(test)]
pub mod simulation;
mod sources;
mod timer;

pub use sources::Sources;
