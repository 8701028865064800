use crate::{json, run, run_in};
use std::collections::BTreeMap;
use std::fs;

#[test]
fn a_sweep_counts_what_gen_and_solve_give() {
    for (puzzle, flags) in [
        ("15653", "--count 3000 --walls 0.3"),
        ("13459", "--count 500"),
        ("12100", "--count 300 --size 5 --profile runs"),
    ] {
        let boards = run(&format!("gen {puzzle} {flags} --seed 5"), "").ok();
        let answers: Vec<_> =
            run(&format!("solve {puzzle}"), &boards).ok().lines().map(String::from).collect();
        let mut expected = BTreeMap::<&str, u64>::new();
        answers.iter().for_each(|answer| *expected.entry(answer).or_default() += 1);
        let sweep = json(
            &run(&format!("sweep {puzzle} {flags} --seed 5 --threads 3 --format json"), "").ok(),
        );
        assert_eq!(
            (&sweep["answers"], sweep["boards"].as_u64()),
            (&serde_json::json!(expected), Some(answers.len() as u64))
        );
        let hardest = &sweep["hardest"][0];
        assert_eq!(
            hardest["answer"].to_string(),
            answers[hardest["index"].as_u64().unwrap() as usize]
        );
    }
}

#[test]
fn merged_shards_equal_the_whole_and_faulty_ones_are_named() {
    for whole in [
        "sweep 12094 --size 7 --count 200",
        "hunt marble --size 7 --steps 80000 --top 3",
        "hunt marble --size 5x6 --exhaustive --top 9",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let shard = |flags: &str| run(&format!("{whole} --format json {flags}"), "").ok();
        let save = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        (0..3).for_each(|index| {
            save(&index.to_string(), &shard(&format!("--seed 1 --shard {index}/3 --sequential")))
        });
        let merge =
            |files: &str| run_in(folder.path(), &format!("merge {files} --format json"), "");
        assert_eq!(merge("2 0 1").ok(), shard("--seed 1 --threads 3"));

        merge("0 2").fails(2, "shard 1/3 is missing");
        merge("0 1 2 1").fails(2, "shard 1/3 is repeated");
        save("cut", &shard("--seed 1 --shard 2/3")[..300]);
        merge("0 1 cut").fails(2, "cut is truncated");
        let last = fs::read_to_string(folder.path().join("2")).unwrap();
        fs::write(folder.path().join("marked"), last.replace("\"board\":\"", "\"board\":\"<b>"))
            .unwrap();
        merge("0 1 marked").fails(2, "one of its boards is no board");
        save(
            "other",
            &shard("--seed 1 --shard 2/3")
                .replace("\"seed\":", "\"seed\":1")
                .replace("seed\":10", "seed\":9"),
        );
        merge("0 1 other").fails(2, "differ in seed");
    }
}

#[test]
fn merge_takes_no_hunts_word_for_its_scores() {
    let hunt =
        |flags: &str| json(&run(&format!("hunt marble --size 5 --format json {flags}"), "").ok());
    let merge = |result: &serde_json::Value| run("merge -", &result.to_string());
    for flags in ["--steps 500 --seed 1", "--exhaustive"] {
        let mut result = hunt(flags);
        assert_eq!(result["plan"]["version"], env!("CARGO_PKG_VERSION"));
        merge(&result).ok();
        result["best"][0]["score"] = 999.into();
        merge(&result).fails(2, "does not have its score");
    }
    let mut short = hunt("--steps 500 --seed 1");
    short["plan"]["exhaustive"] = true.into();
    merge(&short).fails(2, "do not add up");
}

#[test]
fn a_shard_without_work_says_so() {
    let ran = run("hunt marble --steps 100000 --seed 1 --shard 9/16", "");
    assert!(ran.err.contains("only the first 5 of its 16 shards have work"), "{ran:?}");
}

#[test]
fn shards_of_the_first_format_still_merge() {
    let merge = |kind: &str| {
        json(
            &run(
                &format!(
                    "merge tests/saved/{kind}-v1-0.json tests/saved/{kind}-v1-1.json --format json"
                ),
                "",
            )
            .ok(),
        )
    };
    assert_eq!(
        merge("sweep")["answers"],
        json(&run("sweep 15653 --count 1000 --seed 1 --format json", "").ok())["answers"]
    );
    assert_eq!(
        (merge("hunt")["boards"].as_u64(), merge("hunt")["best"].as_array().unwrap().len()),
        (Some(30000), 2)
    );
}

#[test]
fn the_exhaustive_hunt_proves_the_known_optima() {
    for (size, tilts) in [(5, "7\n"), (6, "17\n")] {
        assert_eq!(
            run("solve 15653", &run(&format!("hunt marble --size {size} --exhaustive"), "").ok())
                .ok(),
            tilts
        );
    }
}

#[test]
fn hunted_boards_have_their_scores_best_first() {
    type Measure = fn(&str) -> u64;
    let measures: [(&str, &str, Measure); 3] = [
        ("marble --size 6x8 --reds 2 --steps 2000", "solve 15653", |out| {
            out.trim().parse().unwrap()
        }),
        ("marble --size 7 --objective states --steps 5000", "count 15653", |out| {
            out.split_whitespace().map(|level| level.parse::<u64>().unwrap()).sum()
        }),
        ("2048 --objective moves --steps 300", "solve 2048 --depth unlimited --moves", |out| {
            out.lines().nth(1).unwrap().len() as u64
        }),
    ];
    for (hunt, check, measure) in measures {
        let result = json(&run(&format!("hunt {hunt} --seed 1 --top 3 --format json"), "").ok());
        let best = result["best"].as_array().unwrap();
        let scores: Vec<_> = best
            .iter()
            .map(|found| measure(&run(check, found["board"].as_str().unwrap()).ok()))
            .collect();
        assert!(
            scores.len() == 3 && scores.is_sorted_by(|a, b| a >= b) && scores[2] > 10,
            "{hunt}: {scores:?}"
        );
        assert!(best.iter().zip(scores).all(|(found, score)| found["score"] == score));
    }
    run("validate 12100", &run("hunt 12100 --time-limit 1s --seed 1", "").ok()).ok();
}
