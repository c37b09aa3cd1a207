//! States as list items. The blank's cell is the list's, so an item need not hold it.

use crate::puzzle::{Move, Position};

/// An item's low bits are its marks: one for each move.
pub(super) const MARK_BITS: usize = Move::ALL.len();
pub(super) const MARK_MASK: u8 = (1 << MARK_BITS) - 1;

#[inline(always)]
pub(super) fn mark_of(way: Move) -> u8 {
    1 << way as u8
}

/// The blank's cell and the depth of a list's states.
#[derive(Clone, Copy)]
pub(crate) struct ListPosition {
    pub blank: usize,
    pub depth: usize,
}

/// A way to pack states that are reached from the solved position.
pub(crate) trait Packing: Sync {
    type Item: bytemuck::Pod + Send + Sync;
    /// The deepest layer whose states can be packed.
    const MAX_DEPTH: usize;

    /// The solved position.
    fn start(&self) -> Self::Item;
    /// The state after a legal move, with only the way back marked.
    fn child(&self, item: Self::Item, at: ListPosition, way: Move) -> Self::Item;
    fn marks(item: Self::Item) -> u8;
    /// The item with `marks` added to its own.
    fn marked(item: Self::Item, marks: u8) -> Self::Item;
    /// A hash that is the same for items of one state, whatever their marks.
    fn hash(item: Self::Item) -> u64;
    /// Whether two items are one state.
    fn same(&self, one: Self::Item, other: Self::Item, at: ListPosition) -> bool;
    /// Writes the tile on each cell, as a [`Position`] names it.
    fn unpack(&self, item: Self::Item, at: ListPosition, tiles: &mut [u16]);
    /// Whether one of `items` is `position`.
    fn holds(&self, items: &[Self::Item], position: &Position, at: ListPosition) -> bool;
}
