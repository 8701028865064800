use crate::cli::{inputs, output, puzzles};
use crate::game::Problem;
use crate::judge::strict::{Breach, Rejection, validate, validate_single};
use crate::puzzles::judge_of;
use crate::system::failure::{Failure, Outcome};
use crate::system::files;
use crate::text::units;
use std::io::BufReader;
use std::path::PathBuf;

/// Check that input keeps a problem's exact format and limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench validate 13460 --single tests/*.in
  tiltbench gen 12100 --count 100 | tiltbench validate 12100")]
pub struct Args {
    /// The problem: 12100, 12094, 13459, 13460, 15644 or 15653
    #[arg(value_parser = puzzles::parser(true), hide_possible_values = true)]
    problem: Problem,
    /// Files of boards; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Refuse a file with more than one board, as the problems do
    #[arg(long)]
    single: bool,
}

pub fn run(args: &Args) -> Outcome {
    let judge = &*judge_of(args.problem);
    let mut outcome = Ok(());
    let mut crowded = Vec::new();
    for path in inputs::or_stdin(&args.files) {
        let input = files::open(&path)?;
        let name = input.name;
        let bytes = &mut BufReader::new(input.bytes);
        let boards = if args.single {
            validate_single(judge, bytes).map(|()| 1)
        } else {
            validate(judge, bytes)
        };
        if matches!(boards, Ok(2..)) {
            crowded.push(name.clone());
        }
        let text = match boards {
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
    note_crowded(&crowded);
    outcome
}

/// One note for all the files that have several boards.
fn note_crowded(names: &[String]) {
    let subject = match names {
        [] => return,
        [name] => format!("{name} has"),
        [name, others @ ..] => {
            format!("{name} and {} have", units::counted(others.len() as u64, "other file"))
        }
    };
    output::note(format_args!(
        "{subject} several boards, but a test of the problem has one; --single refuses that"
    ));
}
