//! One solver, called from many threads.

use rayon::prelude::*;
use slidetile::{
    Algorithm, Board, Control, ErrorKind, Event, Goal, Heuristic, Instance, Options, Outcome,
    Scrambler, Solver, Status,
    batch::{Batch, Output},
    error::Location,
    results::Format,
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

/// Work that takes this long has hung. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(300);

fn without_hanging<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(PATIENCE).expect("the work ends")
}

fn goal(size: &str) -> Board {
    Goal::Last.board(size.parse().unwrap()).unwrap()
}

fn random_boards(goal: &Board, count: usize) -> Vec<Board> {
    let mut scrambler = Scrambler::new(goal, 1);
    (0..count).map(|_| scrambler.uniform()).collect()
}

fn lengths(outcomes: &[Outcome]) -> Vec<Option<usize>> {
    let length = |outcome: &Outcome| outcome.moves().map(<[_]>::len);
    outcomes.iter().map(length).collect()
}

/// Solves sixteen 3x3 boards with a fresh solver, from a rayon pool of so many threads.
fn solve_from_a_pool(options: &Options, callers: usize, control: &Control) -> Vec<Outcome> {
    let solver = Solver::new(options.clone()).unwrap();
    let control = control.clone();
    without_hanging(move || {
        let goal = goal("3x3");
        let boards = random_boards(&goal, 16);
        let solve = |board| solver.solve(board, &goal, &control).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(callers).build();
        pool.unwrap()
            .install(|| boards.par_iter().map(solve).collect())
    })
}

fn plain_lengths() -> Vec<Option<usize>> {
    let mut options = Options::default();
    options.heuristic = Some(Heuristic::Manhattan);
    lengths(&solve_from_a_pool(&options, 1, &Control::new()))
}

#[test]
fn a_rayon_pool_can_call_a_solver_that_has_no_tables_yet() {
    let expected = plain_lengths();
    let mut options = Options::default();
    options.heuristic = Some(Heuristic::Pdb);
    for callers in [1, 2, 8] {
        let builds = Arc::new(AtomicUsize::new(0));
        let counted = builds.clone();
        let control = Control::new().on_event(move |event| {
            let begins = matches!(event, Event::Layer { depth: 1, .. });
            counted.fetch_add(begins.into(), Relaxed);
        });
        let outcomes = solve_from_a_pool(&options, callers, &control);
        assert_eq!(lengths(&outcomes), expected);
        assert_eq!(builds.load(Relaxed), 1);
    }
}

#[test]
fn a_rayon_pool_can_call_searches_that_wait_for_each_others_memory() {
    let expected = plain_lengths();
    for algorithm in [Algorithm::Bfs, Algorithm::AStar] {
        let mut options = Options::default();
        options.algorithm = algorithm;
        options.heuristic = (algorithm == Algorithm::AStar).then_some(Heuristic::Misplaced);
        // Enough for the hardest board, but not for several.
        options.memory = Some(6 << 20);
        let outcomes = solve_from_a_pool(&options, 8, &Control::new());
        assert_eq!(lengths(&outcomes), expected, "{algorithm}");
    }
}

#[test]
fn many_boards_give_their_outcomes_in_order() {
    let goal = goal("3x3");
    let mut boards = random_boards(&goal, 16);
    boards.push("2 1 3/4 5 6/7 8 0".parse().unwrap());
    let solver = Solver::new(Options::default()).unwrap();
    let mut outcomes = solver.solve_all(&boards, &goal, &Control::new()).unwrap();
    assert_eq!(outcomes.pop().unwrap().status, Status::Unsolvable);
    assert_eq!(lengths(&outcomes), plain_lengths());
    for (board, outcome) in boards.iter().zip(&outcomes) {
        assert_eq!(board.play(outcome.moves().unwrap()).unwrap(), goal);
    }
}

#[test]
fn a_board_at_fault_is_named_and_the_control_stays_usable() {
    let goal = goal("3x3");
    let mut boards = random_boards(&goal, 9);
    boards[5] = "1 2/0 3".parse().unwrap();
    let solver = Solver::new(Options::default()).unwrap();
    let control = Control::new();
    let error = solver.solve_all(&boards, &goal, &control).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!(error.locations(), [Location::Index(5)]);
    assert!(!control.is_cancelled());
    assert!(solver.solve(&boards[0], &goal, &control).unwrap().optimal);
}

#[test]
fn a_failed_batch_stops_its_searches_and_leaves_the_control_alone() {
    let mut options = Options::default();
    options.heuristic = Some(Heuristic::Misplaced);
    options.threads = Some(2);
    let solver = Solver::new(options).unwrap();
    let control = Control::new();
    let passed = control.clone();
    let error = without_hanging(move || {
        let easy = Instance::new("easy", goal("2x2"), goal("2x2"));
        // Misplaced tiles would take years over this one.
        let board = random_boards(&goal("4x4"), 1).remove(0);
        let hard = Instance::new("hard", board, goal("4x4"));
        let no_room: &mut [u8] = &mut [];
        let output = Output::stream(no_room, Format::Json);
        let ran = Batch::new(&solver).run([Ok(easy), Ok(hard)], output, &passed);
        ran.unwrap_err()
    });
    assert_eq!(error.kind(), ErrorKind::System);
    assert!(!control.is_cancelled());
}

#[test]
fn cancelling_the_control_stops_a_batch() {
    let mut options = Options::default();
    options.heuristic = Some(Heuristic::Misplaced);
    let solver = Solver::new(options).unwrap();
    let stop = Control::new();
    let control = stop.clone().on_event(move |_| stop.cancel());
    let error = without_hanging(move || {
        let goal = goal("4x4");
        let solved = solver.solve_all(&random_boards(&goal, 4), &goal, &control);
        solved.unwrap_err()
    });
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}
