//! Where the search keeps its blocks: in one mapped array, or in a file for each colour.

use super::{
    layer::{LayerMaker, Summary},
    needs::{BLOCKS_PER_CLASS, block_bytes},
};
use crate::{
    control::Control,
    error::Result,
    machine::lock,
    pdb::pattern::Pattern,
    store::{BitArray, Directory, StoredFile},
};
use rayon::prelude::*;
use std::sync::Mutex;

/// A thread takes this many bytes of blocks at a time in memory, and at most this many blocks.
const TASK_BYTES: usize = 256 << 10;
const TASK_BLOCKS: usize = 1024;
/// The most bytes that a thread takes at a time through files, where larger reads are quicker.
const FILE_TASK_BYTES: usize = 4 << 20;

pub(super) fn layer_file(depth: usize) -> String {
    format!("layer-{depth}.bits")
}

/// Where the blocks are to be kept.
#[derive(Clone, Copy)]
pub(in crate::pdb) enum Medium<'a> {
    Memory,
    Files {
        directory: &'a dyn Directory,
        /// The bytes of blocks that may be in memory.
        window: usize,
    },
}

pub(super) enum Storage<'a> {
    Memory(BitArray),
    Files {
        directory: &'a dyn Directory,
        window: usize,
        /// A colour that has had no layer yet has no file, and is all zeros.
        by_colour: [Option<Box<dyn StoredFile>>; 2],
    },
}

pub(super) struct Blocks<'a> {
    /// The bytes of each block.
    size: usize,
    /// The number of the first class of colour 1.
    first_odd: usize,
    pub storage: Storage<'a>,
}

impl<'a> Blocks<'a> {
    pub fn new(pattern: Pattern, medium: Medium<'a>) -> Result<Blocks<'a>> {
        let size = block_bytes(pattern);
        let classes = pattern.classes();
        let storage = match medium {
            Medium::Memory => Storage::Memory(BitArray::zeroed(classes.count() * size)?),
            Medium::Files { directory, window } => Storage::Files {
                directory,
                window,
                by_colour: [None, None],
            },
        };
        Ok(Blocks {
            size,
            first_odd: classes.of_colour(1).start,
            storage,
        })
    }

    /// Fills `bytes` with the blocks from class `first` on.
    pub fn read(&self, first: usize, bytes: &mut [u8]) -> Result<()> {
        match &self.storage {
            Storage::Memory(array) => {
                bytes.copy_from_slice(&array.words()[first * self.size..][..bytes.len()]);
                Ok(())
            }
            Storage::Files { by_colour, .. } => {
                let even_bytes = self.first_odd.saturating_sub(first) * self.size;
                let (even, odd) = bytes.split_at_mut(even_bytes.min(bytes.len()));
                self.read_file(by_colour[0].as_deref(), first, even)?;
                self.read_file(
                    by_colour[1].as_deref(),
                    first.saturating_sub(self.first_odd),
                    odd,
                )
            }
        }
    }

    fn read_file(
        &self,
        file: Option<&dyn StoredFile>,
        first: usize,
        bytes: &mut [u8],
    ) -> Result<()> {
        match file {
            Some(file) if !bytes.is_empty() => file.read_at((first * self.size) as u64, bytes)?,
            _ => bytes.fill(0),
        }
        Ok(())
    }

    /// Runs a layer, and returns the states that its colour has reached.
    pub fn advance(
        &mut self,
        layer: &LayerMaker,
        summaries: &mut [Summary],
        control: &Control,
    ) -> Result<u64> {
        let size = self.size;
        match self.storage {
            Storage::Memory(ref mut array) => {
                let (even, odd) = array.words_mut::<u8>().split_at_mut(self.first_odd * size);
                let (targets, sources) = if layer.colour == 0 {
                    (even, &*odd)
                } else {
                    (odd, &*even)
                };
                let source = |index: usize| &sources[index * size..][..size];
                let step = (TASK_BYTES / size).clamp(1, TASK_BLOCKS);
                let tasks = summaries
                    .par_chunks_mut(step)
                    .zip(targets.par_chunks_mut(step * size));
                let reached =
                    tasks
                        .enumerate()
                        .with_max_len(1)
                        .map(|(task, (summaries, blocks))| {
                            control.check()?;
                            Ok(layer.advance(task * step, summaries, blocks, source))
                        });
                reached.sum()
            }
            Storage::Files {
                directory, window, ..
            } => {
                let file = directory.create(&layer_file(layer.depth))?;
                let reached = self.stream(layer, summaries, &*file, window, control)?;
                if let Storage::Files { by_colour, .. } = &mut self.storage {
                    by_colour[layer.colour] = Some(file);
                }
                Ok(reached)
            }
        }
    }

    /// Writes a layer's colour to a new file, with `window` bytes of memory for all the threads.
    fn stream(
        &self,
        layer: &LayerMaker,
        summaries: &mut [Summary],
        file: &dyn StoredFile,
        window: usize,
        control: &Control,
    ) -> Result<u64> {
        let size = self.size;
        // Each block comes with its number.
        let class_bytes = BLOCKS_PER_CLASS * (size + size_of::<usize>());
        let workers = rayon::current_num_threads()
            .min(window / class_bytes)
            .max(1);
        let step = (window / workers / class_bytes).clamp(1, FILE_TASK_BYTES / size);
        let tasks = Mutex::new(summaries.chunks_mut(step).enumerate());
        let next_task = || lock(&tasks).next();
        let work = |_| {
            let mut buffer = BitArray::zeroed(step * BLOCKS_PER_CLASS * size)?;
            let (targets, sources) = buffer.words_mut::<u8>().split_at_mut(step * size);
            let mut reached = 0;
            while let Some((task, summaries)) = next_task() {
                control.check()?;
                let first = task * step;
                let targets = &mut targets[..summaries.len() * size];
                self.read(layer.targets.start + first, targets)?;
                let needed = layer.needed(first, summaries);
                self.read_some(layer.sources.start, &needed, sources)?;
                let source = |index| {
                    let position = needed.partition_point(|&other| other < index);
                    &sources[position * size..][..size]
                };
                reached += layer.advance(first, summaries, targets, source);
                file.write_at((first * size) as u64, targets)?;
            }
            Ok(reached)
        };
        (0..workers).into_par_iter().map(work).sum()
    }

    /// Reads the blocks at some ascending `indices` from class `base`, a run of them at a time.
    fn read_some(&self, base: usize, indices: &[usize], mut into: &mut [u8]) -> Result<()> {
        for run in indices.chunk_by(|before, after| before + 1 == *after) {
            let (bytes, rest) = into.split_at_mut(run.len() * self.size);
            self.read(base + run[0], bytes)?;
            into = rest;
        }
        Ok(())
    }
}
