//! Real Open MPI jobs on this host, over shared memory and over TCP on loopback.

#[expect(dead_code, reason = "the command's other tests use the rest")]
#[path = "command/common.rs"]
mod common;

use common::{
    BAD_INPUT, BINARY, DONE, FAULT, HARD_BOARD, LIMIT, LISTED_BOARD, LONG_BOARD, LONG_LENGTH,
    PARTIAL_LENGTH, PARTIAL_SEARCH, PUSHED_BOARD, Place, Ran, WEAK_PARTITION, WIDE_BOARD,
    WIDE_PARTITION, column, signal, wait_until, words,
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

/// Two ranks, of which each has some flags of its own.
fn run_unlike(place: &Place, line: &str, leader: &str, follower: &str) -> Ran {
    let both = format!("{line} {leader} : -n 1 '{BINARY}' {line} {follower}");
    Ran::of(launch(place, 1, SHARED_MEMORY, &both))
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
                let with_files =
                    |name| format!("{count} --antipodes {name}.txt --list 18 {name}.list --force");
                let expected = place.output(&with_files("one"));
                let together = run(&with_files("many"));
                assert_eq!(together.exits(DONE).out, expected);
                assert_eq!(place.read("many.txt"), place.read("one.txt"));
                assert_eq!(place.read("many.list"), place.read("one.list"));
            }
            let together = run("batch boards.txt --format json --threads 1");
            assert_eq!(together.exits(BAD_INPUT).column("length"), lengths);
        }
    }
    assert_eq!(place.list("cache"), place.list("own"));
}

#[test]
fn ranks_count_and_solve_in_the_multi_tile_metric() {
    let place = Place::new();
    let count = |name| {
        let files = format!("--antipodes {name}.txt --list 9 {name}.list --force");
        format!("distances 3x4 --threads 1 --goal spiral --metric mtm {files}")
    };
    let expected = place.output(&count("one"));
    for ranks in 2..=3 {
        let together = Ran::of(launch(&place, ranks, SHARED_MEMORY, &count("many")));
        assert_eq!(together.exits(DONE).out, expected);
        assert_eq!(place.read("many.txt"), place.read("one.txt"));
        assert_eq!(place.read("many.list"), place.read("one.list"));
    }

    place.write(
        "boards.txt",
        place.output("scramble 3x4 --count 2000 --seed 1"),
    );
    let batch = "batch boards.txt --metric mtm --threads 1 --fields length,moves,metric";
    let together = Ran::of(launch(&place, 2, SHARED_MEMORY, batch)).exits(DONE);
    assert_eq!(together.out, place.output(batch));
    let solve = "solve '7 0 4/5 6 2/3 8 1' --metric mtm";
    Ran::of(launch(&place, 2, SHARED_MEMORY, solve))
        .exits(DONE)
        .prints("18 multi-tile moves");
}

#[test]
fn ranks_count_and_solve_for_a_partial_goal() {
    let place = Place::new();
    let run = |line: &str| Ran::of(launch(&place, 2, SHARED_MEMORY, line));
    // It has several shards.
    let count = |name| {
        format!(
            "distances 5x5 --goal '1 2 3 4 5/6 ? ? ? ?/? ? ? ? ?/? ? ? ? ?/? ? ? ? ?' --threads 1 --max-depth 30 --list 20 {name}.txt"
        )
    };
    assert_eq!(
        run(&count("many")).exits(DONE).out,
        place.output(&count("one"))
    );
    assert_eq!(place.read("many.txt"), place.read("one.txt"));

    let boards = place.output("scramble 3x3 --count 500 --seed 1 --goal '1 1 2/2 3 ?/? ? ?'");
    place.write("boards.txt", boards);
    let batch = "batch boards.txt --threads 1 --fields length";
    assert_eq!(run(batch).exits(DONE).out, place.output(batch));

    // A search that has a checkpoint is split into work units.
    let solve = format!("{PARTIAL_SEARCH} --dir run --threads 1");
    place
        .run(&format!("{solve} --node-limit 1000000"))
        .exits(LIMIT);
    assert_eq!(run(&solve).exits(DONE).column("length"), [PARTIAL_LENGTH]);
}

#[test]
fn a_count_resumes_with_other_ranks_after_one_is_killed() {
    let place = Place::new();
    let count = place.cramped_count();
    for (ranks, transport) in [(3, LOOPBACK), (2, SHARED_MEMORY)] {
        kill_a_rank(place.until_checkpoint("run", || launch(&place, ranks, transport, &count)));
    }
    let further = format!(
        "distances 2x7 --max-depth {}",
        place.saved_layers("run") + 1
    );
    let job = launch(&place, 3, SHARED_MEMORY, &format!("{further} --dir run"));
    let resumed = Ran::of(job).exits(DONE).reports("resuming");
    assert_eq!(
        resumed.out,
        place.output(&format!("{further} --dir unbroken"))
    );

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
fn ranks_share_one_board() {
    let place = Place::new();
    let solve = format!("solve '{LISTED_BOARD}' --all --format json --threads 1");
    let alone = place.run(&format!("{solve} --partition 6-6-3"));
    let solutions = alone.exits(DONE).column("solutions");
    let line = format!("{solve} --partition 5-5-5");
    let together = run_unlike(&place, &line, "--tables first", "--tables second");
    assert_eq!(together.exits(DONE).column("solutions"), solutions);
    // A follower opens tables only for a work unit.
    assert_eq!(place.list("second"), place.list("first"));

    for (line, code) in [("solve '1 2/0 3'", DONE), ("solve '1 2/0 2'", BAD_INPUT)] {
        let together = Ran::of(launch(&place, 3, LOOPBACK, line));
        assert_eq!(together.exits(code).out, place.run(line).out);
    }
}

#[test]
fn ranks_share_a_search_from_both_ends() {
    let place = Place::new();
    place.write("wide.txt", WIDE_PARTITION);
    let solve = format!("solve '{WIDE_BOARD}' --all --format json");
    let line = format!("{solve} --partition wide.txt --threads 1 --dir run");
    let together = run_unlike(&place, &line, "--tables first", "--tables second");
    let alone = place.run(&solve).exits(DONE);
    assert_eq!(
        together.exits(DONE).column("solutions"),
        alone.column("solutions")
    );
    assert!(place.read("run/manifest").contains("threshold"));
}

#[test]
fn ranks_share_one_multi_tile_board() {
    let place = Place::new();
    let solve = format!("solve '{PUSHED_BOARD}' --metric mtm --all --no-mirror --format json");
    let line = format!("{solve} --threads 1");
    let together = run_unlike(&place, &line, "--tables first", "--tables second");
    let alone = place.run(&format!("{solve} --tables first")).exits(DONE);
    assert_eq!(
        together.exits(DONE).column("solutions"),
        alone.column("solutions")
    );
    // A follower opens tables only for a work unit.
    assert_eq!(place.list("second"), place.list("first"));
}

#[test]
fn one_board_resumes_with_other_ranks_after_one_is_killed() {
    let place = Place::new();
    place.write("weak.txt", WEAK_PARTITION);
    let solve = format!("solve '{LONG_BOARD}' --dir run --format json --threads 1");
    let job = launch(
        &place,
        3,
        LOOPBACK,
        &format!("{solve} --partition weak.txt"),
    );
    wait_until(|| place.path("run/manifest").exists());
    kill_a_rank(job);

    let line = format!("{solve} --partition 5-5-5");
    let job = launch(&place, 2, SHARED_MEMORY, &line);
    let resumed = Ran::of(job).exits(DONE).reports("going on from run");
    assert_eq!(resumed.column("length"), [LONG_LENGTH]);
}

/// The follower's tables are too weak for it ever to finish a board by itself.
#[test]
fn the_last_board_of_a_batch_is_recalled_and_shared() {
    let place = Place::new();
    place.write("weak.txt", WEAK_PARTITION);
    place.write("boards.txt", format!("{LONG_BOARD}\n").repeat(2));
    let batch = "batch boards.txt --output out.json --threads 1";
    let follower = "--partition weak.txt --tables second";
    run_unlike(&place, batch, "--partition 5-5-5", follower).exits(DONE);
    let rows = place.read("out.json");
    assert_eq!(column(&rows, "length"), [LONG_LENGTH; 2]);
    assert_eq!(column(&rows, "partition"), ["5-5-5"; 2]);
    let tables = place.list("second");
    assert!(tables.iter().any(|name| name.contains("2tiles")));
    assert!(!place.path("out.json.checkpoints").exists());
}

#[test]
fn tasks_that_were_not_joined_stop() {
    let place = Place::new();
    let as_root = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1";
    // A launcher that MPI does not know leaves each task a world of its own.
    let ran = place.shell(&format!("{as_root} PMI_SIZE=2 PMI_RANK=0 $0 distances 3x3"));
    ran.refuses(BAD_INPUT, "--mpi=pmix");
}
