#!/usr/bin/env bash
# Installs the toolchains that the judge's tests need and this machine lacks. Debian's Kotlin is
# years old, so conda-forge's goes into FOLDER: put FOLDER/bin on the PATH afterwards.
set -euo pipefail
folder=$1

declare -A packages=([g++]=g++ [go]=golang-go [javac]=default-jdk-headless [node]=nodejs [pypy3]=pypy3)
missing=()
for tool in "${!packages[@]}"; do
    command -v "$tool" >/dev/null || missing+=("${packages[$tool]}")
done
if [[ ${#missing[@]} -gt 0 ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 "${missing[@]}"
fi

if ! command -v kotlinc >/dev/null && [[ ! -x $folder/bin/kotlinc ]]; then
    # Without the Java that it would bring along, and that would hide the system's.
    micromamba create --yes --quiet --no-deps --prefix "$folder/kotlin" --channel conda-forge kotlin
    mkdir -p "$folder/bin"
    ln -sf "$(realpath "$folder/kotlin/libexec/kotlin/bin/kotlinc")" "$folder/bin/kotlinc"
fi
