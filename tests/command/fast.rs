//! What `fast` promises: always an answer, and none longer for more effort.

use crate::common::{BAD_INPUT, CONTRADICTION, DONE, LIMIT, Place};
use slidetile::{
    Algorithm, Board, Control, Event, Goal, Limit, Metric, Options, Outcome, Scrambler, Solver,
    Status,
};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

/// A board, and its goal.
struct Puzzle(Board, Board);

impl Puzzle {
    fn uniform(size: &str, seed: u64) -> Puzzle {
        let goal = Goal::Last.board(size.parse().unwrap()).unwrap();
        Puzzle(Scrambler::new(&goal, seed).uniform(), goal)
    }

    /// Solves it with `fast` unless the options are changed, and replays the solution.
    fn solve(&self, change: impl FnOnce(&mut Options)) -> Outcome {
        self.solve_under(&Control::new(), change)
    }

    fn solve_under(&self, control: &Control, change: impl FnOnce(&mut Options)) -> Outcome {
        let Puzzle(board, goal) = self;
        let mut options = Options::default();
        options.algorithm = Algorithm::Fast;
        change(&mut options);
        let outcome = Solver::new(options)
            .unwrap()
            .solve(board, goal, control)
            .unwrap();
        assert_eq!(&board.play(outcome.moves().unwrap()).unwrap(), goal);
        outcome
    }

    fn length_at(&self, effort: u8) -> usize {
        self.solve(|options| options.effort = effort)
            .length()
            .unwrap()
    }
}

#[test]
fn more_effort_is_never_longer_in_either_metric() {
    for size in ["3x4", "5x5", "2x14", "8x8", "3x20", "11x11"] {
        for (seed, metric) in [
            (1, Metric::SingleTile),
            (2, Metric::SingleTile),
            (3, Metric::MultiTile),
        ] {
            let puzzle = Puzzle::uniform(size, seed);
            let lengths = [0, 1, 2, 3, 4].map(|effort| {
                let outcome = puzzle.solve(|options| {
                    options.effort = effort;
                    options.metric = metric;
                });
                outcome.length().unwrap()
            });
            assert!(lengths.is_sorted_by(|a, b| a >= b), "{size}: {lengths:?}");
        }
    }
}

#[test]
fn every_shape_gains_a_quarter_from_the_least_effort() {
    for size in ["2x14", "5x12", "2x60", "40x3", "3x100", "8x24", "25x25"] {
        let puzzle = Puzzle::uniform(size, 4);
        let [plain, searched] = [0, 1].map(|effort| puzzle.length_at(effort));
        assert!(4 * searched < 3 * plain, "{size}: {searched} of {plain}");
    }
}

#[test]
fn a_beam_with_room_for_every_node_finds_the_optimum() {
    for size in ["2x2", "2x3", "4x2", "3x3"] {
        for seed in 0..10 {
            let puzzle = Puzzle::uniform(size, seed);
            let plain = puzzle.solve(|options| options.algorithm = Algorithm::Bfs);
            assert_eq!(Some(puzzle.length_at(10)), plain.length());
        }
    }
}

#[test]
fn tables_are_used_above_the_default_effort_and_done_without_if_need_be() {
    let puzzle = Puzzle::uniform("3x6", 5);
    let folder = tempfile::tempdir().unwrap();
    let solve = |effort, may_build| {
        let outcome = puzzle.solve(|options| {
            options.effort = effort;
            options.build_tables = may_build;
            options.tables = Some(folder.path().into());
        });
        let has_tables = folder
            .path()
            .read_dir()
            .unwrap()
            .any(|entry| entry.unwrap().metadata().unwrap().len() > 0);
        (outcome.length().unwrap(), has_tables)
    };
    let (at_default, has_tables) = solve(5, true);
    assert!(!has_tables);
    for may_build in [false, true] {
        let (length, has_tables) = solve(6, may_build);
        assert!(length <= at_default);
        assert_eq!(has_tables, may_build);
    }
}

#[test]
fn the_answer_does_not_depend_on_the_threads() {
    for size in ["6x6", "12x12"] {
        let puzzle = Puzzle::uniform(size, 6);
        for node_limit in [None, Some(100_000)] {
            let [alone, together] = [1, 2].map(|threads| {
                puzzle.solve(|options| {
                    options.effort = 4;
                    options.threads = Some(threads);
                    options.node_limit = node_limit;
                })
            });
            assert_eq!(alone.solutions, together.solutions);
            assert_eq!(alone.generated, together.generated);
        }
    }
}

#[test]
fn a_node_limit_leaves_the_best_solution_so_far() {
    for size in ["7x7", "30x30"] {
        let puzzle = Puzzle::uniform(size, 7);
        let [early, late] = [1, 500_000].map(|nodes| {
            let outcome = puzzle.solve(|options| options.node_limit = Some(nodes));
            assert_eq!(
                (outcome.status, outcome.limit),
                (Status::Limit, Some(Limit::Nodes))
            );
            assert!(!outcome.optimal);
            outcome.length().unwrap()
        });
        assert!(late < early && early <= puzzle.length_at(0));
    }
}

#[test]
fn no_time_at_all_still_leaves_a_solution() {
    for algorithm in [Algorithm::Fast, Algorithm::Auto] {
        for size in ["5x5", "2x255", "100x100"] {
            let outcome = Puzzle::uniform(size, 8).solve(|options| {
                options.algorithm = algorithm;
                options.time_limit = Some(Duration::ZERO);
            });
            assert_eq!(
                (outcome.status, outcome.limit),
                (Status::Limit, Some(Limit::Time))
            );
        }
    }
}

#[test]
fn little_memory_narrows_the_beam() {
    for size in ["5x5", "12x12"] {
        let outcome = Puzzle::uniform(size, 9).solve(|options| {
            options.effort = 10;
            options.memory = Some(100_000);
        });
        assert_eq!(outcome.status, Status::Solved);
    }
}

#[test]
fn progress_has_a_best_length_that_never_rises_and_a_share_that_never_falls() {
    const REPORTS: usize = 3;

    let reports = Arc::new(Mutex::new(Vec::new()));
    let heard = reports.clone();
    let control = Control::new();
    let stopper = control.clone();
    let control = control.on_event(move |event| {
        if let Event::Search { best_so_far, .. } = *event {
            let mut heard = heard.lock().unwrap();
            heard.push(best_so_far.unwrap());
            if heard.len() == REPORTS {
                stopper.cancel();
            }
        }
    });
    let mut options = Options::default();
    options.algorithm = Algorithm::Fast;
    options.effort = 10;
    options.threads = Some(1);
    let Puzzle(board, goal) = Puzzle::uniform("7x7", 10);
    assert!(
        Solver::new(options)
            .unwrap()
            .solve(&board, &goal, &control)
            .is_err()
    );

    let reports = reports.lock().unwrap();
    assert_eq!(reports.len(), REPORTS);
    assert!(reports.is_sorted_by(|a, b| a.best >= b.best && a.share_done <= b.share_done));
    assert!(
        reports
            .iter()
            .all(|report| (0.0..=1.0).contains(&report.share_done))
    );
}

#[test]
fn check_replays_the_solution_of_a_limit_in_every_format() {
    let place = Place::new();
    let board = place.output("scramble 6x6 --seed 1");
    for flags in [
        "",
        "--format text",
        "--format csv",
        "--format json",
        "--algorithm fast",
    ] {
        let solved = place.feed(&format!("solve - --node-limit 1000 {flags}"), &board);
        let solved = solved.exits(LIMIT).prints("and found a solution of");
        let checked = place
            .feed("check --file - --format json", &solved.out)
            .exits(DONE);
        assert_eq!(checked.column("status"), ["solved"], "{flags}");
    }
    let mut row = place
        .feed("solve - --node-limit 1000 --format json", &board)
        .rows()
        .remove(0);
    assert_eq!(row["status"], "limit");
    row["moves"] = row["moves"].as_str().unwrap()[1..].into();
    place
        .feed("check --file -", &row.to_string())
        .exits(CONTRADICTION);
}

#[test]
fn a_retry_keeps_the_shorter_solution_and_a_damaged_one_is_refused() {
    let place = Place::new();
    place.write("boards.txt", place.output("scramble 7x7 --seed 1"));
    let batch = "batch boards.txt --algorithm fast --output out.json --resume --retry-limits";
    let [early, late, kept] = [1, 500_000, 1].map(|nodes| {
        place
            .run(&format!("{batch} --node-limit {nodes}"))
            .exits(LIMIT)
            .reports("sum to 0");
        crate::common::rows(&place.read("out.json")).remove(0)
    });
    assert!(late["length"].as_u64() < early["length"].as_u64());
    assert_eq!(kept, late);

    let moves = kept["moves"].as_str().unwrap();
    place.write(
        "out.json",
        place.read("out.json").replace(moves, &moves[1..]),
    );
    place.run(batch).exits(BAD_INPUT).reports("for board 1");
}
