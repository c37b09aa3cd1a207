//! The search with its tables, against plain searches that take one board at a time.

use super::{
    super::{CheckpointStore, Context, Hooks, Progress, Tree, search},
    AxisTree, MultiTileTree,
};
use crate::{
    control::{Budget, Control, Limits, SharedMemory, Stop},
    machine::{Cores, Resources},
    pdb::{Building, Mirror, Pattern, TableCache},
    puzzle::{Board, Metric, Move, Position, Scrambler},
    rank::Axis,
    search::SearchResult,
    truth::{distances_in, goal_with_home, last, neighbours_in, size},
};
use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

const MEMORY: u64 = 1 << 30;

struct Trial {
    cache: TableCache,
    mirror: Mirror,
    all: bool,
    threads: usize,
    limits: Limits,
    /// Whether even tiny iterations are split into work units.
    splits: bool,
}

impl Trial {
    fn new() -> Trial {
        Trial {
            cache: TableCache::new(None, Resources::default()),
            mirror: Mirror::Used,
            all: false,
            threads: 1,
            limits: Limits::NONE,
            splits: false,
        }
    }

    fn tree(&self, board: &Board, goal: &Board) -> MultiTileTree {
        let start = Position::new(board, goal);
        let trees = Axis::BOTH.map(|axis| {
            let (patterns, turn) = Pattern::for_last_move(start.size, start.home, axis);
            let tables = self.cache.get(&patterns, Building::All, &Control::new());
            AxisTree::new(&start, &tables.unwrap(), turn, self.mirror).unwrap()
        });
        let mut tree = MultiTileTree::new(&start, trees, self.all);
        if self.splits {
            tree.long_nodes = 0;
            tree.nodes_per_subtree = 100;
        }
        tree
    }

    fn search(&self, board: &Board, goal: &Board) -> SearchResult {
        self.resume(board, goal, None)
    }

    fn resume(
        &self,
        board: &Board,
        goal: &Board,
        checkpoints: Option<&CheckpointStore>,
    ) -> SearchResult {
        let control = Control::new();
        let shared_memory = SharedMemory::new(MEMORY);
        let cores = Cores::new(self.threads);
        let _core = cores.occupy();
        let budget = Budget::new(&control, self.limits, shared_memory.open(MEMORY), &|| false);
        let hooks = Hooks {
            checkpoints,
            save_every: Duration::ZERO,
            ..Hooks::NONE
        };
        let context = Context::new(&budget, &cores, &|_| {});
        let found = search(&mut self.tree(board, goal), self.all, context, &hooks).unwrap();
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

/// The other homes are reflections of these, and have their first layers checked.
#[test]
fn every_3x3_is_solved_at_its_distance_from_every_kind_of_home() {
    let trial = Trial::new();
    for home in 0..size("3x3").cells() {
        let depth = if [0, 4, 5].contains(&home) {
            usize::MAX
        } else {
            10
        };
        trial.agrees_within(&goal_with_home(size("3x3"), home), depth);
    }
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
    let nodes = |found: &SearchResult| {
        found
            .iterations
            .iter()
            .map(|pass| pass.generated)
            .sum::<u64>()
    };
    let board = boards
        .max_by_key(|board| nodes(&trial.search(board, &goal)))
        .unwrap();
    assert!(trial.tree(&board, &goal).estimate() < trial.length(&board, &goal));
    for all in [false, true] {
        trial.all = all;
        let [alone, shared, split] =
            [(1, false), (4, false), (4, true)].map(|(threads, splits)| {
                trial.threads = threads;
                trial.splits = splits;
                let found = trial.search(&board, &goal);
                assert!(nodes(&found) > 500_000);
                BTreeSet::from_iter(found.solutions)
            });
        assert_eq!(alone, shared);
        assert_eq!(alone, split);
    }
    trial.splits = false;
    trial.limits.nodes = 10_000;
    let stopped = trial.search(&board, &goal);
    assert!(stopped.stop == Some(Stop::Nodes) && nodes(&stopped) < 11_000);
}

#[test]
fn a_search_that_is_stopped_again_and_again_gives_the_same_solutions() {
    let goal = last("3x4");
    let mut trial = Trial::new();
    let mut scrambler = Scrambler::new(&goal, 2);
    let mut resumed_within_bound = 0;
    for all in [false, true].repeat(10) {
        let board = scrambler.uniform();
        trial.all = all;
        trial.splits = false;
        trial.limits = Limits::NONE;
        let expected = trial.search(&board, &goal).solutions;

        trial.splits = true;
        let mut stored = "null".to_string();
        for run in 1.. {
            trial.mirror = [Mirror::Used, Mirror::Unused][run % 2];
            trial.limits.nodes = 500 * run as u64;
            let last: Option<Progress> = serde_json::from_str(&stored).unwrap();
            assert!(
                last.iter()
                    .all(|last| last.suits(&board, &(&goal).into(), Metric::MultiTile))
            );
            resumed_within_bound += last.iter().filter(|last| !last.done.is_empty()).count();
            let store = CheckpointStore::new(last, |_| Ok(()));
            let found = trial.resume(&board, &goal, Some(&store));
            if found.stop.is_none() {
                assert_eq!(found.solutions, expected, "{board}");
                break;
            }
            stored = serde_json::to_string(&store.last()).unwrap();
        }
    }
    assert!(resumed_within_bound > 10, "{resumed_within_bound}");
}
