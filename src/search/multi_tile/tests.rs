//! The search with its tables, against plain searches that take one board at a time.

use super::{Approach, MultiTileSearch, estimate};
use crate::{
    control::{Budget, Control, Ledger, Limits, Stop},
    machine::{Cores, Resources},
    pdb::{Building, Mirror, Pattern, Shelf},
    puzzle::{Board, Metric, Move, Position, Scrambler},
    rank::Axis,
    search::Found,
    truth::{distances_in, goal_with_home, last, neighbours_in, size},
};
use std::collections::{BTreeSet, HashMap};

const MEMORY: u64 = 1 << 30;

struct Trial {
    shelf: Shelf,
    mirror: Mirror,
    all: bool,
    threads: usize,
    limits: Limits,
}

impl Trial {
    fn new() -> Trial {
        Trial {
            shelf: Shelf::new(None, Resources::default()),
            mirror: Mirror::Used,
            all: false,
            threads: 1,
            limits: Limits::NONE,
        }
    }

    fn approaches(&self, board: &Board, goal: &Board) -> [Approach; 2] {
        let start = Position::new(board, goal);
        Axis::BOTH.map(|axis| {
            let (patterns, turn) = Pattern::for_last_move(start.size, start.home, axis);
            let tables = self.shelf.get(&patterns, Building::All, &Control::new());
            Approach::new(&start, &tables.unwrap(), turn, self.mirror).unwrap()
        })
    }

    fn search(&self, board: &Board, goal: &Board) -> Found {
        let control = Control::new();
        let ledger = Ledger::new(MEMORY);
        let cores = Cores::new(self.threads);
        let _core = cores.occupy();
        let search = MultiTileSearch {
            approaches: &self.approaches(board, goal),
            all: self.all,
            budget: &Budget::new(&control, self.limits, ledger.open(MEMORY), &|| false),
            cores: &cores,
            on_nodes: &|_| {},
        };
        let found = search.run();
        for moves in &found.solutions {
            assert_eq!(&board.play(moves).unwrap(), goal);
            assert_eq!(Metric::MultiTile.length(moves), found.lower_bound);
        }
        found
    }

    fn length(&self, board: &Board, goal: &Board) -> usize {
        let found = self.search(board, goal);
        assert!(found.stop.is_none() && !found.solutions.is_empty());
        found.lower_bound
    }

    fn agrees_within(&self, goal: &Board, depth: usize) {
        for (board, distance) in distances_in(Metric::MultiTile, goal, depth) {
            if distance > 0 {
                assert_eq!(self.length(&board, goal), distance, "{board} to {goal}");
            }
        }
    }
}

fn every_board_from_every_home(board: &str) {
    let trial = Trial::new();
    for home in 0..size(board).cells() {
        trial.agrees_within(&goal_with_home(size(board), home), usize::MAX);
    }
}

#[test]
fn every_board_of_up_to_eight_cells_is_solved_at_its_distance_from_every_home() {
    for board in ["2x2", "2x3", "3x2", "2x4", "4x2"] {
        every_board_from_every_home(board);
    }
}

#[test]
fn every_3x3_is_solved_at_its_distance_from_every_home() {
    every_board_from_every_home("3x3");
}

#[test]
fn the_first_layers_of_larger_boards_are_solved_at_their_distances() {
    let mut trial = Trial::new();
    for (board, home) in [("2x5", 2), ("3x4", 5), ("4x3", 0), ("6x2", 7)] {
        for mirror in [Mirror::Used, Mirror::Unused] {
            trial.mirror = mirror;
            trial.agrees_within(&goal_with_home(size(board), home), 8);
        }
    }
}

/// The shortest ways from a board, counted a move at a time.
fn ways(board: &Board, truth: &HashMap<Board, usize>) -> usize {
    let Some(nearer) = truth[board].checked_sub(1) else {
        return 1;
    };
    let neighbours = neighbours_in(Metric::MultiTile, board).into_iter();
    let onward = neighbours.filter(|next| truth[next] == nearer);
    onward.map(|next| ways(&next, truth)).sum()
}

#[test]
fn every_optimal_solution_is_listed_once() {
    let mut trial = Trial::new();
    trial.all = true;
    for goal in [goal_with_home(size("3x3"), 1), last("2x4")] {
        let truth = distances_in(Metric::MultiTile, &goal, usize::MAX);
        let mut scrambler = Scrambler::new(&goal, 1);
        for board in (0..300)
            .map(|_| scrambler.uniform())
            .filter(|board| *board != goal)
        {
            let solutions = trial.search(&board, &goal).solutions;
            let distinct: BTreeSet<&Vec<Move>> = solutions.iter().collect();
            assert_eq!(solutions.len(), ways(&board, &truth), "{board}");
            assert_eq!(distinct.len(), solutions.len());
        }
    }
}

#[test]
fn a_tree_that_is_shared_gives_the_same_answers_and_a_limit_stops_it() {
    let goal = last("3x5");
    let mut trial = Trial::new();
    trial.mirror = Mirror::Unused;
    let mut scrambler = Scrambler::new(&goal, 1);
    let boards = (0..20).map(|_| scrambler.uniform());
    let nodes = |found: &Found| {
        found
            .iterations
            .iter()
            .map(|pass| pass.generated)
            .sum::<u64>()
    };
    let board = boards
        .max_by_key(|board| nodes(&trial.search(board, &goal)))
        .unwrap();
    assert!(estimate(&trial.approaches(&board, &goal)) < trial.length(&board, &goal));
    for all in [false, true] {
        trial.all = all;
        let [alone, shared] = [1, 4].map(|threads| {
            trial.threads = threads;
            let found = trial.search(&board, &goal);
            assert!(nodes(&found) > 500_000);
            BTreeSet::from_iter(found.solutions)
        });
        assert_eq!(alone, shared);
    }
    trial.limits.nodes = 10_000;
    let stopped = trial.search(&board, &goal);
    assert!(stopped.stop == Some(Stop::Nodes) && nodes(&stopped) < 11_000);
}
