use crate::Reader;
use crate::cli::flags::boards::SeedFlag;
use crate::cli::flags::values;
use crate::cli::output::{self, OutputFormat};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::{self, for_puzzle};
use crate::cli::{inputs, reports};
use crate::explore::slow::search::brief_hunt;
use crate::game::{Game, Problem};
use crate::judge::judging::{self, Activity, Request, Tests};
use crate::judge::report::Report;
use crate::judge::verdict::Verdict;
use crate::judge::{Judge, strict, test_files};
use crate::programs::{BuildFailure, Dialect, Submission};
use crate::puzzles::judge_of;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::stopwatch::Stopwatch;
use crate::system::{capacity, files};
use crate::text::{json_line, units};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tiltbench_engine::search::Pool;

/// The most cells in all the boards of `--tests`.
const MAX_CELLS: usize = 100_000_000;

/// Judge a program for one of the problems, and show a small board on which it fails
#[derive(clap::Args)]
#[command(
    after_help = "\
The program runs with your rights: this is no sandbox.

Examples:
  tiltbench judge 13460 solution.cpp
  tiltbench judge 12100 Main.java --quick --save failures",
    after_long_help = "\
The program runs with your rights: this is no sandbox. Most languages get more time or memory than
the problem states; the verdict shows the limits. If a test takes half of the time limit, slower
boards are hunted briefly. Ctrl-C prints what is known by then.

Examples:
  tiltbench judge 13460 solution.cpp
  tiltbench judge 12100 Main.java --stress 30s --save failures
  tiltbench judge 12100 Main.java --tests failures
  tiltbench judge 15644 solution.py --lang pypy3 --quick
  tiltbench judge 15653 -- ruby solution.rb"
)]
pub struct Args {
    /// The problem: 12100, 12094, 13459, 13460, 15644 or 15653
    #[arg(value_parser = puzzles::parser(true), hide_possible_values = true)]
    problem: Problem,
    /// A C, C++, C#, Rust, Go, Java, Kotlin, Python or JavaScript file, or a built program
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,
    /// Any command, run with no shell
    #[arg(last = true)]
    command: Vec<OsString>,
    /// The language or standard, such as c++14, c99 or pypy3 [default: by the extension]
    #[arg(long, value_name = "NAME", value_parser = Dialect::named)]
    lang: Option<Dialect>,
    /// Keep the failing test, or else the slowest, in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The form of the verdict
    #[arg(long, value_enum, default_value = "text", hide_short_help = true)]
    format: OutputFormat,
    /// Run at most 120 tests, which still catch every catalogued mistake
    #[arg(long, conflicts_with = "tests", help_heading = "Tests")]
    quick: bool,
    /// Run the boards of this file or folder in place of the suite
    #[arg(long, value_name = "PATH", help_heading = "Tests")]
    tests: Option<PathBuf>,
    /// After the tests, try fresh boards for this long
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "Tests")]
    stress: Option<Duration>,
    /// The seed of the fresh boards, and of a hunt for slow ones
    #[arg(long, value_name = "S", help_heading = "Tests", hide_short_help = true)]
    seed: Option<u64>,
    /// Your program's time for each test, with no allowance added [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    #[arg(help_heading = "Limits", hide_short_help = true)]
    time_limit: Option<Duration>,
    /// Your program's memory for each test, with no allowance added [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    #[arg(help_heading = "Limits", hide_short_help = true)]
    memory_limit: Option<u64>,
    /// How many tests run at once [default: the cores, up to 8]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    #[arg(help_heading = "Limits", hide_short_help = true)]
    threads: Option<usize>,
}

pub fn run(args: &Args) -> Outcome {
    let test_files = args.tests.as_deref().map(test_files::inputs_at).transpose()?;
    let inputs = args.source.iter().chain(test_files.iter().flatten());
    // `--save` takes only names that are free, so standard output alone could clash with an input.
    files::check_outputs(&[], &Vec::from_iter(inputs.map(PathBuf::as_path)))?;
    if let Some(folder) = &args.save {
        std::fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, error))?;
        files::check_writable(&folder.join("failure.in"))?;
    }
    let mut report = report_on(args, test_files)?;
    if let Some(folder) = &args.save {
        // The verdict matters more than the copy.
        report.saved = save(folder, args.problem, &report).map_err(output::report).ok().flatten();
    }
    let text = match args.format {
        OutputFormat::Json => json_line(&report),
        OutputFormat::Text => reports::verdict::text(&report),
    };
    if !report.complete {
        output::print(text)?;
        Err(Failure::Interrupted("interrupted".into()))
    } else if report.verdict == Some(Verdict::Accepted) {
        output::print(text)
    } else {
        Err(Failure::Verdict(text))
    }
}

fn report_on(args: &Args, test_files: Option<Vec<PathBuf>>) -> Outcome<Report> {
    let judge = &*judge_of(args.problem);
    let request = Request {
        judge,
        tests: match test_files {
            Some(files) => Tests::Given(given_boards(judge, files)?),
            None if args.quick => Tests::Quick,
            None => Tests::Suite,
        },
        submission: match &args.source {
            Some(source) if args.lang.is_some() => Submission::Source(source.clone(), Vec::new()),
            Some(program) => Submission::named(program),
            None => Submission::Command(args.command.clone()),
        },
        dialect: args.lang,
        time_limit: args.time_limit,
        memory_limit: args.memory_limit,
        pool: Pool::new(args.threads.unwrap_or(capacity::cores().min(8))),
        stress: args.stress.unwrap_or_default(),
        seed: &|| SeedFlag { seed: args.seed }.or_fresh(),
        hunt: &|runner, time| {
            for_puzzle!(args.problem, brief_hunt(runner, time, args.seed.unwrap_or(0)))
        },
        note: &output::note,
    };
    let activity = Activity::default();
    let judged = progress::during(status(&activity), || judging::judge(&request, &activity));
    if let (Err(BuildFailure::NoTool { hint, .. }), OutputFormat::Json) = (&judged, args.format) {
        output::print(json_line(&serde_json::json!({ "verdict": null, "hint": hint })))?;
    }
    Ok(judged?)
}

/// The boards of a file, each as the problem's input.
pub fn boards_of(problem: Problem, file: &Path, most_cells: usize) -> Outcome<Vec<String>> {
    fn read<B: Game>(file: &Path, most_cells: usize) -> Outcome<Vec<String>> {
        if !test_files::is_helper_file(file) {
            return Ok(inputs::read_all::<B>(file, most_cells)?.iter().map(B::to_string).collect());
        }
        let mut boards = Vec::new();
        for (number, input) in test_files::helper_inputs(file, most_cells)? {
            for board in Reader::<B>::new(input.as_bytes()) {
                let place = || format!("{}, test {number}", files::name_of(file));
                boards.push(
                    board
                        .or_else(|error| refuse(format_args!("{}: {error}", place())))?
                        .to_string(),
                );
            }
        }
        Ok(boards)
    }
    for_puzzle!(problem, read(file, most_cells))
}

fn given_boards(judge: &dyn Judge, mut files: Vec<PathBuf>) -> Outcome<Vec<String>> {
    let own_puzzle = puzzles::puzzle_of(judge.problem().name);
    let is_of_other_puzzle = |file: &PathBuf| {
        test_files::saved_for(file)
            .and_then(puzzles::puzzle_of)
            .is_some_and(|it| Some(it) != own_puzzle)
    };
    let others = files.iter().filter(|file| is_of_other_puzzle(file)).count();
    if (1..files.len()).contains(&others) {
        let tests = units::counted(others as u64, "test");
        output::note(format_args!("passed over {tests} saved for the other puzzle"));
        files.retain(|file| !is_of_other_puzzle(file));
    }
    let mut boards = Vec::new();
    let mut room = MAX_CELLS;
    for file in files {
        let read = boards_of(judge.problem(), &file, room)?;
        room = room.saturating_sub(read.iter().map(String::len).sum());
        let invalid = read.iter().filter(|board| !strict::is_valid(judge, board)).count();
        if invalid > 0 {
            output::note(format_args!(
                "{} has {} outside the problem's limits, where a right program may fail",
                files::name_of(&file),
                units::counted(invalid as u64, "board")
            ));
        }
        boards.extend(read);
    }
    if boards.is_empty() {
        return refuse("--tests has no board: every test in it is empty");
    }
    Ok(boards)
}

/// Saves the failing test, or else the slowest, and returns the input's file.
fn save(folder: &Path, problem: Problem, report: &Report) -> Outcome<Option<PathBuf>> {
    let saved = match (&report.failure, &report.passed.slowest) {
        (Some(failure), _) if report.verdict != Some(Verdict::CompileError) => {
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
