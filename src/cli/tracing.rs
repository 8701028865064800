//! `--trace` on the commands that search.

use super::flags::search::SearchFlags;
use super::output;
use crate::bench::report::trace_events;
use crate::system::capacity;
use crate::system::failure::{Outcome, refuse};
use crate::system::{files, platform};
use std::path::Path;
use tiltbench_engine::search::trace::{self, TraceSettings};

/// Trace viewers grow slow past this.
const MOST_EVENTS: usize = 1 << 19;
/// An event, and its text with that of the wait before it.
const EVENT_BYTES: usize = 512;

/// Runs a command, and saves its trace however it ends.
pub fn traced(flags: &SearchFlags, command: impl FnOnce() -> Outcome) -> Outcome {
    let Some(path) = &flags.trace else { return command() };
    if path == Path::new("-") {
        return refuse("standard output is for the results, so --trace needs a file");
    }
    files::check_writable(path)?;
    // The text is made when the searches have given their memory back.
    let most_events =
        MOST_EVENTS.min(capacity::bytes_for_search(flags.memory(), 1) / 2 / EVENT_BYTES);
    let settings = TraceSettings {
        processor_clock: platform::thread_clock(),
        measures_span: false,
        most_events,
    };
    let (outcome, trace) = trace::record(settings, command);
    if trace.truncated {
        output::note(format_args!("the trace has room for only the first {most_events} tasks"));
    }
    outcome.and(files::save(path, trace_events::report(&[("tiltbench".into(), &trace)])))
}
