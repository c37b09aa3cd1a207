//! The loops that pack and unpack, for any kernel.
//!
//! They go by **runs** of a few lines. A run that is wholly empty or wholly full takes a short
//! cut; a branch for each line would be guessed wrongly too often.

use super::line::{self, CacheLine, Tag, UNITS_PER_LINE};
use crate::machine::{LaneWork, Lanes};

const LINES_PER_RUN: usize = 4;
const EMPTY_LINE: CacheLine = CacheLine([0; _]);
const FULL_LINE: CacheLine = CacheLine([u32::MAX; _]);

/// Fills in the tags and the mixed units, and counts the latter.
pub(super) struct Squeeze<'a> {
    pub lines: &'a [CacheLine],
    /// With room for all the units.
    pub mixed: &'a mut [u32],
    pub tags: &'a mut [Tag],
}

/// Returns the mixed units so far, given those `before`.
#[inline(always)]
fn squeeze_lines<L: Lanes>(
    lines: &[CacheLine],
    tags: &mut [Tag],
    mixed: &mut [u32],
    before: usize,
) -> usize {
    let room = &mut mixed[before..][..lines.len() * UNITS_PER_LINE];
    let mut used = 0;
    for (line, tag) in lines.iter().zip(tags) {
        *tag = line::squeeze::<L>(line, room[used..].first_chunk_mut().expect("no line grows"));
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

impl LaneWork for Squeeze<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self) -> usize {
        let (runs, last_lines) = self.lines.as_chunks();
        let (tags_by_run, last_tags) = self.tags.as_chunks_mut::<LINES_PER_RUN>();
        let mut count = 0;
        for (run, tags) in runs.iter().zip(tags_by_run) {
            match uniform_tag(run) {
                Some(tag) => tags.fill(tag),
                None => count = squeeze_lines::<L>(run, tags, self.mixed, count),
            }
        }
        squeeze_lines::<L>(last_lines, last_tags, self.mixed, count)
    }
}

/// Unpacks a line for each tag. If `MERGES`, it ORs them into what is there.
pub(super) struct Spread<'a, const MERGES: bool> {
    /// From the first mixed unit that is wanted, to the end of the packed frame.
    pub units: &'a [u32],
    pub tags: &'a [Tag],
    pub lines: &'a mut [CacheLine],
}

/// How far a run may read past the first of its mixed units.
pub(super) const READ_AHEAD: usize = LINES_PER_RUN * UNITS_PER_LINE;

/// Returns the units that are left.
#[inline(always)]
fn spread_lines<'a, L: Lanes, const MERGES: bool>(
    units: &'a [u32],
    tags: &[Tag],
    lines: &mut [CacheLine],
) -> &'a [u32] {
    let ahead = &units[..READ_AHEAD];
    let mut used = 0;
    for (tag, line) in tags.iter().zip(lines) {
        line::spread::<L, MERGES>(
            tag,
            ahead[used..].first_chunk().expect("no line grows"),
            line,
        );
        used += tag.mixed.count_ones() as usize;
    }
    &units[used..]
}

impl<const MERGES: bool> LaneWork for Spread<'_, MERGES> {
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
                units = spread_lines::<L, MERGES>(units, tags, run);
            }
        }
        spread_lines::<L, MERGES>(units, last_tags, last_lines);
    }
}
