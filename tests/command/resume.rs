//! Real processes, really stopped.

use crate::common::{
    BAD_INPUT, DONE, FAULT, HARD_BOARD, LIMIT, Place, Ran, column, signal, wait_until,
};
use rustix::process::Signal;

#[test]
fn rows_behind_a_hard_board_are_saved_and_survive_any_signal() {
    let boards = format!("{HARD_BOARD}\n1 2/0 3\nnonsense\n1 2 3/4 0 5/7 8 6\n");
    let batch = "batch boards.txt --heuristic misplaced --output out.json";
    for (stop, code) in [
        (Signal::KILL, None),
        (Signal::INT, Some(130)),
        (Signal::TERM, Some(143)),
    ] {
        let place = Place::new();
        place.write("boards.txt", &boards);
        let first = place.start(&format!("{batch} --threads 2"));
        wait_until(|| place.read("out.json").matches('\n').count() == 3);
        let rival = place.run(&format!("{batch} --resume"));
        rival.refuses(FAULT, "in use");
        signal(first.id(), stop);
        assert_eq!(Ran::of(first).code, code);

        let saved = place.read("out.json");
        place
            .run(&format!("{batch} --resume --threads 1 --node-limit 1000"))
            .exits(BAD_INPUT)
            .reports("3 from the earlier run");
        let finished = place.read("out.json");
        assert!(finished.ends_with(&saved));
        let statuses = ["limit", "solved", "invalid", "solved"];
        assert_eq!(column(&finished, "status"), statuses);
    }
}

#[test]
fn an_output_cut_at_any_byte_resumes_with_each_row_once() {
    let place = Place::new();
    let boards = "id,board\nsame,1 2/0 3\nsame,0 1/3 2\n\"two\n\"\"lines\"\"\",1 0/3 2\n";
    place.write("boards.csv", boards);
    for name in ["out.json", "out.csv", "out.txt"] {
        let batch = format!("batch boards.csv --output {name}");
        place.run(&batch).exits(DONE);
        let whole = place.read(name);
        let anywhere = (0..=whole.len()).step_by(11);
        let at_line_ends = whole.match_indices('\n').flat_map(|(at, _)| [at, at + 1]);
        for cut in anywhere.chain(at_line_ends) {
            place.write(name, &whole[..cut]);
            place
                .run(&format!("{batch} --resume"))
                .exits(DONE)
                .reports("3 solved");
            let verdicts = place.output(&format!("check --file {name} --format json"));
            assert_eq!(column(&verdicts, "length"), [1, 2, 1], "{name} {cut}");
        }
    }
}

#[test]
fn an_output_is_never_lost_to_a_mistake() {
    let place = Place::new();
    let boards = "8 6 7/2 5 4/3 0 1\n1 2/0 3\n";
    place.write("boards.txt", boards);
    place.write("other.txt", "1 2/0 3\n8 6 7/2 5 4/3 0 1\n");
    let search = "--algorithm astar --heuristic manhattan --node-limit 10";
    let first = place.run(&format!("batch boards.txt --output out.json {search}"));
    first.exits(LIMIT);
    let saved = place.read("out.json");

    let resume = "--output out.json --resume --algorithm astar";
    let refused = |flags: &str, cause| {
        let ran = place.run(&format!("batch {flags}"));
        ran.refuses(BAD_INPUT, cause);
    };
    refused("boards.txt --output out.json", "--resume");
    refused("boards.txt --output boards.txt --force", "is the input");
    refused(
        "boards.txt --output other.txt --resume",
        "not a result file",
    );
    refused(
        "boards.txt --output out.json --resume --algorithm bfs",
        "another algorithm",
    );
    refused(&format!("other.txt {resume}"), "another board");
    for (flag, cause) in [
        ("--goal first", "another goal"),
        ("--format csv", "not a result file"),
        ("--shard 1/2", "belong to no board"),
    ] {
        refused(&format!("boards.txt {resume} {flag}"), cause);
    }

    place
        .run(&format!("batch boards.txt {resume}"))
        .exits(LIMIT);
    assert_eq!(place.read("out.json"), saved);
    let retried = place.feed(&format!("batch - {resume} --retry-limits"), boards);
    retried.exits(DONE);
    assert_eq!(column(&place.read("out.json"), "length"), [31, 1]);
}

#[test]
fn a_count_survives_kills_and_a_full_disk() {
    let place = Place::new();
    let count = place.cramped_count();
    for stop in [Signal::KILL, Signal::INT, Signal::KILL] {
        let run = place.until_checkpoint("run", || place.start(&count));
        signal(run.id(), Signal::STOP);
        place.run(&count).refuses(FAULT, "run is in use");
        signal(run.id(), stop);
        signal(run.id(), Signal::CONT);
        assert_ne!(Ran::of(run).code, Some(DONE));
    }
    place
        .shell(&format!("ulimit -f 100; $0 {count}"))
        .exits(LIMIT)
        .reports("free some disk space");

    let before = place.list("run");
    let foreign = place.run("distances 2x6 --dir run");
    foreign.refuses(BAD_INPUT, "run: belongs to the count of a 2x7");
    assert_eq!(place.list("run"), before);

    let further = format!("--max-depth {}", place.saved_layers("run") + 1);
    let expected = place.output(&format!("distances 2x7 {further} --dir unbroken"));
    let roomy = place.run(&format!("distances 2x7 {further} --dir run"));
    assert_eq!(roomy.exits(DONE).reports("resuming").out, expected);
    assert_eq!(place.output(&format!("{count} {further}")), expected);
}
