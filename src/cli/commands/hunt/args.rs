use crate::cli::flags::boards::{Pieces, SeedFlag};
use crate::cli::flags::checkpoint::CheckpointFlag;
use crate::cli::flags::out::OutFlags;
use crate::cli::flags::search::SearchFlags;
use crate::cli::flags::values;
use crate::cli::output::OutputFormat;
use crate::cli::puzzles;
use crate::explore::shard::Shard;
use crate::game::{Problem, Size};
use crate::programs::Dialect;
use std::path::PathBuf;
use std::time::Duration;

pub const DEFAULT_LENGTH: Duration = Duration::from_secs(60);
/// The flags that set our own search or score, or that need scores to repeat.
const NOT_AGAINST: [&str; 13] = [
    "table_size",
    "trace",
    "objective",
    "exhaustive",
    "shard",
    "checkpoint",
    "depth",
    "split",
    "engine",
    "no_memo",
    "no_prune",
    "kernel",
    "memory",
];

/// Search for the hardest boards, and print the best
#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  tiltbench hunt marble --time-limit 60s --top 3
  tiltbench hunt 12094 --against solution.cpp > slow.txt",
    after_long_help = "\
The hunt lasts for --time-limit, or 60 s if neither that nor --steps is given. Ctrl-C prints the
best boards so far. Boards go to standard output, and their scores to standard error.

With --against, the score is the processor time of your program, which runs with your rights. A wrong
answer or a crash ends the hunt with the judge's report, and status 1. A board over the
problem's time limit gives status 1 too.

Examples:
  tiltbench hunt marble --time-limit 60s --top 3
  tiltbench hunt 13460 --top 50 --out tests
  tiltbench hunt marble --size 6 --exhaustive
  tiltbench hunt 12094 --steps 2000 --seed 1 > slow.txt
  tiltbench hunt 12094 --against solution.cpp > slow.txt"
)]
#[command(mut_arg("time_limit", |flag| flag.help("The hunt's length, such as 30s or 2m [default: 60s]")))]
pub struct Args {
    /// 2048, marble, or a problem: 12100, 12094, 13459, 13460, 15644 or 15653
    #[arg(value_parser = puzzles::parser(false), hide_possible_values = true)]
    pub puzzle: Problem,
    /// The size of the boards [default: 10x10 for marble; 20 for 2048, or 4 to hunt moves]
    #[arg(long, value_name = "N|RxC")]
    pub size: Option<Size>,
    /// What makes a board hard
    #[arg(long, value_parser = puzzles::objectives(), hide_short_help = true)]
    pub objective: Option<String>,
    /// Find the boards on which this program is slowest: a source file, or a command in quotes
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = NOT_AGAINST)]
    pub against: Option<PathBuf>,
    /// The language or standard of that source, as for `judge`
    #[arg(long, value_name = "NAME", value_parser = Dialect::named, requires = "against", hide_short_help = true)]
    pub lang: Option<Dialect>,
    /// Score this many boards in all; without --against, the seed then repeats the hunt exactly
    #[arg(long, value_name = "K", conflicts_with = "time_limit", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(hide_short_help = true)]
    pub steps: Option<u64>,
    /// Marble, up to 7x7: try every board, and so prove the optimum
    #[arg(long, conflicts_with = "steps", hide_short_help = true)]
    pub exhaustive: bool,
    /// How many boards to print; any two differ in a tenth of their inner cells
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = values::top)]
    pub top: usize,
    /// Do only slice I of N, counted from 0; `merge` joins the JSON results
    #[arg(long, value_name = "I/N", conflicts_with = "out", hide_short_help = true)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub out: OutFlags,
    #[command(flatten)]
    pub checkpoint: CheckpointFlag,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text", hide_short_help = true)]
    pub format: OutputFormat,
    #[command(flatten)]
    pub seed: SeedFlag,
    #[command(flatten)]
    pub pieces: Pieces,
    #[command(flatten)]
    pub search: SearchFlags,
}
