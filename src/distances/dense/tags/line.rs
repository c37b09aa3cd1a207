//! One cache line of a frame, and its tag.

use crate::machine::{LANES, LaneSet, Lanes};
use bytemuck::{Pod, Zeroable};
use std::marker::PhantomData;

const VECTORS_PER_LINE: usize = 2;
pub(super) const UNITS_PER_LINE: usize = VECTORS_PER_LINE * LANES;

pub(super) type LineUnits = [u32; UNITS_PER_LINE];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(in crate::distances::dense) struct CacheLine(pub(super) LineUnits);

/// A bit for each unit of a line that is mixed, and for each that is full.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub(super) struct Tag {
    pub mixed: u16,
    pub full: u16,
}

impl Tag {
    pub const EMPTY: Tag = Tag { mixed: 0, full: 0 };
    pub const FULL: Tag = Tag {
        mixed: 0,
        full: u16::MAX,
    };
}

/// A kernel's way with one line.
pub(super) trait LineCodec {
    /// Writes the mixed units to the start of `room`, and anything after them.
    fn squeeze(line: &CacheLine, room: &mut LineUnits) -> Tag;

    /// ORs a line into `line`, or with no `MERGES` puts it there. Its mixed units start `ahead`.
    fn spread<const MERGES: bool>(tag: &Tag, ahead: &LineUnits, line: &mut CacheLine);
}

/// Half a line at a time.
pub(super) struct InLanes<L>(PhantomData<L>);

type HalfSets = [LaneSet; VECTORS_PER_LINE];

impl<L: Lanes> LineCodec for InLanes<L> {
    #[inline(always)]
    fn squeeze(line: &CacheLine, room: &mut LineUnits) -> Tag {
        let mut mixed = HalfSets::default();
        let mut full = HalfSets::default();
        let mut used = 0;
        for (half, units) in line.0.as_chunks().0.iter().enumerate() {
            let units = L::load(units);
            let empty = units.equals(L::splat(0)).lane_set();
            full[half] = units.equals(L::splat(u32::MAX)).lane_set();
            mixed[half] = !(empty | full[half]);
            let into = room[used..].first_chunk_mut().expect("half a line is left");
            units.permute(L::packing(mixed[half])).store(into);
            used += mixed[half].count_ones() as usize;
        }
        Tag {
            mixed: u16::from_le_bytes(mixed),
            full: u16::from_le_bytes(full),
        }
    }

    #[inline(always)]
    fn spread<const MERGES: bool>(tag: &Tag, ahead: &LineUnits, line: &mut CacheLine) {
        let [mixed, full]: &[HalfSets; 2] = bytemuck::cast_ref(tag);
        let mut used = 0;
        for (half, into) in line.0.as_chunks_mut().0.iter_mut().enumerate() {
            let next = L::load(ahead[used..].first_chunk().expect("half a line is left"));
            let placed = next.permute(L::unpacking(mixed[half])) & L::mask(mixed[half]);
            let mut units = placed | L::mask(full[half]);
            if MERGES {
                units = units | L::load(into);
            }
            units.store(into);
            used += mixed[half].count_ones() as usize;
        }
    }
}
