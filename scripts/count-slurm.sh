#!/usr/bin/env bash
# A Slurm job that counts one board on several nodes, with one MPI rank on each.
#
#   sbatch --nodes=16 --exclusive --mem=200G count-slurm.sh marble --checkpoint run.ckpt board.txt
#
# The words are those of `tiltbench count`. Each rank uses the job's processors and memory on its
# node, unless the words say otherwise. With --checkpoint, a job that reaches its time limit goes on
# when it is submitted again with as many nodes.
# TILTBENCH names the program (default: tiltbench), which must be built with `--features mpi`.
# If srun does not start your MPI library by default, name its plugin: SLURM_MPI_TYPE=pmix
#SBATCH --job-name=tiltbench-count
#SBATCH --output=tiltbench-count-%j.log
#SBATCH --ntasks-per-node=1
set -euo pipefail

if [[ $# -lt 2 || -z ${SLURM_CPUS_ON_NODE:-} ]]; then
    echo "usage: sbatch --nodes=N count-slurm.sh PUZZLE [WORD...] BOARD" >&2
    exit 2
fi

# Nodes may differ, so each rank runs this script again and reads the values of its own.
# srun is given the script's text, since sbatch copies the file only to the first node.
if [[ -z ${TILTBENCH_IN_STEP:-} ]]; then
    # Some versions of srun do not inherit --cpus-per-task from sbatch.
    cpus=(${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"})
    TILTBENCH_IN_STEP=1 exec srun --export=ALL --ntasks-per-node=1 --kill-on-bad-exit=1 \
        --cpu-bind=none ${cpus[@]+"${cpus[@]}"} bash -c "$(<"$0")" count-slurm.sh "$@"
fi

threads=(--threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}")
# In megabytes. --mem=0 grants the whole node, and then tiltbench's own default applies.
granted=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_ON_NODE))}
memory=()
# The MPI library and this shell need some of it too.
((granted > 0)) && memory=(--memory "$((granted * 9 / 10))M")
for word; do
    [[ $word =~ ^--(threads|sequential|parallel)(=|$) ]] && threads=()
    [[ $word =~ ^--memory(=|$) ]] && memory=()
done
exec "${TILTBENCH:-tiltbench}" count --mpi ${threads[@]+"${threads[@]}"} \
    ${memory[@]+"${memory[@]}"} "$@"
