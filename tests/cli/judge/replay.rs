//! `--save` and `--tests`.

use super::*;
use crate::run_in;

#[test]
fn the_slowest_test_is_kept_and_runs_again() {
    let spin = format!(r#"{READS} while (strstr(text, "RBO") && clock() < CLOCKS_PER_SEC / 5);"#);
    let desk =
        Desk::with("a.c", format!("#include <time.h>\n{}", rewritten(MARBLE_IN_C, READS, &spin)));
    let text = desk.judge_in_words("13460 a.c --tests two.txt --save kept").ok();
    assert!(text.contains("The slowest test is saved as kept"), "{text}");
    assert_eq!(desk.read("kept/13460-slowest-1.in"), "3 5\n#####\n#RBO#\n#####\n");

    // The answers are ours, not the folder's.
    let again =
        desk.and("kept/13460-slowest-1.out", "7\n").judge("13460 a.c --tests kept --save kept");
    assert_accepted(&again);
    assert_eq!(again["passed"], 1);
    assert_has(&again, "saved", "13460-slowest-2.in");
}

#[test]
fn a_folder_of_any_layout_runs_in_place_of_the_suite() {
    let desk =
        Desk::with("large.txt", format!("21\n{}", format!("{}\n", ["2"; 21].join(" ")).repeat(21)));
    let solver = format!("--time-limit 60s -- '{}' solve", crate::program());
    for layout in ["oj", "kattis", "polygon"] {
        let flags = format!("--size 4 --count 3 --seed 1 --layout {layout} --out {layout}");
        run_in(desk.path(), &format!("gen 12094 {flags}"), "").ok();
        let report = desk.judge(&format!("12094 --tests {layout} {solver} 12094"));
        assert!(report["passed"] == 3 && report["note"].is_null(), "{report}");
    }
    let ran = desk.judge_in_words(&format!("12100 --tests large.txt {solver} 12100"));
    assert!(ran.status == 0 && ran.err.contains("1 board outside the problem's limits"), "{ran:?}");

    std::fs::create_dir(desk.path().join("empty")).unwrap();
    desk.judge_in_words("12100 --tests empty -- x").fails(2, "empty has no tests");
    desk.judge_in_words("12100 --tests absent -- x").fails(2, "cannot read absent");
    desk.judge_in_words("13460 --tests oj -- x").fails(2, "01.in");
}
