//! The command line and the terminal. Nothing else knows of either.

mod commands;
mod draw;
mod flags;
mod inputs;
mod output;
mod progress;
mod puzzles;
mod reports;
#[cfg(test)]
mod saved_tests;
mod tracing;

use crate::system::interrupt;
use clap::Parser;
use std::process::ExitCode;

pub fn run() -> ExitCode {
    crate::system::platform::fit_allocator_to_limits();
    let command = commands::Cli::parse().command;
    interrupt::install(|| {
        progress::abandon();
        output::say("interrupted");
    });
    if let Some(limit) = command.time_limit() {
        interrupt::exit_if_blocked_after(limit, 3, || {
            output::say("error: the time limit ran out while a pipe or a disk was blocked")
        });
    }
    let outcome = command.run();
    interrupt::let_handler_finish();
    let status = outcome.map_or_else(output::report, |()| 0);
    // The command may have finished before it noticed the signal.
    if interrupt::requested() {
        interrupt::die();
    }
    ExitCode::from(status)
}
