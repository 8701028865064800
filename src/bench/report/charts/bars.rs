//! The charts with a labelled line for each variant.

use super::Chart;
use super::svg::{
    Anchor, COLOURS, Drawing, GREY, INK, Pen, TITLE_HEIGHT, WIDTH, round_seconds, round_ticks,
};
use crate::Engine;
use crate::bench::losses::Cause;
use crate::bench::record::{Measurement, Record, Role, Workload};
use crate::bench::report::details::{hundredths, time_or_reason};
use crate::bench::report::table;
use crate::bench::statistics::Estimate;

const LEFT: f64 = 380.0;
const RIGHT: f64 = WIDTH - 90.0;
const LINE: f64 = 26.0;
const BAR: f64 = 18.0;
/// Below the lines, for the labels of the axis.
const FOOT: f64 = 34.0;

fn across(share: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * share.clamp(0.0, 1.0)
}

/// Draws the labels from the height `top`, and the axis with its ticks at shares of the width.
/// Returns the middle of each line, and the height of the chart.
fn frame(
    drawing: &mut Drawing,
    top: f64,
    labels: impl Iterator<Item = String>,
    ticks: impl Iterator<Item = (f64, String)>,
) -> (Vec<f64>, f64) {
    let mut middles = Vec::new();
    for label in labels {
        let y = top + LINE * (middles.len() as f64 + 0.5);
        drawing.text((LEFT - 10.0, y), Anchor::End, LEFT - 14.0, &label);
        middles.push(y);
    }
    let bottom = top + LINE * middles.len() as f64;
    drawing.axis(ticks.map(|(share, label)| (across(share), label)), [top, bottom]);
    (middles, bottom + FOOT)
}

fn rows_of<'a>(
    record: &'a Record,
    roles: &'a [Role],
) -> impl Iterator<Item = (&'a Workload, &'a Measurement)> {
    record
        .workloads
        .iter()
        .flat_map(move |workload| workload.rows_in(roles).map(move |row| (workload, row)))
}

fn label(record: &Record, workload: &Workload, row: &Measurement) -> String {
    let parallel = workload.rows_in(&[Role::Engine]).filter(|row| row.variant.threads > 1);
    match (record.workloads.len(), parallel.count()) {
        (1, _) => workload.speed_up_label(row),
        (_, 1) if row.threads_used() == row.variant.threads => workload.label(),
        _ => format!("{}: {}", workload.label(), workload.speed_up_label(row)),
    }
}

fn block(name: &str, colour: &'static str) -> (String, Pen) {
    (name.into(), Pen::solid(colour, 12.0))
}

/// A bar for a ratio, with a line across its interval. `most` is the end of the axis.
fn ratio_bar(drawing: &mut Drawing, ratio: Estimate, most: f64, y: f64, colour: &str) {
    let [median, low, high] = [ratio.median, ratio.low, ratio.high].map(|it| across(it / most));
    drawing.bar([LEFT, median], y, BAR, colour, 1.0);
    drawing.line(&[(low, y), (high, y)], Pen::solid(INK, 1.5));
    drawing.text((RIGHT + 12.0, y), Anchor::Start, 80.0, &table::times(ratio.median));
}

fn ratio_ticks(most: f64) -> impl Iterator<Item = (f64, String)> {
    round_ticks(most, 8.0)
        .map(move |tick| (tick / most, format!("{}×", (tick * 1e3).round() / 1e3)))
}

/// For a run with a single number of threads above one, where lines would have only two points.
pub fn speed_up(record: &Record) -> Option<Chart> {
    let parallel = || rows_of(record, &[Role::Engine]).filter(|(_, row)| row.variant.threads > 1);
    let threads = parallel().next()?.1.variant.threads;
    parallel().all(|(_, row)| row.variant.threads == threads).then_some(())?;
    let measured = |(workload, row): (&Workload, &Measurement)| {
        let figures = workload.figures(row)?;
        Some((label(record, workload, row), figures.speed_up?, figures.ceiling))
    };
    let rows: Vec<_> = parallel().filter_map(measured).collect();
    let highest =
        rows.iter().map(|(_, it, ceiling)| it.high.max(ceiling.map_or(0.0, |it| it.median)));
    let most = highest.reduce(f64::max)?.max(threads as f64) * 1.03;
    let (ceiling_pen, ideal_pen) =
        (Pen::solid(COLOURS[1], 3.0), Pen { colour: GREY, width: 1.5, dashes: "6 5" });
    let keys = [
        block("measured, with its interval", COLOURS[5]),
        ("ceiling: separate copies of the work".into(), ceiling_pen),
        ("ideal".into(), ideal_pen),
    ];
    let mut drawing = Drawing::default();
    let top = drawing.legend(&keys, TITLE_HEIGHT);
    let (middles, height) =
        frame(&mut drawing, top, rows.iter().map(|row| row.0.clone()), ratio_ticks(most));
    let ideal = across(threads as f64 / most);
    drawing.line(&[(ideal, top), (ideal, height - FOOT)], ideal_pen);
    for ((_, speed_up, ceiling), y) in rows.into_iter().zip(middles) {
        ratio_bar(&mut drawing, speed_up, most, y, COLOURS[5]);
        if let Some(x) = ceiling.map(|ceiling| across(ceiling.median / most)) {
            drawing.line(&[(x, y - 11.0), (x, y + 11.0)], ceiling_pen);
        }
    }
    let caption = "How many times as fast as one thread of the same engine and memo. The ceiling is about the most that this machine gives.";
    Some(drawing.finish(
        "speed-up".into(),
        format!("Measured speed-up of {threads} threads over one"),
        caption,
        height,
    ))
}

/// The figures of the table of losses: losses to the right of zero, and gains to its left.
pub fn losses(record: &Record) -> Option<Chart> {
    let explained = |(workload, row): (&Workload, &Measurement)| {
        Some((label(record, workload, row), workload.figures(row)?.losses?.hundredths()))
    };
    let rows: Vec<_> = rows_of(record, &[Role::Engine]).filter_map(explained).collect();
    let extent = |sign: i64| {
        rows.iter()
            .map(|(_, parts)| parts.iter().map(|part| (sign * part).max(0)).sum::<i64>())
            .max()
    };
    let (left, right) = (extent(-1)? as f64, extent(1)?.max(10) as f64);
    let share = |hundredths: f64| (hundredths + left) / (left + right);
    let ticks = round_ticks(left + right, 8.0).flat_map(|tick| [-tick, tick]).skip(1);
    let ticks = ticks
        .filter(|tick| (-left..=right).contains(tick))
        .map(|tick| (share(tick), hundredths(tick as i64)));
    let colours = [GREY, COLOURS[1], COLOURS[4], COLOURS[2], COLOURS[3], COLOURS[5]];
    let key = |(cause, colour): (Cause, _)| match cause {
        Cause::MachineOrSharing if rows.iter().all(|(_, parts)| parts[cause as usize] == 0) => None,
        Cause::MachineOrSharing => Some(block("the machine or sharing costs", colour)),
        _ => Some(block(cause.name(), colour)),
    };
    let keys = Vec::from_iter(Cause::ALL.into_iter().zip(colours).filter_map(key));
    let mut drawing = Drawing::default();
    let top = drawing.legend(&keys, TITLE_HEIGHT);
    let (middles, height) = frame(&mut drawing, top, rows.iter().map(|row| row.0.clone()), ticks);
    for ((_, parts), y) in rows.iter().zip(middles) {
        let mut ends = [0, 0];
        for (&part, colour) in parts.iter().zip(colours).filter(|&(&part, _)| part != 0) {
            let end = &mut ends[usize::from(part > 0)];
            let stretch = [*end + part.min(0), *end + part.max(0)];
            drawing.bar(stretch.map(|at| across(share(at as f64))), y, BAR, colour, 1.0);
            *end += part;
        }
        drawing.text((RIGHT + 12.0, y), Anchor::Start, 80.0, &hundredths(parts.iter().sum()));
    }
    let zero = across(share(0.0));
    drawing.line(&[(zero, top), (zero, height - FOOT)], Pen::solid(INK, 1.0));
    let caption = "The number of threads less the speed-up, by cause, with the sum on the right. A part left of zero is a gain.";
    Some(drawing.finish("losses".into(), "Lost speed-up".into(), caption, height))
}

/// The steps of an ablation, or the rows of a table that spans several engines or settings of memo.
pub fn times(number: usize, workload: &Workload) -> Option<Chart> {
    let mut steps = workload.ablation_steps();
    if steps.is_empty() {
        let has_naive = workload.row(Role::Naive, None).is_some_and(|it| it.unfinished.is_none());
        (has_naive || workload.is_experiment()).then_some(())?;
        steps.extend(workload.rows_in(&[Role::Naive, Role::Engine]).map(|row| (row.label(), row)));
    }
    let time = Measurement::seconds;
    let logs = || steps.iter().filter_map(|(_, row)| time(row)).map(f64::log10);
    let first = (logs().reduce(f64::min)? - 0.2).floor();
    let last = logs().reduce(f64::max)?.ceil();
    let share = |log: f64| (log - first) / (last - first);
    let ticks = (first as i32..=last as i32)
        .map(|power| (share(power.into()), round_seconds(10f64.powi(power))));
    let mut drawing = Drawing::default();
    let (middles, height) =
        frame(&mut drawing, TITLE_HEIGHT, steps.iter().map(|step| step.0.clone()), ticks);
    for ((_, row), y) in steps.iter().zip(middles) {
        let end = across(time(row).map_or(0.0, |time| share(time.log10())));
        let colour = COLOURS[if row.variant.techniques.engine == Engine::Fast { 0 } else { 4 }];
        drawing.bar([LEFT, end], y, BAR, colour, 1.0);
        drawing.text((end + 8.0, y), Anchor::Start, WIDTH - end, &time_or_reason(row));
    }
    let (name, title) = if workload.is_experiment() {
        ("threads-and-memo", "The time of a pass, on a logarithmic scale")
    } else {
        ("techniques", "What each technique buys: the time of a pass, on a logarithmic scale")
    };
    let caption = "Shorter is better. --ablate adds one technique at a time.";
    Some(drawing.finish(format!("{name}-{number}"), title.into(), caption, height).of(workload))
}

pub fn spread(record: &Record) -> Option<Chart> {
    let roles = [Role::Naive, Role::Ablation, Role::Engine, Role::OwnProcess, Role::OtherProcess];
    let rows: Vec<_> = rows_of(record, &roles).filter(|(_, row)| !row.samples.is_empty()).collect();
    rows.first()?;
    let share = |ratio: f64| 0.2 + 0.8 * ratio.log2();
    let ticks = [0.9, 1.0, 1.1, 1.25, 1.5, 2.0]
        .into_iter()
        .map(|ratio| (share(ratio), format!("{ratio}×")));
    let labels = rows.iter().map(|(workload, row)| match record.workloads.len() {
        1 => row.label(),
        _ => format!("{}: {}", workload.label(), row.label()),
    });
    let mut drawing = Drawing::default();
    let keys = [block("a sample", COLOURS[0]), block("disturbed by other work", COLOURS[1])];
    let top = drawing.legend(&keys, TITLE_HEIGHT);
    let (middles, height) = frame(&mut drawing, top, labels, ticks);
    let one = across(share(1.0));
    drawing.line(&[(one, top), (one, height - FOOT)], Pen::solid(GREY, 1.0));
    for ((_, row), y) in rows.iter().zip(middles) {
        for sample in &row.samples {
            let colour = COLOURS[usize::from(sample.disturbed)];
            drawing.dot((across(share(sample.seconds / row.seconds()?)), y), colour, 0.35);
        }
    }
    let caption =
        "Every sample, as a multiple of its row's time. Those past double sit on the edge.";
    Some(drawing.finish("spread".into(), "The spread of the samples".into(), caption, height))
}
