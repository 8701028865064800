//! Standard output and standard error.

use super::progress;
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use clap::ValueEnum;
use console::style;
use std::fmt::Display;
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    Text,
    /// One object a line
    Json,
}

/// Standard output, where each write is flushed.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || {
            let mut out = io::stdout().lock();
            out.write_all(bytes).and_then(|()| out.flush())
        };
        interrupt::may_block(|| progress::hidden(write)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes results, and flushes them.
pub fn print(text: impl AsRef<[u8]>) -> Outcome {
    Ok(Stdout.write_all(text.as_ref())?)
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let write = || io::stderr().write_all(format!("{message}\n").as_bytes());
    let _ = interrupt::may_block(|| progress::hidden(write));
}

pub fn note(message: impl Display) {
    say(format_args!("note: {message}"));
}

/// Prints how a command ended, and returns its exit status.
pub fn report(failure: Failure) -> u8 {
    let (status, message) = match failure {
        Failure::PipeClosed => return 0,
        // A verdict stands even if nobody reads it to the end.
        Failure::Verdict(text) => return print(text).map_or_else(report, |()| 0).max(1),
        Failure::Interrupted(message) => {
            say(message);
            interrupt::die();
        }
        Failure::Refused(message) => (2, message),
        Failure::Budget(message) => (3, message),
    };
    say(format_args!("{} {message}", style("error:").for_stderr().red().bold()));
    status
}
