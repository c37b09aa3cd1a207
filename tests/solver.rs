//! The solver against plain searches, through the library's public interface.

use slidetile::{
    Algorithm, Board, Control, ErrorKind, Event, Goal, Heuristic, Move, Options, Outcome,
    Partition, Scrambler, Size, Solver, Status,
};
use std::collections::HashMap;

const HEURISTICS: [Heuristic; 4] = [
    Heuristic::Misplaced,
    Heuristic::Manhattan,
    Heuristic::LinearConflict,
    Heuristic::Pdb,
];

fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    change(&mut options);
    Solver::new(options).unwrap()
}

fn searching(algorithm: Algorithm, heuristic: Heuristic) -> Solver {
    solver(|options| (options.algorithm, options.heuristic) = (algorithm, Some(heuristic)))
}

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
    outcome
        .solutions
        .iter()
        .for_each(|moves| assert_eq!(&board.play(moves).unwrap(), goal));
    outcome
}

fn optimum(solver: &Solver, board: &Board, goal: &Board) -> usize {
    let outcome = solve(solver, board, goal);
    assert!(
        outcome.optimal && outcome.moves().unwrap().len() == outcome.lower_bound,
        "{board}: {outcome:?}"
    );
    outcome.lower_bound
}

/// Every board in order of distance, with its distance and its number of shortest paths.
fn plain_search(goal: &Board) -> Vec<(Board, usize, usize)> {
    let (mut boards, mut places, mut next) = (
        vec![(goal.clone(), 0, 1)],
        HashMap::from([(goal.clone(), 0)]),
        0,
    );
    while let Some((board, distance, paths)) = boards.get(next).cloned() {
        for neighbour in Move::ALL.into_iter().filter_map(|way| board.moved(way)) {
            let place = *places.entry(neighbour.clone()).or_insert(boards.len());
            if place == boards.len() {
                boards.push((neighbour, distance + 1, 0));
            }
            boards[place].2 += if boards[place].1 > distance { paths } else { 0 };
        }
        next += 1;
    }
    boards
}

fn partitioned(text: &str) -> Solver {
    solver(|options| options.partition = Some(text.parse().unwrap()))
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
        for (board, distance, _) in plain_search(&goal) {
            solvers
                .iter()
                .for_each(|solver| assert_eq!(optimum(solver, &board, &goal), distance));
        }
    }
}

#[test]
fn every_search_agrees_with_a_plain_one() {
    let mut solvers = vec![
        solver(|_| {}),
        solver(|options| options.algorithm = Algorithm::Bfs),
    ];
    solvers.extend(HEURISTICS.into_iter().flat_map(|heuristic| {
        [Algorithm::AStar, Algorithm::IdaStar].map(|algorithm| searching(algorithm, heuristic))
    }));
    solvers.push(solver(|options| {
        (options.heuristic, options.mirror, options.prune_duplicates) =
            (Some(Heuristic::Pdb), false, false)
    }));
    for goal in [
        goal("2x2", 1),
        goal("3x2", 2),
        goal("3x3", 4),
        goal("3x3", 1),
    ] {
        let boards = plain_search(&goal);
        for (board, distance, _) in boards.iter().step_by(boards.len().div_ceil(25)) {
            solvers.iter().for_each(|solver| {
                assert_eq!(optimum(solver, board, &goal), *distance, "{solver:?}")
            });
        }
    }
}

#[test]
fn searches_agree_on_larger_boards() {
    let bfs = solver(|options| options.algorithm = Algorithm::Bfs);
    let others = HEURISTICS.map(|heuristic| {
        [
            searching(Algorithm::AStar, heuristic),
            searching(Algorithm::IdaStar, heuristic),
        ]
    });
    for goal in [
        goal("3x4", 5),
        goal("3x6", 0),
        goal("6x6", 14),
        goal("2x15", 29),
        goal("20x20", 399),
    ] {
        let mut scrambler = Scrambler::new(&goal, 3);
        for board in (0..4).map(|_| scrambler.walk(10..=14)) {
            let length = optimum(&bfs, &board, &goal);
            others
                .iter()
                .flatten()
                .for_each(|solver| assert_eq!(optimum(solver, &board, &goal), length));
        }
    }
}

#[test]
fn every_home_of_the_blank_works_on_the_4x4() {
    let plain = searching(Algorithm::IdaStar, Heuristic::LinearConflict);
    let tabled = ["5-5-5", "6-6-3"]
        .map(|name| solver(|options| options.partition = Some(Partition::named(name).unwrap())));
    for goal in (0..16).map(|home| goal("4x4", home)) {
        let board = Scrambler::new(&goal, goal.blank().index() as u64).walk(50..=60);
        let length = optimum(&plain, &board, &goal);
        tabled
            .iter()
            .for_each(|solver| assert_eq!(optimum(solver, &board, &goal), length));
    }
}

#[test]
fn lengths_do_not_depend_on_threads_partitions_or_direction() {
    let catalogue = "directions: both\n0aab/aabb/ccdd/ccdd\n\n0aaa/bbbb/cccc/dddd\n\na0ab/aabb/ccdd/ccdd\n\naabb/a0bb/ccdd/ccdd";
    let named = |threads| {
        solver(|options| {
            (options.partition, options.threads) =
                (Some(Partition::named("5-5-5").unwrap()), Some(threads))
        })
    };
    let (goal, solvers) = (
        goal("4x4", 15),
        [named(1), named(2), named(7), partitioned(catalogue)],
    );
    let mut scrambler = Scrambler::new(&goal, 11);
    for board in (0..12).map(|_| scrambler.uniform()) {
        let (first, again) = (
            solve(&solvers[0], &board, &goal),
            solve(&solvers[0], &board, &goal),
        );
        assert_eq!(
            (&first.solutions, first.generated, first.expanded),
            (&again.solutions, again.generated, again.expanded)
        );
        assert_eq!(
            first
                .iterations
                .iter()
                .map(|pass| pass.generated)
                .sum::<u64>(),
            first.generated
        );
        solvers
            .iter()
            .for_each(|solver| assert_eq!(optimum(solver, &board, &goal), first.lower_bound));
    }
}

#[test]
fn all_lists_as_many_solutions_as_a_plain_search_counts() {
    let all = |heuristic, partition: Option<&str>| {
        solver(|options| {
            (options.all, options.heuristic, options.partition) = (
                true,
                Some(heuristic),
                partition.map(|text| text.parse().unwrap()),
            )
        })
    };
    for (goal, halves) in [
        (goal("3x3", 8), "0aa/aab/bbb"),
        (goal("2x4", 7), "0aab/aabb"),
    ] {
        let (boards, solvers) = (
            plain_search(&goal),
            [
                all(Heuristic::Pdb, None),
                all(Heuristic::Pdb, Some(halves)),
                all(Heuristic::LinearConflict, None),
            ],
        );
        for (board, distance, paths) in boards
            .iter()
            .step_by(499)
            .chain(boards.iter().rev().take(10))
        {
            for outcome in solvers.iter().map(|solver| solve(solver, board, &goal)) {
                assert!(
                    outcome
                        .solutions
                        .iter()
                        .all(|moves| moves.len() == *distance)
                        && outcome.solutions.is_sorted_by(|one, next| one < next)
                );
                assert_eq!(outcome.solutions.len(), *paths, "{board}");
            }
        }
    }
}

#[test]
fn boards_that_other_solvers_got_wrong() {
    let cases = [
        ("1 2 3 0/5 6 7 4", "last", Some(1)),
        ("2 1 3 0/5 6 7 4", "last", None),
        ("1 2/3 0/5 4", "last", Some(1)),
        ("1 2 3/0 8 4/7 6 5", "spiral", Some(1)),
        ("7 2 4/5 0 6/8 3 1", "last", Some(20)),
        ("7 2 4/5 0 6/8 3 1", "first", Some(26)),
        ("5 4 1 2/7 0 6 3", "last", Some(16)),
        ("8 7 0/6 5 4/3 2 1", "last", Some(26)),
        ("2 1 4 3/5 6 7 0", "last", Some(28)),
        ("8 6 7/2 5 4/3 0 1", "last", Some(31)),
        ("1 2 3/4 5 6/7 8 0", "last", Some(0)),
        (
            "1, 2, 3, 4, 5, 6, 7, 8, 0, 10, 9, 11, 12, 14, 13, 15",
            "last",
            None,
        ),
    ];
    let solvers = [
        solver(|_| {}),
        searching(Algorithm::AStar, Heuristic::LinearConflict),
        searching(Algorithm::IdaStar, Heuristic::Pdb),
    ];
    for ((board, goal, length), solver) in cases
        .into_iter()
        .flat_map(|case| solvers.iter().map(move |solver| (case, solver)))
    {
        let board: Board = board.parse().unwrap();
        let outcome = solve(
            solver,
            &board,
            &goal.parse::<Goal>().unwrap().board(board.size()).unwrap(),
        );
        assert_eq!(
            (outcome.moves().map(<[_]>::len), outcome.optimal),
            (length, length.is_some()),
            "{board}"
        );
        assert_eq!(outcome.status == Status::Unsolvable, length.is_none());
    }
    let board: Board = "1 2 3/4 5 6/7 0 8".parse().unwrap();
    assert_eq!(
        HEURISTICS.map(|heuristic| solvers[0]
            .estimate(&board, &last(&board), heuristic, &Control::new())
            .unwrap()),
        [1; 4]
    );
    let board: Board = "1 2 3/4 0 8/7 6 5".parse().unwrap();
    assert_eq!(
        solve(&solver(|options| options.all = true), &board, &last(&board))
            .solutions
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>(),
        [6, 6]
    );
}

#[test]
fn fast_solves_every_shape_from_every_kind_of_home() {
    let shapes = (2..=8)
        .flat_map(|rows| (2..=8).map(move |columns| (rows, columns)))
        .chain([(2, 40), (33, 2), (3, 25), (17, 4), (15, 15), (30, 9)]);
    let solvers = [0, 1].map(|effort| {
        solver(|options| {
            (options.algorithm, options.effort, options.memory) =
                (Algorithm::Fast, effort, Some(100_000))
        })
    });
    for (rows, columns) in shapes {
        for home in [
            0,
            columns - 1,
            rows * columns / 2,
            rows * columns - columns,
            rows * columns - 1,
        ] {
            let goal = goal(&format!("{rows}x{columns}"), home);
            let mut scrambler = Scrambler::new(&goal, home as u64);
            for board in [
                scrambler.uniform(),
                scrambler.uniform(),
                scrambler.walk(7..=7),
            ] {
                let [plain, beam] = solvers
                    .each_ref()
                    .map(|solver| solve(solver, &board, &goal));
                assert!(
                    beam.moves().unwrap().len() >= beam.lower_bound
                        && beam.optimal == (board == goal)
                );
                assert!(plain.moves().unwrap().len() >= plain.lower_bound);
            }
        }
    }
}

#[test]
fn a_weight_keeps_its_promise_and_claims_no_optimum() {
    let goal = goal("3x3", 0);
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar] {
        let solver = solver(|options| {
            (options.algorithm, options.heuristic, options.weight) =
                (algorithm, Some(Heuristic::Manhattan), 1.5)
        });
        for (board, distance, _) in plain_search(&goal).into_iter().skip(1).step_by(2000) {
            let outcome = solve(&solver, &board, &goal);
            assert!(
                !outcome.optimal
                    && outcome.lower_bound <= distance
                    && 2 * outcome.moves().unwrap().len() <= 3 * distance
            );
        }
    }
}

#[test]
fn a_limit_is_an_outcome_with_a_true_bound() {
    let board: Board = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0".parse().unwrap();
    let limits: [fn(&mut Options); 5] = [
        |options| options.node_limit = Some(5000),
        |options| (options.algorithm, options.memory) = (Algorithm::Bfs, Some(1 << 20)),
        |options| {
            (options.algorithm, options.heuristic, options.memory) =
                (Algorithm::AStar, Some(Heuristic::Manhattan), Some(1 << 20))
        },
        |options| {
            (options.partition, options.node_limit) =
                (Some(Partition::named("5-5-5").unwrap()), Some(100_000))
        },
        |options| {
            (options.heuristic, options.time_limit) =
                (Some(Heuristic::Manhattan), Some(std::time::Duration::ZERO))
        },
    ];
    for outcome in limits.map(|limit| solve(&solver(limit), &board, &last(&board))) {
        assert!(outcome.status == Status::Limit && !outcome.optimal && outcome.moves().is_none());
        assert!(
            (10..=72).contains(&outcome.lower_bound) && outcome.reason.unwrap().contains("limit")
        );
    }
}

#[test]
fn a_solver_is_shared_between_threads_reports_progress_and_can_be_cancelled() {
    let (solver, stop) = (
        searching(Algorithm::IdaStar, Heuristic::Misplaced),
        Control::new(),
    );
    let board: Board = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0".parse().unwrap();
    let control = stop.clone().on_event(move |event| {
        if matches!(event, Event::Search { .. }) {
            stop.cancel();
        }
    });
    std::thread::scope(|scope| {
        let searches =
            [(); 2].map(|()| scope.spawn(|| solver.solve(&board, &last(&board), &control)));
        assert!(
            searches
                .into_iter()
                .all(|search| search.join().unwrap().unwrap_err().kind() == ErrorKind::Cancelled)
        );
    });
    // This succeeds only if nothing in this process has started the global pool.
    rayon::ThreadPoolBuilder::new().build_global().unwrap();
}

#[test]
fn scrambles_are_uniform_over_the_solvable_boards() {
    let (goal, mut counts) = (goal("2x2", 2), HashMap::new());
    let mut scrambler = Scrambler::new(&goal, 1);
    (0..12_000).for_each(|_| *counts.entry(scrambler.uniform()).or_insert(0) += 1);
    assert!(
        plain_search(&goal)
            .iter()
            .all(|(board, ..)| (880..1120).contains(&counts[board]))
            && counts.len() == 12
    );
}
