#!/usr/bin/env bash
# Runs a sweep through GNU parallel with one shard killed, resumes it, and compares with the whole.
# Then does a deep solve through both scripts.
set -euo pipefail
scratch=$1 real=$TILTBENCH
sweep=(sweep 15653 --count 3000000 --seed 1)

cat >"$scratch/flaky" <<FLAKY
#!/usr/bin/env bash
echo "\${*: -1}" >>"$scratch/started"
if [[ \${*: -1} == 2/4 ]] && mkdir "$scratch/killed" 2>/dev/null; then
    "$real" "\$@" &
    kill -KILL \$!
    wait \$!
else
    exec "$real" "\$@"
fi
FLAKY
chmod +x "$scratch/flaky"

if TILTBENCH=$scratch/flaky scripts/shards-parallel.sh "$scratch/shards" 4 "${sweep[@]}"; then
    echo "The killed shard went unnoticed."
    exit 1
fi
TILTBENCH=$scratch/flaky scripts/shards-parallel.sh "$scratch/shards" 4 "${sweep[@]}" >/dev/null
[[ $(grep '^[0-9]/4$' "$scratch/started" | xargs) == "0/4 1/4 2/4 3/4 2/4" ]]
"$real" "${sweep[@]}" --format json | cmp - "$scratch/shards/merged.json"
echo "The resumed shards equal the whole sweep."

board=$scratch/board.txt
"$real" gen 2048 --size 12 --seed 1 >"$board"
solve=(solve 2048 --depth 13 --moves "$board")
"$real" "${solve[@]}" >"$scratch/one"
scripts/shards-parallel.sh "$scratch/deep" 3 "${solve[@]}" | cmp - "$scratch/one"
rm "$scratch/deep/shard-1.result" "$scratch/started"
TILTBENCH=$scratch/flaky scripts/shards-parallel.sh "$scratch/deep" 3 "${solve[@]}" --threads 1 |
    cmp - "$scratch/one"
[[ $(grep '^[0-9]/3$' "$scratch/started") == 1/3 ]]
SLURM_ARRAY_TASK_ID=0 scripts/shards-slurm.sh "$scratch/array" 2 "${solve[@]}"
SLURM_ARRAY_TASK_ID=1 scripts/shards-slurm.sh "$scratch/array" 2 "${solve[@]}" --threads 2
"$real" merge "$scratch"/array/*.json | cmp - "$scratch/one"
echo "The shards of a solve give the moves of one machine."

# The largest board is far past what a command line takes. This ssh runs its command here,
# for a user whose login shell could not run ours.
cat >"$scratch/ssh" <<'SSH'
#!/usr/bin/env bash
while [[ $1 != -- ]]; do shift; done
SHELL=/bin/false exec bash -c "${*:2}"
SSH
chmod +x "$scratch/ssh"
echo "1/$scratch/ssh elsewhere" >"$scratch/hosts"
"$real" gen 2048 --size 256 --seed 1 >"$scratch/largest"
largest=(solve 2048 --depth 3 --moves "$scratch/largest")
scripts/shards-parallel.sh -H "$scratch/hosts" "$scratch/large" 2 "${largest[@]}" |
    cmp - <("$real" "${largest[@]}")
echo "The largest board reaches another host."

small=(sweep 15653 --count 1000 --seed 1)
scripts/shards-parallel.sh -j 2 "$scratch/saving" 2 "${small[@]}" --checkpoint state >/dev/null
[[ -s $scratch/saving/state.0 && -s $scratch/saving/state.1 ]]
if scripts/shards-parallel.sh "$scratch/refused" 1 "${small[@]}" --size 99 2>"$scratch/errors"; then exit 1; fi
grep -q '^shard 0: error: problem 15653 has only' "$scratch/errors"
SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_ON_NODE=3 SLURM_MEM_PER_CPU=100 TILTBENCH="echo" \
    scripts/shards-slurm.sh "$scratch/words" 2 "${small[@]}" --checkpoint state
grep -q -- '--checkpoint state.1 --threads 3 --memory 270M' "$scratch/words/shard-1.json"
echo "Each shard has its own checkpoint, its errors are shown, and Slurm's limits are passed on."
