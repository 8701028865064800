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
    tiltbench bench --class small --project 16 --export-json small.json
    tiltbench compare small.json small.json --strict | tail -n 1
    tiltbench judge 13460 "$root/tests/programs/marble.cpp"
)

cargo package --locked --no-verify --allow-dirty --quiet
tar -xzf "$(find target/package -maxdepth 1 -name 'tiltbench-*.crate' | sort | tail -n 1)" -C "$scratch"
cd "$scratch"/tiltbench-*/
CARGO_TARGET_DIR=$root/target cargo check --locked --quiet
