//! What each thread did during one sample.

use super::Chart;
use super::svg::{
    Anchor, COLOURS, Drawing, GRID, Pen, TITLE_HEIGHT, WIDTH, round_seconds, round_ticks,
};
use crate::bench::record::{Role, Workload};
use crate::bench::report::trace_events::thread_name;
use tiltbench_engine::search::trace::{Event, Label, Trace};

const LEFT: f64 = 100.0;
/// Of tasks, on which letters must be legible, and of serial work.
const TASK_COLOURS: [&str; 2] = [COLOURS[5], COLOURS[1]];
/// A pass may have far more tasks than the chart has pixels, so each column sums up its own.
const COLUMNS: usize = WIDTH as usize - 130;
/// The steps from a thread that waits for a whole column to one that never does.
const SHADES: f64 = 8.0;
/// Of a row with a task for each first move, only so many are drawn, so that their letters fit.
const FIRST_MOVES: usize = 12;
const LETTER_WIDTH: f64 = 12.0;

/// The shares of each column that a thread spent on tasks, and on serial work.
fn columns(events: &[Event], seconds: f64) -> Vec<[f64; 2]> {
    let mut columns = vec![[0.0; 2]; COLUMNS];
    for event in events.iter().filter(|event| event.label != Label::Feed) {
        let [start, end] =
            [event.start, event.end].map(|time| time.as_secs_f64() / seconds * COLUMNS as f64);
        for (at, column) in
            columns.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize)
        {
            column[usize::from(event.serial)] += end.min(at as f64 + 1.0) - start.max(at as f64);
        }
    }
    columns
}

/// How many seconds of a trace to draw.
fn shown_seconds(trace: &Trace) -> f64 {
    let events = trace.threads.iter().flatten();
    let first_moves = events.filter(|event| matches!(event.label, Label::FirstMove(_)));
    let mut ends = Vec::from_iter(first_moves.map(|event| event.end));
    ends.sort_unstable();
    // A truncated trace is whole until the first worker's last event.
    let last_events = trace.threads.iter().skip(1).filter_map(|events| events.last());
    let whole = last_events.map(|event| event.end).min().filter(|_| trace.truncated);
    let end = ends.get(FIRST_MOVES - 1).copied().or(whole).unwrap_or(trace.elapsed);
    end.as_secs_f64().max(1e-9)
}

/// A lane for the main thread and for each worker, even one that got no task, and the axis. Returns
/// the height below.
fn draw_pass(drawing: &mut Drawing, trace: &Trace, workers: usize, top: f64) -> f64 {
    let seconds = shown_seconds(trace);
    let place = |time: f64| LEFT + COLUMNS as f64 * (time / seconds).min(1.0);
    let lanes = workers + 1;
    let lane = (400.0 / lanes as f64).clamp(4.0, 24.0);
    let named_every = (16.0 / lane).ceil() as usize;
    for thread in 0..lanes {
        let events = trace.threads.get(thread).map_or(&[][..], Vec::as_slice);
        let y = top + lane * (thread as f64 + 0.5);
        if thread.is_multiple_of(named_every) {
            drawing.text((LEFT - 8.0, y), Anchor::End, LEFT, &thread_name(thread));
        }
        drawing.bar([LEFT, place(seconds)], y, 0.8 * lane, GRID, 1.0);
        let look = |[tasks, serial]: [f64; 2]| {
            (usize::from(serial > tasks), ((tasks + serial) * SHADES).round())
        };
        let looks: Vec<_> = columns(events, seconds).into_iter().map(look).collect();
        let mut left = LEFT;
        for alike in looks.chunk_by(|a, b| a == b) {
            let (kind, shade) = alike[0];
            let right = left + alike.len() as f64;
            if shade > 0.0 {
                drawing.bar([left, right], y, 0.8 * lane, TASK_COLOURS[kind], shade / SHADES);
            }
            left = right;
        }
        for event in events {
            let [start, end] = [event.start, event.end].map(|time| place(time.as_secs_f64()));
            if let (Label::FirstMove(way), true) = (event.label, end - start >= LETTER_WIDTH) {
                drawing.bar([start, start + 1.0], y, 0.8 * lane, "#fff", 1.0);
                drawing.text(((start + end) / 2.0, y), Anchor::Middle, WIDTH, &way.to_string());
            }
        }
    }
    let bottom = top + lane * lanes as f64;
    let tick = |time: f64| (place(time), round_seconds(time));
    drawing.axis(round_ticks(seconds, 8.0).map(tick), [bottom, bottom + 4.0]);
    bottom + 32.0
}

/// The fastest sample of each of the engine's rows with the most threads.
pub fn of(number: usize, workload: &Workload) -> Option<Chart> {
    let parallel = workload.rows_in(&[Role::Engine]).filter(|row| row.variant.threads > 1);
    let passes = Vec::from_iter(parallel.filter_map(|row| Some((row, row.timeline.as_ref()?))));
    passes.first()?;
    let mut drawing = Drawing::default();
    let keys = [("a task", TASK_COLOURS[0]), ("serial work", TASK_COLOURS[1]), ("waiting", GRID)];
    let mut top = drawing
        .legend(&keys.map(|(name, colour)| (name.into(), Pen::solid(colour, 12.0))), TITLE_HEIGHT);
    for (row, trace) in passes {
        let is_whole = shown_seconds(trace) >= trace.elapsed.as_secs_f64();
        let label = row.label() + if is_whole { "" } else { ": the start" };
        drawing.text((LEFT, top + 8.0), Anchor::Start, WIDTH, &label);
        top = draw_pass(&mut drawing, trace, row.variant.threads, top + 20.0);
    }
    let caption = "Each row's fastest sample, on a scale of its own. U, D, L and R are a board's first \
                   moves. A paler stretch is partly waiting. --trace saves the tasks.";
    let title = "What each thread did".into();
    Some(drawing.finish(format!("timeline-{number}"), title, caption, top).of(workload))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_task_is_divided_among_the_columns_that_it_touches() {
        let event = |serial, start, end| Event {
            label: Label::Serial,
            serial,
            start: Duration::from_millis(start),
            end: Duration::from_millis(end),
            processor_time: Duration::ZERO,
        };
        let columns = columns(&[event(true, 0, 250), event(false, 500, 2250)], COLUMNS as f64);
        let percents =
            columns[..4].iter().map(|column| column.map(|share| (100.0 * share).round()));
        assert_eq!(Vec::from_iter(percents), [[50.0, 25.0], [100.0, 0.0], [25.0, 0.0], [0.0, 0.0]]);
    }
}
