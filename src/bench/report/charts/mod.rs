//! The charts, as SVG that needs nothing else.

mod bars;
mod lines;
mod panel;
mod svg;
mod timeline;

use crate::bench::record::{Record, Workload};
use crate::text::units;
pub use svg::SVG_START;

/// The names of the charts of a whole run, and of those that each workload has, with its number.
const OF_THE_RUN: [&str; 8] = [
    "speed-up",
    "programs",
    "losses",
    "projection",
    "drift",
    "growth-with-depth",
    "growth-with-size",
    "spread",
];
const OF_A_WORKLOAD: [&str; 3] = ["threads-and-memo", "timeline", "techniques"];

pub struct Chart {
    /// One of [`names`].
    pub name: String,
    pub caption: &'static str,
    title: String,
    /// The name of the one workload that it shows.
    workload: Option<String>,
    shapes: String,
    height: f64,
}

impl Chart {
    fn of(self, workload: &Workload) -> Self {
        Self { workload: Some(workload.name.clone()), ..self }
    }

    /// It names its boards and its machine, so that it can stand alone.
    pub fn svg(&self, record: &Record) -> String {
        let boards = match (&self.workload, &record.class, &record.workloads[..]) {
            (Some(name), ..) | (None, None, [Workload { name, .. }]) => name.clone(),
            (None, None, [first, ..]) => {
                let boards = units::counted(first.boards, "board");
                format!("{} {}, {boards} of each kind", first.task, first.puzzle)
            }
            (None, class, _) => {
                let class = class.as_deref().unwrap_or_default();
                format!("The standard workloads of 2048 and marble, class {class}")
            }
        };
        let machine = record.label.iter().cloned().chain([record.machine.hardware()]);
        svg::document(
            self,
            [format!("{boards}; {}", record.source()), Vec::from_iter(machine).join("; ")],
        )
    }
}

/// Whether a chart of any run may have this name.
pub fn is_name(name: &str) -> bool {
    let numbered = name.rsplit_once('-').filter(|(_, number)| number.parse::<usize>().is_ok());
    numbered.map_or(OF_THE_RUN.contains(&name), |(stem, _)| OF_A_WORKLOAD.contains(&stem))
}

/// Every name that a chart of a run with so many workloads may have.
pub fn names(workloads: usize) -> Vec<String> {
    let each = |number| OF_A_WORKLOAD.map(|name| format!("{name}-{number}"));
    OF_THE_RUN.into_iter().map(Into::into).chain((1..=workloads).flat_map(each)).collect()
}

/// The charts that the record has the data for, the measured ones first. Unless `detailed`, only
/// those that the run was made for.
pub fn all(record: &Record, detailed: bool) -> Vec<Chart> {
    let numbered = || (1..).zip(&record.workloads);
    let mut charts = Vec::from_iter(lines::drift(record));
    charts.extend(lines::programs(record));
    if detailed || record.is_experiment() {
        charts.extend(bars::speed_up(record).or_else(|| lines::speed_up(record)));
        charts.extend(numbered().filter_map(|(number, workload)| bars::times(number, workload)));
        charts.extend(numbered().filter_map(|(number, workload)| timeline::of(number, workload)));
    }
    if detailed {
        charts.extend(bars::losses(record));
        charts.extend(
            [lines::Growth::Depth, lines::Growth::Size]
                .into_iter()
                .filter_map(|by| lines::growth(record, by)),
        );
        charts.extend(bars::spread(record));
    }
    charts.extend(lines::projection(record));
    debug_assert!(charts.iter().all(|chart| names(record.workloads.len()).contains(&chart.name)));
    charts
}
