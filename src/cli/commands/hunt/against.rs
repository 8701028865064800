//! `hunt --against`.

use super::args::{Args, DEFAULT_LENGTH};
use crate::Budget;
use crate::cli::flags::boards::BoardFlags;
use crate::cli::flags::out;
use crate::cli::output::{self, OutputFormat};
use crate::cli::progress::{self, Status};
use crate::cli::reports;
use crate::explore::Hunt;
use crate::explore::slow::BoardMaker;
use crate::explore::slow::search::{Finding, Length, SlowSearch};
use crate::judge::runner::TestRunner;
use crate::programs::{Program, Submission};
use crate::puzzles::judge_of;
use crate::system::failure::{Failure, Outcome, refuse};
use crate::system::interrupt;
use crate::text::{json_line, units};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tiltbench_engine::search::Pool;

pub fn hunt<B: Hunt>(args: &Args, program: &Path) -> Outcome {
    let Args { puzzle: problem, format, .. } = *args;
    if !problem.is_judged() {
        return refuse("--against needs a problem's number, such as 12094 or 13460");
    }
    let boards = BoardFlags::from(&args.pieces);
    let recipe = boards.recipe::<B>(problem, args.size, problem.depth)?;
    let (threads, resources) = args.search.allot(0, 0)?;
    let pool = Pool::new(threads);
    let folder = args.out.reserve(args.top, None, &resources)?;
    let submission = match args.lang {
        Some(_) if program.is_file() => Submission::Source(program.to_owned(), Vec::new()),
        _ => Submission::named(program),
    };
    let program = Program::prepare(&submission, args.lang)?;
    if let Some(warning) = program.shell_warning() {
        output::say(reports::bench::warning(&warning));
    }
    let judge = &*judge_of(problem);
    let runs = AtomicU64::new(0);
    let time = args.search.time_limit.unwrap_or(DEFAULT_LENGTH);
    let search = SlowSearch::<B>::new(
        BoardMaker { judge, recipe, seed: args.seed.or_fresh() },
        TestRunner::new(judge, &program, &pool, &runs),
        args.steps.map_or(Length::Time(time), Length::Boards),
        args.top,
    );
    let status = || {
        let slowest = units::seconds(search.slowest_seconds()?);
        let message = format!("slowest {slowest}, {}", units::counted(runs.load(Relaxed), "run"));
        Some(Status { done: Some(search.progress()), message })
    };
    interrupt::wind_down_first();
    progress::during(status, || search.run());
    let concluding = || Some(Status { done: None, message: "the last runs".into() });
    let result = match progress::during(concluding, || search.conclude())? {
        Finding::Slow(result) => result,
        Finding::Fault(report) if format == OutputFormat::Json => {
            return Err(Failure::Verdict(json_line(&report)));
        }
        Finding::Fault(report) => return Err(Failure::Verdict(reports::verdict::text(&report))),
    };
    let printed = match format {
        OutputFormat::Json => output::print(json_line(&result)),
        OutputFormat::Text => reports::slow::print(&result),
    };
    reports::explore::note_if_fewer(result.best.len(), args.top);
    if let Some(folder) = folder {
        let boards = result.best.iter().map(|slow| slow.board.as_str());
        out::write::<B>(&folder, problem, problem.depth, boards, &resources)?;
    }
    printed?;
    if !result.complete {
        Err(Failure::stopped(
            Budget::Interrupt,
            format_args!("after {}", units::counted(result.runs, "run")),
        ))
    } else if result.verdict.is_some() {
        Err(Failure::Verdict(String::new()))
    } else if result.random.is_none() {
        let message = "the hunt ended before the program had finished a random board";
        Err(Failure::Budget(format!("{message}\n  help: raise --time-limit")))
    } else {
        Ok(())
    }
}
