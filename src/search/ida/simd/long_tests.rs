//! Samples against whole trees, and searches in work units against the textbook's.

use super::{
    MAX_BOUND, Problem, SimdSearch,
    beam::FringeBeam,
    both_ends::BothEnds,
    forecast,
    pattern_scores::PatternScores,
    sample::Sample,
    subtrees::Splitter,
    tests::{Catalogues, textbook_search, with_context},
    tree::SimdTree,
    view_chooser::ViewChooser,
};
use crate::{
    control::Stop,
    heuristic::{View, tests::views},
    machine::Kernel,
    puzzle::{Board, Metric, Move, Position, Scrambler},
    search::{
        Pruner, Pruning, SearchResult,
        ida::{
            CheckpointStore, Context, Direction, Hooks, Progress,
            ends::Ends,
            search,
            spans::{Boundary, Prefix, Span, Spans},
            work_units::{Request, Subtrees},
        },
    },
    truth::{goal_with_home, size},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use std::{
    iter,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

/// Catalogues for the 3x4 with its home in a corner.
const ROWS_AND_COLUMNS: &str = "0aab/cabb/ccdd\n\n0abc/dabc/dabc\n\n0aaa/bbbb/cccc";
const PAIRS: &str = "0aab/ccdb/eedf";
/// So that even the 3x4 has long iterations.
const LONG_NODES: u64 = 200;

/// How one run of a search is set up.
#[derive(Clone, Copy)]
struct Setup<'a> {
    partition: &'a str,
    /// Whether it has views from the goal too.
    is_reversible: bool,
    pruning: Pruning,
    threads: usize,
    node_limit: u64,
    trial_nodes: u64,
    choosing_nodes: u64,
    long_nodes: u64,
    both_ends_nodes: u64,
}

impl Setup<'_> {
    fn new(partition: &str, pruning: Pruning) -> Setup<'_> {
        Setup {
            partition,
            is_reversible: true,
            pruning,
            threads: 1,
            node_limit: u64::MAX,
            trial_nodes: u64::MAX,
            choosing_nodes: LONG_NODES,
            long_nodes: LONG_NODES,
            both_ends_nodes: u64::MAX,
        }
    }

    /// The board's blank must be in a corner.
    fn with<T>(self, board: &Board, goal: &Board, work: impl FnOnce(Problem, Context) -> T) -> T {
        let forward = Arc::new(views(self.partition, goal));
        let backward = Arc::new(views(self.partition, board));
        let problem = Problem {
            start: &Position::new(board, goal),
            views: &forward,
            tables: &Catalogues([
                Some(forward.clone()),
                self.is_reversible.then_some(backward),
            ]),
            both_directions: self.is_reversible,
            trial_nodes: self.trial_nodes,
            pruning: self.pruning,
            all: self.pruning == Pruning::Longer,
            choosing_nodes: self.choosing_nodes,
            long_nodes: self.long_nodes,
            both_ends_nodes: self.both_ends_nodes,
        };
        with_context(self.threads, self.node_limit, |context| {
            work(problem, context)
        })
    }

    fn search(
        self,
        board: &Board,
        goal: &Board,
        checkpoints: Option<&CheckpointStore>,
    ) -> SearchResult {
        let hooks = Hooks {
            checkpoints,
            save_every: Duration::ZERO,
            ..Hooks::NONE
        };
        self.with(board, goal, |problem, context| {
            let mut tree = SimdSearch::new(problem, context.budget).unwrap();
            search(&mut tree, problem.all, context, &hooks).unwrap()
        })
    }
}

/// Random boards whose blank is in a corner.
fn cornered_boards(goal: &Board, count: usize) -> Vec<Board> {
    let size = goal.size();
    let corners = [0, size.columns() - 1, size.cells() - 1];
    let mut scrambler = Scrambler::new(goal, 1);
    let boards = iter::repeat_with(|| scrambler.uniform());
    let cornered = boards.filter(|board| corners.contains(&board.blank().index()));
    cornered.take(count).collect()
}

/// Every shortest solution, sorted, by the search that takes a node at a time.
fn textbook_solutions(board: &Board, goal: &Board) -> Vec<Vec<Move>> {
    let mut solutions = textbook_search(&Position::new(board, goal), true).solutions;
    solutions.sort_unstable();
    solutions
}

#[track_caller]
fn assert_solves(found: &SearchResult, expected: &[Vec<Move>], pruning: Pruning) {
    assert_eq!((found.stop, found.lower_bound), (None, expected[0].len()));
    let mut solutions = found.solutions.clone();
    solutions.sort_unstable();
    if pruning == Pruning::Longer {
        assert_eq!(solutions, expected);
    } else {
        assert!(solutions.len() == 1 && expected.contains(&solutions[0]));
    }
}

#[test]
fn chosen_views_with_and_without_work_units_find_the_textbook_solutions() {
    let goal = goal_with_home(size("3x4"), 0);
    for board in cornered_boards(&goal, 12) {
        let expected = textbook_solutions(&board, &goal);
        for pruning in [Pruning::Parent, Pruning::Longer, Pruning::Duplicates] {
            for (long_nodes, both_ends_nodes) in [
                (LONG_NODES, LONG_NODES),
                (LONG_NODES, u64::MAX),
                (u64::MAX, u64::MAX),
            ] {
                let setup = Setup {
                    long_nodes,
                    both_ends_nodes,
                    ..Setup::new(ROWS_AND_COLUMNS, pruning)
                };
                assert_solves(&setup.search(&board, &goal, None), &expected, pruning);
            }
        }
    }
}

/// The solutions of each half, sorted, when its nodes of up to `split_errors` are split.
fn solutions_of_halves(both: &BothEnds, split_errors: i32, kernel: Kernel) -> [Vec<Vec<Move>>; 2] {
    let request = Request {
        bound: both.bound,
        all: true,
        lookahead_floor: None,
    };
    both.halves.each_ref().map(|half| {
        let splitter = Splitter::new(Arc::new(half.clone()), split_errors, Spans::default());
        let prefixes: Vec<Prefix> = splitter.collect();
        with_context(1, u64::MAX, |context| {
            let context = Context { kernel, ..context };
            both.search_below(&prefixes, request, context).unwrap()
        })
    })
}

#[test]
fn at_every_threshold_the_halves_have_each_solution_once_or_with_pruning_at_least_one() {
    let cases = [
        ("3x3", "0ab/cab/cdd\n\n0aa/bcc/bdd"),
        ("2x4", "0aab/ccdb\n\n0abc/dabc"),
        ("3x4", ROWS_AND_COLUMNS),
    ];
    let kernels = Kernel::available();
    let mut runs = 0;
    let mut shared_by_halves = 0;
    for (name, partition) in cases {
        let goal = goal_with_home(size(name), 0);
        for (number, board) in cornered_boards(&goal, 8).iter().enumerate() {
            let expected = textbook_solutions(board, &goal);
            let bound = expected[0].len();
            let start = Position::new(board, &goal);
            let mut views = [views(partition, &goal), views(partition, board)];
            views[0].truncate(1 + number % 2);
            views[1].truncate(1 + number / 2 % 2);
            let middle = [bound / 2, bound / 3, bound - 1][number % 3];
            for pruning in [Pruning::Parent, Pruning::Longer, Pruning::Duplicates] {
                let pruner = Pruner::shallow(start.size, pruning);
                let whole = BothEnds::new(&start, &views, pruner, bound, middle).unwrap();
                for threshold in -1..=whole.total_errors() {
                    runs += 1;
                    let both = whole.clone().with_threshold(threshold);
                    let split_errors = (runs % 3) as i32 - 1;
                    let halves =
                        solutions_of_halves(&both, split_errors, kernels[runs / 3 % kernels.len()]);
                    shared_by_halves += usize::from(halves.iter().all(|half| !half.is_empty()));
                    let mut found = halves.concat();
                    found.sort_unstable();
                    if pruning == Pruning::Duplicates {
                        assert!(!found.is_empty(), "{board}, {threshold}");
                        assert!(found.iter().all(|moves| expected.contains(moves)));
                    } else {
                        assert_eq!(found, expected, "{board}, {threshold}");
                    }
                }
            }
        }
    }
    assert!(shared_by_halves > 0);
}

#[test]
fn a_broad_sample_of_the_halves_has_exactly_the_nodes_of_the_loop() {
    let goal = goal_with_home(size("3x4"), 0);
    for board in cornered_boards(&goal, 4) {
        let start = Position::new(&board, &goal);
        let bound = textbook_search(&start, false).lower_bound - 2;
        let views = [&goal, &board].map(|end| views(ROWS_AND_COLUMNS, end)[..2].to_vec());
        let pruner = Pruner::shallow(start.size, Pruning::Duplicates);
        let both = BothEnds::new(&start, &views, pruner, bound, bound / 2).unwrap();
        let sample = both.sample_for(bound, usize::MAX).unwrap();
        let roots = Direction::BOTH.map(|direction| Prefix::of_numbers(&[direction as u8]));
        let request = Request {
            bound,
            all: false,
            lookahead_floor: None,
        };
        with_context(1, u64::MAX, |context| {
            let solutions = sample.tree.search_below(&roots, request, context);
            assert!(solutions.unwrap().is_empty());
            assert_eq!(context.budget.generated() as f64, sample.nodes, "{board}");
        });
    }
}

#[test]
fn a_wide_beam_finds_a_shortest_solution_and_a_narrow_one_keeps_to_its_nodes() {
    const WIDE: u64 = 100_000_000;
    const NARROW: u64 = 2_000;
    const EXCESS: usize = 8;
    let goal = goal_with_home(size("3x4"), 0);
    let mut narrow_excesses = Vec::new();
    for board in cornered_boards(&goal, 12) {
        let shortest = textbook_solutions(&board, &goal)[0].len();
        let send = |nodes, longest| {
            Setup::new(PAIRS, Pruning::Duplicates).with(&board, &goal, |problem, context| {
                let tree = problem.first_tree(context.budget).unwrap();
                let beam = FringeBeam { longest, nodes };
                let moves = beam.search(&tree, context).unwrap();
                assert!(moves.iter().all(|moves| board.play(moves).unwrap() == goal));
                assert!(context.budget.generated() <= 10 * nodes);
                moves.map(|moves| moves.len())
            })
        };
        assert_eq!(send(WIDE, shortest + EXCESS), Some(shortest));
        assert_eq!(send(WIDE, shortest - 2), None);
        narrow_excesses.extend(send(NARROW, shortest + EXCESS).map(|length| length - shortest));
    }
    assert!(narrow_excesses.iter().all(|&excess| excess <= EXCESS));
    assert!(narrow_excesses.iter().any(|&excess| excess > 0));
}

#[test]
fn a_solution_that_a_beam_finds_early_is_saved_but_not_taken_for_a_proof() {
    let goal = goal_with_home(size("3x4"), 0);
    let found_early = AtomicUsize::new(0);
    for board in cornered_boards(&goal, 12) {
        let store = CheckpointStore::new(None, |progress| {
            assert!(progress.suits(&board, &(&goal).into(), Metric::SingleTile));
            let is_longer = |moves: &Vec<Move>| moves.len() > progress.bound;
            if progress.done.is_empty() && progress.solutions.iter().any(is_longer) {
                found_early.fetch_add(1, Relaxed);
            }
            Ok(())
        });
        let found = Setup::new(PAIRS, Pruning::Duplicates).search(&board, &goal, Some(&store));
        let expected = textbook_solutions(&board, &goal);
        assert_solves(&found, &expected, Pruning::Duplicates);
    }
    assert!(found_early.into_inner() > 0);
}

#[test]
fn a_search_that_keeps_changing_its_tables_and_threads_loses_no_solution() {
    let goal = goal_with_home(size("3x4"), 0);
    let mut resumed_ends = Vec::new();
    for board in cornered_boards(&goal, 10) {
        let expected = textbook_solutions(&board, &goal);
        for prunings in [[Pruning::Longer; 2], [Pruning::Parent, Pruning::Duplicates]] {
            let mut stored = "null".to_string();
            for run in 0.. {
                let setup = Setup {
                    partition: [ROWS_AND_COLUMNS, PAIRS][run % 2],
                    is_reversible: run % 5 != 4,
                    pruning: prunings[run / 2 % 2],
                    threads: 1 + run % 3,
                    node_limit: 3000 * (1 + run as u64),
                    both_ends_nodes: [LONG_NODES, u64::MAX][run / 3 % 2],
                    ..Setup::new(PAIRS, Pruning::Parent)
                };
                let last: Option<Progress> = serde_json::from_str(&stored).unwrap();
                let begun = last.iter().filter(|last| !last.done.is_empty());
                resumed_ends.extend(begun.map(|last| last.ends.clone()));
                let store = CheckpointStore::new(last, |progress| {
                    assert!(progress.suits(&board, &(&goal).into(), Metric::SingleTile));
                    assert!(progress.bound <= expected[0].len());
                    Ok(())
                });
                let found = setup.search(&board, &goal, Some(&store));
                if found.stop != Some(Stop::Nodes) {
                    assert_solves(&found, &expected, setup.pruning);
                    break;
                }
                stored = serde_json::to_string(&store.last()).unwrap();
            }
        }
    }
    for direction in Direction::BOTH {
        assert!(
            resumed_ends.contains(&Ends::One(direction)),
            "{direction:?}"
        );
    }
}

/// The progress of a search that has begun an iteration from `both` ends, with only its root done.
fn begun(both: &BothEnds) -> Progress {
    let mut progress = Progress::new(0);
    progress.begin_iteration(both.bound, both.bound);
    progress.set_ends(Ends::Both(both.division()));
    progress.done.add(Span {
        from: Boundary::Before(Prefix::of_moves(&[])),
        to: Boundary::Before(Prefix::of_numbers(&[0])),
    });
    progress.spent.generated = 1;
    progress
}

#[test]
fn a_search_from_both_ends_keeps_its_division_across_stops_unless_its_views_are_gone() {
    let goal = goal_with_home(size("3x4"), 0);
    let mut stops = 0;
    for (number, board) in cornered_boards(&goal, 10).iter().enumerate() {
        let expected = textbook_solutions(board, &goal);
        let bound = expected[0].len();
        let start = Position::new(board, &goal);
        let views = [&goal, board].map(|end| views(PAIRS, end));
        let pruning = [Pruning::Longer, Pruning::Duplicates][number % 2];
        let pruner = Pruner::shallow(start.size, pruning);
        let whole = BothEnds::new(&start, &views, pruner, bound, bound / 2).unwrap();
        let both = whole.sample_for(bound, 50).unwrap().tree;
        let mut stored = serde_json::to_string(&begun(&both)).unwrap();
        for run in 0.. {
            let has_views = number < 6 || run < 2;
            let setup = Setup {
                threads: 1 + run % 2,
                node_limit: 3000 * (1 + run as u64),
                ..Setup::new(if has_views { PAIRS } else { ROWS_AND_COLUMNS }, pruning)
            };
            let store = CheckpointStore::new(serde_json::from_str(&stored).unwrap(), |progress| {
                assert!(progress.suits(board, &(&goal).into(), Metric::SingleTile));
                assert!(!has_views || progress.ends == Ends::Both(both.division()));
                Ok(())
            });
            let found = setup.search(board, &goal, Some(&store));
            if found.stop != Some(Stop::Nodes) {
                assert_solves(&found, &expected, pruning);
                break;
            }
            stops += 1;
            stored = serde_json::to_string(&store.last()).unwrap();
        }
    }
    assert!(stops > 10, "{stops}");
}

#[test]
fn a_bound_that_the_loop_cannot_count_stops_the_search_by_name() {
    let goal = goal_with_home(size("3x4"), 0);
    let board = &cornered_boards(&goal, 1)[0];
    let mut progress = Progress::new(0);
    progress.begin_iteration(MAX_BOUND + 1, MAX_BOUND + 1);
    let store = CheckpointStore::new(Some(progress), |_| Ok(()));
    let found = Setup::new(PAIRS, Pruning::Duplicates).search(board, &goal, Some(&store));
    assert_eq!(found.stop, Some(Stop::Bound));
}

#[test]
fn a_resumed_search_repeats_next_to_nothing() {
    let goal = goal_with_home(size("3x4"), 0);
    let board: Board = "0 3 2 1/8 7 6 5/4 11 10 9".parse().unwrap();
    let setup = Setup::new(PAIRS, Pruning::Longer);
    let nodes_of = |found: &SearchResult| found.iterations.iter().map(|pass| pass.generated).sum();
    let whole: u64 = nodes_of(&setup.search(&board, &goal, None));

    let store = CheckpointStore::new(None, |_| Ok(()));
    let half = Setup {
        node_limit: whole * 6 / 10,
        ..setup
    };
    assert_eq!(
        half.search(&board, &goal, Some(&store)).stop,
        Some(Stop::Nodes)
    );
    assert_eq!(half.search(&board, &goal, Some(&store)).stop, None);
    let idle = Setup {
        node_limit: 0,
        ..setup
    };
    assert_eq!(idle.search(&board, &goal, Some(&store)).stop, None);
}

#[test]
fn forecasts_are_near_the_nodes_that_are_then_generated() {
    let goal = goal_with_home(size("3x4"), 0);
    let setup = Setup {
        is_reversible: false,
        ..Setup::new(PAIRS, Pruning::Parent)
    };
    let mut ratios = Vec::new();
    for board in cornered_boards(&goal, 12) {
        let found = setup.search(&board, &goal, None);
        let plan = |problem: Problem, context: Context| {
            forecast(problem, found.lower_bound, context).unwrap()
        };
        let bounds = setup.with(&board, &goal, plan);
        assert_eq!(bounds.last().unwrap().bound, found.lower_bound);
        let (_, exhausted) = found.iterations.split_last().unwrap();
        for (pass, forecast) in exhausted.iter().zip(bounds) {
            assert_eq!(pass.bound, forecast.bound);
            if pass.generated > 10_000 {
                ratios.push(forecast.nodes as f64 / pass.generated as f64);
            }
        }
    }
    assert!(ratios.len() > 10, "{ratios:?}");
    assert!(
        ratios.iter().all(|ratio| (0.75..1.33).contains(ratio)),
        "{ratios:?}"
    );
}

#[test]
fn a_forecast_chooses_the_views_of_a_search_with_any_threads() {
    const BOUNDS: usize = 6;
    let goal = goal_with_home(size("3x4"), 0);
    let planning = Setup::new(ROWS_AND_COLUMNS, Pruning::Parent);
    let searching = Setup {
        threads: 2,
        ..planning
    };
    let mut directions = Vec::new();
    for board in cornered_boards(&goal, 6) {
        let trees = |problem: Problem, context: Context, is_searched: bool| {
            let mut chooser = ViewChooser::new(problem, context.budget).unwrap();
            let mut trees = Vec::new();
            for bound in (chooser.one_end.first_bound()..).step_by(2).take(BOUNDS) {
                let taken = if is_searched {
                    chooser.choose_for(bound, None, context)
                } else {
                    chooser.catch_up(bound, context)
                };
                assert!(taken.is_ok());
                trees.push((chooser.one_end.tree.direction, chooser.one_end.nodes(bound)));
            }
            trees
        };
        let planned = planning.with(&board, &goal, |problem, context| {
            trees(problem, context, false)
        });
        let searched = searching.with(&board, &goal, |problem, context| {
            trees(problem, context, true)
        });
        assert_eq!(planned, searched);
        directions.extend(planned.iter().map(|&(direction, _)| direction));
    }
    for direction in Direction::BOTH {
        assert!(directions.contains(&direction), "{direction:?}");
    }
}

/// A tree on a random 3x4 that prunes only the move back.
fn plain_simd_tree() -> Arc<SimdTree> {
    let goal = goal_with_home(size("3x4"), 0);
    let root = Position::new(&Scrambler::new(&goal, 7).uniform(), &goal);
    let pruner = Pruner::shallow(goal.size(), Pruning::Parent);
    Arc::new(
        SimdTree::new(
            Direction::Forward,
            &root,
            views(ROWS_AND_COLUMNS, &goal),
            pruner,
        )
        .unwrap(),
    )
}

/// The paths to all children that are generated within `bound`, in order, each with whether it is
/// cut off. Each node is estimated from scratch.
fn plain_tree(tree: &SimdTree, path: &[Move], bound: usize) -> Vec<(Vec<Move>, bool)> {
    let at = end_of(tree, path);
    let mut paths = Vec::new();
    for way in Move::ALL {
        let is_legal = at.size.neighbours(at.blank).any(|(legal, _)| legal == way);
        if !is_legal || path.last() == Some(&way.opposite()) {
            continue;
        }
        let child = [path, &[way]].concat();
        let estimate = View::best_estimate(&tree.views, &end_of(tree, &child)).unwrap();
        let is_cut_off = child.len() + estimate > bound;
        paths.push((child.clone(), is_cut_off));
        if !is_cut_off {
            paths.extend(plain_tree(tree, &child, bound));
        }
    }
    paths
}

fn end_of(tree: &SimdTree, path: &[Move]) -> Position {
    let mut position = tree.position.clone();
    for &way in path {
        position.slide(way);
    }
    position
}

#[test]
fn a_broad_sample_and_a_splitter_see_exactly_the_plain_tree() {
    let tree = plain_simd_tree();
    let mut sample = Sample::new(tree.clone(), usize::MAX);
    let bound = sample.first_bound() + 6;
    let paths = plain_tree(&tree, &[], bound);
    assert!(paths.len() > 500, "{}", paths.len());
    assert_eq!(sample.nodes(bound), paths.len() as f64);
    assert!(!sample.has_seen_solution());

    let leaves = paths.into_iter().filter(|(_, is_cut_off)| *is_cut_off);
    let leaves: Vec<Prefix> = leaves.map(|(path, _)| Prefix::of_moves(&path)).collect();
    let split =
        |done| Splitter::new(tree.clone(), tree.root_slack(bound), done).collect::<Vec<_>>();
    assert_eq!(split(Spans::default()), leaves);
    let mut done = Spans::default();
    done.add(Span {
        from: Boundary::Before(leaves[10].clone()),
        to: Boundary::Before(leaves[200].clone()),
    });
    assert_eq!(split(done), [&leaves[..10], &leaves[200..]].concat());
}

#[test]
fn pattern_scores_give_the_estimates_that_are_found_from_scratch() {
    let tree = plain_simd_tree();
    let mut sample = Sample::new(tree.clone(), 20).with_picks();
    let bound = sample.first_bound() + 8;
    sample.nodes(bound);
    let paths = sample.picks(300);
    assert!(paths.len().abs_diff(300) <= 1);
    let scores = PatternScores::new(&tree.position, &tree.views).unwrap();
    for (view, estimates) in tree.views.chunks(1).zip(scores.estimates(&paths)) {
        for (path, estimate) in paths.iter().zip(estimates) {
            let expected = View::best_estimate(view, &end_of(&tree, path)).unwrap();
            assert_eq!(usize::from(estimate), expected);
            assert!(path.len() + expected <= bound);
        }
    }
}

/// The length of the sequences that spans are tried on.
const LENGTH: usize = 4;

fn moves(lengths: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = Vec<Move>> {
    vec(prop::sample::select(Move::ALL.to_vec()), lengths)
}

fn boundary() -> impl Strategy<Value = Boundary> {
    let boundary = |moves: Option<Vec<Move>>| {
        moves.map_or(Boundary::End, |moves| {
            Boundary::Before(Prefix::of_moves(&moves))
        })
    };
    prop::option::weighted(0.9, moves(0..=LENGTH - 1)).prop_map(boundary)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spans_cover_only_what_was_added(
        ends in vec((boundary(), boundary()), 0..5),
        sequence in moves(LENGTH..=LENGTH),
    ) {
        let place = Boundary::Before(Prefix::of_moves(&sequence));
        let mut spans = Spans::default();
        let mut was_added = false;
        for (one, other) in ends {
            let from = one.clone().min(other.clone());
            let to = one.max(other);
            was_added |= from <= place && place < to;
            spans.add(Span { from, to });
        }
        prop_assert_eq!(spans.covers(&Prefix::of_moves(&sequence)), was_added);
        for length in 0..LENGTH {
            prop_assert!(was_added || !spans.covers(&Prefix::of_moves(&sequence[..length])));
        }
    }
}

#[test]
fn a_trial_of_the_other_direction_keeps_every_length_and_saves_nodes() {
    let goal = goal_with_home(size("3x4"), 0);
    let partition = "0aab/cabb/ccdd";
    let boards = cornered_boards(&goal, 100);
    let length_of = |board| textbook_search(&Position::new(board, &goal), false).lower_bound;
    let lengths: Vec<usize> = boards.iter().map(length_of).collect();
    // The earliest trial meets roots whose estimates are several bounds ahead.
    let [_, with_trial, without] = [1, 100, u64::MAX].map(|trial_nodes| {
        let setup = Setup {
            trial_nodes,
            choosing_nodes: u64::MAX,
            long_nodes: u64::MAX,
            ..Setup::new(partition, Pruning::Duplicates)
        };
        let mut nodes = 0;
        for (board, &length) in boards.iter().zip(&lengths) {
            let found = setup.search(board, &goal, None);
            assert_eq!(
                (found.lower_bound, found.solutions[0].len()),
                (length, length)
            );
            assert_eq!(board.play(&found.solutions[0]).unwrap(), goal);
            nodes += found.iterations.iter().map(|it| it.generated).sum::<u64>();
        }
        nodes
    });
    assert!(with_trial < without, "{with_trial} {without}");
}
