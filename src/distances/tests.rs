use super::*;
use crate::{
    control::Control,
    error::{Detail, Error, ErrorKind, Result},
    puzzle::{Board, Metric},
    truth::{distances_in, distances_within, goal_with_home, last, layers, size},
};
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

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

/// Every board that is listed, with its distance.
fn listed(goal: &Board, max_depth: Option<usize>, threads: usize) -> Vec<(Board, usize)> {
    let options = DistanceOptions {
        max_depth,
        threads: Some(threads),
        ..DistanceOptions::default()
    };
    let mut boards = Vec::new();
    let collect = |depth, board: &Board| {
        boards.push((board.clone(), depth));
        Ok(())
    };
    list_states(goal, 0..=usize::MAX, &options, &Control::new(), collect).unwrap();
    boards
}

fn lists_what_a_plain_search_finds(goal: &Board, max_depth: Option<usize>) {
    let truth = distances_within(goal, max_depth.unwrap_or(usize::MAX));
    let found = listed(goal, max_depth, 1);
    assert_eq!(found, listed(goal, max_depth, 3));
    assert_eq!(found.len(), truth.len());
    assert!(found.is_sorted_by_key(|(_, depth)| depth));
    assert!(HashMap::from_iter(found) == truth, "{goal}");
}

#[test]
fn whole_counts_list_every_board_once_at_its_distance() {
    for board in ["2x2", "2x3", "3x2", "2x4"] {
        for home in 0..size(board).cells() {
            lists_what_a_plain_search_finds(&goal_with_home(size(board), home), None);
        }
    }
    lists_what_a_plain_search_finds(&"8 1 3/4 0 2/7 6 5".parse().unwrap(), None);
}

#[test]
fn sparse_counts_list_even_the_layer_that_they_do_not_keep() {
    lists_what_a_plain_search_finds(&"8 1 3/4 0 2/7 6 5".parse().unwrap(), Some(9));
    for (board, home, depth) in [("4x4", 5, 15), ("5x5", 12, 8), ("6x7", 14, 8)] {
        lists_what_a_plain_search_finds(&goal_with_home(size(board), home), Some(depth));
    }
}

fn pushes_equal_a_plain_search(goal: &Board, max_depth: Option<usize>) {
    let options = DistanceOptions {
        max_depth,
        metric: Metric::MultiTile,
        ..DistanceOptions::default()
    };
    let mut boards = HashMap::new();
    let collect = |depth, board: &Board| {
        assert_eq!(boards.insert(board.clone(), depth), None);
        Ok(())
    };
    let found = list_states(goal, 0..=usize::MAX, &options, &Control::new(), collect).unwrap();
    let truth = distances_in(Metric::MultiTile, goal, max_depth.unwrap_or(usize::MAX));
    assert!(boards == truth, "{goal}");
    assert_eq!(found.layers, layers(&truth));
    assert_eq!(distances(goal, &options, &Control::new()).unwrap(), found);
    if max_depth.is_none() {
        let radius = found.radius().unwrap();
        assert_eq!(found.antipodes.len() as u64, found.layers[radius]);
        assert!(found.antipodes.iter().all(|board| truth[board] == radius));
    }
}

#[test]
fn multi_tile_counts_equal_a_plain_search_from_every_home() {
    for board in ["2x2", "2x3", "3x2", "2x4", "4x2", "3x3"] {
        for home in 0..size(board).cells() {
            let goal = goal_with_home(size(board), home);
            pushes_equal_a_plain_search(&goal, None);
            if home < 2 {
                pushes_equal_a_plain_search(&goal, Some(100));
            }
        }
    }
}

#[test]
fn sparse_multi_tile_layers_equal_a_plain_search_up_to_25_cells() {
    for (board, home, depth) in [("4x4", 5, 10), ("2x8", 3, 9), ("5x5", 12, 7), ("8x3", 0, 7)] {
        pushes_equal_a_plain_search(&goal_with_home(size(board), home), Some(depth));
    }
    let options = DistanceOptions {
        max_depth: Some(3),
        metric: Metric::MultiTile,
        ..DistanceOptions::default()
    };
    let refusal = distances(last("6x6"), &options, &Control::new()).unwrap_err();
    assert!(matches!(refusal.detail(), Detail::TooLargeForMetric { .. }));
}

#[test]
fn a_visitors_error_ends_the_count_and_a_list_past_the_last_layer_is_refused() {
    let list = |depth, max_depth| {
        let options = DistanceOptions {
            max_depth,
            ..DistanceOptions::default()
        };
        let refuse = |_, _: &Board| Err(Error::input("enough"));
        let listed = list_states(
            last("2x4"),
            depth..=depth,
            &options,
            &Control::new(),
            refuse,
        );
        listed.map_err(|error| error.to_string())
    };
    assert_eq!(list(5, None), Err("enough".into()));
    assert_eq!(list(5, Some(5)), Err("enough".into()));
    assert!(
        list(6, Some(5))
            .unwrap_err()
            .contains("stops after layer 5")
    );
    assert_eq!(list(37, None).unwrap().radius(), Some(36));
}

#[test]
fn a_plan_refuses_only_what_cannot_fit_and_needs_more_disk_and_time_with_less_memory() {
    let plan = |megabytes: u64, dir: Option<&str>| {
        let options = DistanceOptions {
            memory: Some(megabytes << 20),
            dir: dir.map(Into::into),
            threads: Some(2),
            ..DistanceOptions::default()
        };
        DistancePlan::new(last("2x7"), &options).unwrap()
    };
    // The 2x7 takes 1.36 GB in memory.
    assert!(plan(1350, None).check().is_ok());
    assert!(plan(700, None).check().is_err());
    assert_eq!(plan(2048, Some("run")).method, DistanceMethod::Memory);
    assert_eq!(plan(1024, Some("run")).method, DistanceMethod::Disk);

    let expected = [2048, 1024, 512, 128].map(|megabytes| {
        let plan = plan(megabytes, Some("run"));
        let expected = plan.expected.unwrap();
        assert!(expected.memory <= plan.memory && plan.memory <= plan.allowed);
        assert!(expected.peak_disk <= plan.peak_disk && expected.written <= plan.written);
        (expected.written, expected.time)
    });
    assert!(expected.is_sorted_by(|one, next| one.0 < next.0 && one.1 < next.1));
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
