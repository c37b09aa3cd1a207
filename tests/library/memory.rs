//! Peak memory. It belongs to a whole process, so each test here runs again in one of its own.

use slidetile::{
    Algorithm, Board, Control, Goal, Heuristic, Instance, Limit, Options, ReadOptions, Reader,
    Solver,
    batch::{Batch, Output},
    results::Format,
};
use std::{env, fs, process::Command, thread};

const HARD_BOARD: &str = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0";
const IS_ALONE: &str = "SLIDETILE_TEST_IS_ALONE";

/// Runs `body` in a process that runs no other test.
fn alone(body: impl FnOnce()) {
    if env::var_os(IS_ALONE).is_some() {
        return body();
    }
    let test = thread::current();
    let again = Command::new(env::current_exe().unwrap())
        .args(["--exact", test.name().unwrap()])
        .env(IS_ALONE, "yes")
        // Otherwise glibc keeps freed blocks of up to 32 MB, for each thread.
        .env("MALLOC_MMAP_THRESHOLD_", "65536")
        .output();
    let report = String::from_utf8(again.unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}

fn peak_bytes() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let (_, rest) = status.split_once("VmHWM:").unwrap();
    let kibibytes: u64 = rest.split_whitespace().next().unwrap().parse().unwrap();
    kibibytes << 10
}

fn goal() -> Board {
    Goal::Last.board("4x4".parse().unwrap()).unwrap()
}

#[test]
fn tables_that_are_built_in_memory_take_what_their_plans_say() {
    alone(|| {
        let mut options = Options::default();
        options.threads = Some(2);
        let solver = Solver::new(options).unwrap();
        let plans = solver.plan_tables(goal()).unwrap();
        let planned: u64 = plans.iter().map(|plan| plan.memory).sum();
        solver.build_tables(goal(), &Control::new()).unwrap();
        let peak = peak_bytes();
        assert!((planned / 2..planned).contains(&peak), "{peak}, {planned}");
    });
}

#[test]
fn calls_at_the_same_time_keep_to_one_limit() {
    const LIMIT: u64 = 48 << 20;
    const CALLS: usize = 6;
    /// For a thread's stack and its small blocks.
    const THREAD_BYTES: u64 = 2 << 20;

    alone(|| {
        let mut options = Options::default();
        options.algorithm = Algorithm::AStar;
        options.heuristic = Some(Heuristic::Misplaced);
        options.memory = Some(LIMIT);
        let solver = Solver::new(options).unwrap();
        let board: Board = HARD_BOARD.parse().unwrap();
        let solve = || solver.solve(&board, goal(), &Control::new()).unwrap();

        let before = peak_bytes();
        let together = thread::scope(|scope| {
            let calls = [solve; CALLS].map(|call| scope.spawn(call));
            calls.map(|call| call.join().unwrap())
        });
        let growth = peak_bytes() - before;
        assert!(growth < LIMIT + CALLS as u64 * THREAD_BYTES, "{growth}");

        let by_itself = solve();
        assert!(matches!(by_itself.limit, Some(Limit::Memory { .. })));
        for outcome in together {
            assert_eq!(outcome.limit, by_itself.limit);
            assert_eq!(outcome.expanded, by_itself.expanded);
        }
    });
}

#[test]
fn a_long_line_of_json_takes_little_more_than_its_own_bytes() {
    const TILES: usize = 5_000_000;

    alone(|| {
        let line = format!("{{\"board\":[{}1]}}", "1,".repeat(TILES));
        let before = peak_bytes();
        let instance = Reader::new(line.as_bytes(), ReadOptions::default()).only();
        assert!(instance.unwrap().boards.is_err());
        let growth = peak_bytes() - before;
        assert!(growth < 4 * line.len() as u64, "{growth}");
    });
}

#[test]
fn rows_that_wait_for_a_hard_board_keep_to_the_limit() {
    const LIMIT: u64 = 16 << 20;

    alone(|| {
        let mut options = Options::default();
        options.heuristic = Some(Heuristic::Misplaced);
        options.node_limit = Some(100_000_000);
        options.threads = Some(2);
        options.memory = Some(LIMIT);
        let solver = Solver::new(options).unwrap();
        let hard = Instance::new("hard", HARD_BOARD.parse().unwrap(), goal());
        let large = Goal::Last.board("100".parse().unwrap()).unwrap();
        let bulky = std::iter::repeat_n(Instance::new("easy", large.clone(), large), 1000);
        let instances = [hard].into_iter().chain(bulky).map(Ok);

        let before = peak_bytes();
        let output = Output::stream(std::io::sink(), Format::Csv);
        let tally = Batch::new(&solver).run(instances, output, &Control::new());
        assert_eq!(tally.unwrap().solved, 1000);
        let growth = peak_bytes() - before;
        assert!(growth < LIMIT, "{growth}");
    });
}
