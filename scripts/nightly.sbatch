#!/usr/bin/env bash
#SBATCH --job-name=wavediff
#SBATCH --output=wavediff-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#
# A night's fuzzing as a Slurm job array. Run it from the checkout, on a file system that the nodes share:
#
#     scripts/nightly.sbatch SHARDS CORES_PER_SHARD [OPTION...]
#
# It submits itself as the array, and a job that merges the shards however they end. Options go to `wavediff fuzz`.
# The variables of scripts/nightly apply, and so do sbatch's own, such as SBATCH_PARTITION. A task that is requeued
# resumes its shard.
set -euo pipefail

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    exec scripts/nightly shard "$SLURM_ARRAY_TASK_ID/$1" --jobs "$2" "${@:3}"
fi

if [[ ! ${1:-} =~ ^[1-9][0-9]*$ || ! ${2:-} =~ ^[1-9][0-9]*$ || ! -x scripts/nightly ]]; then
    echo "usage, from the checkout: scripts/nightly.sbatch SHARDS CORES_PER_SHARD [OPTION...]" >&2
    exit 2
fi

# The seed is fixed here, since tasks may start on either side of midnight.
export NIGHTLY_SEED=${NIGHTLY_SEED:-$(date -u +%Y%m%d)} NIGHTLY_SECONDS=${NIGHTLY_SECONDS:-3600}
# A shard may run over by a tenth, to finish its triage.
minutes=$((NIGHTLY_SECONDS * 11 / 600 + 5))

array=$(sbatch --parsable --array="0-$(($1 - 1))" --cpus-per-task="$2" --time="$minutes" "$0" "$@")
array=${array%%;*}
merge=$(sbatch --parsable --job-name=wavediff-merge --output="wavediff-$array-merge.log" --time=15 \
    --dependency="afterany:$array" --wrap='scripts/nightly merge')
echo "submitted the array as job $array, and its merge as job ${merge%%;*}"
