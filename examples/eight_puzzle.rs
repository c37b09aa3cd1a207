//! The 8-puzzle exercise: a breadth-first search to the spiral goal, which prints each board on the
//! way.
//!
//! ```sh
//! cargo run --release --example eight_puzzle "2831647 5"
//! ```

use slidetile::{Algorithm, Board, Control, Goal, Move, Options, Size, Solver, Tile};
use std::{error::Error, process::ExitCode, rc::Rc};

/// A board that remembers the one that it was made from.
struct PuzzleBoard {
    board: Board,
    parent: Option<Rc<PuzzleBoard>>,
}

impl PuzzleBoard {
    /// The board after the blank has moved, unless that takes it off the edge.
    fn moved(self: &Rc<Self>, way: Move) -> Option<Rc<Self>> {
        Some(Rc::new(PuzzleBoard {
            board: self.board.moved(way)?,
            parent: Some(self.clone()),
        }))
    }

    fn up(self: &Rc<Self>) -> Option<Rc<Self>> {
        self.moved(Move::Up)
    }

    fn down(self: &Rc<Self>) -> Option<Rc<Self>> {
        self.moved(Move::Down)
    }

    fn left(self: &Rc<Self>) -> Option<Rc<Self>> {
        self.moved(Move::Left)
    }

    fn right(self: &Rc<Self>) -> Option<Rc<Self>> {
        self.moved(Move::Right)
    }

    /// Prints three rows, with a space for the blank.
    fn print(&self) {
        for row in self.board.tiles().chunks(self.board.size().columns()) {
            let text = |&tile: &Tile| {
                if tile == Tile::BLANK {
                    " ".into()
                } else {
                    tile.number().to_string()
                }
            };
            println!("{}", row.iter().map(text).collect::<String>());
        }
    }

    /// Prints every board from the start to this one.
    fn print_path(&self) {
        if let Some(parent) = &self.parent {
            parent.print_path();
            println!();
        }
        self.print();
    }
}

struct EightPuzzle {
    start: Rc<PuzzleBoard>,
    /// The goal, once the search has found a path to it.
    solution: Option<Rc<PuzzleBoard>>,
}

impl EightPuzzle {
    fn new(text: &str) -> Result<Self, Box<dyn Error>> {
        let board = Board::parse(text, Some(Size::new(3, 3)?))?;
        Ok(EightPuzzle {
            start: Rc::new(PuzzleBoard {
                board,
                parent: None,
            }),
            solution: None,
        })
    }

    fn do_bfs(&mut self) -> Result<(), Box<dyn Error>> {
        let mut options = Options::default();
        options.algorithm = Algorithm::Bfs;
        let goal = Goal::Spiral.board(self.start.board.size())?;
        let outcome = Solver::new(options)?.solve(&self.start.board, &goal, &Control::new())?;
        let moves = outcome.moves().ok_or("this board cannot reach the goal")?;
        self.solution = moves
            .iter()
            .try_fold(self.start.clone(), |board, way| match way {
                Move::Up => board.up(),
                Move::Down => board.down(),
                Move::Left => board.left(),
                Move::Right => board.right(),
            });
        Ok(())
    }

    fn print_solution(&self) {
        if let Some(goal) = &self.solution {
            goal.print_path();
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let text = std::env::args()
        .nth(1)
        .ok_or("give a board, with a space for the blank: \"2831647 5\"")?;
    let mut puzzle = EightPuzzle::new(&text)?;
    puzzle.do_bfs()?;
    puzzle.print_solution();
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
