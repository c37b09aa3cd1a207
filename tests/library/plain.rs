//! The truth, one state at a time.

use slidetile::{Board, Goal, Move};
use std::collections::{HashMap, VecDeque};

pub type Distances = HashMap<Board, usize>;

pub fn last(size: &str) -> Board {
    Goal::Last.board(size.parse().unwrap()).unwrap()
}

/// Every board within `depth` moves of `goal`.
pub fn distances_within(goal: &Board, depth: usize) -> Distances {
    let mut known = HashMap::from([(goal.clone(), 0)]);
    let mut queue = VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front().filter(|&(_, at)| at < depth) {
        for next in Move::ALL.into_iter().filter_map(|way| board.moved(way)) {
            known.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    known
}

pub fn distances(goal: &Board) -> Distances {
    distances_within(goal, usize::MAX)
}

pub fn best_moves(board: &Board, truth: &Distances) -> Vec<Move> {
    let is_best = |&way: &Move| {
        let next = board.moved(way).and_then(|next| truth.get(&next));
        next.is_some_and(|&distance| distance < truth[board])
    };
    Move::ALL.into_iter().filter(is_best).collect()
}
