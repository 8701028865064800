//! What the searches of both puzzles share: options, results, budgets, tables and threads.

mod job;
pub(crate) mod levels;
pub(crate) mod memory;
mod options;
mod results;
pub(crate) mod retrace;
mod solver;
pub(crate) mod store;
mod stream;
pub(crate) mod walk;

pub(crate) use job::Job;
pub use options::{Depth, Engine, Kernel, Options, Split};
pub use results::{Census, Solution, Stats};
pub use solver::{Searchable, Session, Solver};
pub use stream::Feed;

#[cfg(test)]
mod tests;
