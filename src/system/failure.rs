//! The ways in which a command ends other than with success, and their exit statuses.

use super::interrupt;
use crate::{BoardError, Budget, SearchError};
use serde::{Deserialize, Serialize};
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
    /// Ctrl-C, with what the command has to say of its work. Status 130.
    Interrupted(String),
    /// Whoever read standard output has had enough. Status 0.
    PipeClosed,
}

/// Why some work is unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Time,
    Memory,
    Interrupt,
}

impl Stop {
    /// Searches take an interrupt for the end of their time.
    pub fn of(error: &SearchError) -> Self {
        match error {
            SearchError::Unfinished { budget: Budget::Memory, .. } => Self::Memory,
            _ => Self::late(),
        }
    }

    pub fn late() -> Self {
        if interrupt::requested() { Self::Interrupt } else { Self::Time }
    }

    /// `when` completes the sentence, as in "after 3 boards".
    pub fn failure(self, when: impl Display) -> Failure {
        self.with_help(format!("{self} {when}"), "--count or --size")
    }

    fn with_help(self, message: String, to_lower: &str) -> Failure {
        let to_raise = match self {
            Self::Interrupt => return Failure::Interrupted(message),
            Self::Time => "--time-limit",
            Self::Memory => "--memory",
        };
        Failure::Budget(format!("{message}\n  help: raise {to_raise}, or lower {to_lower}"))
    }
}

impl Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Time => Budget::Time.fmt(out),
            Self::Memory => Budget::Memory.fmt(out),
            Self::Interrupt => out.write_str("interrupted"),
        }
    }
}

pub fn refuse<T>(message: impl Display) -> Outcome<T> {
    Err(Failure::Refused(message.to_string()))
}

impl Failure {
    pub fn file(action: &str, path: &Path, error: impl Display) -> Self {
        Self::Refused(format!("cannot {action} {}: {error}", path.display()))
    }

    /// A failed search of the board that `place` describes.
    pub fn search(place: impl Display, error: &SearchError) -> Self {
        match error {
            SearchError::Unfinished { known, .. } => {
                let stop = Stop::of(error);
                stop.with_help(format!("{place}: {stop}; {known}"), "--depth")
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
