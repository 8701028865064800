//! Why there is no program to run.

use crate::system::failure::Failure;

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
