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
    for note in
        ["too slow; stopped after 0 of 1 board", "too slow; that was known", "would never end"]
    {
        assert_eq!(printed.matches(&format!("naive: {note}")).count(), 1, "{printed}");
    }
    assert!(!printed.contains("agree") && !printed.contains("95%"), "{printed}");
}

#[cfg(unix)]
#[test]
fn a_rivals_name_stays_text_in_every_export() {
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
fn a_wrong_rival_is_marked_while_the_others_are_ranked() {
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
fn a_rival_that_answers_nothing_agrees_with_nobody() {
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
    bench("--export-csv - --export-json -").fails(2, "a file of its own");
    bench("--export-svg -").fails(2, "needs a folder");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let flags = "13460 --depth 3,4 --count 5 --rounds 1 --threads 2 --ablate";
    let ran = bench(&format!("{flags} --export-json - --export-svg charts"));
    for step in ["+ visited set", "+ slide tables"] {
        assert!(ran.err.contains(step), "{ran:?}");
    }
    assert_eq!(json(&ran.ok())["format_version"], 2);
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
fn a_lone_rival_has_beaten_nobody() {
    let rival = own_solver("13460");
    let race = format!("bench 13460 --count 2 --rounds 1 --sequential --against {rival}");
    let printed = run(&race, "").ok().replace('\n', " ");
    assert!(printed.contains("13460 finished, and ran") && !printed.contains("Only"), "{printed}");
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
