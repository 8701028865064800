//! Measuring.
//!
//! A *workload* is some boards and a search of them. A *variant* is one way to run it: an engine
//! with its threads, split and techniques, or another program. A *pass* goes through the workload
//! once, a *sample* times one pass or several short ones, and a *round* samples every variant. A
//! variant's samples on one workload are a *row*.
//!
//! ```text
//! workloads × variants ─► run/ ─► record ─► figures, losses, score, drift ─► report/
//!                                   └─► compare/
//! ```

pub mod compare;
mod drift;
pub mod figures;
mod losses;
pub mod machine;
pub mod names;
mod projection;
pub mod record;
pub mod report;
pub mod run;
pub mod score;
pub mod statistics;
pub mod variants;
