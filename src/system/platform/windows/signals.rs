//! Ctrl-C.

use std::io;
use std::time::Instant;

/// Calls `handler` on a thread of its own, with the number of SIGINT and whether the request is to end at once.
pub fn on_request_to_end(mut handler: impl FnMut(i32, bool) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handler(2, false)).map_err(io::Error::other)
}

/// Windows has no death by a signal, so this is the status that Unix shells show for Ctrl-C.
pub fn die_of(_signal: Option<i32>) -> ! {
    std::process::exit(130)
}

/// No key stops a program here.
pub fn now_less_stops() -> Instant {
    Instant::now()
}
