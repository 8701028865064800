use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::{inputs, output};
use crate::judge::strict::{Breach, Rejection, validate};
use crate::problem::Problem;
use crate::system::failure::{Failure, Outcome};
use crate::system::files;
use crate::text::units;
use std::io::BufReader;
use std::path::PathBuf;

/// Check that input keeps a problem's exact format and limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench validate 13460 tests/*.in
  tiltbench gen 12100 --count 100 | tiltbench validate 12100")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(true))]
    problem: Problem,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let mut outcome = Ok(());
    for path in inputs::or_stdin(&args.files) {
        let input = files::open(&path)?;
        let name = input.name;
        let bytes = BufReader::new(input.bytes);
        let text = match for_puzzle!(args.problem, validate(bytes)) {
            Ok(boards) => format!("{name}: valid, {}\n", units::counted(boards, "board")),
            Err(Rejection::Breach(Breach { line, cause })) => {
                outcome = Err(Failure::Verdict(String::new()));
                format!("{name}, line {line}: {cause}\n")
            }
            Err(Rejection::Unreadable(error)) => return Err(Failure::file("read", &path, error)),
        };
        match output::print(text) {
            // The status must still speak for every file.
            Err(Failure::PipeClosed) => {}
            printed => printed?,
        }
    }
    outcome
}
