//! The library's hot paths, for comparing one commit with another. `tools/benchmark.py` measures the whole command.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use slidetile::{
    Algorithm, Board, Control, DistanceOptions, Goal, Heuristic, Options, Partition, Scrambler,
    Solver,
};

fn goal(size: &str) -> Board {
    Goal::First.board(size.parse().unwrap()).unwrap()
}

fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    change(&mut options);
    Solver::new(options).unwrap()
}

fn library(criterion: &mut Criterion) {
    let (control, mut group) = (Control::new(), criterion.benchmark_group("library"));
    group.sample_size(10);
    let small_tables = || solver(|options| options.partition = Partition::named("6-6-3").ok());
    group.bench_function("build 6-6-3", |bench| {
        bench.iter(|| small_tables().build_tables(&goal("4x4"), &control))
    });
    group.bench_function("count 3x4", |bench| {
        bench.iter(|| slidetile::distances(&goal("3x4"), &DistanceOptions::default(), &control))
    });
    let astar = solver(|options| {
        (options.algorithm, options.heuristic) = (Algorithm::AStar, Some(Heuristic::LinearConflict))
    });
    let searches = [
        (
            "idastar 4x4",
            "4x4",
            100,
            1000,
            solver(|options| options.algorithm = Algorithm::IdaStar),
        ),
        ("astar 10x10", "10x10", 10, 40, astar),
        (
            "fast 20x20",
            "20x20",
            1,
            1_000_000,
            solver(|options| options.algorithm = Algorithm::Fast),
        ),
    ];
    for (name, size, count, walk, solver) in searches {
        let goal = goal(size);
        let mut scrambler = Scrambler::new(&goal, 1);
        let boards: Vec<Board> = (0..count)
            .map(|_| scrambler.walk(walk..=walk + 1))
            .collect();
        let solve_all = || {
            boards
                .iter()
                .map(|board| solver.solve(board, &goal, &control).unwrap().generated)
                .sum::<u64>()
        };
        solve_all();
        group.bench_function(name, |bench| bench.iter(solve_all));
    }
}

criterion_group!(benches, library);
criterion_main!(benches);
