//! Marble escape for the tools.

mod exhaustive;
mod game;
mod hunt;
mod judging;
mod long;
mod mistakes;
mod package;
mod problems;
mod profiles;
mod suite;
mod workloads;

use tiltbench_engine::marble::{Board, Cell, Generator};
