use crate::cli::flags::search::MemoryFlag;
use crate::cli::flags::values;
use crate::cli::output::Format;
use crate::cli::puzzles::{self, Supported, for_puzzle};
use crate::cli::reports;
use crate::explore::hunt::HuntResult;
use crate::explore::merge::{Sliced, merge, problem_of};
use crate::puzzles::tiles::shards::SolveResult;
use crate::system::capacity;
use crate::system::failure::Outcome;
use crate::system::saved::Saved;
use crate::tiles;
use std::path::PathBuf;
use std::time::Duration;

/// Join the JSON results of all the shards of a solve, a sweep or a hunt
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench merge shards/*.json
  tiltbench merge 0.json 1.json --format json > whole.json")]
pub struct Args {
    /// One result of each shard, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Stop checking a hunt's scores, or a solve's --at-least, after this long
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    time_limit: Option<Duration>,
}

pub fn run(args: &Args) -> Outcome {
    let files = args.files.iter().map(|path| Saved::open(path)).collect::<Outcome<Vec<_>>>()?;
    if files[0].kind == SolveResult::KIND {
        return print_answer(&files, args);
    }
    match puzzles::find(&problem_of(&files[0])?) {
        Some(problem) => for_puzzle!(problem, print_merged(&files, args)),
        None => files[0].damaged("its puzzle is unknown"),
    }
}

fn print_answer(files: &[Saved], args: &Args) -> Outcome {
    let memory = args.memory.bytes();
    let threads = capacity::threads_within(memory, capacity::cores(), 0);
    let budgets = capacity::budgets(capacity::bytes_for_search(memory, threads), args.time_limit);
    let whole = merge::<tiles::Board, SolveResult>(files, &budgets)?;
    reports::explore::solve(&whole.proved(threads, &budgets)?, args.format)
}

fn print_merged<B: Supported>(files: &[Saved], args: &Args) -> Outcome {
    let format = args.format;
    let budgets =
        capacity::budgets(capacity::bytes_for_search(args.memory.bytes(), 1), args.time_limit);
    if files[0].kind == HuntResult::KIND {
        reports::explore::hunt(&merge::<B, _>(files, &budgets)?, format)
    } else {
        reports::explore::sweep::<B>(&merge::<B, _>(files, &budgets)?, format)
    }
}
