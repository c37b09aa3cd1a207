//! One cache line of a frame, and its tag.

use crate::machine::Lanes;
use bytemuck::{Pod, Zeroable};

pub(super) const UNITS_PER_LINE: usize = 16;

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

/// Writes the mixed units to the start of `room`, and anything after them.
#[inline(always)]
pub(super) fn squeeze<L: Lanes>(line: &CacheLine, room: &mut LineUnits) -> Tag {
    let mut tag = Tag::EMPTY;
    let mut used = 0;
    for vector in 0..UNITS_PER_LINE / L::COUNT {
        let first = vector * L::COUNT;
        let units = L::load(&line.0[first..]);
        let empty = units.equals(L::splat(0)).lane_set();
        let full = units.equals(L::splat(u32::MAX)).lane_set();
        let mixed = L::first(L::COUNT) & !(empty | full);
        units.permute(L::packing(mixed)).store(&mut room[used..]);
        used += mixed.count_ones() as usize;
        tag.mixed |= mixed << first;
        tag.full |= full << first;
    }
    tag
}

/// ORs a line into `line`, or with no `MERGES` puts it there. Its mixed units start `ahead`.
#[inline(always)]
pub(super) fn spread<L: Lanes, const MERGES: bool>(
    tag: &Tag,
    ahead: &LineUnits,
    line: &mut CacheLine,
) {
    let mut used = 0;
    for vector in 0..UNITS_PER_LINE / L::COUNT {
        let first = vector * L::COUNT;
        let mixed = (tag.mixed >> first) & L::first(L::COUNT);
        let full = (tag.full >> first) & L::first(L::COUNT);
        let placed = L::load(&ahead[used..]).permute(L::unpacking(mixed)) & L::mask(mixed);
        let mut units = placed | L::mask(full);
        if MERGES {
            units = units | L::load(&line.0[first..]);
        }
        units.store(&mut line.0[first..]);
        used += mixed.count_ones() as usize;
    }
}
