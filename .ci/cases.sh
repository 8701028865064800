#!/usr/bin/env bash
# Checks $TILTBENCH against a folder of public boards and pasted forms, where there is one.
set -euo pipefail
folder=$1 passed=0 failed=0
[[ -d $folder/cases ]] || { echo "No $folder/cases, so no public boards were checked."; exit; }

errors=$(mktemp)
trap 'rm -f "$errors"' EXIT

expect() {
    if [[ $2 == "$3" ]]; then
        passed=$((passed + 1))
    else
        echo "$1: expected $2, got $3"
        failed=$((failed + 1))
    fi
}

for input in "$folder"/cases/*/*.in; do
    puzzle=$(basename "$(dirname "$input")")
    expect "$input" "$(xargs <"${input%.in}.out")" "$("$TILTBENCH" solve "$puzzle" "$input" | xargs)"
done

for pasted in "$folder"/pasted "$folder"/pasted-more "$folder"/pasted-again; do
    while IFS=$'\t' read -r file puzzle outcome expected; do
        status=0
        answers=$("$TILTBENCH" solve "$puzzle" "$pasted/$file" 2>"$errors" | xargs) || status=$?
        # "either" allows a refusal in place of the answers.
        if [[ $outcome == answers || $outcome == either && $status -ne 2 ]]; then
            expect "$file" "0: $expected" "$status: $answers"
        else
            # Boards before the faulty one may be answered. A line that is expected must be named.
            line=$(grep -oE '^lines? [0-9]+' <<<"$expected" || true)
            expect "$file" "2: $line" "$status: $(grep -m 1 -oE "${line:-^$}\\b" "$errors" || true)"
        fi
    done < <(tail -n +2 "$pasted/expected.tsv")
done

echo "$passed passed, $failed failed"
[[ $failed -eq 0 && $passed -gt 0 ]]
