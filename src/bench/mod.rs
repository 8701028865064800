//! Measuring.
//!
//! ```text
//! plan: workloads × entrants ─► run/: interleaved rounds ─► record ─► figures, score ─► report/
//!                                                             └─► compare/
//! ```

pub mod compare;
mod conclusion;
pub mod entrants;
pub mod figures;
mod losses;
pub mod machine;

mod projection;
pub mod record;
pub mod report;
pub mod run;
pub mod score;
pub mod statistics;
pub mod table;
mod warnings;
