//! Exact, parallel search for two sliding puzzles.
//!
//! - [`tiles`]: 2048 without spawns. What is the largest tile within so many moves?
//! - [`marble`]: marble escape. How few tilts drop every red marble and no blue one?
//!
//! ```
//! use tiltbench::{Depth, Options, Solver, marble, tiles};
//!
//! let solver = Solver::new(Options::new(Depth::Moves(5)).moves(true));
//!
//! let board: tiles::Board = "3\n2 2 2\n4 4 4\n8 8 8".parse()?;
//! assert_eq!(solver.solve(&board)?.answer, Some(16));
//!
//! let board: marble::Board = "4 5\n#####\n#R.B#\n#.O##\n#####".parse()?;
//! let moves = solver.solve(&board)?.moves.expect("there is a way");
//! assert_eq!(moves.iter().map(|way| way.letter()).collect::<String>(), "DR");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library never prints. With `default-features = false` it builds without the
//! dependencies of the `tiltbench` program.

mod base;
mod input;
pub mod marble;
mod search;
pub mod tiles;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod explore;
#[cfg(feature = "cli")]
mod generate;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod problem;
#[cfg(feature = "cli")]
mod system;
#[cfg(feature = "cli")]
mod text;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_program;

pub use base::{BoardError, Direction, Random};
pub use input::{ReadError, Reader};
pub use search::{
    Budget, Census, Depth, Engine, Feed, Kernel, Known, Options, Puzzle, SearchError, Session,
    Solution, Solver, Split, Stats,
};
