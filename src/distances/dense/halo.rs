//! Copies of the frames that a shard needs from elsewhere.

use super::{
    geometry::Geometry,
    mover::{Fill, PARTIAL},
};
use crate::{error::Result, rank::Word, store::BitArray};

#[derive(Default)]
pub(super) struct Halo {
    /// Each frame and its first word, ascending.
    frames: Vec<(usize, usize)>,
    words: usize,
    buffer: Option<BitArray>,
}

/// The partial frames of layer `depth` that cross into `shards`, ascending. `fills` are that layer's.
pub(super) fn needed(
    geometry: &Geometry,
    shards: &[usize],
    depth: usize,
    fills: &[Fill],
) -> Vec<usize> {
    let crossing = shards
        .iter()
        .flat_map(|&shard| geometry.crossing_frames(shard, depth + 1));
    let mut frames: Vec<usize> = crossing.filter(|&frame| fills[frame] == PARTIAL).collect();
    frames.sort_unstable();
    frames.dedup();
    frames
}

impl Halo {
    /// Makes room for `frames`, one after another in the order given, and returns that room.
    pub fn reset<W: Word>(
        &mut self,
        geometry: &Geometry,
        depth: usize,
        frames: impl Iterator<Item = usize>,
    ) -> Result<&mut [W]> {
        self.frames.clear();
        self.words = 0;
        for frame in frames {
            self.frames.push((frame, self.words));
            self.words += geometry.locate(frame, depth).1.len();
        }
        self.frames.sort_unstable();
        let buffer = match self
            .buffer
            .take()
            .filter(|buffer| buffer.words::<W>().len() >= self.words)
        {
            Some(buffer) => buffer,
            None => BitArray::zeroed(self.words * size_of::<W>())?,
        };
        Ok(&mut self.buffer.insert(buffer).words_mut()[..self.words])
    }

    #[inline(always)]
    pub fn get<W: Word>(&self, frame: usize, words: usize) -> &[W] {
        let (found, start) = self.frames[self.frames.partition_point(|&(other, _)| other < frame)];
        assert_eq!(found, frame, "the halo holds every frame that crosses");
        self.buffer
            .as_ref()
            .map_or(&[], |buffer| &buffer.words()[start..][..words])
    }
}
