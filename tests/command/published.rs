//! Published instances and distance tables. They are other people's and not part of this
//! repository, so these tests run only on request, with `SLIDETILE_DATA` naming their folder:
//!
//! ```sh
//! SLIDETILE_DATA=/path/to/data cargo test --test command -- --ignored published
//! ```

use crate::common::{DONE, HARD_BOARD, Place};
use std::path::Path;

/// A file's lines, less its comments.
fn data(name: &str) -> Vec<String> {
    let folder = std::env::var("SLIDETILE_DATA").expect("SLIDETILE_DATA names a folder");
    let text = std::fs::read_to_string(Path::new(&folder).join(name)).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(String::from).collect()
}

/// Solves boards that carry their published lengths, replays the solutions, and adds up their
/// lengths.
fn solve(place: &Place, boards: &[String], flags: &str) -> u64 {
    let line = format!("batch - --goal first --format json {flags}");
    let ran = place.feed(&line, &boards.join("\n")).exits(DONE);
    let lengths = ran.column("length");
    assert_eq!(lengths, ran.column("expected"));
    assert_eq!(ran.column("optimal"), vec![true; boards.len()]);
    place
        .feed("check --file -", &ran.out)
        .exits(DONE)
        .reports(&format!("{} replayed", boards.len()));
    lengths.iter().filter_map(|length| length.as_u64()).sum()
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_15_puzzle() {
    let place = Place::new();
    assert_eq!(solve(&place, &data("korf100.txt"), ""), 5305);
    let antipodes = data("antipodes80.txt");
    assert_eq!(solve(&place, &antipodes, "--no-build"), 17 * 80);
    let tables = place.run("pdb list --format json");
    assert_eq!(tables.column("entries"), [139_849_920u64, 1_425_191_040]);
    assert_eq!(tables.column("deepest"), [34, 38]);
    place
        .run(&format!("solve '{HARD_BOARD}' --no-build"))
        .exits(DONE)
        .prints("72 moves, optimal");

    // In so little memory, the build works through files.
    place.output("pdb build --memory 128M --tables small");
    place.shell("diff -r cache small").exits(DONE);

    for home in 0..16 {
        let mut tiles: Vec<String> = (1..16).map(|tile| tile.to_string()).collect();
        tiles.insert(home, "0".into());
        let goal = tiles.join(" ");
        let boards = place.output(&format!(
            "scramble 4 --count 3 --seed {home} --goal '{goal}'"
        ));
        let with_small_tables = place.feed("batch - --partition 6-6-3 --format csv", &boards);
        place
            .feed(
                "batch - --partition 7-8",
                &with_small_tables.exits(DONE).out,
            )
            .exits(DONE)
            .reports("3 checked");
    }
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_15_puzzle_with_heavy_tiles() {
    let place = Place::new();
    let boards = format!("# cost: heavy\n{}", data("korf100-heavy.txt").join("\n"));
    let ran = place.feed("batch - --goal first --cost heavy --format json", &boards);
    let ran = ran.exits(DONE).reports("100 optimal; costs sum to 40416");
    assert_eq!(ran.column("cost"), ran.column("expected"));
    let checked = place.feed("check --file -", &ran.out);
    checked.exits(DONE).reports("100 replayed");
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_24_puzzle() {
    let easiest = &data("korf-felner-easy10.txt")[..3];
    let total = solve(&Place::new(), easiest, "--algorithm idastar");
    assert_eq!(total, 96 + 82 + 93);
}

/// In the form of the published tables.
fn layers(size: &str, flags: &str) -> Vec<String> {
    let csv = Place::new().output(&format!("distances {size} --format csv {flags}"));
    let rows = csv.lines().skip(1);
    rows.map(|row| row.trim_end_matches(",mtm").replace(',', " "))
        .collect()
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_distance_tables() {
    let published = |size| data(&format!("distances/{size}.txt"));
    for size in ["2x2", "2x3", "2x4", "3x3", "3x4"] {
        assert_eq!(layers(size, ""), published(size), "{size}");
    }
    for (size, depth) in [
        ("2x7", 34),
        ("2x8", 32),
        ("3x5", 24),
        ("4x4", 24),
        ("5x5", 20),
    ] {
        let found = layers(size, &format!("--max-depth {depth}"));
        assert_eq!(found, published(size)[..=depth], "{size}");
    }
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_smallest_table_of_a_partial_goal() {
    assert_eq!(
        layers("6x5", "--goal top-row"),
        data("partial-goals/6x5-row.txt")
    );
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_multi_tile_distance_tables() {
    let published = |size| data(&format!("multi-tile/{size}.txt"));
    for size in ["2x3", "2x4", "3x3", "3x4"] {
        assert_eq!(layers(size, "--metric mtm"), published(size), "{size}");
    }
    for (size, depth, flags) in [
        ("2x7", 20, "--dir run"),
        ("3x5", 14, "--dir run"),
        ("4x4", 14, ""),
    ] {
        let found = layers(size, &format!("--metric mtm --max-depth {depth} {flags}"));
        assert_eq!(found, published(size)[..=depth], "{size}");
    }
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn a_multi_tile_antipode_of_the_15_puzzle() {
    let first = &data("multi-tile/antipodes43.txt")[0];
    Place::new()
        .feed("batch - --metric mtm", &format!("# metric: mtm\n{first}"))
        .exits(DONE)
        .reports("(1 optimal; lengths sum to 43), 1 checked");
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn fast_comes_near_the_best_known_lengths() {
    /// The most that a mean may be above the published one.
    const MARGIN: f64 = 1.08;

    let place = Place::new();
    for (name, goal, published) in [
        ("korf-felner50.txt", "first", 100.78),
        ("deepcubea-6x6.txt", "last", 127.84),
        ("deepcubea-7x7.txt", "last", 249.9),
    ] {
        let line = format!("batch - --goal {goal} --algorithm fast --effort 4 --format json");
        let ran = place.feed(&line, &data(name).join("\n")).exits(DONE);
        place.feed("check --file -", &ran.out).exits(DONE);
        let lengths = ran.column("length");
        let sum: f64 = lengths.iter().filter_map(|length| length.as_f64()).sum();
        let mean = sum / lengths.len() as f64;
        assert!(mean <= MARGIN * published, "{name}: {mean}");
    }
}
