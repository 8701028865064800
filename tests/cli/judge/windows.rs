//! What a program is given on Windows, and what becomes of it and of its children.

use super::*;
use crate::{console, eventually};
use std::fs;

/// A program that starts a copy of itself, and waits until that has written to the file `$TILTBENCH_HELD`.
/// The copy keeps the file open, so nobody can delete it while the copy lives.
fn with_child(parent: &str, child: &str) -> UserFolder {
    let source = format!(
        r#"#include <process.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <windows.h>
        int main(int count, char **words) {{
            if (count > 1) {{
                FILE *held = fopen(getenv("TILTBENCH_HELD"), "w");
                {child}
                Sleep(INFINITE);
            }}
            _spawnl(_P_NOWAIT, words[0], "a", "child", NULL);
            while (GetFileAttributesA(getenv("TILTBENCH_HELD")) == INVALID_FILE_ATTRIBUTES) Sleep(10);
            {parent}
        }}"#
    );
    UserFolder::with("a.c", source).and("one.txt", "3 5\n#####\n#ROB#\n#####\n")
}

fn judge_with_child(folder: &UserFolder, flags: &str) -> Command {
    let mut judge = folder.command(&format!("13460 a.c --tests one.txt {flags}"));
    fs::create_dir(folder.path().join("temp")).unwrap();
    judge.env("TILTBENCH_HELD", folder.path().join("held")).env("TMP", folder.path().join("temp"));
    judge
}

fn leftovers(folder: &UserFolder) -> usize {
    fs::read_dir(folder.path().join("temp")).unwrap().count()
}

#[test]
fn a_child_that_is_left_behind_is_killed() {
    let folder = with_child(r#"puts("1");"#, "");
    assert_accepted(&report(&mut judge_with_child(&folder, "--time-limit 60s")));
    eventually(|| fs::remove_file(folder.path().join("held")).is_ok());
    assert_eq!(leftovers(&folder), 0);
}

#[test]
fn no_descendant_outlives_the_judge() {
    for is_ctrl_c in [true, false] {
        let folder = with_child("Sleep(INFINITE);", "");
        let held = folder.path().join("held");
        let mut judge = console::start(&mut judge_with_child(&folder, "--time-limit 200s"));
        eventually(|| held.exists());
        assert!(fs::remove_file(&held).is_err());
        if is_ctrl_c {
            console::press_ctrl_c(&judge);
            assert_eq!(json(&finish(judge).fails(130, "").out)["complete"], false);
            assert_eq!(leftovers(&folder), 0);
        } else {
            judge.kill().unwrap();
            judge.wait().unwrap();
        }
        eventually(|| fs::remove_file(&held).is_ok());
    }
}

#[test]
fn memory_counts_a_child() {
    let eat =
        "volatile char *p = malloc(300 << 20); for (int i = 0; i < 300 << 20; i += 4096) p[i] = 1;";
    let folder = with_child("Sleep(INFINITE);", eat);
    let report = report(&mut judge_with_child(&folder, "--time-limit 60s --memory-limit 200M"));
    assert_eq!(report["verdict"], "memory-limit");
}

#[test]
fn the_stack_is_large_and_standard_input_can_seek() {
    let uses = format!(
        "volatile char deep[100 << 20]; deep[0] = 1;
        if (fseek(stdin, 0, SEEK_END) || ftell(stdin) < 20) return deep[0];
        rewind(stdin); {READS}"
    );
    let folder = UserFolder::with("a.c", rewritten(MARBLE_IN_C, READS, &uses));
    assert_accepted(&folder.judge(&format!("13460 a.c {TWO}")));
}

#[test]
fn a_crash_opens_no_dialog_and_shows_its_code() {
    let folder = UserFolder::with("a.c", "int *volatile nowhere; int main() { return *nowhere; }");
    let report = folder.judge(&format!("13460 a.c {TWO}"));
    assert_eq!(report["verdict"], "runtime-error");
    assert_has(&report, "reason", "0xc0000005");
}

#[test]
fn node_can_catch_its_own_stack_overflow() {
    let source = "const dive = () => dive() + 1; try { dive(); } catch {
        console.log(require('fs').readFileSync('/dev/stdin', 'utf8').includes('ROB') ? 1 : -1); }";
    if is_installed("node") {
        assert_accepted(&UserFolder::with("a.js", source).judge(&format!("13460 a.js {TWO}")));
    }
}

#[test]
fn a_built_program_may_be_named_as_windows_names_it() {
    let folder = UserFolder::with("a.c", MARBLE_IN_C);
    let built =
        Command::new("gcc").args(["a.c", "-o", "a.exe"]).current_dir(folder.path()).status();
    assert!(built.unwrap().success());
    for program in ["a.exe", r"'.\a.exe'", "-- a.exe", r"-- '.\a'"] {
        assert_accepted(&folder.judge(&format!("13460 {TWO} {program}")));
    }
}
