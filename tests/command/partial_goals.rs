//! Goals with `?` cells and repeated tiles, as the command takes them.

use crate::common::{BAD_INPUT, DONE, LIMIT, PARTIAL_LENGTH, PARTIAL_SEARCH, Place};

const REPEATED: &str = "1 1 2/2 3 3/4 4 0";

#[test]
fn every_way_to_write_a_goal_gives_the_same_answer() {
    let place = Place::new();
    for (flags, input, length) in [
        ("--goal top-row", "8 6 7/2 5 4/3 0 1", 21),
        ("--goal TOP-ROW", "? ? ?/2 ? ?/3 0 1", 21),
        ("--goal '1 2 3/? ? ?/? ? ?'", "8 6 7/2 5 4/3 _ 1", 21),
        ("--goal '1,2,3,?,?,?,?,?,?'", "8 6 7 2 5 4 3 9 1", 21),
        ("", "# goal: 1 2 3/? ? ?/? ? ?\n8 6 7/2 5 4/3 0 1", 21),
        (
            "",
            "Start:\n8 6 7\n2 5 4\n3 0 1\nGoal:\n1 2 3\n? ? ?\n? ? ?",
            21,
        ),
        ("", "board,goal\n8 6 7/2 5 4/3 0 1,top-row", 21),
        (
            "",
            r#"{"board": "8 6 7/2 5 4/3 0 1", "goal": "1 2 3/? ? ?/? ? ?"}"#,
            21,
        ),
        ("--goal '1 1 2/2 3 3/4 4 0'", "1 2 1/2 3 3/4 0 4", 17),
        ("--goal '1 1 2/2 3 3/4 4 0'", "1 2 1 2 3 3 4 0 4", 17),
        ("", "# goal: 1 1 2/2 3 3/4 4 0\n1 2 1\n2 3 3\n4 _ 4", 17),
        ("", "Goal: 1 1 2/2 3 3/4 4 0\nStart: 1 2 1/2 3 3/4 0 4", 17),
        // One ? is the one tile that is left, or else the blank.
        ("--goal '1 2 3/4 5 6/7 ? 0'", "8 6 7/2 5 4/3 0 1", 31),
        ("--goal '1 2 3/4 5 6/7 8 ?'", "8 6 7/2 5 4/3 ? 1", 31),
    ] {
        for format in ["text", "csv", "json"] {
            let solved = place.feed(&format!("solve - {flags} --format {format}"), input);
            place
                .feed("check --file - --optimal", &solved.exits(DONE).out)
                .exits(DONE)
                .reports("1 replayed");
        }
        let row = place.feed(&format!("batch - {flags} --format json"), input);
        assert_eq!(row.exits(DONE).column("length"), [length], "{input}");
    }
}

#[test]
fn a_goal_that_does_not_suit_is_refused_with_its_cause() {
    let place = Place::new();
    let board = "'1 2 3/4 5 6/7 0 8'";
    for (line, cause) in [
        (
            format!("solve {board} --goal '{REPEATED}'"),
            "2 tiles numbered 1, but the board has 1",
        ),
        (format!("solve '{REPEATED}' --goal top-row"), "are repeated"),
        (
            format!("solve {board} --goal '1 1 2/2 3 3/4 4 5'"),
            "0 (the blank) is missing",
        ),
        (
            format!("solve {board} --goal '1 0 0/? ? ?/? ? ?'"),
            "0 (the blank) is repeated",
        ),
        (
            format!("solve {board} --goal '1 2 12/? ? ?/? ? ?'"),
            "12 is too large",
        ),
        (format!("solve {board} --goal '1 2/? ?'"), "the goal is 2x2"),
        (
            "solve '1 ? 3/? ? ?/? 0 2' --goal fringe".into(),
            "does not show",
        ),
        (
            "solve '1 2 3/? ? ?/? ? ?' --goal top-row".into(),
            "where its blank is",
        ),
        (
            format!("solve {board} --goal rows --metric mtm"),
            "the multi-tile metric needs",
        ),
        (
            "scramble 3x3 --seed 1 --goal rows --distance 3".into(),
            "an exact distance needs",
        ),
        (
            "distances 3x3 --goal rows --metric mtm".into(),
            "the multi-tile metric needs",
        ),
    ] {
        place.run(&line).refuses(BAD_INPUT, cause);
    }
    let plan = place.run(&format!("solve {board} --goal rows --plan"));
    plan.exits(BAD_INPUT).reports("a forecast needs");
    place
        .run("distances 8x8 --goal top-row")
        .refuses(LIMIT, "about 10^16 states");
    place
        .run("distances 5x5 --goal fringe --memory 1G")
        .refuses(LIMIT, "11,861,676,288,000 states");
}

#[test]
fn what_a_count_lists_is_solved_in_as_many_moves() {
    let place = Place::new();
    for goal in ["fringe", "columns", "'1 1 2 2/3 3 ? ?/? ? ? ?'"] {
        let count = format!("distances 3x4 --goal {goal} --force");
        let whole = place.output(&format!("{count} --list 9 nine.txt --antipodes far.txt"));
        for file in ["nine.txt", "far.txt"] {
            place
                .run(&format!("batch {file}"))
                .exits(DONE)
                .reports("checked");
        }
        place.output(&format!("{count} --dir run --max-depth 12"));
        let resumed = place.run(&format!("{count} --dir run --plot plot.svg"));
        assert_eq!(resumed.exits(DONE).reports("after layer 12").out, whole);
        assert_eq!(
            place.output(&format!("{count} --dir run --antipodes again.txt")),
            whole
        );
        assert_eq!(place.read("again.txt"), place.read("far.txt"));
        place
            .run("distances 3x4 --dir run")
            .refuses(BAD_INPUT, "belongs to");
        place.shell("rm -r run").exits(DONE);
    }
}

#[test]
fn a_batch_resumes_and_its_tables_are_kept_and_checked() {
    let place = Place::new();
    let boards = |count| format!("scramble 3x3 --goal '{REPEATED}' --seed 1 --count {count}");
    for name in ["out.csv", "out.txt"] {
        let batch = format!("batch - --output {name} --resume --best-moves --heuristic pdb");
        place.feed(&batch, &place.output(&boards(5))).exits(DONE);
        let resumed = place.feed(&batch, &place.output(&boards(9))).exits(DONE);
        resumed
            .reports("9 solved")
            .reports("5 from the earlier run");
    }
    let [table] = place.list("cache").try_into().unwrap();
    place.run(&format!("pdb verify cache/{table}")).exits(DONE);
    place
        .run(&format!("pdb info cache/{table}"))
        .prints("of 2 bits");

    let mut bytes = place.bytes(&format!("cache/{table}"));
    *bytes.last_mut().unwrap() ^= 1;
    place.shell("rm cache/*").exits(DONE);
    place.write(&format!("cache/{table}"), bytes);
    let evaluated = place.feed("evaluate -", &place.output(&boards(1)));
    evaluated.exits(DONE).reports("damaged");
}

#[test]
fn a_search_goes_on_from_each_limit() {
    const MOST_RUNS: usize = 20;

    let place = Place::new();
    let limited = format!("{PARTIAL_SEARCH} --dir run --node-limit 1000000");
    let stopped = place.run(&limited).exits(LIMIT);
    assert!(stopped.rows()[0]["length"].as_u64() >= Some(PARTIAL_LENGTH));
    let mut runs = (0..MOST_RUNS).map(|_| place.run(&limited).reports("going on from"));
    let last = runs.find(|ran| ran.code != Some(LIMIT)).unwrap();
    assert_eq!(last.exits(DONE).column("length"), [PARTIAL_LENGTH]);
}
