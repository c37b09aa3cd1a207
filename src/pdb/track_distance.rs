//! Looks positions up in a table of the multi-tile metric.

use super::{one_bit::stored_bit, table::Table};
use crate::{
    error::Result,
    puzzle::{Position, Symmetry},
    rank::{Axis, Track, labelling_of},
};

impl Table {
    /// One of the two tracks through a position on the table's own board. The blank's home may be
    /// anywhere in the pattern's row.
    pub(crate) fn track(&self, position: &Position, axis: Axis) -> Track {
        let size = position.size;
        let turn = Symmetry {
            transpose: axis == Axis::Column,
            ..Symmetry::IDENTITY
        };
        let cell_at = |index| turn.cell(axis.upright(size), index);
        let cells = (0..size.cells()).map(cell_at);
        let label_on = |cell: usize| {
            let tile = usize::from(position.tiles[cell]);
            self.pattern()
                .label(tile - usize::from(tile > position.home))
        };
        let occupied = cells.filter(|&cell| cell != position.blank);
        Track {
            line: axis.line_of(size, position.blank),
            labelling: labelling_of(occupied.filter_map(label_on)),
        }
    }

    /// The crossings from a track to that of the goal's row: the steps of a walk downhill.
    pub(crate) fn track_distance(&self, mut axis: Axis, mut track: Track) -> Result<u8> {
        let track_index = self.track_index();
        let pattern = self.pattern();
        let (goal_row, _) = pattern.size.locate(pattern.blank as usize);
        for steps in 0..=self.most_moves() {
            if axis == Axis::Row
                && track.line == goal_row
                && Some(track.labelling) == pattern.labelling
            {
                return Ok(steps as u8);
            }
            let residue = axis as u16 + 2 * u16::from(self.bit(track_index.number(axis, track)));
            let downhill = stored_bit(residue.wrapping_sub(1));
            let axis_index = track_index.axis_index(axis);
            let crossings = axis_index.crossings(track);
            axis = axis.other();
            let mut crossing = (0..axis_index.length).map(|along| crossings.at(along));
            match crossing.find(|&next| self.bit(track_index.number(axis, next)) == downhill) {
                Some(next) => track = next,
                None => break,
            }
        }
        Err(self.no_way_down())
    }
}
