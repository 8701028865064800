//! The charts, as SVG that needs nothing else.

mod bars;
mod lines;
mod panel;
mod svg;
mod timeline;

use crate::bench::record::Record;

pub struct Chart {
    /// Fit for a file's name.
    pub name: String,
    pub caption: &'static str,
    pub svg: String,
}

/// The charts that the record has the data for.
pub fn all(record: &Record) -> Vec<Chart> {
    let numbered = || (1..).zip(&record.workloads);
    let timelines = numbered().filter_map(|(number, workload)| timeline::of(number, workload));
    let techniques = numbered().filter_map(|(number, workload)| bars::techniques(number, workload));
    [lines::speed_up(record), bars::losses(record)]
        .into_iter()
        .flatten()
        .chain(timelines)
        .chain(techniques)
        .chain(
            [lines::Growth::Depth, lines::Growth::Size]
                .into_iter()
                .filter_map(|by| lines::growth(record, by)),
        )
        .chain(bars::spread(record))
        .collect()
}
