use crate::cli::flags::boards::SeedFlag;
use crate::cli::flags::values;
use crate::cli::output::{self, Format};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::{inputs, reports};
use crate::game::{Problem, Size};
use crate::judge::judging::{Activity, Judgeable, Request, Tests, judge};
use crate::judge::report::Report;
use crate::judge::toolchain::{BuildFailure, Dialect, Submission};
use crate::judge::verdict::Verdict;
use crate::judge::{strict, test_files};
use crate::system::failure::{Failure, Outcome};
use crate::system::stopwatch::Stopwatch;
use crate::system::{capacity, files};
use crate::text::{json_line, units};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// For a suite that takes longer, `--quick` is suggested.
const LONG_SUITE: Duration = Duration::from_secs(30);
/// The most cells in all the boards of `--tests`.
const MAX_CELLS: usize = 100_000_000;

/// Judge a program for one of the problems, and show a small board on which it fails
#[derive(clap::Args)]
#[command(after_help = "\
The program runs with your rights: this is no sandbox. Languages other than C, C++ and Rust get
more time and memory than the problem states; the verdict shows the limits.

Examples:
  tiltbench judge 13460 solution.cpp
  tiltbench judge 12100 Main.java --stress 30s --save failures
  tiltbench judge 12100 Main.java --tests failures
  tiltbench judge 15644 solution.py --lang pypy3 --quick
  tiltbench judge 15653 -- ruby solution.rb")]
pub struct Args {
    #[arg(value_parser = puzzles::parser(true))]
    problem: Problem,
    /// A C, C++, Rust, Go, Java, Kotlin, Python or JavaScript file, or a built program
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Any command, run with no shell
    #[arg(last = true)]
    command: Vec<OsString>,
    /// The language or standard, such as c++14, c99 or pypy3 [default: by the file's extension, and
    /// the first standard that takes the source]
    #[arg(long, value_name = "NAME", value_parser = Dialect::named)]
    lang: Option<Dialect>,
    /// Run at most 120 tests, which still catch every catalogued mistake
    #[arg(long, conflicts_with = "tests")]
    quick: bool,
    /// Run the boards of this file or folder in place of the suite
    #[arg(long, value_name = "PATH")]
    tests: Option<PathBuf>,
    /// After the tests, try fresh boards for this long
    #[arg(long, value_name = "TIME", value_parser = values::duration, default_value = "0s")]
    stress: Duration,
    /// Keep the failing test, or else the slowest, in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The time for each test, with no allowance added [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    time_limit: Option<Duration>,
    /// The memory for each test, with no allowance added [default: 512M]
    #[arg(long,  value_name = "SIZE", value_parser = values::bytes)]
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
    let mut report = for_puzzle!(args.problem, report_on(args))?;
    if let Some(folder) = &args.save {
        // The verdict matters more than the copy.
        report.saved = save(folder, args.problem, &report).map_err(output::report).ok().flatten();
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

fn report_on<B: Judgeable>(args: &Args) -> Outcome<Report> {
    let tests = match &args.tests {
        Some(path) => Tests::Given(given_boards::<B>(path)?),
        None if args.quick => Tests::Quick,
        None => Tests::Suite,
    };
    let suggestion = Once::new();
    let request = Request {
        problem: args.problem,
        submission: match &args.source {
            Some(source) if args.lang.is_some() => Submission::Source(source.clone()),
            Some(program) => Submission::named(program),
            None => Submission::Command(args.command.clone()),
        },
        dialect: args.lang,
        time_limit: args.time_limit,
        memory_limit: args.memory_limit,
        jobs: args.threads.unwrap_or(capacity::cores().min(8)),
        stress: args.stress,
        seed: &|| args.seed.or_fresh(),
        on_forecast: &|time| {
            if time > LONG_SUITE {
                suggestion.call_once(|| suggest_quick(time));
            }
        },
    };
    let activity = Activity::default();
    let judged = progress::during(status(&activity), || judge(&request, tests, &activity));
    if let (Err(BuildFailure::NoTool { hint, .. }), Format::Json) = (&judged, args.format) {
        output::print(json_line(&serde_json::json!({ "verdict": null, "hint": hint })))?;
    }
    Ok(judged?)
}

fn suggest_quick(time: Duration) {
    output::note(format_args!(
        "the whole suite will take about {} s; --quick runs at most 120 tests, which still catch \
         every catalogued mistake",
        time.as_secs()
    ));
}

fn given_boards<B: Judgeable>(path: &Path) -> Outcome<Vec<B>> {
    let mut boards = Vec::new();
    let mut room = MAX_CELLS;
    for file in test_files::inputs_at(path)? {
        let read = inputs::read_all::<B>(&file, room)?;
        room -= read.iter().map(|board| Size::of(board).cells()).sum::<usize>();
        let invalid = read.iter().filter(|&board| !strict::is_valid(board)).count();
        if invalid > 0 {
            output::note(format_args!(
                "{} has {} outside the problem's limits, where a right program may fail",
                files::name_of(&file),
                units::counted(invalid as u64, "board")
            ));
        }
        boards.extend(read);
    }
    Ok(boards)
}

/// Saves the failing test, or else the slowest, and returns the input's file.
fn save(folder: &Path, problem: Problem, report: &Report) -> Outcome<Option<PathBuf>> {
    let saved = match (&report.failure, &report.passed.slowest) {
        (Some(failure), _) if report.verdict != Verdict::CompileError => {
            test_files::save(folder, problem.name, &failure.input, &failure.expected)
        }
        (None, Some(test)) => {
            test_files::save(folder, &format!("{problem}-slowest"), &test.input, &test.answer)
        }
        _ => return Ok(None),
    };
    saved.map(Some)
}

fn status(activity: &Activity) -> impl FnMut() -> Option<Status> {
    let mut first_seen = None;
    move || {
        let tests = Some(activity.tests.load(Relaxed)).filter(|&tests| tests > 0)?;
        let runs = activity.runs.load(Relaxed);
        let (clock, runs_before) = *first_seen.get_or_insert((Stopwatch::start(), runs));
        let mut message = units::counted(runs, "run");
        if runs > runs_before && runs < tests {
            let each = clock.elapsed().as_secs_f64() / (runs - runs_before) as f64;
            message += &format!(", about {} s left", (each * (tests - runs) as f64).ceil());
        }
        Some(Status { done: Some((runs as f64 / tests as f64).min(1.0)), message })
    }
}
