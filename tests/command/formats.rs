//! What users have stored keeps opening. `fixtures/` holds a sample of each version of each format.

use crate::common::{
    DONE, LONG_BOARD, LONG_LENGTH, PUSHED_BOARD, PUSHED_LENGTH, Place, WIDE_BOARD, WIDE_LENGTH,
    WIDE_PARTITION, column,
};

fn fixtures() -> Place {
    fixtures_of("v1")
}

fn fixtures_of(version: &str) -> Place {
    let place = Place::new();
    let repository = env!("CARGO_MANIFEST_DIR");
    let copy = format!("cp -r '{repository}/tests/fixtures/{version}/.' .");
    place.shell(&copy).exits(DONE);
    place
}

fn verify_all(place: &Place, folder: &str) {
    let names = place.list(folder);
    assert!(!names.is_empty());
    for name in names {
        place
            .run(&format!("pdb verify {folder}/{name}"))
            .exits(DONE);
    }
}

#[test]
fn version_1_tables_open_and_equal_a_fresh_search() {
    let place = fixtures();
    verify_all(&place, "tables");
    place
        .run("solve '0 7 2 1/4 3 6 5' --partition halves.txt --tables tables --no-build")
        .exits(DONE)
        .prints("36 moves, optimal");
}

#[test]
fn version_1_checkpoints_resume() {
    let place = fixtures();
    let resumed = place
        .run("distances 2x4 --dir count")
        .exits(DONE)
        .reports("after layer 12");
    assert_eq!(resumed.out, place.output("distances 2x4"));
    place
        .run("pdb build --size 2x4 --partition halves.txt --tables building")
        .exits(DONE)
        .reports("resuming");
    verify_all(&place, "building");
}

#[test]
fn a_version_2_count_resumes() {
    let place = fixtures_of("v2");
    let resumed = place.run("distances 2x4 --dir count").exits(DONE);
    assert_eq!(
        resumed.reports("after layer 20").out,
        place.output("distances 2x4")
    );
}

#[test]
fn what_the_multi_tile_metric_has_stored_opens() {
    verify_all(&fixtures_of("v2"), "tables");
    let place = fixtures();
    let count = "distances 2x4 --metric mtm";
    let resumed = place.run(&format!("{count} --dir count-mtm")).exits(DONE);
    assert_eq!(resumed.reports("after layer 12").out, place.output(count));
    place
        .run("batch boards.txt --metric mtm --output results-mtm.csv --resume")
        .exits(DONE)
        .reports("2 from the earlier run");
}

#[test]
fn what_partial_goals_have_stored_opens() {
    let place = fixtures_of("v3");
    verify_all(&place, "tables");
    let count = "distances 2x4 --goal fringe";
    let resumed = place.run(&format!("{count} --dir count")).exits(DONE);
    assert_eq!(resumed.reports("after layer 12").out, place.output(count));
}

#[test]
fn what_tile_costs_have_stored_opens() {
    verify_all(&fixtures_of("v4"), "tables");
    fixtures()
        .run("batch boards.txt --cost inverse --output results-inverse.csv --resume")
        .exits(DONE)
        .reports("2 from the earlier run");
}

#[test]
fn a_version_1_search_goes_on() {
    let solve = format!("solve '{LONG_BOARD}' --partition 5-5-5 --dir search --format json");
    let resumed = fixtures().run(&solve).exits(DONE).reports("bound 70");
    assert_eq!(resumed.column("length"), [LONG_LENGTH]);
}

#[test]
fn a_version_2_search_goes_on_from_both_ends() {
    let place = fixtures_of("v2");
    place.write("wide.txt", WIDE_PARTITION);
    let solve = format!("solve '{WIDE_BOARD}' --partition wide.txt --dir search --format json");
    let resumed = place.run(&solve).exits(DONE).reports("bound 72");
    assert_eq!(resumed.column("length"), [WIDE_LENGTH]);
}

#[test]
fn a_version_1_multi_tile_search_goes_on() {
    let solve = format!("solve '{PUSHED_BOARD}' --metric mtm --dir search-mtm --format json");
    let resumed = fixtures().run(&solve).exits(DONE).reports("going on from");
    assert_eq!(resumed.column("length"), [PUSHED_LENGTH]);
}

#[test]
fn a_version_1_comparison_goes_on() {
    let place = fixtures();
    let compare = "compare compared.txt --partition halves.txt --format json";
    let resumed = place.run(compare).exits(DONE).reports("1 finished run");
    assert_eq!(resumed.column("solved"), [2]);
}

#[test]
fn version_1_results_replay_and_resume() {
    let place = fixtures();
    for name in ["results.json", "results.csv", "results.txt"] {
        place
            .run(&format!("check --file {name}"))
            .exits(DONE)
            .reports("2 replayed");
        place
            .run(&format!("batch boards.txt --output {name} --resume"))
            .exits(DONE)
            .reports("3 solved")
            .reports("2 from the earlier run");
    }
    assert_eq!(column(&place.read("results.json"), "id"), ["1", "2", "3"]);
}

#[test]
fn a_seed_gives_the_boards_that_it_always_has() {
    let place = fixtures();
    let drawn = place.output("scramble 3x3 --seed 1 --count 3");
    assert_eq!(drawn, place.read("boards.txt"));
    let walked = place.output("scramble 4x5 --seed 2 --count 3 --walk 30..50 --goal spiral");
    assert_eq!(walked, place.read("walks.txt"));
}
