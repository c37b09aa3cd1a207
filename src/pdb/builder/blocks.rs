//! Where the search keeps its blocks: in one mapped array, or in a file for each colour.

use super::{
    block_bytes,
    layer::{Layer, Summary},
};
use crate::{
    control::Control,
    error::Result,
    pdb::Pattern,
    store::{BitArray, Blob, Volume},
};
use rayon::prelude::*;
use std::sync::Mutex;

/// The bytes of blocks that a thread takes at a time.
const TASK_BYTES: usize = 256 << 10;

pub(super) fn layer_file(depth: usize) -> String {
    format!("layer-{depth}.bits")
}

pub(super) struct Blocks {
    block: usize,
    /// The number of the first class of colour 1.
    split: usize,
    pub place: Place,
}

pub(super) enum Place {
    Memory(BitArray),
    /// A colour that has had no layer yet has no file, and is all zeros.
    Files([Option<Box<dyn Blob>>; 2]),
}

impl Blocks {
    pub fn new(pattern: Pattern, on_disk: bool) -> Result<Blocks> {
        let (block, classes) = (block_bytes(pattern), pattern.classes());
        let place = if on_disk {
            Place::Files([None, None])
        } else {
            Place::Memory(BitArray::zeroed(classes.count() * block)?)
        };
        Ok(Blocks {
            block,
            split: classes.of_colour(1).start,
            place,
        })
    }

    /// Fills `bytes` with the blocks from class `first` on.
    pub fn read(&self, first: usize, bytes: &mut [u8]) -> Result<()> {
        match &self.place {
            Place::Memory(array) => {
                bytes.copy_from_slice(&array.words()[first * self.block..][..bytes.len()])
            }
            Place::Files(files) => {
                let (even, odd) = bytes
                    .split_at_mut((self.split.saturating_sub(first) * self.block).min(bytes.len()));
                for (file, first, bytes) in [
                    (&files[0], first, even),
                    (&files[1], first.saturating_sub(self.split), odd),
                ] {
                    match file {
                        Some(file) if !bytes.is_empty() => {
                            file.read_at((first * self.block) as u64, bytes)?
                        }
                        _ => bytes.fill(0),
                    }
                }
            }
        }
        Ok(())
    }

    /// Runs a layer, and returns the states that its colour has reached. Files need `disk`: their folder, and the
    /// bytes of blocks that may be in memory.
    pub fn advance(
        &mut self,
        layer: &Layer,
        summaries: &mut [Summary],
        disk: Option<(&dyn Volume, usize)>,
        control: &Control,
    ) -> Result<u64> {
        let (block, colour) = (
            self.block,
            usize::from(layer.targets.start > layer.sources.start),
        );
        let Place::Memory(array) = &mut self.place else {
            let (volume, window) = disk.expect("a search through files has a folder");
            let file = volume.create(&layer_file(layer.depth))?;
            let reached = self.stream(layer, summaries, &*file, window, control)?;
            if let Place::Files(files) = &mut self.place {
                files[colour] = Some(file);
            }
            return Ok(reached);
        };
        let (even, odd) = array.words_mut::<u8>().split_at_mut(self.split * block);
        let (targets, sources) = if colour == 0 {
            (even, &*odd)
        } else {
            (odd, &*even)
        };
        let step = (TASK_BYTES / block).min(1024);
        let tasks = summaries
            .par_chunks_mut(step)
            .zip(targets.par_chunks_mut(step * block))
            .enumerate();
        tasks
            .with_max_len(1)
            .map(|(task, (summaries, blocks))| {
                control.check()?;
                Ok(layer.advance(task * step, summaries, blocks, |index| {
                    &sources[index * block..][..block]
                }))
            })
            .sum()
    }

    /// Writes a layer's colour to a new file. Each task reads just the source blocks that it needs, in ascending runs.
    fn stream(
        &self,
        layer: &Layer,
        summaries: &mut [Summary],
        file: &dyn Blob,
        window: usize,
        control: &Control,
    ) -> Result<u64> {
        let (block, per_class) = (self.block, (Layer::MAX_SOURCES + 1) * (self.block + 8));
        let workers = rayon::current_num_threads().min(window / per_class).max(1);
        let step = (window / workers / per_class).clamp(1, 16 * TASK_BYTES / block);
        let tasks = Mutex::new(summaries.chunks_mut(step).enumerate());
        let work = |_| {
            let mut buffer = BitArray::zeroed(step * (Layer::MAX_SOURCES + 1) * block)?;
            let (targets, sources) = buffer.words_mut::<u8>().split_at_mut(step * block);
            let mut reached = 0;
            loop {
                let Some((task, summaries)) = crate::control::lock(&tasks).next() else {
                    return Ok(reached);
                };
                control.check()?;
                let (first, targets) = (task * step, &mut targets[..summaries.len() * block]);
                self.read(layer.targets.start + first, targets)?;
                let (needed, mut filled) = (layer.needed(first, summaries), 0);
                for run in needed.chunk_by(|before, after| before + 1 == *after) {
                    self.read(
                        layer.sources.start + run[0],
                        &mut sources[filled * block..][..run.len() * block],
                    )?;
                    filled += run.len();
                }
                let source = |index| {
                    &sources[needed.partition_point(|&other| other < index) * block..][..block]
                };
                reached += layer.advance(first, summaries, targets, source);
                file.write_at((first * block) as u64, targets)?;
            }
        };
        (0..workers).into_par_iter().map(work).sum()
    }
}
