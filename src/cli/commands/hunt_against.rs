//! `hunt --against`.

use crate::Budget;
use crate::cli::output::{self, Format};
use crate::cli::progress::{self, Status};
use crate::cli::puzzles::Supported;
use crate::cli::reports;
use crate::explore::slow::Sources;
use crate::explore::slow::chase::{Chase, Finding, Length};
use crate::judge::runner::Runner;
use crate::judge::toolchain::Program;
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use crate::text::{json_line, units};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub struct Against {
    pub sources: Sources,
    pub program: Program,
    pub length: Length,
    pub top: usize,
    pub jobs: usize,
    pub format: Format,
}

pub fn hunt<B: Supported>(against: Against) -> Outcome {
    let Against { sources, program, length, top, jobs, format } = against;
    let runs = AtomicU64::new(0);
    let runner = Runner { jobs, ..Runner::new::<B>(&program, sources.problem, &runs) };
    let chase = Chase::<B>::new(sources, runner, length, top);
    let status = || {
        let slowest = units::seconds(chase.slowest_seconds()?);
        let message = format!("slowest {slowest}, {}", units::counted(runs.load(Relaxed), "run"));
        Some(Status { done: Some(chase.progress()), message })
    };
    interrupt::wind_down_first();
    progress::during(status, || chase.search());
    let concluding = || Some(Status { done: None, message: "the last runs".into() });
    let result = match progress::during(concluding, || chase.conclude())? {
        Finding::Slow(result) => result,
        Finding::Fault(report) if format == Format::Json => {
            return Err(Failure::Verdict(json_line(&report)));
        }
        Finding::Fault(report) => return Err(Failure::Verdict(reports::verdict::text(&report))),
    };
    match format {
        Format::Json => output::print(json_line(&result))?,
        Format::Text => reports::slow::print(&result)?,
    }
    if !result.complete {
        Err(Failure::stopped(
            Budget::Interrupt,
            format_args!("after {}", units::counted(result.runs, "run")),
        ))
    } else if result.random.is_none() && result.best.iter().all(|slow| slow.times_limit <= 1.0) {
        let message = "the hunt ended before the program had finished a random board";
        Err(Failure::Budget(format!("{message}\n  help: raise --time-limit")))
    } else {
        Ok(())
    }
}
