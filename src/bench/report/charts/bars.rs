//! The charts with a labelled line for each contestant.

use super::Chart;
use super::svg::{Anchor, COLOURS, Drawing, GREY, Pen, TITLE_HEIGHT, WIDTH, round_seconds};
use crate::bench::losses::Losses;
use crate::bench::record::{Record, Role, Row, Workload};
use crate::bench::statistics::{self, Estimate};
use crate::bench::table::{percent, times};
use crate::text::units;

const LEFT: f64 = 340.0;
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
) -> impl Iterator<Item = (&'a Workload, &'a Row)> {
    record
        .workloads
        .iter()
        .flat_map(move |workload| workload.rows_in(roles).map(move |row| (workload, row)))
}

pub fn losses(record: &Record) -> Option<Chart> {
    let explained = |(workload, row): (&Workload, &Row)| {
        let figures = workload.figures(row)?;
        let label = format!("{}: {}", workload.label(), row.contestant.sharing());
        Some((label, figures.speed_up?.median, figures.losses?))
    };
    let rows: Vec<_> = rows_of(record, &[Role::Engine]).filter_map(explained).collect();
    rows.first()?;
    let mut drawing = Drawing::default();
    let names = std::iter::once("speed-up").chain(Losses::NAMES);
    let keys: Vec<_> =
        names.zip(COLOURS).map(|(name, colour)| (name.into(), Pen::solid(colour, 12.0))).collect();
    let top = drawing.legend(&keys, TITLE_HEIGHT);
    let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().map(|share| (share, percent(share)));
    let (middles, height) = frame(&mut drawing, top, rows.iter().map(|row| row.0.clone()), ticks);
    for (&(_, speed_up, losses), y) in rows.iter().zip(middles) {
        let threads = speed_up + losses.parts().iter().sum::<f64>();
        // A negative loss is a gain, which the speed-up holds. The others shrink to fit beside it.
        let parts = losses.parts().map(|part| part.max(0.0));
        let fit = (threads - speed_up).max(0.0) / parts.iter().sum::<f64>().max(1e-9);
        let mut start = 0.0;
        for (part, colour) in
            std::iter::once(speed_up).chain(parts.map(|part| part * fit)).zip(COLOURS)
        {
            let end = start + part / threads;
            drawing.bar([across(start), across(end)], y, BAR, colour, 1.0);
            start = end;
        }
        drawing.text((RIGHT + 8.0, y), Anchor::Start, 80.0, &times(speed_up));
    }
    let caption =
        "The threads' time, divided between the speed-up and the four causes of its loss.";
    Some(drawing.finish("losses".into(), "Why not more?".into(), caption, height))
}

pub fn techniques(number: usize, workload: &Workload) -> Option<Chart> {
    let mut steps = workload.ladder();
    if steps.is_empty() {
        workload.row(Role::Naive, None).filter(|naive| naive.unfinished.is_none())?;
        steps.extend(
            workload.rows_in(&[Role::Naive, Role::Engine]).map(|row| (row.name().into(), row)),
        );
    }
    let time = |row: &Row| Estimate::of(&row.times()).map(|time| time.median);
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
        let reason = row.unfinished.as_ref().map(|stopped| stopped.reason.in_full().into());
        drawing.bar([LEFT, end], y, BAR, COLOURS[0], 1.0);
        drawing.text(
            (end + 8.0, y),
            Anchor::Start,
            WIDTH - end,
            &time(row).map(units::seconds).or(reason)?,
        );
    }
    let caption = "Median time on a logarithmic scale: shorter is better. --ablate adds one technique at a time.";
    let title = format!("What each technique buys: {}", workload.label());
    Some(drawing.finish(format!("techniques-{number}"), title, caption, height))
}

pub fn spread(record: &Record) -> Option<Chart> {
    let roles = [Role::Naive, Role::Ablation, Role::Engine, Role::OwnProcess, Role::OtherProcess];
    let rows: Vec<_> = rows_of(record, &roles).filter(|(_, row)| !row.samples.is_empty()).collect();
    rows.first()?;
    let share = |ratio: f64| 0.5 + ratio.log2() / 2.0;
    let ticks =
        [0.5, 0.75, 1.0, 1.5, 2.0].into_iter().map(|ratio| (share(ratio), format!("{ratio}×")));
    let labels = rows.iter().map(|(workload, row)| format!("{}: {}", workload.label(), row.name()));
    let mut drawing = Drawing::default();
    let (middles, height) = frame(&mut drawing, TITLE_HEIGHT, labels, ticks);
    drawing
        .line(&[(across(0.5), TITLE_HEIGHT), (across(0.5), height - FOOT)], Pen::solid(GREY, 1.0));
    for ((_, row), y) in rows.iter().zip(middles) {
        let median = statistics::median(&row.times());
        for time in row.times() {
            drawing.dot((across(share(time / median)), y), COLOURS[0], 0.35);
        }
    }
    let caption = "Every sample, as a multiple of its row's median. Those past half or double sit on the edge.";
    Some(drawing.finish("spread".into(), "The spread of the samples".into(), caption, height))
}
