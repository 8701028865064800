#!/usr/bin/env bash
# Checks $TILTBENCH against a folder of public boards and pasted forms, where there is one.
set -euo pipefail
folder=$1 passed=0 failed=0
[[ -d $folder/cases ]] || { echo "No $folder/cases, so no public boards were checked."; exit; }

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
    flags=()
    [[ $puzzle == marble ]] && flags=(--depth unlimited)
    expect "$input" "$(xargs <"${input%.in}.out")" "$("$TILTBENCH" solve "$puzzle" "${flags[@]}" "$input" | xargs)"
done

while IFS=$'\t' read -r file puzzle outcome expected; do
    status=0
    answers=$("$TILTBENCH" solve "$puzzle" "$folder/pasted/$file" 2>/dev/null | xargs) || status=$?
    if [[ $outcome == answers ]]; then
        expect "$file" "0: $expected" "$status: $answers"
    else
        expect "$file" "2: " "$status: $answers"
    fi
done < <(tail -n +2 "$folder/pasted/expected.tsv")

echo "$passed passed, $failed failed"
[[ $failed -eq 0 && $passed -gt 0 ]]
