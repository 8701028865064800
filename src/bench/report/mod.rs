//! The reports. The terminal, Markdown and HTML show the same tables.

pub mod charts;
mod conclusion;
pub mod csv;
mod details;
mod gains;
mod header;
pub mod html;
pub mod json;
pub mod markdown;
mod overview;
pub mod table;
#[cfg(test)]
mod tests;
pub mod trace_events;
mod warnings;

use super::record::Record;
use table::Table;

impl Record {
    /// What a reader wants first.
    pub fn leading_tables(&self) -> Vec<Table> {
        with_rows(if self.burn_in_seconds.is_some() {
            vec![overview::drift(self)]
        } else if self.is_experiment() {
            overview::programs(self)
                .into_iter()
                .chain(self.workloads.iter().map(details::searches))
                .collect()
        } else if self.class.is_some() {
            vec![overview::standard(self), overview::speed_ups(self)]
        } else {
            overview::programs(self)
        })
    }

    /// Each workload in full if `detailed`, and the projection.
    pub fn further_tables(&self, detailed: bool) -> Vec<Table> {
        let mut tables = Vec::new();
        for workload in self.workloads.iter().filter(|_| detailed) {
            let mut own = details::of(workload);
            if self.is_experiment() {
                own[0].title.clone_from(&workload.name);
            } else {
                tables.push(details::searches(workload));
            }
            tables.extend(own);
        }
        tables.push(overview::projection(self));
        with_rows(tables)
    }
}

fn with_rows(mut tables: Vec<Table>) -> Vec<Table> {
    tables.retain(|table| !table.rows.is_empty());
    tables
}
