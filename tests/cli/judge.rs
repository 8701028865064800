use crate::{Ran, json, run, run_in};
use serde_json::Value;

const MARBLE: &str = include_str!("../programs/marble.cpp");
const TILES: &str = include_str!("../programs/tiles.cpp");
const MOVES: &str = include_str!("../programs/marble_moves.py");

fn judge_text(problem: &str, file: &str, source: &str, flags: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    run_in(folder.path(), &format!("judge {problem} {file} {flags}"), "")
}

fn judge(problem: &str, file: &str, source: &str, flags: &str) -> Value {
    let ran = judge_text(problem, file, source, &format!("--format json {flags}"));
    let report = json(&ran.out);
    assert_eq!(ran.status, i32::from(report["verdict"] != "accepted"));
    report
}

fn rewritten(source: &str, right: &str, wrong: &str) -> String {
    assert!(source.contains(right), "{right}");
    source.replace(right, wrong)
}

#[test]
fn right_programs_are_accepted() {
    // The other tests load the machine, and this one is not about time.
    let flags = "--time-limit 60s";
    assert_eq!(
        judge("13460", "a.cpp", MARBLE, &format!("{flags} --stress 500ms"))["verdict"],
        "accepted"
    );
    assert_eq!(
        judge("12094", "a.cpp", &rewritten(TILES, "DEPTH = 5", "DEPTH = 10"), flags)["verdict"],
        "accepted"
    );
    assert_eq!(judge("15644", "a.py", MOVES, flags)["verdict"], "accepted");
}

#[test]
fn wrong_programs_get_a_small_valid_board_and_their_mistake() {
    let cases = [
        ("13460", "a.cpp", rewritten(MARBLE, "LIMIT = 10", "LIMIT = 11"), Some("11th tilt")),
        ("15653", "a.cpp", MARBLE.into(), Some("left in")),
        (
            "13460",
            "a.cpp",
            rewritten(MARBLE, "red_rolled > blue", "red_rolled < blue"),
            Some("wrong marble"),
        ),
        ("13460", "a.cpp", rewritten(MARBLE, "tilt), 0", "tilt == 7 ? 6 : tilt), 0"), None),
        ("12100", "a.cpp", rewritten(TILES, "open = 0;\n", "open *= 2;\n"), Some("2 2 4")),
        ("12100", "a.cpp", rewritten(TILES, "way < 4", "way < 3"), Some("left out (direction R)")),
        (
            "15644",
            "a.py",
            rewritten(MOVES, "{moves}{letter}", "{letter}{moves[::-1]}"),
            Some("reverse order"),
        ),
    ];
    for (problem, file, source, mistake) in cases {
        let report = judge(problem, file, &source, "");
        let input = report["input"].as_str().unwrap();
        let likely = report["likely_mistake"].as_str();
        assert!(report["verdict"] == "wrong-answer" && input.len() < 60, "{report}");
        assert!(
            likely
                .zip(mistake)
                .map_or(likely == mistake, |(likely, mistake)| likely.contains(mistake)),
            "{report}"
        );
        run(&format!("validate {problem}"), input).ok();
        assert_eq!(report["expected"], run(&format!("solve {problem}"), input).ok());
    }
}

#[test]
fn a_crash_is_shrunk_drawn_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let source = rewritten(
        TILES,
        "search(board, top, DEPTH);",
        "if (n > 6 && board.cell[0][0]) return 3;\n search(board, top, DEPTH);",
    );
    let ran =
        judge_text("12100", "a.cpp", &source, &format!("--save '{}'", folder.path().display()))
            .fails(1, "Runtime error");
    assert!(ran.out.contains("exit status: 3") && ran.out.contains("Why"), "{ran:?}");
    let saved = std::fs::read_to_string(folder.path().join("12100-1.in")).unwrap();
    assert_eq!(saved.replace(['0', ' '], "").split_whitespace().collect::<Vec<_>>(), ["7", "2"]);
}

#[cfg(unix)]
#[test]
fn the_judge_survives_unruly_programs() {
    let cases = [
        ("for (;;);", "time-limit"),
        ("sleep(100);", "time-limit"),
        ("for (;;) puts(\"1\");", "output-limit"),
        ("for (;;) fputs(\"1\", stderr);", "time-limit"),
        (
            "for (;;) { volatile char* p = malloc(1 << 20); for (int i = 0; i < 1 << 20; i += 4096) p[i] = 1; }",
            "memory-limit",
        ),
        ("fwrite(\"\\xff\\0\\x1b[2J\", 1, 6, stdout);", "wrong-answer"),
        ("abort();", "runtime-error"),
        ("not C", "compile-error"),
    ];
    for (body, verdict) in cases {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main() {{ {body} }}"
        );
        let time = if verdict == "time-limit" { "200ms" } else { "30s" };
        assert_eq!(
            judge("13460", "a.c", &source, &format!("--time-limit {time} --memory-limit 64M"))["verdict"],
            verdict,
            "{body}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_descendant_outlives_its_test() {
    let folder = tempfile::tempdir().unwrap();
    run_in(
        folder.path(),
        "judge 13460 --time-limit 300ms -- sh -c 'sleep 100 & echo $! >> children; wait'",
        "",
    )
    .fails(1, "Time limit");
    let children = std::fs::read_to_string(folder.path().join("children")).unwrap();
    let sleeps = |child: &str| {
        std::fs::read(format!("/proc/{child}/cmdline"))
            .is_ok_and(|command| command.starts_with(b"sleep"))
    };
    assert!(children.lines().count() > 0 && !children.lines().any(sleeps));
}

#[test]
fn a_missing_tool_is_an_error_and_no_verdict() {
    let mut command = crate::command(
        env!("CARGO_MANIFEST_DIR").as_ref(),
        "judge 13460 tests/programs/marble.cpp",
    );
    assert_eq!(
        crate::finish(command.env("PATH", "").env_remove("CXX").spawn().unwrap())
            .fails(2, "cannot find a C++ compiler")
            .out,
        ""
    );
    run("judge 13460 -- ./absent", "").fails(2, "cannot run ./absent");
    run("judge 13460 Cargo.toml", "").fails(2, "cannot tell the language");
}
