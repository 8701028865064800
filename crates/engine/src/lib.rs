//! The engine of tiltbench: boards, searches, the reader and the generators. It never prints and
//! never starts a process. The `tiltbench` crate exports the part of it that stays compatible.
//!
//! | To see | Read |
//! | --- | --- |
//! | the top-level moves fan out over the threads | `search/fan_out.rs` |
//! | a 2048 position looked up | `tiles/search/transposition_table/` |
//! | a marble state marked as visited | `search/queue.rs` at first, `search/visited_set/` in a large search, or for boards up to 10×10 `marble/search/small/` |
//! | the rules, cell by cell | `tiles/board.rs` and `marble/board.rs` |

mod direction;
#[doc(hidden)]
pub mod input;
pub mod marble;
mod puzzle;
mod random;
#[doc(hidden)]
pub mod search;
pub mod tiles;

pub use direction::Direction;
pub use input::{ReadError, Reader};
pub use puzzle::{BoardError, Puzzle};
pub use random::Random;
pub use search::{
    Budget, Census, Depth, Engine, Feed, Kernel, Known, Options, SearchError, Session, Solution,
    Solver, Split, State, Stats,
};
