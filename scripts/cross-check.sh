#!/usr/bin/env bash
# From x86-64 Debian, checks the code for other systems. With no argument it does all three:
#   cross-check.sh lint               clippy for Windows, macOS and Arm Linux
#   cross-check.sh arm                the vector code's tests, under qemu
#   cross-check.sh windows [FILTER…]  the tests, under Wine
# Needs micromamba, and Debian's qemu-user, gcc-aarch64-linux-gnu, gcc-mingw-w64-x86-64 and wine.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/cross-toolchain.sh
source scripts/cross-toolchain.sh

lint() {
    for target in "${targets[@]}"; do
        cargo clippy --locked --target "$target" -- -D warnings
    done
}

arm() {
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    cargo test --locked --lib -p tiltbench-engine --target aarch64-unknown-linux-gnu \
        -- kernel marbles_agree_at
}

# A Windows with GCC, Java, Node and Python, for the judge to use.
prepare_wine() {
    local tools=$toolchain/windows-tools
    if [[ ! -f $tools/python.exe ]]; then
        CONDA_OVERRIDE_WIN=10 micromamba create -y -q --platform win-64 -p "$tools" -c conda-forge \
            m2w64-gcc openjdk=17 nodejs=20 python=3.11
    fi
    export WINEPREFIX=$toolchain/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
    export WINEPATH="Z:$tools;Z:$tools/Library/bin;Z:$tools/Library/mingw-w64/bin"
    # Wine spells the names of files in the locale's encoding.
    export LC_ALL=C.UTF-8
    local system=$WINEPREFIX/drive_c/windows/system32
    [[ -d $system ]] || wine winecfg -v win10
    # Rust's standard library needs this function, and Wine 8 lacks it.
    [[ -f $system/bcryptprimitives.dll ]] ||
        x86_64-w64-mingw32-gcc -shared -x c - -o "$system/bcryptprimitives.dll" <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, count);
}
C
}

windows() {
    prepare_wine
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    # Wine does not count a thread's cycles, so --project is refused there. The suites' own tests
    # call nothing of the system, and take ten minutes on Wine's allocator.
    RUSTC_BOOTSTRAP=1 cargo test --locked -Zbuild-std --target x86_64-pc-windows-gnu --tests \
        --no-fail-fast -- --skip a_projection_knows --skip ::suite::tests:: "$@"
}

case ${1-all} in
    lint) lint ;;
    arm) arm ;;
    windows) windows "${@:2}" ;;
    all) lint; arm; windows ;;
    *) echo "usage: $0 [lint | arm | windows [FILTER…]]" >&2; exit 2 ;;
esac
