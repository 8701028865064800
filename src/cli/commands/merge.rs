use crate::cli::flags::search::MemoryFlag;
use crate::cli::flags::values;
use crate::cli::output::OutputFormat;
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports;
use crate::explore::Hunt;
use crate::explore::hunt::HuntResult;
use crate::explore::merge::{ShardResult, merge, problem_of};
use crate::puzzles::tiles::shards::SolveResult;
use crate::system::capacity;
use crate::system::failure::Outcome;
use crate::system::saved::Saved;
use crate::tiles;
use std::path::PathBuf;
use std::time::Duration;
use tiltbench_engine::search::Resources;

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
    format: OutputFormat,
    #[command(flatten)]
    memory: MemoryFlag,
    /// Stop after this long, such as 30s or 2m
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    pub time_limit: Option<Duration>,
}

pub fn run(args: &Args) -> Outcome {
    let memory = args.memory.bytes();
    let threads = capacity::threads_within(memory, capacity::cores(), 0);
    let resources =
        capacity::resources(capacity::bytes_for_search(memory, threads), args.time_limit);
    let mut lease = resources.lease();
    let files = args.files.iter().map(|path| Saved::open_within(path, &resources, &mut lease));
    let files = files.collect::<Outcome<Vec<_>>>()?;
    if files[0].kind == SolveResult::KIND {
        let whole = merge::<tiles::Board, SolveResult>(&files, &resources)?;
        // The proof may need their memory.
        drop((files, lease));
        return reports::explore::solve(&whole.proved(threads, &resources)?, args.format);
    }
    match puzzles::find(&problem_of(&files[0])?) {
        Some(problem) => for_puzzle!(problem, print_merged(&files, &resources, args.format)),
        None => files[0].damaged("its puzzle is unknown"),
    }
}

fn print_merged<B: Hunt>(files: &[Saved], resources: &Resources, format: OutputFormat) -> Outcome {
    if files[0].kind == HuntResult::KIND {
        reports::explore::hunt(&merge::<B, _>(files, resources)?, format)
    } else {
        reports::explore::sweep::<B>(&merge::<B, _>(files, resources)?, format)
    }
}
