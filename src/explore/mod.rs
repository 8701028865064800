//! Searching the space of boards: sweeps of random ones, and hunts for the hardest.

pub mod chains;
pub mod hunt;
mod ledger;
pub mod merge;
pub mod shard;
pub mod slow;
pub mod sweep;
pub mod top;
