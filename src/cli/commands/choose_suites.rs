use crate::cli::output;
use crate::cli::puzzles::{self, PUZZLES};
use crate::game::Problem;
use crate::judge::choose::SuitePart;
use crate::puzzles::judge_of;
use crate::system::failure::Outcome;

/// Rewrite the files of the judge's suites in the sources; `cargo xtask` runs this
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    part: SuitePart,
    /// [default: all]
    #[arg(value_parser = puzzles::parser(true))]
    problems: Vec<Problem>,
}

pub fn run(Args { part, problems }: &Args) -> Outcome {
    let is_wanted = |it: &Problem| it.is_judged() && (problems.is_empty() || problems.contains(it));
    PUZZLES.concat().into_iter().filter(is_wanted).try_for_each(|problem| {
        output::note(format_args!("choosing for {problem}"));
        judge_of(problem).choose(*part)
    })
}
