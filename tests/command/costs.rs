//! Tile costs, as the command takes them.

use crate::common::{BAD_INPUT, CONTRADICTION, DONE, FAULT, LIMIT, Place};

/// It needs the moves `RD`, of the tiles 5 and 6.
const NEAR: &str = "1 2 3/4 0 5/7 8 6";
const FAR: &str = "8 6 7/2 5 4/3 0 1";

#[test]
fn a_result_has_its_cost_in_every_format_and_replays() {
    let place = Place::new();
    for (kind, cost, words) in [
        ("heavy", 11.0, "2 moves at a cost of 11, optimal"),
        ("inverse", 11.0 / 30.0, "2 moves at a cost of 11/30"),
        ("unit", 2.0, "2 moves, optimal"),
    ] {
        let solve = format!("solve '{NEAR}' --cost {kind}");
        place.run(&solve).exits(DONE).prints(words);
        let row = &place.run(&format!("{solve} --format json")).rows()[0];
        assert_eq!(row["cost"].as_f64(), Some(cost));
        assert_eq!(row["lower_bound"], row["cost"]);
        assert_eq!(
            (&row["length"], &row["cost_kind"]),
            (&2.into(), &kind.into())
        );
        for format in ["text", "csv", "json"] {
            let solved = place.output(&format!("solve '{FAR}' --cost {kind} --format {format}"));
            let checked = place.feed("check --file -", &solved);
            checked.exits(DONE).reports("1 replayed");
        }
    }
    let stored = place.output(&format!("solve '{NEAR}' --cost heavy --format json"));
    let altered = stored.replace("\"cost\":11", "\"cost\":10");
    place.feed("check --file -", &altered).exits(CONTRADICTION);
}

#[test]
fn a_known_value_is_checked_only_against_its_own_kind() {
    let place = Place::new();
    for (kind, right) in [("unit", "2"), ("heavy", "11"), ("inverse", "0.36667")] {
        let file = |value| format!("# cost: {kind}\nboard,expected\n{NEAR},{value}\n");
        for asked in ["unit", "heavy", "inverse"] {
            let batch = format!("batch - --cost {asked}");
            let with_right = place.feed(&batch, &file(right)).exits(DONE);
            let with_wrong = place.feed(&batch, &file("4"));
            if asked == kind {
                with_right.reports("1 checked");
                with_wrong.exits(CONTRADICTION);
            } else {
                with_wrong.exits(DONE).reports("not checked");
            }
        }
    }
    // The results of one kind are boards like any others for the next.
    let heavy = place.output(&format!("solve '{FAR}' --cost heavy --format csv"));
    place
        .feed("batch - --cost heavy", &heavy)
        .reports("1 checked");
    for other in ["batch -", "batch - --cost inverse"] {
        place.feed(other, &heavy).exits(DONE).reports("not checked");
    }
}

#[test]
fn check_and_evaluate_count_in_costs() {
    let place = Place::new();
    let checked = place.run(&format!("check '{NEAR}' UDRD --cost heavy --optimal"));
    checked
        .exits(DONE)
        .prints("at a cost of 15, 4 more than the optimum of 11; wasted: move 1");
    let evaluated = place.feed("evaluate - --cost heavy --format json", FAR);
    let row = &evaluated.exits(DONE).rows()[0];
    let estimates = ["misplaced", "manhattan", "pdb"].map(|name| row[name].clone());
    assert_eq!(estimates, [31, 92, 136]);
}

#[test]
fn a_batch_resumes_only_with_its_own_kind_of_cost() {
    let place = Place::new();
    let boards = |count| place.output(&format!("scramble 3x3 --seed 1 --count {count}"));
    for name in ["out.csv", "out.txt", "out.json"] {
        let batch = format!("batch - --output {name} --resume");
        let inverse = format!("{batch} --cost inverse");
        let limited = place.feed(&format!("{inverse} --node-limit 1"), &boards(2));
        limited.exits(LIMIT);
        let retried = place.feed(&format!("{inverse} --retry-limits"), &boards(5));
        retried.exits(DONE).reports("5 optimal");
        let resumed = place.feed(&inverse, &boards(9)).exits(DONE);
        resumed.reports("5 from the earlier run");
        let saved = place.read(name);
        for other in [batch.clone(), format!("{batch} --cost heavy")] {
            place.feed(&other, &boards(9)).exits(BAD_INPUT);
            assert_eq!(place.read(name), saved);
        }
    }
}

#[test]
fn tables_are_kept_and_checked() {
    let place = Place::new();
    let solve = format!("solve '{FAR}' --cost heavy --heuristic pdb");
    place.output(&solve);
    let [name] = place.list("cache").try_into().unwrap();
    let table = format!("cache/{name}");
    place.run(&format!("pdb verify {table}")).exits(DONE);
    let info = place.run(&format!("pdb info {table}"));
    info.prints("the weights [1, 2, 3, 4, 5, 6, 7, 8]");

    let mut bytes = place.bytes(&table);
    *bytes.last_mut().unwrap() ^= 1;
    place.shell("rm cache/*").exits(DONE);
    place.write(&table, bytes);
    let unbuilt = place.run(&format!("{solve} --no-build"));
    unbuilt.refuses(FAULT, "checksum");
    let rebuilt = place.run(&solve).exits(DONE).reports("rebuilding");
    rebuilt.prints("a cost of 136, optimal");
}

#[test]
fn what_cannot_apply_is_refused_by_name() {
    let place = Place::new();
    for (flags, cause) in [
        ("--metric mtm", "the multi-tile metric cannot be used"),
        ("--algorithm bfs", "the algorithm bfs cannot be used"),
        ("--heuristic linear-conflict", "linear-conflict cannot be"),
        ("--goal top-row", "a tile cost needs a goal that is one"),
        ("--dir run", "a checkpoint cannot be used"),
    ] {
        let refused = place.run(&format!("solve '{FAR}' --cost heavy {flags}"));
        refused.refuses(BAD_INPUT, cause);
    }
    let large = place.output("scramble 6x6 --seed 1 --walk 20");
    let refused = place.feed("solve - --cost inverse", &large);
    refused.refuses(BAD_INPUT, "up to 25 cells");
    let solved = place.feed("solve - --cost heavy", &large);
    solved.exits(DONE).prints(", optimal");
}
