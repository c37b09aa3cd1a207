//! The frames of a run of groups, as a thread makes them.

use super::{
    fill::Fill,
    slab::OpenSlab,
    tags::{self, CacheLine},
};
use crate::machine::Kernel;
use std::ops::Range;

/// It takes its frames in order: by group, and then by slot.
#[derive(Default)]
pub(super) struct Bundle {
    pub groups: Range<usize>,
    /// For each frame so far.
    pub fills: Vec<Fill>,
    /// The states in those.
    pub states: u64,
    /// By slot.
    pub slabs: Vec<OpenSlab>,
}

impl Bundle {
    /// Starts afresh, in the same memory.
    pub fn restart(&mut self, groups: Range<usize>, slots: usize) {
        self.groups = groups;
        self.fills.clear();
        self.states = 0;
        self.slabs.resize_with(slots, OpenSlab::default);
        self.slabs.iter_mut().for_each(OpenSlab::clear);
    }

    /// The numbers of its frames.
    pub fn frames(&self) -> Range<usize> {
        self.groups.start * self.slabs.len()..self.groups.end * self.slabs.len()
    }

    /// Adds a frame that is empty or full, and has room for `all` states.
    #[inline(always)]
    pub fn add_uniform(&mut self, slot: usize, fill: Fill, all: u64) {
        self.slabs[slot].end_frame();
        self.fills.push(fill);
        if fill == Fill::Full {
            self.states += all;
        }
    }

    /// Adds any frame, which has room for `all` states.
    #[inline(always)]
    pub fn add(&mut self, kernel: Kernel, slot: usize, lines: &[CacheLine], all: u64) {
        let slab = &mut self.slabs[slot];
        let room = slab.buffer.room(tags::most_units(lines.len()));
        let packed = tags::pack(kernel, lines, room);
        let states = packed.count_ones();
        let fill = Fill::of(states, all);
        if fill == Fill::Partial {
            let units = packed.units().len();
            slab.buffer.grow(units);
        }
        slab.end_frame();
        self.fills.push(fill);
        self.states += states;
    }
}
