//! From a source file to a command, with the user's own compilers.
//!
//! ```text
//! languages: the table ─► recipes: commands for one standard ─► build: the first that works ─► program
//! ```

/// A command's words, from anything that is an `OsStr`.
macro_rules! words {
    ($($word:expr),* $(,)?) => { vec![$(std::ffi::OsString::from(&$word)),*] };
}

mod build;
mod failure;
mod host;
mod languages;
mod program;
mod recipes;
mod source;
mod tool;

pub use failure::BuildFailure;
pub use host::STACK;
pub use languages::{Dialect, Runtime};
pub use program::{Program, Submission};
pub use source::{Piece, Source};
