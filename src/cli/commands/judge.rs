use crate::cli::flags::boards::SeedFlag;
use crate::cli::flags::values;
use crate::cli::output::{self, Format};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::reports;
use crate::judge::judging::{Activity, Request, Submission, judge};
use crate::judge::report::Evidence;
use crate::judge::verdict::Verdict;
use crate::problem::Problem;
use crate::system::failure::{Failure, Outcome};
use crate::system::{capacity, files};
use crate::text::{json_line, units};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// Judge a program for one of the problems, and show a small board on which it fails
#[derive(clap::Args)]
#[command(after_help = "\
The program runs with your rights: this is no sandbox. Java gets twice the problem's time plus 1 s,
Python and JavaScript three times plus 2 s, and all three twice the memory.

Examples:
  tiltbench judge 13460 solution.cpp
  tiltbench judge 12100 Main.java --stress 30s --save failures
  tiltbench judge 15644 -- pypy3 solution.py")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(true))]
    problem: Problem,
    /// A C, C++, Rust, Java, Python or JavaScript file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Any command, run with no shell
    #[arg(last = true)]
    command: Vec<OsString>,
    /// After the suite, try fresh boards for this long
    #[arg(long, value_name = "TIME", value_parser = values::duration, default_value = "0s")]
    stress: Duration,
    /// Keep the failing board and its answer in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The time for each test, with no allowance added [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    time_limit: Option<Duration>,
    /// The memory for each test, with no allowance added [default: 512M]
    #[arg(long, alias = "memory", value_name = "SIZE", value_parser = values::bytes)]
    memory_limit: Option<u64>,
    /// How many tests run at once [default: the cores, up to 8]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// The form of the verdict
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    seed: SeedFlag,
}

pub fn run(args: &Args) -> Outcome {
    if let Some(folder) = &args.save {
        std::fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, error))?;
        files::check_writable(&folder.join("failure.in"))?;
    }
    let request = Request {
        problem: args.problem,
        submission: args
            .source
            .clone()
            .map_or(Submission::Command(args.command.clone()), Submission::Source),
        time_limit: args.time_limit,
        memory_limit: args.memory_limit,
        jobs: args.threads.unwrap_or(capacity::cores().min(8)),
        stress: args.stress,
        seed: &|| args.seed.or_fresh(),
    };
    let activity = Activity::default();
    let mut report = progress::during(
        || status(&activity),
        || for_puzzle!(args.problem, judge(&request, &activity)),
    )?;
    if let (Some(folder), Some(failure)) = (&args.save, &mut report.failure)
        && report.verdict != Verdict::CompileError
    {
        // The verdict matters more than the copy, which is in it anyway.
        failure.saved = save(folder, args.problem, failure).map_err(output::report).ok();
    }
    let text = match args.format {
        Format::Json => json_line(&report),
        Format::Text => reports::verdict::text(&report),
    };
    if report.verdict == Verdict::Accepted {
        output::print(text)
    } else {
        Err(Failure::Verdict(text))
    }
}

/// Saves the board under the first name that is free, and returns the input's file.
fn save(folder: &Path, problem: Problem, failure: &Evidence) -> Outcome<PathBuf> {
    let names = |number: u64| {
        ["in", "out"].map(|ending| folder.join(format!("{problem}-{number}.{ending}")))
    };
    let is_free = |names: &[PathBuf; 2]| !names.iter().any(|name| name.exists());
    let [input, answer] = (1..).map(names).find(is_free).expect("numbers never run out");
    files::save(&input, &failure.input)?;
    files::save(&answer, &failure.expected)?;
    Ok(input)
}

fn status(activity: &Activity) -> Option<Status> {
    let tests = activity.tests.load(Relaxed);
    let runs = activity.runs.load(Relaxed);
    let done = Some((runs as f64 / tests as f64).min(1.0));
    (tests > 0).then(|| Status { done, message: units::counted(runs, "run") })
}
