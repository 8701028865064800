//! Marble escape for the tools.

mod exhaustive;
mod faulty_search;
mod game;
mod hunt;
mod judging;
mod long;
mod mistakes;
mod mixed;
mod package;
mod problems;
mod profiles;
#[cfg(any(test, feature = "xtask"))]
mod shapes;
mod suite;
mod workloads;

pub use judging::MarbleJudge;
use tiltbench_engine::marble::{Board, Cell, Generator};
