use crate::Session;
use crate::cli::flags::search::SearchFlags;
use crate::cli::inputs::{self, Answered, Results};
use crate::cli::output::Format;
use crate::cli::puzzles::{self, Supported, for_puzzle};
use crate::cli::reports::partial;
use crate::game::Problem;
use crate::system::failure::Outcome;
use crate::text::json_line;
use std::path::PathBuf;

/// Count the distinct states first reached after 0, 1, 2… moves
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench count 2048 --depth 8 board.txt
  tiltbench gen marble --size 256 --walls 0.1 | tiltbench count marble --depth unlimited")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(false))]
    puzzle: Problem,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// If a budget runs out or Ctrl-C comes, print the finished levels, marked as unfinished
    #[arg(long)]
    partial: bool,
    /// The form of the results
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub search: SearchFlags,
}

pub fn run(args: &Args) -> Outcome {
    let inputs = inputs::or_stdin(&args.files);
    crate::cli::tracing::traced(&args.search, &inputs, None, || {
        for_puzzle!(args.puzzle, count(args))
    })
}

fn count<B: Supported>(args: &Args) -> Outcome {
    let solver = args.search.solver(args.puzzle, false)?;
    let work = |session: &mut Session<B>, boards: &[B], results: &mut Results| {
        for board in boards {
            results.text += &line(&session.count(board)?.levels, args.format);
            results.totals.boards += 1;
        }
        Ok(())
    };
    inputs::search_all(&args.files, &solver, &mut Answered::default(), work, |board, error| {
        args.partial.then(|| partial::result(board, error, &solver, args.format, None::<()>))?
    })
}

fn line(levels: &[u64], format: Format) -> String {
    match format {
        Format::Text => partial::levels_in_line(levels) + "\n",
        Format::Json => json_line(&serde_json::json!({
            "levels": levels,
            "states": levels.iter().sum::<u64>(),
        })),
    }
}
