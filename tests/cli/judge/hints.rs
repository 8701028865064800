//! Trouble outside the algorithm gets its hint, and what only looks like it gets none.

use super::*;

const QUICK: &str = "--quick --time-limit 60s";

fn judge_c(source: impl AsRef<[u8]>) -> Value {
    UserFolder::with("a.c", source).judge(&format!("13460 a.c {QUICK}"))
}

fn after(statements: &str) -> String {
    rewritten(MARBLE_IN_C, READS, &format!("\n{statements}\n{READS}"))
}

#[track_caller]
fn assert_no_hint(report: &Value, verdict: &str) {
    assert!(report["verdict"] == verdict && report["hint"].is_null(), "{report}");
}

#[test]
fn a_file_in_place_of_a_stream_is_named() {
    let input = r#"freopen("cases/sample", "r", stdin);"#;
    let output = r#"freopen("result.txt", "w", stdout);"#;
    assert_has(&judge_c(after(input)), "hint", "opens cases/sample, but must read standard input");
    let absolute = r#"freopen("/no/such/input.txt", "r", stdin);"#;
    assert_has(&judge_c(after(absolute)), "hint", "opens /no/such/input.txt");

    let folder = UserFolder::with("a.c", after(output)).and("result.txt", "the user's own");
    let ran = folder.judge_in_words(&format!("13460 a.c {QUICK}")).fails(1, "answer to result.txt");
    assert!(!ran.out.contains("Why"), "{ran:?}");
    assert_eq!(folder.read("result.txt"), "the user's own");

    let folder =
        UserFolder::with("a.py", format!("import sys\nsys.stdin = open('in.txt')\n{MOVES}"));
    assert_has(&folder.judge(&format!("15644 a.py {QUICK}")), "hint", "opens in.txt");
    let folder = folder.and("in.txt", "3 5\n#####\n#ROB#\n#####\n");
    let python = if cfg!(windows) { "python" } else { "python3" };
    assert_has(&folder.judge(&format!("15644 {QUICK} -- {python} a.py")), "hint", "opens in.txt");
}

#[test]
fn a_file_that_is_only_for_use_at_home_is_not_blamed() {
    let if_there = r#"if (fopen("input.txt", "r")) freopen("input.txt", "r", stdin);"#;
    let folder =
        UserFolder::with("a.c", after(if_there)).and("input.txt", "3 5\n#####\n#ROB#\n#####\n");
    assert_accepted(&folder.judge("13460 a.c --tests two.txt --time-limit 60s"));

    let guarded = "#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif";
    assert_no_hint(&judge_c(after(&format!("{guarded}\nreturn 3;"))), "runtime-error");
    assert_no_hint(&judge_c(after(guarded).replace("tilt > 10", "tilt > 9")), "wrong-answer");
}

#[test]
fn extra_text_is_blamed_only_if_the_answers_are_right() {
    let printing = |statements: &str| rewritten(MARBLE_IN_C, PRINTS, statements);
    let labelled = printing(r##"printf("#1 answer=%d\n", solve(text));"##);
    assert_has(&judge_c(&labelled), "hint", "extra text");
    assert_has(&judge_c(printing(&format!("{PRINTS} puts(text);"))), "hint", "extra text");
    assert_no_hint(&judge_c(labelled.replace("tilt > 10", "tilt > 9")), "wrong-answer");
    let every_number = r#"puts("-1 1 2 3 4 5 6 7 8 9 10");"#;
    assert_no_hint(&judge_c(printing(every_number)), "wrong-answer");
}

#[test]
fn judge_and_check_both_name_a_byte_order_mark() {
    let report =
        judge_c(rewritten(MARBLE_IN_C, PRINTS, &format!(r#"printf("\357\273\277"); {PRINTS}"#)));
    assert_eq!(report["verdict"], "wrong-answer");
    assert_has(&report, "hint", "byte order mark");
    let folder = UserFolder::with("board", report["input"].as_str().unwrap());
    crate::run_in(folder.path(), "check 13460 board -", report["actual"].as_str().unwrap())
        .fails(1, "byte order mark");
}

#[test]
fn a_failure_that_does_not_repeat_is_called_so() {
    let first_run_only = r#"if (!fopen("ran", "r") && fopen("ran", "w")) return printf("77"), 0;"#;
    let report = judge_c(after(first_run_only));
    assert!(report["verdict"] == "wrong-answer" && report["actual"] == "77", "{report}");
    assert_has(&report, "hint", "does not repeat");
}

#[test]
fn faults_of_the_text_are_blamed_only_if_they_are_the_cause() {
    let pasted = rewritten(MARBLE_IN_C, "    return -1;", "\u{a0}\u{a0}return\u{a0}-1;");
    assert_has(&judge_c(pasted), "hint", "no-break spaces");
    // Every compiler for Windows has this function.
    if !cfg!(windows) {
        let secure = rewritten(MARBLE_IN_C, READS, r#"scanf_s("%s", text, 200);"#);
        assert_has(&judge_c(secure), "hint", "use scanf in its place");
    }

    let python =
        |source: &[u8]| UserFolder::with("a.py", source).judge(&format!("13460 a.py {QUICK}"));
    let legacy = python(b"print(1)\n\n# \xb1\xb8\xbd\xbd\n");
    assert_eq!(legacy["verdict"], "compile-error");
    assert_has(&legacy, "hint", "not UTF-8");
    assert_no_hint(&python("print(1 # \u{a0}\n".as_bytes()), "compile-error");
    assert_no_hint(&judge_c(b"/* \xb1\xb8 scanf_s(x) */ int main() { oops }"), "compile-error");
}
