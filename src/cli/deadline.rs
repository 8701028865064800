//! `--time-limit` for work that does not look at the clock itself, such as making a rare board.

use super::{output, progress};
use crate::system::failure::Failure;
use crate::system::interrupt;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// The time in which a command may still end by itself.
const GRACE: Duration = Duration::from_millis(200);

/// Dropping it calls the deadline off.
pub struct Deadline {
    _alive: Sender<()>,
}

/// Ends the process with the status of a budget that ran out, but never in the middle of a write.
pub fn enforce(limit: Duration, failure: impl FnOnce() -> Failure + Send + 'static) -> Deadline {
    let (_alive, ended) = channel();
    // If the system refuses the thread, only the searches keep to the limit.
    let _ = std::thread::Builder::new().spawn(move || {
        if ended.recv_timeout(limit + GRACE) == Err(RecvTimeoutError::Timeout) {
            interrupt::uninterrupted(|| {
                progress::abandon();
                output::report(failure());
                let _whole_lines = std::io::stdout().lock();
                std::process::exit(3);
            })
        }
    });
    Deadline { _alive }
}
