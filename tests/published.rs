//! Published instances and distance tables. They are other people's and not part of this repository, so these tests
//! run only on request, with `SLIDETILE_DATA` naming their folder:
//!
//! ```sh
//! SLIDETILE_DATA=/path/to/data cargo test --test published -- --ignored
//! ```

mod common;

use common::{Place, column};

fn data(name: &str) -> String {
    let folder =
        std::env::var("SLIDETILE_DATA").expect("SLIDETILE_DATA names the folder of published data");
    std::fs::read_to_string(std::path::Path::new(&folder).join(name)).unwrap()
}

/// Solves boards that carry their published lengths, replays the solutions, and returns their total length.
fn solve(place: &Place, boards: &str, flags: &str) -> u64 {
    let ran = place
        .feed(
            &format!("batch - --goal first --format json {flags}"),
            boards,
        )
        .exits(0);
    let rows = ran.rows();
    assert!(
        column(&rows, "length") == column(&rows, "expected")
            && rows.iter().all(|row| row["optimal"] == true)
    );
    place
        .feed("check --file -", &ran.out)
        .exits(0)
        .says(&format!("{} replayed", rows.len()));
    rows.iter().filter_map(|row| row["length"].as_u64()).sum()
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_15_puzzle() {
    let place = Place::new();
    assert_eq!(solve(&place, &data("korf100.txt"), ""), 5305);
    assert_eq!(
        solve(&place, &data("antipodes80.txt"), "--no-build"),
        17 * 80
    );
    let tables = place.run("pdb list --format json").rows();
    assert_eq!(column(&tables, "entries"), [139_849_920u64, 1_425_191_040]);
    assert_eq!(column(&tables, "deepest"), [34, 38]);
    place
        .run("solve '1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0' --no-build")
        .exits(0)
        .says("72 moves, optimal");
    place.run("pdb build --memory 128M --tables small").exits(0);
    place.shell("diff -r cache small").exits(0);
    for home in 0..16 {
        let mut goal: Vec<String> = (1..16).map(|tile| tile.to_string()).collect();
        goal.insert(home, "0".into());
        let boards = place
            .run(&format!(
                "scramble 4 --count 3 --seed {home} --goal '{}'",
                goal.join(" ")
            ))
            .out;
        let small = place
            .feed("batch - --partition 6-6-3 --format csv", &boards)
            .exits(0)
            .out;
        place
            .feed("batch - --partition 7-8", &small)
            .exits(0)
            .says("3 checked");
    }
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_24_puzzle() {
    let easiest: Vec<String> = data("korf-felner-easy10.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .take(3)
        .map(String::from)
        .collect();
    assert_eq!(
        solve(&Place::new(), &easiest.join("\n"), "--algorithm idastar"),
        96 + 82 + 93
    );
}

#[test]
#[ignore = "needs SLIDETILE_DATA"]
fn the_distance_tables() {
    let whole = ["2x2", "2x3", "2x4", "3x3", "3x4"].map(|size| (size, None));
    for (size, depth) in whole.into_iter().chain(
        [
            ("2x7", 34),
            ("2x8", 32),
            ("3x5", 24),
            ("4x4", 24),
            ("5x5", 20),
        ]
        .map(|(size, depth)| (size, Some(depth))),
    ) {
        let flag = depth.map_or(String::new(), |depth| format!("--max-depth {depth}"));
        let found = Place::new()
            .run(&format!("distances {size} --format csv {flag}"))
            .exits(0)
            .out
            .replace(',', " ");
        let published = data(&format!("distances/{size}.txt"));
        let published = published
            .lines()
            .filter(|line| !line.starts_with('#'))
            .take(depth.map_or(usize::MAX, |depth| depth + 1));
        assert_eq!(
            found.lines().skip(1).collect::<Vec<_>>(),
            published.collect::<Vec<_>>(),
            "{size}"
        );
    }
}
