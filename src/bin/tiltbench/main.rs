//! The `tiltbench` program: terminals, files, clocks and child processes around the library.

mod bench;
mod canvas;
mod commands;
mod deadline;
mod draw;
mod explore;
mod failure;
mod flags;
mod game;
mod generate;
mod inputs;
mod interrupt;
mod judge;
mod output;
mod platform;
mod problem;
mod process;
mod progress;
mod saved;
mod units;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let command = commands::Cli::parse().command;
    interrupt::install();
    let outcome = command.run();
    interrupt::let_handler_finish();
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
