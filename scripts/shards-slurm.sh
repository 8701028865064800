#!/usr/bin/env bash
# A Slurm job array: each task runs one shard of a solve, a sweep or a hunt into a shared folder.
#
#   sbatch --array=0-15 --cpus-per-task=8 shards-slurm.sh DIR 16 sweep 15653 --count 1000000000 --seed 1
#   sbatch --array=0-63 --cpus-per-task=8 shards-slurm.sh DIR 64 solve 2048 --depth 24 board.txt
#   tiltbench merge DIR/*.json
#
# To redo the shards that `merge` names as missing, submit only those: --array=3,7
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

threads=(--threads "${SLURM_CPUS_PER_TASK:-1}")
for word; do
    [[ $word =~ ^--(threads|sequential|parallel)(=|$) ]] && threads=()
done

mkdir -p -- "$folder"
trap 'rm -f -- "$result.draft"' EXIT
"${TILTBENCH:-tiltbench}" "$@" ${threads[@]+"${threads[@]}"} --format json \
    --shard "$SLURM_ARRAY_TASK_ID/$shards" >"$result.draft"
mv -- "$result.draft" "$result"
