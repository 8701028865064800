# shellcheck shell=bash
# Sourced on x86-64 Debian or Ubuntu: installs conda-forge's Rust for other systems, and selects it.
# Needs micromamba, and gcc-mingw-w64-x86-64 for Windows.

# Those whose standard library conda-forge has built. MinGW's needs -Zbuild-std, which a stable
# compiler allows under RUSTC_BOOTSTRAP.
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu)
version=${RUST_VERSION:-1.93.1}
toolchain=${TMPDIR:-/tmp}/tiltbench-cross-$version
if [[ ! -x $toolchain/bin/cargo || ! -d $toolchain/lib/rustlib/src ]]; then
    packages=(rust rust-src "${targets[@]/#/rust-std-}")
    micromamba create -y -q -p "$toolchain" -c conda-forge "${packages[@]/%/=$version}"
fi

export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$PWD/target/cross
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc
