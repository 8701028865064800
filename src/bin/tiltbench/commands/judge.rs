use crate::failure::{Failure, Outcome};
use crate::flags::boards::SeedFlag;
use crate::flags::{search, values};
use crate::game::{Game, for_puzzle};
use crate::judge::report::{Evidence, Report};
use crate::judge::toolchain::Program;
use crate::judge::trial::{Court, Hearing};
use crate::judge::verdict::{self, Case, Verdict};
use crate::judge::{mistakes, shrink, suite};
use crate::output::{self, Format};
use crate::problem::Name;
use crate::progress::{Progress, Status};
use crate::{draw, units};
use rayon::prelude::*;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tiltbench::{Depth, Options, Solver};

const MEMORY_LIMIT: u64 = 512 << 20;
/// Fresh boards are made this many at a time.
const STRESS_ROUND: u64 = 64;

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
    #[arg(value_parser = Name::problem_parser())]
    problem: Name,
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
    let report = for_puzzle!(args.problem, judge(args))?;
    let text = if args.format == Format::Json { output::json_line(&report) } else { report.text() };
    if report.verdict == Verdict::Accepted {
        output::print(text)
    } else {
        output::print_verdict(text)
    }
}

fn judge<B: Game>(args: &Args) -> Outcome<Report> {
    if let Some(folder) = &args.save {
        std::fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, error))?;
        output::check_writable(&folder.join("failure.in"))?;
    }
    let build = || {
        args.source
            .as_deref()
            .map_or_else(|| Ok(Ok(Program::given(args.command.clone()))), Program::build)
    };
    let (program, cases) = rayon::join(build, || suite::tests::<B>(args.problem));
    let program = program?;
    let mut cases = cases?;

    let time = args.problem.time_limit();
    let memory = MEMORY_LIMIT;
    let language = program.as_ref().ok().and_then(|program| program.language);
    let (time, memory) =
        language.map_or((time, memory), |language| language.allowance(time, memory));
    let time_limit = args.time_limit.unwrap_or(time);
    let memory_limit = args.memory_limit.unwrap_or(memory);
    let mut report = Report {
        verdict: Verdict::Accepted,
        passed: 0,
        time_limit_seconds: time_limit.as_secs_f64(),
        memory_limit_bytes: memory_limit,
        slowest_seconds: 0.0,
        peak_memory_bytes: None,
        failure: None,
    };
    let program = match program {
        Ok(program) => program,
        Err(actual) => {
            return Ok(Report {
                verdict: Verdict::CompileError,
                failure: Some(Evidence { actual, ..Evidence::default() }),
                ..report
            });
        }
    };

    let jobs = args.threads.unwrap_or(search::cores().min(8));
    let court = Court { program: &program, time_limit, memory_limit, jobs, heard: Arc::default() };
    let _progress = watch(&court, cases.len() as u64);
    let mut hearings = court.hear_all(&cases, None)?;
    let mut failed = tally(&hearings, &mut report);
    if failed.is_none() && !args.stress.is_zero() {
        let seed = args.seed.or_fresh();
        let deadline = Instant::now() + args.stress;
        // The first indices go through the sizes, as the suite has.
        let mut rounds = (STRESS_ROUND..).step_by(STRESS_ROUND as usize);
        while failed.is_none()
            && let Some(first) = rounds.next().filter(|_| Instant::now() < deadline)
        {
            let boards = (first..first + STRESS_ROUND)
                .into_par_iter()
                .filter_map(|index| suite::fresh::<B>(args.problem, seed, index));
            let fresh =
                boards.map(|board| Case::new(args.problem, board)).collect::<Outcome<Vec<_>>>()?;
            let heard = court.hear_all(&fresh, Some(deadline))?;
            failed = tally(&heard, &mut report).map(|at| cases.len() + at);
            if failed.is_some() {
                cases.extend(fresh);
                hearings.extend(heard);
            }
        }
    }
    let Some(failed) = failed else { return Ok(report) };

    let answered = cases
        .iter()
        .zip(&hearings)
        .filter(|(_, hearing)| matches!(hearing.verdict, Verdict::Accepted | Verdict::WrongAnswer));
    let answers: Vec<_> =
        answered.map(|(case, hearing)| (case, hearing.run.output.as_str())).collect();
    report.verdict = hearings[failed].verdict;
    let likely_mistake = (report.verdict == Verdict::WrongAnswer)
        .then(|| mistakes::diagnose(args.problem, &answers))
        .flatten();
    let mut case = cases.swap_remove(failed);
    let mut hearing = hearings.swap_remove(failed);
    if matches!(report.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
        (case, hearing) = shrink::shrink(&court, case, hearing)?;
    }
    // The verdict matters more than the copy, which is in it anyway.
    let saved =
        args.save.as_deref().and_then(|folder| save(folder, &case).map_err(Failure::report).ok());
    report.failure = Some(Evidence { likely_mistake, saved, ..evidence(case, hearing)? });
    Ok(report)
}

/// Adds the hearings before the first failure to the report, and returns that failure's place.
fn tally(hearings: &[Hearing], report: &mut Report) -> Option<usize> {
    let failed = hearings.iter().position(|hearing| hearing.verdict != Verdict::Accepted);
    for Hearing { run, .. } in &hearings[..failed.unwrap_or(hearings.len())] {
        report.passed += 1;
        report.slowest_seconds =
            report.slowest_seconds.max(run.wall_time.min(run.processor_time).as_secs_f64());
        report.peak_memory_bytes = report.peak_memory_bytes.max(run.peak_memory);
    }
    failed
}

fn evidence<B: Game>(case: Case<B>, hearing: Hearing) -> Outcome<Evidence> {
    const KEPT_OUTPUT: usize = 4096;
    let moves = Solver::new(verdict::options(case.problem).moves(true)).solve(&case.board)?.moves;
    let letters =
        moves.as_ref().map(|moves| moves.iter().map(|way| way.letter()).collect::<String>());
    let explanation = match (&moves, &letters) {
        _ if !matches!(hearing.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) => {
            String::new()
        }
        (Some(moves), Some(letters)) if !moves.is_empty() => {
            format!("    The right moves are {letters}:\n\n{}", draw::game(&case.board, moves))
        }
        (Some(_), _) => "    No moves make a tile larger than the largest at the start.".into(),
        _ => match Solver::new(Options::new(Depth::Unlimited).threads(1).moves(true))
            .solve(&case.board)?
            .moves
        {
            Some(moves) => format!(
                "    The shortest way has {} tilts, and only {} are allowed:\n\n{}",
                moves.len(),
                case.problem.depth(),
                draw::game(&case.board, &moves)
            ),
            None => "    No tilts drop the red marble without the blue one, however many.".into(),
        },
    };
    Ok(Evidence {
        input: case.test.input,
        expected: case.test.answer,
        actual: hearing.run.output.chars().take(KEPT_OUTPUT).collect(),
        reason: hearing.reason,
        stderr: hearing.run.errors,
        moves: letters,
        explanation,
        ..Evidence::default()
    })
}

/// Saves the case under the first name that is free, and returns the input's file.
fn save<B>(folder: &Path, case: &Case<B>) -> Outcome<PathBuf> {
    let files = |number: u64| {
        ["in", "out"].map(|ending| folder.join(format!("{}-{number}.{ending}", case.problem)))
    };
    let [input, answer] = (1..)
        .map(files)
        .find(|files| !files.iter().any(|file| file.exists()))
        .expect("numbers never run out");
    output::save(&input, &case.test.input)?;
    output::save(&answer, &case.test.answer)?;
    Ok(input)
}

fn watch(court: &Court, suite: u64) -> Progress {
    let heard = Arc::clone(&court.heard);
    Progress::watch(move || {
        let heard = heard.load(Relaxed);
        Some(Status {
            done: Some((heard as f64 / suite as f64).min(1.0)),
            message: units::counted(heard, "run"),
        })
    })
}
