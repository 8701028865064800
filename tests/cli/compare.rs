use crate::{Ran, json, run_in};
use serde_json::Value;
use std::fs;

const FIRST_FORMAT: &str = include_str!("../saved/bench-v1.json");
const SECOND_FORMAT: &str = include_str!("../saved/bench-v2.json");
const NEWEST: &str = include_str!("../saved/bench-v4.json");

/// The files are named `0`, `1` and so on.
fn compare(files: &[&str], flags: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let mut arguments = format!("compare {flags}");
    for (name, text) in files.iter().enumerate() {
        fs::write(folder.path().join(name.to_string()), text).unwrap();
        arguments += &format!(" {name}");
    }
    run_in(folder.path(), &arguments, "")
}

fn edited(saved: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut record = json(saved);
    edit(&mut record);
    record.to_string()
}

/// Edits the samples of every row of the first workload.
fn with_samples(saved: &str, edit: impl Fn(&mut Vec<Value>)) -> String {
    edited(saved, |record| {
        for row in record["workloads"][0]["rows"].as_array_mut().unwrap() {
            edit(row["samples"].as_array_mut().unwrap());
        }
    })
}

fn scale(sample: &mut Value, field: &str, factor: f64) {
    sample[field] = (sample[field].as_f64().unwrap() * factor).into();
}

#[test]
fn every_format_opens_and_equals_itself() {
    for saved in [FIRST_FORMAT, SECOND_FORMAT, include_str!("../saved/bench-v3.json"), NEWEST] {
        assert!(compare(&[saved; 2], "--strict").ok().contains("no change"));
    }
    let refused = |new: &str, cause| compare(&[FIRST_FORMAT, new], "").fails(2, cause);
    refused(&FIRST_FORMAT[..500], "truncated");
    refused(&edited(FIRST_FORMAT, |record| record["format_version"] = 5.into()), "newer");
    refused(include_str!("../saved/sweep-v1-0.json"), "not of `bench`");
}

#[test]
fn a_contestant_that_no_run_started_is_left_out() {
    let stopped_after = |seconds: f64| {
        let saved = edited(SECOND_FORMAT, |record| {
            let row = &mut record["workloads"][0]["rows"][0];
            row["name"] = "straggler".into();
            row["samples"] = json("[]");
            row["unfinished"] = json(r#"{"reason": "too slow", "boards_done": 0, "nodes": 0}"#);
            row["unfinished"]["seconds"] = seconds.into();
        });
        compare(&[&saved, &saved], "").ok()
    };
    assert!(stopped_after(1.0).contains("straggler") && !stopped_after(0.0).contains("straggler"));
}

#[test]
fn a_slower_row_is_a_regression_past_the_threshold() {
    let slower = edited(FIRST_FORMAT, |record| {
        let samples = record["workloads"][0]["rows"][1]["samples"].as_array_mut().unwrap();
        samples.iter_mut().for_each(|sample| scale(sample, "seconds", 4.0));
    });
    compare(&[FIRST_FORMAT, &slower], "").fails(1, "a regression");
    let tolerated = compare(&[FIRST_FORMAT, &slower], "--threshold 1000%").ok();
    assert_eq!(tolerated.lines().filter(|row| row.ends_with("  slower")).count(), 1, "{tolerated}");
}

#[test]
fn the_change_is_that_of_the_times_beside_it() {
    let slower = with_samples(FIRST_FORMAT, |samples| {
        samples.iter_mut().zip([2.0, 9.0].repeat(3)).for_each(|(it, by)| scale(it, "seconds", by));
    });
    let elsewhere = edited(&slower, |record| record["machine"]["cpu"] = "Another".into());
    let ran = compare(&[FIRST_FORMAT, &elsewhere], "--format json").fails(1, "machines differ");
    for row in json(&ran.out)["workloads"][0]["rows"].as_array().unwrap() {
        let figure = |run: usize, name: &str| row["results"][run][name].as_f64().unwrap();
        assert_eq!(figure(1, "ratio"), figure(1, "seconds") / figure(0, "seconds"));
    }
}

#[test]
fn a_disturbed_row_gets_no_verdict_and_its_run_is_named_by_its_label() {
    let disturbed = with_samples(NEWEST, |samples| {
        for sample in samples {
            scale(sample, "seconds", 2.0);
            sample["disturbed"] = true.into();
        }
    });
    let disturbed = edited(&disturbed, |record| {
        record["label"] = "@busy".into();
        record["other_work"] = json(r#"{"processors":2,"programs":1,"host":0,"throttling":0}"#);
    });
    let page = compare(&[NEWEST, &disturbed], "--format markdown").fails(3, "| disturbed |").out;
    assert!(page.contains("other work took 50% of the machine during `@busy.`"), "{page}");
    assert!(page.contains("| time of | saved | `@busy` |"), "{page}");
}

#[test]
fn a_slower_clock_is_named_and_is_no_regression_on_one_machine() {
    let at_clock = |clock: f64| {
        with_samples(NEWEST, |samples| {
            for sample in samples {
                scale(sample, "seconds", 1.0 / clock);
                sample["clock_hertz"] = (1e9 * clock).into();
            }
        })
    };
    let [usual, slowed] = [1.0, 0.5].map(at_clock);
    let printed = compare(&[&usual, &slowed], "").fails(3, "-50%  depends on the clock").out;
    assert!(printed.replace('\n', " ").contains("up to 50% slower during saved (1)"), "{printed}");
    let elsewhere = edited(&slowed, |record| record["machine"]["cpu"] = "Another".into());
    compare(&[&usual, &elsewhere], "").fails(1, "a regression");
    compare(&[&usual, &at_clock(-1.0)], "").fails(2, "not a positive number");
}

#[test]
fn rows_that_did_other_work_are_not_judged() {
    for (field, other) in
        [("input_checksum", json("\"0\"")), ("boards", json("20")), ("depth", json("4"))]
    {
        let other = edited(NEWEST, |record| record["workloads"][0][field] = other);
        compare(&[NEWEST, &other], "").fails(3, "other boards");
        compare(&[NEWEST, &other], "--strict").fails(1, "other boards");
    }
}

#[test]
fn other_answers_for_the_same_boards_fail() {
    let with = |checksum: &str| {
        edited(FIRST_FORMAT, |record| {
            record["workloads"][0]["signature"]["checksum"] = checksum.into()
        })
    };
    compare(&[FIRST_FORMAT, &with("0")], "").fails(1, "The answers differ");
    compare(&[FIRST_FORMAT, &with("incomplete")], "").ok();
    compare(&[&with("incomplete"), FIRST_FORMAT, &with("0")], "").fails(1, "boards: 1 and 2");
}

#[test]
fn what_cannot_be_judged_is_said_and_fails_a_strict_comparison() {
    let brief = with_samples(FIRST_FORMAT, |samples| samples.truncate(3));
    let printed =
        compare(&[&brief; 2].map(String::as_str), "").fails(3, "Too few rounds: 3 rows").out;
    assert!(!printed.contains("noisy"), "{printed}");
    assert!(printed.contains("No row could be judged") && !printed.contains("% to "), "{printed}");
    compare(&[&brief, &brief], "--strict").fails(1, "too few rounds");

    let shorter = edited(FIRST_FORMAT, |record| {
        record["workloads"][0]["rows"].as_array_mut().unwrap().remove(0);
    });
    compare(&[FIRST_FORMAT, &shorter], "").ok();
    compare(&[FIRST_FORMAT, &shorter], "--strict").fails(1, "only in the old run");
}

#[test]
fn only_like_scores_are_ranked_together() {
    let better = edited(SECOND_FORMAT, |record| scale(&mut record["score"], "multi", 2.0));
    let unlike = edited(SECOND_FORMAT, |record| record["score"]["engine_version"] = 99.into());
    let files = [SECOND_FORMAT, &unlike, &better];
    let page = compare(&files, "--format markdown").ok();
    let is_ranking = |line: &&str| line.starts_with("### Scores") || line.get(3..5) == Some(": ");
    let ranking = Vec::from_iter(page.lines().filter(is_ranking).map(|line| &line[..3]));
    assert_eq!(ranking, ["###", "| 2", "| 0", "###", "| 1"], "{page}");
    let result = json(&compare(&files, "--format json").ok());
    assert_eq!(result["workloads"][0]["rows"][1]["results"][2]["verdict"], "no change");
    for format in ["text", "markdown"] {
        let page = compare(&[SECOND_FORMAT, &better], &format!("--format {format}")).ok();
        assert!(
            page.lines()
                .next()
                .unwrap()
                .contains("Score: +0% on one thread (1,183 to 1,183), +100% on 2 threads"),
            "{page}"
        );
    }
}

#[test]
fn a_noisy_row_is_not_called_unchanged() {
    let noisy = edited(FIRST_FORMAT, |record| {
        let samples = record["workloads"][0]["rows"][1]["samples"].as_array_mut().unwrap();
        samples
            .iter_mut()
            .zip([0.9, 1.15, 1.2, 1.2, 1.3, 1.5])
            .for_each(|(sample, factor)| scale(sample, "seconds", factor));
    });
    let printed = compare(&[FIRST_FORMAT, &noisy], "").ok().replace('\n', " ");
    assert!(
        printed.matches("too noisy to tell").count() == 1 && printed.contains("about --rounds "),
        "{printed}"
    );
    compare(&[FIRST_FORMAT, &noisy], "--strict").fails(1, "too noisy to tell");
}

#[test]
fn a_program_that_went_from_right_to_wrong_fails() {
    let wrong = edited(FIRST_FORMAT, |record| {
        let row = &mut record["workloads"][0]["rows"][0];
        row["samples"] = json("[]");
        row["unfinished"] =
            json(r#"{"reason": "wrong", "boards_done": 0, "nodes": 0, "seconds": 0.001}"#);
    });
    compare(&[FIRST_FORMAT, &wrong], "").fails(1, "now wrong");
    compare(&[&wrong, FIRST_FORMAT], "").ok();
}

#[test]
fn a_new_result_compares_with_the_first_format() {
    let new = crate::run(
        "bench 2048 --size 4 --count 50 --rounds 6 --threads 2 --keep-disturbed --export-json -",
        "",
    )
    .ok();
    let result = json(&compare(&[FIRST_FORMAT, &new], "--format json").out);
    let rows = result["workloads"][0]["rows"].as_array().unwrap();
    assert!(
        rows.len() == 3 && rows.iter().all(|row| row["results"][1]["ratio"].is_f64()),
        "{result}"
    );
    assert_eq!(result["other_answers"], json("[]"));
}
