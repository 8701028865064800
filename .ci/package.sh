#!/usr/bin/env bash
# Holds a package that $TILTBENCH writes to the real verifyproblem: that of 15644, which alone has an
# output validator, or those of the problems named after the scratch folder. Each has $TESTS tests.
set -euo pipefail
scratch=$1/packages
problems=("${@:2}")
[[ ${#problems[@]} -gt 0 ]] || problems=(15644)
mkdir -p "$scratch"

for problem in "${problems[@]}"; do
    "$TILTBENCH" gen "$problem" --suite --count "${TESTS:-130}" --layout kattis --package \
        --out "$scratch/$problem"
    verifyproblem "$scratch/$problem" | tee "$scratch/$problem.log"
    grep -q "^$problem tested: 0 errors" "$scratch/$problem.log"
done
