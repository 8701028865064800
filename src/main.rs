//! The `tiltbench` program: the tools around the engine.
//!
//! Imports run one way: cli → puzzles → bench, count, explore, judge → programs, game → system →
//! the engine.

mod bench;
mod cli;
mod count;
mod explore;
mod game;
mod judge;
mod programs;
mod puzzles;
mod system;
mod text;

use tiltbench::*;

fn main() -> std::process::ExitCode {
    cli::run()
}
