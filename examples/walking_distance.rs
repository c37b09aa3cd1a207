//! A heuristic of your own: Ken'ichiro Takahashi's walking distance, for IDA*. This prints the nodes
//! that it needs for a board, beside those of Manhattan distance.
//!
//! ```sh
//! cargo run --release --example walking_distance '2 5 13 12/1 0 3 15/9 7 14 6/10 11 8 4'
//! ```
//!
//! Forget the columns, and know a tile only by the row of its home. A move then takes any tile into
//! the blank's row from a row beside it. The fewest such moves are a lower bound on the vertical moves
//! of a solution. The same goes for columns and horizontal moves, so the two bounds add up.

use slidetile::{
    Algorithm, Board, Control, CustomHeuristic, Goal, Heuristic, Options, Solver, Tile,
};
use std::{
    collections::{HashMap, VecDeque},
    error::Error,
    process::ExitCode,
    sync::Arc,
};

/// The tables grow too large with longer sides.
const MAX_SIDE: usize = 4;

/// For each line, the number of its tiles that are at home in each line.
type Counts = [[u8; MAX_SIDE]; MAX_SIDE];

/// The rows, or the columns.
struct Axis {
    line_of_cell: Vec<usize>,
    /// For each tile's number, the line of its home.
    home_line: Vec<usize>,
    distances: HashMap<Counts, u32>,
}

impl Axis {
    fn new(goal: &Board, lines: usize, line_of: impl Fn(usize) -> usize) -> Axis {
        let cells = goal.size().cells();
        let mut axis = Axis {
            line_of_cell: (0..cells).map(&line_of).collect(),
            home_line: vec![0; cells],
            distances: HashMap::new(),
        };
        for (cell, tile) in goal.tiles().iter().enumerate() {
            axis.home_line[tile.number()] = line_of(cell);
        }
        axis.distances = distances(axis.counts(goal), line_of(goal.blank().index()), lines);
        axis
    }

    fn counts(&self, board: &Board) -> Counts {
        let mut counts = Counts::default();
        for (&tile, &line) in board.tiles().iter().zip(&self.line_of_cell) {
            if tile != Tile::BLANK {
                counts[line][self.home_line[tile.number()]] += 1;
            }
        }
        counts
    }
}

/// A breadth-first search from the `goal`. The counts show where the blank is, since its line has a
/// tile less.
fn distances(goal: Counts, blank_line: usize, lines: usize) -> HashMap<Counts, u32> {
    let mut distances = HashMap::from([(goal, 0)]);
    let mut queue = VecDeque::from([(goal, blank_line, 0)]);
    while let Some((counts, blank_line, distance)) = queue.pop_front() {
        for line in (0..lines).filter(|line| line.abs_diff(blank_line) == 1) {
            for home in (0..lines).filter(|&home| counts[line][home] > 0) {
                let mut next = counts;
                next[line][home] -= 1;
                next[blank_line][home] += 1;
                distances.entry(next).or_insert_with(|| {
                    queue.push_back((next, line, distance + 1));
                    distance + 1
                });
            }
        }
    }
    distances
}

/// The heuristic for one goal.
struct WalkingDistance {
    axes: [Axis; 2],
}

impl WalkingDistance {
    fn new(goal: &Board) -> WalkingDistance {
        let rows = goal.size().rows();
        let columns = goal.size().columns();
        let vertical = Axis::new(goal, rows, |cell| cell / columns);
        let horizontal = Axis::new(goal, columns, |cell| cell % columns);
        WalkingDistance {
            axes: [vertical, horizontal],
        }
    }
}

impl CustomHeuristic for WalkingDistance {
    fn estimate(&self, board: &Board, _goal: &Board) -> f64 {
        let along = |axis: &Axis| axis.distances[&axis.counts(board)];
        self.axes.iter().map(along).sum::<u32>().into()
    }

    fn is_admissible(&self) -> bool {
        true
    }
}

fn compare(text: &str) -> Result<(), Box<dyn Error>> {
    let board: Board = text.parse()?;
    let size = board.size();
    if size.rows().max(size.columns()) > MAX_SIDE {
        return Err(format!("a side may have {MAX_SIDE} cells at most").into());
    }
    let goal = Goal::Last.board(size)?;
    let mut walking = Options::default();
    walking.algorithm = Algorithm::IdaStar;
    let mut manhattan = walking.clone();
    walking.custom_heuristic = Some(Arc::new(WalkingDistance::new(&goal)));
    manhattan.heuristic = Some(Heuristic::Manhattan);
    for (name, options) in [("walking", walking), ("Manhattan", manhattan)] {
        let outcome = Solver::new(options)?.solve(&board, &goal, &Control::new())?;
        let length = outcome.length().ok_or("the board cannot reach the goal")?;
        println!(
            "{name} distance: {length} moves, {} nodes",
            outcome.generated
        );
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(text) = std::env::args().nth(1) else {
        eprintln!("give a board, such as '8 6 7/2 5 4/3 0 1'");
        return ExitCode::FAILURE;
    };
    if let Err(error) = compare(&text) {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
