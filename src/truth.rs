//! Independent truth for the tests: a plain search that takes one state at a time.

use crate::puzzle::{Board, Goal, Metric, Move, Size};
use proptest::test_runner::{Config, RngSeed};
use std::collections::{HashMap, VecDeque};

pub(crate) fn size(text: &str) -> Size {
    text.parse().unwrap()
}

/// The tiles in order, with the blank on `home`.
pub(crate) fn goal_with_home(size: Size, home: usize) -> Board {
    let mut numbers: Vec<usize> = (1..size.cells()).collect();
    numbers.insert(home, 0);
    Board::new(size, &numbers).unwrap()
}

pub(crate) fn last(text: &str) -> Board {
    Goal::Last.board(size(text)).unwrap()
}

/// The distance of every board within `depth` moves of `goal`.
pub(crate) fn distances_within(goal: &Board, depth: usize) -> HashMap<Board, usize> {
    distances_in(Metric::SingleTile, goal, depth)
}

/// The boards that one move makes of `board`.
pub(crate) fn neighbours_in(metric: Metric, board: &Board) -> Vec<Board> {
    let mut boards = Vec::new();
    for way in Move::ALL {
        let pushed = std::iter::successors(board.moved(way), |board| board.moved(way));
        match metric {
            Metric::SingleTile => boards.extend(pushed.take(1)),
            Metric::MultiTile => boards.extend(pushed),
        }
    }
    boards
}

/// As [`distances_within`], in any metric.
pub(crate) fn distances_in(metric: Metric, goal: &Board, depth: usize) -> HashMap<Board, usize> {
    let mut known = HashMap::from([(goal.clone(), 0)]);
    let mut queue = VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front()
        && distance < depth
    {
        for next in neighbours_in(metric, &board) {
            if !known.contains_key(&next) {
                known.insert(next.clone(), distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    known
}

/// The number of boards at each distance.
pub(crate) fn layers(distances: &HashMap<Board, usize>) -> Vec<u64> {
    let mut layers = vec![0; distances.values().max().unwrap() + 1];
    for &distance in distances.values() {
        layers[distance] += 1;
    }
    layers
}

/// Makes a property test try the same cases in every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
