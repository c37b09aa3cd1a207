//! A chunk is the packed frames of one slot of a batch. Memory either keeps a chunk whole or spills
//! it.

use super::fill::Fill;
use crate::{
    distances::dense::codec::{self, CacheLine},
    machine::{Kernel, copy_past_cache},
    store::{Arena, ArenaBlock},
};
use std::ops::Range;

/// As a `Vec`, but what it grows into is not cleared again each time.
#[derive(Default)]
pub(crate) struct UnitBuffer {
    units: Vec<u32>,
    length: usize,
}

impl UnitBuffer {
    pub fn clear(&mut self) {
        self.length = 0;
    }

    #[inline(always)]
    pub fn units(&self) -> &[u32] {
        &self.units[..self.length]
    }

    /// So many units after the end, with whatever they last held.
    #[inline(always)]
    pub fn room(&mut self, count: usize) -> &mut [u32] {
        let end = self.length + count;
        if self.units.len() < end {
            self.units.resize(end, 0);
        }
        &mut self.units[self.length..end]
    }

    /// Keeps so many units of the last [`room`](Self::room).
    #[inline(always)]
    pub fn grow(&mut self, count: usize) {
        self.length += count;
    }

    /// Grows by so many units, and returns them to be written.
    pub fn extend(&mut self, count: usize) -> &mut [u32] {
        let start = self.length;
        self.room(count);
        self.grow(count);
        &mut self.units[start..self.length]
    }
}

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

/// A chunk being made, in a thread's own memory.
#[derive(Default)]
pub(crate) struct ChunkBuilder {
    pub buffer: UnitBuffer,
    ends: Vec<u32>,
}

impl ChunkBuilder {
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

    /// The chunk's partial frames, each with its group.
    pub fn frames(&self, groups: Range<usize>) -> impl Iterator<Item = (usize, &[u32])> {
        partial_frames(groups, self.buffer.units(), &self.ends)
    }
}

/// A chunk that memory keeps.
pub(crate) struct Chunk<'a> {
    pub groups: Range<usize>,
    /// The frames, and then where each ends.
    pub units: ArenaBlock<'a>,
}

impl<'a> Chunk<'a> {
    /// A copy of `open`, if the arena has room. It stays in the cache only if `is_cached`.
    pub fn keep(
        arena: &'a Arena,
        groups: Range<usize>,
        open: &ChunkBuilder,
        is_cached: bool,
    ) -> Option<Chunk<'a>> {
        let made = open.buffer.units();
        let mut units = arena.allocate(made.len() + open.ends.len())?;
        let (frames, ends) = units.split_at_mut(made.len());
        if is_cached {
            frames.copy_from_slice(made);
        } else {
            copy_past_cache(bytemuck::cast_slice_mut(frames), bytemuck::cast_slice(made));
        }
        ends.copy_from_slice(&open.ends);
        Some(Chunk { groups, units })
    }

    fn ends(&self) -> &[u32] {
        &self.units[self.units.len() - self.groups.len()..]
    }

    /// Where a group's frame is among the units.
    pub fn span(&self, group: usize) -> Range<usize> {
        span(self.ends(), group - self.groups.start)
    }

    /// The chunk's partial frames, each with its group.
    pub fn frames(&self) -> impl Iterator<Item = (usize, &[u32])> {
        partial_frames(self.groups.clone(), &self.units, self.ends())
    }
}

/// The frames of a batch of groups. It takes each slot's frames in the order of their groups.
#[derive(Default)]
pub(crate) struct Batch {
    pub groups: Range<usize>,
    /// The fill of each frame.
    pub fills: Vec<Fill>,
    /// The states that the layer has reached in its groups so far.
    pub states: u64,
    /// A chunk for each slot.
    pub chunks: Vec<ChunkBuilder>,
}

impl Batch {
    /// Starts afresh, in the same memory.
    pub fn restart(&mut self, groups: Range<usize>, slots: usize) {
        self.fills.resize(groups.len() * slots, Fill::Empty);
        self.groups = groups;
        self.states = 0;
        self.chunks.resize_with(slots, ChunkBuilder::default);
        self.chunks.iter_mut().for_each(ChunkBuilder::clear);
    }

    /// The numbers of its frames.
    pub fn frames(&self) -> Range<usize> {
        self.groups.start * self.chunks.len()..self.groups.end * self.chunks.len()
    }

    /// Adds any frame, which has room for `all` members, and returns those that it has.
    #[inline(always)]
    pub fn add(&mut self, kernel: Kernel, slot: usize, lines: &[CacheLine], all: u64) -> u64 {
        let chunk = &mut self.chunks[slot];
        let room = chunk.buffer.room(codec::most_units(lines.len()));
        let packed = codec::pack(kernel, lines, room);
        let members = packed.count_ones();
        let fill = Fill::of(members, all);
        if fill == Fill::Partial {
            let units = packed.units().len();
            chunk.buffer.grow(units);
        }
        self.end_frame(slot, fill);
        members
    }

    /// Ends a frame. One that is empty or full needs nothing else.
    #[inline(always)]
    pub fn end_frame(&mut self, slot: usize, fill: Fill) {
        let frame = self.chunks[slot].ended_frames() * self.chunks.len() + slot;
        self.fills[frame] = fill;
        self.chunks[slot].end_frame();
    }
}
