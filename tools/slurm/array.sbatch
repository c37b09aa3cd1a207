#!/usr/bin/env bash
# Solves a file as a job array, which needs no MPI. Task I of N writes results-I.csv. Submit it again to go on.
#
#   sbatch --array 1-20 --cpus-per-task 8 tools/slurm/array.sbatch boards.txt --partition 5x5-small
#
#SBATCH --job-name slidetile-array
#SBATCH --requeue
set -euo pipefail
boards=${1:?give a file of boards}

exec slidetile batch "$boards" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --output "results-$SLURM_ARRAY_TASK_ID.csv" --resume "${@:2}"
