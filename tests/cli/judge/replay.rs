//! `--save` and `--tests`.

use super::*;
use crate::run_in;

#[test]
fn the_slowest_test_is_kept_and_runs_again() {
    let spin = format!(r#"{READS} while (strstr(text, "RBO") && clock() < CLOCKS_PER_SEC / 5);"#);
    let folder = UserFolder::with(
        "a.c",
        format!("#include <time.h>\n{}", rewritten(MARBLE_IN_C, READS, &spin)),
    );
    let text = folder.judge_in_words("13460 a.c --tests two.txt --save kept").ok();
    assert!(text.contains("The slowest test is saved as kept"), "{text}");
    assert_eq!(folder.read("kept/13460-slowest-1.in"), "3 5\n#####\n#RBO#\n#####\n");

    // The answers are ours, not the folder's.
    let again =
        folder.and("kept/13460-slowest-1.out", "7\n").judge("13460 a.c --tests kept --save kept");
    assert_accepted(&again);
    assert_eq!(again["passed"], 1);
    assert_has(&again, "saved", "13460-slowest-2.in");
}

#[test]
fn a_folder_of_any_layout_runs_in_place_of_the_suite() {
    let folder = UserFolder::with(
        "large.txt",
        format!("21\n{}", format!("{}\n", ["2"; 21].join(" ")).repeat(21)),
    );
    let solver = format!("--time-limit 60s -- '{}' solve", crate::program());
    for layout in ["oj", "kattis", "polygon"] {
        let flags = format!("--size 4 --count 3 --seed 1 --layout {layout} --out {layout}");
        run_in(folder.path(), &format!("gen 12094 {flags}"), "").ok();
        let report = folder.judge(&format!("12094 --tests {layout} {solver} 12094"));
        assert!(report["passed"] == 3 && report["note"].is_null(), "{report}");
    }
    let ran = folder.judge_in_words(&format!("12100 --tests large.txt {solver} 12100"));
    assert!(ran.status == 0 && ran.err.contains("1 board outside the problem's limits"), "{ran:?}");

    std::fs::create_dir(folder.path().join("empty")).unwrap();
    folder.judge_in_words("12100 --tests empty -- x").fails(2, "empty has no tests");
    folder.judge_in_words("12100 --tests absent -- x").fails(2, "cannot read absent");
    folder.judge_in_words("13460 --tests oj -- x").fails(2, "01.in");
}

#[test]
fn folders_of_text_files_and_of_saved_tests_run_as_they_are() {
    let wrong = r#"int main() { puts("7"); }"#;
    let folder = UserFolder::with("wrong.c", wrong).and("right.c", MARBLE_IN_C);
    for problem in ["12100", "13460", "15644"] {
        folder.judge(&format!("{problem} wrong.c --quick --save kept"));
    }
    let ran = folder.judge_in_words("13460 right.c --tests kept");
    assert!(ran.out.contains("Accepted: 2 tests") && ran.err.contains("other puzzle"), "{ran:?}");

    std::fs::create_dir(folder.path().join("texts")).unwrap();
    let folder = folder
        .and("texts/input1.txt", "3 5\n#####\n#ROB#\n#####\n")
        .and("texts/output1.txt", "1\n");
    assert_eq!(folder.judge("13460 right.c --tests texts")["passed"], 1);
}

#[test]
fn a_board_far_past_the_limits_is_shrunk() {
    let row = ["2"; 200].join(" ") + "\n";
    let source = r#"int main() { int n; scanf("%d", &n); return n > 3; }"#;
    let folder =
        UserFolder::with("a.c", source).and("large.txt", format!("200\n{}", row.repeat(200)));
    let report = folder.judge("12100 a.c --tests large.txt --time-limit 60s");
    assert!(report["input"].as_str().unwrap().starts_with("4\n"), "{report}");
}

#[test]
fn no_output_lands_on_an_input_or_on_another_output() {
    let folder = UserFolder::with("a.c", MARBLE_IN_C);
    let tests = std::fs::File::options().append(true).open(folder.path().join("two.txt")).unwrap();
    let judge = folder.command(&format!("13460 a.c {TWO}")).stdout(tests).spawn().unwrap();
    finish(judge).fails(2, "would overwrite the input two.txt");

    std::fs::create_dir(folder.path().join("out")).unwrap();
    let suite = "gen 13460 --suite --count 130 --out out --trace out/001.in";
    run_in(folder.path(), suite, "").fails(2, "a file that this run writes");
}

#[test]
fn the_tests_of_the_competitive_programming_helper_run_as_they_are() {
    let saved = |inputs: [&str; 2]| {
        let tests =
            inputs.map(|input| serde_json::json!({ "id": 7, "input": input, "output": "9" }));
        serde_json::json!({ "name": "Local: a", "tests": tests, "timeLimit": 3000 }).to_string()
    };
    let board = "3 5\r\n#####\r\n#ROB#\r\n#####";
    let folder = UserFolder::with("a.c", MARBLE_IN_C);
    std::fs::create_dir(folder.path().join(".cph")).unwrap();
    let folder = folder
        .and(".cph/.a.c_0f.prob", saved([board, ""]))
        .and("open.prob", saved([board, "3 5\n#####\n#ROB.\n#####\n"]))
        .and("empty.prob", saved(["", " "]))
        .and("cut.prob", &saved([board; 2])[..40]);
    for path in [".cph", ".cph/.a.c_0f.prob"] {
        let report = folder.judge(&format!("13460 a.c --tests {path}"));
        assert!(report["verdict"] == "accepted" && report["passed"] == 1, "{report}");
    }
    for (file, cause) in
        [("open", "open.prob, test 2: line 3"), ("empty", "no board"), ("cut", "line 1")]
    {
        folder.judge_in_words(&format!("13460 a.c --tests {file}.prob")).fails(2, cause);
    }
}
