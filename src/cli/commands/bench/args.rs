//! The flags of `bench`.

use super::exports::ExportFlags;
use crate::bench::record::MAX_ROUNDS;
use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::search::{MemoryFlag, TechniqueFlags};
use crate::cli::flags::values;
use crate::cli::puzzles;
use crate::game::workload::{Class, Task};
use crate::game::{Problem, Size};
use crate::{Depth, Engine, Split};
use std::path::PathBuf;
use std::time::Duration;

/// The flags that `-h` shows.
const COMMON: [&str; 13] = [
    "puzzle",
    "class",
    "rounds",
    "count",
    "threads",
    "engine",
    "split",
    "memo",
    "against",
    "duration",
    "details",
    "export_json",
    "export_html",
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Memo {
    On,
    Off,
}

/// Score this machine, or compare sequential with parallel search
#[derive(clap::Args)]
#[command(
    mut_args = |arg| {
        let is_common = COMMON.contains(&arg.get_id().as_str());
        arg.hide_short_help(!is_common)
    },
    after_help = "\
Examples:
  tiltbench bench
  tiltbench bench 12100 --engine plain,fast --split root,boards --memo on,off",
    after_long_help = "\
Examples:
  tiltbench bench
  tiltbench bench 12100 --engine plain,fast --split root,boards --memo on,off --export-html a.html
  tiltbench bench --class large --project 16,64
  tiltbench bench 2048 --size 8 --depth 6,8,10 --ablate
  tiltbench bench 13460 --against solution.cpp --against 'python3 solution.py'
  tiltbench bench 12094 --threads 1,2,4 --against './solver {threads} {depth}'
  tiltbench bench --duration 10m"
)]
pub struct Args {
    /// Measure random boards of this puzzle [default: five standard workloads, with a score]
    #[arg(value_parser = puzzles::parser(false))]
    pub puzzle: Option<Problem>,

    /// Burn-in: repeat the workloads for this long, and report how the speed drifts
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration, conflicts_with_all = ["rounds", "against", "ablate", "project", "weak"])]
    pub duration: Option<Duration>,
    /// Show every table and chart
    #[arg(long)]
    pub details: bool,
    /// Boards in a workload [default: by the puzzle, size and depth]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..), requires = "puzzle")]
    pub count: Option<u64>,
    /// Thread counts [default: 1, then doubling up to the cores]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::threads)]
    pub threads: Vec<usize>,
    /// Which implementations search: fast (default), plain, naive
    #[arg(
        long,
        value_name = "NAME,..",
        value_enum,
        value_delimiter = ',',
        hide_possible_values = true
    )]
    pub engine: Vec<Engine>,
    /// How threads divide the work: auto (default), boards, branches, root
    #[arg(long, value_name = "HOW,..", value_enum, value_delimiter = ',', hide_possible_values = true, long_help = SPLITS)]
    pub split: Vec<Split>,
    /// Memoization: skip positions that were met before [default: on]
    #[arg(
        long,
        value_name = "on,off",
        value_enum,
        value_delimiter = ',',
        hide_possible_values = true,
        conflicts_with = "no_memo"
    )]
    pub memo: Vec<Memo>,
    /// Also time a source file or a command, which reads one board
    #[arg(long, value_name = "PROGRAM", long_help = AGAINST, requires = "puzzle", allow_hyphen_values = true)]
    pub against: Vec<String>,

    /// The size of the standard workloads [default: medium]
    #[arg(long, value_enum, conflicts_with = "puzzle", help_heading = "Workloads")]
    pub class: Option<Class>,
    /// What to time
    #[arg(
        long,
        value_enum,
        default_value = "solve",
        requires = "puzzle",
        help_heading = "Workloads"
    )]
    pub search: Task,
    /// Sizes of boards [default: 20 for 2048, 10x10 for marble]
    #[arg(
        long,
        value_name = "N|RxC,..",
        value_delimiter = ',',
        requires = "puzzle",
        help_heading = "Workloads"
    )]
    pub size: Vec<Size>,
    /// Depths [default: the puzzle's]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::depth, requires = "puzzle", help_heading = "Workloads")]
    pub depth: Vec<Depth>,
    /// The seed of the boards; fixed by default, so that runs can be compared
    #[arg(long, value_name = "S", default_value_t = 1, help_heading = "Workloads")]
    pub seed: u64,
    /// Measure the boards of this file
    #[arg(long, value_name = "FILE", requires = "puzzle", conflicts_with_all = ["size", "count", "seed"], help_heading = "Workloads")]
    pub input: Option<PathBuf>,

    /// Measure only one thread
    #[arg(long, conflicts_with = "parallel", help_heading = "Measuring")]
    pub sequential: bool,
    /// Measure only several threads
    #[arg(long, help_heading = "Measuring")]
    pub parallel: bool,
    /// 2048: sizes of the transposition table [default: it grows while that pays]
    #[arg(long, value_name = "SIZE,..", value_delimiter = ',', value_parser = values::table_size, conflicts_with = "no_memo", help_heading = "Measuring")]
    pub table_size: Vec<u64>,
    /// Give each thread a workload of its own
    #[arg(long, conflicts_with_all = ["ablate", "against"], help_heading = "Measuring")]
    pub weak: bool,
    /// Work out the most speed-up that so many cores could give
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = values::threads, help_heading = "Measuring")]
    pub project: Vec<usize>,
    /// Add each technique, and then threads, to the naive engine in turn
    #[arg(long, conflicts_with_all = ["engine", "memo", "no_memo", "no_prune", "kernel", "parallel"], help_heading = "Measuring")]
    pub ablate: bool,
    /// Samples of each row [default: what fits several seconds, from 6 to 150]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_ROUNDS as u64), help_heading = "Measuring")]
    pub rounds: Option<u64>,
    /// Each pass's limit, past which its row is too slow [default: naive 1s, others 10s, 80s in the huge class]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration, help_heading = "Measuring")]
    pub time_limit: Option<Duration>,
    /// Also use the samples that other work disturbed; such a run gets no score
    #[arg(long, help_heading = "Measuring")]
    pub keep_disturbed: bool,
    /// A name for this result in reports and in `compare`, such as a commit
    #[arg(long, value_name = "TEXT", help_heading = "Measuring")]
    pub label: Option<String>,

    #[command(flatten)]
    pub exports: ExportFlags,
    #[command(flatten)]
    pub boards: BoardFlags,
    #[command(flatten)]
    pub techniques: TechniqueFlags,
    #[command(flatten)]
    pub memory: MemoryFlag,
}

const AGAINST: &str = "\
Also time a source file or a command, which reads one board.
{threads} and {depth} in its arguments are replaced, and OMP_NUM_THREADS and RAYON_NUM_THREADS are set.
With {threads}, or a list of --threads, it gets a row for each number of threads.";

const SPLITS: &str = "\
How threads divide the work:
- auto:     whole boards while there are enough, then branches (the default)
- boards:   each thread takes whole boards
- branches: one board at a time, shared by all threads
- root:     one board at a time, with a task for each first move";
