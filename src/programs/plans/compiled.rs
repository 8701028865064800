//! Rust and Go.

use super::{BuildFolder, Planned};
use crate::programs::host::Host;
use crate::programs::tool;

pub fn plan_rust(build: &BuildFolder) -> Planned {
    let targets_msvc =
        build.host == Host::Windows && tool::ask(build.tool, &["-vV"])?.output.contains("msvc");
    plan_rust_for(build, targets_msvc)
}

fn plan_rust_for(build: &BuildFolder, targets_msvc: bool) -> Planned {
    let edition = format!("--edition={}", build.standard.trim_start_matches("rust"));
    let mut compile = words!["-O", edition, "--crate-name=solution", "-Awarnings"];
    let stack = build.host.stack_option(targets_msvc);
    compile.extend(stack.map(|option| format!("-Clink-arg={option}").into()));
    compile.extend(words!["-o", build.executable(), build.source_file()?]);
    Ok(build.plan(compile, words![build.executable()]))
}

pub fn plan_go(build: &BuildFolder) -> Planned {
    // Go reads meanings into a file's name, such as `_test` and `_windows`.
    let source = build.write("main.go", &build.source.bytes)?;
    Ok(build.plan(words!["build", "-o", build.executable(), source], words![build.executable()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rust_gets_the_whole_stack_on_every_system() {
        let gnu = |host| {
            BuildFolder::show(host, "rustc", "rust2021", |build| plan_rust_for(build, false))
        };
        assert!(!gnu(Host::Debian).contains("link-arg"));
        assert!(gnu(Host::MacOs).contains("-Clink-arg=-Wl,-stack_size,0x10000000"));
        assert!(gnu(Host::Windows).contains("-Clink-arg=-Wl,--stack,268435456"));
        let msvc = BuildFolder::show(Host::Windows, "rustc", "rust2018", |build| {
            plan_rust_for(build, true)
        });
        assert!(msvc.contains("--edition=2018") && msvc.contains("-Clink-arg=/STACK:268435456"));
    }
}
