//! What the searches of both puzzles share.
//!
//! | Module | Job |
//! | --- | --- |
//! | `solver`, `options`, `results` | What a caller asks for and gets |
//! | `budget`, `pool`, `context` | The time, memory and threads that a search may use |
//! | `stream` | Many boards at once, a batch for each thread |
//! | `fan_out` | One board, a task for each first move |
//! | `levels`, `visited_set` | One board, breadth first, by all threads together |
//! | `plain` | The plain and naive engines, which the fast searches are tested against |
//! | `trace` | What each thread did and when |

#[cfg(test)]
pub(crate) mod agreement;
mod budget;
mod context;
pub(crate) mod fan_out;
pub mod levels;
mod options;
pub(crate) mod plain;
mod pool;
mod results;
mod solver;
mod stream;

pub mod trace;
pub mod visited_set;

pub use budget::{Budget, Budgets, Lease};
pub use context::{Context, Hasher};
pub use options::{Depth, Engine, Kernel, Options, Split, Techniques};
pub use pool::Pool;
pub use results::{Census, Known, PathHint, SearchError, SearchKind, Solution, Stats};
pub use solver::{Session, Solver};
pub use stream::{Feed, Job};
