//! The scripts in `tools/slurm/` and the command itself, among the variables that Slurm documents.

use crate::common::{BAD_INPUT, BINARY, DONE, Place, Ran};
use std::{os::unix::fs::symlink, path::Path};

const BOARDS: usize = 12;

fn cluster() -> Place {
    let place = Place::new();
    place.write("boards", "1 2/0 3\n".repeat(BOARDS));
    symlink(BINARY, place.path("slidetile")).unwrap();
    place.write("srun", "#!/bin/sh\necho \"$@\" >&2\n");
    place.shell("chmod +x srun").exits(DONE);
    place
}

fn submit(place: &Place, variables: &str, script: &str, arguments: &str) -> Ran {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tools/slurm");
    let script = folder.join(script);
    let script = script.display();
    place.shell(&format!(
        "PATH=$PWD:$PATH {variables} bash '{script}' {arguments}"
    ))
}

/// Runs each task of a job array in turn.
fn run_array(place: &Place, tasks: &[usize]) -> Vec<Ran> {
    let count = tasks.len();
    let first = tasks[0];
    let last = tasks[count - 1];
    let step = tasks.get(1).map_or(1, |second| second - first);
    let run = |task: &usize| {
        let variables = format!(
            "SLURM_ARRAY_TASK_ID={task} SLURM_ARRAY_TASK_COUNT={count} SLURM_ARRAY_TASK_MIN={first} \
             SLURM_ARRAY_TASK_MAX={last} SLURM_ARRAY_TASK_STEP={step}"
        );
        submit(place, &variables, "array.sbatch", "boards")
    };
    tasks.iter().map(run).collect()
}

fn solved_ids(place: &Place) -> Vec<usize> {
    let ids = place.shell("grep -h ,solved, results-*.csv | cut -d, -f1 | sort -n");
    ids.out.lines().map(|id| id.parse().unwrap()).collect()
}

#[test]
fn an_array_solves_each_board_once_however_it_is_numbered_and_resubmitted() {
    let every_board: Vec<usize> = (1..=BOARDS).collect();
    for tasks in [[0, 1, 2, 3], [1, 2, 3, 4], [10, 15, 20, 25]] {
        let place = cluster();
        for submission in [
            &tasks[..],
            &tasks[1..2],
            &tasks[1..3],
            &[tasks[0], tasks[3]],
        ] {
            for task in submission {
                place.shell(&format!("rm -f results-{task}.csv"));
            }
            for ran in run_array(&place, submission) {
                ran.exits(DONE);
            }
            assert_eq!(solved_ids(&place), every_board, "{submission:?}");
        }
        run_array(&place, &[99])
            .remove(0)
            .refuses(BAD_INPUT, "not in the array");
    }
    for partial in [&[1][..], &[1, 2, 7]] {
        let first = run_array(&cluster(), partial).remove(0);
        first.refuses(BAD_INPUT, "the whole array first");
    }
}

#[test]
fn the_mpi_scripts_ask_for_ranks_to_be_joined() {
    let place = cluster();
    let variables = "SLURM_CPUS_ON_NODE=2 SLURM_JOB_NUM_NODES=2";
    for (script, arguments) in [
        ("batch.sbatch", "boards out"),
        ("distances.sbatch", "3x3 run"),
    ] {
        let ran = submit(&place, variables, script, arguments);
        ran.exits(DONE).reports("--mpi=pmix");
    }
}

#[test]
#[cfg(not(feature = "mpi"))]
fn ranks_that_cannot_be_joined_do_not_each_do_the_whole_job() {
    let place = cluster();
    let second_rank =
        |line| place.shell(&format!("SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 $0 {line}"));
    second_rank("batch boards").refuses(BAD_INPUT, "built without MPI");
    second_rank("distances 3x3").refuses(BAD_INPUT, "built without MPI");
    second_rank("batch boards --shard 2/2").exits(DONE);
}

#[test]
fn the_default_memory_keeps_within_the_job() {
    let place = Place::new();
    for limit in [
        "SLURM_MEM_PER_NODE=100",
        "SLURM_MEM_PER_CPU=50 SLURM_CPUS_ON_NODE=2",
        "ulimit -d 102400;",
    ] {
        let ran = place.shell(&format!("{limit} $0 distances 2x7"));
        ran.reports("may use 83.9 MB");
    }
}

#[test]
fn a_stored_array_of_version_1_still_gives_each_task_its_boards() {
    let place = cluster();
    place.write("results.array", "v1 0 30 10\n");
    run_array(&place, &[10]).remove(0).exits(DONE);
    assert_eq!(solved_ids(&place), [2, 6, 10]);
}
