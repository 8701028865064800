//! Whether one run on one board was right.

use super::case::{Case, Explain};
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

/// The verdict on a run and, unless the two answers say it all, the reason.
pub fn of_run<B: Explain>(
    case: &Case<B>,
    run: &Run,
    time_limit: Duration,
) -> (Verdict, Option<String>) {
    match run.termination {
        Termination::OutOfMemory => (Verdict::MemoryLimit, None),
        Termination::TooMuchOutput => (Verdict::OutputLimit, None),
        Termination::Exited(status) if !status.success() => {
            (Verdict::RuntimeError, Some(format!("the program ended with {status}")))
        }
        Termination::Exited(_) if run.time() <= time_limit => match case.check(&run.output) {
            Ok(()) => (Verdict::Accepted, None),
            Err(reason) => (Verdict::WrongAnswer, reason),
        },
        termination => {
            let end =
                if termination == Termination::OutOfTime { "was stopped" } else { "finished" };
            (
                Verdict::TimeLimit,
                Some(format!(
                    "the program {end} after {}",
                    units::seconds(run.wall_time.as_secs_f64())
                )),
            )
        }
    }
}
