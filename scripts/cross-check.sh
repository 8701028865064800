#!/usr/bin/env bash
# From x86-64 Debian: checks the code for Windows, macOS and Arm Linux, and runs the library's
# tests, the NEON kernel's among them, under emulation.
# Needs micromamba, and Debian's qemu-user and gcc-aarch64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu)
# One for which conda-forge has the standard library of every target.
version=${RUST_VERSION:-1.93.1}
toolchain=${TMPDIR:-/tmp}/tiltbench-cross-$version
if [[ ! -x $toolchain/bin/cargo ]]; then
    packages=("${targets[@]/#/rust-std-}")
    micromamba create -y -p "$toolchain" -c conda-forge "rust=$version" "${packages[@]/%/=$version}"
fi

export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=target/cross
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
for target in "${targets[@]}"; do
    cargo clippy --locked --target "$target" -- -D warnings
done
cargo test --locked --lib --no-default-features --target aarch64-unknown-linux-gnu -- kernel marbles_agree_at
