//! Real Open MPI jobs on this host, over shared memory and over TCP on loopback.

mod common;

use common::{
    BAD_INPUT, BINARY, DONE, FAULT, HARD_BOARD, LIMIT, Place, Ran, column, signal, wait_until,
    words,
};
use rustix::process::{Signal, geteuid};
use std::process::{Child, Command};

const SHARED_MEMORY: &str = "--mca btl self,vader";
const LOOPBACK: &str = "--mca btl self,tcp --mca btl_tcp_if_include lo";
const ON_THIS_HOST: &str =
    "--oversubscribe --bind-to none --mca oob_tcp_if_include lo --mca pml ob1";

fn launch(place: &Place, ranks: usize, transport: &str, line: &str) -> Child {
    place
        .command("mpirun")
        .args(geteuid().is_root().then_some("--allow-run-as-root"))
        .args(words(&format!("{ON_THIS_HOST} {transport} -n {ranks}")))
        .arg(BINARY)
        .args(words(line))
        .spawn()
        .unwrap()
}

fn kill_a_rank(job: Child) {
    let parent = job.id().to_string();
    let found = Command::new("pgrep").args(["-P", &parent]).output();
    let children = String::from_utf8(found.unwrap().stdout).unwrap();
    let last = children.lines().last().unwrap();
    signal(last.parse().unwrap(), Signal::KILL);
    assert_ne!(Ran::of(job).code, Some(DONE));
}

#[test]
fn ranks_count_and_solve_as_one_process_does() {
    let place = Place::new();
    let boards = place.output("scramble 3x4 --count 3000 --seed 1");
    place.write("boards.txt", boards + "nonsense\n");
    let alone = place.run("batch boards.txt --format json --tables own");
    let lengths = alone.exits(BAD_INPUT).column("length");
    for ranks in 1..=3 {
        for transport in [SHARED_MEMORY, LOOPBACK] {
            let run = |line: &str| Ran::of(launch(&place, ranks, transport, line));
            for count in [
                "distances 2x2",
                "distances 3x3 --goal spiral --threads 2",
                "distances 3x4 --threads 1",
            ] {
                let expected = place.output(&format!("{count} --antipodes one.txt --force"));
                let together = run(&format!("{count} --antipodes many.txt --force"));
                assert_eq!(together.exits(DONE).out, expected);
                assert_eq!(place.read("many.txt"), place.read("one.txt"));
            }
            let together = run("batch boards.txt --format json --threads 1");
            assert_eq!(together.exits(BAD_INPUT).column("length"), lengths);
        }
    }
    assert_eq!(place.list("cache"), place.list("own"));
}

#[test]
fn a_count_resumes_with_other_ranks_after_one_is_killed() {
    let place = Place::new();
    for (ranks, transport, depth) in [(3, LOOPBACK, 10), (2, SHARED_MEMORY, 20)] {
        let line = "distances 3x4 --dir run --memory 24M --threads 1";
        let job = launch(&place, ranks, transport, line);
        place.wait_for_layer("run", depth);
        kill_a_rank(job);
    }
    let job = launch(&place, 3, SHARED_MEMORY, "distances 3x4 --dir run");
    let resumed = Ran::of(job).exits(DONE).reports("resuming");
    assert_eq!(resumed.out, place.output("distances 3x4"));

    let job = launch(&place, 2, SHARED_MEMORY, "distances 2x6 --dir run");
    Ran::of(job).exits(BAD_INPUT).reports("belongs to");
}

#[test]
fn a_batch_resumes_with_other_ranks_after_one_is_killed() {
    let place = Place::new();
    let batch = "batch boards.txt --heuristic misplaced --threads 1 --output out.json --resume";
    let boards = place.output("scramble 2x3 --count 200 --seed 1");
    place.write("boards.txt", format!("{boards}{HARD_BOARD}\n"));
    let job = launch(&place, 3, LOOPBACK, batch);
    wait_until(|| place.read("out.json").lines().count() >= 100);
    kill_a_rank(job);

    let limited = format!("{batch} --node-limit 1000000");
    let job = launch(&place, 2, SHARED_MEMORY, &limited);
    Ran::of(job).exits(LIMIT).reports("200 solved");
    let positions = column(&place.read("out.json"), "position");
    assert_eq!(positions, Vec::from_iter(1..=201));

    let job = launch(&place, 2, SHARED_MEMORY, "batch nowhere");
    Ran::of(job).exits(FAULT).reports("nowhere");
}

#[test]
fn tasks_that_were_not_joined_stop() {
    let place = Place::new();
    let as_root = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1";
    // A launcher that MPI does not know leaves each task a world of its own.
    let ran = place.shell(&format!("{as_root} PMI_SIZE=2 PMI_RANK=0 $0 distances 3x3"));
    ran.refuses(BAD_INPUT, "--mpi=pmix");
}
