//! What a program is given, and what becomes of it and of its children.

use super::*;
use crate::{eventually, signal};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::time::Duration;

/// A shell's command that is right on `two.txt`.
const ANSWER: &str = "if grep -q ROB; then echo 1; else echo -1; fi";

/// The letter of a process's state, or `None` if it has ended.
fn state(process: impl std::fmt::Display) -> Option<char> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    stat.rsplit(") ").next()?.chars().next().filter(|&state| state != 'Z')
}

/// Starts the judge on the folder's `script`, and waits until that has listed some processes.
fn start(folder: &UserFolder, mut judge: Command, listed: usize) -> Child {
    // A group that has its parent elsewhere in the session, as a shell's job does, can be stopped.
    let child = judge.process_group(0).spawn().unwrap();
    eventually(|| folder.read("listed").lines().count() >= listed);
    child
}

#[test]
fn standard_input_is_a_regular_file() {
    let maps = "struct stat file; fstat(0, &file);
        memcpy(text, mmap(0, file.st_size, PROT_READ, MAP_PRIVATE, 0, 0), file.st_size);";
    let headers = "#include <sys/mman.h>\n#include <sys/stat.h>\n";
    let folder = UserFolder::with("a.c", headers.to_owned() + &rewritten(MARBLE_IN_C, READS, maps));
    assert_accepted(&folder.judge(&format!("13460 a.c {TWO}")));

    let folder =
        folder.and("script", format!("test -f /dev/stdin && '{}' solve 13460", crate::program()));
    let bench = "bench 13460 --count 2 --rounds 1 --against 'sh script'";
    crate::run_in(folder.path(), bench, "").ok();
}

#[test]
fn children_that_are_left_behind_are_killed_and_not_awaited() {
    // The last has lost every trace of where it came from, and holds the output open.
    let script = format!(
        "sleep 100 & echo $! >> listed
        (setsid sleep 100 & echo $! >> listed)
        (env -i setsid sh -c 'touch $0; while [ -e script ]; do sleep 1; done' ready-$$ &)
        until [ -e ready-$$ ]; do sleep 0.01; done
        {ANSWER}"
    );
    let folder = UserFolder::with("script", script);
    assert_accepted(&folder.judge(&format!("13460 {TWO} -- sh script")));
    let listed = folder.read("listed");
    assert_eq!(listed.lines().count(), 4);
    eventually(|| listed.lines().all(|child| state(child).is_none()));
}

#[test]
fn no_descendant_outlives_a_time_out_or_the_judge() {
    let script = "echo $$ >> listed; env -i sleep 100 & echo $! >> listed
        (setsid sleep 100 & echo $! >> listed); wait";
    for ending in ["time-out", "INT", "TERM", "HUP", "QUIT", "KILL"] {
        let folder = UserFolder::with("script", script);
        let limit = if ending == "time-out" { "1s" } else { "100s" };
        let flags = format!("--tests two.txt --threads 1 --time-limit {limit}");
        let mut judge = start(&folder, folder.command(&format!("13460 {flags} -- sh script")), 3);
        if ending != "time-out" {
            signal(&judge, ending);
        }
        assert!(!crate::ended(&mut judge).success());
        eventually(|| folder.read("listed").lines().all(|child| state(child).is_none()));
    }
}

#[test]
fn ctrl_c_prints_what_is_known() {
    // Each is right on the first board. One then hangs; the other is wrong, and hangs when it is
    // run again to find the cause.
    let hang = "echo $$ >> listed; sleep 100";
    let wrong_once = format!("if [ -e ran ]; then {hang}; fi; touch ran; echo 7");
    for (second, verdict) in [(hang, Value::Null), (&wrong_once, "wrong-answer".into())] {
        let folder =
            UserFolder::with("script", format!("if grep -q ROB; then echo 1; else {second}; fi"));
        let judge = start(&folder, folder.command(&format!("13460 {TWO} -- sh script")), 1);
        signal(&judge, "INT");
        let report = json(&finish(judge).fails(130, "interrupted").out);
        assert!(report["complete"] == false && report["passed"] == 1, "{report}");
        assert_eq!(report["verdict"], verdict);
    }
}

#[test]
fn a_crash_under_a_low_limit_on_the_stack_says_so() {
    let deep = format!("volatile char deep[20 << 20]; deep[0] = 1; {READS}");
    let folder = UserFolder::with("a.c", rewritten(MARBLE_IN_C, READS, &deep));
    assert_accepted(&folder.judge(&format!("13460 a.c {TWO}")));
    let script =
        format!("ulimit -s 8192; '{}' judge 13460 a.c {TWO} --format json", crate::program());
    let limited =
        Command::new("sh").args(["-c", &script]).current_dir(folder.path()).output().unwrap();
    assert_has(
        &json(str::from_utf8(&limited.stdout).unwrap()),
        "hint",
        "limits the stack to 8.00 MiB",
    );
}

#[test]
fn a_sequential_suite_is_made_on_one_thread() {
    let folder = UserFolder::with("unused", "");
    let mut child =
        command(folder.path(), "gen 13460 --suite --count 200 --out suite --sequential")
            .spawn()
            .unwrap();
    let mut most = 0;
    eventually(|| {
        most = most.max(
            std::fs::read_dir(format!("/proc/{}/task", child.id())).map_or(0, Iterator::count),
        );
        child.try_wait().unwrap().is_some()
    });
    // The other only waits for signals.
    assert!(child.wait().unwrap().success() && (1..=2).contains(&most), "{most} threads");
}

#[test]
fn ctrl_z_stops_the_program_and_its_clock() {
    let script = format!("echo $$ >> listed; until [ -e go ]; do sleep 0.01; done; {ANSWER}");
    let folder = UserFolder::with("script", script);
    let flags = "--tests two.txt --threads 1 --time-limit 2s";
    let judge = start(&folder, folder.command(&format!("13460 {flags} -- sh script")), 1);
    signal(&judge, "TSTP");
    eventually(|| state(judge.id()) == Some('T'));
    // A shell whose new child was stopped before it could start waits for it in the kernel.
    let is_held = || matches!(state(folder.read("listed").trim()), Some('T' | 'D'));
    eventually(is_held);
    std::thread::sleep(Duration::from_millis(3500));
    signal(&judge, "CONT");
    std::thread::sleep(Duration::from_millis(200));
    let folder = folder.and("go", "");
    assert_accepted(&json(&finish(judge).ok()));
    assert_eq!(folder.read("listed").lines().count(), 2, "a test was timed out and run again");
}

#[test]
fn quick_is_suggested_for_a_program_that_starts_slowly() {
    use std::io::{BufRead, BufReader};
    let folder =
        UserFolder::with("script", format!("sleep 0.1; '{}' solve 13460", crate::program()));
    let mut judge =
        folder.command("13460 --threads 1 --time-limit 60s -- sh script").spawn().unwrap();
    let mut note = String::new();
    BufReader::new(judge.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
    signal(&judge, "TERM");
    finish(judge);
    assert!(note.contains("the whole suite will take") && note.contains("--quick"), "{note}");
}

#[test]
fn memory_counts_the_child_of_any_thread() {
    let source = "import subprocess, sys, threading\n\
        eat = [sys.executable, '-c', 'import time; a = b\"x\" * (300 << 20); time.sleep(100)']\n\
        threading.Thread(target=subprocess.run, args=[eat]).start()";
    let report =
        UserFolder::with("a.py", source).judge(&format!("13460 a.py {TWO} --memory-limit 200M"));
    assert_eq!(report["verdict"], "memory-limit");
}

#[test]
fn a_temporary_folder_that_takes_no_file_changes_nothing() {
    let folder = UserFolder::with("a.c", MARBLE_IN_C);
    assert_accepted(&report(folder.command(&format!("13460 a.c {TWO}")).env("TMPDIR", "/proc")));
}
