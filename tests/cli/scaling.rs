//! The ways of dividing work, and what is recorded of them.

use crate::{json, run, run_in};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;

fn workload(flags: &str) -> Value {
    json(&run(&format!("bench {flags} --rounds 1 --keep-disturbed --export-json -"), "").ok())["workloads"][0].take()
}

fn row<'a>(workload: &'a Value, name: &str) -> &'a Value {
    workload["rows"].as_array().unwrap().iter().find(|row| row["name"] == name).expect(name)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The complete events of a command's trace, after checking that no thread does two things at once.
fn traced(arguments: &str, input: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), &format!("{arguments} --trace trace.json"), input).ok();
    let trace = json(&fs::read_to_string(folder.path().join("trace.json")).unwrap());
    let mut events = trace["traceEvents"].as_array().unwrap().clone();
    events.retain(|event| event["ph"] == "X");
    let mut ends = BTreeMap::new();
    for event in &events {
        // Chromium's viewer drops events whose times have fractions.
        let [start, length] = ["ts", "dur"].map(|field| event[field].as_u64().unwrap());
        let thread = (event["pid"].as_u64().unwrap(), event["tid"].as_u64().unwrap());
        let earlier = ends.insert(thread, start + length);
        assert!(earlier.unwrap_or(0) <= start, "{event}");
    }
    events
}

fn count(events: &[Value], category: &str) -> usize {
    events.iter().filter(|event| event["cat"] == category).count()
}

#[test]
fn root_makes_four_tasks_and_branches_more_with_either_engine_and_puzzle() {
    for (puzzle, kind) in [("2048 --size 8", "subtree"), ("marble --size 12 --reds 2", "level")] {
        let board = run(&format!("gen {puzzle} --seed 3"), "").ok();
        let solve =
            if kind == "level" { "solve marble --threads 7" } else { "solve 2048 --threads 7" };
        let fast = if kind == "level" { "fast --depth 12" } else { "fast --depth 12 --no-prune" };
        // The fast engine plays the last seven moves of 2048 in one piece.
        for (engine, kind) in [(fast, kind), ("naive --depth 8", "subtree")] {
            let tasks =
                |split| traced(&format!("{solve} --engine {engine} --split {split}"), &board);
            assert_eq!(count(&tasks("root"), "subtree"), 4, "{puzzle} {engine}");
            assert!(count(&tasks("branches"), kind) > 4, "{puzzle} {engine}");
            assert_eq!(count(&tasks("boards"), "subtree"), 0);
        }
    }
}

#[test]
fn every_command_that_searches_has_a_trace() {
    let crowd = run("gen marble --size 20 --reds 2 --blues 2 --seed 1", "").ok();
    let runs = [
        ("count marble --depth unlimited --sequential", "level"),
        ("sweep 13460 --count 100000 --seed 1 --threads 2", "batch"),
        ("gen 13460 --count 100000 --seed 1 --threads 2", "wait"),
        ("hunt marble --steps 2000 --seed 1 --threads 2", "hunt"),
        ("bench 2048 --size 8 --depth 8 --count 1 --rounds 1 --threads 2 --split root", "subtree"),
    ];
    let many = run("gen 13460 --count 20000 --seed 1", "").ok();
    assert!(count(&traced("solve 13460 --threads 2", &many), "read") > 0);
    for (arguments, category) in runs {
        assert!(count(&traced(arguments, &crowd), category) > 0, "{arguments}");
    }
}

#[test]
fn the_losses_of_a_real_run_name_what_is_known_to_hold_it_back() {
    let workload = workload(
        "2048 --size 8 --depth 7 --count 1 --threads 3 --split boards,root --engine naive --time-limit 10m",
    );
    // One board cannot be divided into whole boards, so two threads wait for all of the pass.
    let alone = row(&workload, "naive 3 threads, boards");
    let losses = &alone["figures"]["losses"];
    assert!(
        (1.5..=2.0).contains(&number(&losses["serial_work"])) && losses["extra_nodes"] == 0.0,
        "{losses}"
    );
    assert_eq!(alone["threads_used"], 1);
    // The four first moves are all shared work, and the naive engine cuts nothing in any order.
    let losses = &row(&workload, "naive 3 threads, root")["figures"]["losses"];
    assert!(number(&losses["serial_work"]) < 1.0 && losses["extra_nodes"] == 0.0, "{losses}");
}

#[test]
fn a_projection_knows_that_one_task_or_four_cannot_use_sixteen_cores() {
    let flags = "2048 --size 8 --depth 8 --count 1 --engine naive --sequential --project 16";
    let workload = workload(&format!("{flags} --time-limit 10m --split root,boards,branches"));
    let [root, boards, branches] =
        [0, 1, 2].map(|at| number(&workload["projected"][at]["most_speed_up"]));
    assert!(
        (boards - 1.0).abs() < 1e-9
            && (1.5..4.01).contains(&root)
            && (6.0..=16.0).contains(&branches),
        "{}",
        workload["projected"]
    );
    assert!(
        workload["projection"]["16"] == root && root <= number(&workload["parallelism"]) + 1e-9
    );
}

/// Each copy's own time would be short if it ran within one time slice.
#[cfg(target_os = "linux")]
#[test]
fn one_core_has_no_ceiling_above_one() {
    let flags = "bench 13460 --count 200 --threads 1,4 --rounds 20 --export-json -";
    let mut pinned = crate::bench::on_one_core(&crate::program());
    let output = pinned.args(flags.split(' ')).output().unwrap();
    let record = json(std::str::from_utf8(&output.stdout).unwrap());
    // Other tests take the core at times, so the quickest samples say the most.
    let quickest = |name| {
        let samples = row(&record["workloads"][0], name)["samples"].as_array().unwrap();
        samples.iter().map(|sample| number(&sample["seconds"])).fold(f64::MAX, f64::min)
    };
    assert!(4.0 * quickest("fast sequential") / quickest("4 independent copies") < 2.0);
    // A sample of the copies is many passes in a row, and its figures are those of one.
    let nodes = |name| &row(&record["workloads"][0], name)["samples"][0]["nodes"];
    assert_eq!(nodes("4 independent copies"), nodes("fast sequential"));
}

#[test]
fn a_table_keeps_to_its_size_and_a_larger_one_saves_nodes() {
    let flags = "2048 --size 5 --depth 14 --count 1 --no-prune --threads 2 --time-limit 2s";
    let workload = workload(&format!("{flags} --table-size 64K,16M"));
    let figure = |name: &str, figure: &str| number(&row(&workload, name)["figures"][figure]);
    let small = "fast sequential, 64.0 KiB table";
    let large = "fast sequential, 16.0 MiB table";
    assert!(figure(small, "nodes") > figure(large, "nodes"));
    assert!(
        figure(small, "peak_memory_bytes") < 128e3 && figure(large, "peak_memory_bytes") > 128e3
    );
    run("solve 2048 --table-size 1G --memory 1G", "").fails(2, "lower --table-size");
}

#[test]
fn weak_scaling_gives_each_thread_the_whole_count() {
    let workload = workload("marble --size 12 --count 30 --search count --threads 3 --weak");
    let nodes = |name| number(&row(&workload, name)["figures"]["nodes"]);
    assert_eq!(workload["task"], "count");
    assert_eq!(nodes("fast 3 threads"), 3.0 * nodes("fast sequential"));
    assert_eq!(row(&workload, "fast 3 threads")["figures"]["extra_nodes"], 0.0);
}
