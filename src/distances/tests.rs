use super::*;
use crate::{
    control::Control,
    error::{Detail, ErrorKind, Result},
    puzzle::Board,
    truth::{distances_within, goal_with_home, last, layers, size},
};
use std::{collections::HashSet, ops::Range};

fn count(goal: &Board, max_depth: Option<usize>, memory: Option<u64>) -> Result<Distribution> {
    let options = DistanceOptions {
        max_depth,
        memory,
        ..DistanceOptions::default()
    };
    distances(goal, &options, &Control::new())
}

fn equals_a_plain_search(board: &str, homes: Range<usize>) {
    for home in homes {
        let goal = goal_with_home(size(board), home);
        let truth = distances_within(&goal, usize::MAX);
        let found = count(&goal, None, None).unwrap();
        assert_eq!(found.layers, layers(&truth), "{goal}");

        let radius = found.radius().unwrap();
        let antipodes: HashSet<&Board> = found.antipodes.iter().collect();
        assert_eq!(antipodes.len() as u64, found.layers[radius]);
        assert!(antipodes.iter().all(|&board| truth[board] == radius));

        let sparse = count(&goal, Some(100), None).unwrap();
        assert!(sparse.complete);
        assert_eq!(sparse.layers, found.layers);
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
    let layers_from = |board: &str, home: usize| {
        let goal = goal_with_home(size(board), home);
        count(&goal, None, None).unwrap().layers
    };
    for row in 0..2 {
        for column in 0..5 {
            let expected = layers_from("2x5", usize::min(column, 4 - column));
            assert_eq!(layers_from("2x5", 5 * row + column), expected);
            assert_eq!(layers_from("5x2", 2 * column + row), expected);
        }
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
        let found = count(&goal, Some(depth), None).unwrap();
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
    let refusal = count(&last("4x4"), None, Some(1 << 30)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    let message = refusal.to_string();
    assert!(
        message.contains("10,461,394,944,000 states in 1.3 TB"),
        "{message}"
    );
    assert!(matches!(
        refusal.detail(),
        Detail::CountNeedsMemory {
            through_files: false,
            ..
        }
    ));

    let refusal = count(&last("5x5"), None, None).unwrap_err();
    assert!(matches!(
        refusal.detail(),
        Detail::TooManyStates { exponent: 25, .. }
    ));
    let refusal = count(&last("4x4"), Some(30), Some(1 << 20)).unwrap_err();
    assert!(matches!(refusal.detail(), Detail::LayerNeedsMemory { .. }));
}
