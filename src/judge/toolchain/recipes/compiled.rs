//! Rust and Go.

use super::workshop::{Planned, Workshop};
use crate::judge::toolchain::host::Host;
use crate::judge::toolchain::tool;

pub fn plan_rust(shop: &Workshop) -> Planned {
    let targets_msvc =
        shop.host == Host::Windows && tool::ask(shop.tool, &["-vV"])?.output.contains("msvc");
    plan_rust_for(shop, targets_msvc)
}

fn plan_rust_for(shop: &Workshop, targets_msvc: bool) -> Planned {
    let edition = format!("--edition={}", shop.standard.trim_start_matches("rust"));
    let mut compile = words!["-O", edition, "--crate-name=solution", "-Awarnings"];
    let stack = shop.host.stack_option(targets_msvc);
    compile.extend(stack.map(|option| format!("-Clink-arg={option}").into()));
    compile.extend(words!["-o", shop.executable(), shop.source_file()?]);
    Ok(shop.recipe(compile, words![shop.executable()]))
}

pub fn plan_go(shop: &Workshop) -> Planned {
    // Go reads meanings into a file's name, such as `_test` and `_windows`.
    let source = shop.write("main.go", &shop.source.bytes)?;
    Ok(shop.recipe(words!["build", "-o", shop.executable(), source], words![shop.executable()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rust_gets_the_whole_stack_on_every_system() {
        let gnu =
            |host| Workshop::show(host, "rustc", "rust2021", |shop| plan_rust_for(shop, false));
        assert!(!gnu(Host::Debian).contains("link-arg"));
        assert!(gnu(Host::MacOs).contains("-Clink-arg=-Wl,-stack_size,0x10000000"));
        assert!(gnu(Host::Windows).contains("-Clink-arg=-Wl,--stack,268435456"));
        let msvc =
            Workshop::show(Host::Windows, "rustc", "rust2018", |shop| plan_rust_for(shop, true));
        assert!(msvc.contains("--edition=2018") && msvc.contains("-Clink-arg=/STACK:268435456"));
    }
}
