//! The environment of compilers and judged programs.
//!
//! A verdict must not depend on the user's shell: `FORCE_COLOR` makes Node colour its numbers, and
//! `JAVA_TOOL_OPTIONS` can keep Java from starting. No list of such variables could be complete, so
//! only those that say where a toolchain is are passed on.

use std::process::Command;

/// A name that ends in `*` stands for all that start so.
const KEPT: &str = "
    PATH HOME USER TMPDIR XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME TILTBENCH_*
    LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH
    LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH
    SDKROOT DEVELOPER_DIR NIX_* CONDA_PREFIX CONDA_BUILD_SYSROOT ASDF_* MISE_*
    RUSTUP_HOME RUSTUP_TOOLCHAIN CARGO_HOME GOROOT GOPATH GOCACHE JAVA_HOME KOTLIN_HOME DOTNET_ROOT
    PYENV_ROOT PYENV_VERSION VIRTUAL_ENV VOLTA_HOME NODENV_VERSION RBENV_VERSION GEM_HOME
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA
    PROGRAMDATA PROGRAMFILES* PROCESSOR_ARCHITECTURE INCLUDE LIB LIBPATH VCINSTALLDIR VSCMD_* WINE*";

/// Text is UTF-8, and messages are in English, which the hints read.
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// The C library reserves 64 MiB of addresses for each thread that allocates. A virtual machine has
/// a dozen threads, and under `ulimit -v` they would leave no room for its stacks.
pub const FEW_ARENAS: (&str, &str) = ("MALLOC_ARENA_MAX", "2");

pub fn clean(command: &mut Command) {
    // Clearing the environment instead would make the standard library start each run by a fork.
    for (name, _) in std::env::vars_os().filter(|(name, _)| !is_kept(&name.to_string_lossy())) {
        command.env_remove(name);
    }
    command.env("LANG", LOCALE);
}

fn is_kept(name: &str) -> bool {
    // Windows ignores the case of names.
    let name = if cfg!(windows) { name.to_uppercase() } else { name.to_owned() };
    KEPT.split_ascii_whitespace()
        .any(|kept| kept.strip_suffix('*').map_or(name == kept, |start| name.starts_with(start)))
}
