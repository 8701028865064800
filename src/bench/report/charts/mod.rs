//! The charts, as SVG that needs nothing else.

mod bars;
mod lines;
mod panel;
mod svg;
mod timeline;

use crate::bench::record::Record;

pub struct Chart {
    /// One of [`names`].
    pub name: String,
    pub caption: &'static str,
    pub svg: String,
}

/// Every name that a chart of a run with so many workloads may have.
pub fn names(workloads: usize) -> Vec<String> {
    let whole = [
        "speed-up",
        "losses",
        "projection",
        "drift",
        "growth-with-depth",
        "growth-with-size",
        "spread",
    ];
    let each = |number| {
        ["threads-and-memo", "timeline", "techniques"].map(|name| format!("{name}-{number}"))
    };
    whole.into_iter().map(Into::into).chain((1..=workloads).flat_map(each)).collect()
}

/// The charts that the record has the data for, the measured ones first. Unless `detailed`, only
/// those that the run was made for.
pub fn all(record: &Record, detailed: bool) -> Vec<Chart> {
    let numbered = || (1..).zip(&record.workloads);
    let mut charts = Vec::from_iter(lines::drift(record));
    charts.extend(
        numbered().filter_map(|(number, workload)| bars::threads_and_memo(number, workload)),
    );
    if detailed {
        charts.extend(bars::speed_up(record).or_else(|| lines::speed_up(record)));
        charts.extend(bars::losses(record));
        charts.extend(numbered().filter_map(|(number, workload)| timeline::of(number, workload)));
        charts
            .extend(numbered().filter_map(|(number, workload)| bars::techniques(number, workload)));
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
