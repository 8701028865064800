//! Speed-up against threads, and time against depth or size.

use super::Chart;
use super::panel::{Axis, Panel, Panels, Series};
use super::svg::{GREY, INK, Pen, round_seconds, round_ticks};
use crate::bench::record::{Record, Role, Row, Workload};
use crate::bench::statistics::Estimate;

/// Past this many threads the axes are logarithmic, so that the first few counts stay apart.
const MOST_LINEAR: f64 = 8.0;

fn exactly(value: f64) -> Estimate {
    Estimate { median: value, low: value, high: value }
}

/// Gives each name of a line its pen, the same in every panel.
#[derive(Default)]
struct Pens(Vec<String>);

impl Pens {
    fn of(&mut self, name: &str) -> Pen {
        if !self.0.iter().any(|known| known == name) {
            self.0.push(name.into());
        }
        Pen::number(self.0.iter().take_while(|known| *known != name).count())
    }
}

impl Panel {
    fn plot(&mut self, name: &str, pen: Pen, measured: bool, point: (f64, Estimate)) {
        let at = self.series.iter().position(|series| series.name == name).unwrap_or_else(|| {
            self.series.push(Series { name: name.into(), pen, points: Vec::new(), measured });
            self.series.len() - 1
        });
        let points = &mut self.series[at].points;
        if points.iter().all(|&(x, _)| x != point.0) {
            points.insert(points.partition_point(|&(x, _)| x < point.0), point);
        }
    }
}

fn points(panels: &[Panel]) -> impl Iterator<Item = &(f64, Estimate)> + Clone {
    panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.points)
}

/// A tick at each place that has a point.
fn x_axis(panels: &[Panel], logarithmic: bool) -> Axis {
    let mut places: Vec<_> = points(panels).map(|&(x, _)| x).collect();
    places.sort_by(f64::total_cmp);
    places.dedup();
    Axis { ticks: places.into_iter().map(|x| (x, x.to_string())).collect(), logarithmic }
}

/// Ticks at the powers of `base` around all points.
fn powers(panels: &[Panel], base: f64, show: impl Fn(f64) -> String) -> Axis {
    let least = points(panels).map(|(_, y)| y.low).fold(f64::MAX, f64::min);
    let most = points(panels).map(|(_, y)| y.high).fold(f64::MIN, f64::max);
    let first = (least.log(base) + 1e-9).floor() as i32;
    let last = ((most.log(base) - 1e-9).ceil() as i32).max(first + 1);
    let tick = |power| (base.powi(power), show(base.powi(power)));
    Axis { ticks: (first..=last).map(tick).collect(), logarithmic: true }
}

fn speed_up_panel(workload: &Workload, pens: &mut Pens) -> Option<Panel> {
    let mut panel = Panel { title: workload.label(), series: Vec::new() };
    let mut plot = |name: &str, pen, measured, threads: usize, speed_up| {
        panel.plot(name, pen, measured, (1.0, exactly(1.0)));
        panel.plot(name, pen, measured, (threads as f64, speed_up));
    };
    let parallel = || workload.rows_in(&[Role::Engine]).filter(|row| row.contestant.threads > 1);
    let measured = || parallel().filter_map(|row| Some((&row.contestant, workload.figures(row)?)));
    let bounds = workload.projection();
    let counts = measured().filter(|(_, it)| it.speed_up.is_some()).map(|(it, _)| it.threads);
    let most = counts.chain(bounds.keys().copied()).max().filter(|&most| most > 1)?;
    plot(
        "ideal",
        Pen { colour: GREY, width: 1.5, dashes: "6 5" },
        false,
        most,
        exactly(most as f64),
    );
    for (threads, bound) in bounds {
        let pen = Pen { colour: INK, width: 2.5, dashes: "2 4" };
        plot("projection: a bound, not a measurement", pen, false, threads, exactly(bound));
    }
    for (contestant, ceiling) in measured().filter_map(|(it, figures)| Some((it, figures.ceiling?)))
    {
        plot("the machine's ceiling", Pen::solid(GREY, 2.5), true, contestant.threads, ceiling);
    }
    for (contestant, speed_up) in
        measured().filter_map(|(it, figures)| Some((it, figures.speed_up?)))
    {
        let name = format!("measured{}", contestant.suffix());
        plot(&name, pens.of(&name), true, contestant.threads, speed_up);
    }
    Some(panel)
}

pub fn speed_up(record: &Record) -> Option<Chart> {
    let pens = &mut Pens::default();
    let panels: Vec<_> =
        record.workloads.iter().filter_map(|it| speed_up_panel(it, pens)).collect();
    let logarithmic = points(&panels).map(|&(x, _)| x).reduce(f64::max)? > MOST_LINEAR;
    let show = |ratio: f64| format!("{}×", (ratio * 1e3).round() / 1e3);
    let y = if logarithmic {
        powers(&panels, 2.0, show)
    } else {
        let most = points(&panels).map(|(_, y)| y.high).fold(1.0, f64::max);
        let ticks = round_ticks((2.0 * most).ceil() / 2.0 * 1.2, 7.0);
        Axis { ticks: ticks.map(|ratio| (ratio, show(ratio))).collect(), logarithmic }
    };
    let caption = "Median speed-up over one thread, with its interval. The ceiling is that of \
                   independent copies of the work.";
    let panels = Panels { x: x_axis(&panels, logarithmic), y, x_name: "threads", panels };
    Some(panels.chart("speed-up", "Speed-up", caption))
}

#[derive(Clone, Copy)]
pub enum Growth {
    Depth,
    Size,
}

impl Growth {
    /// A workload's place on the axis, and the title of its panel.
    fn place(self, workload: &Workload) -> Option<(f64, String)> {
        let size = workload.size.map_or("mixed sizes".into(), |size| size.to_string());
        let depth =
            workload.depth.map_or("no depth limit".into(), |depth| format!("depth {depth}"));
        match self {
            Self::Depth => Some((workload.depth? as f64, size)),
            Self::Size => workload.size.map(|size| (size.rows.max(size.cols) as f64, depth)),
        }
    }
}

/// The programs in a race. Otherwise the steps of an ablation, or the engines on the fewest and the
/// most threads.
fn growing_rows(workload: &Workload) -> Vec<(String, &Row)> {
    let named = |row| (Row::name(row).to_owned(), row);
    let programs: Vec<_> =
        workload.rows_in(&[Role::OwnProcess, Role::OtherProcess]).map(named).collect();
    let most = workload.rows.iter().map(|row| row.contestant.threads).max();
    let is_extreme =
        |row: &&Row| row.contestant.threads == 1 || Some(row.contestant.threads) == most;
    let engines =
        workload.rows_in(&[Role::Naive, Role::Engine]).filter(is_extreme).map(named).collect();
    [programs, workload.ladder()].into_iter().find(|rows| !rows.is_empty()).unwrap_or(engines)
}

pub fn growth(record: &Record, by: Growth) -> Option<Chart> {
    let mut pens = Pens::default();
    let mut panels = Vec::<Panel>::new();
    // The standard workloads differ in more than one way.
    for workload in record.workloads.iter().filter(|workload| workload.title.is_none()) {
        let Some((x, title)) = by.place(workload) else { continue };
        let at = panels.iter().position(|panel| panel.title == title).unwrap_or_else(|| {
            panels.push(Panel { title, series: Vec::new() });
            panels.len() - 1
        });
        for (name, row) in growing_rows(workload) {
            let pen = pens.of(&name);
            if let Some(time) = Estimate::of(&row.times()) {
                panels[at].plot(&name, pen, true, (x, time));
            }
        }
    }
    panels.retain(|panel| panel.series.iter().any(|series| series.points.len() > 1));
    panels.first()?;
    let x_name = ["depth", "size"][by as usize];
    let caption =
        "Median time on a logarithmic scale. A line ends where its contestant was too slow.";
    let panels = Panels {
        x: x_axis(&panels, false),
        y: powers(&panels, 10.0, round_seconds),
        x_name,
        panels,
    };
    Some(panels.chart(&format!("growth-with-{x_name}"), &format!("Growth with {x_name}"), caption))
}
