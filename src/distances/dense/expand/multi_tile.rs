//! Makes a group's frames in the multi-tile metric.
//!
//! The columns' tracks are spread down the board, a row at a time. Where they cross a row they
//! give its new tracks, and with its old ones the states to be counted. Then the rows' old tracks
//! are gathered up each column, which gives the column's new ones.

use super::{
    unpacked_frame::UnpackedFrame,
    vertical_moves::{TargetGroup, VerticalMoves},
};
use crate::{
    distances::dense::{
        codec::Scratch,
        layout::{multi_tile::Tracks, single_tile::VerticalMove},
        storage::{chunk::Batch, fill::Fill},
    },
    rank::Word,
};
use std::mem::swap;

/// Whether the states of a layer of tracks are stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateSlots {
    /// The states are only counted.
    LeftEmpty,
    Filled,
}

/// A thread's buffers for unpacked frames.
#[derive(Default)]
pub(crate) struct MultiTileBuffers {
    /// Each row's tracks in the layer being read.
    old_rows: Vec<UnpackedFrame>,
    /// For each column, the states on its old tracks that have the blank in the row at hand.
    spread: Vec<UnpackedFrame>,
    /// The tracks being made.
    target: UnpackedFrame,
    spare: UnpackedFrame,
    /// A buffer for words of another group.
    strip: Scratch,
}

pub(crate) struct MultiTileExpander<'a> {
    vertical_moves: &'a VerticalMoves<'a>,
    tracks: &'a Tracks,
    state_slots: StateSlots,
    room: &'a mut MultiTileBuffers,
}

impl<'a> MultiTileExpander<'a> {
    pub fn new(
        vertical_moves: &'a VerticalMoves<'a>,
        tracks: &'a Tracks,
        state_slots: StateSlots,
        room: &'a mut MultiTileBuffers,
    ) -> Self {
        let size = vertical_moves.geometry.size;
        room.old_rows
            .resize_with(size.rows(), UnpackedFrame::default);
        room.spread
            .resize_with(size.columns(), UnpackedFrame::default);
        MultiTileExpander {
            vertical_moves,
            tracks,
            state_slots,
            room,
        }
    }

    #[inline(always)]
    pub fn make_group<W: Word>(&mut self, target_group: &TargetGroup, batch: &mut Batch) {
        let size = self.vertical_moves.geometry.size;
        let kernel = self.vertical_moves.kernel;
        for row in 0..size.rows() {
            let slot = self.tracks.row_slot(row);
            self.room.old_rows[row].restart(target_group.size);
            target_group.merge_into(&mut self.room.old_rows[row], slot, kernel);
            self.room.target.restart(target_group.size);
            for column in 0..size.columns() {
                self.spread_to::<W>(target_group, row, column);
                self.room.target.merge(&self.room.spread[column]);
                self.add_states(target_group, row, column, batch);
            }
            self.room.target.add_to(batch, slot, kernel);
        }
        for column in 0..size.columns() {
            self.gather::<W>(target_group, column);
            let slot = self.tracks.column_slot(column);
            self.room.target.add_to(batch, slot, kernel);
        }
    }

    fn cell(&self, row: usize, column: usize) -> usize {
        row * self.vertical_moves.geometry.size.columns() + column
    }

    /// Brings a column's spread on to `row`, from the one above.
    #[inline(always)]
    fn spread_to<W: Word>(&mut self, target_group: &TargetGroup, row: usize, column: usize) {
        let vertical_moves = self.vertical_moves;
        self.room.spare.restart(target_group.size);
        if let Some(path) = self.tracks.columns[column].outward.get(row) {
            vertical_moves.rotate_across::<W>(
                target_group,
                path,
                &mut self.room.strip,
                &mut self.room.spare,
            );
        } else {
            let down = VerticalMove::new(self.cell(row - 1, column), self.cell(row, column));
            let above = &self.room.spread[column];
            vertical_moves.rotate_within::<W>(target_group, down, above, &mut self.room.spare);
        }
        swap(&mut self.room.spread[column], &mut self.room.spare);
    }

    /// Counts the states on the old tracks through one cell, and adds the cell's frame.
    #[inline(always)]
    fn add_states(
        &mut self,
        target_group: &TargetGroup,
        row: usize,
        column: usize,
        batch: &mut Batch,
    ) {
        let slot = self.cell(row, column);
        let on_row = &self.room.old_rows[row];
        let on_column = &self.room.spread[column];
        batch.states += on_row.count_with(on_column);
        let states = &mut self.room.spare;
        states.restart(target_group.size);
        if self.state_slots == StateSlots::Filled {
            states.merge(on_row);
            states.merge(on_column);
        }
        states.add_to(batch, slot, self.vertical_moves.kernel);
    }

    /// Makes the target of a column's tracks that cross the old ones of any row.
    #[inline(always)]
    fn gather<W: Word>(&mut self, target_group: &TargetGroup, column: usize) {
        let vertical_moves = self.vertical_moves;
        let column_paths = &self.tracks.columns[column];
        self.room.target.restart(target_group.size);
        if target_group.fill(self.tracks.column_slot(column)) == Fill::Full {
            self.room.target.fill = Fill::Full;
            return;
        }
        for row in (column_paths.pivot_row..self.room.old_rows.len()).rev() {
            let up = VerticalMove::new(self.cell(row + 1, column), self.cell(row, column));
            let room = &mut *self.room;
            room.spare.restart(target_group.size);
            room.spare.merge(&room.old_rows[row]);
            // Below the last row, the target is still empty.
            vertical_moves.rotate_within::<W>(target_group, up, &room.target, &mut room.spare);
            swap(&mut room.target, &mut room.spare);
        }
        for path in &column_paths.inward {
            vertical_moves.rotate_across::<W>(
                target_group,
                path,
                &mut self.room.strip,
                &mut self.room.target,
            );
        }
    }
}
