//! Traces in the Trace Event Format, which Perfetto and Chromium's trace viewer open.
//!
//! Each trace is a process. A task or a wait is a complete event (`X`), timed in microseconds, and
//! metadata events (`M`) name the processes and threads. A thread's events never overlap.
//!
//! Times are whole microseconds. With fractions, a viewer that adds a start and a duration can get
//! a little more than the next start, and Chromium's drops events that seem to overlap.

use serde_json::{Value, json};
use std::time::Duration;
use tiltbench_engine::search::trace::{Event, Label, Trace};

/// With their waits, so many tasks take under 10 MB.
pub const MOST_TASKS: usize = 40_000;
/// A shorter gap between two tasks is only the recording's own time.
const SHORTEST_WAIT: Duration = Duration::from_micros(2);

fn category(label: Label) -> &'static str {
    match label {
        Label::Serial => "serial",
        Label::Feed => "feed",
        Label::Read => "read",
        Label::Batch(_) => "batch",
        Label::FirstMove(_) | Label::Subtree(_) => "subtree",
        Label::Level(_) => "level",

        Label::Hunt => "hunt",
    }
}

fn name(label: Label) -> String {
    match label {
        Label::Batch(number) | Label::Level(number) => format!("{} {number}", category(label)),
        Label::FirstMove(direction) => direction.to_string(),
        Label::Subtree(moves) => format!("subtree after move {moves}"),
        Label::Serial | Label::Feed | Label::Read | Label::Hunt => category(label).into(),
    }
}

pub fn thread_name(thread: usize) -> String {
    if thread == 0 { "main".into() } else { format!("worker {thread}") }
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}

fn complete(name: &str, category: &str, start: Duration, end: Duration) -> Value {
    json!({"name": name, "cat": category, "ph": "X", "ts": micros(start), "dur": micros(end) - micros(start)})
}

fn metadata(kind: &str, name: &str) -> Value {
    json!({"name": kind, "ph": "M", "args": {"name": name}})
}

/// A thread's tasks, and its waits from the start of the trace until `end`.
fn thread_events(tasks: &[Event], end: Duration, mut emit: impl FnMut(Value)) {
    let wait = |from, to| (to >= from + SHORTEST_WAIT).then(|| complete("wait", "wait", from, to));
    let mut free_since = Duration::ZERO;
    for task in tasks {
        wait(free_since, task.start).into_iter().for_each(&mut emit);
        let mut event = complete(&name(task.label), category(task.label), task.start, task.end);
        event["args"] = json!({"serial": task.serial});
        if !task.processor_time.is_zero() {
            event["args"]["processor_us"] = micros(task.processor_time).into();
        }
        emit(event);
        free_since = task.end;
    }
    wait(free_since, end).into_iter().for_each(emit);
}

pub fn report(traces: &[(String, &Trace)]) -> String {
    let mut text = String::from("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    let mut separator = "\n";
    for (process, (title, trace)) in (1..).zip(traces) {
        let mut emit = |thread: usize, mut event: Value| {
            event["pid"] = json!(process);
            event["tid"] = json!(thread + 1);
            text += std::mem::replace(&mut separator, ",\n");
            text += &event.to_string();
        };
        emit(0, metadata("process_name", title));
        // What follows the last event of a truncated trace is unknown, and no wait.
        let end = if trace.truncated { Duration::ZERO } else { trace.elapsed };
        for (thread, tasks) in trace.threads.iter().enumerate() {
            emit(thread, metadata("thread_name", &thread_name(thread)));
            thread_events(tasks, end, |event| emit(thread, event));
        }
    }
    text + "\n]}\n"
}
