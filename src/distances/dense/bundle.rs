//! The frames of a run of groups, as a thread makes them.

use super::{
    fill::Fill,
    slab::OpenSlab,
    tags::{self, CacheLine},
};
use crate::machine::Kernel;
use std::ops::Range;

/// It takes each slot's frames in the order of their groups.
#[derive(Default)]
pub(super) struct Bundle {
    pub groups: Range<usize>,
    /// For each frame.
    pub fills: Vec<Fill>,
    /// The states that the layer has reached in its groups so far.
    pub states: u64,
    /// By slot.
    pub slabs: Vec<OpenSlab>,
}

impl Bundle {
    /// Starts afresh, in the same memory.
    pub fn restart(&mut self, groups: Range<usize>, slots: usize) {
        self.fills.resize(groups.len() * slots, Fill::Empty);
        self.groups = groups;
        self.states = 0;
        self.slabs.resize_with(slots, OpenSlab::default);
        self.slabs.iter_mut().for_each(OpenSlab::clear);
    }

    /// The numbers of its frames.
    pub fn frames(&self) -> Range<usize> {
        self.groups.start * self.slabs.len()..self.groups.end * self.slabs.len()
    }

    /// Adds a frame that is empty or full.
    #[inline(always)]
    pub fn add_uniform(&mut self, slot: usize, fill: Fill) {
        self.end_frame(slot, fill);
    }

    /// Adds any frame, which has room for `all` members, and returns those that it has.
    #[inline(always)]
    pub fn add(&mut self, kernel: Kernel, slot: usize, lines: &[CacheLine], all: u64) -> u64 {
        let slab = &mut self.slabs[slot];
        let room = slab.buffer.room(tags::most_units(lines.len()));
        let packed = tags::pack(kernel, lines, room);
        let members = packed.count_ones();
        let fill = Fill::of(members, all);
        if fill == Fill::Partial {
            let units = packed.units().len();
            slab.buffer.grow(units);
        }
        self.end_frame(slot, fill);
        members
    }

    #[inline(always)]
    fn end_frame(&mut self, slot: usize, fill: Fill) {
        let frame = self.slabs[slot].ended_frames() * self.slabs.len() + slot;
        self.fills[frame] = fill;
        self.slabs[slot].end_frame();
    }
}
