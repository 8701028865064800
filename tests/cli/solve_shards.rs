use crate::stopping::replayed;
use crate::{json, run, run_in};
use std::fs;

const SOLVE: &str = "solve 2048 --depth 11";

fn board() -> String {
    run("gen 2048 --size 10 --seed 1", "").ok()
}

/// A folder with the results of three shards, in the files 0, 1 and 2.
fn shards(flags: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..3 {
        let result =
            run(&format!("{SOLVE} {flags} --shard {index}/3 --format json"), &board()).ok();
        assert_eq!(json(&result).get("answer"), None);
        fs::write(folder.path().join(index.to_string()), result).unwrap();
    }
    folder
}

#[test]
fn merged_shards_print_what_one_machine_does() {
    let answer = run(SOLVE, &board()).ok();
    let floor = format!("--at-least {answer}");
    for (moves, floor) in [("", ""), ("--moves", ""), ("", &floor), ("--moves", &floor)] {
        let one = run(&format!("{SOLVE} {moves}"), &board()).ok();
        let folder = shards(&format!("{moves} {floor}"));
        assert_eq!(run_in(folder.path(), "merge 2 0 1", "").ok(), one);
        assert_eq!(run(&format!("{SOLVE} {moves} {floor}"), &board()).ok(), one);
        let merged = run_in(folder.path(), "merge 0 1 2 --format json", "").ok();
        assert_eq!(json(&merged)["answer"], replayed(&board(), &json(&merged)["way"], 11));
        assert_eq!(run("merge -", &merged).ok(), one);
    }
}

#[test]
fn merge_takes_no_tile_on_trust() {
    let answer: u64 = run(SOLVE, &board()).ok().trim().parse().unwrap();
    let too_high = format!("--at-least {}", 2 * answer);
    assert_eq!(run_in(shards(&too_high).path(), "merge 0 1 2", "").fails(2, "is wrong").out, "");
    run(&format!("{SOLVE} {too_high}"), &board()).fails(2, "is wrong");

    let folder = shards("");
    let merge_with = |last: &str| run_in(folder.path(), "merge 0 1 -", last);
    let mut edited = json(&fs::read_to_string(folder.path().join("2")).unwrap());
    edited["tile"] = (2 * answer).into();
    merge_with(&edited.to_string()).fails(2, "its moves do not make its tile");
    let last = "--shard 2/3 --format json";
    merge_with(&run(&format!("{SOLVE} {last}"), "1\n2\n").ok()).fails(2, "differ in board");
    merge_with(&run(&format!("solve 2048 {last}"), &board()).ok()).fails(2, "differ in depth");
    run_in(folder.path(), "merge 0 2", "").fails(2, "shard 1/3 is missing");
}

#[test]
fn what_cannot_be_sharded_is_refused() {
    run("solve marble --shard 0/2", "").fails(2, "are for 2048");
    run("solve 2048 --shard 0/2", &board().repeat(2)).fails(2, "take one board");
    run("solve 2048 --at-least 12", "").fails(2, "power of two");
    run("solve 2048 --shard 0/2 --at-least 1048576", &board()).fails(2, "is wrong");
}

#[test]
fn shards_of_the_first_format_still_merge() {
    let merged = run("merge tests/saved/solve-v1-0.json tests/saved/solve-v1-1.json", "").ok();
    assert_eq!(merged, run(&format!("{SOLVE} --moves"), &board()).ok());
}
