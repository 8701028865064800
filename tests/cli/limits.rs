use crate::{command, finish, run};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

#[test]
fn bad_flags_are_refused() {
    let cases = [
        ("solve 2048 --threads 0", "from 1 to 1024"),
        ("solve 2048 --threads 100000", "from 1 to 1024"),
        ("solve 2048 --sequential --threads 4", "contradicts"),
        ("solve 2048 --sequential --parallel", "cannot be used with"),
        ("solve 15653 --engine naive", "never end"),
        ("solve 2048 --no-memo --depth unlimited", "never end"),
        ("solve marble --no-memo", "never end"),
        ("solve 13460 --no-prune", "would change nothing"),
        ("solve 13460 --table-size 1M", "only a 2048 solve"),
        ("solve 2048 --table-size 1M --engine naive", "only the fast engine has a table"),
        ("solve 2048 --table-size 1M --depth unlimited", "may forget nothing"),
        ("sweep 13460 --count 1 --no-prune", "would change nothing"),
        ("solve 2048 --memory lots", "such as 512M"),
        ("solve 2048 .", "folder"),
        ("gen 2048 --shard 3/2 --seed 1", "I/N"),
        ("gen 2048 --shard 1/2", "--seed"),
        ("gen 2048 --size 4000000000", "past the limit"),
        ("gen 2048 --size 3x4", "square"),
        ("gen 2048 --max-tile 6", "no power of two"),
        ("gen 2048 --walls 0.5", "for marble"),
        ("gen 12100 --size 21", "up to 20x20"),
        ("gen 13460 --reds 2", "one red"),
        ("gen marble --reds 65 --size 20", "limit of 64"),
        ("gen marble --size 3", "do not fit"),
        ("gen marble --profile dense", "other puzzle"),
        ("hunt marble --exhaustive", "at most 25"),
        ("hunt marble --steps 5 --time-limit 1s", "cannot be used with"),
        ("bench 2048 --count 99999999999999", "memory budget"),
        ("judge marble a.cpp", "possible values"),
    ];
    for (arguments, message) in cases {
        assert_eq!(run(arguments, "").fails(2, message).out, "");
    }
}

#[test]
fn a_budget_that_runs_out_gives_no_answer() {
    let tiles = run("gen 2048 --seed 1", "").ok();
    assert_eq!(
        run("solve 2048 --depth 22 --no-prune --time-limit 100ms", &tiles)
            .fails(3, "the answer is at least")
            .out,
        ""
    );
    assert_eq!(
        run("solve 2048 --depth 9999999 --engine naive --time-limit 100ms", &tiles)
            .fails(3, "at least")
            .out,
        ""
    );
    let crowd = run("gen marble --size 30 --reds 6 --blues 6 --seed 1", "").ok();
    assert_eq!(run("solve 15653 --memory 8M", &crowd).fails(3, "there is no way within").out, "");
    assert_eq!(run("count 15653 --memory 8M", &crowd).fails(3, "memory budget").out, "");
}

#[test]
fn a_board_is_answered_before_the_input_ends() {
    let mut child = command(Path::new("."), "solve 2048 --time-limit 10m").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    for (board, answer) in [
        ("2\n2 2\n0 4\n", "8\n"),
        ("\nnext\n2\n8, 8\n0, 0\n\n", "16\n"),
        ("1\n4\n", "4\n"),
        ("2 4 4 0 0\n\n\n", "8\n"),
    ] {
        stdin.write_all(board.as_bytes()).unwrap();
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        assert_eq!(line, answer);
    }
    drop(stdin);
    assert_eq!(finish(child).status, 0);
}

#[test]
fn a_reader_that_leaves_ends_the_program_quietly() {
    let mut child =
        command(Path::new("."), "gen marble --count 1000000000000 --seed 1").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ran = finish(child);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    finish(command(Path::new("."), "gen marble --seed 1").stdout(full).spawn().unwrap())
        .fails(2, "No space left");
    let ran = run("bench 12100 --count 1 --rounds 1 --export-json /dev/full", "")
        .fails(2, "cannot write /dev/full");
    assert!(ran.out.contains("Signature"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_hunt_prints_its_best() {
    let child = command(Path::new("."), "hunt marble --seed 1 --time-limit 100s").spawn().unwrap();
    crate::let_work(&child, 50);
    crate::signal(&child, "INT");
    run("validate 15653", &finish(child).fails(130, "interrupted").out).ok();
}
