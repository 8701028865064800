use crate::{json, program, run, run_in};
use std::fs;

/// A change to these node counts is a change to the search; to the checksums, a wrong answer.
#[test]
fn the_signature_is_pinned() {
    let pinned = [include_str!("../signatures/2048.txt"), include_str!("../signatures/marble.txt")];
    for (workload, signature) in pinned.concat().lines().map(|line| line.split_once(": ").unwrap())
    {
        let printed = run(&format!("bench {workload} --rounds 1 --threads 2"), "").ok();
        assert!(printed.contains(&format!("Signature: answers {signature}\n")), "{printed}");
        assert!(
            printed.lines().all(|line| line.chars().count() <= 100) && printed.ends_with(".\n"),
            "{printed}"
        );
    }
}

#[test]
fn a_contestant_that_is_too_slow_is_named_as_such() {
    let depths = "--depth 30,31,unlimited";
    let printed =
        run(&format!("bench 2048 --size 4 --count 1 {depths} --rounds 1 --sequential"), "").ok();
    // It is too slow at the first depth, so it would be at the second, and the third has no end.
    assert_eq!(printed.matches("  naive DFS").count(), 1, "{printed}");
    assert!(
        printed.contains("naive: too slow; stopped in the warm-up after 0 of 1 board"),
        "{printed}"
    );
    assert!(!printed.contains("agree") && !printed.contains("95%"), "{printed}");
}

/// The cells of the rows of the first table that has a column for the memo.
fn table(printed: &str) -> Vec<Vec<&str>> {
    let rows = printed.lines().skip_while(|line| !line.contains("  memo  ")).skip(1);
    let rows = rows.take_while(|line| line.contains('×'));
    rows.map(|line| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect())
        .collect()
}

#[test]
fn engines_threads_splits_and_memoization_cross_in_one_table() {
    for puzzle in ["12094 --size 4 --depth 7 --count 20", "13460 --count 200"] {
        let folder = tempfile::tempdir().unwrap();
        let flags = "--engine plain,fast --split root,boards --memo off,on --threads 2 --rounds 1 \
                     --keep-disturbed --label 'my run' --export-html a.html --export-json a.json";
        let printed = run_in(folder.path(), &format!("bench {puzzle} {flags}"), "").ok();
        let rows = table(&printed);
        let expected = ["on", "off"].map(|memo| [["none", memo], ["root", memo], ["boards", memo]]);
        let plain = Vec::from_iter(rows.iter().filter(|row| row[0].starts_with("plain ")));
        assert_eq!(Vec::from_iter(plain.iter().map(|row| &row[2..4])), expected.concat());
        let nodes = |row: usize| rows[row][5].replace(',', "").parse::<u64>().unwrap();
        assert!(nodes(0) < nodes(3) && rows.len() > plain.len(), "{printed}");
        assert_eq!([rows[0][7], rows[3][7], rows[6][7]], ["1.00×"; 3]);
        let count = |words: &str| printed.matches(words).count();
        assert_eq!([count("\nWith --split root"), count("\nWith --split boards")], [2, 2]);
        assert!(count("\nMemoization bought") > 0 && count("the fast engine ran at") == 1);

        let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
        let page = read("a.html");
        assert_eq!(["<table", "<svg"].map(|tag| page.matches(tag).count()), [1, 3]);
        assert!(page.contains("--label &#39;my run&#39;") && page.contains(">U</text>"));
        let record = json(&read("a.json"));
        assert!(record["label"] == "my run" && record["date"].as_str().unwrap().ends_with('Z'));
        let saved = record["workloads"][0]["rows"].as_array().unwrap();
        let saved = Vec::from_iter(saved.iter().filter(|row| row["role"] == "engine"));
        assert!(saved.iter().map(|row| &row["search"]).eq(rows.iter().map(|row| row[0])));
        assert!(cfg!(windows) || saved[0]["samples"][0]["cpu_seconds"].as_f64().unwrap() > 0.0);
        let clock = &saved[0]["samples"][0]["clock_hertz"];
        assert!(if cfg!(debug_assertions) { clock.is_null() } else { clock.as_f64() > Some(0.0) });
    }
}

#[test]
fn a_flag_that_a_search_ignores_gives_no_second_row() {
    let flags = "--count 9 --memo on,off --table-size 64K,1M --threads 2 --split boards --rounds 1";
    let printed = run(&format!("bench 12100 {flags} --keep-disturbed"), "").ok();
    assert_eq!(Vec::from_iter(table(&printed).iter().map(|row| row[3])), ["unused"; 2]);
    assert!(printed.contains("uses no memoization") && !printed.contains("Memoization bought"));
}

/// A shell that spins shares the benchmark's one core.
#[cfg(target_os = "linux")]
#[test]
fn a_run_beside_other_work_says_so_first_and_is_not_tracked() {
    let mut neighbour = on_one_core("sh").args(["-c", "while :; do :; done"]).spawn().unwrap();
    let flags = "bench 12100 --engine plain --count 30 --rounds 4 --export-tracker -";
    let mut bench = on_one_core(&program());
    let output = bench.args(flags.split(' ')).output();
    neighbour.kill().and_then(|()| neighbour.wait()).unwrap();
    let output = output.unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && output.stdout == b"[]\n", "{report}");
    assert!(report.contains("\nOther work took ") && report.contains("left out of"), "{report}");
}

/// A command that may use only the first of this process's cores.
#[cfg(target_os = "linux")]
pub fn on_one_core(program: &str) -> std::process::Command {
    let allowed = fs::read_to_string("/proc/self/status").unwrap();
    let list = allowed.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let mut pinned = std::process::Command::new("taskset");
    pinned.args(["-c", list.trim().split([',', '-']).next().unwrap(), program]);
    pinned
}

#[test]
fn a_flag_that_would_do_nothing_is_refused() {
    let refusals = [
        ("12100 --parallel --threads 1,1", "contradicts"),
        ("15653 --memo on,off", "never end"),
        ("13460 --memo off --search count", "memoization"),
        ("12100 --memo off --table-size 1M", "contradicts"),
        ("13460 --table-size 1M", "--table-size"),
        ("12100 --sequential --split root", "--split"),
        ("12100 --duration 1s --threads 1,2", "one value each"),
    ];
    for (flags, cause) in refusals {
        run(&format!("bench {flags}"), "").fails(2, cause);
    }
    let flags = "--size 4 --count 1 --rounds 1 --no-memo --sequential --keep-disturbed";
    assert_eq!(table(&run(&format!("bench 12094 {flags}"), "").ok()).last().unwrap()[3], "off");
}

#[test]
fn a_row_names_only_the_threads_that_had_work() {
    let printed =
        run("bench 12100 --count 1 --rounds 1 --threads 2 --split boards --keep-disturbed", "")
            .ok();
    assert!(
        table(&printed)[2][1] == "1 (1 unused)" && !printed.contains("2 threads,"),
        "{printed}"
    );
    assert!(printed.contains("no second thread had work"), "{printed}");
}

/// No thread can have such a stack.
#[cfg(target_os = "linux")]
#[test]
fn threads_that_the_system_refuses_are_not_reported() {
    let mut command = crate::command(
        ".".as_ref(),
        "bench 12100 --count 9 --rounds 1 --threads 16 --export-json -",
    );
    let ran =
        crate::finish(command.env("RUST_MIN_STACK", (1u64 << 60).to_string()).spawn().unwrap());
    assert!(ran.err.contains("only 1 of 16 threads"), "{ran:?}");
    let record = json(&ran.ok());
    assert!(
        record["workloads"][0]["rows"].as_array().unwrap().iter().all(|row| row["threads"] == 1)
    );
}

#[test]
fn the_moves_that_a_problem_prints_are_timed() {
    let has_moves = |problem: &str| {
        let flags = "--count 1 --rounds 1 --sequential --no-memo --export-json -";
        let record = json(&run(&format!("bench {problem} {flags}"), "").ok());
        record["workloads"][0]["moves"].as_bool().unwrap()
    };
    assert!(has_moves("15644") && !has_moves("13460"));
}

#[test]
fn the_tracker_has_short_names_that_do_not_depend_on_the_other_rows() {
    let names = |flags: &str| {
        let entries = json(
            &run(
                &format!("bench 12100 --size 4 --count 9 --rounds 2 --keep-disturbed {flags} --export-tracker -"),
                "",
            )
            .ok(),
        );
        let name = |entry: &serde_json::Value| {
            assert!(
                entry["unit"] == "ms"
                    && entry["value"].as_f64().unwrap() > 0.0
                    && entry["range"].is_string()
            );
            entry["name"].as_str().unwrap().strip_prefix("12100-4x4-d5-n9/").unwrap().to_owned()
        };
        Vec::from_iter(entries.as_array().unwrap().iter().map(name))
    };
    assert_eq!(
        names("--engine plain --threads 2 --split root --memo on,off"),
        ["1t-plain", "2t-root-plain", "1t-plain-no-memo", "2t-root-plain-no-memo"]
    );
    assert_eq!(names("--sequential --no-memo"), ["1t-no-memo"]);
}

#[test]
fn the_tracker_names_other_work_otherwise_and_keeps_a_row_that_was_too_slow() {
    let entry = |flags: &str| {
        let usual = "--count 2 --rounds 1 --sequential --keep-disturbed --export-tracker -";
        json(&run(&format!("bench {flags} {usual}"), "").out)[0].take()
    };
    let names = ["", "--reds 3", "--seed 2", "--walls 0.3"]
        .map(|flags| entry(&format!("marble {flags}"))["name"].as_str().unwrap().to_owned());
    assert_eq!(names[0], "marble-10x10-n2/1t");
    assert_eq!(std::collections::BTreeSet::from(names).len(), 4);
    assert_eq!(entry("2048 --depth 40 --engine naive --time-limit 20ms")["value"], 20.0);
}

#[test]
fn charts_name_their_boards_and_replace_those_of_an_earlier_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = |file: &str| folder.path().join(file);
    fs::write(path("mine.txt"), "2\n2 2\n0 4\n").unwrap();
    fs::write(path("drift.svg"), "<svg>the user's own</svg>").unwrap();
    let bench = |flags: &str| {
        let usual = "--input mine.txt --rounds 1 --sequential --export-svg .";
        run_in(folder.path(), &format!("bench 2048 {usual} {flags}"), "").ok()
    };
    bench("--depth 2,3");
    assert!(path("techniques-2.svg").exists());
    assert!(!bench("--depth 2").contains("seed"));
    assert!(!path("techniques-2.svg").exists() && path("drift.svg").exists());
    let chart = fs::read_to_string(path("techniques-1.svg")).unwrap();
    assert!(chart.contains("solve 2048, 1 board of 2x2, depth 2; boards of mine.txt<"), "{chart}");
    assert!(chart.contains(" core"), "{chart}");
}

#[test]
fn a_burn_in_reports_its_passes_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--size 4 --count 9 --sequential --keep-disturbed --duration 1s --export-svg . --export-json a.json";
    let printed = run_in(folder.path(), &format!("bench 12100 {flags}"), "").ok();
    assert!(
        printed.contains("gave the same answers") && printed.contains("change in speed"),
        "{printed}"
    );
    let record = json(&fs::read_to_string(folder.path().join("a.json")).unwrap());
    assert!(record["burn_in_seconds"].as_f64().unwrap() >= 1.0);
    assert!(fs::read_to_string(folder.path().join("drift.svg")).unwrap().contains("<polyline"));
}

#[test]
fn no_export_is_an_input_or_another_export() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["boards.txt", "a.cpp", "script.py", "spread.svg"];
    files.iter().for_each(|file| fs::write(folder.path().join(file), "1\n2\n").unwrap());
    fs::hard_link(folder.path().join("boards.txt"), folder.path().join("link")).unwrap();
    let refusals = [
        ("--input boards.txt --export-csv link", "would overwrite"),
        ("--against a.cpp --export-markdown ./a.cpp", "would overwrite"),
        ("--against 'python3 script.py' --export-tracker script.py", "would overwrite"),
        ("--input spread.svg --export-svg .", "would overwrite"),
        ("--export-svg new/charts --export-html new/charts/../charts/losses.svg", "the same file"),
        ("--export-json a --trace ./a", "the same file"),
        ("--trace boards.txt", "is no trace"),
    ];
    for (flags, cause) in refusals {
        run_in(folder.path(), &format!("bench 12100 {flags}"), "").fails(2, cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len() + 1);
    assert!(files.iter().all(|file| fs::read(folder.path().join(file)).unwrap() == b"1\n2\n"));
}

#[test]
fn a_run_that_measured_nothing_has_no_signature_and_replaces_no_export() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.json"), "earlier").unwrap();
    let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
    for beside in ["a.partial.json", "a.partial-2.json"] {
        let flags = "--depth 40 --count 1 --sequential --engine naive --time-limit 1ms --export-json a.json";
        let ran = run_in(folder.path(), &format!("bench 2048 {flags}"), "")
            .fails(3, "nothing was measured");
        assert!(ran.err.contains(beside) && !ran.out.contains("Signature"), "{ran:?}");
        assert!(read("a.json") == "earlier" && json(&read(beside))["signature"].is_null());
    }
}

#[cfg(unix)]
#[test]
fn an_export_to_standard_output_by_name_adds_to_a_log() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "earlier\n").unwrap();
    let mut command =
        crate::command(".".as_ref(), "bench 12100 --count 1 --rounds 1 --export-json /dev/stdout");
    crate::finish(
        command.stdout(fs::File::options().append(true).open(&log).unwrap()).spawn().unwrap(),
    )
    .ok();
    assert_eq!(
        json(fs::read_to_string(&log).unwrap().strip_prefix("earlier\n").unwrap())["kind"],
        "bench"
    );
}

#[cfg(unix)]
#[test]
fn a_program_that_fails_later_is_told_its_round() {
    let folder = tempfile::tempdir().unwrap();
    // A sample of so slow a program is one pass, so its third full board is in the second round.
    let script = format!(
        "cat >board; grep -q '^10 10' board && echo >>starts; sleep 0.02; \
         [ $(wc -l <starts) -lt 3 ] && exec '{}' solve 15653 board",
        program()
    );
    fs::write(folder.path().join("script"), script).unwrap();
    let bench = "bench 15653 --count 1 --rounds 3 --sequential --against 'sh script'";
    run_in(folder.path(), bench, "").fails(1, "The answers disagree in round 2.");
}

#[cfg(unix)]
#[test]
fn a_programs_name_stays_text_in_every_export() {
    let folder = tempfile::tempdir().unwrap();
    let name = "=<b>|*x*";
    std::os::unix::fs::symlink(program(), folder.path().join(name)).unwrap();
    let exports =
        "--export-json a.json --export-csv a.csv --export-markdown a.md --export-html a.html";
    let mut command = crate::command(
        folder.path(),
        &format!(
            "bench 12100 --size 4,5 --count 2 --rounds 2 --threads 2 --keep-disturbed --ablate {exports} --against '{name} solve 12100'"
        ),
    );
    crate::finish(command.env("PATH", folder.path()).spawn().unwrap()).ok();
    let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
    assert!(read("a.csv").contains(",'=<b>|*x* solve 12100,"));
    assert!(read("a.md").contains(r"| 1. =&lt;b&gt;\|\*x\* solve 12100 |"));
    let page = read("a.html");
    assert!(
        page.contains("=&lt;b&gt;|*x*")
            && !page.contains("<b>")
            && page.contains("Growth with size")
    );
    let record = json(&read("a.json"));
    assert_eq!(record["workloads"][1]["rows"][0]["samples"].as_array().unwrap().len(), 2);
    assert!(record["machine"]["compiler"].as_str().unwrap().starts_with("rustc"));
}

/// `tiltbench solve` with these flags, quoted as one argument.
fn own_solver(flags: &str) -> String {
    shlex::try_quote(&format!("\"{}\" solve {flags}", program())).unwrap().into_owned()
}

#[test]
fn a_wrong_program_is_marked_while_the_others_are_ranked() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("right.cpp"), include_str!("../programs/tiles.cpp")).unwrap();
    let race = format!(
        "bench 12100 --size 4,5 --count 9 --rounds 1 --sequential --export-json race.json \
         --keep-disturbed          --against right.cpp --against {} --against {}",
        own_solver("2048 --depth 1"),
        own_solver("12100 --engine naive")
    );
    let printed = run_in(folder.path(), &race, "").fails(1, "The answers disagree").out;
    let flowing = printed.replace('\n', " ");
    assert!(printed.contains(":\n4\n") && flowing.contains("--depth 1 is wrong."), "{printed}");
    assert!(
        flowing.contains(" on 5x5 at depth 5") && !flowing.contains("All answers"),
        "{printed}"
    );
    assert!(printed.split("\n\n").nth(1).unwrap().starts_with("Programs: "), "{printed}");
    assert!(
        printed.contains("How the time grows") && printed.contains(". right.cpp "),
        "{printed}"
    );
    let record = json(&fs::read_to_string(folder.path().join("race.json")).unwrap());
    let rows = record["workloads"][0]["rows"].as_array().unwrap();
    let reasons = Vec::from_iter(rows[3..6].iter().map(|row| row["unfinished"]["reason"].as_str()));
    assert_eq!(reasons, [None, Some("wrong"), None]);
}

#[test]
fn a_program_that_was_written_for_another_depth_is_wrong() {
    let race = |depth: &str| {
        let rival = own_solver(&format!("2048 --depth {depth}"));
        run(
            &format!(
                "bench 2048 --size 3 --fill 0.1 --depth 6 --count 1 --rounds 1 --against {rival}"
            ),
            "",
        )
    };
    race("{depth}").ok();
    // The workload's one board has a single tile, and so the same answer at every depth.
    for other in ["5", "7"] {
        race(other).fails(1, "The answers disagree in the warm-up");
    }
}

#[cfg(unix)]
#[test]
fn a_program_gets_each_number_of_threads_and_its_own_speed_up() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "echo $1 $OMP_NUM_THREADS $RAYON_NUM_THREADS >>log; exec '{}' solve 13460 --depth $2",
        program()
    );
    fs::write(folder.path().join("script"), script).unwrap();
    let race = "bench 13460 --count 2 --rounds 1 --threads 1,3 --keep-disturbed --export-svg . \
                --against 'sh script {threads} {depth}' --export-json -";
    let record = json(&run_in(folder.path(), race, "").ok());
    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(std::collections::BTreeSet::from_iter(log.lines()), ["1 1 1", "3 3 3"].into());
    let rows = record["workloads"][0]["rows"].as_array().unwrap();
    let own = Vec::from_iter(rows.iter().filter(|row| row["role"] == "other-process"));
    let figure = |row: usize, name: &str| own[row]["figures"][name]["median"].as_f64().unwrap();
    let ratio = figure(0, "time_seconds") / figure(1, "time_seconds");
    assert!(own.len() == 2 && own[1]["threads"] == 3 && figure(1, "speed_up") == ratio);
    assert!(own[1]["figures"]["start_up_seconds"].is_f64());
    assert!(folder.path().join("programs.svg").exists());
}

#[cfg(unix)]
#[test]
fn a_program_that_answers_nothing_agrees_with_nobody() {
    let race = "bench 12094 --count 2 --rounds 1 --sequential --time-limit 1s";
    let ran = run(&format!("{race} --against 'sh -c \"sleep 60\" 2>/dev/null'"), "");
    for warning in ["gets `2>/dev/null` as an argument", "have the same answer"] {
        assert!(ran.err.replace('\n', " ").contains(warning), "{ran:?}");
    }
    let printed = ran.ok();
    assert!(printed.contains("did not finish in time") && !printed.contains("agree"), "{printed}");
}

#[test]
fn exports_are_checked_first_and_may_go_to_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |flags: &str| run_in(folder.path(), &format!("bench {flags}"), "");
    bench("--export-csv absent/a.csv").fails(2, "cannot write absent/a.csv");
    bench("--export-csv - --export-json -").fails(2, "only one output");
    bench("--export-svg -").fails(2, "needs a folder");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let flags = "13460 --depth 3,4 --count 5 --rounds 1 --threads 2 --ablate --keep-disturbed";
    let ran = bench(&format!("{flags} --export-json - --export-svg charts"));
    for step in ["+ visited set", "+ slide tables"] {
        assert!(ran.err.contains(step), "{ran:?}");
    }
    assert_eq!(json(&ran.ok())["format_version"], 4);
    for chart in ["speed-up", "losses", "timeline-1", "techniques-2", "growth-with-depth", "spread"]
    {
        let svg = fs::read_to_string(folder.path().join(format!("charts/{chart}.svg"))).unwrap();
        assert!(
            svg.starts_with("<svg xmlns") && !svg.contains("NaN") && !svg.contains("inf"),
            "{svg}"
        );
    }
}

#[test]
fn the_small_class_reproduces_its_pinned_answers_and_earns_a_score() {
    let small = "bench --class small --rounds 1 --sequential --time-limit 10m --export-json -";
    run(&format!("{small} --memory 38M"), "").fails(3, "raise --memory to 39M");
    let ran = run(&format!("{small} --memory 39M"), "");
    assert!(ran.err.contains("Score: ") && ran.err.contains("one crowded board"), "{ran:?}");
    let record = json(&ran.ok());
    assert_eq!(record["workloads"].as_array().unwrap().len(), 5);
    assert_eq!(record["score"]["class"], "small");
    // Other tests may have had the cores.
    let is_withheld = record["score"]["withheld"] == json("[1]");
    assert_eq!(record["score"]["single"].as_f64().is_some_and(|it| it > 0.0), !is_withheld);
    assert_eq!(record["machine"]["vector_levels"].as_object().unwrap().len(), 2);
    run("bench --class huge --memory 256M", "").fails(3, "class huge needs");
}

#[test]
fn a_lone_program_has_beaten_nobody() {
    let rival = own_solver("13460");
    let race =
        format!("bench 13460 --count 2 --rounds 1 --sequential --keep-disturbed --against {rival}");
    let printed = run(&race, "").ok().replace('\n', " ");
    assert!(printed.contains("13460 finished, and ran") && !printed.contains("Only"), "{printed}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_burn_in_keeps_its_samples_beside_an_earlier_export() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.json"), "earlier").unwrap();
    let flags = "bench 12100 --size 4 --count 9 --sequential --duration 1m --export-json a.json";
    let child = crate::command(folder.path(), flags).spawn().unwrap();
    crate::let_work(&child, 30);
    crate::signal(&child, "INT");
    assert!(crate::finish(child).fails(130, "interrupted after").out.contains("Burn-in"));
    let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
    let samples = json(&read("a.partial.json"))["workloads"][0]["rows"][0]["samples"].take();
    assert!(read("a.json") == "earlier" && samples[0]["passes"] == 1);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_keeps_the_workloads_that_finished() {
    let flags = "--depth 1,40 --count 1 --rounds 1 --sequential --engine naive --time-limit 10m";
    let child = crate::command(".".as_ref(), &format!("bench 2048 {flags} --export-json -"))
        .spawn()
        .unwrap();
    crate::let_work(&child, 30);
    crate::signal(&child, "INT");
    let record = json(&crate::finish(child).fails(130, "interrupted after 1 of 2 workloads").out);
    assert_eq!(
        (&record["interrupted"], &record["workloads"][0]["depth"]),
        (&true.into(), &1.into())
    );
}

/// The allocator once kept the freed tables of every pool, and the peak was nearly twice the budget.
#[cfg(target_os = "linux")]
#[test]
fn the_small_class_stays_within_the_least_memory_that_it_accepts() {
    let flags = "bench --class small --rounds 2 --threads 2 --time-limit 10m --memory 42M";
    let mut child = crate::command(".".as_ref(), flags).spawn().unwrap();
    let mut peak_kib = 0;
    crate::eventually(|| {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kib = peak.map_or(peak_kib, |peak| peak.trim().parse().unwrap());
        child.try_wait().unwrap().is_some()
    });
    crate::finish(child).ok();
    assert!((10 << 10..42 << 10).contains(&peak_kib), "{peak_kib} KiB");
}
