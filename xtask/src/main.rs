//! Chooses the judge's suites anew: `cargo xtask [shapes] [mistakes] [quick] [PROBLEM...]`.
//! The part `mixed` writes nothing, and measures what mixed sets catch.
//!
//! The work needs the judge's catalogue, which is part of the program and not of the library. So
//! this runs the program, built with a hidden command.

use std::process::{Command, ExitCode};

const PARTS: [&str; 4] = ["shapes", "mistakes", "quick", "mixed"];

fn main() -> ExitCode {
    let (named, problems): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| PARTS.contains(&word.as_str()));
    for part in
        PARTS.into_iter().filter(|part| named.is_empty() || named.contains(&part.to_string()))
    {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["run", "--package", "tiltbench", "--features", "xtask", "--"]);
        match cargo.args(["choose-suites", part]).args(&problems).status() {
            Ok(status) if status.success() => {}
            Ok(_) => return ExitCode::FAILURE,
            Err(error) => {
                eprintln!("cannot run cargo: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
