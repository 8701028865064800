//! What the searches of both puzzles share: options, results, budgets, tables and threads.

#[cfg(test)]
pub(crate) mod agreement;
mod context;
mod error;
mod fan_out;
pub(crate) mod levels;
pub(crate) mod memory;
pub(crate) mod naive;
mod options;
mod puzzle;
mod resources;
mod results;
mod solver;
pub(crate) mod store;
pub(crate) mod stream;
mod sync;
pub(crate) mod trace;
pub(crate) mod visited;
#[cfg(test)]
mod visited_tests;

pub(crate) use context::Context;
pub(crate) use error::Lead;
pub use error::{Budget, Known, SearchError};
pub use options::{Depth, Engine, Kernel, Options, Split};
pub use puzzle::{Puzzle, Searchable};
pub use results::{Census, Solution, Stats};
pub use solver::{Session, Solver};
pub use stream::Feed;
