//! `--trace` on the commands that search.

use super::flags::search::SearchFlags;
use super::output;
use crate::bench::report::trace_events;
use crate::system::capacity;
use crate::system::failure::Failure;
use crate::system::failure::{Outcome, refuse};
use crate::system::{files, platform};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use tiltbench_engine::search::trace::{self, TraceSettings};

/// An event, and its text with that of the wait before it.
const EVENT_BYTES: usize = 512;

/// Runs a command that searches, and saves its trace however it ends. First it makes sure that no
/// output would destroy a file.
pub fn traced(
    flags: &SearchFlags,
    inputs: &[PathBuf],
    checkpoint: Option<&Path>,
    command: impl FnOnce() -> Outcome,
) -> Outcome {
    let outputs: Vec<_> = flags.trace.as_deref().into_iter().chain(checkpoint).collect();
    files::check_outputs(&outputs, &inputs.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let Some(path) = &flags.trace else { return command() };
    require_room_for_trace(path)?;
    // The text is made when the searches have given their memory back.
    let most_events = trace_events::MOST_TASKS
        .min(capacity::bytes_for_search(flags.memory(), 1) / 2 / EVENT_BYTES);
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

/// `solve --trace board.txt` reads as if `--trace` were a switch, so a trace replaces only a trace.
pub fn require_room_for_trace(path: &Path) -> Outcome {
    const START: &[u8] = b"{\"displayTimeUnit\":";
    if files::is_standard_output(path) {
        return refuse("standard output is for the results, so --trace needs a file");
    }
    let mut head = Vec::new();
    if path.is_file() && !files::is_stream(path) {
        let read =
            File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut head));
        read.map_err(|error| Failure::file("read", path, error))?;
    }
    if START.starts_with(&head) {
        return Ok(());
    }
    refuse(format_args!(
        "--trace would replace {}, which is no trace\n  help: --trace takes the name of the file to save, as in --trace trace.json",
        files::name_of(path)
    ))
}
