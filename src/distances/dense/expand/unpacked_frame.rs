//! A frame that is not packed.

use crate::{
    distances::dense::{
        codec::{CacheLine, PackedFrame, Scratch, lines_for},
        storage::{chunk::Batch, fill::Fill},
    },
    machine::Kernel,
    rank::{Word, merge},
};

/// The size of each frame of one group.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrameSize {
    pub words: usize,
    pub lines: usize,
    /// The bits that stand for a state or a track.
    pub members: u64,
}

impl FrameSize {
    #[inline(always)]
    pub fn of<W: Word>(words: usize, lane_bits: usize) -> FrameSize {
        FrameSize {
            words,
            lines: lines_for(words * size_of::<W>()),
            members: (words as u64) << lane_bits,
        }
    }
}

/// An unpacked frame. Its lines are written only when a source turns out to hold something.
#[derive(Default)]
pub(crate) struct UnpackedFrame {
    room: Scratch,
    size: FrameSize,
    /// Unless this is partial, the lines are stale. If it is, they may still be all 0 or all 1.
    pub fill: Fill,
}

impl UnpackedFrame {
    /// Becomes an empty frame.
    #[inline(always)]
    pub fn restart(&mut self, size: FrameSize) {
        self.size = size;
        self.fill = Fill::Empty;
    }

    /// The lines of a partial frame.
    #[inline(always)]
    pub fn lines(&self) -> &[CacheLine] {
        self.room.held(self.size.lines)
    }

    /// The words of a frame that is not full, to OR into.
    #[inline(always)]
    pub fn words<W: Word>(&mut self) -> &mut [W] {
        let lines = self.room.lines(self.size.lines);
        if self.fill == Fill::Empty {
            bytemuck::fill_zeroes(lines);
            self.fill = Fill::Partial;
        }
        &mut bytemuck::cast_slice_mut(lines)[..self.size.words]
    }

    /// ORs in a frame of the same size, unless this one is full.
    #[inline(always)]
    pub fn merge_packed(&mut self, kernel: Kernel, source: PackedFrame) {
        let lines = self.room.lines(self.size.lines);
        match self.fill {
            Fill::Empty => source.unpack(kernel, lines),
            Fill::Partial => source.merge(kernel, lines),
            Fill::Full => return,
        }
        self.fill = Fill::Partial;
    }

    /// As [`merge_packed`](Self::merge_packed), for an unpacked frame.
    #[inline(always)]
    pub fn merge(&mut self, source: &UnpackedFrame) {
        let lines = self.room.lines(self.size.lines);
        match (self.fill, source.fill) {
            (Fill::Full, _) | (_, Fill::Empty) => return,
            (_, Fill::Full) => {}
            (Fill::Empty, Fill::Partial) => lines.copy_from_slice(source.lines()),
            (Fill::Partial, Fill::Partial) => merge::<u64>(
                bytemuck::cast_slice_mut(lines),
                bytemuck::cast_slice(source.lines()),
                |word| word,
            ),
        }
        self.fill = source.fill;
    }

    /// The members of either this frame or another of the same size.
    #[inline(always)]
    pub fn count_with(&self, other: &UnpackedFrame) -> u64 {
        let (one, other) = match (self.fill, other.fill) {
            (Fill::Full, _) | (_, Fill::Full) => return self.size.members,
            (Fill::Empty, Fill::Empty) => return 0,
            (Fill::Partial, Fill::Empty) => (self, self),
            (Fill::Empty, Fill::Partial) => (other, other),
            (Fill::Partial, Fill::Partial) => (self, other),
        };
        let one: &[u64] = bytemuck::cast_slice(one.lines());
        let other: &[u64] = bytemuck::cast_slice(other.lines());
        let mut count = 0;
        for (one, other) in one.iter().zip(other) {
            count += u64::from((one | other).count_ones());
        }
        count
    }

    /// Becomes a batch's next frame of a slot, and returns the members that it has.
    #[inline(always)]
    pub fn add_to(&self, batch: &mut Batch, slot: usize, kernel: Kernel) -> u64 {
        match self.fill {
            Fill::Partial => return batch.add(kernel, slot, self.lines(), self.size.members),
            uniform => batch.end_frame(slot, uniform),
        }
        match self.fill {
            Fill::Full => self.size.members,
            _ => 0,
        }
    }
}
