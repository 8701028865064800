//! 2048 for the tools.

mod game;
mod hunt;
mod judging;
mod mistakes;
mod mixed;
mod package;
mod problems;
mod profiles;
pub mod shards;
mod suite;
mod workloads;

pub use judging::TilesJudge;
use tiltbench_engine::tiles::{Board, Generator};
