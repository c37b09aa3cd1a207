//! The library's hot paths, for comparing one commit with another. `tools/benchmark.py` measures
//! the whole command.

use criterion::Criterion;
use slidetile::{
    Algorithm, Board, Control, DistanceOptions, Goal, Options, Partition, Scrambler, Solver,
    distances,
};

/// Criterion's least, since one sample takes a good part of a second.
const SAMPLES: usize = 10;

/// Boards that are made by random walks, and the algorithm that solves them.
struct Workload {
    algorithm: Algorithm,
    size: &'static str,
    boards: usize,
    walk: usize,
}

const WORKLOADS: [Workload; 3] = [
    Workload {
        algorithm: Algorithm::IdaStar,
        size: "4x4",
        boards: 100,
        walk: 1000,
    },
    Workload {
        algorithm: Algorithm::AStar,
        size: "10x10",
        boards: 10,
        walk: 40,
    },
    Workload {
        algorithm: Algorithm::Fast,
        size: "20x20",
        boards: 1,
        walk: 1_000_000,
    },
];

fn goal(size: &str) -> Board {
    Goal::First.board(size.parse().unwrap()).unwrap()
}

fn build_tables() {
    let mut options = Options::default();
    options.partition = Some(Partition::named("6-6-3").unwrap());
    let solver = Solver::new(options).unwrap();
    solver.build_tables(goal("4x4"), &Control::new()).unwrap();
}

fn count_states() {
    distances(goal("3x4"), &DistanceOptions::default(), &Control::new()).unwrap();
}

fn time_searches(criterion: &mut Criterion, workload: &Workload) {
    let mut options = Options::default();
    options.algorithm = workload.algorithm;
    let solver = Solver::new(options).unwrap();
    let goal = goal(workload.size);
    let mut scrambler = Scrambler::new(&goal, 1);
    let walk = |_| scrambler.walk(workload.walk..=workload.walk + 1);
    let boards: Vec<Board> = (0..workload.boards).map(walk).collect();
    let solve_in_turn = || {
        for board in &boards {
            solver.solve(board, &goal, &Control::new()).unwrap();
        }
    };
    // The first round builds any tables.
    solve_in_turn();
    let name = format!("{} {}", workload.algorithm, workload.size);
    criterion.bench_function(&name, |bench| bench.iter(solve_in_turn));
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(SAMPLES)
        .configure_from_args();
    criterion.bench_function("build 6-6-3", |bench| bench.iter(build_tables));
    criterion.bench_function("count 3x4", |bench| bench.iter(count_states));
    for workload in &WORKLOADS {
        time_searches(&mut criterion, workload);
    }
    criterion.final_summary();
}
