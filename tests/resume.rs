//! Real processes, really stopped.

mod common;

use common::{Place, Ran, column, rows, signal, wait_until};
use rustix::process::Signal;
use serde_json::json;

/// Misplaced tiles would take years over the first board.
const BOARDS: &str =
    "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0\n1 2/0 3\nnonsense\n1 2 3/4 0 5/7 8 6\n";
const BATCH: &str = "batch boards.txt --heuristic misplaced --output out.json";

#[test]
fn rows_behind_a_hard_board_are_saved_and_survive_any_signal() {
    for (stop, code) in [
        (Signal::KILL, None),
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(143)),
    ] {
        let place = Place::new();
        place.write("boards.txt", BOARDS);
        let batch = place.start(&format!("{BATCH} --threads 2"));
        wait_until(|| place.read("out.json").matches('\n').count() == 3);
        place
            .run(&format!("{BATCH} --resume"))
            .exits(1)
            .says("in use");
        signal(batch.id(), stop);
        assert_eq!(Ran::of(batch).code, code);
        let saved = place.read("out.json");
        place
            .run(&format!("{BATCH} --resume --threads 1 --node-limit 1000"))
            .exits(2)
            .says("3 from the earlier run");
        assert!(place.read("out.json").ends_with(&saved));
        assert_eq!(
            column(&rows(&place.read("out.json")), "status"),
            ["limit", "solved", "invalid", "solved"]
        );
    }
}

#[test]
fn an_output_cut_at_any_byte_resumes_with_each_row_once() {
    let place = Place::new();
    place.write(
        "boards.csv",
        "id,board\nsame,1 2/0 3\nsame,0 1/3 2\n\"two\n\"\"lines\"\"\",1 0/3 2\n",
    );
    for name in ["out.json", "out.csv", "out.txt"] {
        place
            .run(&format!("batch boards.csv --output {name}"))
            .exits(0);
        let whole = place.read(name);
        for cut in (0..=whole.len())
            .step_by(11)
            .chain(whole.match_indices('\n').flat_map(|(at, _)| [at, at + 1]))
        {
            place.write(name, &whole[..cut]);
            place
                .run(&format!("batch boards.csv --output {name} --resume"))
                .exits(0)
                .says("3 solved");
            assert_eq!(
                column(
                    &place
                        .run(&format!("check --file {name} --format json"))
                        .exits(0)
                        .rows(),
                    "length"
                ),
                [1, 2, 1],
                "{name} {cut}"
            );
        }
    }
}

#[test]
fn an_output_is_never_lost_to_a_mistake() {
    let place = Place::new();
    place.write("boards.txt", "8 6 7/2 5 4/3 0 1\n1 2/0 3\n");
    place.write("other.txt", "1 2/0 3\n8 6 7/2 5 4/3 0 1\n");
    place.run("batch boards.txt --output out.json --algorithm astar --heuristic manhattan --node-limit 10").exits(4);
    let (saved, resume) = (
        place.read("out.json"),
        "--output out.json --resume --algorithm astar",
    );
    let mistakes = [
        ("boards.txt --output out.json".to_string(), "--resume"),
        (
            "boards.txt --output boards.txt --force".into(),
            "is the input",
        ),
        (
            "boards.txt --output other.txt --resume".into(),
            "not a result file",
        ),
        (
            "boards.txt --output out.json --resume --algorithm bfs".into(),
            "another algorithm",
        ),
        (format!("other.txt {resume}"), "another board"),
        (format!("boards.txt {resume} --goal first"), "another goal"),
        (
            format!("boards.txt {resume} --format csv"),
            "not a result file",
        ),
        (
            format!("boards.txt {resume} --shard 1/2"),
            "belong to no board",
        ),
    ];
    for (flags, cause) in mistakes {
        place.run(&format!("batch {flags}")).exits(2).says(cause);
    }
    place.run(&format!("batch boards.txt {resume}")).exits(4);
    assert_eq!(place.read("out.json"), saved);
    place
        .feed(
            &format!("batch - {resume} --retry-limits"),
            &place.read("boards.txt"),
        )
        .exits(0);
    assert_eq!(
        column(&rows(&place.read("out.json")), "length"),
        [json!(31), json!(1)]
    );
}

#[test]
fn a_count_survives_kills_and_a_full_disk() {
    let (place, count) = (
        Place::new(),
        "distances 3x4 --dir run --memory 32M --format csv",
    );
    let expected = place.run("distances 3x4 --format csv").exits(0).out;
    for (depth, stop) in [(8, Signal::KILL), (14, Signal::INT), (20, Signal::KILL)] {
        let run = place.start(count);
        wait_until(|| {
            place
                .read("run/manifest")
                .split("],")
                .next()
                .is_some_and(|layers| layers.matches(',').count() > depth)
        });
        signal(run.id(), Signal::STOP);
        place.run(count).exits(1).says("run is in use");
        [stop, Signal::CONT]
            .into_iter()
            .for_each(|each| signal(run.id(), each));
        assert_ne!(Ran::of(run).code, Some(0));
    }
    place
        .shell(&format!("ulimit -f 100; $0 {count}"))
        .exits(4)
        .says("free some disk space");
    let before = place.list("run");
    place
        .run("distances 2x6 --dir run")
        .exits(2)
        .says("run: belongs to the count of a 3x4");
    assert_eq!(place.list("run"), before);
    assert_eq!(
        place
            .run("distances 3x4 --dir run --format csv")
            .exits(0)
            .says("resuming")
            .out,
        expected
    );
    assert_eq!(place.run(count).exits(0).out, expected);
}
