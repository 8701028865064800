use crate::bench::compare::{compare, open};
use crate::cli::output;
use crate::cli::puzzles::puzzle_of;
use crate::cli::reports::bench as terminal;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::saved::Saved;
use crate::text::units;
use std::path::PathBuf;

/// Say what got faster or slower between two saved benchmarks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tiltbench bench --export-json old.json    # then change something, and rebuild
  tiltbench bench --export-json new.json
  tiltbench compare old.json new.json --threshold 5")]
pub struct Args {
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Exit with status 1 if a row is surely slower by more than this
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percent)]
    threshold: f64,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    number.filter(|number| (0.0..=1e6).contains(number)).ok_or("give a percentage such as 5 or 5%")
}

pub fn run(args: &Args) -> Outcome {
    let (old, new) = (open(&Saved::open(&args.old)?)?, open(&Saved::open(&args.new)?)?);
    let comparison =
        compare(&old, &new, args.threshold / 100.0, |old, new| puzzle_of(old) == puzzle_of(new));
    comparison.warnings.iter().for_each(|warning| output::say(terminal::warning(warning)));
    let mut text: String = comparison.tables.iter().map(terminal::table).collect();
    if comparison.compared == 0 {
        output::print(text)?;
        return refuse("the two runs have no finished row in common");
    }
    let rows = units::counted(comparison.compared, "row");
    let threshold = args.threshold;
    if comparison.regressions == 0 {
        return output::print(
            text + &format!("Of {rows}, none is surely slower by more than {threshold}%.\n"),
        );
    }
    text +=
        &format!("Of {rows}, {} got slower by more than {threshold}%.\n", comparison.regressions);
    Err(Failure::Verdict(text))
}
