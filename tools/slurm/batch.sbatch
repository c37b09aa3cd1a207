#!/usr/bin/env bash
# Solves a file on several nodes, handing out boards as nodes come free. Submit it again to go on. Further arguments
# go to `slidetile batch`. With SLIDETILE_CACHE on shared storage, the tables are built once for all nodes.
#
#   sbatch --nodes 4 tools/slurm/batch.sbatch boards.txt results.csv --partition 5x5-large
#
#SBATCH --job-name slidetile-batch
#SBATCH --ntasks-per-node 1
#SBATCH --exclusive
#SBATCH --mem 0
#SBATCH --requeue
set -euo pipefail
boards=${1:?give a file of boards} results=${2:?give a file for the results}

srun --mpi=pmix --cpus-per-task "$SLURM_CPUS_ON_NODE" --kill-on-bad-exit \
    slidetile batch "$boards" --output "$results" --resume "${@:3}"
