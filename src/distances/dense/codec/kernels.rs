//! The loops that pack and unpack cache lines, for any kernel.
//!
//! They go by runs of a few lines. A run that is wholly empty or wholly full takes a short cut. A
//! branch for each line would be mispredicted too often.

use crate::machine::{LaneWork, Lanes};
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
pub(super) fn pack_line<L: Lanes>(line: &CacheLine, room: &mut LineUnits) -> Tag {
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
pub(super) fn unpack_line<L: Lanes, const MERGES: bool>(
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

const LINES_PER_RUN: usize = 4;
const EMPTY_LINE: CacheLine = CacheLine([0; _]);
const FULL_LINE: CacheLine = CacheLine([u32::MAX; _]);

/// Fills in the tags and the mixed units, and counts the latter.
pub(super) struct Pack<'a> {
    pub lines: &'a [CacheLine],
    /// The mixed units. It has room for all the units.
    pub mixed: &'a mut [u32],
    pub tags: &'a mut [Tag],
}

/// Returns the mixed units so far, given those `before`.
#[inline(always)]
fn pack_lines<L: Lanes>(
    lines: &[CacheLine],
    tags: &mut [Tag],
    mixed: &mut [u32],
    before: usize,
) -> usize {
    let room = &mut mixed[before..][..lines.len() * UNITS_PER_LINE];
    let mut used = 0;
    for (line, tag) in lines.iter().zip(tags) {
        *tag = pack_line::<L>(line, room[used..].first_chunk_mut().expect("no line grows"));
        used += tag.mixed.count_ones() as usize;
    }
    before + used
}

/// The tag of every line of a run, if that is wholly empty or wholly full.
#[inline(always)]
fn uniform_tag(run: &[CacheLine; LINES_PER_RUN]) -> Option<Tag> {
    let words: &[u64] = bytemuck::cast_slice(run);
    let first = words[0];
    if first != words[words.len() - 1] {
        return None;
    }
    let differing = words.iter().fold(0, |bits, &word| bits | (word ^ first));
    match (differing, first) {
        (0, 0) => Some(Tag::EMPTY),
        (0, u64::MAX) => Some(Tag::FULL),
        _ => None,
    }
}

impl LaneWork for Pack<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self) -> usize {
        let (runs, last_lines) = self.lines.as_chunks();
        let (tags_by_run, last_tags) = self.tags.as_chunks_mut::<LINES_PER_RUN>();
        let mut count = 0;
        for (run, tags) in runs.iter().zip(tags_by_run) {
            match uniform_tag(run) {
                Some(tag) => tags.fill(tag),
                None => count = pack_lines::<L>(run, tags, self.mixed, count),
            }
        }
        pack_lines::<L>(last_lines, last_tags, self.mixed, count)
    }
}

/// Unpacks a line for each tag. If `MERGES`, it ORs them into what is there.
pub(super) struct Unpack<'a, const MERGES: bool> {
    /// The units from the first mixed one that is wanted, to the end of the packed frame.
    pub units: &'a [u32],
    pub tags: &'a [Tag],
    pub lines: &'a mut [CacheLine],
}

/// How far a run may read past the first of its mixed units.
pub(super) const READ_AHEAD: usize = LINES_PER_RUN * UNITS_PER_LINE;

/// Returns the units that are left.
#[inline(always)]
fn unpack_lines<'a, L: Lanes, const MERGES: bool>(
    units: &'a [u32],
    tags: &[Tag],
    lines: &mut [CacheLine],
) -> &'a [u32] {
    let ahead = &units[..READ_AHEAD];
    let mut used = 0;
    for (tag, line) in tags.iter().zip(lines) {
        unpack_line::<L, MERGES>(
            tag,
            ahead[used..].first_chunk().expect("no line grows"),
            line,
        );
        used += tag.mixed.count_ones() as usize;
    }
    &units[used..]
}

impl<const MERGES: bool> LaneWork for Unpack<'_, MERGES> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (runs, last_lines) = self.lines.as_chunks_mut::<LINES_PER_RUN>();
        let (tags_by_run, last_tags) = self.tags.as_chunks::<LINES_PER_RUN>();
        let as_number = bytemuck::cast::<[Tag; LINES_PER_RUN], u128>;
        let mut units = self.units;
        for (run, tags) in runs.iter_mut().zip(tags_by_run) {
            if as_number(*tags) == as_number([Tag::EMPTY; _]) {
                if !MERGES {
                    *run = [EMPTY_LINE; _];
                }
            } else if as_number(*tags) == as_number([Tag::FULL; _]) {
                *run = [FULL_LINE; _];
            } else {
                units = unpack_lines::<L, MERGES>(units, tags, run);
            }
        }
        unpack_lines::<L, MERGES>(units, last_tags, last_lines);
    }
}
