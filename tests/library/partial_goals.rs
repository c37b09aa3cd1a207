//! Goals with `?` cells and repeated tiles, against a plain breadth-first search.

use slidetile::{
    Algorithm, Board, Control, DistanceOptions, ErrorKind, Goal, GoalSet, Heuristic, Metric, Move,
    Options, Scrambler, Size, Solver, Status, list_states,
};
use std::collections::{HashMap, VecDeque};

/// Stands for each tile that a goal does not name.
const OTHER: u8 = u8::MAX;

/// A goal, and the distances of the states within some depth. A state has the goal's own numbers.
struct Truth {
    size: Size,
    text: String,
    distances: HashMap<Vec<u8>, usize>,
    written: Vec<u8>,
}

impl Truth {
    fn new(text: &str, depth: usize) -> Truth {
        let words = text.split([' ', '/']);
        let written: Vec<u8> = words.map(|word| word.parse().unwrap_or(OTHER)).collect();
        let rows = text.split('/').count();
        let columns = written.len() / rows;
        let with_blank = |cell: usize| {
            let mut state = written.clone();
            state[cell] = 0;
            (state, 0)
        };
        let blank = if written.contains(&0) { 0 } else { OTHER };
        let blank_cells = (0..written.len()).filter(|&cell| written[cell] == blank);
        let mut queue: VecDeque<(Vec<u8>, usize)> = blank_cells.map(with_blank).collect();
        let mut distances: HashMap<_, _> = queue.iter().cloned().collect();
        while let Some((state, distance)) = queue.pop_front().filter(|&(_, at)| at < depth) {
            let blank = state.iter().position(|&tile| tile == 0).unwrap();
            let is_beside = |&cell: &usize| {
                let rows_apart = (cell / columns).abs_diff(blank / columns);
                rows_apart + (cell % columns).abs_diff(blank % columns) == 1
            };
            for cell in (0..state.len()).filter(is_beside) {
                let mut next = state.clone();
                next.swap(blank, cell);
                distances.entry(next.clone()).or_insert_with(|| {
                    queue.push_back((next, distance + 1));
                    distance + 1
                });
            }
        }
        Truth {
            size: Size::new(rows, columns).unwrap(),
            text: text.into(),
            distances,
            written,
        }
    }

    fn goal(&self) -> GoalSet {
        self.text.parse::<Goal>().unwrap().set(self.size).unwrap()
    }

    fn of(&self, board: &Board) -> Option<usize> {
        let numbers = board.tiles().iter().map(|tile| tile.number() as u8);
        let is_named = |number: &u8| *number == 0 || self.written.contains(number);
        let state = numbers.map(|number| Some(number).filter(is_named).unwrap_or(OTHER));
        self.distances.get(&Vec::from_iter(state)).copied()
    }

    fn layers(&self) -> Vec<u64> {
        let mut layers = vec![0; self.distances.values().max().unwrap() + 1];
        self.distances.values().for_each(|&at| layers[at] += 1);
        layers
    }
}

/// A goal of each kind, with its cells shuffled by a `seed`.
fn random_goals(size: &str, seed: u64) -> Vec<String> {
    let last = Goal::Last.board(size.parse().unwrap()).unwrap();
    let mut scrambler = Scrambler::new(&last, seed);
    // Each kind has a character for the blank's number, and then for each tile's.
    let kinds = [
        "?123?????",
        "012345???",
        "011223344",
        "?11122?3?",
        "??1234567",
        "012345677",
    ];
    let write = |kind: &&str| {
        let board = scrambler.uniform();
        let word = |tile: &slidetile::Tile| &kind[tile.number()..][..1];
        let row = |tiles: &[_]| Vec::from_iter(tiles.iter().map(word)).join(" ");
        let rows = board.tiles().chunks(board.size().columns());
        Vec::from_iter(rows.map(row)).join("/")
    };
    kinds.iter().map(write).collect()
}

/// Every state that can reach the goal, as a count lists it, with its distance.
fn listed(goal: &GoalSet) -> (Vec<Board>, Vec<usize>) {
    let mut states = (Vec::new(), Vec::new());
    let options = DistanceOptions::default();
    list_states(
        goal,
        0..=usize::MAX,
        &options,
        &Control::new(),
        |at, board| {
            states.extend([(board.clone(), at)]);
            Ok(())
        },
    )
    .unwrap();
    states
}

fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    change(&mut options);
    Solver::new(options).unwrap()
}

#[test]
fn every_small_board_is_counted_and_solved_as_a_plain_search_says() {
    let small = ["1 ?/? ?", "1 1/2 0", "1 2/? ?", "? 1/2 ?", "? ? ?/? 0 ?"].map(String::from);
    let random = [("2x4", 1), ("4x2", 2), ("3x3", 3)].map(|(size, seed)| random_goals(size, seed));
    let solver = solver(|_| {});
    for text in small.iter().chain(random.iter().flatten()) {
        let truth = Truth::new(text, usize::MAX);
        let goal = truth.goal();
        let control = Control::new();
        let counted = slidetile::distances(&goal, &DistanceOptions::default(), &control).unwrap();
        assert_eq!(counted.layers, truth.layers(), "{text}");
        assert!(
            counted
                .antipodes
                .iter()
                .all(|board| truth.of(board) == counted.radius())
        );

        let (boards, distances) = listed(&goal);
        assert_eq!(boards.len(), truth.distances.len(), "{text}");
        let outcomes = solver.solve_all(&boards, &goal, &control).unwrap();
        for ((board, distance), outcome) in boards.iter().zip(distances).zip(outcomes) {
            assert_eq!(truth.of(board), Some(distance), "{board} to {text}");
            assert_eq!(outcome.length(), Some(distance), "{board} to {text}");
            assert!(outcome.optimal);
            assert_eq!(
                truth.of(&board.play(outcome.moves().unwrap()).unwrap()),
                Some(0)
            );
        }
    }
}

#[test]
fn solvability_is_decided_as_a_plain_search_says() {
    let solver = solver(|_| {});
    for text in [
        "1 2 3/4 ? ?",
        "1 2 3/? 4 ?",
        "1 2 ?/? ? 0",
        "1 2 3/4 ? 0",
        "1 2/? ?",
        "? 1/2 ?",
    ] {
        let truth = Truth::new(text, usize::MAX);
        let goal = truth.goal();
        let mut swapped = Vec::from_iter((1..truth.size.cells()).chain([0]));
        swapped.swap(0, 1);
        let halves = [
            Goal::Last.board(truth.size),
            Board::new(truth.size, &swapped),
        ];
        for half in halves.map(Result::unwrap) {
            for board in crate::plain::distances(&half).into_keys() {
                let is_solvable = truth.of(&board).is_some();
                assert_eq!(board.can_reach(&goal), is_solvable, "{board} to {text}");
                let outcome = solver.solve(&board, &goal, &Control::new()).unwrap();
                assert_eq!(outcome.status == Status::Unsolvable, !is_solvable);
                assert_eq!(goal.contains(&board), truth.of(&board) == Some(0));
            }
        }
    }
}

/// The shortest solutions of a board, in order.
fn all_solutions(board: &Board, truth: &Truth) -> Vec<Vec<Move>> {
    let Some(nearer) = truth.of(board).unwrap().checked_sub(1) else {
        return vec![Vec::new()];
    };
    let mut solutions = Vec::new();
    for way in Move::ALL {
        if let Some(next) = board
            .moved(way)
            .filter(|next| truth.of(next) == Some(nearer))
        {
            let rests = all_solutions(&next, truth).into_iter();
            solutions.extend(rests.map(|rest| [vec![way], rest].concat()));
        }
    }
    solutions
}

#[test]
fn every_search_agrees_with_a_plain_one() {
    let exact = [
        solver(|options| options.algorithm = Algorithm::Bfs),
        solver(|options| options.algorithm = Algorithm::AStar),
        solver(|options| options.heuristic = Some(Heuristic::Manhattan)),
        solver(|options| options.heuristic = Some(Heuristic::Misplaced)),
        solver(|options| {
            options.algorithm = Algorithm::IdaStar;
            options.prune_duplicates = false;
        }),
    ];
    let listing = [Heuristic::Pdb, Heuristic::Manhattan].map(|heuristic| {
        solver(|options| {
            options.heuristic = Some(heuristic);
            options.all = true;
        })
    });
    let best = solver(|options| options.best_moves = true);
    let fast = solver(|options| options.algorithm = Algorithm::Fast);
    let weighted = solver(|options| {
        options.algorithm = Algorithm::IdaStar;
        options.weight = 2.0;
    });
    for text in random_goals("2x4", 4) {
        let truth = Truth::new(&text, usize::MAX);
        let goal = truth.goal();
        let mut scrambler = Scrambler::new(goal.example(), 5);
        for moves in [0, 1, 2, 3, 9, 20, 30, 40] {
            let board = scrambler.walk(moves..=moves);
            let solve = |solver: &Solver| solver.solve(&board, &goal, &Control::new()).unwrap();
            let solutions = all_solutions(&board, &truth);
            let length = solutions[0].len();
            for outcome in exact.iter().map(solve) {
                assert!(outcome.optimal && solutions.contains(&outcome.solutions[0]));
            }
            for outcome in listing.iter().map(solve) {
                assert_eq!(outcome.solutions, solutions, "{board} to {text}");
            }
            let mut firsts = Vec::from_iter(solutions.iter().filter_map(|it| it.first().copied()));
            firsts.dedup();
            assert_eq!(solve(&best).best_moves, Some(firsts), "{board} to {text}");
            assert!(solve(&weighted).length().unwrap() <= 2 * length);
            let short = solve(&fast);
            assert_eq!(
                truth.of(&board.play(short.moves().unwrap()).unwrap()),
                Some(0)
            );
            assert!(short.lower_bound <= length && (length == 0 || !short.optimal));
        }
    }
}

/// These have words of every width, groups with a prefix, several shards, and the largest board.
#[test]
fn the_first_layers_of_large_goals_are_those_of_a_plain_search() {
    let eight_by_eight = format!("1 2 ? ? ? ? ? 3{}", "/? ? ? ? ? ? ? ?".repeat(7));
    for (text, depth) in [
        ("1 2 3 4/5 6 7 8/9 10 ? ?", 16),
        ("1 1 2 2 3 3 4/4 5 5 6 6 7 0", 24),
        ("1 2 3 4 5 6 7/8 9 10 11 ? ? ?", 18),
        ("1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 0", 15),
        ("1 2 3 4 5/6 7 8 ? ?/? ? ? ? ?", 13),
        ("? ? ? ? ?/? 1 1 1 ?/? 1 2 1 ?/? 1 1 3 ?/? ? ? ? ?", 9),
        (&eight_by_eight, 24),
    ] {
        let truth = Truth::new(text, depth);
        let mut options = DistanceOptions::default();
        options.max_depth = Some(depth);
        let visit = |at, board: &Board| {
            assert_eq!(truth.of(board), Some(at), "{board} to {text}");
            Ok(())
        };
        let counted = list_states(
            truth.goal(),
            depth..=depth,
            &options,
            &Control::new(),
            visit,
        );
        assert_eq!(counted.unwrap().layers, truth.layers(), "{text}");
    }
}

#[test]
fn tables_of_some_tiles_prove_what_the_table_of_all_does() {
    let roomy = solver(|options| options.heuristic = Some(Heuristic::Pdb));
    let cramped = solver(|options| {
        options.heuristic = Some(Heuristic::Pdb);
        options.memory = Some(32 << 20);
    });
    for text in ["1 2 3 4/5 6 7 8/? ? ? ?", "1 2 3 4/5 6 7 7/7 8 8 0"] {
        let goal = Truth::new(text, 0).goal();
        let tiles = |solver: &Solver| solver.plan_tables(&goal).unwrap()[0].pattern.tiles();
        assert!(tiles(&cramped) < tiles(&roomy));
        let mut scrambler = Scrambler::new(goal.example(), 6);
        for board in (0..30).map(|_| scrambler.uniform()) {
            let solve = |solver: &Solver| solver.solve(&board, &goal, &Control::new()).unwrap();
            let exact = solve(&roomy);
            assert_eq!(exact.initial_estimate, exact.length());
            assert_eq!(solve(&cramped).length(), exact.length());
        }
    }
}

#[test]
fn named_goals_are_those_that_their_names_say() {
    let size = "3x3".parse().unwrap();
    for (name, inside, outside) in [
        ("top-row", "1 2 3/0 8 7/6 5 4", "2 1 3/4 5 6/7 8 0"),
        ("left-column", "1 0 8/4 6 5/7 3 2", "1 2 3/7 5 6/4 8 0"),
        ("fringe", "1 2 3/4 0 8/7 6 5", "1 2 3/4 5 6/0 7 8"),
        ("rows", "3 1 2/6 5 4/0 8 7", "1 2 3/4 5 0/7 8 6"),
        ("columns", "7 8 0/1 2 3/4 5 6", "2 1 3/4 5 6/7 8 0"),
        ("checkerboard", "0 8 7/6 1 4/3 2 5", "1 2 3/4 5 6/7 0 8"),
    ] {
        let named: Goal = name.parse().unwrap();
        let goal = named.set(size).unwrap();
        assert!(goal.contains(&inside.parse().unwrap()), "{name}");
        assert!(!goal.contains(&outside.parse().unwrap()), "{name}");
        assert_eq!(Goal::of(&goal), named);
        assert_eq!(
            goal.to_string().parse::<Goal>().unwrap().set(size).unwrap(),
            goal
        );
        assert_eq!(named.board(size).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn a_large_board_gets_a_short_answer_that_is_not_called_optimal() {
    let solver = solver(|options| options.effort = 1);
    for (size, name) in [("9x9", "top-row"), ("7x12", "fringe"), ("7x7", "rows")] {
        let goal = name
            .parse::<Goal>()
            .unwrap()
            .set(size.parse().unwrap())
            .unwrap();
        let board = Scrambler::new(goal.example(), 7).uniform();
        let outcome = solver.solve(&board, &goal, &Control::new()).unwrap();
        assert!(goal.contains(&board.play(outcome.moves().unwrap()).unwrap()));
        assert_eq!(
            (outcome.algorithm, outcome.optimal),
            (Algorithm::Fast, false)
        );
        let whole = solver
            .solve(&board, goal.example(), &Control::new())
            .unwrap();
        assert!(outcome.length() < whole.length(), "{name}");
    }
}

#[test]
fn what_cannot_apply_is_refused_by_name() {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let goal = Goal::TopRow.set(board.size()).unwrap();
    let refusal = |solver: Solver| solver.solve(&board, &goal, &Control::new()).unwrap_err();
    let pushing = solver(|options| options.metric = Metric::MultiTile);
    assert!(
        refusal(pushing)
            .to_string()
            .starts_with("the multi-tile metric needs")
    );
    let conflicts = solver(|options| options.heuristic = Some(Heuristic::LinearConflict));
    assert!(refusal(conflicts).to_string().contains("linear-conflict"));

    let repeated = Truth::new("1 1 2/2 3 3/4 4 0", 0).goal();
    let error = solver(|_| {}).solve(&board, &repeated, &Control::new());
    assert_eq!(
        error.unwrap_err().to_string(),
        "the goal has 2 tiles numbered 1, but the board has 1"
    );
    let error = solver(|_| {}).solve(repeated.example(), &board, &Control::new());
    assert!(error.unwrap_err().to_string().contains("repeated"));
}
