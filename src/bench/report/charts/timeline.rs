//! What each thread did during one pass.

use super::Chart;
use super::svg::{
    Anchor, COLOURS, Drawing, GRID, Pen, TITLE_HEIGHT, WIDTH, round_seconds, round_ticks,
};
use crate::bench::record::{Role, Workload};
use crate::bench::report::trace_events::thread_name;
use tiltbench_engine::search::trace::{Event, Label, Trace};

const LEFT: f64 = 100.0;
/// A pass may have far more tasks than the chart has pixels, so each column sums up its own.
const COLUMNS: usize = WIDTH as usize - 130;
/// The steps from a thread that waits for a whole column to one that never does.
const SHADES: f64 = 8.0;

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

/// A lane for the main thread and for each worker, even one that got no task. Returns the height below.
fn draw_pass(drawing: &mut Drawing, trace: &Trace, workers: usize, seconds: f64, top: f64) -> f64 {
    let lanes = workers + 1;
    let lane = (400.0 / lanes as f64).clamp(4.0, 24.0);
    let named_every = (16.0 / lane).ceil() as usize;
    let end = LEFT + COLUMNS as f64 * trace.elapsed.as_secs_f64() / seconds;
    for thread in 0..lanes {
        let events = trace.threads.get(thread).map_or(&[][..], Vec::as_slice);
        let y = top + lane * (thread as f64 + 0.5);
        if thread.is_multiple_of(named_every) {
            drawing.text((LEFT - 8.0, y), Anchor::End, LEFT, &thread_name(thread));
        }
        drawing.bar([LEFT, end], y, 0.8 * lane, GRID, 1.0);
        let look = |[tasks, serial]: [f64; 2]| {
            (usize::from(serial > tasks), ((tasks + serial) * SHADES).round())
        };
        let looks: Vec<_> = columns(events, seconds).into_iter().map(look).collect();
        let mut left = LEFT;
        for alike in looks.chunk_by(|a, b| a == b) {
            let (colour, shade) = alike[0];
            let right = left + alike.len() as f64;
            if shade > 0.0 {
                drawing.bar([left, right], y, 0.8 * lane, COLOURS[colour], shade / SHADES);
            }
            left = right;
        }
    }
    top + lane * lanes as f64
}

/// The last pass of each of the engine's rows with the most threads, on one scale.
pub fn of(number: usize, workload: &Workload) -> Option<Chart> {
    let parallel = workload.rows_in(&[Role::Engine]).filter(|row| row.variant.threads > 1);
    let passes: Vec<_> = parallel
        .filter_map(|row| Some((row, row.timeline.as_ref().filter(|it| !it.truncated)?)))
        .collect();
    let seconds = passes.iter().map(|(_, trace)| trace.elapsed).max()?.as_secs_f64().max(1e-9);
    let mut drawing = Drawing::default();
    let keys = [("a task", COLOURS[0]), ("serial work", COLOURS[1]), ("waiting", GRID)];
    let mut top = drawing
        .legend(&keys.map(|(name, colour)| (name.into(), Pen::solid(colour, 12.0))), TITLE_HEIGHT);
    for (row, trace) in passes {
        drawing.text((LEFT, top + 8.0), Anchor::Start, WIDTH, &row.label());
        top = draw_pass(&mut drawing, trace, row.variant.threads, seconds, top + 20.0) + 6.0;
    }
    let tick = |time: f64| (LEFT + COLUMNS as f64 * time / seconds, round_seconds(time));
    drawing.axis(round_ticks(seconds, 8.0).map(tick), [top - 4.0, top + 2.0]);
    let caption = "The last pass. A paler stretch is partly waiting. The main thread hands out the \
                   work and then waits; --trace saves every task.";
    let title = format!("Timeline: {}", workload.label());
    Some(drawing.finish(format!("timeline-{number}"), title, caption, top + 36.0))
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
