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
//! [`Solver::count_states`] and [`Solver::shortest_path`] run the same parallel breadth-first search
//! on a puzzle of your own.
//!
//! The library never prints. With `default-features = false` it builds without the
//! dependencies of the `tiltbench` program.

pub use tiltbench_engine::{
    BoardError, Budget, Census, Depth, Direction, Engine, Feed, Kernel, Known, Options, Puzzle,
    Random, ReadError, Reader, SearchError, Session, Solution, Solver, Split, State, Stats,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualPage;

/// 2048 without spawns.
///
/// A move slides every tile as far as it goes. Two equal tiles that meet merge into their sum,
/// the pair nearest the edge first, and a tile merges at most once in a move. The answer is the
/// largest tile that the moves allowed can make.
pub mod tiles {
    pub use tiltbench_engine::tiles::{Board, Generator};
}

/// Marble escape.
///
/// A tilt rolls all marbles at once until none can move. A marble that reaches a hole drops out
/// and blocks nothing. A tilt in which a blue marble drops loses, even if a red one drops too.
/// The answer is the fewest tilts after which no red marble is left.
pub mod marble {
    pub use tiltbench_engine::marble::{Board, Cell, Generator};
}
