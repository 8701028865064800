//! The saved result, and the list for github-action-benchmark.

use crate::Split;
use crate::bench::drift::Drift;
use crate::bench::record::{Measurement, Record, Role, Variant, Workload};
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
        value["figures"] = json!(workload.figures(row));
        if is_burn_in {
            value["drift"] = json!(Drift::of(&row.times()).map(|drift| drift.speed));
        }
    }
}

/// The `customSmallerIsBetter` format: each finished row's time for a pass.
pub fn tracker(record: &Record) -> String {
    let class = record.class.as_ref().map_or(String::new(), |class| format!("{class}/"));
    let entry = |workload: &Workload, row: &Measurement| {
        let time = Estimate::of(&row.times())?.scaled(1e3);
        let weak = if workload.weak { "/weak" } else { "" };
        Some(json!({
            "name": format!("{class}{}{weak}/{}", workload.key, key(&row.variant)?),
            "unit": "ms",
            "value": time.median,
            "range": format!("± {:.3}", time.uncertainty() * time.median),
            "extra": format!("{}\n{}", workload.name, row.label()),
        }))
    };
    let entries =
        record.workloads.iter().flat_map(|it| it.rows.iter().filter_map(|row| entry(it, row)));
    format!("{:#}\n", Value::from_iter(entries))
}

/// A tracker joins runs by name, so a variant's key may never change. It depends on nothing but
/// the variant itself.
fn key(variant: &Variant) -> Option<String> {
    let Techniques { engine, kernel, memo, prune, table_size, slide_tables } = variant.techniques;
    let parts = [
        Some(format!("{}t", variant.threads)),
        (variant.split != Split::Auto).then(|| variant.split.word()),
        (engine != Techniques::ALL.engine).then(|| engine.word()),
        (kernel != Techniques::ALL.kernel).then(|| kernel.word()),
        (!memo).then(|| "no-memo".into()),
        (!prune).then(|| "no-prune".into()),
        (!slide_tables).then(|| "no-slide-tables".into()),
        table_size.map(|bytes| format!("table-{bytes}")),
    ];
    match variant.role {
        Role::Engine | Role::Ablation => {
            Some(Vec::from_iter(parts.into_iter().flatten()).join("-"))
        }
        Role::OwnProcess | Role::OtherProcess => Some(variant.name.clone()),
        // These are yardsticks, and not what a change is meant to speed up.
        Role::Naive | Role::Ceiling => None,
    }
}
