//! Searching the space of boards: sweeps of random ones, and hunts for the hardest.

pub mod anneal;
pub mod exhaustive;
pub mod hunt;
pub mod marble;
pub mod results;
mod starts;
mod tiles;
pub mod top;
