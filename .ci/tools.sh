#!/usr/bin/env bash
# Installs the programs that the checks need and this machine lacks, so that apt runs only once.
# Debian's Kotlin is years old, so conda-forge's goes into FOLDER: put FOLDER/bin on the PATH afterwards.
set -euo pipefail
folder=$1

declare -A packages=(
    [g++]=g++ [go]=golang-go [javac]=default-jdk-headless [node]=nodejs [pypy3]=pypy3
    [mcs]=mono-mcs [mono]=mono-runtime [parallel]=parallel [shellcheck]=shellcheck
)
missing=()
for tool in "${!packages[@]}"; do
    command -v "$tool" >/dev/null || missing+=("${packages[$tool]}")
done
# verifyproblem sets a statement with LuaLaTeX, and converts it to HTML. C# solutions use BigInteger.
for package in libmono-system-numerics4.0-cil tidy texlive-{luatex,latex-extra,fonts-recommended,plain-generic}; do
    dpkg --status "$package" >/dev/null 2>&1 || missing+=("$package")
done
if [[ ${#missing[@]} -gt 0 ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-unsafe-io "${missing[@]}" >/dev/null
fi

if ! command -v kotlinc >/dev/null && [[ ! -x $folder/bin/kotlinc ]]; then
    # Without the Java that it would bring along, and that would hide the system's.
    micromamba create --yes --quiet --no-deps --prefix "$folder/kotlin" --channel conda-forge kotlin
    mkdir -p "$folder/bin"
    ln -sf "$(realpath "$folder/kotlin/libexec/kotlin/bin/kotlinc")" "$folder/bin/kotlinc"
fi
