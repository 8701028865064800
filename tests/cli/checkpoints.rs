use crate::{command, eventually, json, run, run_in};
use std::fs;

/// Each takes about a third of a second, however the program was built.
#[cfg(target_os = "linux")]
fn runs() -> [String; 5] {
    let (scale, size) = if cfg!(debug_assertions) { (1, "4x10") } else { (6, "6x7") };
    [
        format!("sweep 15653 --count {} --seed 1 --top 5", 250_000 * scale),
        format!("sweep 12094 --size 8 --count {} --seed 1 --top 5", 900 * scale),
        format!("hunt marble --steps {} --seed 1 --top 4", 100_000 * scale),
        format!("hunt 12100 --size 10 --steps {} --seed 1 --top 4", 7000 * scale),
        format!("hunt marble --size {size} --exhaustive --top 4"),
    ]
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_stopped_again_and_again_ends_as_an_unbroken_one() {
    for whole in runs() {
        let folder = tempfile::tempdir().unwrap();
        let resumable = format!("{whole} --format json --checkpoint state");
        for (signal, status, threads) in [("INT", 130, 1), ("TERM", 143, 3)] {
            let child = command(folder.path(), &format!("{resumable} --threads {threads}"))
                .spawn()
                .unwrap();
            crate::let_work(&child, 4);
            crate::signal(&child, signal);
            crate::finish(child).fails(status, "interrupted");
        }
        let resumed = run_in(folder.path(), &resumable, "");
        assert!(
            resumed.err.contains("resuming after") && !resumed.err.contains("after 0 "),
            "{resumed:?}"
        );
        let expected = run(&format!("{whole} --format json"), "").ok();
        assert_eq!(resumed.ok(), expected);
        assert_eq!(run_in(folder.path(), &resumable, "").ok(), expected);
    }
}

#[test]
fn progress_survives_a_kill_and_brings_its_seed() {
    let folder = tempfile::tempdir().unwrap();
    let endless = "sweep 15653 --count 1000000000000 --checkpoint state --format json --partial";
    let mut child = command(folder.path(), &format!("{endless} --sequential")).spawn().unwrap();
    let saved = || fs::read_to_string(folder.path().join("state")).ok().map(|text| json(&text));
    eventually(|| saved().is_some_and(|saved| saved["state"]["boards"] != 0));
    run_in(folder.path(), endless, "").fails(2, "another run is using it");
    fs::hard_link(folder.path().join("state"), folder.path().join("link")).unwrap();
    for other in [endless, "hunt marble --checkpoint state"] {
        let through_link = other.replace("state", "link");
        run_in(folder.path(), &through_link, "").fails(2, "another run is using it");
    }
    fs::remove_file(folder.path().join("link")).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();

    let saved = saved().unwrap();
    let ran =
        run_in(folder.path(), &format!("{endless} --time-limit 1ms"), "").fails(3, "time limit");
    let resumed = json(&ran.out);
    assert!(resumed["boards"].as_u64() >= saved["state"]["boards"].as_u64());
    assert_eq!(resumed["plan"]["seed"], saved["settings"]["seed"]);
}

#[test]
fn another_runs_checkpoint_or_a_damaged_one_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("state");
    let resume =
        |arguments: &str| run_in(folder.path(), &format!("{arguments} --checkpoint state"), "");
    let sweep = "sweep 15653 --count 100 --seed 1";
    resume(sweep).ok();
    let whole = fs::read_to_string(&file).unwrap();
    let cases = [
        ("sweep 15653 --count 100 --seed 2", whole.clone(), "differ in seed"),
        ("sweep 15653 --count 100 --seed 1 --shard 0/2", whole.clone(), "differ in shard"),
        ("sweep 15653 --count 100 --seed 1 --kernel scalar", whole.clone(), "differ in kernel"),
        ("hunt 15653 --steps 100 --seed 1", whole.clone(), "differ in command"),
        (sweep, whole.replace("\"boards\":100", "\"boards\":90"), "checksum"),
        (sweep, whole[..200].into(), "truncated"),
        (sweep, "my notes".into(), "damaged"),
    ];
    for (arguments, text, cause) in cases {
        fs::write(&file, &text).unwrap();
        assert_eq!(resume(arguments).fails(2, cause).out, "");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_setting_that_only_one_side_has_is_a_difference() {
    for [first, second] in [["", "--table-size 1M"], ["--table-size 1M", ""]] {
        let folder = tempfile::tempdir().unwrap();
        let sweep = |flags: String| {
            run_in(
                folder.path(),
                &format!("sweep 12100 --count 4 --seed 1 --format json {flags}"),
                "",
            )
        };
        sweep(format!("{first} --checkpoint state")).ok();
        sweep(format!("{second} --checkpoint state")).fails(2, "differ in table_size");
        for (index, flags) in [first, second].into_iter().enumerate() {
            fs::write(
                folder.path().join(index.to_string()),
                sweep(format!("{flags} --shard {index}/2")).ok(),
            )
            .unwrap();
        }
        run_in(folder.path(), "merge 0 1", "").fails(2, "differ in table_size");
    }
}

#[test]
fn checkpoints_of_the_first_format_are_resumed() {
    let fixtures = [
        (
            "sweep 15653 --count 100000 --seed 1 --top 5",
            include_str!("../saved/checkpoint-v1-sweep.json"),
        ),
        (
            "hunt marble --steps 60000 --seed 1 --top 4",
            include_str!("../saved/checkpoint-v1-hunt.json"),
        ),
        // Saved with --no-prune and --table-size, which marble ignored.
        (
            "sweep 15653 --count 1000 --seed 1",
            include_str!("../saved/checkpoint-v1-sweep-ignored-flags.json"),
        ),
    ];
    for (whole, fixture) in fixtures {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("state"), fixture).unwrap();
        let resumed = run_in(folder.path(), &format!("{whole} --checkpoint state"), "");
        assert!(resumed.err.contains("resuming after") && !resumed.err.contains("after 0 "));
        assert_eq!(resumed.ok(), run(whole, "").ok());
    }
}
