//! The solver against plain searches, through the library's public interface.

use slidetile::{
    Algorithm, Board, Control, ErrorKind, Event, Goal, Heuristic, Limit, Move, Options, Outcome,
    Partition, Scrambler, Size, Solver, Status,
};
use std::{collections::HashMap, time::Duration};

/// It needs 72 moves.
const HARD_BOARD: &str = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0";

fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    change(&mut options);
    Solver::new(options).unwrap()
}

fn searching(algorithm: Algorithm, heuristic: Heuristic) -> Solver {
    solver(|options| {
        options.algorithm = algorithm;
        options.heuristic = Some(heuristic);
    })
}

/// A* and IDA*, each with every heuristic.
fn informed_solvers() -> Vec<Solver> {
    let both = |&heuristic| [Algorithm::AStar, Algorithm::IdaStar].map(|a| searching(a, heuristic));
    Heuristic::ALL.iter().flat_map(both).collect()
}

fn partitioned(text: &str) -> Solver {
    solver(|options| options.partition = Some(text.parse().unwrap()))
}

fn named(name: &str) -> Option<Partition> {
    Some(Partition::named(name).unwrap())
}

/// A goal with its tiles in reverse, and the blank on the cell `home`.
fn goal(size: &str, home: usize) -> Board {
    let size: Size = size.parse().unwrap();
    let mut numbers: Vec<usize> = (1..size.cells()).rev().collect();
    numbers.insert(home, 0);
    Board::new(size, &numbers).unwrap()
}

fn last(board: &Board) -> Board {
    Goal::Last.board(board.size()).unwrap()
}

/// Solves, and replays every solution.
fn solve(solver: &Solver, board: &Board, goal: &Board) -> Outcome {
    let outcome = solver.solve(board, goal, &Control::new()).unwrap();
    for moves in &outcome.solutions {
        assert_eq!(&board.play(moves).unwrap(), goal);
    }
    outcome
}

fn length(outcome: &Outcome) -> usize {
    outcome.moves().unwrap().len()
}

fn lengths(outcome: &Outcome) -> Vec<usize> {
    outcome.solutions.iter().map(Vec::len).collect()
}

fn optimum(solver: &Solver, board: &Board, goal: &Board) -> usize {
    let outcome = solve(solver, board, goal);
    assert!(outcome.optimal, "{board}: {outcome:?}");
    assert_eq!(length(&outcome), outcome.lower_bound, "{board}");
    outcome.lower_bound
}

#[track_caller]
fn assert_all_find(solvers: &[Solver], board: &Board, goal: &Board, distance: usize) {
    for solver in solvers {
        assert_eq!(optimum(solver, board, goal), distance, "{solver:?}");
    }
}

/// What a plain search knows of a board.
#[derive(Clone)]
struct Truth {
    board: Board,
    distance: usize,
    shortest_paths: usize,
}

/// Every board, in order of distance.
fn plain_search(goal: &Board) -> Vec<Truth> {
    let mut found = vec![Truth {
        board: goal.clone(),
        distance: 0,
        shortest_paths: 1,
    }];
    let mut indices = HashMap::from([(goal.clone(), 0)]);
    let mut next = 0;
    while let Some(parent) = found.get(next).cloned() {
        for board in Move::ALL.iter().filter_map(|&way| parent.board.moved(way)) {
            let index = *indices.entry(board.clone()).or_insert(found.len());
            if index == found.len() {
                found.push(Truth {
                    board,
                    distance: parent.distance + 1,
                    shortest_paths: 0,
                });
            }
            if found[index].distance > parent.distance {
                found[index].shortest_paths += parent.shortest_paths;
            }
        }
        next += 1;
    }
    found
}

#[test]
fn every_3x3_and_2x4_board_is_solved_at_its_true_distance() {
    for (goal, halves) in [
        (goal("3x3", 8), "0aa/aab/bbb"),
        (goal("2x4", 0), "0aab/aabb"),
    ] {
        let solvers = [
            searching(Algorithm::IdaStar, Heuristic::Pdb),
            partitioned(halves),
        ];
        for truth in plain_search(&goal) {
            assert_all_find(&solvers, &truth.board, &goal, truth.distance);
        }
    }
}

#[test]
fn auto_takes_to_tiny_tables_after_many_boards_unless_it_may_not_build() {
    let goal = goal("3x3", 8);
    let heuristics = |solver: Solver| {
        let mut scrambler = Scrambler::new(&goal, 1);
        let outcomes = (0..200).map(|_| solve(&solver, &scrambler.uniform(), &goal));
        let mut used: Vec<Heuristic> = outcomes.filter_map(|outcome| outcome.heuristic).collect();
        used.dedup();
        used
    };
    let without_building = solver(|options| options.build_tables = false);
    assert_eq!(
        heuristics(solver(|_| {})),
        [Heuristic::LinearConflict, Heuristic::Pdb]
    );
    assert_eq!(heuristics(without_building), [Heuristic::LinearConflict]);
}

#[test]
fn every_search_agrees_with_a_plain_one() {
    const SAMPLES: usize = 25;

    let mut solvers = informed_solvers();
    solvers.push(solver(|_| {}));
    solvers.push(solver(|options| options.algorithm = Algorithm::Bfs));
    solvers.push(solver(|options| {
        options.heuristic = Some(Heuristic::Pdb);
        options.mirror = false;
        options.prune_duplicates = false;
    }));
    for goal in [
        goal("2x2", 1),
        goal("3x2", 2),
        goal("3x3", 4),
        goal("3x3", 1),
    ] {
        let truths = plain_search(&goal);
        for truth in truths.iter().step_by(truths.len().div_ceil(SAMPLES)) {
            assert_all_find(&solvers, &truth.board, &goal, truth.distance);
        }
    }
}

#[test]
fn searches_agree_on_larger_boards() {
    let bfs = solver(|options| options.algorithm = Algorithm::Bfs);
    let others = informed_solvers();
    for (size, home) in [
        ("3x4", 5),
        ("3x6", 0),
        ("6x6", 14),
        ("2x15", 29),
        ("20x20", 399),
    ] {
        let goal = goal(size, home);
        let mut scrambler = Scrambler::new(&goal, 3);
        for _ in 0..4 {
            let board = scrambler.walk(10..=14);
            assert_all_find(&others, &board, &goal, optimum(&bfs, &board, &goal));
        }
    }
}

#[test]
fn every_home_of_the_blank_works_on_the_4x4() {
    let plain = searching(Algorithm::IdaStar, Heuristic::LinearConflict);
    let tabled = ["5-5-5", "6-6-3"].map(|name| solver(|options| options.partition = named(name)));
    for home in 0..16 {
        let goal = goal("4x4", home);
        let board = Scrambler::new(&goal, home as u64).walk(50..=60);
        assert_all_find(&tabled, &board, &goal, optimum(&plain, &board, &goal));
    }
}

#[test]
fn lengths_do_not_depend_on_threads_partitions_or_direction() {
    let catalogue = [
        "directions: both\n0aab/aabb/ccdd/ccdd",
        "0aaa/bbbb/cccc/dddd",
        "a0ab/aabb/ccdd/ccdd",
        "aabb/a0bb/ccdd/ccdd",
    ];
    let on_threads = |threads| {
        solver(|options| {
            options.partition = named("5-5-5");
            options.threads = Some(threads);
        })
    };
    let one_thread = on_threads(1);
    let others = [
        on_threads(2),
        on_threads(7),
        partitioned(&catalogue.join("\n\n")),
    ];
    let goal = goal("4x4", 15);
    let mut scrambler = Scrambler::new(&goal, 11);
    for _ in 0..12 {
        let board = scrambler.uniform();
        let first = solve(&one_thread, &board, &goal);
        let again = solve(&one_thread, &board, &goal);
        assert_eq!(first.solutions, again.solutions);
        assert_eq!(first.generated, again.generated);
        assert_eq!(first.expanded, again.expanded);
        let by_pass = first.iterations.iter().map(|pass| pass.generated);
        assert_eq!(by_pass.sum::<u64>(), first.generated);
        assert!(first.optimal);
        assert_all_find(&others, &board, &goal, length(&first));
    }
}

#[test]
fn all_lists_as_many_solutions_as_a_plain_search_counts() {
    let listing = |heuristic, partition: Option<&str>| {
        solver(|options| {
            options.all = true;
            options.heuristic = Some(heuristic);
            options.partition = partition.map(|text| text.parse().unwrap());
        })
    };
    for (goal, halves) in [
        (goal("3x3", 8), "0aa/aab/bbb"),
        (goal("2x4", 7), "0aab/aabb"),
    ] {
        let solvers = [
            listing(Heuristic::Pdb, None),
            listing(Heuristic::Pdb, Some(halves)),
            listing(Heuristic::LinearConflict, None),
        ];
        let truths = plain_search(&goal);
        let farthest = truths.iter().rev().take(10);
        for truth in truths.iter().step_by(499).chain(farthest) {
            let expected = vec![truth.distance; truth.shortest_paths];
            for solver in &solvers {
                let outcome = solve(solver, &truth.board, &goal);
                assert_eq!(lengths(&outcome), expected, "{}", truth.board);
                assert!(outcome.solutions.is_sorted_by(|one, next| one < next));
            }
        }
    }
}

#[test]
fn boards_that_other_solvers_got_wrong() {
    let cases = [
        ("1 2 3 0/5 6 7 4", Goal::Last, Some(1)),
        ("2 1 3 0/5 6 7 4", Goal::Last, None),
        ("1 2/3 0/5 4", Goal::Last, Some(1)),
        ("1 2 3/0 8 4/7 6 5", Goal::Spiral, Some(1)),
        ("7 2 4/5 0 6/8 3 1", Goal::Last, Some(20)),
        ("7 2 4/5 0 6/8 3 1", Goal::First, Some(26)),
        ("5 4 1 2/7 0 6 3", Goal::Last, Some(16)),
        ("8 7 0/6 5 4/3 2 1", Goal::Last, Some(26)),
        ("2 1 4 3/5 6 7 0", Goal::Last, Some(28)),
        ("8 6 7/2 5 4/3 0 1", Goal::Last, Some(31)),
        ("1 2 3/4 5 6/7 8 0", Goal::Last, Some(0)),
        ("1 2 3 4/5 6 7 8/0 10 9 11/12 14 13 15", Goal::Last, None),
    ];
    let solvers = [
        solver(|_| {}),
        searching(Algorithm::AStar, Heuristic::LinearConflict),
        searching(Algorithm::IdaStar, Heuristic::Pdb),
    ];
    for (board, goal, distance) in cases {
        let board: Board = board.parse().unwrap();
        let goal = goal.board(board.size()).unwrap();
        if let Some(distance) = distance {
            assert_all_find(&solvers, &board, &goal, distance);
            continue;
        }
        for outcome in solvers.iter().map(|solver| solve(solver, &board, &goal)) {
            assert_eq!(outcome.status, Status::Unsolvable, "{board}");
            assert!(outcome.moves().is_none() && !outcome.optimal);
        }
    }
}

#[test]
fn no_heuristic_counts_the_blank() {
    let solver = solver(|_| {});
    let board: Board = "1 2 3/4 5 6/7 0 8".parse().unwrap();
    for &heuristic in Heuristic::ALL {
        let estimate = solver.estimate(&board, last(&board), heuristic, &Control::new());
        assert_eq!(estimate.unwrap(), 1, "{heuristic}");
    }
}

#[test]
fn both_ways_round_a_square_are_listed() {
    let board: Board = "1 2 3/4 0 8/7 6 5".parse().unwrap();
    let outcome = solve(&solver(|options| options.all = true), &board, &last(&board));
    assert_eq!(lengths(&outcome), [6, 6]);
}

#[test]
fn fast_solves_every_shape_from_every_kind_of_home() {
    let small = (2..=8).flat_map(|rows| (2..=8).map(move |columns| (rows, columns)));
    let large = [(2, 40), (33, 2), (3, 25), (17, 4), (15, 15), (30, 9)];
    let solvers = [0, 1].map(|effort| {
        solver(|options| {
            options.algorithm = Algorithm::Fast;
            options.effort = effort;
            options.memory = Some(100_000);
        })
    });
    for (rows, columns) in small.chain(large) {
        let cells = rows * columns;
        for home in [0, columns - 1, cells / 2, cells - columns, cells - 1] {
            let goal = goal(&format!("{rows}x{columns}"), home);
            let mut scrambler = Scrambler::new(&goal, home as u64);
            for board in [
                scrambler.uniform(),
                scrambler.uniform(),
                scrambler.walk(7..=7),
            ] {
                for outcome in solvers.iter().map(|solver| solve(solver, &board, &goal)) {
                    assert!(length(&outcome) >= outcome.lower_bound);
                    assert_eq!(outcome.optimal, board == goal);
                }
            }
        }
    }
}

#[test]
fn a_weight_keeps_its_promise_and_claims_no_optimum() {
    const WEIGHT: f64 = 1.5;

    let goal = goal("3x3", 0);
    let truths = plain_search(&goal);
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar] {
        let solver = solver(|options| {
            options.algorithm = algorithm;
            options.heuristic = Some(Heuristic::Manhattan);
            options.weight = WEIGHT;
        });
        for truth in truths.iter().skip(1).step_by(2000) {
            let outcome = solve(&solver, &truth.board, &goal);
            assert!(!outcome.optimal);
            assert!(outcome.lower_bound <= truth.distance);
            assert!(length(&outcome) as f64 <= WEIGHT * truth.distance as f64);
        }
    }
}

#[test]
fn a_limit_is_an_outcome_with_a_true_bound() {
    let board: Board = HARD_BOARD.parse().unwrap();
    let limit_reached = |change: fn(&mut Options)| {
        let outcome = solve(&solver(change), &board, &last(&board));
        assert_eq!(outcome.status, Status::Limit);
        assert!(outcome.moves().is_none() && !outcome.optimal);
        assert!((10..=72).contains(&outcome.lower_bound));
        let limit = outcome.limit.unwrap();
        assert!(outcome.reason.unwrap().contains(&limit.to_string()));
        limit
    };

    let of_auto = limit_reached(|options| options.node_limit = Some(5000));
    assert_eq!(of_auto, Limit::Nodes);
    let with_tables = limit_reached(|options| {
        options.partition = named("5-5-5");
        options.node_limit = Some(100_000);
    });
    assert_eq!(with_tables, Limit::Nodes);
    let without_tables = limit_reached(|options| {
        options.heuristic = Some(Heuristic::Manhattan);
        options.time_limit = Some(Duration::ZERO);
    });
    assert_eq!(without_tables, Limit::Time);
    let of_bfs = limit_reached(|options| {
        options.algorithm = Algorithm::Bfs;
        options.memory = Some(1 << 20);
    });
    assert!(matches!(of_bfs, Limit::Memory { bytes, .. } if bytes == 1 << 20));
    let of_astar = limit_reached(|options| {
        options.algorithm = Algorithm::AStar;
        options.heuristic = Some(Heuristic::Manhattan);
        options.memory = Some(1 << 20);
    });
    assert_eq!(of_astar, of_bfs);
}

#[test]
fn searches_report_progress_and_can_be_cancelled() {
    let solver = searching(Algorithm::IdaStar, Heuristic::Misplaced);
    let board: Board = HARD_BOARD.parse().unwrap();
    let stop = Control::new();
    let control = stop.clone().on_event(move |event| {
        if matches!(event, Event::Search { .. }) {
            stop.cancel();
        }
    });
    let search = || solver.solve(&board, last(&board), &control);
    std::thread::scope(|scope| {
        for search in [scope.spawn(search), scope.spawn(search)] {
            let error = search.join().unwrap().unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Cancelled);
        }
    });
    // This succeeds only if nothing in this process has started the global pool.
    rayon::ThreadPoolBuilder::new().build_global().unwrap();
}

#[test]
fn scrambles_are_uniform_over_the_solvable_boards() {
    /// Each count's standard deviation is about 30.
    const DRAWS_PER_BOARD: usize = 1000;
    const TOLERANCE: usize = 120;

    let goal = goal("2x2", 2);
    let truths = plain_search(&goal);
    let mut scrambler = Scrambler::new(&goal, 1);
    let mut counts = HashMap::new();
    for _ in 0..DRAWS_PER_BOARD * truths.len() {
        *counts.entry(scrambler.uniform()).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), truths.len());
    for truth in truths {
        assert!(DRAWS_PER_BOARD.abs_diff(counts[&truth.board]) < TOLERANCE);
    }
}
