//! Copies of the frames that a shard needs from elsewhere.

use super::{fill::Fill, geometry::Geometry};
use crate::{error::Result, rank::Word, store::BitArray};

#[derive(Default)]
pub(super) struct Halo {
    /// Each frame and its first word, ascending.
    starts: Vec<(usize, usize)>,
    buffer: Option<BitArray>,
}

/// The partial frames of layer `depth` that cross into `shards`, ascending. `fills` are that
/// layer's.
pub(super) fn needed(
    geometry: &Geometry,
    shards: &[usize],
    depth: usize,
    fills: &[Fill],
) -> Vec<usize> {
    let mut frames: Vec<usize> = shards
        .iter()
        .flat_map(|&shard| geometry.crossing_frames(shard, depth + 1))
        .filter(|&frame| fills[frame] == Fill::Partial)
        .collect();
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
        self.starts.clear();
        let mut words = 0;
        for frame in frames {
            self.starts.push((frame, words));
            words += geometry.frame_words(frame, depth);
        }
        self.starts.sort_unstable();
        self.buffer
            .take_if(|buffer| buffer.words::<W>().len() < words);
        let buffer = match self.buffer.take() {
            Some(buffer) => buffer,
            None => BitArray::zeroed(words * size_of::<W>())?,
        };
        Ok(&mut self.buffer.insert(buffer).words_mut()[..words])
    }

    /// A frame, which has so many `words`.
    #[inline(always)]
    pub fn get<W: Word>(&self, frame: usize, words: usize) -> &[W] {
        let index = self.starts.partition_point(|&(other, _)| other < frame);
        let (found, start) = self.starts[index];
        assert_eq!(found, frame, "the halo holds every frame that crosses");
        let buffer = self.buffer.as_ref().map_or(&[][..], BitArray::words);
        &buffer[start..][..words]
    }
}
