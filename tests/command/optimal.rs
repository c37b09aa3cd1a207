//! Proofs above 16 cells: `--optimal`, what `auto` proves, and what a stopped search still gives.

use crate::common::{
    DONE, HARD_BOARD, LIMIT, Place, Ran, WIDE_BOARD, WIDE_LENGTH, WIDE_PARTITION, signal,
    wait_until,
};
use rustix::process::Signal;
use serde_json::Value;

/// With the weak tables, its proof takes some seconds.
const SLOW_BOARD: &str = "12 16 11 10 2 6/8 13 3 7 15 5/17 9 14 4 1 0";
const SLOW_LENGTH: u64 = 78;
const SEARCHES: &str = "cache/searches";

fn place() -> Place {
    let place = Place::new();
    place.write("wide.txt", WIDE_PARTITION);
    place
}

/// The only row, once `check` has replayed its solution.
fn replayed(place: &Place, ran: &Ran) -> Value {
    place.write("row.json", &ran.out);
    place.run("check --file row.json").reports("1 replayed");
    let [row] = ran.rows().try_into().unwrap();
    row
}

#[test]
fn both_ends_list_the_solutions_of_one_end_and_are_forecast() {
    let place = place();
    let solve = format!("solve '{WIDE_BOARD}' --format json");
    let one_end = place.run(&format!("{solve} --all")).exits(DONE);
    let weak = format!("{solve} --partition wide.txt");
    let both_ends = place.run(&format!("{weak} --all --dir run")).exits(DONE);
    assert!(place.read("run/manifest").contains("threshold"));
    assert_eq!(both_ends.column("solutions"), one_end.column("solutions"));

    let plan = place
        .run(&format!("{weak} --all --plan"))
        .exits(DONE)
        .rows();
    let forecast = plan
        .iter()
        .find(|line| line["bound"] == WIDE_LENGTH)
        .unwrap();
    let row = replayed(&place, &both_ends);
    let last = row["iterations"].as_array().unwrap().last().unwrap();
    let ratio = forecast["nodes"].as_f64().unwrap() / last["generated"].as_f64().unwrap();
    assert!((0.5..2.0).contains(&ratio), "{forecast} {last}");
}

#[test]
fn the_same_command_goes_on_after_a_stop_and_leaves_nothing_behind() {
    for command in [format!("solve '{SLOW_BOARD}'"), "batch boards.txt".into()] {
        let place = place();
        place.write("boards.txt", SLOW_BOARD);
        let line = format!("{command} --optimal --format json");
        let limited = place.run(&format!(
            "{line} --partition wide.txt --node-limit 40000000"
        ));
        let row = replayed(&place, &limited.exits(LIMIT));
        assert_eq!(row["optimal"], false);
        assert_eq!(place.list(SEARCHES).len(), 1);

        let resumed = place.run(&line).exits(DONE).reports("going on from");
        let row = replayed(&place, &resumed);
        assert_eq!(
            (&row["length"], &row["optimal"]),
            (&SLOW_LENGTH.into(), &true.into())
        );
        assert!(place.list(SEARCHES).is_empty());
    }
}

#[test]
fn ctrl_c_gives_the_best_solution_beside_the_bound() {
    let place = place();
    place.write("rows.txt", "0aaabb\nbcccdd\ndeeeff\n");
    let flags = "--optimal --partition rows.txt --threads 1 --time-limit 600 --format json";
    let search = place.start(&format!("solve '{SLOW_BOARD}' {flags}"));
    wait_until(|| !place.list(SEARCHES).is_empty());
    signal(search.id(), Signal::INT);
    let row = replayed(&place, &Ran::of(search).exits(130));
    assert!(row["lower_bound"].as_u64() <= Some(SLOW_LENGTH));
    assert!(row["length"].as_u64() >= Some(SLOW_LENGTH));
    assert_eq!(row["status"], "limit");
}

#[test]
fn every_optimal_search_has_a_solution_at_its_limit() {
    let place = place();
    for flags in [
        "--heuristic manhattan",
        "--algorithm astar --heuristic manhattan",
        "--algorithm bfs",
        "--partition 5-5-5",
        "--partition 5-5-5 --all",
        "--partition 5-5-5 --best-moves",
    ] {
        let solve = format!("solve '{HARD_BOARD}' {flags} --node-limit 10000 --format json");
        let row = replayed(&place, &place.run(&solve).exits(LIMIT));
        assert_eq!(row["optimal"], false, "{flags}");
    }
}

#[test]
fn auto_proves_a_random_3x6_and_otherwise_names_the_flag() {
    let place = place();
    let proven = place.run(&format!("solve '{SLOW_BOARD}'")).exits(DONE);
    proven.prints(&format!("{SLOW_LENGTH} moves, optimal"));
    let large = place.output("scramble 6x6 --seed 3");
    let unproven = place.feed("solve - --effort 1", &large).exits(DONE);
    unproven.prints("not proven optimal").reports("--optimal");
}

#[test]
fn a_proof_that_is_out_of_reach_is_given_up_at_once_with_a_solution() {
    let place = place();
    let large = place.output("scramble 6x6 --seed 3");
    let ran = place.feed("solve - --optimal --format json", &large);
    replayed(&place, &ran.exits(LIMIT).prints("a proof is out of reach"));
}

#[test]
fn a_plan_ends_at_the_best_known_length() {
    let place = place();
    let plan = place.run(&format!("solve '{WIDE_BOARD}' --plan --format json"));
    let bounds = plan.exits(DONE).column("bound");
    assert_eq!(bounds.last().unwrap(), WIDE_LENGTH);
}
