use super::*;
use crate::truth::{distances_within, goal_with_home, last, layers, size};

fn count(goal: &Board, change: impl FnOnce(&mut DistanceOptions)) -> Result<Distribution> {
    let mut options = DistanceOptions::default();
    change(&mut options);
    distances(goal, &options, &Control::new())
}

fn equals_a_plain_search(board: &str, homes: impl Iterator<Item = usize>) {
    for goal in homes.map(|home| goal_with_home(size(board), home)) {
        let (truth, found) = (
            distances_within(&goal, usize::MAX),
            count(&goal, |_| {}).unwrap(),
        );
        assert_eq!(found.layers, layers(&truth), "{goal}");
        assert_eq!(
            found
                .antipodes
                .iter()
                .collect::<std::collections::HashSet<_>>()
                .len() as u64,
            found.layers[found.layers.len() - 1]
        );
        assert!(
            found
                .antipodes
                .iter()
                .all(|board| Some(truth[board]) == found.radius())
        );
        let sparse = count(&goal, |options| options.max_depth = Some(100)).unwrap();
        assert!(sparse.complete && sparse.layers == found.layers);
    }
}

#[test]
fn every_small_rectangle_equals_a_plain_search_from_every_home() {
    for board in ["2x2", "2x3", "3x2", "2x4", "4x2", "3x3"] {
        equals_a_plain_search(board, 0..size(board).cells());
    }
}

/// The plain search runs from one home of each kind, and the others are its reflections.
#[test]
fn ten_cells_equal_a_plain_search_from_every_home() {
    equals_a_plain_search("2x5", 0..3);
    let of = |board: &str, home: usize| {
        count(&goal_with_home(size(board), home), |_| {})
            .unwrap()
            .layers
    };
    for (row, column) in (0..10).map(|home| (home / 5, home % 5)) {
        let expected = of("2x5", usize::min(column, 4 - column));
        assert!(of("2x5", 5 * row + column) == expected && of("5x2", 2 * column + row) == expected);
    }
}

#[test]
fn sparse_layers_of_large_boards_equal_a_plain_search() {
    for (board, home, depth) in [
        ("4x4", 5, 13),
        ("2x8", 3, 17),
        ("5x5", 12, 11),
        ("2x12", 0, 18),
        ("6x6", 14, 11),
        ("2x20", 9, 16),
        ("9x3", 0, 13),
    ] {
        let goal = goal_with_home(size(board), home);
        let found = count(&goal, |options| options.max_depth = Some(depth)).unwrap();
        assert_eq!(
            found.layers,
            layers(&distances_within(&goal, depth)),
            "{board}"
        );
        assert_eq!((found.radius(), found.mean()), (None, None));
    }
}

#[test]
fn counts_that_cannot_fit_are_refused_with_figures() {
    let refusal = count(&last("4x4"), |options| options.memory = Some(1 << 30)).unwrap_err();
    assert_eq!(refusal.kind(), crate::ErrorKind::Limit);
    assert!(
        refusal
            .to_string()
            .contains("10,461,394,944,000 states in 1.3 TB"),
        "{refusal}"
    );
    assert!(
        count(&last("5x5"), |_| {})
            .unwrap_err()
            .to_string()
            .contains("--max-depth")
    );
    let sparse = count(&last("4x4"), |options| {
        (options.max_depth, options.memory) = (Some(30), Some(1 << 20))
    });
    assert!(sparse.unwrap_err().to_string().contains("does not fit"));
}
