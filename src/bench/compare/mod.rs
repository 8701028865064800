//! Saved benchmarks, each against the first.

mod change;
mod machines;
mod open;
mod pairing;
mod results;
mod views;

pub use open::{MAX_ROUNDS, open};
pub use pairing::{Criteria, compare};
pub use results::{Comparison, SavedRun};
