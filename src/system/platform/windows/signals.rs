//! Ctrl-C.

use std::io;
use std::time::Instant;

/// Calls `handler` on a thread of its own, with whether the request is to end at once.
pub fn on_request_to_end(mut handler: impl FnMut(bool) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handler(false)).map_err(io::Error::other)
}

/// No key stops a program here.
pub fn now_less_stops() -> Instant {
    Instant::now()
}
