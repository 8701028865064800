//! Records the compiler's version, for benchmark results.

use std::process::Command;

fn main() {
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let asked = Command::new(rustc).arg("--version").output();
    let version =
        asked.map_or("unknown".into(), |asked| String::from_utf8_lossy(&asked.stdout).into_owned());
    println!("cargo::rustc-env=TILTBENCH_COMPILER={}", version.trim());
    println!("cargo::rerun-if-changed=build.rs");
}
