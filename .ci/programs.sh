#!/usr/bin/env bash
# Judges with $TILTBENCH each program that a folder's programs*/expected.tsv lists, where there is one.
set -euo pipefail
folder=$1 passed=0 failed=0
[[ -d $folder/programs ]] || { echo "No $folder/programs, so no programs were judged."; exit; }
program=$(realpath "$(command -v "$TILTBENCH")")
# No verdict may depend on these.
export FORCE_COLOR=1 JAVA_TOOL_OPTIONS=-XX:+UseG1GC

field_of() {
    python3 -c 'import json, sys; print(json.loads(sys.argv[1]).get(sys.argv[2]) or "")' "$1" "$2"
}

for list in "$(realpath "$folder")"/programs{,-again}/expected.tsv; do
    [[ -f $list ]] || continue
    cd "$(dirname "$list")"
    while IFS=$'\t' read -r file problem verdicts field text; do
        # Node takes a minute to start a thousand times.
        flags=()
        [[ $file == *.js ]] && flags=(--quick)
        report=$("$program" judge "$problem" "$file" --format json "${flags[@]}" </dev/null) || true
        verdict=$(field_of "${report:-"{}"}" verdict)
        if [[ "|$verdicts|" != *"|$verdict|"* ]]; then
            echo "$file: expected $verdicts, got $report"
            failed=$((failed + 1))
        elif [[ $verdict != accepted && $(field_of "$report" "$field") != *"$text"* ]]; then
            echo "$file: expected \"$text\" in $field, got $report"
            failed=$((failed + 1))
        else
            passed=$((passed + 1))
        fi
    done < <(tail -n +2 "$list")
done

echo "$passed programs judged as expected, $failed not"
[[ $failed -eq 0 && $passed -gt 0 ]]
