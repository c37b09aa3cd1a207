//! A **slab** is the packed frames of one slot of a bundle: what memory either keeps or spills.

use super::buffer::UnitBuffer;
use crate::{
    machine::copy_past_cache,
    store::{Arena, Loan},
};
use std::ops::Range;

/// Where a frame lies among those that have these `ends`. One that is not partial has no units.
#[inline(always)]
fn span(ends: &[u32], index: usize) -> Range<usize> {
    let start = index.checked_sub(1).map_or(0, |before| ends[before]);
    start as usize..ends[index] as usize
}

/// The partial frames, each with its group.
fn partial_frames<'a>(
    groups: Range<usize>,
    units: &'a [u32],
    ends: &'a [u32],
) -> impl Iterator<Item = (usize, &'a [u32])> {
    let frames = (0..ends.len()).map(|index| &units[span(ends, index)]);
    groups.zip(frames).filter(|(_, units)| !units.is_empty())
}

/// A slab being made, in a thread's own memory.
#[derive(Default)]
pub(super) struct OpenSlab {
    pub buffer: UnitBuffer,
    ends: Vec<u32>,
}

impl OpenSlab {
    pub fn clear(&mut self) {
        self.buffer.clear();
        self.ends.clear();
    }

    /// The next frame is whatever the buffer has grown by.
    #[inline(always)]
    pub fn end_frame(&mut self) {
        self.ends.push(self.buffer.units().len() as u32);
    }

    #[inline(always)]
    pub fn ended_frames(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.buffer.units().is_empty()
    }

    /// Its partial frames, each with its group.
    pub fn frames(&self, groups: Range<usize>) -> impl Iterator<Item = (usize, &[u32])> {
        partial_frames(groups, self.buffer.units(), &self.ends)
    }
}

/// A slab that memory keeps.
pub(super) struct Slab<'a> {
    pub groups: Range<usize>,
    /// The frames, and then where each ends.
    pub units: Loan<'a>,
}

impl<'a> Slab<'a> {
    /// A copy of `open`, if the arena has room. It stays in the cache only if `is_cached`.
    pub fn keep(
        arena: &'a Arena,
        groups: Range<usize>,
        open: &OpenSlab,
        is_cached: bool,
    ) -> Option<Slab<'a>> {
        let made = open.buffer.units();
        let mut units = arena.lend(made.len() + open.ends.len())?;
        let (frames, ends) = units.split_at_mut(made.len());
        if is_cached {
            frames.copy_from_slice(made);
        } else {
            copy_past_cache(bytemuck::cast_slice_mut(frames), bytemuck::cast_slice(made));
        }
        ends.copy_from_slice(&open.ends);
        Some(Slab { groups, units })
    }

    fn ends(&self) -> &[u32] {
        &self.units[self.units.len() - self.groups.len()..]
    }

    /// Where a group's frame is among the units.
    pub fn span(&self, group: usize) -> Range<usize> {
        span(self.ends(), group - self.groups.start)
    }

    /// Its partial frames, each with its group.
    pub fn frames(&self) -> impl Iterator<Item = (usize, &[u32])> {
        partial_frames(self.groups.clone(), &self.units, self.ends())
    }
}
