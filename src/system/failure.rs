//! The ways in which a command ends other than with success, and their exit statuses.

use crate::{BoardError, Budget, SearchError};
use tiltbench_engine::search::Resources;

use std::fmt::Display;
use std::io;
use std::path::Path;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A negative verdict, with what is still to be printed of it. Status 1.
    Verdict(String),
    /// Bad usage or bad input. Status 2.
    Refused(String),
    /// A budget ran out before the answer was proved. Status 3.
    Budget(String),
    /// Ctrl-C, with what the command has to say of its work. The program then dies of the signal.
    Interrupted(String),
    /// Whoever read standard output has had enough. Status 0.
    PipeClosed,
}

/// Fails if the time is up, saying what was going on.
pub fn require_time(resources: &Resources, doing: impl Display) -> Outcome {
    resources.check().map_err(|budget| Failure::stopped(budget, doing))
}

pub fn refuse<T>(message: impl Display) -> Outcome<T> {
    Err(Failure::Refused(message.to_string()))
}

impl Failure {
    pub fn file(action: &str, path: &Path, error: impl Display) -> Self {
        Self::Refused(format!("cannot {action} {}: {error}", path.display()))
    }

    /// `when` completes the sentence, as in "after 3 boards".
    pub fn stopped(budget: Budget, when: impl Display) -> Self {
        Self::with_help(budget, format!("{budget} {when}"), "--count or --size")
    }

    /// A budget ran out, and only raising it would help.
    pub fn out_of(budget: Budget, message: impl Display) -> Self {
        let to_raise = match budget {
            Budget::Interrupt => return Self::Interrupted(message.to_string()),
            Budget::Memory => "--memory",
            _ => "--time-limit",
        };
        Self::Budget(format!("{message}\n  help: raise {to_raise}"))
    }

    fn with_help(budget: Budget, message: String, to_lower: &str) -> Self {
        match Self::out_of(budget, message) {
            Self::Budget(message) => Self::Budget(format!("{message}, or lower {to_lower}")),
            interrupted => interrupted,
        }
    }

    /// A failed search of the board that `place` describes.
    pub fn search(place: impl Display, error: &SearchError) -> Self {
        match error {
            SearchError::Unfinished { budget, .. } => {
                Self::with_help(*budget, format!("{place}: {error}"), "--depth")
            }
            _ => Self::Refused(format!(
                "{error}\n  help: give --depth N, or leave out --engine naive and --no-memo"
            )),
        }
    }
}

/// For writes to standard output. Errors of files name the file, through [`Failure::file`].
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Refused(format!("cannot write the results: {error}")),
        }
    }
}

impl From<BoardError> for Failure {
    fn from(error: BoardError) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<SearchError> for Failure {
    fn from(error: SearchError) -> Self {
        Self::search("the search stopped", &error)
    }
}
