//! What the searches of both puzzles share.
//!
//! | Module | Job |
//! | --- | --- |
//! | `solver`, `options`, `results` | What a caller asks for and gets |
//! | `budget`, `pool`, `context` | The time, memory and threads that a search may use |
//! | `stream` | Many boards at once, a batch for each thread |
//! | `fan_out`, `fewest_moves` | One board, a task for each first move |
//! | `queue` | One board, breadth first, on one thread while it is small |
//! | `levels`, `visited_set` | One board, breadth first, by all threads together |
//! | `graph` | The same two for the user's own puzzle |
//! | `plain` | The plain and naive engines, which the fast searches are tested against |
//! | `trace` | What each thread did and when |

#[cfg(test)]
pub(crate) mod agreement;
mod budget;
mod context;
pub(crate) mod fan_out;
pub(crate) mod fewest_moves;
mod graph;
pub mod levels;
mod options;
pub(crate) mod plain;
mod pool;
pub(crate) mod queue;
mod results;
mod solver;
mod stream;

pub mod trace;
pub mod visited_set;

pub use budget::{Budget, Lease, Resources};
pub use context::{Context, Hasher};
pub use graph::State;
pub use options::{Depth, Engine, Kernel, Options, Split, Techniques};
pub use pool::Pool;
pub use results::{Census, Known, PathHint, SearchError, SearchKind, Solution, Stats};
pub use solver::{Session, Solver};
pub use stream::{Feed, Job};
