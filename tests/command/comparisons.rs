//! Comparisons of partitions: resuming, repeating, and the named partitions against their papers.

use crate::common::{BAD_INPUT, DONE, Place, Ran, WEAK_PARTITION, signal, wait_until};
use rustix::process::Signal;

const UNFINISHED: &str = "comparison/unfinished.jsonl";

#[test]
fn a_killed_comparison_resumes_and_its_report_can_be_repeated() {
    let place = Place::new();
    place.write("boards", place.output("scramble 4x4 --count 12 --seed 1"));
    place.write("weak one", WEAK_PARTITION);
    let flags = "--partition 6-6-3 --partition 'weak one' --format json";
    let compare = format!("compare boards {flags} --node-limit 30000000");
    let killed = place.start(&compare);
    wait_until(|| place.read(UNFINISHED).lines().count() > 2);
    signal(killed.id(), Signal::KILL);
    Ran::of(killed);

    let saved = place.read(UNFINISHED);
    let other = place.run(&format!("compare boards {flags} --node-limit 5"));
    other.refuses(BAD_INPUT, "runs of another comparison");
    assert_eq!(place.read(UNFINISHED), saved);
    place.write(UNFINISHED, saved + "{\"version\":1,\"ke");
    let resumed = place.run(&compare).exits(DONE).reports("going on from");
    assert!(!place.path(UNFINISHED).exists());

    let report = place.read("comparison/report.html");
    assert!(
        report.contains("6-6-3 generated the fewest nodes")
            && report.contains("of 12 with weak one")
    );
    let command = report
        .split("<pre>slidetile")
        .nth(1)
        .unwrap()
        .split('<')
        .next()
        .unwrap();
    let repeated = place.shell(&format!(
        "$0 {} --format json",
        command.replace("&#39;", "'")
    ));
    assert_eq!(
        repeated.exits(DONE).column("mean_generated"),
        resumed.column("mean_generated")
    );
}

/// Felner, Korf and Hanan (2004) give the mean estimates of their partitions on random boards.
#[test]
fn the_named_partitions_of_the_4x4_are_as_strong_as_their_paper_s() {
    let place = Place::new();
    place.write(
        "boards",
        place.output("scramble 4x4 --goal first --count 5000 --seed 1"),
    );
    for (partition, published) in [("5-5-5", 41.56), ("6-6-3", 42.92), ("7-8", 45.63)] {
        let ran = place.run(&format!(
            "evaluate boards --heuristic pdb --partition {partition} --format json"
        ));
        let estimates = ran.exits(DONE).column("pdb");
        let sum: f64 = estimates.iter().filter_map(|value| value.as_f64()).sum();
        assert!(
            sum / estimates.len() as f64 >= published,
            "{partition}: {sum}"
        );
    }
}
