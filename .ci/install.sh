#!/usr/bin/env bash
# Installs a wheel into a scratch folder, and uses the program there with no Rust on the path. Then
# checks that the packaged crate has all that it needs to build.
set -euo pipefail
scratch=$1 wheel=$2 root=$PWD

python3 -m venv "$scratch/user"
"$scratch/user/bin/pip" install --quiet --disable-pip-version-check --no-index "$wheel"
(
    cd "$scratch"
    PATH=$scratch/user/bin
    for folder in /usr/bin /bin; do
        [[ -e $folder/cargo || -e $folder/rustc ]] || PATH=$PATH:$folder
    done
    if command -v cargo rustc; then exit 1; fi
    # A shared runner may be busy, and `compare` gives a disturbed row no verdict.
    tiltbench bench --class small --project 16 --keep-disturbed --export-json small.json
    tiltbench compare small.json small.json --strict | tail -n 2
    tiltbench judge 13460 "$root/tests/programs/marble.cpp"
)

rm -f target/package/*.crate
cargo package --locked --no-verify --allow-dirty --quiet -p tiltbench-engine -p tiltbench
for package in target/package/*.crate; do tar -xzf "$package" -C "$scratch"; done
engine=$(echo "$scratch"/tiltbench-engine-*)
cd "$scratch"/tiltbench-[0-9]*/
CARGO_TARGET_DIR=$root/target cargo check --quiet --config "patch.crates-io.tiltbench-engine.path='$engine'"
