use super::*;
use crate::{
    control::Control,
    machine::Resources,
    pdb::{Building, Mirror, Partition, Placed, TableCache},
    puzzle::{Board, Goal, Position, Scrambler},
    truth::{distances_within, goal_with_home, last, size},
};
use std::fmt::Debug;

pub(crate) fn views(partition: &str, goal: &Board) -> Vec<View> {
    let cache = TableCache::new(None, Resources::default());
    let view = |placed: Vec<Placed>| {
        let patterns: Vec<_> = placed.iter().map(|placed| placed.pattern).collect();
        let tables = cache.get(&patterns, Building::All, &Control::new());
        View::new(goal.size(), placed.into_iter().zip(tables.unwrap()))
    };
    let partition: Partition = partition.parse().unwrap();
    let fitted = partition.fit(goal.size(), goal.blank().index(), Mirror::Used);
    fitted.unwrap().into_iter().map(view).collect()
}

#[test]
fn no_heuristic_exceeds_the_true_distance() {
    let cases = [
        ("3x3", 8, "0aa/aab/bbb\n\n0ab/aab/abb\n\n0aa/bcc/bbc"),
        ("3x3", 4, "aaa/a0b/bbb"),
        ("2x4", 7, "0aab/aabb\n\n0aaa/bbbb"),
    ];
    for (board, home, catalogue) in cases {
        let size = size(board);
        let goal = goal_with_home(size, home);
        let views = views(catalogue, &goal);
        let conflict = LinearConflict::new(size);
        let plane = PlaneGroups::new(size, home);
        for (board, distance) in distances_within(&goal, usize::MAX) {
            let position = Position::new(&board, &goal);
            let manhattan = Manhattan::new(size).estimate(&position).unwrap();
            assert!(Misplaced.estimate(&position).unwrap() <= manhattan);
            let tabled = views
                .iter()
                .map(|view| View::best_estimate(std::slice::from_ref(view), &position));
            let others = [conflict.estimate(&position), plane.estimate(&position)];
            for estimate in tabled.chain(others).map(Result::unwrap) {
                assert!((manhattan..=distance).contains(&estimate), "{board}");
                assert_eq!(estimate % 2, distance % 2, "{board}");
            }
        }
    }
}

fn follows_a_walk<E: Estimator<State: PartialEq + Debug>>(estimator: &E, goal: &Board) {
    let mut dice = Scrambler::new(goal, 5);
    let mut position = Position::new(goal, goal);
    let mut state = estimator.start(&position).unwrap();
    for _ in 0..3000 {
        let slide = position.slide(dice.any_move(goal.size(), position.blank, None));
        state = estimator.after(state, &position, slide);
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
        let size = size(board);
        let goal = goal_with_home(size, home);
        follows_a_walk(&Misplaced, &goal);
        follows_a_walk(&Manhattan::new(size), &goal);
        follows_a_walk(&LinearConflict::new(size), &goal);
        follows_a_walk(&PlaneGroups::new(size, home), &goal);
    }
    let goal = last("4x4");
    follows_a_walk(&Views(&views("5-5-5", &goal)), &goal);
}

#[test]
fn linear_conflict_has_its_known_values() {
    let position_of =
        |board: &Board| Position::new(board, &Goal::Last.board(board.size()).unwrap());
    let estimate = |position: &Position| {
        LinearConflict::new(position.size)
            .estimate(position)
            .unwrap()
    };
    for (board, expected) in [
        ("5 4 1 2/7 0 6 3", 16),
        ("8 7 0/6 5 4/3 2 1", 26),
        ("2 1 4 3/5 6 7 0", 8),
        ("1 2 3/4 5 6/7 0 8", 1),
    ] {
        assert_eq!(estimate(&position_of(&board.parse().unwrap())), expected);
    }
    // A whole row reversed, across the words of the set of ends.
    let numbers: Vec<usize> = (1..=130).rev().chain(131..260).chain([0]).collect();
    let position = position_of(&Board::new(size("2x130"), &numbers).unwrap());
    assert_eq!(estimate(&position), position.manhattan() + 2 * 129);
}
