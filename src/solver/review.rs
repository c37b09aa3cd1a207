//! Sets moves beside the optimum.

use super::{api::Solver, outcome::Outcome};
use crate::{
    control::Control,
    error::{Error, Result},
    puzzle::{Amount, Board, GoalSet, Move},
};

/// How some legal moves compare with the optimum.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Review {
    /// The board's optimal length, or with tile costs its optimal cost.
    pub optimum: Option<Amount>,
    /// The numbers, from 1, of the moves that start no optimal solution from where they are made.
    pub wasted: Option<Vec<usize>>,
    /// A better solution, if there is one and it was asked for. It begins with the moves before the
    /// first wasted one.
    pub better: Option<Vec<Move>>,
    /// Why the optimum or the wasted moves are missing, if a search ended without a proof.
    pub shortfall: Option<String>,
    /// Whether that is only because [`Options::optimal`](crate::Options::optimal) is off.
    pub was_proof_skipped: bool,
}

enum ReviewStop {
    /// A search after so many moves has no proof. It has a reason if it hit a limit.
    Unproven {
        made: usize,
        reason: Option<String>,
    },
    Failed(Error),
}

impl From<Error> for ReviewStop {
    fn from(error: Error) -> ReviewStop {
        ReviewStop::Failed(error)
    }
}

/// A board on the way.
struct PathPoint {
    board: Board,
    /// The moves that lead to it.
    made: usize,
    /// Its optimal length, or the parts of its optimal cost.
    distance: usize,
}

/// Judges answers for one goal, in the metric and the costs of a solver.
///
/// ```
/// use slidetile::{Board, Control, Goal, Notation, Options, Reviewer, Solver};
///
/// let board: Board = "1 2 3/4 0 5/7 8 6".parse()?;
/// let goal = Goal::Last.set(board.size())?;
/// let (solver, control) = (Solver::new(Options::default())?, Control::new());
/// let moves = Notation::Blank.read("UDRD")?;
/// let review = Reviewer::new(&solver, &goal, &control).review(&board, Some(&moves))?;
/// assert_eq!((review.optimum, review.wasted), (Some(2.into()), Some(vec![1])));
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reviewer<'a> {
    solver: &'a Solver,
    goal: &'a GoalSet,
    control: &'a Control,
    /// Whether a review should offer a better solution. Off by default.
    pub wants_better_moves: bool,
}

impl<'a> Reviewer<'a> {
    /// The solver's limits apply to each search.
    pub fn new(solver: &'a Solver, goal: &'a GoalSet, control: &'a Control) -> Self {
        Reviewer {
            solver,
            goal,
            control,
            wants_better_moves: false,
        }
    }

    /// Without `moves`, only the optimum is found. It is an error if they are illegal, or if the
    /// board cannot reach the goal.
    pub fn review(&self, board: &Board, moves: Option<&[Move]>) -> Result<Review> {
        self.goal.check(board)?;
        self.goal.check_solvable(&self.goal.position(board))?;
        let mut review = Review::default();
        match self.fill(&mut review, board, moves) {
            Ok(()) => {}
            Err(ReviewStop::Failed(error)) => return Err(error),
            Err(ReviewStop::Unproven { made, reason }) => {
                review.was_proof_skipped = reason.is_none();
                let reason = reason.unwrap_or_else(|| "a proof would take long".into());
                review.shortfall = Some(match made {
                    0 => reason,
                    _ => format!("after move {made}, {reason}"),
                });
            }
        }
        Ok(review)
    }

    fn fill(
        &self,
        review: &mut Review,
        board: &Board,
        moves: Option<&[Move]>,
    ) -> Result<(), ReviewStop> {
        let options = self.solver.options();
        let end = board.play(moves.unwrap_or_default())?;
        let outcome = self.solver.solve(board, self.goal, self.control)?;
        if let Some(moves) = moves.filter(|_| self.wants_better_moves) {
            let is_better = |other: &&[Move]| {
                options.measure(board, other) < options.measure(board, moves)
                    || !self.goal.contains(&end)
            };
            review.better = outcome.moves().filter(is_better).map(Vec::from);
        }
        let start = PathPoint::proven(board.clone(), 0, outcome)?;
        review.optimum = Some(options.cost.amount(board.size(), start.distance));
        if let Some(moves) = moves {
            let pushes: Vec<&[Move]> = options.metric.split(moves).collect();
            let end = self.point(end, pushes.len())?;
            let mut wasted = Vec::new();
            self.find_wasted(&pushes, &start, &end, &mut wasted)?;
            if let Some(&first) = wasted.first().filter(|_| review.better.is_some()) {
                review.better = Some(self.completed(board, &pushes[..first - 1])?);
            }
            review.wasted = Some(wasted);
        }
        Ok(())
    }

    /// An optimal solution that begins with some `pushes`, none of which is wasted.
    fn completed(&self, board: &Board, pushes: &[&[Move]]) -> Result<Vec<Move>, ReviewStop> {
        let moves = pushes.concat();
        let outcome = self
            .solver
            .solve(&board.play(&moves)?, self.goal, self.control)?;
        match outcome.moves() {
            Some(rest) => Ok([&moves, rest].concat()),
            None => Err(ReviewStop::Unproven {
                made: pushes.len(),
                reason: outcome.reason,
            }),
        }
    }

    /// A move changes the distance by its own cost at most. So if that changes between two boards by as
    /// much as the moves cost, they all lead one way, and the boards between need no search.
    fn find_wasted(
        &self,
        pushes: &[&[Move]],
        from: &PathPoint,
        to: &PathPoint,
        wasted: &mut Vec<usize>,
    ) -> Result<(), ReviewStop> {
        let between = pushes[from.made..to.made].concat();
        let spent = self.solver.options().measure(&from.board, &between);
        if from.distance.abs_diff(to.distance) == spent || to.made == from.made + 1 {
            if to.distance + spent > from.distance {
                wasted.extend(from.made + 1..=to.made);
            }
            return Ok(());
        }
        let made = from.made.midpoint(to.made);
        let middle = self.point(from.board.play(&pushes[from.made..made].concat())?, made)?;
        self.find_wasted(pushes, from, &middle, wasted)?;
        self.find_wasted(pushes, &middle, to, wasted)
    }

    fn point(&self, board: Board, made: usize) -> Result<PathPoint, ReviewStop> {
        let outcome = self.solver.solve(&board, self.goal, self.control)?;
        PathPoint::proven(board, made, outcome)
    }
}

impl PathPoint {
    fn proven(board: Board, made: usize, outcome: Outcome) -> Result<PathPoint, ReviewStop> {
        if !outcome.optimal {
            let reason = outcome.reason;
            return Err(ReviewStop::Unproven { made, reason });
        }
        Ok(PathPoint {
            board,
            made,
            distance: outcome.lower_bound,
        })
    }
}
