//! The reports. The terminal, Markdown and HTML show the same tables.

pub mod charts;
pub mod csv;
mod details;
pub mod html;
pub mod json;
pub mod markdown;
mod overview;
mod setting;
pub mod trace_events;

use super::record::Record;
use super::table::Table;

impl Record {
    /// What a reader wants first, then each workload in full if `detailed`.
    pub fn tables(&self, detailed: bool) -> Vec<Table> {
        let details = self.workloads.iter().filter(|_| detailed).flat_map(details::of);
        let all =
            overview::leading(self).into_iter().chain(details).chain([overview::projection(self)]);
        all.filter(|table| !table.rows.is_empty()).collect()
    }
}
