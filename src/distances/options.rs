//! The options of a count, and a request for the boards of some layers.

use crate::{
    error::Result,
    puzzle::{Board, GoalSet, Metric},
};
use std::{ops::RangeInclusive, path::PathBuf};

/// How to run [`distances`](crate::distances()). Start from the default, and set the fields that
/// matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DistanceOptions {
    /// Stops after this layer. Without it, a whole goal may have at most 16 cells.
    pub max_depth: Option<usize>,
    /// A folder for checkpoints, and for whatever of the search does not fit in memory. The same
    /// call goes on from whatever it holds.
    pub dir: Option<PathBuf>,
    /// The bytes that may be used. By default, most of what the machine allows.
    pub memory: Option<u64>,
    /// By default, every core that the process may use.
    pub threads: Option<usize>,
    /// The metric, which says what counts as one move. In the multi-tile metric, `max_depth` is for
    /// up to 25 cells.
    pub metric: Metric,
}

impl DistanceOptions {
    /// The last layer, if the count is to keep lists of states and not a bit for every state.
    pub(crate) fn sparse_depth(&self, goal: &GoalSet) -> Option<usize> {
        let may_be_sparse = self.dir.is_none() && goal.whole().is_some();
        self.max_depth.filter(|_| may_be_sparse)
    }
}

/// Takes a board, after its distance.
pub(crate) type OnBoard<'a> = &'a mut (dyn FnMut(usize, &Board) -> Result<()> + Send);

pub(crate) struct Listing<'a> {
    depths: RangeInclusive<usize>,
    on_board: OnBoard<'a>,
    /// The last board that was visited. Its memory is reused for the next.
    board: Board,
}

impl<'a> Listing<'a> {
    pub fn new(goal: &GoalSet, depths: RangeInclusive<usize>, on_board: OnBoard<'a>) -> Self {
        Listing {
            depths,
            on_board,
            board: goal.example().clone(),
        }
    }

    pub fn depths(&self) -> &RangeInclusive<usize> {
        &self.depths
    }

    pub fn has(&self, depth: usize) -> bool {
        self.depths.contains(&depth)
    }

    /// Whether layer `depth` of a dense count is too late to go on from. Listing a layer takes the
    /// one two before it, or in the multi-tile metric the states of the one after that.
    pub fn is_past_start_at(&self, depth: usize) -> bool {
        depth + 2 > *self.depths.start()
    }

    /// Passes on the board with these numbers, by rows.
    #[inline]
    pub fn visit(&mut self, depth: usize, numbers: impl Iterator<Item = usize>) -> Result<()> {
        self.board.rearrange(numbers);
        (self.on_board)(depth, &self.board)
    }
}
