//! The program, run as its users run it.

mod bench;
mod explore;
mod generate;
mod judge;
mod limits;
mod solve;

use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tiltbench");

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

/// The arguments are split as a shell would split them.
fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(shlex::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(child: std::process::Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().expect("no signal"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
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

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
