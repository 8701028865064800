//! Whether one run on one board was right.

use super::Judge;
use super::case::Case;
use crate::system::process::{Run, Termination};
use crate::text::units;
use serde::Serialize;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    /// Whether a simpler board can show the same failure.
    pub fn depends_on_board(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::RuntimeError)
    }

    /// Whether the program ran out of time or memory, and so may yet be right.
    pub fn is_out_of_room(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::WrongAnswer => "Wrong answer",
            Self::TimeLimit => "Time limit exceeded",
            Self::MemoryLimit => "Memory limit exceeded",
            Self::OutputLimit => "Output limit exceeded",
            Self::RuntimeError => "Runtime error",
            Self::CompileError => "Compile error",
        }
    }
}

/// The verdict on a run and, unless the two answers say it all, the reason. An answer that is both
/// wrong and late is wrong.
pub fn of_run(
    judge: &dyn Judge,
    case: &Case,
    run: &Run,
    time_limit: Duration,
) -> (Verdict, Option<String>) {
    let ended = |how| {
        Some(format!("the program {how} after {}", units::seconds(run.wall_time.as_secs_f64())))
    };
    match run.termination {
        Termination::OutOfMemory => (Verdict::MemoryLimit, None),
        Termination::TooMuchOutput => (Verdict::OutputLimit, None),
        Termination::Exited(status) if !status.success() => {
            (Verdict::RuntimeError, Some(format!("the program ended with {status}")))
        }
        Termination::OutOfTime => (Verdict::TimeLimit, ended("was stopped")),
        Termination::Exited(_) => match case.check(judge, &run.output) {
            Err(reason) => (Verdict::WrongAnswer, reason),
            Ok(()) if run.time() <= time_limit => (Verdict::Accepted, None),
            Ok(()) => (Verdict::TimeLimit, ended("finished")),
        },
    }
}
