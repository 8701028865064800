//! The saved result, and the list for github-action-benchmark.

use crate::Split;
use crate::bench::drift::Drift;
use crate::bench::record::{Measurement, Reason, Record, Role, Variant, Workload};
use crate::bench::statistics::Estimate;
use crate::game::Word;
use serde_json::{Value, json};
use tiltbench_engine::search::Techniques;

/// The record, with what follows from it. `compare` reads only the record.
pub fn report(record: &Record) -> String {
    let mut value = json!(record);
    for (at, workload) in record.workloads.iter().enumerate() {
        add_figures(&mut value["workloads"][at], workload, record.burn_in_seconds.is_some());
    }
    value["warnings"] = json!(record.warnings());
    format!("{value:#}\n")
}

fn add_figures(value: &mut Value, workload: &Workload, is_burn_in: bool) {
    for (at, pass) in workload.projected.iter().enumerate() {
        value["projected"][at]["most_speed_up"] = json!(pass.most_speed_up());
        if pass.variant == workload.projected[0].variant {
            value["projection"][pass.threads.to_string()] = json!(pass.most_speed_up());
            value["parallelism"] =
                json!(pass.parallelism().max(value["parallelism"].as_f64().unwrap_or(0.0)));
        }
    }
    for (at, row) in workload.rows.iter().enumerate() {
        let value = &mut value["rows"][at];
        value["memo"] = json!(row.variant.techniques.memo);
        value["threads_used"] = json!(row.threads_used());
        value["disturbed"] = json!(row.is_disturbed());
        value["figures"] = json!(workload.figures(row));
        if is_burn_in {
            value["drift"] = json!(Drift::of(&row.times()).map(|drift| drift.speed));
        }
    }
}

/// The `customSmallerIsBetter` format: each row's time for a pass. A row that was too slow has its
/// limit, so that the worst regression raises an alert too.
pub fn tracker(record: &Record) -> String {
    let class = record.class.as_ref().map_or(String::new(), |class| format!("{class}/"));
    let entry = |workload: &Workload, row: &Measurement| {
        let too_slow = row.unfinished.as_ref().filter(|it| it.reason == Reason::TooSlow);
        let limit = too_slow.and_then(|stopped| stopped.limit_seconds).map(Estimate::exactly);
        let time = row.trusted_time().or(limit)?.scaled(1e3);
        let weak = if workload.weak { "/weak" } else { "" };
        let remark = if limit.is_some() { "\ntoo slow: this is its time limit" } else { "" };
        Some(json!({
            "name": format!("{class}{}{weak}/{}", workload.key, key(&row.variant)?),
            "unit": "ms",
            "value": time.median,
            "range": format!("± {:.3}", time.high - time.median),
            "extra": format!("{}\n{}{remark}", workload.name, row.label()),
        }))
    };
    let entries =
        record.workloads.iter().flat_map(|it| it.rows.iter().filter_map(|row| entry(it, row)));
    format!("{:#}\n", Value::from_iter(entries))
}

/// The rows that [`tracker`] leaves out because they are disturbed.
pub fn untracked(record: &Record) -> impl Iterator<Item = String> {
    record.workloads.iter().flat_map(|workload| {
        let rows = workload.rows.iter();
        rows.filter(|row| row.is_disturbed() && key(&row.variant).is_some())
            .map(|row| format!("{} ({})", workload.label(), row.label()))
    })
}

/// A tracker joins runs by name, so a variant's key may never change. It depends on nothing but
/// the variant itself.
fn key(variant: &Variant) -> Option<String> {
    let Techniques { engine, kernel, memo, prune, table_size, .. } = variant.techniques;
    let parts = [
        Some(format!("{}t", variant.threads)),
        (variant.split != Split::Auto).then(|| variant.split.word()),
        (engine != Techniques::ALL.engine).then(|| engine.word()),
        (kernel != Techniques::ALL.kernel).then(|| kernel.word()),
        (!memo).then(|| "no-memo".into()),
        (!prune).then(|| "no-prune".into()),
        table_size.map(|bytes| format!("table-{bytes}")),
    ];
    let settings = Vec::from_iter(parts.into_iter().flatten()).join("-");
    match variant.role {
        Role::Engine | Role::Ablation => Some(settings),
        Role::OwnProcess => Some(format!("tiltbench solve/{settings}")),
        Role::OtherProcess => {
            let name = variant.name.strip_suffix(&variant.threads_suffix());
            Some(format!("{}/{}t", name.unwrap_or(&variant.name), variant.threads))
        }
        // These are yardsticks, and not what a change is meant to speed up.
        Role::Naive | Role::Ceiling | Role::StartUp => None,
    }
}
