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
fn stats_name_the_search_that_ran() {
    let large = run("gen 2048 --size 100 --seed 1", "").ok();
    let boards = format!("{TILES}{TILES}{large}{TILES}");
    let printed = run("solve 2048 --depth 7 --stats --show --format json", &boards).ok();
    let results = Vec::from_iter(printed.lines().map(json));
    let searches = Vec::from_iter(results.iter().map(|it| it["stats"]["search"].as_str().unwrap()));
    assert_eq!(searches, ["batched + DFS", "batched + DFS", "pruned DFS", "batched + DFS"]);
    assert!(results.iter().all(|it| it["stats"]["time_seconds"].as_f64() > Some(0.0)));
    assert!(results[0]["boards"][0] == TILES && results[0]["boards"][3].is_string());
    let totals = run("solve 2048 --depth 7 --stats", &boards).err;
    assert!(totals.contains("search      batched + DFS, pruned DFS\n"), "{totals}");
    for (flags, search) in [("", "vector lanes"), ("--engine plain", "plain BFS")] {
        let printed = run(&format!("solve 13460 --stats --format json {flags}"), MARBLE).ok();
        assert_eq!(json(&printed)["stats"]["search"], search);
    }
}

#[test]
fn boards_that_share_a_search_share_its_time() {
    let boards = run("gen 13460 --count 2000 --seed 1", "").ok();
    let started = std::time::Instant::now();
    let printed = run("solve 13460 --stats --format json --sequential", &boards).ok();
    let whole_run = started.elapsed().as_secs_f64();
    let seconds = |line| json(line)["stats"]["time_seconds"].as_f64().unwrap();
    let times = Vec::from_iter(printed.lines().map(seconds));
    assert!(times.len() == 2000 && times.iter().all(|&time| time > 0.0));
    assert!(times.iter().sum::<f64>() < whole_run);
}

#[test]
fn play_draws_the_moves_and_says_how_the_game_stands() {
    assert_eq!(
        run("solve 15644 --play RL", NO_WAY).ok(),
        "start    1: R\n#####    #####\n#BRO#    #..O#\n#####    #####\n\n\
         After 1 move, the game is lost: a blue marble has dropped.\n\
         It ended with 1 move still to play.\n"
    );
    let ending = |arguments: &str, board| {
        run(&format!("solve {arguments}"), board).ok().rsplit("\n\n").next().unwrap().to_owned()
    };
    assert_eq!(ending("marble --play ''", MARBLE), "After 0 moves, 1 red marble is left.\n");
    assert_eq!(
        ending("13460 --play 'uuuuu uuuu, d, r'", MARBLE),
        "After 11 moves, the game is won: no red marble is left.\nThe depth allows only 10 moves.\n"
    );
    assert_eq!(ending("2048 --play LDD", TILES), "After 3 moves, the largest tile is 16.\n");
    let printed = run("solve marble --play R --format json", &format!("{NO_WAY}{MARBLE}")).ok();
    let results = Vec::from_iter(printed.lines().map(json));
    let expected = serde_json::json!({
        "boards": [NO_WAY, "3 5\n#####\n#..O#\n#####\n"],
        "played": 1, "outcome": "lost", "reds": 0, "within_depth": true,
    });
    assert_eq!((&results[0], &results[1]["outcome"]), (&expected, &"open".into()));
    run("solve marble --play DX", MARBLE).fails(2, "'X' is no move");
    run("solve marble --play D --moves", MARBLE).fails(2, "cannot be used with");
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
