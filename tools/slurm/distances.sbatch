#!/usr/bin/env bash
# Counts a state space on several nodes. Submit it again after a time-out or a fault, on any number of nodes, and it
# goes on from its last checkpoint. DIR must be on storage that all nodes share.
#
#   sbatch --nodes 8 tools/slurm/distances.sbatch 3x5 /scratch/3x5
#
#SBATCH --job-name slidetile-distances
#SBATCH --ntasks-per-node 1
#SBATCH --exclusive
#SBATCH --mem 0
#SBATCH --requeue
set -euo pipefail
size=${1:?give a SIZE} dir=${2:?give a DIR}

slidetile distances "$size" --dir "$dir" --plan --ranks "$SLURM_JOB_NUM_NODES"
srun --mpi=pmix --cpus-per-task "$SLURM_CPUS_ON_NODE" --kill-on-bad-exit \
    slidetile distances "$size" --dir "$dir" --format csv --antipodes "$size-antipodes.txt" >"$size.csv"
