#!/usr/bin/env bash
# Installs from the packaged crate and from a git URL into a scratch folder, and uses both there.
set -euo pipefail
scratch=$1 root=$PWD
export CARGO_TARGET_DIR=$root/target

cargo package --locked --no-verify --allow-dirty
tar -xzf "$(find target/package -maxdepth 1 -name 'tiltbench-*.crate' | sort | tail -n 1)" -C "$scratch"
cp tests/programs/marble.cpp "$scratch"
# A repository of its own, so that this works from any kind of checkout, and with uncommitted changes.
git init --quiet --bare "$scratch/repository"
snapshot=(git --git-dir "$scratch/repository" --work-tree "$root" -c user.name=ci -c user.email=ci@localhost)
"${snapshot[@]}" add --all
"${snapshot[@]}" commit --quiet --message snapshot
cd "$scratch"
cargo install --locked --quiet --path tiltbench-*/ --root from-package
cargo install --locked --quiet --git "file://$scratch/repository" --root from-git tiltbench

for program in from-{package,git}/bin/tiltbench; do
    "$program" bench 12100 --count 20 --rounds 2 | tail -n 3
    "$program" judge 13460 marble.cpp
done
from-git/bin/tiltbench bench
