#!/usr/bin/env bash
# Runs a solve, a sweep or a hunt in shards with GNU parallel, here or on other hosts, and merges
# them. Run it again to redo only the shards that failed, never ran, or whose result is gone.
set -euo pipefail

usage() {
    cat >&2 <<'USAGE'
usage: shards-parallel.sh [-H HOSTFILE] [-j JOBS] DIR SHARDS (sweep|hunt) PUZZLE --seed S [FLAG...]
       shards-parallel.sh [-H HOSTFILE] [-j JOBS] DIR SHARDS solve PUZZLE [FILE] [FLAG...]
  -H  a file with an ssh login on each line; ":" is this machine (the default)
  -j  shards at once on each host (default 1, since a shard uses all cores)
Each shard adds its number to the name of a --checkpoint or --trace.
TILTBENCH names the program on every host (default: tiltbench).
USAGE
    exit 2
}

refuse() {
    echo "error: $1" >&2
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
[[ $# -ge 4 && $2 =~ ^[1-9][0-9]*$ && $3 =~ ^(solve|sweep|hunt)$ ]] || usage
folder=$1 shards=$2 kind=$3 puzzle=$4
shift 4
program=${TILTBENCH:-tiltbench}
[[ $program == */* && -e $program ]] && program=$(realpath -- "$program")
command -v parallel >/dev/null || refuse "GNU parallel is not installed"

# The settings are the words that decide the result. The rest may change when a run is resumed.
words=("$kind" "$puzzle")
settings=("$shards" "$kind" "$puzzle")
free='--threads|--memory|--at-least'
[[ $kind == hunt ]] || free+='|--time-limit'
switches='--moves|--stats|--sequential|--parallel|--no-memo|--no-prune'
board_file=-
previous=$puzzle
for word; do
    # A word that is no flag, and no flag's value, names the board.
    if [[ $kind == solve && $word != --* && ($previous != --* || $previous =~ =|^($switches)$) ]]; then
        [[ $board_file == - ]] || refuse "solve takes one board, in one file"
        board_file=$word
    else
        words+=("$word")
        [[ $previous =~ ^($free)$ || $word =~ ^($free|--sequential|--parallel)(=|$) ]] || settings+=("$word")
    fi
    previous=$word
done

# Each job gets the board on its standard input, as one line, so the hosts need no shared folder.
board=- feed=
if [[ $kind == solve ]]; then
    [[ $board_file == - ]] && board_file=/dev/stdin
    board=$(base64 <"$board_file" | tr -d '\n') || exit 2
    feed="base64 -d | "
    settings+=("board $(cksum <<<"$board")")
fi

mkdir -p -- "$folder"
cd -- "$folder"
run=$(printf '%q ' "${settings[@]}")
[[ ! -e run || $(<run) == "$run" ]] || refuse "$folder holds the shards of another run: $(<run)"
printf '%s\n' "$run" >run

# parallel takes its log's word for what is done, so strike out the shards that have no result.
if [[ -e jobs.log ]]; then
    while IFS=$'\t' read -r number rest; do
        if [[ ! $number =~ ^[0-9]+$ || -s shard-$((number - 1)).result ]]; then
            printf '%s\t%s\n' "$number" "$rest"
        fi
    done <jobs.log >jobs.draft
    mv jobs.draft jobs.log
fi

# Quoting escapes braces too, so parallel finds no replacement string in the user's words.
command=$feed$(printf %q "$program")
# parallel numbers its jobs from 1, and this is its Perl.
# shellcheck disable=SC2016
index='{=$_=seq()-1=}'
previous=
for word in "${words[@]}"; do
    command+=" $(printf %q "$word")"
    [[ $previous =~ ^--(checkpoint|trace)$ || $word =~ ^--(checkpoint|trace)= ]] && command+=.$index
    previous=$word
done
command+=" --format json --shard $index/$shards"
# The quoting is bash's. parallel would take each host's $SHELL, which may be another or be unset.
export PARALLEL_SHELL=bash
if ! for ((shard = 0; shard < shards; shard++)); do printf '%s\n' "$board"; done |
    parallel --jobs "$jobs" ${hosts[@]+"${hosts[@]}"} --joblog jobs.log --resume-failed \
        --pipe -N 1 --block $((${#board} + 4096)) --results "shard-$index.result" "$command" >/dev/null; then
    for ((shard = 0; shard < shards; shard++)); do
        [[ -s shard-$shard.result ]] || sed "s/^/shard $shard: /" "shard-$shard.result.err" >&2 || true
    done
    echo "error: some shards failed (see $folder/jobs.log); run the same command to resume" >&2
    exit 1
fi

"$program" merge --format json -- shard-*.result >merged.draft
mv merged.draft merged.json
"$program" merge merged.json
