use crate::bench::compare::{Comparison, Criteria, SavedRun, compare, open};
use crate::bench::report::markdown;
use crate::cli::output;
use crate::cli::puzzles::puzzle_of;
use crate::cli::reports::bench as terminal;
use crate::system::failure::{Failure, Outcome};
use crate::system::saved::Saved;
use crate::text::json_line;
use std::path::PathBuf;

/// Say what got faster or slower between saved benchmarks, or set machines side by side
#[derive(clap::Args)]
#[command(after_help = "\
The status is 1 for a regression or a wrong answer, and 3 if no row could be judged.

Examples:
  tiltbench compare old.json new.json --threshold 5
  tiltbench compare laptop.json desktop.json server.json --format markdown")]
pub struct Args {
    /// Results of `bench --export-json`; each is compared with the first
    #[arg(value_name = "FILE", num_args = 2.., required = true)]
    files: Vec<PathBuf>,
    /// Exit with status 1 if a row is slower by more than this
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = percent)]
    threshold: f64,
    /// Exit with status 1 also if a row is missing, or gets no verdict
    #[arg(long)]
    strict: bool,
    /// How to print the comparison
    #[arg(long, value_enum, default_value = "text")]
    format: ComparisonFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ComparisonFormat {
    Text,
    Json,
    /// For a comment on a pull request
    Markdown,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    number.filter(|number| (0.0..=1e6).contains(number)).ok_or("give a percentage such as 5 or 5%")
}

pub fn run(args: &Args) -> Outcome {
    let read = |path: &PathBuf| {
        let file = Saved::open(path)?;
        Ok(SavedRun { record: open(&file)?, name: file.name })
    };
    let runs = args.files.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    let criteria = Criteria {
        threshold: args.threshold / 100.0,
        same_puzzle: |old, new| puzzle_of(old) == puzzle_of(new),
    };
    let comparison = compare(&runs, &criteria);
    comparison.warnings.iter().for_each(|warning| output::say(terminal::warning(warning)));
    let text = render(&comparison, args.format);
    let falls_short = args.strict && comparison.unjudged() > 0;
    if comparison.has_failed() || falls_short {
        return Err(Failure::Verdict(text));
    }
    let help = "help: compare undisturbed runs of the same workloads, with enough --rounds";
    match output::print(text) {
        Ok(()) | Err(Failure::PipeClosed) if comparison.judged() == 0 => {
            Err(Failure::Budget(format!("no row could be judged\n  {help}")))
        }
        printed => printed,
    }
}

fn render(comparison: &Comparison, format: ComparisonFormat) -> String {
    match format {
        ComparisonFormat::Text => {
            let scores: String =
                comparison.score_changes().iter().map(|line| terminal::bold(line) + "\n").collect();
            scores
                + &terminal::tables(&comparison.tables())
                + &terminal::bold(&comparison.conclusion())
        }
        ComparisonFormat::Json => json_line(&comparison.json()),
        ComparisonFormat::Markdown => markdown::comparison(comparison),
    }
}
