//! Tile costs and custom heuristics, against Dijkstra's algorithm.

use crate::plain::{self, last};
use slidetile::{
    Algorithm, Board, Control, Cost, CustomHeuristic, Error, ErrorKind, Goal, GoalSet, Heuristic,
    Move, Options, Outcome, Reviewer, Scrambler, Solver, Status,
};
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

const TILE_COSTS: [Cost; 2] = [Cost::Heavy, Cost::Inverse];
/// The truth counts in parts of this many to a cost of one. Every number up to 8 divides it.
const PARTS: u64 = 840;

/// The least cost from each board to a goal.
struct Truth {
    cost: Cost,
    goal: Board,
    least: HashMap<Board, u64>,
}

impl Truth {
    fn new(cost: Cost, goal: Board) -> Truth {
        let mut truth = Truth {
            cost,
            goal: goal.clone(),
            least: HashMap::new(),
        };
        let mut boards = vec![goal];
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((spent, index))) = open.pop() {
            let board = boards[index].clone();
            if truth.least.contains_key(&board) {
                continue;
            }
            for (_, next, step) in truth.steps(&board) {
                open.push(Reverse((spent + step, boards.len())));
                boards.push(next);
            }
            truth.least.insert(board, spent);
        }
        truth
    }

    /// Each move from a board, with the board that it leads to and its cost.
    fn steps(&self, board: &Board) -> Vec<(Move, Board, u64)> {
        let step = |way| {
            let next = board.moved(way)?;
            let tile = next.tiles()[board.blank().index()].number() as u64;
            let parts = match self.cost {
                Cost::Heavy => PARTS * tile,
                Cost::Inverse => PARTS / tile,
                _ => PARTS,
            };
            Some((way, next, parts))
        };
        Move::ALL.into_iter().filter_map(step).collect()
    }

    /// Replays an outcome's solution, and checks the cost that it claims.
    fn replay(&self, board: &Board, outcome: &Outcome) -> u64 {
        let mut board = board.clone();
        let mut spent = 0;
        for way in outcome.moves().unwrap() {
            let mut steps = self.steps(&board).into_iter();
            let (_, next, step) = steps.find(|(own, ..)| own == way).unwrap();
            board = next;
            spent += step;
        }
        assert_eq!(board, self.goal);
        assert_eq!(parts(outcome.cost.unwrap()), spent);
        spent
    }

    #[track_caller]
    fn assert_optimal(&self, board: &Board, outcome: &Outcome) {
        let least = self.least[board];
        assert_eq!(self.replay(board, outcome), least, "{board}, {}", self.cost);
        assert_eq!(parts(outcome.amount(outcome.lower_bound)), least);
        assert!(outcome.optimal);
    }

    /// The cheapest solutions of a board, in order.
    fn solutions(&self, board: &Board) -> Vec<Vec<Move>> {
        if *board == self.goal {
            return vec![Vec::new()];
        }
        let mut solutions = Vec::new();
        for (way, next, step) in self.steps(board) {
            if self.least[&next] + step == self.least[board] {
                let rests = self.solutions(&next).into_iter();
                solutions.extend(rests.map(|rest| [vec![way], rest].concat()));
            }
        }
        solutions
    }

    fn samples(&self, count: usize) -> Vec<Board> {
        let mut scrambler = Scrambler::new(&self.goal, 1);
        let random = (0..count).map(|_| scrambler.uniform());
        random.chain([self.goal.clone()]).collect()
    }

    fn solver(&self, change: impl FnOnce(&mut Options)) -> Solver {
        let mut options = Options::default();
        options.cost = self.cost;
        change(&mut options);
        Solver::new(options).unwrap()
    }

    fn solve(&self, solver: &Solver, board: &Board) -> Outcome {
        solver.solve(board, &self.goal, &Control::new()).unwrap()
    }
}

fn parts(amount: slidetile::Amount) -> u64 {
    let (numerator, denominator) = amount.fraction();
    assert_eq!(PARTS % denominator, 0);
    numerator as u64 * (PARTS / denominator)
}

/// Both tile costs on a small board of each shape, to goals whose tiles are in no order.
fn small_truths() -> impl Iterator<Item = Truth> {
    let goals = ["5 2 0 7/1 6 3 4", "4 1/3 7/6 2/0 5", "3 0/1 2"];
    let of_goal = |goal: &str| TILE_COSTS.map(|cost| Truth::new(cost, goal.parse().unwrap()));
    goals.into_iter().flat_map(of_goal)
}

#[test]
fn every_3x3_has_the_cost_that_dijkstra_gives() {
    for cost in TILE_COSTS {
        let truth = Truth::new(cost, last("3x3"));
        let boards = Vec::from_iter(truth.least.keys().cloned());
        assert_eq!(boards.len(), 181_440);
        let solver = truth.solver(|_| {});
        let outcomes = solver.solve_all(&boards, &truth.goal, &Control::new());
        for (board, outcome) in boards.iter().zip(outcomes.unwrap()) {
            truth.assert_optimal(board, &outcome);
        }
    }
}

#[test]
fn every_search_finds_the_least_cost() {
    for truth in small_truths() {
        for algorithm in [Algorithm::AStar, Algorithm::IdaStar] {
            for heuristic in [Heuristic::Manhattan, Heuristic::Pdb] {
                for prune_duplicates in [true, false] {
                    let solver = truth.solver(|options| {
                        options.algorithm = algorithm;
                        options.heuristic = Some(heuristic);
                        options.prune_duplicates = prune_duplicates;
                    });
                    for board in truth.samples(20) {
                        truth.assert_optimal(&board, &truth.solve(&solver, &board));
                    }
                }
            }
        }
    }
}

/// A 3x3's default table is exact, so these have several patterns.
#[test]
fn additive_tables_never_overestimate_and_prove_the_least_cost() {
    for cost in TILE_COSTS {
        let truth = Truth::new(cost, "2 7 4/8 0 1/5 3 6".parse().unwrap());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("halves.txt");
        std::fs::write(&path, "aab\na0b\nabb").unwrap();
        let partition = slidetile::Partition::read(&path).unwrap();
        let solver = truth.solver(|options| options.partition = Some(partition));
        for (board, &least) in &truth.least {
            let estimates =
                [Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::Pdb].map(|it| {
                    let estimate = solver.estimate(board, &truth.goal, it, &Control::new());
                    parts(cost.amount(board.size(), estimate.unwrap()))
                });
            assert!(estimates[0] <= estimates[1] && estimates[2] <= least);
        }
        for board in truth.samples(200) {
            truth.assert_optimal(&board, &truth.solve(&solver, &board));
        }
    }
}

#[test]
fn all_solutions_and_best_moves_are_the_cheapest() {
    for truth in small_truths() {
        let all = truth.solver(|options| options.all = true);
        let best = truth.solver(|options| options.best_moves = true);
        for board in truth.samples(30) {
            let solutions = truth.solutions(&board);
            assert_eq!(truth.solve(&all, &board).solutions, solutions, "{board}");
            let mut firsts = Vec::from_iter(solutions.iter().flat_map(|it| it.first().copied()));
            firsts.dedup();
            assert_eq!(truth.solve(&best, &board).best_moves, Some(firsts));
        }
    }
}

#[test]
fn an_answer_without_a_proof_brackets_the_least_cost() {
    for truth in small_truths() {
        let weighted = |algorithm| {
            truth.solver(|options| {
                options.algorithm = algorithm;
                options.heuristic = Some(Heuristic::Manhattan);
                options.weight = 2.0;
            })
        };
        let fast = truth.solver(|options| {
            options.algorithm = Algorithm::Fast;
            options.effort = 0;
        });
        let limited = truth.solver(|options| {
            options.heuristic = Some(Heuristic::Misplaced);
            options.node_limit = Some(100);
            options.answer_when_stopped = true;
        });
        let solvers = [
            (weighted(Algorithm::AStar), Some(2)),
            (weighted(Algorithm::IdaStar), Some(2)),
            (fast, None),
            (limited, None),
        ];
        for (solver, factor) in solvers {
            for board in truth.samples(5) {
                let least = truth.least[&board];
                let outcome = truth.solve(&solver, &board);
                let spent = truth.replay(&board, &outcome);
                assert!(parts(outcome.amount(outcome.lower_bound)) <= least);
                assert!(factor.is_none_or(|factor| spent <= factor * least));
                assert!(spent == least || !outcome.optimal);
            }
        }
    }
}

#[test]
fn a_review_finds_the_moves_that_cost_too_much() {
    for truth in small_truths() {
        let solver = truth.solver(|_| {});
        let shortest = Solver::new(Options::default()).unwrap();
        let goal = GoalSet::from(&truth.goal);
        let control = Control::new();
        for board in truth.samples(10) {
            let outcome = truth.solve(&shortest, &board);
            let moves = outcome.moves().unwrap();
            let is_wasted = |&number: &usize| {
                let before = board.play(&moves[..number - 1]).unwrap();
                let solutions = truth.solutions(&before);
                !solutions.iter().any(|it| it[0] == moves[number - 1])
            };
            let wasted = Vec::from_iter((1..=moves.len()).filter(is_wasted));
            let review = Reviewer::new(&solver, &goal, &control).review(&board, Some(moves));
            let review = review.unwrap();
            assert_eq!(review.optimum.map(parts), Some(truth.least[&board]));
            assert_eq!(review.wasted, Some(wasted));
        }
    }
}

/// A custom heuristic that is a function of the board.
struct Function<F> {
    function: F,
    is_admissible: bool,
    batch_size: usize,
    largest_batch: AtomicUsize,
}

impl<F: Fn(&Board) -> f64 + Send + Sync> Function<F> {
    fn new(is_admissible: bool, batch_size: usize, function: F) -> Arc<Self> {
        Arc::new(Function {
            function,
            is_admissible,
            batch_size,
            largest_batch: 0.into(),
        })
    }
}

impl<F: Fn(&Board) -> f64 + Send + Sync> CustomHeuristic for Function<F> {
    fn estimate(&self, board: &Board, _: &Board) -> f64 {
        (self.function)(board)
    }

    fn estimate_all(&self, boards: &[Board], _: &Board) -> Result<Vec<f64>, Error> {
        self.largest_batch.fetch_max(boards.len(), Relaxed);
        Ok(boards.iter().map(&self.function).collect())
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn is_admissible(&self) -> bool {
        self.is_admissible
    }
}

#[test]
fn an_admissible_heuristic_proves_though_it_is_inconsistent_or_zero() {
    for cost in Cost::ALL {
        let truth = Arc::new(Truth::new(*cost, "5 2 0/1 3 4".parse().unwrap()));
        for (algorithm, batch_size) in [
            (Algorithm::AStar, 1),
            (Algorithm::AStar, 7),
            (Algorithm::AStar, 1000),
            (Algorithm::IdaStar, 1),
        ] {
            let known = truth.clone();
            // It is exact for some boards, and 0 for the others.
            let patchy = Function::new(true, batch_size, move |board: &Board| {
                let is_known = board.tiles()[0].number().is_multiple_of(2);
                (known.least[board] * u64::from(is_known)) as f64 / PARTS as f64
            });
            let zero = Function::new(true, batch_size, |_: &Board| 0.0);
            for heuristic in [patchy as Arc<dyn CustomHeuristic>, zero] {
                let solver = truth.solver(|options| {
                    options.algorithm = algorithm;
                    options.custom_heuristic = Some(heuristic);
                });
                for board in truth.least.keys() {
                    truth.assert_optimal(board, &truth.solve(&solver, board));
                }
            }
        }
    }
}

#[test]
fn a_heuristic_that_is_not_declared_admissible_proves_nothing() {
    let truth = Truth::new(Cost::Unit, last("2x4"));
    let distances = Arc::new(plain::distances(&truth.goal));
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar] {
        for factor in [1.0, 3.0] {
            let known = distances.clone();
            let heuristic = Function::new(false, 50, move |it: &Board| known[it] as f64 * factor);
            let solver = truth.solver(|options| {
                options.algorithm = algorithm;
                options.custom_heuristic = Some(heuristic.clone());
            });
            for board in &truth.samples(20)[..20] {
                let outcome = truth.solve(&solver, board);
                truth.replay(board, &outcome);
                assert_eq!((outcome.status, outcome.optimal), (Status::Solved, false));
                assert!(outcome.lower_bound <= distances[board]);
            }
            let had_batches = heuristic.largest_batch.load(Relaxed) >= 50;
            assert_eq!(had_batches, algorithm == Algorithm::AStar);
        }
    }
}

#[test]
fn what_cannot_apply_is_refused() {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let refusal = |goal: &str, change: &dyn Fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        let goal = goal.parse::<Goal>().unwrap().set(board.size()).unwrap();
        let solve = |solver: Solver| solver.solve(&board, &goal, &Control::new());
        let error = Solver::new(options).and_then(solve).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        error.to_string()
    };
    let nan = Function::new(false, 1, |_: &Board| f64::NAN);
    let custom = |options: &mut Options| options.custom_heuristic = Some(nan.clone());
    assert!(refusal("last", &custom).contains("NaN"));
    assert!(refusal("top-row", &custom).contains("a custom heuristic"));
    assert!(refusal("top-row", &|options| options.cost = Cost::Heavy).contains("a tile cost"));
    let proof = refusal("last", &|options| {
        custom(options);
        options.optimal = true;
    });
    assert!(proof.contains("admissible"), "{proof}");
}
