#!/usr/bin/env bash
# Fuzzes as a Slurm array job, one shard a task, then merges the shards in a second job.
#
#   slurm.sh OUT SHARDS [fuzz option...]
#   slurm.sh nightly 16 --subject triton --time 50m
#
# OUT must be on a file system that all nodes see. sbatch takes its own options from variables such
# as SBATCH_PARTITION, SBATCH_GRES=gpu:1 and SBATCH_TIMELIMIT. Prints the id of the merging job.
set -euo pipefail
(($# >= 2)) || { echo "usage: $0 OUT SHARDS [fuzz option...]" >&2 && exit 2; }
out=$1 shards=$2
shift 2
redfuzz=$(command -v "${REDFUZZ:-redfuzz}")
mkdir "$out"

# --resume lets a requeued task go on where it stopped. Slurm sends SIGTERM a minute before the time
# limit, and redfuzz then writes its summary.
array=$(sbatch --parsable --job-name redfuzz --array "0-$((shards - 1))" --requeue \
  --cpus-per-task "${CPUS_PER_SHARD:-4}" --signal B:TERM@60 \
  --output "$out/log-%a.txt" --open-mode append \
  /dev/stdin "$redfuzz" "$out" "$@" <<'JOB'
#!/bin/bash
exec "$1" fuzz --seed "${SEED:-$SLURM_ARRAY_JOB_ID}" --keep-going --jobs "$SLURM_CPUS_PER_TASK" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --out "$2/shard-$SLURM_ARRAY_TASK_ID" --resume "${@:3}"
JOB
)

sbatch --parsable --job-name redfuzz-merge --dependency "afterany:${array%%;*}" \
  --output "$out/log-merge.txt" /dev/stdin "$redfuzz" "$out" <<'JOB'
#!/bin/bash
"$1" merge "$2"/shard-* --out "$2/merged"
verdict=$?
"$1" report "$2/merged"
exit $verdict
JOB
