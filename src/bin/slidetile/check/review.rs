//! Sets moves beside the optimum.

use crate::exit::Failure;
use slidetile::{Board, Control, GoalSet, Move, Outcome, Solver};

/// How some legal moves compare with the optimum.
#[derive(Default)]
pub struct Review {
    /// The board's optimal length.
    pub optimum: Option<usize>,
    /// The numbers, from 1, of the moves that lead no nearer the goal.
    pub wasted: Option<Vec<usize>>,
    /// A shorter solution, if there is one and it was wanted.
    pub better: Option<Vec<Move>>,
    /// Why the optimum or the wasted moves are missing, if a search ended without a proof.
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
    pub solver: &'a Solver,
    pub goal: &'a GoalSet,
    pub control: &'a Control,
    pub wants_better_moves: bool,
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
        let outcome = self.solver.solve(board, self.goal, self.control)?;
        let metric = self.solver.options().metric;
        if let Some(moves) = moves.filter(|_| self.wants_better_moves) {
            let is_better = |other: &&[Move]| {
                metric.length(other) < metric.length(moves)
                    || !board.play(moves).is_ok_and(|end| self.goal.contains(&end))
            };
            review.better = outcome.moves().filter(is_better).map(Vec::from);
        }
        let start = PathPoint::proven(board.clone(), 0, outcome)?;
        review.optimum = Some(start.distance);
        if let Some(moves) = moves {
            let pushes: Vec<&[Move]> = metric.split(moves).collect();
            let end = self.point(board.play(moves)?, pushes.len())?;
            let mut wasted = Vec::new();
            self.find_wasted(&pushes, &start, &end, &mut wasted)?;
            if let Some(&first) = wasted.first().filter(|_| review.better.is_some()) {
                review.better = Some(self.completed(board, pushes[..first - 1].concat())?);
            }
            review.wasted = Some(wasted);
        }
        Ok(())
    }

    /// A shortest solution that begins with some `moves`, none of which is wasted.
    fn completed(&self, board: &Board, mut moves: Vec<Move>) -> Result<Vec<Move>, ReviewStop> {
        let outcome = self
            .solver
            .solve(&board.play(&moves)?, self.goal, self.control)?;
        let rest = outcome
            .moves()
            .ok_or_else(|| ReviewStop::Limit(outcome.reason.clone().unwrap_or_default()))?;
        moves.extend(rest);
        Ok(moves)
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
        PathPoint::proven(board, made, outcome)
    }
}

impl PathPoint {
    fn proven(board: Board, made: usize, outcome: Outcome) -> Result<PathPoint, ReviewStop> {
        if outcome.optimal {
            return Ok(PathPoint {
                board,
                made,
                distance: outcome.lower_bound,
            });
        }
        let reason = outcome
            .reason
            .unwrap_or_else(|| "a proof would take long; --optimal asks for it".into());
        Err(ReviewStop::Limit(match made {
            0 => reason,
            _ => format!("after move {made}, {reason}"),
        }))
    }
}
