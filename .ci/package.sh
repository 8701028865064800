#!/usr/bin/env bash
# Holds a package that $TILTBENCH writes to the real verifyproblem: that of 15644, which alone has an
# output validator, or those of the problems named after the scratch folder. Each has $TESTS tests.
set -euo pipefail
scratch=$1/packages
problems=("${@:2}")
[[ ${#problems[@]} -gt 0 ]] || problems=(15644)
mkdir -p "$scratch"

# verifyproblem sets the statement with LuaLaTeX, and converts it to HTML.
install_typesetters() {
    local needed=(tidy texlive-{luatex,latex-extra,fonts-recommended,plain-generic})
    dpkg --status "${needed[@]}" >/dev/null 2>&1 && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-unsafe-io "${needed[@]}" >/dev/null
}

# Takes a problem, and the parts of its package to check.
verify() {
    "$scratch/tools/bin/verifyproblem" "$scratch/$1" --parts "${@:2}" | tee "$scratch/$1.log"
    grep -q "^$1 tested: 0 errors" "$scratch/$1.log"
}

# That takes longer than all the rest, so it goes on meanwhile and the statements come last.
install_typesetters &
installing=$!
trap wait EXIT
python3 -m venv "$scratch/tools"
"$scratch/tools/bin/pip" install --quiet --disable-pip-version-check problemtools==1.20260907

for problem in "${problems[@]}"; do
    "$TILTBENCH" gen "$problem" --suite --count "${TESTS:-130}" --layout kattis --package \
        --out "$scratch/$problem"
    verify "$problem" config validators graders data submissions
done
wait "$installing"
for problem in "${problems[@]}"; do
    verify "$problem" statement
done
