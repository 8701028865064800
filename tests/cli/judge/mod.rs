//! `judge`. Other tests load the machine, so only those about time run under a short limit.

mod hints;
mod languages;
#[cfg(target_os = "linux")]
mod processes;
mod replay;
mod speed;
mod verdicts;
#[cfg(windows)]
mod windows;

use crate::{Ran, command, finish, json};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

const MARBLE: &str = include_str!("../../programs/marble.cpp");
const MARBLE_IN_C: &str = include_str!("../../programs/marble.c");
const TILES: &str = include_str!("../../programs/tiles.cpp");
const MOVES: &str = include_str!("../../programs/marble_moves.py");

/// Flags for the two boards that every [`UserFolder`] has.
const TWO: &str = "--tests two.txt --time-limit 60s";

/// The line of [`MARBLE_IN_C`] that reads, and the one that prints.
const READS: &str = "if (!fread(text, 1, sizeof text - 1, stdin)) return 1;";
const PRINTS: &str = r#"printf("%d\n", solve(text));"#;

/// A folder with a user's files. `two.txt` has two marble boards, whose answers are 1 and -1.
struct UserFolder(tempfile::TempDir);

impl UserFolder {
    fn with(file: &str, contents: impl AsRef<[u8]>) -> Self {
        let boards = "3 5\n#####\n#ROB#\n#####\n3 5\n#####\n#RBO#\n#####\n";
        Self(tempfile::tempdir().unwrap()).and("two.txt", boards).and(file, contents)
    }

    fn and(self, file: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path().join(file), contents).unwrap();
        self
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path().join(file)).unwrap_or_default()
    }

    /// `judge`, with a JSON report.
    fn command(&self, arguments: &str) -> Command {
        command(self.path(), &format!("judge --format json {arguments}"))
    }

    fn judge(&self, arguments: &str) -> Value {
        report(&mut self.command(arguments))
    }

    fn judge_in_words(&self, arguments: &str) -> Ran {
        crate::run_in(self.path(), &format!("judge {arguments}"), "")
    }
}

fn report(command: &mut Command) -> Value {
    let ran = finish(command.spawn().unwrap());
    assert!(ran.status <= 1, "{ran:?}");
    let report = json(&ran.out);
    assert_eq!(ran.status, i32::from(report["verdict"] != "accepted"));
    report
}

#[track_caller]
fn assert_accepted(report: &Value) {
    assert!(report["verdict"] == "accepted" && report["hint"].is_null(), "{report}");
}

#[track_caller]
fn assert_has(report: &Value, field: &str, text: &str) {
    assert!(report[field].as_str().is_some_and(|it| it.contains(text)), "{text}: {report}");
}

fn rewritten(source: &str, right: &str, wrong: &str) -> String {
    assert!(source.contains(right), "{right}");
    source.replace(right, wrong)
}

/// Whether a test that needs this program can run. `.ci/run` sets the variable, so there it must.
fn is_installed(program: &str) -> bool {
    let found = which::which(program).is_ok();
    assert!(found || std::env::var_os("TILTBENCH_ALL_TOOLCHAINS").is_none(), "no {program}");
    if !found {
        // The test harness would hide what `eprintln` writes.
        let note = format!("{program} is not installed, so its test is skipped\n");
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    }
    found
}
