//! The command line: a file for each command.

mod bench;
mod check;
#[cfg(feature = "xtask")]
mod choose_suites;
mod compare;
mod count;
mod generate;
mod hunt;
mod judge;
mod manual;
mod merge;
mod solve;
mod sweep;
mod validate;

use super::inputs::or_stdin;
use super::tracing::traced;
use crate::system::failure::Outcome;
use clap::{CommandFactory, Parser, Subcommand};

/// Exact parallel solver, benchmark and offline judge for 2048 without spawns and marble escape
#[derive(Parser)]
#[command(
    name = "tiltbench",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  tiltbench bench
  tiltbench gen 12094 --seed 1 | tiltbench solve 12094 --moves
  tiltbench judge 13460 solution.cpp

Exit status: 0 done, 1 a negative verdict, 2 bad usage or input, 3 a budget ran out"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Count(count::Args),
    Gen(generate::Args),
    Bench(Box<bench::Args>),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Hunt(hunt::Args),
    Merge(merge::Args),
    Judge(judge::Args),
    Check(check::Args),
    Validate(validate::Args),
    Completions(manual::Completions),
    Man(manual::Man),
    #[cfg(feature = "xtask")]
    ChooseSuites(choose_suites::Args),
}

impl Command {
    /// `--time-limit`, where it means that the command stops.
    pub fn time_limit(&self) -> Option<std::time::Duration> {
        match self {
            Self::Solve(args) => args.search.time_limit,
            Self::Count(args) => args.search.time_limit,
            Self::Gen(args) => args.search.time_limit,
            Self::Sweep(args) => args.search.time_limit,
            Self::Merge(args) => args.time_limit,
            _ => None,
        }
    }

    pub fn run(self) -> Outcome {
        match self {
            Self::Solve(args) => {
                traced(&args.search, &or_stdin(&args.files), None, || solve::run(&args))
            }
            Self::Count(args) => count::run(&args),
            Self::Gen(args) => traced(&args.search, &[], None, || generate::run(&args)),
            Self::Bench(args) => bench::run(&args),
            Self::Compare(args) => compare::run(&args),
            Self::Sweep(args) => {
                traced(&args.search, &[], args.checkpoint.checkpoint.as_deref(), || {
                    sweep::run(&args)
                })
            }
            Self::Hunt(args) => traced(
                &args.search,
                args.against.as_slice(),
                args.checkpoint.checkpoint.as_deref(),
                || hunt::run(&args),
            ),
            Self::Merge(args) => merge::run(&args),
            Self::Judge(args) => judge::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Validate(args) => validate::run(&args),
            Self::Completions(args) => manual::completions(&args, Cli::command()),
            Self::Man(args) => manual::man(&args, Cli::command()),
            #[cfg(feature = "xtask")]
            Self::ChooseSuites(args) => choose_suites::run(&args),
        }
    }
}
