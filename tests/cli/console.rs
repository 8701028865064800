//! Ctrl-C on Windows, where it goes to every process of a console.

use crate::{command, eventually, finish, json};
use std::io::{BufRead, BufReader, Write};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

/// Starts a command in a hidden console of its own.
pub fn start(command: &mut Command) -> Child {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW).spawn().unwrap()
}

/// Only a process of that console can, and the tests must stay in their own.
pub fn press_ctrl_c(child: &Child) {
    let script = "import ctypes, sys; system = ctypes.windll.kernel32; system.FreeConsole(); \
        assert system.AttachConsole(int(sys.argv[1])); system.SetConsoleCtrlHandler(None, True); \
        assert system.GenerateConsoleCtrlEvent(0, 0)";
    let pressed = Command::new("python").args(["-c", script, &child.id().to_string()]).output();
    assert!(pressed.as_ref().unwrap().status.success(), "{pressed:?}");
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    let mut child = start(&mut command(".".as_ref(), "solve 2048"));
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"2\n2 2\n0 4\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    press_ctrl_c(&child);
    finish(child).fails(130, "while reading: interrupted");
}

#[test]
fn ctrl_c_lets_a_sweep_save_and_report_its_progress() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("state");
    let endless = "sweep 15653 --count 1000000000000 --checkpoint state --format json --partial";
    let child = start(&mut command(folder.path(), &format!("{endless} --sequential")));
    let saved = || std::fs::read_to_string(&state).map(|text| json(&text)["state"].take());
    eventually(|| saved().is_ok_and(|saved| saved["boards"] != 0));
    press_ctrl_c(&child);
    let report = json(&finish(child).fails(130, "interrupted").out);
    assert_eq!(report["boards"], saved().unwrap()["boards"]);
}
