//! The charts of the HTML page, as SVG. Plotters escapes the text in them.

use super::tables::ladder;
use crate::bench::record::{Record, Role, Row, Workload};
use crate::bench::statistics::{self, Estimate};
use crate::text::printable;
use crate::text::units;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::error::Error;

const WIDTH: u32 = 900;
const FONT: (&str, u32) = ("sans-serif", 16);
const GREY: RGBColor = RGBColor(130, 138, 150);
const GRID: RGBColor = RGBColor(230, 233, 238);
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

pub struct Chart {
    pub title: String,
    pub caption: &'static str,
    pub svg: String,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;
type Series = (String, Vec<(f64, Estimate)>);

/// The charts that the record has the data for.
pub fn all(record: &Record) -> Vec<Chart> {
    let techniques = record.workloads.iter().map(techniques);
    [speed_up(record)]
        .into_iter()
        .chain(techniques)
        .chain([growth(record, true), growth(record, false), spread(record)])
        .flatten()
        .collect()
}

fn chart(
    title: String,
    caption: &'static str,
    height: u32,
    draw: impl FnOnce(&Area) -> Drawn,
) -> Option<Chart> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        area.fill(&WHITE).ok()?;
        draw(&area).ok()?;
        area.present().ok()?;
    }
    Some(Chart { title, caption, svg })
}

fn shortened(text: &str, most: usize) -> String {
    let text = printable(text).replace('\n', " ");
    if text.chars().count() <= most {
        text
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

/// A workload's title, or what sets it apart.
fn label(workload: &Workload) -> String {
    let size = workload.size.map_or("mixed".into(), |size| size.to_string());
    let depth = workload.depth.map_or("unlimited".into(), |depth| depth.to_string());
    workload.title.clone().unwrap_or(format!("{size}, depth {depth}"))
}

/// Lines with their intervals. With `ideal`, y is a speed-up; without, the logarithm of seconds.
fn lines(area: &Area, series: &[Series], x_name: &str, ideal: bool) -> Drawn {
    let scale = |y: f64| if ideal { y } else { y.log10() };
    let points = || series.iter().flat_map(|(_, points)| points);
    let (left, right) =
        points().fold((f64::MAX, 0.0f64), |(left, right), (x, _)| (left.min(*x), right.max(*x)));
    let (low, high) = points().fold((f64::MAX, f64::MIN), |(low, high), (_, y)| {
        (low.min(scale(y.low)), high.max(scale(y.high)))
    });
    let heights = if ideal { 0.0..high.max(right) * 1.05 } else { low.floor()..high.floor() + 1.0 };
    let margin = (right - left) * 0.04;
    let (plot, legend) = area.split_horizontally(WIDTH - 270);
    let mut chart = ChartBuilder::on(&plot)
        .margin(12)
        .x_label_area_size(45)
        .y_label_area_size(75)
        .build_cartesian_2d(left - margin..right + margin, heights.clone())?;
    let whole = |value: f64, show: &dyn Fn(f64) -> String| {
        if (value - value.round()).abs() < 1e-6 { show(value) } else { String::new() }
    };
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .label_style(FONT)
        .x_desc(x_name)
        .x_labels((right - left).min(10.0) as usize + 1)
        .y_labels(if ideal { 8 } else { (heights.end - heights.start) as usize + 1 })
        .x_label_formatter(&|&x| whole(x, &|x| format!("{x:.0}")))
        .y_label_formatter(&|&y| {
            if ideal { format!("{y:.1}×") } else { whole(y, &|y| units::seconds(10f64.powf(y))) }
        })
        .draw()?;
    let mut keys = Vec::new();
    if ideal {
        chart.draw_series(DashedLineSeries::new(
            [(left, left), (right, right)],
            6,
            5,
            GREY.stroke_width(2),
        ))?;
        keys.push(("ideal", GREY));
    }
    for ((name, points), &colour) in series.iter().zip(COLOURS.iter().cycle()) {
        chart.draw_series(LineSeries::new(
            points.iter().map(|(x, y)| (*x, scale(y.median))),
            colour.stroke_width(2),
        ))?;
        chart.draw_series(points.iter().map(|(x, y)| {
            PathElement::new(
                [(*x, scale(y.low)), (*x, scale(y.high))],
                colour.mix(0.4).stroke_width(5),
            )
        }))?;
        chart.draw_series(
            points.iter().map(|(x, y)| Circle::new((*x, scale(y.median)), 4, colour.filled())),
        )?;
        keys.push((name, colour));
    }
    for ((name, colour), y) in keys.into_iter().zip((20..).step_by(22)) {
        legend.draw(&Circle::new((10, y), 5, colour.filled()))?;
        legend.draw(&Text::new(
            shortened(name, 34),
            (22, y),
            TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center)),
        ))?;
    }
    Ok(())
}

/// Adds a point to the series of that name.
fn plot(series: &mut Vec<Series>, name: String, point: (f64, Estimate)) {
    if !series.iter().any(|(known, _)| *known == name) {
        series.push((name.clone(), Vec::new()));
    }
    for (_, points) in series.iter_mut().filter(|(known, _)| *known == name) {
        points.push(point);
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

fn line_chart(
    title: &str,
    caption: &'static str,
    mut series: Vec<Series>,
    x_name: &str,
    ideal: bool,
) -> Option<Chart> {
    series.retain(|(_, points)| {
        points.first().zip(points.last()).is_some_and(|(first, last)| first.0 < last.0)
    });
    let height = 380.max(50 + 22 * series.len() as u32);
    (!series.is_empty())
        .then(|| chart(title.into(), caption, height, |area| lines(area, &series, x_name, ideal)))?
}

fn speed_up(record: &Record) -> Option<Chart> {
    let mut series = Vec::new();
    for workload in &record.workloads {
        let alone = Estimate { median: 1.0, low: 1.0, high: 1.0 };
        for row in workload
            .rows_in(&[Role::Engine, Role::Ceiling])
            .filter(|row| row.contestant.threads > 1)
        {
            let name = match row.contestant.role {
                Role::Ceiling if record.workloads.len() > 1 => continue,
                Role::Ceiling => "the machine's ceiling".into(),
                _ => label(workload) + &row.contestant.split_suffix(),
            };
            let Some(speed_up) = workload.figures(row).and_then(|figures| figures.speed_up) else {
                continue;
            };
            plot(&mut series, name.clone(), (1.0, alone));
            plot(&mut series, name, (row.contestant.threads as f64, speed_up));
        }
    }
    line_chart(
        "Speed-up against the ideal",
        "Median speed-up over one thread. The bars are 95% intervals.",
        series,
        "threads",
        true,
    )
}

fn growth(record: &Record, by_depth: bool) -> Option<Chart> {
    let mut series = Vec::new();
    // The standard workloads have titles, and differ in more than one way.
    for workload in record.workloads.iter().filter(|workload| workload.title.is_none()) {
        let size = workload.size?;
        let depth = workload.depth;
        let (x, fixed) = if by_depth {
            (depth, size.to_string())
        } else {
            (
                Some(size.rows.max(size.cols) as u64),
                depth.map_or("no limit".into(), |depth| format!("depth {depth}")),
            )
        };
        for row in workload.rows.iter().filter(|row| row.contestant.role != Role::Ceiling) {
            if let Some((x, time)) = x.zip(Estimate::of(&row.times())) {
                plot(&mut series, format!("{fixed}, {}", row.contestant.name), (x as f64, time));
            }
        }
    }
    let by = if by_depth { "depth" } else { "size" };
    line_chart(
        &format!("Growth with {by}"),
        "Median time on a logarithmic scale. A line ends where its contestant was too slow.",
        series,
        by,
        false,
    )
}

/// A labelled line of the picture for each row; `draw` gets its number, and its middle's height.
fn rows(area: &Area, labels: &[String], mut draw: impl FnMut(usize, i32) -> Drawn) -> Drawn {
    for (number, (text, y)) in labels.iter().zip((16..).step_by(26)).enumerate() {
        area.draw(&Text::new(
            shortened(text, 46),
            (330, y),
            TextStyle::from(FONT).pos(Pos::new(HPos::Right, VPos::Center)),
        ))?;
        draw(number, y)?;
    }
    Ok(())
}

fn techniques(workload: &Workload) -> Option<Chart> {
    let ladder = ladder(workload);
    let ablated = !ladder.is_empty();
    let plain = || {
        workload
            .rows_in(&[Role::Naive, Role::Engine])
            .map(|row| (row.contestant.name.clone(), row))
            .collect()
    };
    let (labels, steps): (Vec<String>, Vec<&Row>) =
        if ablated { ladder } else { plain() }.into_iter().unzip();
    let times: Vec<_> =
        steps.iter().map(|row| Estimate::of(&row.times()).map(|time| time.median)).collect();
    if !ablated && times.first().is_none_or(Option::is_none) {
        return None;
    }
    let floor = times.iter().flatten().copied().reduce(f64::min)?.log10() - 0.5;
    let span = times.iter().flatten().copied().reduce(f64::max)?.log10() - floor;
    let caption = "Median time on a logarithmic scale: shorter is better. --ablate adds one technique at a time.";
    chart(
        format!("What each technique buys: {}", label(workload)),
        caption,
        10 + 26 * labels.len() as u32,
        |area| {
            rows(area, &labels, |number, y| {
                let end = 340
                    + times[number]
                        .map_or(0, |time| (460.0 * (time.log10() - floor) / span) as i32);
                let text = steps[number]
                    .unfinished
                    .as_ref()
                    .map_or(units::seconds(times[number].unwrap_or(0.0)), |stopped| {
                        stopped.reason.in_full().into()
                    });
                area.draw(&Rectangle::new([(340, y - 9), (end, y + 9)], COLOURS[0].filled()))?;
                Ok(area.draw(&Text::new(
                    text,
                    (end + 8, y),
                    TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center)),
                ))?)
            })
        },
    )
}

fn spread(record: &Record) -> Option<Chart> {
    let finished = record
        .workloads
        .iter()
        .flat_map(|workload| workload.rows.iter().map(move |row| (workload, row)));
    let finished =
        finished.filter(|(_, row)| !row.samples.is_empty() && row.contestant.role != Role::Ceiling);
    let (labels, times): (Vec<_>, Vec<_>) = finished
        .map(|(workload, row)| {
            (format!("{}: {}", label(workload), row.contestant.name), row.times())
        })
        .unzip();
    let bottom = 10 + 26 * labels.len() as i32;
    let x = |ratio: f64| 610 + (250.0 * ratio.log2().clamp(-1.0, 1.0)) as i32;
    let caption = "Every sample, as a multiple of its row's median. Those past half or double sit on the edge.";
    chart("The spread of the samples".into(), caption, bottom as u32 + 26, |area| {
        for ratio in [0.5, 0.75, 1.0, 1.5, 2.0] {
            area.draw(&PathElement::new(
                [(x(ratio), 4), (x(ratio), bottom)],
                if ratio == 1.0 { GREY } else { GRID },
            ))?;
            area.draw(&Text::new(
                format!("{ratio}×"),
                (x(ratio), bottom + 12),
                TextStyle::from(FONT).pos(Pos::new(HPos::Center, VPos::Center)),
            ))?;
        }
        rows(area, &labels, |number, y| {
            let median = statistics::median(&times[number]);
            Ok(times[number].iter().try_for_each(|time| {
                area.draw(&Circle::new((x(time / median), y), 4, COLOURS[0].mix(0.35).filled()))
            })?)
        })
    })
}
