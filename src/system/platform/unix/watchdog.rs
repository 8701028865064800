//! A small shell that outlives us by a moment, to kill our children if we had no chance to.
//!
//! A death signal would reach only direct children, and asking for one takes a fork for each run.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The variable that marks every descendant of a child.
pub const MARK_VARIABLE: &str = "TILTBENCH_RUN";

/// Each line of input lists the living groups, and the input ends when we do. Processes that left
/// their group are found by their mark, where there is a `/proc`.
const SCRIPT: &str = r#"
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for look in 1 2 3; do
    files=$(grep -lsF "$1" /proc/[0-9]*/environ)
    [ -n "$files" ] || exit
    for file in $files; do
        file=${file#/proc/}
        kill -s KILL "${file%/*}"
    done
done"#;

pub struct Watchdog {
    /// What all our marks start with, and nobody else's.
    prefix: String,
    marks: u64,
    shell: Option<Child>,
}

impl Watchdog {
    pub fn new() -> Self {
        let prefix = format!("{}.{:x}.", std::process::id(), RandomState::new().hash_one(0));
        Self { prefix, marks: 0, shell: None }
    }

    /// The mark for a child that is about to start.
    pub fn new_mark(&mut self) -> String {
        if self.marks == 0 {
            // Without a shell, children are still killed on every signal that can be caught.
            self.shell = self.start().ok();
        }
        self.marks += 1;
        format!("{}{}", self.prefix, self.marks)
    }

    fn start(&self) -> std::io::Result<Child> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "watchdog", &format!("{MARK_VARIABLE}={}", self.prefix)]);
        shell.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, a signal to our whole group spares it.
        shell.process_group(0).spawn()
    }

    pub fn watch(&mut self, groups: impl Iterator<Item = i32>) {
        let line: String = groups.map(|group| format!("{group} ")).chain(["\n".into()]).collect();
        if let Some(input) = self.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            let _ = input.write_all(line.as_bytes());
        }
    }
}
