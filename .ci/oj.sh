#!/usr/bin/env bash
# Runs the real `oj test` on suites that $TILTBENCH writes, with and without its checker.
set -euo pipefail
scratch=$1

passes() {
    oj test --silent "$@" 2>&1 | tail -n 2 | tee "$scratch/oj.log"
    grep -q 'test success' "$scratch/oj.log"
}

"$TILTBENCH" gen 13460 --suite --out "$scratch/suite"
g++ -O2 -o "$scratch/solution" tests/programs/marble.cpp
passes --directory "$scratch/suite" --command "$scratch/solution"

# This program's ways are often not those of the answer files.
"$TILTBENCH" gen 15644 --suite --count 40 --out "$scratch/ways"
passes --directory "$scratch/ways" --command "python3 tests/programs/marble_moves.py" \
    --judge-command "$TILTBENCH check 15644"
