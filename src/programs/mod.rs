//! From a source file to a command, with the user's own compilers.
//!
//! ```text
//! languages: the table ─► plans: commands for one standard ─► build: the first that works ─► program
//! ```

/// A command's words, from anything that is an `OsStr`.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(std::ffi::OsString::from(&$word)),*] };
}

mod build;
mod environment;
mod host;
mod languages;
pub mod output;
mod parameters;
mod plans;
mod program;
mod source;
mod tool;

pub use host::{STACK, stack_from_system};
pub use languages::{Dialect, Runtime};
pub use parameters::Parameters;
pub use program::{Program, Submission};
pub use source::{Fragment, Source};

use crate::system::failure::Failure;

/// Why there is no program to run.
#[derive(Debug)]
pub enum BuildFailure {
    /// The compiler refused the source.
    Rejected {
        complaint: String,
        hint: Option<String>,
    },
    /// A compiler or an interpreter is missing, or does not start. The hint says how to get one.
    NoTool {
        cause: String,
        hint: String,
    },
    Other(Failure),
}

impl From<Failure> for BuildFailure {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}

/// For a command that gives no verdict on a source.
impl From<BuildFailure> for Failure {
    fn from(failure: BuildFailure) -> Self {
        match failure {
            BuildFailure::Rejected { complaint, hint } => {
                let complaint = crate::text::printable(complaint.trim_end());
                let help = hint.map_or(String::new(), |hint| format!("\n  help: {hint}"));
                Self::Refused(format!("the source does not compile:\n{complaint}{help}"))
            }
            BuildFailure::NoTool { cause, hint } => {
                Self::Refused(format!("{cause}\n  help: {hint}"))
            }
            BuildFailure::Other(failure) => failure,
        }
    }
}
