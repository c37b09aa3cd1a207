//! What layer 0 holds: the goal, and in the multi-tile metric its two tracks.

use super::{
    geometry::{Geometry, Scheme},
    vertical::Passage,
};

/// One state or track of a layer.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub frame: usize,
    /// Its bit in the frame.
    pub bit: usize,
}

pub(super) fn first_members(geometry: &Geometry) -> Vec<Member> {
    let Geometry { size, home, .. } = *geometry;
    // The goal's order is the first of all.
    let in_goals_order = |slot| Member {
        frame: slot,
        bit: 0,
    };
    let goal = in_goals_order(geometry.blank_cells(0).partition_point(|&cell| cell < home));
    let Scheme::MultiTile(tracks) = &geometry.scheme else {
        return vec![goal];
    };
    let (row, column) = size.locate(home);
    let pivot = tracks.shafts[column].pivot_row * size.columns() + column;
    let from_pivot = Passage::new(tracks.column_slot(column), pivot, home, size.columns());
    let row_track = in_goals_order(tracks.row_slot(row));
    vec![goal, row_track, before_goal(geometry, &from_pivot)]
}

/// The member that a passage takes to the goal.
fn before_goal(geometry: &Geometry, passage: &Passage) -> Member {
    let mut sequence = geometry.supply.unrank(0);
    let lane = geometry.undo(&passage.moves, &mut sequence);
    let (group, left) = geometry.group_of(&sequence);
    let word = left.rank(&sequence[geometry.group_places..geometry.tiles]);
    Member {
        frame: group * geometry.slots(0) + passage.slot,
        bit: word * geometry.word_bytes() * u8::BITS as usize + lane as usize,
    }
}
