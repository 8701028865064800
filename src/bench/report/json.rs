use crate::bench::record::Record;
use serde_json::json;

/// The record, with each row's figures beside its samples. Readers of the file ignore those.
pub fn report(record: &Record) -> String {
    let mut value = json!(record);
    for (at, workload) in record.workloads.iter().enumerate() {
        if let Some(parallelism) = workload.parallelism() {
            value["workloads"][at]["parallelism"] = json!(parallelism);
            value["workloads"][at]["projection"] = json!(workload.projection());
        }
        for (number, row) in workload.rows.iter().enumerate() {
            value["workloads"][at]["rows"][number]["figures"] = json!(workload.figures(row));
        }
    }
    value["warnings"] = json!(record.warnings());
    format!("{value:#}\n")
}
