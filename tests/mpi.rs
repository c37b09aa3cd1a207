//! Real Open MPI jobs on this host, over shared memory and over TCP on loopback.

mod common;

use common::{BINARY, Place, Ran, column, rows, signal, wait_until, words};
use std::process::Child;

const TRANSPORTS: [&str; 2] = [
    "--mca btl self,vader",
    "--mca btl self,tcp --mca btl_tcp_if_include lo",
];

fn launch(place: &Place, ranks: usize, transport: &str, line: &str) -> Child {
    let root = if rustix::process::geteuid().is_root() {
        "--allow-run-as-root"
    } else {
        ""
    };
    let flags = format!(
        "{root} --oversubscribe --bind-to none --mca oob_tcp_if_include lo --mca pml ob1 {transport} -n {ranks}"
    );
    place
        .command("mpirun")
        .args(words(&flags))
        .arg(BINARY)
        .args(words(line))
        .spawn()
        .unwrap()
}

fn kill_a_rank(job: Child) {
    let children = std::process::Command::new("pgrep")
        .args(["-P", &job.id().to_string()])
        .output()
        .unwrap()
        .stdout;
    signal(
        String::from_utf8(children)
            .unwrap()
            .lines()
            .last()
            .unwrap()
            .parse()
            .unwrap(),
        rustix::process::Signal::KILL,
    );
    assert_ne!(Ran::of(job).code, Some(0));
}

#[test]
fn ranks_count_and_solve_as_one_process_does() {
    let place = Place::new();
    place.write(
        "boards.txt",
        place.run("scramble 3x4 --count 3000 --seed 1").out + "nonsense\n",
    );
    let lengths = column(
        &place
            .run("batch boards.txt --format json --tables own")
            .exits(2)
            .rows(),
        "length",
    );
    for (ranks, transport) in
        (1..=3).flat_map(|ranks| TRANSPORTS.map(|transport| (ranks, transport)))
    {
        let run = |line: &str| Ran::of(launch(&place, ranks, transport, line));
        for count in [
            "distances 2x2",
            "distances 3x3 --goal spiral --threads 2",
            "distances 3x4 --threads 1",
        ] {
            let expected = place
                .run(&format!("{count} --antipodes one.txt --force"))
                .out;
            assert_eq!(
                run(&format!("{count} --antipodes many.txt --force"))
                    .exits(0)
                    .out,
                expected
            );
            assert_eq!(place.read("many.txt"), place.read("one.txt"));
        }
        assert_eq!(
            column(
                &run("batch boards.txt --format json --threads 1")
                    .exits(2)
                    .rows(),
                "length"
            ),
            lengths
        );
    }
    assert_eq!(place.list("cache"), place.list("own"));
}

#[test]
fn a_count_resumes_with_other_ranks_after_one_is_killed() {
    let place = Place::new();
    for (ranks, depth) in [(3, 10), (2, 20)] {
        let job = launch(
            &place,
            ranks,
            TRANSPORTS[ranks % 2],
            "distances 3x4 --dir run --memory 24M --threads 1",
        );
        wait_until(|| {
            place
                .read("run/manifest")
                .split("],")
                .next()
                .is_some_and(|layers| layers.matches(',').count() > depth)
        });
        kill_a_rank(job);
    }
    let resumed = Ran::of(launch(&place, 3, TRANSPORTS[0], "distances 3x4 --dir run"))
        .exits(0)
        .says("resuming");
    assert_eq!(resumed.out, place.run("distances 3x4").out);
    Ran::of(launch(&place, 2, TRANSPORTS[0], "distances 2x6 --dir run"))
        .exits(2)
        .says("belongs to");
}

#[test]
fn a_batch_resumes_with_other_ranks_after_one_is_killed() {
    let (place, batch) = (
        Place::new(),
        "batch boards.txt --heuristic misplaced --threads 1 --output out.json --resume",
    );
    // Misplaced tiles would take years over the last board.
    place.write(
        "boards.txt",
        place.run("scramble 2x3 --count 200 --seed 1").out
            + "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0\n",
    );
    let job = launch(&place, 3, TRANSPORTS[1], batch);
    wait_until(|| place.read("out.json").lines().count() >= 100);
    kill_a_rank(job);
    Ran::of(launch(
        &place,
        2,
        TRANSPORTS[0],
        &format!("{batch} --node-limit 1000000"),
    ))
    .exits(4)
    .says("200 solved");
    assert_eq!(
        column(&rows(&place.read("out.json")), "position"),
        (1..=201).collect::<Vec<_>>()
    );
    Ran::of(launch(&place, 2, TRANSPORTS[0], "batch nowhere"))
        .exits(1)
        .says("nowhere");
}
