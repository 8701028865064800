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
    for (size, tilts) in [("3x9", "1\n"), ("5", "7\n"), ("6", "17\n")] {
        // `gen` knows them, and must still find a board that has the optimum.
        run(&format!("gen marble --size {size} --seed 1 --answer {tilts}"), "").ok();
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

/// The fewest inner cells in which two square boards differ, however one is turned or mirrored.
fn distance(one: &str, other: &str) -> usize {
    let cells = |board: &str| -> Vec<Vec<String>> {
        let row = |row: &str| match row.starts_with('#') {
            true => row.chars().map(String::from).collect(),
            false => row.split(' ').map(String::from).collect(),
        };
        board.lines().skip(1).map(row).collect()
    };
    let (one, other) = (cells(one), cells(other));
    let side = one.len();
    let turned = |way: usize| {
        let differs = |&cell: &usize| {
            let flip = |at: usize, bit: usize| if way & bit == 0 { at } else { side - 1 - at };
            let (row, col) = (flip(cell / side, 1), flip(cell % side, 2));
            one[cell / side][cell % side]
                != *if way < 4 { &other[row][col] } else { &other[col][row] }
        };
        (0..side * side).filter(differs).count()
    };
    (0..8).map(turned).min().unwrap()
}

fn best_boards(hunt: &str) -> Vec<String> {
    let result = json(&run(&format!("hunt {hunt} --seed 1 --format json"), "").ok());
    let best = result["best"].as_array().unwrap();
    best.iter().map(|found| found["board"].as_str().unwrap().into()).collect()
}

#[test]
fn hunted_boards_differ_or_the_hunt_says_that_it_found_fewer() {
    for (hunt, least) in [("marble --steps 30000", 7), ("12100 --size 10 --steps 1500", 10)] {
        let boards = best_boards(&format!("{hunt} --top 12"));
        assert_eq!(boards.len(), 12);
        for (at, one) in boards.iter().enumerate() {
            assert!(
                boards[..at].iter().all(|other| distance(one, other) >= least),
                "{hunt}\n{one}"
            );
        }
    }
    let ran = run("hunt marble --size 3x5 --exhaustive --top 5", "");
    assert!(ran.status == 0 && ran.err.contains("found only 1 of 5 boards"), "{ran:?}");
}

#[test]
fn a_problem_with_a_limit_is_hunted_within_it() {
    let result = json(&run("hunt 13460 --steps 8000 --top 5 --seed 1 --format json", "").ok());
    for found in result["best"].as_array().unwrap() {
        let board = found["board"].as_str().unwrap();
        assert_eq!(run("solve 15653", board).ok(), "10\n");
        let levels = run("count 13460", board).ok();
        let states: u64 = levels.split_whitespace().map(|it| it.parse::<u64>().unwrap()).sum();
        assert!(found["score"] == states && states > 150, "{found}");
    }
    let longest =
        |hunt| run("solve 15653", &best_boards(hunt)[0]).ok().trim().parse::<u64>().unwrap();
    assert_eq!(longest("13459 --objective tilts --steps 3000"), 10);
    assert!(longest("15653 --steps 3000") > 20);
    run("hunt 13460 --size 5 --exhaustive", "").fails(3, "no board that takes all 10 tilts");
}

#[test]
fn a_hunt_and_a_sweep_write_their_boards_as_tests() {
    for (search, layout, input, answer) in [
        ("hunt 15644 --steps 50000", "oj", "out/03.in", "out/03.out"),
        ("sweep 15644 --count 500", "polygon", "out/03", "out/03.a"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &str| run_in(folder.path(), arguments, "");
        let writing = format!("{search} --top 3 --seed 1 --out out --layout {layout}");
        let printed = run(&writing).ok();
        assert!(printed.ends_with(&fs::read_to_string(folder.path().join(input)).unwrap()));
        run(&format!("check 15644 {input} {answer}")).ok();
        assert_eq!(run(&writing).fails(2, "add --force").out, "");
        run(&format!("{writing} --force")).ok();
    }
}

/// The fixtures are of version 0.3, whose engine counted other nodes. The hunt's scores were then
/// halved, since the textbook's counts have stayed the same.
#[test]
fn a_resumed_run_scores_its_kept_boards_again() {
    for (whole, fixture) in [
        (
            "sweep 12100 --size 4 --count 20 --seed 1 --top 20",
            include_str!("../saved/checkpoint-v1-sweep-2048.json"),
        ),
        (
            "hunt 12100 --size 5 --steps 500 --seed 1",
            include_str!("../saved/checkpoint-v1-hunt-2048.json"),
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("state"), fixture).unwrap();
        let whole = format!("{whole} --format json");
        let resumed = run_in(folder.path(), &format!("{whole} --checkpoint state"), "");
        assert!(resumed.err.contains("resuming after"), "{resumed:?}");
        assert_eq!(resumed.ok(), run(&whole, "").ok());
    }
}

#[test]
fn a_hunt_that_began_with_no_limit_on_tilts_is_resumed_so() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("state"), include_str!("../saved/checkpoint-v1-hunt-13460.json"))
        .unwrap();
    let resumed = run_in(folder.path(), "hunt 13460 --steps 3000 --seed 1 --checkpoint state", "");
    assert_eq!(resumed.ok(), run("hunt 15653 --steps 3000 --seed 1", "").ok());
}
