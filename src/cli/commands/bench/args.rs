//! The flags of `bench`.

use super::exports::ExportFlags;
use crate::bench::compare;
use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::search::{MemoryFlag, TechniqueFlags};
use crate::cli::flags::values;
use crate::cli::puzzles;
use crate::game::workload::Class;
use crate::game::workload::Task;
use crate::game::{Problem, Size};
use crate::{Depth, Split};
use std::path::PathBuf;
use std::time::Duration;

/// Score this machine, measure sequential against parallel search, and explain the gap
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench bench
  tiltbench bench --class large --project 16,64 --export-html report.html
  tiltbench bench 12094 --count 20 --threads 1,2,4 --split root,branches,boards
  tiltbench bench 2048 --size 8 --depth 6,8,10 --ablate
  tiltbench bench 13460 --against solution.cpp --against 'python3 solution.py'")]
pub struct Args {
    /// Measure this puzzle [default: the five standard workloads, with a score]
    #[arg(value_parser = puzzles::parser(false))]
    pub puzzle: Option<Problem>,
    /// The size of the standard workloads [default: medium]
    #[arg(long, value_enum, conflicts_with = "puzzle")]
    pub class: Option<Class>,
    /// What to time
    #[arg(long, value_enum, default_value = "solve", requires = "puzzle")]
    pub search: Task,
    /// Sizes of boards [default: 20 for 2048, 10x10 for marble]
    #[arg(long, value_name = "N|RxC,..", value_delimiter = ',', requires = "puzzle")]
    pub size: Vec<Size>,
    /// Depths [default: the puzzle's]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::depth, requires = "puzzle")]
    pub depth: Vec<Depth>,
    /// Boards in a workload [default: by the puzzle, size and depth]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..), requires = "puzzle")]
    pub count: Option<u64>,
    /// The seed of the boards; fixed by default, so that runs can be compared
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Measure the boards of this file
    #[arg(long, value_name = "FILE", requires = "puzzle", conflicts_with_all = ["size", "count", "seed"])]
    pub input: Option<PathBuf>,
    /// Thread counts [default: 1, then doubling up to the cores]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::threads)]
    pub threads: Vec<usize>,
    /// Ways of dividing the work
    #[arg(long, value_enum, value_delimiter = ',', default_value = "auto")]
    pub split: Vec<Split>,
    /// 2048: sizes of the table of positions [default: it grows while that pays]
    #[arg(long, value_name = "SIZE,..", value_delimiter = ',', value_parser = values::table_size, conflicts_with = "no_memo")]
    pub table_size: Vec<u64>,
    /// Give each thread a workload of its own
    #[arg(long, conflicts_with_all = ["ablate", "against"])]
    pub weak: bool,
    /// Measure work and span on so many threads, and bound the speed-up on as many cores
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::threads)]
    pub project: Vec<usize>,
    /// Measure only one thread
    #[arg(long, conflicts_with = "parallel")]
    pub sequential: bool,
    /// Measure only several threads
    #[arg(long)]
    pub parallel: bool,
    /// Add each technique, and then threads, to the naive engine in turn
    #[arg(long, conflicts_with_all = ["engine", "no_memo", "no_prune", "kernel", "parallel"])]
    pub ablate: bool,
    /// Race a source file, or a command that no shell runs; it reads one board
    #[arg(long, value_name = "PROGRAM", requires = "puzzle", allow_hyphen_values = true)]
    pub against: Vec<String>,
    /// Samples of each contestant [default: what fits 3 to 6 s a workload, from 6 to 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=compare::MAX_ROUNDS as u64))]
    pub rounds: Option<u64>,
    /// The longest pass before a contestant counts as too slow [default: naive 1s, others 10s, more in a large class]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    pub time_limit: Option<Duration>,
    /// Show every table of the standard workloads
    #[arg(long)]
    pub details: bool,
    #[command(flatten)]
    pub exports: ExportFlags,
    #[command(flatten)]
    pub boards: BoardFlags,
    #[command(flatten)]
    pub techniques: TechniqueFlags,
    #[command(flatten)]
    pub memory: MemoryFlag,
}
