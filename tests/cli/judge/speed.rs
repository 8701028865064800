//! Slow programs. They spin on their own processor time, which no load on the machine changes.

use super::*;

const SEARCH: &str = "search(board, top, DEPTH);";

/// A solution of 12100 that first spins for so many seconds, given as C++.
fn spinning(seconds: &str) -> String {
    let spin = format!("while (std::clock() < ({seconds}) * CLOCKS_PER_SEC) {{}} {SEARCH}");
    format!("#include <ctime>\n{}", rewritten(TILES, SEARCH, &spin))
}

fn judge(problem: &str, source: &str, flags: &str) -> Value {
    UserFolder::with("a.cpp", source).judge(&format!("{problem} a.cpp {flags}"))
}

#[test]
fn a_wrong_answer_on_a_small_test_comes_before_a_time_out() {
    let wrong_on = |size: u32, slow_on: &str| {
        let source = spinning(&format!("{slow_on} ? 100 : 0"));
        let report = judge(
            "12100",
            &rewritten(&source, r#"\n", best"#, &format!(r#"\n", n == {size} ? 0 : best"#)),
            "--quick --time-limit 300ms",
        );
        assert!(report["verdict"] == "wrong-answer" && report["actual"] == "0\n", "{report}");
        assert_has(&report, "warning", "also too slow");
    };
    wrong_on(1, "n > 10");
    wrong_on(2, "n == 1");
}

#[test]
fn a_wrong_program_that_is_quick_is_not_called_slow() {
    let report = judge("12100", &rewritten(TILES, "DEPTH = 5", "DEPTH = 1"), "--quick");
    assert!(report["verdict"] == "wrong-answer" && report["warning"].is_null(), "{report}");
}

#[test]
fn a_slow_program_is_told_the_cut_that_it_lacks_or_nothing() {
    // Its clock counts the cells that it moves, so it has the same times on every machine.
    let hint = |cuts: &str, prelude: &str| {
        let source = rewritten(TILES, "DEPTH = 5", "DEPTH = 10");
        let source = rewritten(&source, "int n, best;", "int n, best; long work;");
        let counted = "Board next = {}; if ((work += n * n) > 25000000 && n > 5) for (volatile int i = 1; i;);";
        let source = rewritten(&source, "Board next = {};", counted);
        let sums = "int sum = 0, growing = 0;
            for (int i = 0; i < n * n; i++) {
                const int tile = board.cell[i / n][i % n];
                sum += tile, growing += (tile << left) > best ? tile : 0;
            }";
        let best = "best = std::max(best, top);";
        let source = rewritten(&source, best, &format!("{best} {sums}"));
        let source = rewritten(&source, "if (changed)", &format!("if ({cuts})"));
        let source = rewritten(&source, SEARCH, &format!("{prelude} {SEARCH}"));
        // It hangs on the second of these boards, whatever its cuts.
        let hangs = "for (volatile int i = n; i == 2;);";
        let folder =
            UserFolder::with("a.cpp", rewritten(&source, SEARCH, &format!("{hangs} {SEARCH}")));
        let report = folder
            .and("slow.txt", "1\n2\n2\n2 2\n2 2\n")
            .judge("12094 a.cpp --tests slow.txt --time-limit 400ms");
        assert_eq!(report["verdict"], "time-limit");
        assert_has(&report, "reason", "its answers were right so far");
        report["hint"].as_str().unwrap_or("nothing").to_owned()
    };
    let some_sum = "changed && sum >= 2 * best";
    assert!(hint("n > 1", "").contains("skip a move that changes nothing"));
    assert!(hint("changed", "").contains("add up to less than twice the best"));
    assert!(hint(some_sum, "").contains("in the sum of the tiles"));
    assert_eq!(hint("changed && growing >= 2 * best", ""), "nothing");
    assert_eq!(hint("changed", "for (volatile int i = n; i > 10;);"), "nothing");
}

#[test]
fn a_program_near_the_limit_is_warned_and_told_how_near() {
    let folder = UserFolder::with("a.cpp", spinning("0.82")).and("one.txt", "1\n2\n");
    let text = folder.judge_in_words("12100 a.cpp --tests one.txt").ok();
    assert!(
        text.contains("Warning") && text.lines().next().unwrap().contains("% of the limit"),
        "{text}"
    );
}

/// Spins for 0.6 of a limit of 200 ms on 1×1, and for so long on a board that no suite has: the
/// hardest that the hunt knows.
fn slow_where_hunted(seconds: f64) -> String {
    let hardest = include_str!("../../../src/puzzles/tiles/hardest.txt");
    let tiles = hardest.split_whitespace().skip(1).take(20).enumerate();
    let same: Vec<_> = tiles.map(|(col, tile)| format!("board.cell[0][{col}] == {tile}")).collect();
    spinning(&format!("n == 1 ? 0.12 : {} ? {seconds} : 0", same.join(" && ")))
}

#[test]
fn within_half_of_the_limit_slower_boards_are_hunted() {
    let report = judge("12100", &slow_where_hunted(2.0), "--quick --time-limit 200ms");
    assert!(report["verdict"] == "time-limit" && report["passed"] == 120, "{report}");
    let report = judge("12100", &slow_where_hunted(0.0), "--quick --time-limit 200ms");
    assert_accepted(&report);
    assert_has(&report, "note", "found no board over the limit");
}

#[test]
fn a_hunt_that_finds_a_board_over_the_limit_is_a_negative_verdict() {
    let folder = UserFolder::with("a.cpp", slow_where_hunted(1.1));
    let ran = crate::run_in(
        folder.path(),
        "hunt 12100 --against a.cpp --steps 3 --sequential --format json",
        "",
    );
    let result = json(&ran.fails(1, "hunt-against").out);
    assert!(
        result["verdict"] == "time-limit" && result["best"][0]["times_limit"].as_f64() > Some(1.0)
    );
}
