//! A heuristic that the caller supplies.

use super::{
    costs::{WeightedDistance, WeightedSum},
    estimator::Estimator,
};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Cost, Position, Slide},
};
use std::fmt;

/// A larger estimate counts as this, so that no sum overflows.
const MAX_PARTS: f64 = 1e12;
/// The relative error allowed in a floating-point estimate. An estimate is lowered by this share
/// before it is rounded up to whole parts.
const TOLERANCE: f64 = 1e-6;

/// A heuristic of your own, for A\* and IDA\*. Put it in
/// [`Options::custom_heuristic`](crate::Options::custom_heuristic). `examples/walking_distance.rs` is a
/// whole one.
///
/// A search tests every board against the goal, so an estimate of 0 means nothing special. An answer is
/// called optimal only if the heuristic [is admissible](Self::is_admissible). It need not be
/// consistent.
///
/// ```
/// use slidetile::{Board, Control, CustomHeuristic, Goal, Options, Solver};
/// use std::sync::Arc;
///
/// /// The tiles that are in the wrong row.
/// struct WrongRows;
///
/// impl CustomHeuristic for WrongRows {
///     fn estimate(&self, board: &Board, goal: &Board) -> f64 {
///         let columns = board.size().columns();
///         let rows = board.tiles().chunks(columns).zip(goal.tiles().chunks(columns));
///         let strays = rows.flat_map(|(row, home)| row.iter().filter(|tile| !home.contains(tile)));
///         strays.filter(|tile| tile.number() != 0).count() as f64
///     }
///
///     fn is_admissible(&self) -> bool {
///         true
///     }
/// }
///
/// let mut options = Options::default();
/// options.custom_heuristic = Some(Arc::new(WrongRows));
/// let board: Board = "4 1 3/7 2 6/0 5 8".parse()?;
/// let goal = Goal::Last.board(board.size())?;
/// let outcome = Solver::new(options)?.solve(&board, &goal, &Control::new())?;
/// assert_eq!((outcome.length(), outcome.optimal), (Some(6), true));
/// # Ok::<(), slidetile::Error>(())
/// ```
pub trait CustomHeuristic: Send + Sync {
    /// A guess of the moves from `board` to `goal`, or with [tile costs](Cost) of their cost. IDA\*
    /// calls it for each node.
    fn estimate(&self, board: &Board, goal: &Board) -> f64;

    /// The estimates of several boards, in order. A\* calls it, and an error ends that search. By
    /// default it calls [`estimate`](Self::estimate) for each board.
    fn estimate_all(&self, boards: &[Board], goal: &Board) -> Result<Vec<f64>> {
        Ok(boards
            .iter()
            .map(|board| self.estimate(board, goal))
            .collect())
    }

    /// The boards that A\* should gather for one call of [`estimate_all`](Self::estimate_all). It
    /// expands its best nodes until it has that many, so a larger batch means more nodes. By default
    /// a call is for the children of one node.
    fn batch_size(&self) -> usize {
        1
    }

    /// Your promise that no estimate is more than the truth. By default there is none.
    fn is_admissible(&self) -> bool {
        false
    }
}

impl fmt::Debug for dyn CustomHeuristic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("CustomHeuristic")
    }
}

/// A custom heuristic for one goal and one kind of cost.
pub(crate) struct CustomEstimator<'a> {
    pub heuristic: &'a dyn CustomHeuristic,
    goal: &'a Board,
    /// The misplaced-tiles estimate, which is 0 only at the goal. Its state has the cost so far.
    pub misplaced: WeightedDistance,
    denominator: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct CustomState {
    misplaced: WeightedSum,
    value: u64,
}

impl<'a> CustomEstimator<'a> {
    pub fn new(heuristic: &'a dyn CustomHeuristic, cost: Cost, goal: &'a Board) -> Self {
        CustomEstimator {
            heuristic,
            goal,
            misplaced: WeightedDistance::misplaced(cost, goal),
            denominator: cost.denominator(goal.size()) as f64,
        }
    }

    /// The parts of an `estimate` for a board that is not the goal. A NaN counts as the least.
    fn parts(&self, estimate: f64) -> u64 {
        let parts = estimate * self.denominator * (1.0 - TOLERANCE);
        (parts.clamp(0.0, MAX_PARTS).ceil() as u64).max(1)
    }

    fn arrange(&self, board: &mut Board, position: &Position) {
        let number = |&home: &u16| self.goal.tiles()[usize::from(home)].number();
        board.rearrange(position.tiles.iter().map(number));
    }

    fn state(&self, misplaced: WeightedSum, position: &Position) -> CustomState {
        let mut value = 0;
        if misplaced.left > 0 {
            let mut board = self.goal.clone();
            self.arrange(&mut board, position);
            value = self.parts(self.heuristic.estimate(&board, self.goal));
        }
        CustomState { misplaced, value }
    }
}

impl Estimator for CustomEstimator<'_> {
    type State = CustomState;

    fn start(&self, position: &Position) -> Result<CustomState> {
        Ok(self.state(self.misplaced.start(position)?, position))
    }

    fn after(&self, state: CustomState, position: &Position, slide: Slide) -> CustomState {
        self.state(
            self.misplaced.after(state.misplaced, position, slide),
            position,
        )
    }

    fn value(state: CustomState) -> u64 {
        state.value
    }

    fn spent(state: &CustomState, _: usize) -> u64 {
        state.misplaced.spent
    }

    fn cost_of(&self, tile: usize) -> u64 {
        self.misplaced.cost_of(tile)
    }

    fn is_admissible(&self) -> bool {
        self.heuristic.is_admissible()
    }
}

/// The boards that wait for one call of a custom heuristic.
pub(crate) struct EstimateBatch<'a> {
    pub estimator: &'a CustomEstimator<'a>,
    /// The first `count` are waiting, and the rest are spare.
    boards: Vec<Board>,
    count: usize,
}

impl<'a> EstimateBatch<'a> {
    pub fn new(estimator: &'a CustomEstimator<'a>) -> Self {
        EstimateBatch {
            estimator,
            boards: Vec::new(),
            count: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.count >= self.estimator.heuristic.batch_size()
    }

    /// Adds a position that is not the goal.
    pub fn add(&mut self, position: &Position) {
        if self.count == self.boards.len() {
            self.boards.push(self.estimator.goal.clone());
        }
        self.estimator
            .arrange(&mut self.boards[self.count], position);
        self.count += 1;
    }

    /// The estimates of the waiting boards, which then wait no more.
    pub fn estimate(&mut self) -> Result<Vec<u64>> {
        let CustomEstimator {
            heuristic, goal, ..
        } = self.estimator;
        let boards = &self.boards[..std::mem::take(&mut self.count)];
        let estimates = heuristic.estimate_all(boards, goal)?;
        if estimates.len() != boards.len() {
            let (given, wanted) = (estimates.len(), boards.len());
            let fault = format!("the heuristic gave {given} estimates for {wanted} boards");
            return Err(Error::input(fault));
        }
        if let Some(index) = estimates.iter().position(|estimate| estimate.is_nan()) {
            let board = &boards[index];
            return Err(Error::input(format!("the heuristic gave NaN for {board}")));
        }
        let parts = estimates.into_iter().map(|it| self.estimator.parts(it));
        Ok(parts.collect())
    }
}
