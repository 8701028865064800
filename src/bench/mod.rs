//! Measuring.
//!
//! ```text
//! plan: workloads × contestants ─► measure: interleaved rounds ─► record ─► summary ─► report/
//!                                     └ runner: one sample          └─► compare
//! ```

pub mod compare;
pub mod machine;
pub mod measure;
pub mod plan;
pub mod record;
pub mod report;
pub mod runner;
pub mod statistics;
pub mod summary;
