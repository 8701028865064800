use crate::{PROGRAM, json, run, run_in};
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
    let printed =
        run("bench 2048 --size 4 --count 1 --depth 30,unlimited --rounds 1 --sequential", "").ok();
    assert!(
        printed.contains("naive: too slow; stopped after 0 of 1 board")
            && printed.contains("never end"),
        "{printed}"
    );
}

#[cfg(unix)]
#[test]
fn a_rivals_name_stays_text_in_every_export() {
    let folder = tempfile::tempdir().unwrap();
    let name = "=<b>|*x*";
    std::os::unix::fs::symlink(PROGRAM, folder.path().join(name)).unwrap();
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
    assert!(read("a.md").contains(r"| =&lt;b&gt;\|\*x\* solve 12100 |"));
    let page = read("a.html");
    assert!(
        page.contains("=&lt;b&gt;|*x*")
            && !page.contains("<b>")
            && page.matches("<svg").count() == 5
    );
    let record = json(&read("a.json"));
    assert_eq!(record["workloads"][1]["rows"][0]["samples"].as_array().unwrap().len(), 2);
    assert!(record["machine"]["compiler"].as_str().unwrap().starts_with("rustc"));
}

#[test]
fn a_wrong_rival_ends_the_run_and_spares_the_earlier_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.json"), "earlier").unwrap();
    let rival =
        shlex::try_quote(&format!("'{PROGRAM}' solve 2048 --depth 1")).unwrap().into_owned();
    let ran = run_in(
        folder.path(),
        &format!("bench 12100 --size 5 --count 9 --export-json old.json --against {rival}"),
        "",
    );
    assert!(ran.fails(1, "The answers disagree").out.contains(":\n5\n"));
    assert_eq!(fs::read_to_string(folder.path().join("old.json")).unwrap(), "earlier");
    run_in(folder.path(), "bench --export-csv absent/a.csv", "")
        .fails(2, "cannot write absent/a.csv");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn compare_reads_the_first_format_and_judges_changes_to_it() {
    let saved = include_str!("../saved/bench-v1.json");
    let compare =
        |new: &str, flags: &str| run(&format!("compare tests/saved/bench-v1.json - {flags}"), new);
    assert!(compare(saved, "").ok().contains("no detectable change"));

    let mut slower = json(saved);
    for sample in slower["workloads"][0]["rows"][1]["samples"].as_array_mut().unwrap() {
        sample["seconds"] = (sample["seconds"].as_f64().unwrap() * 4.0).into();
    }
    slower["machine"]["cores"] = 99.into();
    assert!(
        compare(&slower.to_string(), "")
            .fails(1, "a regression")
            .err
            .contains("the machines differ")
    );
    let tolerated = compare(&slower.to_string(), "--threshold 1000%").ok();
    assert_eq!(tolerated.lines().filter(|row| row.ends_with("  slower")).count(), 1, "{tolerated}");

    compare(&saved[..500], "").fails(2, "truncated");
    compare(&saved.replace("\"format_version\":1", "\"format_version\":2"), "").fails(2, "newer");
    compare(include_str!("../saved/sweep-v1-0.json"), "").fails(2, "not of `bench`");
}
