#!/usr/bin/env bash
# From x86-64 Debian or Ubuntu, builds the release files into a new or empty FOLDER (target/dist):
# a static Linux program, a Windows program, a wheel of each, and SHA256SUMS. It publishes nothing.
# Needs micromamba, python3-venv and gcc-mingw-w64-x86-64.
set -euo pipefail
out=$(realpath -m "${1:-$(dirname "$0")/../target/dist}")
cd "$(dirname "$0")/.."
if [[ -e $out && -n $(ls -A "$out") ]]; then
    echo "$out is not empty, and its checksums would cover old files" >&2
    exit 2
fi
# shellcheck source=scripts/cross-toolchain.sh
source scripts/cross-toolchain.sh

maturin=$toolchain/maturin/bin/maturin
if [[ ! -x $maturin ]]; then
    python3 -m venv "$toolchain/maturin"
    "$toolchain/maturin/bin/pip" install --quiet --disable-pip-version-check 'maturin>=1.9,<2'
fi
wheel=("$maturin" build --release --locked --out "$out")
name=tiltbench-$(cargo pkgid | sed 's/.*[#@]//')

# Each program is the one that cargo built for its wheel.
linux=x86_64-unknown-linux-gnu
RUSTFLAGS="-C target-feature=+crt-static" "${wheel[@]}" --target $linux
cp "$CARGO_TARGET_DIR/$linux/release/tiltbench" "$out/$name-linux-x86_64"
windows=x86_64-pc-windows-gnu
RUSTC_BOOTSTRAP=1 "${wheel[@]}" --target $windows -Z build-std=std,panic_abort
cp "$CARGO_TARGET_DIR/$windows/release/tiltbench.exe" "$out/$name-windows-x86_64.exe"

cd "$out"
if [[ $(readelf --dynamic "$name-linux-x86_64") == *NEEDED* ]]; then
    echo "the Linux program is not static" >&2
    exit 1
fi
[[ $(printf '2\n2 2\n0 4\n' | "./$name-linux-x86_64" solve 12100) == 8 ]]
sha256sum tiltbench-* | tee SHA256SUMS
