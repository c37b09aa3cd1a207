//! The frames of a run of groups, as a thread makes them.

use super::{chunk::ChunkBuilder, fill::Fill};
use crate::{
    distances::dense::codec::{self, CacheLine},
    machine::Kernel,
};
use std::ops::Range;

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
