//! The program, run as its users run it.

mod bench;
mod budgets;
mod checkpoints;
mod compare;
#[cfg(windows)]
mod console;
mod count;
mod explore;
#[cfg(target_os = "linux")]
mod extremes;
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
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// No wait for a child is longer, however busy the machine is.
const DEADLINE: Duration = Duration::from_secs(600);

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
    #[cfg(unix)]
    give_children_default_signals();
    let mut command = Command::new(program());
    command.current_dir(folder).args(shlex::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A child inherits an ignored signal, as under `nohup`, but gets the default for one that is caught.
#[cfg(unix)]
fn give_children_default_signals() {
    use signal_hook::consts::{SIGHUP, SIGTSTP};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let flag = || std::sync::Arc::new(std::sync::atomic::AtomicBool::new(true));
        signal_hook::flag::register(SIGHUP, flag()).unwrap();
        signal_hook::flag::register_conditional_default(SIGTSTP, flag()).unwrap();
    });
}

/// Waits for a child to end, and kills one that does not.
fn ended(child: &mut Child) -> ExitStatus {
    let started = Instant::now();
    while started.elapsed() < DEADLINE {
        match child.try_wait().unwrap() {
            Some(status) => return status,
            None => std::thread::sleep(Duration::from_millis(1).max(started.elapsed() / 50)),
        }
    }
    child.kill().unwrap();
    panic!("the child never ended");
}

fn finish(mut child: Child) -> Ran {
    fn collect(pipe: Option<impl Read + Send + 'static>) -> impl FnOnce() -> String {
        let (sender, text) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(pipe.map(std::io::read_to_string).transpose()));
        move || text.recv_timeout(DEADLINE).unwrap().unwrap().unwrap_or_default()
    }
    drop(child.stdin.take());
    let (out, err) = (collect(child.stdout.take()), collect(child.stderr.take()));
    Ran { status: status_in_shell(ended(&mut child)), out: out(), err: err() }
}

fn status_in_shell(status: ExitStatus) -> i32 {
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
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// Waits until a child has used so much processor time, however busy the machine is.
#[cfg(target_os = "linux")]
fn let_work(child: &Child, hundredths: u64) {
    eventually(|| {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u64>().unwrap() >= hundredths
    });
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
