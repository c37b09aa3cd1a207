//! What users have stored keeps opening. `fixtures/` holds a sample of each version of each format.

mod common;

use common::{Place, column, rows};

fn fixtures() -> Place {
    let place = Place::new();
    place
        .shell(&format!(
            "cp -r '{}/tests/fixtures/v1/.' .",
            env!("CARGO_MANIFEST_DIR")
        ))
        .exits(0);
    place
}

#[test]
fn version_1_tables_open_and_equal_a_fresh_search() {
    let place = fixtures();
    for name in place.list("tables") {
        place.run(&format!("pdb verify tables/{name}")).exits(0);
    }
    place
        .run("solve '0 7 2 1/4 3 6 5' --partition halves.txt --tables tables --no-build")
        .exits(0)
        .says("36 moves, optimal");
}

#[test]
fn version_1_checkpoints_resume() {
    let place = fixtures();
    assert_eq!(
        place
            .run("distances 2x4 --dir count")
            .exits(0)
            .says("after layer 12")
            .out,
        place.run("distances 2x4").out
    );
    place
        .run("pdb build --size 2x4 --partition halves.txt --tables building")
        .exits(0)
        .says("resuming");
    place
        .list("building")
        .iter()
        .for_each(|name| drop(place.run(&format!("pdb verify building/{name}")).exits(0)));
}

#[test]
fn version_1_results_replay_and_resume() {
    let place = fixtures();
    for name in ["results.json", "results.csv", "results.txt"] {
        place
            .run(&format!("check --file {name}"))
            .exits(0)
            .says("2 replayed");
        place
            .run(&format!("batch boards.txt --output {name} --resume"))
            .exits(0)
            .says("3 solved")
            .says("2 from the earlier run");
    }
    assert_eq!(
        column(&rows(&place.read("results.json")), "id"),
        ["1", "2", "3"]
    );
}

#[test]
fn a_seed_gives_the_boards_that_it_always_has() {
    let place = fixtures();
    assert_eq!(
        place.run("scramble 3x3 --seed 1 --count 3").out,
        place.read("boards.txt")
    );
    assert_eq!(
        place
            .run("scramble 4x5 --seed 2 --count 3 --walk 30..50 --goal spiral")
            .out,
        place.read("walks.txt")
    );
}
