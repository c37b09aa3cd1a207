use super::*;
use crate::{
    control::Control,
    pdb::{Building, Partition, Shelf},
    puzzle::{Board, Scrambler},
    truth::{distances_within, goal_with_home, last, size},
};

fn views(partition: &Partition, goal: &Board) -> Vec<View> {
    let shelf = Shelf::new(None, 2, u64::MAX);
    let view = |placed: Vec<crate::pdb::Placed>| {
        let patterns: Vec<_> = placed.iter().map(|placed| placed.pattern).collect();
        View::new(
            goal.size(),
            placed.into_iter().zip(
                shelf
                    .get(&patterns, Building::Requested, "", &Control::new())
                    .unwrap(),
            ),
        )
    };
    partition
        .fit(goal.size(), goal.blank().index(), true)
        .unwrap()
        .into_iter()
        .map(view)
        .collect()
}

fn value<E: Estimator>(estimator: &E, position: &Position) -> usize {
    E::value(estimator.start(position).unwrap()) as usize
}

#[test]
fn no_heuristic_exceeds_the_true_distance() {
    let cases = [
        ("3x3", 8, "0aa/aab/bbb\n\n0ab/aab/abb\n\n0aa/bcc/bbc"),
        ("3x3", 4, "aaa/a0b/bbb"),
        ("2x4", 7, "0aab/aabb\n\n0aaa/bbbb"),
    ];
    for (board, home, catalogue) in cases {
        let (size, goal) = (size(board), goal_with_home(size(board), home));
        let (views, conflict, plane) = (
            views(&catalogue.parse().unwrap(), &goal),
            LinearConflict::new(size),
            PlaneGroups::new(size, home),
        );
        for (board, distance) in distances_within(&goal, usize::MAX) {
            let position = Position::new(&board, &goal);
            let manhattan = value(&Manhattan::new(size), &position);
            assert!(value(&Misplaced, &position) <= manhattan);
            let strong = views
                .iter()
                .map(|view| view.value(&position).unwrap() as usize);
            for estimate in strong.chain([value(&conflict, &position), value(&plane, &position)]) {
                assert!(
                    (manhattan..=distance).contains(&estimate) && estimate % 2 == distance % 2,
                    "{board}"
                );
            }
        }
    }
}

fn follows_a_walk<E: Estimator<State: PartialEq + std::fmt::Debug>>(estimator: &E, goal: &Board) {
    let (mut position, mut dice) = (Position::new(goal, goal), Scrambler::new(goal, 5));
    let mut state = estimator.start(&position).unwrap();
    for _ in 0..3000 {
        let blank = position.blank;
        position.slide(dice.any_move(goal.size(), blank, None));
        state = estimator.after(state, &position, Slide::into(&position, blank));
        assert_eq!(state, estimator.start(&position).unwrap());
    }
}

#[test]
fn incremental_values_equal_recomputed_ones() {
    for (board, home) in [
        ("2x4", 0),
        ("3x3", 4),
        ("4x4", 15),
        ("5x7", 9),
        ("20x20", 399),
        ("2x70", 65),
    ] {
        let (size, goal) = (size(board), goal_with_home(size(board), home));
        follows_a_walk(&Misplaced, &goal);
        follows_a_walk(&Manhattan::new(size), &goal);
        follows_a_walk(&LinearConflict::new(size), &goal);
        follows_a_walk(&PlaneGroups::new(size, home), &goal);
    }
    follows_a_walk(
        &Views(&views(&Partition::named("5-5-5").unwrap(), &last("4x4"))),
        &last("4x4"),
    );
}

#[test]
fn linear_conflict_has_its_known_values() {
    for (board, expected) in [
        ("5 4 1 2/7 0 6 3", 16),
        ("8 7 0/6 5 4/3 2 1", 26),
        ("2 1 4 3/5 6 7 0", 8),
        ("1 2 3/4 5 6/7 0 8", 1),
    ] {
        let board: Board = board.parse().unwrap();
        assert_eq!(
            value(
                &LinearConflict::new(board.size()),
                &Position::new(&board, &last(&board.size().to_string()))
            ),
            expected
        );
    }
    // A whole row reversed, across the words of the set of ends.
    let numbers: Vec<usize> = (1..=130).rev().chain(131..260).chain([0]).collect();
    let position = Position::new(
        &Board::new(size("2x130"), &numbers).unwrap(),
        &last("2x130"),
    );
    assert_eq!(
        value(&LinearConflict::new(size("2x130")), &position),
        position.manhattan() + 2 * 129
    );
}
