#!/usr/bin/env bash
# Solves a file as a job array, which needs no MPI. Task I writes results-I.csv. Submit it again to go on, with the
# whole array or with only some of its tasks.
#
#   sbatch --array 1-20 --cpus-per-task 8 tools/slurm/array.sbatch boards.txt --partition 5x5-small
#   sbatch --array 3,17 --cpus-per-task 8 tools/slurm/array.sbatch boards.txt --partition 5x5-small
#
# The first submission settles which boards each task has. Its first task, last task and step are kept in results.array.
#
#SBATCH --job-name slidetile-array
#SBATCH --requeue
set -euo pipefail
boards=${1:?give a file of boards}
task=${SLURM_ARRAY_TASK_ID:?submit this with --array}
record=results.array version=v1

refuse() {
    echo "array.sbatch: $1" >&2
    exit 2
}

holds() {
    (($1 >= first && $1 <= last && ($1 - first) % step == 0))
}

# Whether this submission can be the whole array.
is_whole() {
    local file number
    ((count > 1 && last - first == (count - 1) * step)) || return 1
    for file in results-[0-9]*.csv; do
        number=${file//[^0-9]/}
        [ ! -e "$file" ] || holds "$number" || return 1
    done
}

count=$SLURM_ARRAY_TASK_COUNT
first=${SLURM_ARRAY_TASK_MIN:-1} last=${SLURM_ARRAY_TASK_MAX:-$count} step=${SLURM_ARRAY_TASK_STEP:-1}
if [ ! -e "$record" ] && is_whole; then
    # The tasks all write the same line, and a rename shows it whole.
    echo "$version $first $last $step" >"$record.$task"
    mv "$record.$task" "$record"
fi
[ -e "$record" ] || refuse "submit the whole array first, as a range of two tasks or more"
read -r found first last step <"$record"
[ "$found" = "$version" ] || refuse "$record is not of the version $version"
holds "$task" || refuse "task $task is not in the array $first-$last:$step, which $record keeps"

exec slidetile batch "$boards" --shard "$(((task - first) / step + 1))/$(((last - first) / step + 1))" \
    --output "results-$task.csv" --resume "${@:2}"
