//! Labels and scrambles at a distance, against plain searches.

use crate::plain::{self, last};
use slidetile::{
    Algorithm, Board, Control, DistanceSample, ErrorKind, Heuristic, Limit, Move, MoveStyle,
    Options, Outcome, Partition, Scrambler, Solver, Status, error::Detail,
};
use std::collections::{HashMap, HashSet};

fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    change(&mut options);
    Solver::new(options).unwrap()
}

fn small_tables(options: &mut Options) {
    options.partition = Some(Partition::named("5-5-5").unwrap());
}

fn solve(solver: &Solver, board: &Board, goal: &Board) -> Outcome {
    solver.solve(board, goal, &Control::new()).unwrap()
}

fn draw(solver: &Solver, goal: &Board, distance: usize, seed: u64, count: usize) -> DistanceSample {
    let sample = solver.boards_at(goal, distance, seed, count, &Control::new());
    let sample = sample.unwrap();
    assert_eq!(sample.boards.len(), count);
    sample
}

#[test]
fn best_moves_equal_a_plain_search_whatever_finds_them() {
    let goal = last("3x3");
    let truth = plain::distances(&goal);
    let changes: [fn(&mut Options); 8] = [
        |_| {},
        |options| options.heuristic = Some(Heuristic::Pdb),
        |options| options.heuristic = Some(Heuristic::Manhattan),
        |options| options.partition = Some("a a a\na b b\nb b 0".parse().unwrap()),
        |options| options.algorithm = Algorithm::AStar,
        |options| options.algorithm = Algorithm::Bfs,
        |options| options.all = true,
        |options| options.prune_duplicates = false,
    ];
    for (seed, change) in (0..).zip(changes) {
        let solver = solver(|options| {
            options.best_moves = true;
            change(options);
        });
        let mut scrambler = Scrambler::new(&goal, seed);
        let mut boards: Vec<Board> = (0..60).map(|_| scrambler.uniform()).collect();
        boards.extend((0..6).map(|moves| scrambler.walk(moves..=moves)));
        for board in &boards {
            let outcome = solve(&solver, board, &goal);
            assert_eq!(outcome.lower_bound, truth[board]);
            let expected = plain::best_moves(board, &truth);
            assert_eq!(outcome.best_moves, Some(expected), "{seed}: {board}");
        }
    }
}

#[test]
fn best_moves_of_fifteen_puzzles_lead_to_shorter_solutions() {
    let goal = last("4x4");
    let plain = solver(small_tables);
    let labeller = solver(|options| {
        small_tables(options);
        options.best_moves = true;
    });
    let mut scrambler = Scrambler::new(&goal, 5);
    for board in (0..25).map(|_| scrambler.uniform()) {
        let outcome = solve(&labeller, &board, &goal);
        let is_best = |&way: &Move| {
            let length = |next| solve(&plain, &next, &goal).lower_bound;
            board.moved(way).map(length) == Some(outcome.lower_bound - 1)
        };
        let expected = Move::ALL.into_iter().filter(is_best).collect();
        assert_eq!(outcome.best_moves, Some(expected), "{board}");
    }
}

#[test]
fn a_limit_gives_no_best_moves_rather_than_some() {
    let goal = last("3x3");
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let with = |best_moves, node_limit| {
        let solver = solver(|options| {
            options.heuristic = Some(Heuristic::Manhattan);
            options.best_moves = best_moves;
            options.node_limit = node_limit;
        });
        solve(&solver, &board, &goal)
    };
    let stopped = with(true, Some(with(false, None).generated + 10));
    assert_eq!(
        (stopped.status, stopped.limit),
        (Status::Limit, Some(Limit::Nodes))
    );
    assert_eq!((stopped.lower_bound, stopped.best_moves), (31, None));
}

#[test]
fn what_needs_a_proof_gets_one_or_is_refused() {
    let goal = last("6x6");
    let board = Scrambler::new(&goal, 1).uniform();
    let proving = solver(|options| {
        options.optimal = true;
        options.node_limit = Some(6_000_000);
    });
    let outcome = solve(&proving, &board, &goal);
    assert_eq!(
        (outcome.status, outcome.algorithm),
        (Status::Limit, Algorithm::IdaStar)
    );

    let mut options = Options::default();
    options.best_moves = true;
    options.weight = 2.0;
    let refusal = Solver::new(options).unwrap_err();
    assert!(matches!(refusal.detail(), Detail::CannotProve { .. }));
    let fast = solver(|options| options.algorithm = Algorithm::Fast);
    assert!(fast.boards_at(&goal, 5, 1, 1, &Control::new()).is_err());
}

#[test]
fn a_listed_layer_is_used_up_before_any_board_repeats() {
    let solver = solver(|_| {});
    let small = [("2x3", 21), ("3x3", 9), ("2x7", 16)];
    let large = [("4x4", 0), ("4x4", 7), ("3x5", 15), ("6x6", 5), ("3x9", 12)];
    for (size, distance) in small.into_iter().chain(large) {
        let goal = last(size);
        let mut layer = plain::distances_within(&goal, distance);
        layer.retain(|_, at| *at == distance);
        let layer: HashSet<Board> = layer.into_keys().collect();
        let sample = draw(&solver, &goal, distance, 3, 2 * layer.len());
        assert!(sample.uniform);
        for round in sample.boards.chunks(layer.len()) {
            assert_eq!(HashSet::from_iter(round.iter().cloned()), layer);
        }
        assert_eq!(
            draw(&solver, &goal, distance, 3, 1).boards,
            sample.boards[..1]
        );
    }
}

#[test]
fn a_listed_layer_gives_the_same_boards_in_little_memory() {
    const DISTANCE: usize = 14;
    /// The published size of that layer.
    const BOARDS: usize = 30_821;
    /// This memory holds the boards, and the paths to a few thousand of them at a time.
    const MEMORY: u64 = 3_000_000;

    let goal = last("4x4");
    let expected = draw(&solver(|_| {}), &goal, DISTANCE, 5, BOARDS).boards;
    assert_eq!(HashSet::<&Board>::from_iter(&expected).len(), BOARDS);
    let limited = solver(|options| options.memory = Some(MEMORY));
    assert_eq!(draw(&limited, &goal, DISTANCE, 5, BOARDS).boards, expected);
    assert_eq!(
        draw(&limited, &goal, DISTANCE, 5, 100).boards,
        expected[..100]
    );
}

#[test]
fn every_board_of_a_listed_layer_is_as_likely_to_come_first() {
    const BOARDS: usize = 24;
    const DRAWS_PER_BOARD: usize = 50;
    /// With 23 degrees of freedom, chance exceeds it once in a thousand times.
    const MAX_CHI_SQUARE: f64 = 49.7;

    let solver = solver(|options| options.threads = Some(1));
    let goal = last("4x4");
    let mut times = HashMap::<Board, f64>::new();
    for seed in 0..BOARDS * DRAWS_PER_BOARD {
        let board = draw(&solver, &goal, 4, seed as u64, 1).boards.remove(0);
        *times.entry(board).or_default() += 1.0;
    }
    assert_eq!(times.len(), BOARDS);
    let expected = DRAWS_PER_BOARD as f64;
    let deviations = times
        .values()
        .map(|times| (times - expected).powi(2) / expected);
    assert!(deviations.sum::<f64>() < MAX_CHI_SQUARE);
}

#[test]
fn a_rejection_sample_is_the_uniform_boards_that_have_the_distance() {
    const DISTANCE: usize = 45;
    let goal = last("4x4");
    let solver = solver(small_tables);
    let sample = draw(&solver, &goal, DISTANCE, 2, 3);
    assert!(sample.uniform);
    let mut scrambler = Scrambler::new(&goal, 2);
    let passes = |board: &Board| solve(&solver, board, &goal).lower_bound == DISTANCE;
    let expected = std::iter::repeat_with(|| scrambler.uniform()).filter(passes);
    assert_eq!(sample.boards, Vec::from_iter(expected.take(3)));
}

#[test]
fn a_sample_by_walks_has_the_distance_and_says_that_it_is_not_uniform() {
    let goal = last("7x7");
    let sample = draw(&solver(|_| {}), &goal, 28, 1, 5);
    assert!(!sample.uniform);
    let other = solver(|options| {
        options.algorithm = Algorithm::AStar;
        options.heuristic = Some(Heuristic::Manhattan);
    });
    assert_eq!(draw(&other, &goal, 28, 1, 3).boards, sample.boards[..3]);
    for board in &sample.boards {
        assert_eq!(solve(&other, board, &goal).lower_bound, 28);
    }
}

#[test]
fn a_distance_that_no_board_has_is_an_error() {
    let refusal = solver(|_| {}).boards_at(last("3x3"), 32, 1, 1, &Control::new());
    let refusal = refusal.unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Input);
    assert!(refusal.to_string().contains("the farthest is 31"));
}

#[test]
fn the_parts_of_each_view_cover_the_tiles_and_add_up_to_the_estimate() {
    let goal = last("4x4");
    let solver = solver(small_tables);
    let control = Control::new();
    let served: Vec<_> = solver
        .plan_tables(&goal)
        .unwrap()
        .into_iter()
        .flat_map(|plan| plan.serves)
        .collect();
    let mut scrambler = Scrambler::new(&goal, 1);
    for board in (0..20).map(|_| scrambler.uniform()) {
        let views = solver.parts(&board, &goal, &control).unwrap();
        let sums = views
            .iter()
            .map(|view| view.iter().map(|part| part.moves).sum());
        let estimate = solver.estimate(&board, &goal, Heuristic::Pdb, &control);
        assert_eq!(sums.max(), estimate.ok());
        for view in &views {
            let tiles: HashSet<_> = view.iter().flat_map(|part| &part.tiles).collect();
            assert_eq!(tiles.len(), 15);
            assert!(view.iter().all(|part| served.contains(&part.tiles)));
        }
    }
}

#[test]
fn moves_read_back_in_every_style() {
    let goal = last("5x3");
    let moves = Scrambler::new(&goal, 1).walk_moves(200..=200);
    assert_eq!(
        goal.play(&moves).unwrap(),
        Scrambler::new(&goal, 1).walk(200..=200)
    );
    for style in MoveStyle::ALL {
        let text = style.write(&goal, &moves).unwrap();
        assert_eq!(style.read(&goal, &text).unwrap(), moves);
    }
    let fault = |text| {
        MoveStyle::Numbers
            .read(&goal, text)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        fault("14 3"),
        "move 2 is illegal: tile 3 is not beside the blank"
    );
    assert!(fault("14 U").starts_with("move 2 cannot be read"));
}
