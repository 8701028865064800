//! The program, run as its users run it.

mod bench;
mod budgets;
mod checkpoints;
mod compare;
#[cfg(windows)]
mod console;
mod count;
mod explore;
mod folders;
mod generate;
mod judge;
mod limits;
#[cfg(unix)]
mod manual;
mod overwriting;
mod packages;
mod scaling;
#[cfg(target_os = "linux")]
mod signals;
mod slow;
mod solve;
mod solve_shards;
mod stopping;

use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Under Wine, cargo's path lacks a drive, and would mean another file in a temporary folder.
fn program() -> String {
    std::path::absolute(env!("CARGO_BIN_EXE_tiltbench")).unwrap().display().to_string()
}

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

/// The arguments are split as a shell would split them.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program());
    command.current_dir(folder).args(shlex::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(child: std::process::Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: status_in_shell(output.status),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn status_in_shell(status: std::process::ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap()
}

fn run_in(folder: &Path, arguments: &str, input: &str) -> Ran {
    let mut child = command(folder, arguments).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        finish(child)
    })
}

fn run(arguments: &str, input: &str) -> Ran {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, input)
}

impl Ran {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    fn fails(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == status && (self.err.contains(message) || self.out.contains(message)),
            "{self:?}"
        );
        self
    }
}

/// Waits for something that a child is about to do.
fn eventually(mut happened: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !happened() {
        assert!(started.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[cfg(unix)]
fn signal(child: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Waits until a child has used so much processor time, however busy the machine is.
#[cfg(target_os = "linux")]
fn let_work(child: &std::process::Child, hundredths: u64) {
    eventually(|| {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap() >= hundredths
    });
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
