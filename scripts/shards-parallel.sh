#!/usr/bin/env bash
# Runs a sweep or a hunt in shards with GNU parallel, here or on other hosts, and merges them.
# Run it again with the same arguments to redo only the shards that failed or never ran.
set -euo pipefail

usage() {
    cat >&2 <<'USAGE'
usage: shards-parallel.sh [-H HOSTFILE] [-j JOBS] DIR SHARDS (sweep|hunt) PUZZLE --seed S [FLAG...]
  -H  a file with an ssh login on each line; ":" is this machine (the default)
  -j  shards at once on each host (default 1, since a shard uses all cores)
TILTBENCH names the program on every host (default: tiltbench).
USAGE
    exit 2
}

hosts=()
jobs=1
while getopts H:j: option; do
    case $option in
        H) hosts=(--sshloginfile "$(realpath -- "$OPTARG")") ;;
        j) jobs=$OPTARG ;;
        *) usage ;;
    esac
done
shift $((OPTIND - 1))
[[ $# -ge 4 && $2 =~ ^[1-9][0-9]*$ && $3 =~ ^(sweep|hunt)$ ]] || usage
folder=$1 shards=$2
shift 2
program=${TILTBENCH:-tiltbench}
[[ $program == */* && -e $program ]] && program=$(realpath -- "$program")
command -v parallel >/dev/null || { echo "error: GNU parallel is not installed" >&2; exit 2; }

mkdir -p -- "$folder"
cd -- "$folder"
run=$(printf '%q ' "$shards" "$@")
if [[ -e run && $(<run) != "$run" ]]; then
    echo "error: $folder holds the shards of another run: $(<run)" >&2
    exit 2
fi
printf '%s\n' "$run" >run

# Quoting escapes braces too, so parallel finds no replacement string in the user's words.
command="$(printf '%q ' "$program" "$@") --format json --shard {}/$shards"
if ! seq 0 $((shards - 1)) |
    parallel --jobs "$jobs" ${hosts[@]+"${hosts[@]}"} --joblog jobs.log --resume-failed \
        --results 'shard-{}.result' "$command" >/dev/null; then
    echo "error: some shards failed (see $folder/jobs.log); run the same command to resume" >&2
    exit 1
fi

"$program" merge --format json -- shard-*.result >merged.draft
mv merged.draft merged.json
"$program" merge merged.json
