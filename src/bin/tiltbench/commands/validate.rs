use crate::failure::{Failure, Outcome};
use crate::judge::strict::{self, Breach, Stop};
use crate::problem::Name;
use crate::{inputs, output, units};
use std::io::BufReader;
use std::path::PathBuf;

/// Check that input keeps a problem's exact format and limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench validate 13460 tests/*.in
  tiltbench gen 12100 --count 100 | tiltbench validate 12100")]
pub struct Args {
    #[arg(value_parser = Name::problem_parser())]
    problem: Name,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let mut outcome = Ok(());
    for path in inputs::or_stdin(&args.files) {
        let input = inputs::open(&path)?;
        match strict::validate(args.problem, BufReader::new(input.bytes)) {
            Ok(boards) => match output::print(format!(
                "{}: valid, {}\n",
                input.name,
                units::counted(boards, "board")
            )) {
                // The status must still speak for every file.
                Err(Failure::PipeClosed) => {}
                printed => printed?,
            },
            Err(Stop::Breach(Breach { line, cause })) => {
                outcome = output::print_verdict(format!("{}, line {line}: {cause}\n", input.name))
            }
            Err(Stop::Unreadable(error)) => return Err(Failure::file("read", &path, error)),
        }
    }
    outcome
}
