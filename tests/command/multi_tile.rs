//! The multi-tile metric, as users of the command and of the library meet it.

use crate::common::{BAD_INPUT, CONTRADICTION, DONE, FAULT, LIMIT, Place, UNSOLVABLE, column};
use serde_json::json;
use slidetile::{
    Board, Control, ErrorKind, Goal, Heuristic, Instance, Metric, Options, Solver,
    batch::{Batch, Output},
    results::Format,
};

/// It needs 18 pushes, and 25 single-tile moves.
const BOARD: &str = "7 0 4/5 6 2/3 8 1";

#[test]
fn a_solution_is_counted_in_pushes_and_written_in_tiles() {
    let place = Place::new();
    for (board, length) in [(BOARD, 18), ("8 6 7/2 5 4/3 0 1", 20), ("1 2/3 0", 0)] {
        let solve = format!("solve '{board}' --metric mtm");
        let solved = place.run(&format!("{solve} --format json")).exits(DONE);
        let row = &solved.rows()[0];
        assert_eq!(
            json!([row["length"], row["optimal"], row["metric"]]),
            json!([length, true, "mtm"])
        );
        for results in [solved.out, place.output(&solve)] {
            let checked = place.feed("check --file - --optimal --format json", &results);
            let row = &checked.exits(DONE).rows()[0];
            assert_eq!(
                json!([row["length"], row["excess"], row["metric"]]),
                json!([length, 0, "mtm"])
            );
        }
    }
    place
        .run("solve '0 1 2/4 5 3' --metric mtm --steps")
        .prints("Right 2\n")
        .prints("2 multi-tile moves, optimal");
    place.run("solve '2 1/3 0' --metric mtm").exits(UNSOLVABLE);
}

#[test]
fn only_those_who_name_a_metric_get_its_field() {
    let place = Place::new();
    for command in ["solve '1 2/0 3'", "check '1 2/0 3' R", "distances 2x2"] {
        let csv = |flags| place.output(&format!("{command} --format csv {flags}"));
        assert!(!csv("").contains("metric"));
        let named = csv("--metric stm");
        assert!(
            named.contains(",metric\n") && named.ends_with(",stm\n"),
            "{named}"
        );
    }
    assert_eq!(
        place.output("solve '1 2/0 3' --format csv --fields metric"),
        "metric\nstm\n"
    );
}

#[test]
fn what_rests_on_single_tiles_is_refused_by_name() {
    let place = Place::new();
    for (flags, name) in [
        ("--heuristic manhattan", "--heuristic manhattan"),
        ("--algorithm astar", "--algorithm astar"),
        ("--algorithm bfs", "--algorithm bfs"),
        ("--partition 7-8", "--partition"),
        ("--weight 2", "--weight"),
        ("--best-moves", "--best-moves"),
        ("--plan", "--plan"),
    ] {
        let refused = place.run(&format!("solve '{BOARD}' --metric mtm {flags}"));
        refused.refuses(BAD_INPUT, &format!("{name} rests on single-tile moves"));
    }
    assert!(place.list(".").is_empty());
}

#[test]
fn a_larger_board_gets_the_fast_answer_in_pushes() {
    let place = Place::new();
    let board = place.output("scramble 5x5 --seed 1");
    let solve =
        |flags: &str| place.feed(&format!("solve - --effort 1 --format json {flags}"), &board);
    let pushed = solve("--metric mtm").exits(DONE).reports("not proven");
    let row = &pushed.rows()[0];
    assert_eq!(row["moves"], solve("--algorithm fast").rows()[0]["moves"]);
    let moves = row["moves"].as_str().unwrap().as_bytes();
    assert_eq!(row["length"], moves.chunk_by(u8::eq).count());
    assert!(row["optimal"] == false && row["lower_bound"].as_u64() < row["length"].as_u64());
    solve("--metric mtm --all").refuses(BAD_INPUT, "stop at 16 cells");
}

#[test]
fn a_length_is_never_checked_against_the_other_metric() {
    let place = Place::new();
    for (own, other) in [("mtm", "stm"), ("stm", "mtm")] {
        place.output(&format!(
            "distances 2x4 --metric {own} --list 9 list --antipodes far --force"
        ));
        place.output(&format!(
            "batch list --metric {own} --output rows.csv --force"
        ));
        for file in ["list", "far", "rows.csv"] {
            let batch =
                |metric| place.run(&format!("batch {file} --metric {metric} --format json"));
            let alike = batch(own).exits(DONE);
            assert_eq!(alike.column("length"), alike.column("expected"));
            let unlike = batch(other).exits(DONE).reports("are not checked");
            assert!(
                unlike
                    .column("expected")
                    .iter()
                    .all(|expected| expected.is_null())
            );
        }
        place.output(&format!("check --file rows.csv --metric {other}"));
    }
    let wrong = format!("# metric: mtm\nid,board,length\n1,{BOARD},17\n");
    place
        .feed("batch - --metric mtm", &wrong)
        .exits(CONTRADICTION);
    // A longer answer may differ from the optimum by any number, odd or even.
    let either = format!("board,length,metric\n{BOARD},17,mtm\n{BOARD},18,mtm\n");
    place
        .feed("batch - --metric mtm --algorithm fast", &either)
        .exits(DONE);
    let miscounted = "board,moves,length,metric\n0 1 2/4 5 3,RRD,3,mtm\n";
    place
        .feed("check --file -", miscounted)
        .exits(CONTRADICTION)
        .prints("it has 2 multi-tile moves, not 3");
    let other_sense = "board,length,metric\n0 1 2/4 5 3,3,accuracy\n";
    place
        .feed("batch -", other_sense)
        .exits(DONE)
        .reports("1 checked");
}

#[test]
fn a_push_that_leads_no_nearer_is_wasted() {
    let check = "check '0 1 2/4 5 3' RLRRD --metric mtm --optimal --format json";
    let row = &Place::new().run(check).exits(DONE).rows()[0];
    assert_eq!(
        json!([row["length"], row["optimum"], row["wasted"]]),
        json!([4, 2, [1, 2]])
    );
}

#[test]
fn a_batch_resumes_only_in_its_own_metric() {
    let place = Place::new();
    place.write(
        "boards.txt",
        place.output("scramble 3x4 --count 20 --seed 1"),
    );
    for (name, own, other) in [
        ("a.json", "--metric mtm", ""),
        ("b.csv", "--metric mtm", "--metric stm"),
        ("c.txt", "", "--metric mtm"),
    ] {
        let batch = |flags: &str| {
            place.run(&format!(
                "batch boards.txt --all --output {name} --resume {flags}"
            ))
        };
        batch(&format!("{own} --node-limit 30")).exits(LIMIT);
        let before = place.read(name);
        batch(other).refuses(BAD_INPUT, "metric");
        assert_eq!(place.read(name), before);
        batch(&format!("{own} --retry-limits")).exits(DONE);
        batch(own).exits(DONE).reports("20 from the earlier run");
        place.output(&format!("check --file {name}"));
    }
    let unbroken = place.output("batch boards.txt --all --metric mtm --format json");
    assert_eq!(
        column(&place.read("a.json"), "solutions"),
        column(&unbroken, "solutions")
    );
}

#[test]
fn a_count_resumes_only_in_its_own_metric() {
    let place = Place::new();
    for (own, other) in [("mtm", "stm"), ("stm", "mtm")] {
        let count = |metric| format!("distances 2x4 --dir {own} --metric {metric}");
        place.output(&format!("{} --max-depth 9", count(own)));
        let refusal = format!("belongs to a count in the metric {own}");
        place.run(&count(other)).refuses(BAD_INPUT, &refusal);
        let resumed = place.run(&format!("{} --plot {own}.svg", count(own)));
        let unbroken = place.output(&format!("distances 2x4 --metric {own}"));
        assert_eq!(resumed.reports("after layer 9").out, unbroken);
    }
    assert!(place.read("mtm.svg").contains("Multi-tile moves"));
    let plan = place.run("distances 3x5 --metric mtm --plan --format json");
    assert_eq!(plan.column("states"), [653_837_184_000u64]);
}

#[test]
fn the_tables_are_kept_and_checked_like_the_others() {
    let place = Place::new();
    let solve = format!("solve '{BOARD}' --metric mtm");
    let never_build = format!("{solve} --no-build");
    let advice = "pdb build --size 3x3 --goal last --metric mtm";
    place.run(&never_build).refuses(LIMIT, advice);
    place.output(advice);
    place.output(&never_build);

    let table = format!("cache/{}", place.list("cache")[0]);
    let sound = place.bytes(&table);
    place.output(&format!("pdb verify {table}"));
    place
        .run(&format!("pdb info {table}"))
        .prints("in the metric mtm");
    place
        .run(&format!("pdb export {table} table.npy"))
        .refuses(BAD_INPUT, "multi-tile metric");

    let mut flipped = sound.clone();
    flipped[sound.len() - 100] ^= 1;
    place.write(&table, flipped);
    place.run(&never_build).refuses(FAULT, "checksum");
    place
        .run(&solve)
        .exits(DONE)
        .reports("rebuilding")
        .prints("18 multi-tile");
    assert_eq!(place.bytes(&table), sound);

    place.output(&format!("pdb pack {table}"));
    std::fs::remove_file(place.path(&table)).unwrap();
    place.run(&never_build).exits(DONE).prints("18 multi-tile");
}

#[test]
fn the_library_solves_and_estimates_in_pushes() -> slidetile::Result<()> {
    let mut options = Options::default();
    options.metric = Metric::MultiTile;
    let solver = Solver::new(options)?;
    let control = Control::new();
    let board: Board = BOARD.parse()?;
    let goal = Goal::Last.board(board.size())?;
    assert_eq!(solver.solve(&board, &goal, &control)?.length(), Some(18));
    let estimate = |heuristic| solver.estimate(&board, &goal, heuristic, &control);
    assert!((1..=18).contains(&estimate(Heuristic::Pdb)?));

    let instances = [Ok(Instance::new("1", board.clone(), goal.clone()))];
    let unlabelled = Output::stream(Vec::new(), Format::Csv);
    for refusal in [
        estimate(Heuristic::Manhattan).err(),
        solver.parts(&board, &goal, &control).err(),
        solver.boards_at(&goal, 3, 1, 1, &control).err(),
        Batch::new(&solver)
            .run(instances, unlabelled, &control)
            .err(),
    ] {
        assert_eq!(refusal.map(|error| error.kind()), Some(ErrorKind::Input));
    }
    Ok(())
}
