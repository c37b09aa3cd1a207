//! Sets moves beside the optimum.

use crate::exit::Failure;
use slidetile::{Board, Control, Move, Solver};

/// How some legal moves compare with the optimum.
#[derive(Default)]
pub struct Review {
    /// The board's optimal length.
    pub optimum: Option<usize>,
    /// The numbers, from 1, of the moves that lead no nearer the goal.
    pub wasted: Option<Vec<usize>>,
    /// Why either is missing, if a limit stopped a search.
    pub shortfall: Option<String>,
}

enum ReviewStop {
    Limit(String),
    Failed(slidetile::Error),
}

impl From<slidetile::Error> for ReviewStop {
    fn from(error: slidetile::Error) -> ReviewStop {
        ReviewStop::Failed(error)
    }
}

/// A board on the way.
struct PathPoint {
    board: Board,
    /// The moves that lead to it.
    made: usize,
    distance: usize,
}

pub struct Reviewer<'a> {
    /// A solver whose answers are optimal.
    pub solver: &'a Solver,
    pub goal: &'a Board,
    pub control: &'a Control,
}

impl Reviewer<'_> {
    /// The board can reach the goal. Without `moves`, only its optimum is found.
    pub fn review(&self, board: &Board, moves: Option<&[Move]>) -> Result<Review, Failure> {
        let mut review = Review::default();
        match self.fill(&mut review, board, moves) {
            Ok(()) => {}
            Err(ReviewStop::Limit(reason)) => review.shortfall = Some(reason),
            Err(ReviewStop::Failed(error)) => return Err(error.into()),
        }
        Ok(review)
    }

    fn fill(
        &self,
        review: &mut Review,
        board: &Board,
        moves: Option<&[Move]>,
    ) -> Result<(), ReviewStop> {
        let start = self.point(board.clone(), 0)?;
        review.optimum = Some(start.distance);
        if let Some(moves) = moves {
            let pushes: Vec<&[Move]> = self.solver.options().metric.split(moves).collect();
            let end = self.point(board.play(moves)?, pushes.len())?;
            let mut wasted = Vec::new();
            self.find_wasted(&pushes, &start, &end, &mut wasted)?;
            review.wasted = Some(wasted);
        }
        Ok(())
    }

    /// A move changes the distance by one at most. So if it changes between two boards by as much
    /// as there are moves, they all lead one way, and the boards between need no search.
    fn find_wasted(
        &self,
        moves: &[&[Move]],
        from: &PathPoint,
        to: &PathPoint,
        wasted: &mut Vec<usize>,
    ) -> Result<(), ReviewStop> {
        let between = to.made - from.made;
        if from.distance.abs_diff(to.distance) == between || between == 1 {
            if to.distance >= from.distance {
                wasted.extend(from.made + 1..=to.made);
            }
            return Ok(());
        }
        let made = from.made.midpoint(to.made);
        let middle = self.point(from.board.play(&moves[from.made..made].concat())?, made)?;
        self.find_wasted(moves, from, &middle, wasted)?;
        self.find_wasted(moves, &middle, to, wasted)
    }

    fn point(&self, board: Board, made: usize) -> Result<PathPoint, ReviewStop> {
        let outcome = self.solver.solve(&board, self.goal, self.control)?;
        match outcome.reason {
            Some(reason) if made == 0 => Err(ReviewStop::Limit(reason)),
            Some(reason) => Err(ReviewStop::Limit(format!("after move {made}, {reason}"))),
            None => Ok(PathPoint {
                board,
                made,
                distance: outcome.lower_bound,
            }),
        }
    }
}
