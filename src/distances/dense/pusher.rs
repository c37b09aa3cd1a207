//! Makes a group's frames in the multi-tile metric.
//!
//! The columns' tracks are spread down the board, a row at a time. Where they cross a row they
//! give its new tracks, and with its old ones the states to be counted. Then the rows' old tracks
//! are gathered up each column, which gives the column's new ones.

use super::{
    bundle::Bundle,
    fill::Fill,
    open_frame::OpenFrame,
    rotor::{Rotor, Site},
    tags::Scratch,
    tracks::Tracks,
    vertical::Vertical,
};
use crate::rank::Word;
use std::mem::swap;

/// What becomes of the states of a layer of tracks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StateSlots {
    /// They are only counted.
    LeftEmpty,
    Filled,
}

/// A thread's room for frames that are not packed.
#[derive(Default)]
pub(super) struct PusherRoom {
    /// By row, its tracks in the layer being read.
    old_rows: Vec<OpenFrame>,
    /// By column, the states on its old tracks that have the blank in the row at hand.
    spread: Vec<OpenFrame>,
    /// The tracks being made.
    target: OpenFrame,
    spare: OpenFrame,
    /// For words of another group.
    strip: Scratch,
}

pub(super) struct Pusher<'a> {
    rotor: &'a Rotor<'a>,
    tracks: &'a Tracks,
    state_slots: StateSlots,
    room: &'a mut PusherRoom,
}

impl<'a> Pusher<'a> {
    pub fn new(
        rotor: &'a Rotor<'a>,
        tracks: &'a Tracks,
        state_slots: StateSlots,
        room: &'a mut PusherRoom,
    ) -> Self {
        let size = rotor.geometry.size;
        room.old_rows.resize_with(size.rows(), OpenFrame::default);
        room.spread.resize_with(size.columns(), OpenFrame::default);
        Pusher {
            rotor,
            tracks,
            state_slots,
            room,
        }
    }

    #[inline(always)]
    pub fn make_group<W: Word>(&mut self, site: &Site, bundle: &mut Bundle) {
        let size = self.rotor.geometry.size;
        let kernel = self.rotor.kernel;
        for row in 0..size.rows() {
            let slot = self.tracks.row_slot(row);
            self.room.old_rows[row].restart(site.size);
            site.merge_into(&mut self.room.old_rows[row], slot, kernel);
            self.room.target.restart(site.size);
            for column in 0..size.columns() {
                self.spread_to::<W>(site, row, column);
                self.room.target.merge(&self.room.spread[column]);
                self.add_states(site, row, column, bundle);
            }
            self.room.target.add_to(bundle, slot, kernel);
        }
        for column in 0..size.columns() {
            self.gather::<W>(site, column);
            let slot = self.tracks.column_slot(column);
            self.room.target.add_to(bundle, slot, kernel);
        }
    }

    fn cell(&self, row: usize, column: usize) -> usize {
        row * self.rotor.geometry.size.columns() + column
    }

    /// Brings a column's spread on to `row`, from the one above.
    #[inline(always)]
    fn spread_to<W: Word>(&mut self, site: &Site, row: usize, column: usize) {
        let rotor = self.rotor;
        self.room.spare.restart(site.size);
        if let Some(passage) = self.tracks.shafts[column].outward.get(row) {
            rotor.rotate_across::<W>(site, passage, &mut self.room.strip, &mut self.room.spare);
        } else {
            let down = Vertical::new(self.cell(row - 1, column), self.cell(row, column));
            let above = &self.room.spread[column];
            rotor.rotate_within::<W>(site, down, above, &mut self.room.spare);
        }
        swap(&mut self.room.spread[column], &mut self.room.spare);
    }

    /// Counts the states on the old tracks through one cell, and adds the cell's frame.
    #[inline(always)]
    fn add_states(&mut self, site: &Site, row: usize, column: usize, bundle: &mut Bundle) {
        let slot = self.cell(row, column);
        let on_row = &self.room.old_rows[row];
        let on_column = &self.room.spread[column];
        bundle.states += on_row.count_with(on_column);
        let states = &mut self.room.spare;
        states.restart(site.size);
        if self.state_slots == StateSlots::Filled {
            states.merge(on_row);
            states.merge(on_column);
        }
        states.add_to(bundle, slot, self.rotor.kernel);
    }

    /// Makes the target of a column's tracks that cross the old ones of any row.
    #[inline(always)]
    fn gather<W: Word>(&mut self, site: &Site, column: usize) {
        let rotor = self.rotor;
        let shaft = &self.tracks.shafts[column];
        self.room.target.restart(site.size);
        if site.fill(self.tracks.column_slot(column)) == Fill::Full {
            self.room.target.fill = Fill::Full;
            return;
        }
        for row in (shaft.pivot_row..self.room.old_rows.len()).rev() {
            let up = Vertical::new(self.cell(row + 1, column), self.cell(row, column));
            let room = &mut *self.room;
            room.spare.restart(site.size);
            room.spare.merge(&room.old_rows[row]);
            // Below the last row, the target is still empty.
            rotor.rotate_within::<W>(site, up, &room.target, &mut room.spare);
            swap(&mut room.target, &mut room.spare);
        }
        for passage in &shaft.inward {
            rotor.rotate_across::<W>(site, passage, &mut self.room.strip, &mut self.room.target);
        }
    }
}
