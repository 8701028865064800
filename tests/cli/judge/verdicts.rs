use super::*;
use crate::run;

fn judge(problem: &str, file: &str, source: &str, flags: &str) -> Value {
    UserFolder::with(file, source).judge(&format!("{problem} {file} {flags}"))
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
        assert!(report["verdict"] == "wrong-answer" && input.len() < 90, "{report}");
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
    let folder =
        UserFolder::with("a.c", rewritten(&source, "return tilt;", "return tilt == 7 ? 6 : tilt;"));
    let report = folder.judge("13460 a.c --time-limit 60s --quick --threads 1");
    assert_has(&report, "likely_mistake", "probably");
    assert_has(&report, "likely_mistake", "wrong marble");
    let again = folder.judge("13460 a.c --time-limit 60s --threads 8");
    assert_eq!(report["likely_mistake"], again["likely_mistake"]);
}

#[test]
fn a_limit_that_is_tested_too_late_is_caught_in_any_order_of_directions() {
    // With no visited set, only a search whose very first way of 11 tilts wins shows the fault.
    let source = rewritten(MARBLE, "!seen[red][blue]", "red != from_red || blue != from_blue");
    let source = rewritten(&source, "if (tilt > LIMIT) break;", "");

    let source = rewritten(
        &source,
        "if (red != from_red || blue != from_blue) seen",
        "if (red == from_red && blue == from_blue) continue;
         if (tilt > LIMIT) return puts(\"-1\"), 0;
         seen",
    );
    for order in ["-10, 10, -1, 1", "1, -10, -1, 10", "10, -1, 1, -10"] {
        let source = rewritten(&source, "-10, 10, -1, 1", order);
        let report = judge("13460", "a.cpp", &source, "--quick --time-limit 60s");
        assert!(report["actual"] == "11\n" && report["expected"] == "-1\n", "{report}");
        assert_has(&report, "likely_mistake", "11th tilt");
    }
}

#[test]
fn a_mistake_is_named_in_a_depth_first_search_that_skips_the_last_axis() {
    let source = r#"#include <stdio.h>
        char grid[160]; int best = 11;
        int roll(int at, int step) { while (grid[at] != 'O' && grid[at + step] != '#') at += step; return at; }
        void search(int red, int blue, int last, int tilts) {
            for (int way = 0; way < 4 && tilts < best; way++) {
                int step = (int[]){1, 16, -1, -16}[way], r = roll(red, step), b = roll(blue, step);
                if (way % 2 == last) continue;
                if (grid[b] == 'O') continue;
                if (grid[r] == 'O') { best = tilts; return; }
                if (r == b) *((red < blue) == (step > 0) ? &r : &b) -= step;
                search(r, b, way % 2, tilts + 1);
            }
        }
        int main() {
            int rows, red, blue; scanf("%d %*d", &rows);
            for (int row = 0; row < rows; row++) scanf("%s", grid + 16 * row);
            for (int at = 0; at < 160; at++) grid[at] == 'R' ? red = at : grid[at] == 'B' ? blue = at : 0;
            search(red, blue, 2, 1);
            printf("%d\n", best > 10 ? -1 : best);
        }"#;
    let flags = "--quick --time-limit 60s";
    assert_accepted(&judge("13460", "a.c", source, flags));
    for (right, wrong, mistake) in [
        ("'O') continue", "'O') break", "remaining directions"),
        ("if (r == b)", "if (0)", "same cell"),
        ("'O'", "'0'", "one answer to everything: it printed -1"),
    ] {
        let report = judge("13460", "a.c", &rewritten(source, right, wrong), flags);
        assert_has(&report, "likely_mistake", mistake);
    }
}

#[test]
fn a_mistake_that_does_not_predict_new_boards_is_not_named() {
    // It has the mistake on exactly the boards from which a mistake is guessed.
    let quick = include_str!("../../../src/puzzles/marble/suites/13460-quick.txt");
    let source = format!(r#"static const char *QUICK = R"({quick})";{MARBLE_IN_C}"#);
    let source = rewritten(&source, "tilt > 10", "tilt > (strstr(QUICK, input) ? 9 : 10)");
    let report = judge("13460", "a.cpp", &source, "--quick --time-limit 60s");
    assert!(report["verdict"] == "wrong-answer" && report["likely_mistake"].is_null(), "{report}");
    let always = rewritten(MARBLE_IN_C, "tilt > 10", "tilt > 9");
    assert_has(
        &judge("13460", "a.c", &always, "--quick --time-limit 60s"),
        "likely_mistake",
        "only 9",
    );
}

#[test]
fn drawings_fit_the_terminal() {
    let board = run("gen 12100 --seed 1", "").ok();
    let folder = UserFolder::with("board.txt", board);
    let mut solve = command(folder.path(), "solve 12100 --show board.txt");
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
    let folder = UserFolder::with("a.cpp", source);
    let ran = folder.judge_in_words("12100 a.cpp --quick --save kept").fails(1, "Runtime error");
    let status = if cfg!(windows) { "exit code: 3" } else { "exit status: 3" };
    assert!(ran.out.contains(status) && ran.out.contains("Why"), "{ran:?}");
    let saved = folder.read("kept/12100-1.in");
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
