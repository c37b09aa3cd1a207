//! Comparisons on a file: resuming, repeating, and the named partitions against their papers.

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

#[test]
fn heuristics_algorithms_and_weights_are_compared_on_a_file() {
    let place = Place::new();
    let boards = place.output("scramble 3x3 --count 9 --seed 1 --distance 24");
    place.write("boards", boards);
    let flags = "--heuristic manhattan,pdb --algorithm astar,idastar --weight 1,3";
    let ran = place.run(&format!("compare boards {flags} --format json"));
    let summary = ran.exits(DONE).rows();
    assert_eq!(summary.len(), 8);
    for row in summary {
        let name = |field: &str| row[field].as_str().unwrap();
        let alone = place.run(&format!(
            "batch boards --heuristic {} --algorithm {} --weight {} --threads 1 --format json",
            name("heuristic"),
            name("algorithm"),
            row["weight"]
        ));
        let rows = alone.exits(DONE).rows();
        let mean = |field: &str| {
            let values = rows.iter().filter_map(|row| row[field].as_f64());
            values.sum::<f64>() / rows.len() as f64
        };
        assert_eq!(row["mean_generated"], mean("generated").round() as u64);
        assert!((row["mean_length"].as_f64().unwrap() - mean("length")).abs() < 0.01);
        assert!(row["weight"] != 1.0 || mean("length") == 24.0);
    }
    assert!(place.read("comparison/lengths.svg").contains("w=3"));
    let report = place.read("comparison/report.html");
    assert!(report.contains("manhattan idastar w=3") && report.contains("--weight=1,3"));
    let refused = place.run("compare boards --heuristic manhattan --weight 0.5 --out other");
    refused.refuses(BAD_INPUT, "weight");
}
