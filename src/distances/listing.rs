//! A caller's request for the boards of some layers.

use crate::{error::Result, puzzle::Board};
use std::ops::RangeInclusive;

/// Takes a board, after its distance.
pub(crate) type OnBoard<'a> = &'a mut (dyn FnMut(usize, &Board) -> Result<()> + Send);

pub(crate) struct Listing<'a> {
    depths: RangeInclusive<usize>,
    on_board: OnBoard<'a>,
    /// The last board that was visited. Its memory is reused for the next.
    board: Board,
}

impl<'a> Listing<'a> {
    pub fn new(goal: &Board, depths: RangeInclusive<usize>, on_board: OnBoard<'a>) -> Self {
        Listing {
            depths,
            on_board,
            board: goal.clone(),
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
