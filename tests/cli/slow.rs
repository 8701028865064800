use crate::{json, run, run_in};
use std::fs;

/// Burns a quarter of a millisecond of processor time, however busy the machine, for each 64.
const SLOW_SPOT: &str = "
    long spot = 0;
    for (auto& row : board.cell) spot += std::count(row, row + 20, 64);
    while (std::clock() < spot * CLOCKS_PER_SEC / 4000) {}
    search(board, top, DEPTH);";

/// A folder with `solution.cpp`, which solves 12100 but for one replaced line.
fn solution_with(old: &str, new: &str) -> tempfile::TempDir {
    let source = include_str!("../programs/tiles.cpp");
    assert!(source.contains(old));
    let folder = tempfile::tempdir().unwrap();
    let source = format!("#include <ctime>\n{}", source.replace(old, new));
    fs::write(folder.path().join("solution.cpp"), source).unwrap();
    folder
}

#[test]
fn a_program_s_own_slow_spot_is_found_and_its_figures_agree() {
    let folder = solution_with("search(board, top, DEPTH);", SLOW_SPOT);
    let hunt = "hunt 12100 --against solution.cpp --steps 60 --seed 1 --top 2 --format json";
    let result = json(&run_in(folder.path(), hunt, "").ok());
    assert_eq!(result["kind"], "hunt-against");
    assert_eq!(result["format_version"], 1);
    assert_eq!(result["best"].as_array().unwrap().len(), 2);

    let slowest = &result["best"][0];
    let board = slowest["board"].as_str().unwrap();
    run("validate 12100 --single", board).ok();
    let spot = board.split_whitespace().filter(|&tile| tile == "64").count();
    assert!(spot >= 3 * 36, "{board}");
    let seconds = slowest["seconds"].as_f64().unwrap();
    assert!(seconds >= 0.9 * spot as f64 / 4000.0, "{slowest}");
    assert_eq!(slowest["times_limit"], seconds);
    assert_eq!(
        slowest["times_random"],
        seconds / result["random"]["mean_seconds"].as_f64().unwrap()
    );
}

#[test]
fn a_command_s_boards_go_to_standard_output_and_their_times_do_not() {
    let against = format!("--against \"'{}' solve 15644\"", crate::program().replace('\\', "/"));
    let ran = run(&format!("hunt 15644 {against} --size 5x7 --steps 20 --top 3"), "");
    assert!(ran.err.contains("3: ") && ran.err.contains("times a random board"), "{ran:?}");
    let boards = ran.ok();
    assert_eq!(boards.matches("5 7\n").count(), 3);
    assert!(run("validate 15644", &boards).ok().contains("3 boards"));
}

#[test]
fn a_wrong_answer_ends_the_hunt_with_a_shrunk_board() {
    let folder = solution_with("DEPTH = 5", "DEPTH = 1");
    let hunt = "hunt 12100 --against solution.cpp --steps 100 --seed 1 --size 8 --format json";
    let report = json(&run_in(folder.path(), hunt, "").fails(1, "wrong-answer").out);
    let input = report["input"].as_str().unwrap();
    assert!(input.lines().count() < 9, "{input}");
    assert_eq!(report["expected"], run("solve 12100", input).ok());
}

#[test]
fn flags_that_mean_nothing_for_a_program_are_refused() {
    for flag in [
        "--objective nodes",
        "--exhaustive",
        "--shard 0/2",
        "--checkpoint file",
        "--depth 3",
        "--engine naive",
        "--memory 1G",
    ] {
        run(&format!("hunt 12100 --against cat {flag}"), "").fails(2, "cannot be used with");
    }
    run("hunt 2048 --against cat", "").fails(2, "needs a problem's number");
    run("hunt 13460 --against cat --reds 2", "").fails(2, "only one red marble");
    run("hunt 12100 --against missing.cpp", "").fails(2, "missing.cpp");
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_slowest_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("echo >>runs; exec '{}' solve 13460", crate::program());
    fs::write(folder.path().join("solution.sh"), script).unwrap();
    let hunt = "hunt 13460 --against 'sh solution.sh' --time-limit 1h --sequential --format json";
    let child = crate::command(folder.path(), hunt).spawn().unwrap();
    crate::eventually(|| fs::read(folder.path().join("runs")).is_ok_and(|runs| runs.len() > 3));
    crate::signal(&child, "INT");
    let result = json(&crate::finish(child).fails(130, "interrupted").out);
    assert_eq!(result["complete"], false);
    run("validate 13460 --single", result["best"][0]["board"].as_str().unwrap()).ok();
}
