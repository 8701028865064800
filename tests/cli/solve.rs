use crate::{json, run};

const TILES: &str = "3\n2 2 0\n0 4 0\n8 0 0\n";
const MARBLE: &str = "4 5\n#####\n#R.B#\n#.O##\n#####\n";
const NO_WAY: &str = "3 5\n#####\n#BRO#\n#####\n";

#[test]
fn each_puzzle_prints_its_own_form() {
    let marbles = format!("{MARBLE}{NO_WAY}");
    for (name, printed) in [
        ("marble", "2\n-1\n"),
        ("13459", "1\n0\n"),
        ("13460", "2\n-1\n"),
        ("15644", "2\nDR\n-1\n"),
        ("15653", "2\n-1\n"),
    ] {
        assert_eq!(run(&format!("solve {name}"), &marbles).ok(), printed);
    }
    for name in ["2048", "12100", "12094"] {
        assert_eq!(run(&format!("solve {name}"), TILES).ok(), "16\n");
    }
    assert_eq!(run("solve 2048 --depth 2 --moves", TILES).ok(), "8\n\n");
    assert_eq!(run("solve 2048 --moves", TILES).ok(), "16\nLDD\n");
}

#[test]
fn json_show_and_stats_go_where_they_belong() {
    let printed = run("solve marble --moves --format json", &format!("{MARBLE}{NO_WAY}")).ok();
    assert_eq!(printed, "{\"answer\":2,\"moves\":\"DR\"}\n{\"answer\":-1,\"moves\":null}\n");
    assert!(
        json(&run("solve 2048 --stats --format json", TILES).ok())["stats"]["nodes"].as_u64()
            > Some(0)
    );
    let ran = run("solve marble --show --stats", MARBLE);
    assert!(
        ran.err.contains("table hits")
            && ran.out.contains("#R.B#    #..B#    #..B#\n#.O##    #RO##    #.O##"),
        "{ran:?}"
    );
}

#[test]
fn count_prints_the_levels() {
    assert_eq!(run("count 2048 --depth unlimited", "2\n2 0\n0 0\n1\n4\n").ok(), "1 2 1\n1\n");
    assert_eq!(
        json(&run("count marble --format json", NO_WAY).ok()),
        json(r#"{"levels":[1],"states":1,"total":1,"complete":true}"#)
    );
}

#[test]
fn results_keep_their_order_on_any_threads() {
    for (name, boards) in [
        ("12100", "gen 12100 --size 9 --count 400 --seed 1"),
        ("15644", "gen 15644 --count 20000 --seed 1"),
    ] {
        let boards = run(boards, "").ok();
        let expected = run(&format!("solve {name} --moves --sequential"), &boards).ok();
        for flags in ["--threads 2", "--threads 7 --split boards", "--threads 3 --split branches"] {
            assert!(
                run(&format!("solve {name} --moves {flags}"), &boards).ok() == expected,
                "{name} {flags}"
            );
        }
    }
}

#[test]
fn bad_input_is_shown_after_the_answers_before_it() {
    let ran = run("solve 2048", &format!("title\n{TILES}2\n2 2\n4 12\n"))
        .fails(2, "standard input, line 8: 12 is no power of two");
    assert_eq!(ran.out, "16\n");
    assert!(
        ran.err.contains("  8 | 4 12\n    |   ^ column 3\n  help: ")
            && ran.err.contains("line 1 \"title\""),
        "{ran:?}"
    );
    assert_eq!(
        run("solve 2048 - absent.txt", TILES).fails(2, "cannot read absent.txt").out,
        "16\n"
    );
}

#[test]
fn every_command_has_examples_a_man_page_and_completions() {
    let page = run("man", "").ok();
    let completions = run("completions bash", "").ok();
    for command in [
        "solve",
        "count",
        "gen",
        "bench",
        "compare",
        "sweep",
        "hunt",
        "merge",
        "judge",
        "validate",
        "completions",
        "man",
    ] {
        assert!(
            run(&format!("{command} --help"), "").ok().contains("Examples:\n  tiltbench "),
            "{command}"
        );
        assert!(page.contains(command) && completions.contains(command));
    }
}
