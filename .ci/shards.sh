#!/usr/bin/env bash
# Runs a sweep through GNU parallel with one shard killed, resumes it, and compares with the whole.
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
