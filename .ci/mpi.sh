#!/usr/bin/env bash
# Builds the program with MPI, and holds real ranks on this machine to the results of one process.
# TILTBENCH_MPI may name a program that is already built with the feature.
set -Eeuo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! dpkg --status libopenmpi-dev openmpi-bin libclang-dev >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 libopenmpi-dev openmpi-bin libclang-dev >/dev/null
fi
if [[ -z ${TILTBENCH_MPI:-} ]]; then
    cargo clippy --locked --quiet --bin tiltbench --features mpi -- -D warnings
    cargo build --locked --quiet --bin tiltbench --features mpi
    TILTBENCH_MPI=$scratch/tiltbench
    cp "${CARGO_TARGET_DIR:-target}/debug/tiltbench" "$TILTBENCH_MPI"
fi
program=$(realpath "$TILTBENCH_MPI") slurm=$PWD/scripts/count-slurm.sh
cd "$scratch"
trap 'echo "Line $LINENO failed."; tail -n 20 err' ERR

# The ranks talk through shared memory, may be more than the cores, and may run as root.
export OMPI_MCA_btl=self,vader OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
launch() { timeout 300 mpirun --bind-to none "$@" >out 2>err; }
ranks() { launch -n "$1" "$program" count --mpi "${@:2}"; }

# A launch that must end with a status, and with just one message, which has some words.
expect_failure() {
    local status=0
    "${@:3}" || status=$?
    [[ $status == "$1" && $(grep -c '^error:' err) == 1 && ! -s out ]] && grep -q -- "$2" err
}

"$program" gen marble --size 40 --reds 3 --blues 2 --walls 0.18 --seed 2 >crowd
"$program" gen marble --size 12 --reds 4 --blues 1 --holes 3 --seed 1 >holes
"$program" gen marble --size 64 --walls 0.1 --seed 1 >maze
"$program" gen 2048 --size 8 --seed 1 >tiles
for words in "marble --depth 20 crowd" "marble holes" "marble maze" "2048 --depth 11 tiles"; do
    read -ra count <<<"$words --summary --format json"
    "$program" count "${count[@]}" >expected
    for number in 1 2 3; do
        ranks "$number" "${count[@]}" --threads "$((4 - number))"
        cmp expected out
    done
done
ranks 2 marble <maze
"$program" count marble maze | cmp - out
echo "Any number of ranks gives the levels and the farthest state of one process."

mebibytes() { sed -n 's/.*each used at most \([0-9]*\).* MiB$/\1/p' err; }
ranks 1 marble --depth 32 --sequential crowd
alone=$(mebibytes)
cp out expected
ranks 4 marble --depth 32 --sequential crowd
cmp expected out
(($(mebibytes) > 0 && $(mebibytes) * 10 <= alone * 4))
echo "Each of four ranks uses at most $(mebibytes) MiB, where one alone uses $alone."

ranks 3 marble --depth 12 --checkpoint saved crowd
cp saved.1 behind
ranks 3 marble --depth 16 --checkpoint saved crowd
cp behind saved.1
ranks 3 marble --depth 20 --checkpoint saved crowd
grep -q resuming err
"$program" count marble --depth 20 crowd | cmp - out
cksum saved* >before
expect_failure 2 "a count on 3 ranks" ranks 2 marble --checkpoint saved crowd
cksum saved* | cmp - before
rm saved.2
expect_failure 2 "saved.2: it is missing" ranks 3 marble --checkpoint saved crowd
echo "Ranks resume from checkpoints of unequal length, and refuse those of another count."

one=(-n 1 "$program" count --mpi marble crowd)
expect_failure 3 "it had used" launch "${one[@]}" : "${one[@]}" --memory 16M
expect_failure 3 "time limit" launch "${one[@]}" : "${one[@]}" --time-limit 300ms
expect_failure 2 "absent" ranks 3 marble absent
echo "One rank's failure ends them all, with one message."

"$program" gen marble --size 300 --walls 0.6 --seed 1 >large
expect_failure 2 "name the board's file" ranks 2 marble <large
ranks 2 marble large
alone() { timeout 300 env "$@" "$program" count --mpi marble maze >out 2>err; }
for variable in SLURM_STEP_NUM_TASKS PMI_SIZE OMPI_COMM_WORLD_SIZE; do
    expect_failure 2 "$variable says that 4 processes" alone "$variable=4"
done
SLURM_STEP_NUM_TASKS=4 ranks 1 marble maze
echo "Large standard input is refused, and so is a launcher that the library does not know."

# mpirun ends its ranks with SIGTERM, and kills them a second later.
mpirun --bind-to none -n 2 "$program" count --mpi marble --checkpoint stopped crowd >out 2>err &
for _ in {1..1200}; do
    [[ -z $(find . -name stopped.1 -size +100k) ]] || break
    sleep 0.1
done
kill -INT $! 2>/dev/null || true
wait $! || true
ranks 2 marble --depth 20 --checkpoint stopped crowd
grep -q resuming err
"$program" count marble --depth 20 crowd | cmp - out
echo "Ranks that mpirun stops leave checkpoints that resume."

# Stand-ins for srun, and for a program that notes its words.
mkdir bin
cat >bin/srun <<'SRUN'
#!/usr/bin/env bash
while [[ $1 == --* ]]; do shift; done
exec mpirun --bind-to none -n 2 "$@"
SRUN
cat >bin/noting <<NOTING
#!/usr/bin/env bash
echo "\$*" >>"$scratch/words"
exec "$program" "\$@"
NOTING
chmod +x bin/*
job() { env PATH="$scratch/bin:$PATH" TILTBENCH=noting SLURM_CPUS_ON_NODE=3 "$@" >out 2>err; }
job SLURM_MEM_PER_NODE=1000 "$slurm" marble maze
"$program" count marble maze | cmp - out
job SLURM_MEM_PER_CPU=100 "$slurm" marble --sequential maze
uniq words | diff - <(
    echo "count --mpi --threads 3 --memory 900M marble maze"
    echo "count --mpi --memory 270M marble --sequential maze"
)
echo "The Slurm script gives each rank its node's processors and memory."
