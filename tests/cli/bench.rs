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
    assert_eq!(printed.matches("naive engine").count(), 1, "{printed}");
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
fn threads_splits_and_memoization_cross_in_one_table_and_one_chart() {
    for (puzzle, other) in
        [("12094 --size 6 --count 20", "branches"), ("13460 --count 2000", "boards")]
    {
        let folder = tempfile::tempdir().unwrap();
        let flags =
            "--memo off,on --threads 2 --rounds 1 --export-html a.html --export-json a.json";
        let printed =
            run_in(folder.path(), &format!("bench {puzzle} --split root,{other} {flags}"), "").ok();
        let rows = table(&printed);
        let expected = ["on", "off"].map(|memo| [["none", memo], ["root", memo], [other, memo]]);
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| &row[1..3])),
            expected.concat(),
            "{printed}"
        );
        let count =
            |row: usize, column: usize| rows[row][column].replace(',', "").parse::<u64>().unwrap();
        assert!(count(0, 4) < count(3, 4) && count(0, 5) > 0 && count(3, 5) == 0, "{printed}");
        assert_eq!([rows[0][6], rows[3][6]], ["1.00×"; 2]);
        let ending = &printed[printed.find("Threads bought").unwrap()..];
        assert!(
            ending.contains("\nMemoization bought") && ending.contains("\nBoth together"),
            "{printed}"
        );

        let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
        assert_eq!(["<table", "<svg"].map(|tag| read("a.html").matches(tag).count()), [1, 1]);
        let record = json(&read("a.json"));
        let rows = record["workloads"][0]["rows"].as_array().unwrap();
        let memos = rows
            .iter()
            .filter(|row| row["role"] == "engine")
            .map(|row| row["memo"].as_bool().unwrap());
        assert_eq!(Vec::from_iter(memos), [true, true, true, false, false, false]);
    }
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
    assert_eq!(
        table(&run("bench 12100 --count 1 --rounds 1 --no-memo --sequential", "").ok())[1][2],
        "off"
    );
}

#[test]
fn a_row_names_only_the_threads_that_had_work() {
    let printed = run("bench 12100 --count 1 --rounds 1 --threads 2 --split boards", "").ok();
    assert!(
        table(&printed)[2][0] == "1 (1 unused)" && !printed.contains("2 threads,"),
        "{printed}"
    );
    assert!(printed.contains("On 1 thread the engine"), "{printed}");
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
                &format!("bench 12100 --size 4 --count 9 --rounds 2 {flags} --export-tracker -"),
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
        names("--threads 2 --split root --memo on,off"),
        ["1t", "2t-root", "1t-no-memo", "2t-root-no-memo"]
    );
    assert_eq!(names("--sequential --no-memo"), ["1t-no-memo"]);
}

#[test]
fn a_burn_in_reports_its_passes_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--size 4 --count 9 --sequential --duration 1s --export-svg . --export-json a.json";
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
    // A sample of so slow a program is one pass, so its third start is in the second round.
    let script = format!(
        "echo >>starts; sleep 0.02; [ $(wc -l <starts) -lt 3 ] && exec '{}' solve 13460",
        program()
    );
    fs::write(folder.path().join("script"), script).unwrap();
    let bench = "bench 13460 --count 1 --rounds 3 --sequential --against 'sh script'";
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
            "bench 12100 --size 4,5 --count 2 --rounds 2 --threads 2 --ablate {exports} --against '{name} solve 12100'"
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
         --against right.cpp --against {} --against {}",
        own_solver("2048 --depth 1"),
        own_solver("12100 --engine naive")
    );
    let printed = run_in(folder.path(), &race, "").fails(1, "The answers disagree").out;
    let flowing = printed.replace('\n', " ");
    assert!(printed.contains(":\n4\n") && flowing.contains("--depth 1 is wrong."), "{printed}");
    assert!(
        flowing.contains(" won on 5x5 at depth 5") && !flowing.contains("All answers"),
        "{printed}"
    );
    assert!(printed.lines().nth(3).unwrap().starts_with("Programs: "), "{printed}");
    assert!(
        printed.contains("How the time grows") && printed.contains(". right.cpp "),
        "{printed}"
    );
    let record = json(&fs::read_to_string(folder.path().join("race.json")).unwrap());
    let rows = record["workloads"][0]["rows"].as_array().unwrap();
    let reasons = Vec::from_iter(rows[3..].iter().map(|row| row["unfinished"]["reason"].as_str()));
    assert_eq!(reasons, [None, Some("wrong"), None]);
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

    let flags = "13460 --depth 3,4 --count 5 --rounds 1 --threads 2 --ablate";
    let ran = bench(&format!("{flags} --export-json - --export-svg charts"));
    for step in ["+ visited set", "+ slide tables"] {
        assert!(ran.err.contains(step), "{ran:?}");
    }
    assert_eq!(json(&ran.ok())["format_version"], 3);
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
    run(&format!("{small} --memory 66M"), "").fails(3, "raise --memory to 67M");
    let ran = run(&format!("{small} --memory 67M"), "");
    assert!(ran.err.contains("Score: ") && ran.err.contains("one crowded board"), "{ran:?}");
    let record = json(&ran.ok());
    assert_eq!(record["workloads"].as_array().unwrap().len(), 5);
    assert_eq!(record["score"]["class"], "small");
    assert!(record["score"]["single"].as_f64().unwrap() > 0.0);
    assert_eq!(record["machine"]["vector_levels"].as_object().unwrap().len(), 2);
    run("bench --class huge --memory 1G", "").fails(3, "class huge needs");
}

#[test]
fn a_lone_program_has_beaten_nobody() {
    let rival = own_solver("13460");
    let race = format!("bench 13460 --count 2 --rounds 1 --sequential --against {rival}");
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
    let flags = "bench --class small --rounds 2 --threads 2 --time-limit 10m --memory 69M";
    let mut child = crate::command(".".as_ref(), flags).spawn().unwrap();
    let mut peak_kib = 0;
    crate::eventually(|| {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kib = peak.map_or(peak_kib, |peak| peak.trim().parse().unwrap());
        child.try_wait().unwrap().is_some()
    });
    crate::finish(child).ok();
    assert!((10 << 10..69 << 10).contains(&peak_kib), "{peak_kib} KiB");
}
