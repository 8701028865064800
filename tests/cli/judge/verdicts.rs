use super::*;
use crate::run;

fn judge(problem: &str, file: &str, source: &str, flags: &str) -> Value {
    Desk::with(file, source).judge(&format!("{problem} {file} {flags}"))
}

#[test]
fn right_programs_are_accepted() {
    let whole = judge("13460", "a.cpp", MARBLE, "--time-limit 60s --stress 500ms");
    assert_accepted(&whole);
    assert!(whole["passed"].as_u64() > Some(900), "{whole}");
    assert!(whole["warning"].is_null() && whole["note"].is_null(), "{whole}");

    let deep = rewritten(TILES, "DEPTH = 5", "DEPTH = 10");
    let quick = judge("12094", "a.cpp", &deep, "--time-limit 60s --quick");
    assert_accepted(&quick);
    assert_eq!(quick["passed"], 120);
    assert_has(&quick, "note", "`tiltbench hunt 12094 --against PROGRAM`");
    assert_accepted(&judge("15644", "a.py", MOVES, "--time-limit 60s --quick"));
}

#[test]
fn wrong_programs_get_a_small_valid_board_and_their_mistake() {
    let eleven = rewritten(MARBLE, "LIMIT = 10", "LIMIT = 11");
    let rotation_kept = rewritten(
        &rewritten(
            TILES,
            "for (int way = 0; way < 4 &&",
            "for (int more = 0, turns = 0; more < 4 &&",
        ),
        "way++) {",
        "more++) { const int ROUND[] = {2, 1, 3, 0}, way = ROUND[(turns + more) % 4];",
    );
    let rotation_kept = rewritten(&rotation_kept, "left - 1);", "left - 1); else turns += more;");
    let cases = [
        ("13460", "a.cpp", eleven, Some("11th tilt")),
        ("15653", "a.c", MARBLE_IN_C.into(), Some("left in")),
        ("13460", "a.c", rewritten(MARBLE_IN_C, "step < 0", "step > 0"), Some("wrong marble")),
        (
            "13460",
            "a.c",
            rewritten(MARBLE_IN_C, "return tilt;", "return tilt == 7 ? 6 : tilt;"),
            None,
        ),
        ("12100", "a.cpp", rewritten(TILES, "open = 0;\n", "open *= 2;\n"), Some("2 2 4")),
        ("12100", "a.cpp", rewritten(TILES, "way < 4", "way < 3"), Some("left out (direction R)")),
        ("12100", "a.cpp", rewritten(TILES, "DEPTH = 5", "DEPTH = 4"), Some("one move too few")),
        ("12100", "a.cpp", rotation_kept, Some("spoils the next ones")),
        (
            "15644",
            "a.py",
            rewritten(MOVES, "{moves}{letter}", "{letter}{moves[::-1]}"),
            Some("reverse order"),
        ),
    ];
    for (problem, file, source, mistake) in cases {
        let report = judge(problem, file, &source, "--quick --time-limit 60s");
        let input = report["input"].as_str().unwrap_or_default();
        assert!(report["verdict"] == "wrong-answer" && input.len() < 80, "{report}");
        assert!(report["hint"].is_null(), "{report}");
        match mistake {
            Some(mistake) => assert_has(&report, "likely_mistake", mistake),
            None => assert!(report["likely_mistake"].is_null(), "{report}"),
        }
        run(&format!("validate {problem}"), input).ok();
        assert_eq!(report["expected"], run(&format!("solve {problem}"), input).ok());
    }
}

#[test]
fn a_second_fault_leaves_the_nearest_mistake_whatever_tests_ran() {
    let source = rewritten(MARBLE_IN_C, "step < 0", "step > 0");
    let desk = Desk::with("a.c", rewritten(&source, "tilt > 10", "tilt > 9"));
    let report = desk.judge("13460 a.c --time-limit 60s --quick --threads 1");
    assert_has(&report, "likely_mistake", "probably");
    assert_has(&report, "likely_mistake", "wrong marble");
    let again = desk.judge("13460 a.c --time-limit 60s --threads 8");
    assert_eq!(report["likely_mistake"], again["likely_mistake"]);
}

#[test]
fn a_heavy_test_comes_early_and_shows_the_need_for_pruning() {
    // On a large board it computes for ever, so it is too slow on any machine.
    let source = rewritten(TILES, "DEPTH = 5", "DEPTH = 10");
    let search = "search(board, top, DEPTH);";
    let source = rewritten(&source, search, &format!("for (volatile int i = n; i > 10;);{search}"));
    let report = judge("12094", "a.cpp", &source, "--time-limit 1s --quick");
    assert!(report["verdict"] == "time-limit" && report["passed"].as_u64() <= Some(12), "{report}");
    assert_has(&report, "reason", "its answers were right so far");
    assert_has(&report, "hint", "needs pruning");
}

#[cfg(unix)]
#[test]
fn a_program_near_the_limit_is_warned() {
    // It goes by its own processor time, which no load changes.
    let spin =
        format!(r#"{READS} while (strstr(text, "ROB") && clock() < 0.82 * CLOCKS_PER_SEC);"#);
    let source = rewritten(MARBLE_IN_C, READS, &spin);
    let desk = Desk::with("a.c", format!("#include <time.h>\n{source}"));
    let text = desk.judge_in_words("13460 a.c --tests two.txt --time-limit 1s").ok();
    assert!(text.contains("Warning") && text.contains("% of the limit"), "{text}");
}

#[test]
fn drawings_fit_the_terminal() {
    let board = run("gen 12100 --seed 1", "").ok();
    let desk = Desk::with("board.txt", board);
    let mut solve = command(desk.path(), "solve 12100 --show board.txt");
    let drawing = finish(solve.env("COLUMNS", "40").spawn().unwrap()).ok();
    assert!(drawing.lines().all(|line| line.chars().count() <= 40), "{drawing}");
    assert!(drawing.contains("start, columns 1-") && drawing.contains("-20"), "{drawing}");
}

#[test]
fn a_crash_is_shrunk_drawn_and_saved() {
    let source = rewritten(
        TILES,
        "search(board, top, DEPTH);",
        "if (n > 6 && board.cell[0][0]) return 3;\n search(board, top, DEPTH);",
    );
    let desk = Desk::with("a.cpp", source);
    let ran = desk.judge_in_words("12100 a.cpp --quick --save kept").fails(1, "Runtime error");
    let status = if cfg!(windows) { "exit code: 3" } else { "exit status: 3" };
    assert!(ran.out.contains(status) && ran.out.contains("Why"), "{ran:?}");
    let saved = desk.read("kept/12100-1.in");
    assert_eq!(saved.replace(['0', ' '], "").split_whitespace().collect::<Vec<_>>(), ["7", "2"]);
}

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
        let flags = format!("--time-limit {time} --memory-limit 64M --quick");
        let report = judge("13460", "a.c", &source, &flags);
        assert!(report["verdict"] == verdict && report["hint"].is_null(), "{body}: {report}");
    }
}
