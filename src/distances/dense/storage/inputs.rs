//! Brings together the partial frames that some work reads, wherever they are kept.

use super::{
    chunk::{Chunk, UnitBuffer},
    indexed_file::Decoder,
    layer::Layer,
    rank_state::RankState,
    shard_file::ShardReader,
};
use crate::error::Result;
use hashbrown::HashMap;
use rayon::prelude::*;
use std::{ops::Range, sync::Arc};

/// Linux follows only so much of one hint: the larger of a disk's read-ahead and its longest
/// request, which is seldom less than this.
const HINT_BYTES: u64 = 128 << 10;

struct Input<'a> {
    /// The chunk that the frame is in. Otherwise it has been copied.
    chunk: Option<Arc<Chunk<'a>>>,
    units: Range<usize>,
}

/// Packed frames of one layer. Those in memory are shared, and the others copied.
#[derive(Default)]
pub(crate) struct Inputs<'a> {
    by_frame: HashMap<usize, Input<'a>>,
    copies: UnitBuffer,
}

/// The frames that are wanted of one file, in its order.
struct FileRead<'a> {
    reader: ShardReader<'a>,
    frames: Vec<usize>,
}

impl<'a> Inputs<'a> {
    /// Drops every frame.
    pub fn clear(&mut self) {
        self.by_frame.clear();
        self.copies.clear();
    }

    #[inline(always)]
    pub fn get(&self, frame: usize) -> &[u32] {
        let Input { chunk, units } = &self.by_frame[&frame];
        match chunk {
            Some(chunk) => &chunk.units[units.clone()],
            None => &self.copies.units()[units.clone()],
        }
    }

    /// Adds frames, each with its length, and returns the room that they are to be copied to, one
    /// after another.
    pub fn make_room(&mut self, frames: impl Iterator<Item = (usize, usize)>) -> &mut [u32] {
        let first = self.copies.units().len();
        let mut end = first;
        for (frame, length) in frames {
            let units = end..end + length;
            end = units.end;
            self.by_frame.insert(frame, Input { chunk: None, units });
        }
        self.copies.extend(end - first)
    }

    /// Adds partial frames of this rank's shards. Those of a shard must come together.
    pub fn fetch(&mut self, shared: &RankState, layer: &Layer<'a>, frames: &[usize]) -> Result<()> {
        let slots = shared.geometry.slots(layer.depth);
        let shard_of = |frame: usize| shared.geometry.shard_of(frame, layer.depth);
        let mut file_reads = Vec::new();
        for frames in frames.chunk_by(|&one, &other| shard_of(one) == shard_of(other)) {
            let shard = shard_of(frames[0]);
            let mut filed = Vec::new();
            for &frame in frames {
                let group = frame / slots;
                match layer.shards[shard].chunk(group, frame % slots) {
                    Some(chunk) => self.share(frame, chunk, group),
                    None => filed.push(frame),
                }
            }
            if !filed.is_empty() {
                let reader = shared.open(layer, shard)?;
                let reader = reader.expect("a frame that is in no chunk is in a file");
                file_reads.push(FileRead::place(reader, filed));
            }
        }
        match &shared.readers {
            Some(readers) if !file_reads.is_empty() => readers.run(|| self.read(&file_reads)),
            _ => Ok(()),
        }
    }

    fn share(&mut self, frame: usize, chunk: &Arc<Chunk<'a>>, group: usize) {
        let input = Input {
            chunk: Some(chunk.clone()),
            units: chunk.span(group),
        };
        self.by_frame.insert(frame, input);
    }

    /// Runs on the current rayon pool.
    fn read(&mut self, file_reads: &[FileRead]) -> Result<()> {
        let wanted = || file_reads.iter().flat_map(FileRead::each_frame);
        let mut room = self.make_room(wanted().map(|(reader, frame)| (frame, reader.units(frame))));
        let mut reads = Vec::new();
        for (reader, frame) in wanted() {
            let into = room.split_off_mut(..reader.units(frame));
            reads.push((reader, frame, into.unwrap_or_default()));
        }
        let reads = reads.into_par_iter();
        reads.try_for_each_init(Decoder::default, |decoder, (reader, frame, into)| {
            reader.read(frame, into, decoder)
        })
    }
}

impl<'a> FileRead<'a> {
    /// Tells the system all that is wanted, so that the disk has many requests to work on at once.
    fn place(reader: ShardReader<'a>, mut frames: Vec<usize>) -> Self {
        let extent = |frame| reader.file.extent(frame);
        frames.sort_unstable_by_key(|&frame| extent(frame).offset);
        let adjoin = |&one: &usize, &next: &usize| extent(one).end() == extent(next).offset;
        for run in frames.chunk_by(adjoin) {
            let start = extent(run[0]).offset;
            let end = extent(run[run.len() - 1]).end();
            for first in (start..end).step_by(HINT_BYTES as usize) {
                reader.file.will_read(first..end.min(first + HINT_BYTES));
            }
        }
        FileRead { reader, frames }
    }

    fn each_frame(&self) -> impl Iterator<Item = (&ShardReader<'a>, usize)> {
        self.frames.iter().map(|&frame| (&self.reader, frame))
    }
}
