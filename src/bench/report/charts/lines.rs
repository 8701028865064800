//! Speed-up against threads, time against depth or size, and speed over a burn-in.

use super::Chart;
use super::panel::{Axis, Panel, Panels, Series};
use super::svg::{GREY, Pen, round_seconds, round_ticks};
use crate::bench::drift::Drift;
use crate::bench::record::{Measurement, Record, Role, Workload};
use crate::bench::statistics::Estimate;
use crate::game::Word;

/// Past this many threads the axes are logarithmic, so that the first few counts stay apart.
const MOST_LINEAR: f64 = 8.0;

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
    /// Every line of speed-ups starts at one thread.
    fn plot_speed_up(
        &mut self,
        name: &str,
        pen: Pen,
        measured: bool,
        threads: usize,
        speed_up: Estimate,
    ) {
        self.plot(name, pen, measured, (1.0, Estimate::exactly(1.0)));
        self.plot(name, pen, measured, (threads as f64, speed_up));
    }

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

/// A panel with the ideal line, up to so many threads.
fn ideal_panel(workload: &Workload, most: usize) -> Panel {
    let mut panel = Panel { title: workload.label(), series: Vec::new() };
    let pen = Pen { colour: GREY, width: 1.5, dashes: "6 5" };
    panel.plot_speed_up("ideal", pen, false, most, Estimate::exactly(most as f64));
    panel
}

pub fn speed_up(record: &Record) -> Option<Chart> {
    let mut pens = Pens::default();
    let panel = |workload: &Workload| {
        let parallel = workload.rows_in(&[Role::Engine]).filter(|row| row.variant.threads > 1);
        let rows = Vec::from_iter(parallel.filter_map(|row| {
            Some((&row.variant, workload.figures(row).filter(|it| it.speed_up.is_some())?))
        }));
        let mut panel = ideal_panel(workload, rows.iter().map(|(it, _)| it.threads).max()?);
        for (variant, figures) in rows {
            // The first engine's, since one line cannot show several.
            if let Some(ceiling) = figures.ceiling {
                panel.plot_speed_up(
                    "ceiling: separate copies of the work",
                    Pen::solid(GREY, 2.5),
                    true,
                    variant.threads,
                    ceiling,
                );
            }
            let name = variant.techniques.engine.word() + &variant.suffix(true);
            panel.plot_speed_up(&name, pens.of(&name), true, variant.threads, figures.speed_up?);
        }
        Some(panel)
    };
    let caption = "How many times as fast as one thread, with the interval. The ceiling is about the most that this machine gives.";
    let panels = by_threads(record.workloads.iter().filter_map(panel).collect())?;
    Some(panels.chart("speed-up", "Measured speed-up", caption))
}

/// The programs that ran on each number of threads.
pub fn programs(record: &Record) -> Option<Chart> {
    let mut pens = Pens::default();
    let panel = |workload: &Workload| {
        let most = workload.program_curves().map(|row| row.variant.threads).max()?;
        let mut panel = ideal_panel(workload, most);
        for row in workload.program_curves() {
            let (name, threads) = (row.variant.program.as_ref()?, row.variant.threads);
            let Some(figures) = workload.figures(row) else { continue };
            let pen = pens.of(name);
            if let Some(speed_up) = figures.speed_up {
                panel.plot_speed_up(name, pen, true, threads, speed_up);
            }
            if let Some(net) = figures.speed_up_without_start_up.filter(|_| threads > 1) {
                let (name, pen) = (format!("{name}, less start-up"), Pen { dashes: "2 4", ..pen });
                panel.plot_speed_up(&name, pen, false, threads, Estimate::exactly(net));
            }
        }
        Some(panel)
    };
    let caption = "How many times as fast as the same program on one thread, with the interval.";
    let panels = by_threads(record.workloads.iter().filter_map(panel).collect())?;
    Some(panels.chart("programs", "Each program's speed-up over its own one thread", caption))
}

pub fn projection(record: &Record) -> Option<Chart> {
    let mut pens = Pens::default();
    let panel = |workload: &Workload| {
        let mut panel = ideal_panel(
            workload,
            workload.projected.iter().map(|it| it.threads).max().filter(|&it| it > 1)?,
        );
        for pass in &workload.projected {
            let name = format!("at most, split {}", pass.variant);
            let pen = Pen { dashes: "2 4", ..pens.of(&name) };
            panel.plot_speed_up(
                &name,
                pen,
                false,
                pass.threads,
                Estimate::exactly(pass.most_speed_up()),
            );
        }
        Some(panel)
    };
    let caption =
        "The most speed-up that so many cores could give, from the work and the span of the tasks.";
    let panels = by_threads(record.workloads.iter().filter_map(panel).collect())?;
    Some(panels.chart("projection", "Projection: upper bounds, not measurements", caption))
}

/// Each workload's speed during a burn-in, as a share of that at the start.
pub fn drift(record: &Record) -> Option<Chart> {
    let seconds = record.burn_in_seconds?;
    let mut panel = Panel { title: String::new(), series: Vec::new() };
    for (number, workload) in record.workloads.iter().enumerate() {
        let row = &workload.rows[0];
        let Some(drift) = Drift::of(&row.times()) else { continue };
        for sample in row.kept() {
            let point = (
                sample.at_seconds?,
                Estimate::exactly(100.0 * drift.first_seconds / sample.seconds),
            );
            panel.plot(&workload.label(), Pen { width: 1.5, ..Pen::number(number) }, false, point);
        }
    }
    let panels = vec![panel];
    let most = points(&panels).map(|(_, speed)| speed.median).reduce(f64::max)?;
    // An axis ends at its last tick, which must not be short of the data.
    let axis = |most: f64, show: &dyn Fn(f64) -> String| {
        let step = round_ticks(most, 8.0).nth(1).unwrap_or(most);
        let ticks = (0..=(most / step).ceil() as u32).map(|tick| f64::from(tick) * step);
        Axis { ticks: ticks.map(|tick| (tick, show(tick))).collect(), logarithmic: false }
    };
    let (unit, x_name) = if seconds < 300.0 { (1.0, "seconds") } else { (60.0, "minutes") };
    let mut x = axis(seconds / unit, &|tick| ((tick * 1e3).round() / 1e3).to_string());
    x.ticks.iter_mut().for_each(|(tick, _)| *tick *= unit);
    let panels = Panels { x, y: axis(most, &|tick| format!("{tick}%")), x_name, panels };
    let caption = "Each workload's speed, as a share of its speed at the start. The lines fall if the machine throttles.";
    Some(panels.chart("drift", "Speed during the burn-in", caption))
}

fn by_threads(panels: Vec<Panel>) -> Option<Panels> {
    let logarithmic = points(&panels).map(|&(x, _)| x).reduce(f64::max)? > MOST_LINEAR;
    let show = |ratio: f64| format!("{}×", (ratio * 1e3).round() / 1e3);
    let y = if logarithmic {
        powers(&panels, 2.0, show)
    } else {
        let most = points(&panels).map(|(_, y)| y.high).fold(1.0, f64::max);
        let ticks = round_ticks((2.0 * most).ceil() / 2.0 * 1.2, 7.0);
        Axis { ticks: ticks.map(|ratio| (ratio, show(ratio))).collect(), logarithmic }
    };
    Some(Panels { x: x_axis(&panels, logarithmic), y, x_name: "threads", panels })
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

/// The programs of `--against`. Otherwise the steps of an ablation, or the engines on the fewest and the
/// most threads.
fn growing_rows(workload: &Workload) -> Vec<(String, &Measurement)> {
    // A line joins rows by what was asked for, however many threads had work in each.
    fn named(row: &Measurement) -> (String, &Measurement) {
        (row.variant.short_name(), row)
    }
    let programs: Vec<_> =
        workload.rows_in(&[Role::OwnProcess, Role::OtherProcess]).map(named).collect();
    let most = workload.rows.iter().map(|row| row.variant.threads).max();
    let is_extreme =
        |row: &&Measurement| row.variant.threads == 1 || Some(row.variant.threads) == most;
    let engines =
        workload.rows_in(&[Role::Naive, Role::Engine]).filter(is_extreme).map(named).collect();
    [programs, workload.ablation_steps()]
        .into_iter()
        .find(|rows| !rows.is_empty())
        .unwrap_or(engines)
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
            if let Some(time) = row.trusted_time() {
                panels[at].plot(&name, pen, true, (x, time));
            }
        }
    }
    panels.retain(|panel| panel.series.iter().any(|series| series.points.len() > 1));
    panels.first()?;
    let x_name = ["depth", "size"][by as usize];
    let caption =
        "The time of a pass, on a logarithmic scale. A line ends where its search was too slow.";
    let panels = Panels {
        x: x_axis(&panels, false),
        y: powers(&panels, 10.0, round_seconds),
        x_name,
        panels,
    };
    Some(panels.chart(&format!("growth-with-{x_name}"), &format!("Growth with {x_name}"), caption))
}
