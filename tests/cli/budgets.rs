use crate::{Ran, command, eventually, finish, json, run};
use std::fs;
use std::path::Path;
use std::process::Stdio;

const MEMORY_MIB: u64 = 32;

/// A whole search's result, with a floor that takes very long to prove or refute.
fn unproved_floor() -> String {
    let board = run("gen 2048 --size 60 --seed 1", "").ok();
    let mut result = json(&run("solve 2048 --depth 0 --shard 0/1 --format json", &board).ok());
    result["plan"]["depth"] = 23.into();
    result["at_least"] = (1 << 19).into();
    result.to_string()
}

/// Runs a command under a memory budget, and drops its output. It must end by itself. Returns the
/// most MiB that it was seen to hold, and the hundredths of a second for which its busiest thread
/// worked, where the system tells.
pub fn run_watched(folder: &Path, arguments: &str, memory_mib: u64) -> (Ran, u64, u64) {
    let mut command = command(folder, &format!("{arguments} --memory {memory_mib}M"));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let status = format!("/proc/{}/status", child.id());
    let mut peak_kib = 0;
    let mut busiest = 0;
    eventually(|| {
        for thread in
            fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten().flatten()
        {
            let stat = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            busiest = busiest
                .max(stat.split(' ').skip(13).take(2).map(|it| it.parse::<u64>().unwrap()).sum());
        }
        let status = fs::read_to_string(&status).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kib = peak.map_or(peak_kib, |peak| peak.trim().parse().unwrap());
        child.try_wait().unwrap().is_some()
    });
    (finish(child), peak_kib >> 10, busiest)
}

#[test]
fn every_command_keeps_both_budgets() {
    let stopped = [
        "solve 2048 --depth 40 --no-prune tiles",
        "solve 15653 crowd --threads 64",
        "solve 2048 --depth 40 --no-prune --partial tiles",
        "solve 2048 --depth 40 --no-prune --shard 1/64 tiles",
        "solve 2048 --shard 1/1000000 --depth 40 tiles",
        "count 2048 --depth 40 tiles",
        "count 15653 crowd",
        "gen 2048 --profile exact-depth --depth 40 --seed 1",
        "gen marble --size 1024 --profile long --seed 1",
        "gen marble --size 1024 --count 1000000 --seed 1 --threads 64",
        "gen marble --size 60 --reds 6 --blues 6 --profile unsolvable --seed 1",
        "gen 2048 --size 100 --depth 1 --count 100000 --out tests --seed 1",
        "gen 13460 --count 100000 --out tests --seed 1",
        "gen 12094 --suite --out tests",
        "merge unproved",
        "sweep 2048 --count 1 --profile exact-depth --depth 40 --seed 1",
        "sweep 15653 --count 1000000000000 --seed 1",
        "hunt marble --size 7 --exhaustive",
    ];
    let timed = [
        "hunt marble --size 512 --seed 1",
        "hunt marble --size 200 --top 30 --seed 1",
        "hunt 2048 --size 256 --threads 64 --seed 1",
    ];
    let folder = tempfile::tempdir().unwrap();
    let save =
        |name: &str, arguments: &str| fs::write(folder.path().join(name), run(arguments, "").ok());
    save("tiles", "gen 2048 --seed 1").unwrap();
    save("crowd", "gen marble --size 30 --reds 6 --blues 6 --seed 1").unwrap();
    fs::write(folder.path().join("unproved"), unproved_floor()).unwrap();
    for arguments in stopped.into_iter().chain(timed) {
        let limited = format!("{arguments} --time-limit 700ms");
        let (ran, peak_mib, busiest) = run_watched(folder.path(), &limited, MEMORY_MIB);
        let says_why =
            ran.status == 3 && ["ran out", "hunt ended"].iter().any(|it| ran.err.contains(it));
        assert!(
            says_why || (ran.status == 0 && timed.contains(&arguments)),
            "{arguments}: {ran:?}"
        );
        assert!(peak_mib <= MEMORY_MIB, "{arguments}: {peak_mib} MiB");
        // No thread can work for longer than the command runs, and a busy machine only lowers this.
        // The limit is followed by up to half a second for `--partial`.
        assert!(busiest <= 200, "{arguments}: a thread worked for {busiest}0 ms");
    }
}

#[test]
fn a_blocked_pipe_does_not_outlast_the_time_limit() {
    // Nobody reads the boards, and nobody writes the shard.
    for arguments in ["gen marble --count 1000000000000 --seed 1", "merge -"] {
        let mut child =
            command(".".as_ref(), &format!("{arguments} --time-limit 500ms")).spawn().unwrap();
        let _open = child.stdin.take();
        eventually(|| child.try_wait().unwrap().is_some());
        finish(child).fails(3, "the time limit ran out");
    }
}

#[test]
fn merge_keeps_its_memory_budget() {
    let shard = run("sweep 12100 --count 3000 --top 3000 --seed 1 --format json", "").ok();
    run("merge - --memory 8M", &shard).fails(3, "the memory budget ran out");
    run("merge - --memory 64M", &shard).ok();
}

#[test]
fn fewer_threads_are_used_where_starting_them_would_outlast_the_time_limit() {
    let ran = run("sweep 15653 --count 1 --seed 1 --threads 1024 --time-limit 1ms", "");
    assert!(ran.err.contains("the time limit has room for"), "{ran:?}");
}

#[test]
fn a_small_budget_stops_a_repeatable_run_or_changes_nothing() {
    let runs = [
        "hunt marble --size 9 --reds 3 --blues 3 --objective states --steps 40 --seed 1",
        "sweep 2048 --size 6 --depth 14 --count 12 --seed 1 --top 12",
        "gen marble --size 14 --reds 3 --blues 2 --profile unsolvable --count 2 --seed 1",
    ];
    for arguments in runs {
        let expected = run(arguments, "").ok();
        run(&format!("{arguments} --memory 100K"), "").fails(3, "the memory budget ran out");
        for flags in ["--memory 1M", "--memory 4M", "--memory 24M --threads 3"] {
            let ran = run(&format!("{arguments} {flags}"), "");
            let stopped = ran.status == 3 && ran.err.contains("the memory budget ran out");
            assert!(stopped || ran.ok() == expected, "{arguments} {flags}");
        }
    }
}

#[test]
fn fewer_threads_are_used_where_their_buffers_would_not_fit() {
    let ran = run("sweep 15653 --count 10 --seed 1 --threads 64 --memory 32M", "");
    assert!(
        ran.err.contains("room for 5 threads, not 64") && ran.err.contains("on 5 threads"),
        "{ran:?}"
    );
}

#[test]
fn a_partial_sweep_is_the_sweep_of_its_first_boards() {
    let sweep = |flags: &str| run(&format!("sweep 15653 --seed 1 --format json {flags}"), "");
    let endless = "--count 1000000000000 --time-limit 300ms";
    assert_eq!(sweep(endless).fails(3, "lower --count").out, "");
    let printed = sweep(&format!("{endless} --partial")).fails(3, "the time limit ran out").out;
    let partial = json(&printed);
    let whole = json(&sweep(&format!("--count {}", partial["boards"])).ok());
    assert_eq!((&partial["unfinished"], &whole["unfinished"]), (&"time".into(), &json("null")));
    assert_eq!((&partial["answers"], &partial["hardest"]), (&whole["answers"], &whole["hardest"]));
    run("merge -", &printed).fails(2, "unfinished");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_addresses_is_no_abort() {
    let script = format!("ulimit -v 120000; exec '{}' \"$@\"", crate::program());
    for (arguments, status) in [
        ("gen marble --size 1024 --count 6 --seed 1", 0),
        ("judge 13460 -- true", 1),
        ("sweep 12100 --count 3000 --seed 1 --threads 64 --memory 1G", 0),
        (
            "sweep marble --size 30 --reds 6 --blues 6 --count 1 --seed 1 --threads 64 --memory 1G",
            3,
        ),
    ] {
        let mut shell = std::process::Command::new("sh");
        let ended = shell.args(["-c", &script, "sh"]).args(arguments.split(' ')).output().unwrap();
        assert_eq!(ended.status.code(), Some(status), "{}", String::from_utf8_lossy(&ended.stderr));
    }
}
