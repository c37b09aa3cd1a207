//! Every kernel's loop against searches that take one node at a time.

use super::{
    block::Block,
    fringe::Fringe,
    node::{self, HEAD_WORDS, REMEMBERED},
    problem::{Problem, ViewSource},
    search::SimdSearch,
    seeds::{Measure, Seeds},
    stack::{MAX_BATCH, Stack},
    sweep::Sweep,
    tree::SimdTree,
};
use crate::{
    control::{Budget, Control, Limits, SharedMemory, Stop},
    error::Result,
    heuristic::{LinearConflict, View, tests::views},
    machine::{Cores, Kernel},
    puzzle::{Board, Move, Position, Scrambler},
    search::{
        Pruner, Pruning, SearchResult, Weight,
        ida::{
            Context, Hooks, Tree,
            ends::{Direction, MAX_VIEWS, ViewHomes},
            scalar::{ScalarTree, Settings},
            search,
        },
    },
    truth::{distances_within, goal_with_home, size},
};
use std::{collections::HashMap, iter, sync::Arc};

const MEMORY: u64 = 64 << 20;
const FIVE_TRIPLES: &str = "0aab/cabb/ccde/ddee";

pub(super) fn with_context<T>(threads: usize, nodes: u64, work: impl FnOnce(Context) -> T) -> T {
    let control = Control::new();
    let shared_memory = SharedMemory::new(MEMORY);
    let limits = Limits {
        nodes,
        ..Limits::NONE
    };
    let budget = Budget::new(&control, limits, shared_memory.open(MEMORY), &|| false);
    let cores = Cores::new(threads);
    let _own = cores.occupy();
    work(Context::new(&budget, &cores, &|_| {}))
}

/// One shortest solution or `all`, by the search that takes a node at a time.
pub(super) fn textbook_search(start: &Position, all: bool) -> SearchResult {
    let settings = Settings {
        pruning: if all {
            Pruning::Longer
        } else {
            Pruning::Duplicates
        },
        weight: Weight::ONE,
        has_parity: true,
        all,
        node_limit: None,
    };
    let estimator = LinearConflict::new(start.size);
    let tree: &mut dyn Tree = &mut ScalarTree::new(start, &estimator, settings).unwrap();
    with_context(1, u64::MAX, |context| {
        search(tree, all, context, &Hooks::NONE).unwrap()
    })
}

/// The views for each direction that has any.
pub(super) struct Catalogues(pub [Option<Arc<Vec<View>>>; 2]);

impl ViewSource for Catalogues {
    fn catalogue(&self, direction: Direction, _: u64) -> Result<Option<Arc<Vec<View>>>> {
        Ok(self.0[direction as usize].clone())
    }

    fn views(&self, direction: Direction, homes: &[ViewHomes]) -> Result<Option<Vec<View>>> {
        let find = |homes: &ViewHomes| {
            let mut known = self.0[direction as usize].as_ref()?.iter();
            known
                .find(|view| view.homes().eq(homes.iter().copied()))
                .cloned()
        };
        Ok(homes.iter().map(find).collect())
    }
}

/// How a test's searches are set up.
#[derive(Clone, Copy)]
struct Setup<'a> {
    views: &'a [View],
    kernel: Kernel,
    pruning: Pruning,
    threads: usize,
    node_limit: u64,
}

impl<'a> Setup<'a> {
    /// A setup for each kernel.
    fn all(views: &'a [View], pruning: Pruning, threads: usize) -> impl Iterator<Item = Self> {
        Kernel::available().into_iter().map(move |kernel| Setup {
            views,
            kernel,
            pruning,
            threads,
            node_limit: u64::MAX,
        })
    }

    fn with_context<T>(self, work: impl FnOnce(Context) -> T) -> T {
        let kernel = self.kernel;
        with_context(self.threads, self.node_limit, |context| {
            work(Context { kernel, ..context })
        })
    }

    /// Searches forward, with no iteration counting as long. Every solution is replayed.
    fn solve(self, board: &Board, goal: &Board) -> SearchResult {
        let start = Position::new(board, goal);
        let found = self.with_context(|context| {
            let problem = Problem {
                start: &start,
                views: self.views,
                tables: &Catalogues([None, None]),
                both_directions: false,
                trial_nodes: u64::MAX,
                pruning: self.pruning,
                all: self.pruning == Pruning::Longer,
                choosing_nodes: u64::MAX,
                long_nodes: u64::MAX,
                both_ends_nodes: u64::MAX,
            };
            let mut tree = SimdSearch::new(problem, context.budget).unwrap();
            search(&mut tree, problem.all, context, &Hooks::NONE).unwrap()
        });
        for moves in &found.solutions {
            assert_eq!(board.play(moves).unwrap(), *goal);
            assert_eq!(moves.len(), found.lower_bound);
        }
        found
    }

    /// The nodes that one whole iteration generates in all the views, and its solutions.
    fn count(self, start: &Position, bound: usize) -> (u64, usize) {
        let pruner = Pruner::shallow(start.size, self.pruning);
        let tree = SimdTree::new(Direction::Forward, start, self.views.to_vec(), pruner).unwrap();
        self.with_context(|context| {
            let seeds = tree.seeds_at(&tree.root, bound);
            let result = tree.sweep(seeds, Sweep::plain(bound, true), context);
            (context.budget.generated(), result.unwrap().goals.len())
        })
    }
}

fn shortest_paths(board: &Board, distances: &HashMap<Board, usize>) -> usize {
    let neighbours = Move::ALL.into_iter().filter_map(|way| board.moved(way));
    let nearer = neighbours.filter(|next| distances[next] < distances[board]);
    let paths = nearer.map(|next| shortest_paths(&next, distances));
    paths.sum::<usize>().max(1)
}

#[test]
fn lengths_and_all_solutions_are_those_of_breadth_first_search() {
    let cases = [
        ("2x2", 3, "0a/bc"),
        ("3x3", 8, "0aa/aaa/aaa"),
        ("3x3", 0, "0aa/aab/bbb\n\n0ab/aab/abb\n\n0aa/bcc/bbc"),
        ("3x3", 4, "abc/d0e/fgh"),
        ("3x3", 1, "a0a/aaa/aab"),
        ("2x4", 7, "0aab/aabb\n\n0aaa/bbbb"),
    ];
    for (board, home, partition) in cases {
        let goal = goal_with_home(size(board), home);
        let views = views(partition, &goal);
        let distances = distances_within(&goal, usize::MAX);
        let by_distance = |&(board, &distance): &(&Board, &usize)| (distance, board.to_string());
        let (farthest, _) = distances.iter().max_by_key(by_distance).unwrap();
        let mut scrambler = Scrambler::new(&goal, 1);
        let random = iter::repeat_with(|| scrambler.uniform()).take(40);
        for board in random.chain([goal.clone(), farthest.clone()]) {
            for pruning in [Pruning::Parent, Pruning::Longer, Pruning::Duplicates] {
                let solutions = match pruning {
                    Pruning::Longer => shortest_paths(&board, &distances),
                    _ => 1,
                };
                for setup in Setup::all(&views, pruning, 1) {
                    let found = setup.solve(&board, &goal);
                    assert_eq!(found.lower_bound, distances[&board], "{board}");
                    assert_eq!(found.solutions.len(), solutions, "{board}");
                }
            }
        }
    }
}

/// The counts that [`Setup::count`] should find. Each node is estimated from scratch.
fn plain_count(views: &[View], at: &mut Position, left: usize, last: Option<Move>) -> (u64, usize) {
    if View::best_estimate(views, at).unwrap() > left {
        return (0, 0);
    }
    if left == 0 {
        return (0, 1);
    }
    let (mut nodes, mut solutions) = (0, 0);
    for (way, _) in at.size.neighbours(at.blank) {
        if Some(way.opposite()) != last {
            at.slide(way);
            let (below, found) = plain_count(views, at, left - 1, Some(way));
            at.slide(way.opposite());
            nodes += 1 + below;
            solutions += found;
        }
    }
    (nodes, solutions)
}

#[test]
fn an_iteration_has_exactly_the_nodes_of_a_plain_one_in_up_to_four_views() {
    let cases = [
        ("4x4", "0aaa/abbb/bbcc/cccd\n\n0abb/aabb/ccdd/ccde"),
        ("3x6", "0aabbc/aabbcc/dddeec\n\n0abcde/aabcde/aabcde"),
        (
            "5x5",
            "0aabb/aacbb/ddcce/dffee/gghhh\n\n0abcd/aabcd/eebcd/effgg/hhhgg",
        ),
    ];
    for (board, partition) in cases {
        let goal = goal_with_home(size(board), 0);
        let catalogue = views(partition, &goal);
        let mut start = Position::new(&Scrambler::new(&goal, 2).uniform(), &goal);
        for count in 1..=catalogue.len().min(MAX_VIEWS) {
            let views = &catalogue[..count];
            let bound = View::best_estimate(views, &start).unwrap() + 4;
            let expected = plain_count(views, &mut start, bound, None);
            assert!(expected.0 > 100, "{board}: {expected:?}");
            for setup in Setup::all(views, Pruning::Parent, 1) {
                assert_eq!(setup.count(&start, bound), expected, "{board}, {count}");
            }
        }
    }
}

#[test]
fn threads_share_an_iteration_without_loss_or_repeat() {
    let goal = goal_with_home(size("4x4"), 0);
    let views = views(FIVE_TRIPLES, &goal);
    let start = Position::new(&Scrambler::new(&goal, 3).uniform(), &goal);
    let bound = View::best_estimate(&views, &start).unwrap() + 12;
    for alone in Setup::all(&views, Pruning::Parent, 1) {
        let expected = alone.count(&start, bound);
        assert!(expected.0 > 300_000, "{expected:?}");
        let shared = Setup {
            threads: 4,
            ..alone
        };
        assert_eq!(shared.count(&start, bound), expected);
    }
}

#[test]
fn searches_that_outgrow_their_fringes_find_the_textbook_lengths() {
    let goal = goal_with_home(size("3x4"), 0);
    let views = views("0aab/cabb/ccdd\n\n0abc/dabc/dabc", &goal);
    let mut scrambler = Scrambler::new(&goal, 4);
    let mut most_nodes = 0;
    for board in iter::repeat_with(|| scrambler.uniform()).take(30) {
        let start = Position::new(&board, &goal);
        let length = textbook_search(&start, false).lower_bound;
        for threads in [1, 3] {
            for setup in Setup::all(&views, Pruning::Duplicates, threads) {
                let found = setup.solve(&board, &goal);
                assert_eq!((found.lower_bound, found.solutions.len()), (length, 1));
                let nodes = found.iterations.iter().map(|pass| pass.generated);
                most_nodes = nodes.fold(most_nodes, u64::max);
            }
        }
    }
    assert!(most_nodes > 100_000, "{most_nodes}");
}

#[test]
fn patterns_of_nine_and_ten_tiles_give_the_textbook_lengths() {
    // The large pattern is in a pair by itself, or on either side of one.
    for (board, partition) in [
        ("2x5", "0aaaa/aaaaa"),
        ("3x4", "0aaa/aaaa/aaab\n\n0abb/bbbb/bbbc"),
    ] {
        let goal = goal_with_home(size(board), 0);
        let views = views(partition, &goal);
        let mut scrambler = Scrambler::new(&goal, 6);
        for board in iter::repeat_with(|| scrambler.uniform()).take(4) {
            let length = textbook_search(&Position::new(&board, &goal), false).lower_bound;
            for setup in Setup::all(&views, Pruning::Duplicates, 1) {
                assert_eq!(setup.solve(&board, &goal).lower_bound, length, "{board}");
            }
        }
    }
}

#[test]
fn one_thread_counts_alike_on_every_kernel_and_stops_at_a_limit() {
    let goal = goal_with_home(size("4x4"), 0);
    let views = views(FIVE_TRIPLES, &goal);
    let board = Scrambler::new(&goal, 5).uniform();
    let node_limit = 200_000;
    let mut counts = Vec::new();
    for setup in Setup::all(&views, Pruning::Duplicates, 1) {
        let found = Setup {
            node_limit,
            ..setup
        }
        .solve(&board, &goal);
        assert!(found.stop == Some(Stop::Nodes) && found.lower_bound > REMEMBERED);
        let nodes: u64 = found.iterations.iter().map(|pass| pass.generated).sum();
        assert!((node_limit..node_limit + 4 * MAX_BATCH as u64).contains(&nodes));
        counts.push(found.iterations);
    }
    assert!(counts.iter().all(|own| *own == counts[0]));
}

/// The depth of a node that is known by a number.
fn depth_of(number: u32) -> u32 {
    1 + number * 7 % 50
}

/// Appends a node that is only a head, and has its number for a branch.
fn append_numbered(block: &mut Block, number: u32) {
    let mut words = [0; HEAD_WORDS];
    words[node::BRANCH] = number;
    words[node::PATH] = depth_of(number);
    block.append_run(&Block::of(&words), 0..1);
}

fn numbers(block: &Block) -> &[u32] {
    &block.head()[node::BRANCH].0[..block.len]
}

#[test]
fn a_stack_keeps_its_order_across_blocks() {
    let mut stack = Stack::new(HEAD_WORDS);
    for number in 0..10_000 {
        stack.prepare(1);
        append_numbered(&mut stack.top, number);
    }
    assert_eq!(numbers(&stack.take_bottom(3)), [0, 1, 2]);
    for number in (3..10_000).rev() {
        stack.prepare(MAX_BATCH);
        assert_eq!(numbers(&stack.top).last(), Some(&number));
        stack.top.len -= 1;
    }
    assert!(stack.is_empty());
}

#[test]
fn a_fringe_hands_on_each_node_above_its_floor_once_and_the_nearest_first() {
    const NODES: u32 = 20_000;
    const ROOM: usize = 12_000;

    for kernel in Kernel::available() {
        let mut fringe = Fringe::new(HEAD_WORDS, Some(0));
        for number in 0..NODES {
            append_numbered(fringe.block_for(1), number);
        }
        fringe.fit(kernel, ROOM);
        let floor = u32::from(fringe.floor());
        let expected: Vec<u32> = (0..NODES).filter(|&node| depth_of(node) > floor).collect();
        assert_eq!(expected.len(), ROOM / 2);

        let order = Measure::EstimateSum {
            views: 1,
            bound: 60,
        };
        let seeds = Seeds::new(fringe.into_seeds(), kernel, order);
        let portions: Vec<Block> = iter::from_fn(|| seeds.take()).collect();
        assert!(
            numbers(&portions[0])
                .iter()
                .all(|&node| depth_of(node) == 50)
        );
        let mut handed: Vec<u32> = portions.iter().flat_map(numbers).copied().collect();
        handed.sort_unstable();
        assert_eq!(handed, expected);
    }
}
