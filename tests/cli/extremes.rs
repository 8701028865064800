//! Every command that reads boards, with every flag of its output, on boards of the most extreme
//! shapes. The budgets must hold while it reads, searches and prints. `budgets` has the commands
//! that make their own boards.

use crate::budgets::run_watched;
use crate::{json, run};
use std::fs;

const PLAY: &str = "--play";
const OUTPUTS: [(&str, &[&str]); 2] = [
    ("solve", &["", "--moves --stats --partial", "--show --trace trace.json", PLAY]),
    ("count", &["--partial --trace trace.json", "--summary", "--checkpoint saved"]),
];

/// One corridor that turns at every second cell. Its way has about a third as many moves as the
/// board has cells.
fn longest_way(size: usize) -> String {
    let mut rows = vec![vec![b'#'; size]; size];
    let (mut row, mut col, mut is_eastward) = (1, 1, true);
    for top in (1..size - 2).step_by(3) {
        (row..top).for_each(|row| rows[row][col] = b'.');
        row = top;
        for step in 0..size - 2 {
            col = if is_eastward { 1 + step } else { size - 2 - step };
            rows[row][col] = b'.';
            if step % 2 == 1 && step + 4 < size {
                row = 2 * top + 1 - row;
                rows[row][col] = b'.';
            }
        }
        is_eastward = !is_eastward;
    }
    (rows[1][1], rows[row][col]) = (b'R', b'O');
    format!("{size} {size}\n{}\n", String::from_utf8(rows.join(&b'\n')).unwrap())
}

fn assert_budgets_hold(puzzle: &str, boards: &str, memory_mib: u64) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("boards"), boards).unwrap();
    let play = format!("{PLAY} {}", "LURD".repeat(20_000));
    for (verb, outputs) in OUTPUTS {
        for (flags, format) in outputs.iter().flat_map(|it| [(it, "text"), (it, "json")]) {
            let case = format!("{verb} {puzzle} boards --format {format} {flags}");
            let arguments = case.replace(PLAY, &play) + " --threads 2 --time-limit 600ms";
            let (ran, peak_mib, busiest) = run_watched(folder.path(), &arguments, memory_mib);
            let says_why = ran.status == 3 && ran.err.contains("ran out")
                || ran.status == 2 && ran.err.contains("take one board");
            assert!(ran.status == 0 || says_why, "{case}: {ran:?}");
            assert!(peak_mib <= memory_mib, "{case}: {peak_mib} MiB");
            // A busy machine only lowers this. `--partial` has half a second past the limit.
            assert!(busiest <= 200, "{case}: a thread worked for {busiest}0 ms");
        }
    }
}

#[test]
fn the_longest_way() {
    assert_budgets_hold("marble", &longest_way(200), 24);
}

#[test]
fn the_largest_boards() {
    let board = run("gen marble --size 1024 --walls 0.6 --seed 1", "").ok();
    assert_budgets_hold("marble", &board.repeat(40), 48);
}

#[test]
fn the_most_marbles() {
    let board = run("gen marble --size 100 --reds 32 --blues 32 --seed 1", "").ok();
    assert_budgets_hold("marble", &board, 24);
}

#[test]
fn the_greatest_depth() {
    assert_budgets_hold("2048 --depth 2000", &run("gen 2048 --size 256 --seed 1", "").ok(), 64);
}

#[test]
fn the_most_boards() {
    assert_budgets_hold("2048", &"2\n2 2\n0 4\n".repeat(500_000), 24);
}

#[test]
fn no_flag_of_the_output_is_left_out() {
    for (verb, outputs) in OUTPUTS {
        let help = run(&format!("{verb} --help"), "").ok();
        let options = help.split_once("\nOptions:").unwrap().1.split_once("\nSearch:").unwrap().0;
        let flags = Vec::from_iter(options.lines().filter_map(|it| it.trim().strip_prefix("--")));
        assert!(flags.len() > 3, "{help}");
        for flag in flags.iter().map(|flag| flag.split(' ').next().unwrap()) {
            let is_crossed = outputs.join(" ").contains(&format!("--{flag}"));
            assert!(is_crossed || ["format", "mpi"].contains(&flag), "{verb} --{flag}");
        }
    }
}

/// With no time limit, these reach the work that follows the search.
#[test]
fn a_long_way_is_retraced_and_printed_within_the_memory() {
    let folder = tempfile::tempdir().unwrap();
    let board = longest_way(512);
    fs::write(folder.path().join("board"), &board).unwrap();
    let summary = json(&run("count marble --summary --format json", &board).ok());
    assert!(summary["farthest"]["moves"].as_str().unwrap().len() > 80_000);
    for flags in ["solve --moves", "count --summary", "count --summary --checkpoint saved"] {
        let arguments = format!("{flags} marble board --format json --sequential");
        let (ran, peak_mib, busiest) = run_watched(folder.path(), &arguments, 28);
        assert!(ran.status == 0 || ran.err.contains("memory budget"), "{flags}: {ran:?}");
        // Cells times moves would take minutes.
        assert!(peak_mib <= 28 && busiest < 2000, "{flags}: {peak_mib} MiB, {busiest}0 ms");
    }
}

#[test]
fn the_largest_pasted_boards_are_read_within_the_budgets() {
    let board = run("gen marble --size 1024 --walls 0.6 --seed 1", "").ok();
    let rows = || board.lines().skip(1);
    let cells = |row: &str| Vec::from_iter(row.chars().map(String::from));
    let lists = Vec::from_iter(rows().map(cells));
    let forms = [
        format!("{lists:?}").replace(' ', "").replace('"', ""),
        format!("{lists:?}").replace("], ", "],\n"),
        String::from_iter(lists.iter().map(|row| row.join(&" ".repeat(12)) + "\n")),
        board.replace('\n', &"\n".repeat(120)),
        board.replace('\n', " "),
        format!("{}\n", "a note, ".repeat(500_000)).repeat(3) + &board,
    ];
    let folder = tempfile::tempdir().unwrap();
    for (number, form) in forms.iter().enumerate() {
        fs::write(folder.path().join("board"), form).unwrap();
        for memory_mib in [20, 160] {
            let solve = "solve marble --depth 1 --threads 8 board";
            let (ran, peak_mib, busiest) = run_watched(folder.path(), solve, memory_mib);
            let ran_out = memory_mib == 20 && ran.status == 3 && ran.err.contains("memory budget");
            assert!(ran.status == 0 || ran_out, "form {number}: {ran:?}");
            // Reading it again after each block would take several times as long.
            assert!(
                peak_mib <= memory_mib && busiest < 600,
                "form {number}: {peak_mib}, {busiest}"
            );
        }
    }
}

#[test]
fn a_drawing_that_the_time_limit_cuts_short_ends_with_a_whole_board() {
    let board = longest_way(300);
    let moves = "RL".repeat(50_000);
    let ran = run(&format!("solve marble --play {moves} --format json --time-limit 200ms"), &board);
    let result = json(&ran.fails(3, "the time limit ran out").out);
    assert!(result["truncated"] == true && result["boards"][0] == board);
}
