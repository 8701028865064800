use crate::failure::Outcome;
use crate::flags::search::SearchFlags;
use crate::game::{Game, for_puzzle};
use crate::inputs;
use crate::output::{self, Format};
use crate::problem::Name;
use std::path::PathBuf;
use tiltbench::Solver;

/// Count the distinct states first reached after 0, 1, 2… moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench count 2048 --depth 8 board.txt
  tiltbench gen marble --size 256 --walls 0.1 | tiltbench count marble --depth unlimited")]
pub struct Args {
    puzzle: Name,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    for_puzzle!(args.puzzle, count(args))
}

fn count<B: Game>(args: &Args) -> Outcome {
    inputs::search_all(
        &args.files,
        Solver::new(args.search.options(args.puzzle)?),
        |session, board: &B| session.count(board).map(|census| census.levels),
        |_, levels, out| {
            *out += &match args.format {
                Format::Text => {
                    levels.iter().map(u64::to_string).collect::<Vec<_>>().join(" ") + "\n"
                }
                Format::Json => output::json_line(&serde_json::json!({
                    "levels": levels,
                    "states": levels.iter().sum::<u64>(),
                })),
            }
        },
    )
}
