#!/usr/bin/env bash
# A Slurm job array: each task runs one shard of a solve, a sweep or a hunt into a shared folder.
#
#   sbatch --array=0-15 --cpus-per-task=8 shards-slurm.sh DIR 16 sweep 15653 --count 1000000000 --seed 1
#   sbatch --array=0-63 --cpus-per-task=8 shards-slurm.sh DIR 64 solve 2048 --depth 24 board.txt
#   tiltbench merge DIR/*.json
#
# To redo the shards that `merge` names as missing, submit only those: --array=3,7
# Each shard adds its number to the name of a --checkpoint or --trace.
# TILTBENCH names the program (default: tiltbench).
#SBATCH --job-name=tiltbench
#SBATCH --output=tiltbench-%A-%a.log
set -euo pipefail

if [[ $# -lt 4 || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=0-N shards-slurm.sh DIR SHARDS (solve|sweep|hunt) PUZZLE [WORD...]" >&2
    exit 2
fi
folder=$1 shards=$2
shift 2
result=$folder/shard-$SLURM_ARRAY_TASK_ID.json

# Slurm sets SLURM_CPUS_PER_TASK only for --cpus-per-task, and gives memory in mebibytes.
cpus=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ${SLURM_CPUS_ON_NODE:-$cpus}))}
threads=(--threads "$cpus")
memory=()
# --mem=0 asks for the whole node. A tenth is left for this script and the page cache.
((mebibytes == 0)) || memory=(--memory "$((mebibytes * 9 / 10))M")

words=()
previous=
for word; do
    [[ $word =~ ^--(threads|sequential|parallel)(=|$) ]] && threads=()
    [[ $word =~ ^--memory(=|$) ]] && memory=()
    suffix=
    [[ $previous =~ ^--(checkpoint|trace)$ || $word =~ ^--(checkpoint|trace)= ]] && suffix=.$SLURM_ARRAY_TASK_ID
    words+=("$word$suffix")
    previous=$word
done

mkdir -p -- "$folder"
trap 'rm -f -- "$result.draft"' EXIT
"${TILTBENCH:-tiltbench}" "${words[@]}" ${threads[@]+"${threads[@]}"} ${memory[@]+"${memory[@]}"} --format json \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" >"$result.draft"
mv -- "$result.draft" "$result"
