//! Samples against whole trees, and searches in parcels against the textbook's.

use super::{
    super::{
        found::Found,
        idastar,
        move_string::MoveString,
        pruner::{Pruner, Pruning},
        tuned::{Direction, FringeBeam, Problem, Route, tests::with_problem},
        weight::Weight,
    },
    Logbook, Progress, Provisions, forecast,
    navigator::Navigator,
    sample::Sample,
    search,
    spans::{Mark, Span, Spans},
    splitter::Splitter,
    survey::Surveyor,
};
use crate::{
    control::Stop,
    error::Result,
    heuristic::{LinearConflict, View, tests::views},
    puzzle::{Board, Move, Position, Scrambler},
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
const SHORT_NODES: u64 = 200;

/// How one run of a search is set up.
#[derive(Clone, Copy)]
struct Leg<'a> {
    partition: &'a str,
    /// Whether it has views from the goal too.
    is_reversible: bool,
    pruning: Pruning,
    threads: usize,
    node_limit: u64,
}

impl Leg<'_> {
    fn new(partition: &str, pruning: Pruning) -> Leg<'_> {
        Leg {
            partition,
            is_reversible: true,
            pruning,
            threads: 1,
            node_limit: u64::MAX,
        }
    }

    fn with<T>(self, board: &Board, goal: &Board, work: impl FnOnce(&Problem) -> T) -> T {
        let start = Position::new(board, goal);
        let views = views(self.partition, goal);
        with_problem(&start, &views, self.threads, self.node_limit, |problem| {
            work(&Problem {
                pruning: self.pruning,
                all: self.pruning == Pruning::Longer,
                both_directions: self.is_reversible,
                short_nodes: SHORT_NODES,
                ..*problem
            })
        })
    }

    /// The board's blank must be in a corner.
    fn catalogues(
        self,
        board: &Board,
        goal: &Board,
    ) -> impl Fn(Direction, u64) -> Result<Option<Arc<Vec<View>>>> {
        let forward = Arc::new(views(self.partition, goal));
        let backward = Arc::new(views(self.partition, board));
        move |direction, _| match direction {
            Direction::Forward => Ok(Some(forward.clone())),
            Direction::Backward => Ok(self.is_reversible.then(|| backward.clone())),
        }
    }

    fn search(self, board: &Board, goal: &Board, logbook: Option<&Logbook>) -> Found {
        let provisions = Provisions {
            catalogues: &self.catalogues(board, goal),
            logbook,
            save_every: Duration::ZERO,
            on_dispatch: &|_| {},
        };
        self.with(board, goal, |problem| search(problem, &provisions).unwrap())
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
    let settings = idastar::Settings {
        pruning: Pruning::Longer,
        weight: Weight::ONE,
        all: true,
        patience: None,
    };
    let estimator = LinearConflict::new(goal.size());
    let found = Leg::new(PAIRS, Pruning::Longer).with(board, goal, |problem| {
        idastar::search(problem.start, &estimator, settings, problem.means.budget)
    });
    let mut solutions = found.unwrap().solutions;
    solutions.sort_unstable();
    solutions
}

#[track_caller]
fn assert_solves(found: &Found, expected: &[Vec<Move>], pruning: Pruning) {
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
fn parcels_find_the_textbook_solutions() {
    let goal = goal_with_home(size("3x4"), 0);
    for board in cornered_boards(&goal, 12) {
        let expected = textbook_solutions(&board, &goal);
        for pruning in [Pruning::Parent, Pruning::Longer, Pruning::Duplicates] {
            let found = Leg::new(ROWS_AND_COLUMNS, pruning).search(&board, &goal, None);
            assert_solves(&found, &expected, pruning);
        }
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
            Leg::new(PAIRS, Pruning::Duplicates).with(&board, &goal, |problem| {
                let root = problem.start.clone();
                let views = problem.views.to_vec();
                let route = Route::new(root, views, problem.pruner_after(0)).unwrap();
                let beam = FringeBeam {
                    proven: 0,
                    longest,
                    nodes,
                };
                let moves = beam.search(&route, problem.means).unwrap();
                assert!(moves.iter().all(|moves| board.play(moves).unwrap() == goal));
                assert!(problem.means.budget.generated() <= 10 * nodes);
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
        let logbook = Logbook::new(None, |progress| {
            assert!(progress.suits(&board, &goal));
            let is_longer = |moves: &MoveString| moves.len() > progress.bound;
            if progress.done.is_empty() && progress.solutions.iter().any(is_longer) {
                found_early.fetch_add(1, Relaxed);
            }
            Ok(())
        });
        let found = Leg::new(PAIRS, Pruning::Duplicates).search(&board, &goal, Some(&logbook));
        let expected = textbook_solutions(&board, &goal);
        assert_solves(&found, &expected, Pruning::Duplicates);
    }
    assert!(found_early.into_inner() > 0);
}

#[test]
fn a_search_that_keeps_changing_its_tables_and_threads_loses_no_solution() {
    let goal = goal_with_home(size("3x4"), 0);
    let mut resumed_directions = Vec::new();
    for board in cornered_boards(&goal, 10) {
        let expected = textbook_solutions(&board, &goal);
        for prunings in [[Pruning::Longer; 2], [Pruning::Parent, Pruning::Duplicates]] {
            let mut stored = "null".to_string();
            for run in 0.. {
                let leg = Leg {
                    partition: [ROWS_AND_COLUMNS, PAIRS][run % 2],
                    is_reversible: run % 5 != 4,
                    pruning: prunings[run / 2 % 2],
                    threads: 1 + run % 3,
                    node_limit: 3000 * (1 + run as u64),
                };
                let last: Option<Progress> = serde_json::from_str(&stored).unwrap();
                let begun = last.iter().filter(|last| !last.done.is_empty());
                resumed_directions.extend(begun.map(|last| last.direction));
                let logbook = Logbook::new(last, |progress| {
                    assert!(progress.suits(&board, &goal));
                    assert!(progress.bound <= expected[0].len());
                    Ok(())
                });
                let found = leg.search(&board, &goal, Some(&logbook));
                if found.stop != Some(Stop::Nodes) {
                    assert_solves(&found, &expected, leg.pruning);
                    break;
                }
                stored = serde_json::to_string(&logbook.last()).unwrap();
            }
        }
    }
    for direction in Direction::BOTH {
        assert!(resumed_directions.contains(&direction), "{direction:?}");
    }
}

#[test]
fn a_resumed_search_repeats_next_to_nothing() {
    let goal = goal_with_home(size("3x4"), 0);
    let board: Board = "0 3 2 1/8 7 6 5/4 11 10 9".parse().unwrap();
    let leg = Leg::new(PAIRS, Pruning::Longer);
    let nodes_of = |found: &Found| found.iterations.iter().map(|pass| pass.generated).sum();
    let whole: u64 = nodes_of(&leg.search(&board, &goal, None));

    let logbook = Logbook::new(None, |_| Ok(()));
    let half = Leg {
        node_limit: whole * 6 / 10,
        ..leg
    };
    assert_eq!(
        half.search(&board, &goal, Some(&logbook)).stop,
        Some(Stop::Nodes)
    );
    assert_eq!(half.search(&board, &goal, Some(&logbook)).stop, None);
    let idle = Leg {
        node_limit: 0,
        ..leg
    };
    assert_eq!(idle.search(&board, &goal, Some(&logbook)).stop, None);
}

#[test]
fn forecasts_are_near_the_nodes_that_are_then_generated() {
    let goal = goal_with_home(size("3x4"), 0);
    let leg = Leg {
        is_reversible: false,
        ..Leg::new(PAIRS, Pruning::Parent)
    };
    let mut ratios = Vec::new();
    for board in cornered_boards(&goal, 12) {
        let found = leg.search(&board, &goal, None);
        let plan = |problem: &Problem| forecast(problem, &|_, _| Ok(None)).unwrap();
        let bounds = leg.with(&board, &goal, plan);
        assert!(bounds.last().unwrap().bound >= found.lower_bound);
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
fn a_plan_takes_the_routes_of_a_search_with_any_threads() {
    const BOUNDS: usize = 6;
    let goal = goal_with_home(size("3x4"), 0);
    let planning = Leg::new(ROWS_AND_COLUMNS, Pruning::Parent);
    let searching = Leg {
        threads: 2,
        ..planning
    };
    let mut directions = Vec::new();
    for board in cornered_boards(&goal, 6) {
        let catalogues = planning.catalogues(&board, &goal);
        let routes = |problem: &Problem, is_searched: bool| {
            let mut navigator = Navigator::new(problem, &catalogues).unwrap();
            let mut routes = Vec::new();
            for bound in (navigator.sample.first_bound()..).step_by(2).take(BOUNDS) {
                let taken = if is_searched {
                    navigator.steer(bound, None)
                } else {
                    navigator.pass(bound)
                };
                assert!(taken.is_ok());
                routes.push((navigator.direction, navigator.sample.nodes(bound)));
            }
            routes
        };
        let planned = planning.with(&board, &goal, |problem| routes(problem, false));
        let searched = searching.with(&board, &goal, |problem| routes(problem, true));
        assert_eq!(planned, searched);
        directions.extend(planned.iter().map(|&(direction, _)| direction));
    }
    for direction in Direction::BOTH {
        assert!(directions.contains(&direction), "{direction:?}");
    }
}

/// A route on a random 3x4 that prunes only the move back.
fn plain_route() -> Arc<Route> {
    let goal = goal_with_home(size("3x4"), 0);
    let root = Position::new(&Scrambler::new(&goal, 7).uniform(), &goal);
    let pruner = Pruner::shallow(goal.size(), Pruning::Parent);
    Arc::new(Route::new(root, views(ROWS_AND_COLUMNS, &goal), pruner).unwrap())
}

/// The paths to all children that are generated within `bound`, in order, each with whether it is
/// cut off. Each node is estimated from scratch.
fn plain_tree(route: &Route, path: &[Move], bound: usize) -> Vec<(Vec<Move>, bool)> {
    let at = end_of(route, path);
    let mut tree = Vec::new();
    for way in Move::ALL {
        let is_legal = at.size.neighbours(at.blank).any(|(legal, _)| legal == way);
        if !is_legal || path.last() == Some(&way.opposite()) {
            continue;
        }
        let child = [path, &[way]].concat();
        let estimate = View::best_estimate(&route.views, &end_of(route, &child)).unwrap();
        let is_cut_off = child.len() + estimate > bound;
        tree.push((child.clone(), is_cut_off));
        if !is_cut_off {
            tree.extend(plain_tree(route, &child, bound));
        }
    }
    tree
}

fn end_of(route: &Route, path: &[Move]) -> Position {
    let mut position = route.root.clone();
    for &way in path {
        position.slide(way);
    }
    position
}

#[test]
fn a_broad_sample_and_a_splitter_see_exactly_the_plain_tree() {
    let route = plain_route();
    let mut sample = Sample::new(route.clone(), usize::MAX);
    let bound = sample.first_bound() + 6;
    assert!(!sample.has_solution_within(bound));
    let tree = plain_tree(&route, &[], bound);
    assert!(tree.len() > 500, "{}", tree.len());
    assert_eq!(sample.nodes(bound), tree.len() as f64);

    let leaves = tree.into_iter().filter(|(_, is_cut_off)| *is_cut_off);
    let leaves: Vec<MoveString> = leaves.map(|(path, _)| MoveString(path)).collect();
    let split = |done| Splitter::new(route.clone(), bound, done).collect::<Vec<_>>();
    assert_eq!(split(Spans::default()), leaves);
    let mut done = Spans::default();
    done.add(Span {
        from: Mark::Before(leaves[10].clone()),
        to: Mark::Before(leaves[200].clone()),
    });
    assert_eq!(split(done), [&leaves[..10], &leaves[200..]].concat());
}

#[test]
fn a_survey_gives_the_estimates_that_are_found_from_scratch() {
    let route = plain_route();
    let mut sample = Sample::new(route.clone(), 20);
    let bound = sample.first_bound() + 8;
    sample.nodes(bound);
    let paths = sample.picks(300);
    assert!(paths.len().abs_diff(300) <= 1);
    let surveyor = Surveyor::new(&route.root, &route.views).unwrap();
    for (view, estimates) in route.views.chunks(1).zip(surveyor.estimates(&paths)) {
        for (path, estimate) in paths.iter().zip(estimates) {
            let expected = View::best_estimate(view, &end_of(&route, path)).unwrap();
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

fn mark() -> impl Strategy<Value = Mark> {
    let mark = |moves: Option<_>| moves.map_or(Mark::End, |moves| Mark::Before(MoveString(moves)));
    prop::option::weighted(0.9, moves(0..=LENGTH - 1)).prop_map(mark)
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
        ends in vec((mark(), mark()), 0..5),
        sequence in moves(LENGTH..=LENGTH),
    ) {
        let place = Mark::Before(MoveString(sequence.clone()));
        let mut spans = Spans::default();
        let mut was_added = false;
        for (one, other) in ends {
            let from = one.clone().min(other.clone());
            let to = one.max(other);
            was_added |= from <= place && place < to;
            spans.add(Span { from, to });
        }
        prop_assert_eq!(spans.covers(&sequence), was_added);
        for length in 0..LENGTH {
            prop_assert!(was_added || !spans.covers(&sequence[..length]));
        }
    }
}
