//! What a count asks of the place that keeps its layers.

use super::{
    fill::Fill,
    geometry::Geometry,
    mover::Mover,
    shard_file::{Files, Seal, ShardReader},
};
use crate::{
    control::Control, distances::exchange::Exchange, error::Result, machine::Pool, rank::Word,
};

/// The fills that ranks share in one message.
const FILLS_AT_ONCE: usize = 8 << 20;

/// What every rank knows of a layer.
pub(super) struct Layer {
    pub depth: usize,
    /// For each frame. Padded, so that they can be sent as 64-bit numbers.
    pub fills: Vec<Fill>,
    /// For each shard, once the layer is on disk.
    pub seals: Vec<Seal>,
}

impl Layer {
    pub fn empty(geometry: &Geometry, depth: usize) -> Layer {
        let frames = geometry.group_count() * geometry.slots(depth);
        Layer {
            depth,
            fills: vec![Fill::Empty; frames.next_multiple_of(size_of::<u64>())],
            seals: vec![Fill::Empty as Seal; geometry.shards.len()],
        }
    }

    /// About how much its partial frames take.
    pub fn stored_bytes(&self, geometry: &Geometry) -> u64 {
        let mean_frame_bytes = geometry.states(self.depth) / 8 / self.fills.len() as u64;
        let partial = self.fills.iter().filter(|&&fill| fill == Fill::Partial);
        mean_frame_bytes * partial.count() as u64
    }

    /// Tells every rank the fills that each has set for its own shards. The rest are zeros, so a
    /// sum joins them.
    pub fn share_fills(&mut self, exchange: &dyn Exchange) {
        if exchange.ranks() == 1 {
            return;
        }
        for fills in self.fills.chunks_mut(FILLS_AT_ONCE) {
            let mut numbers: Vec<u64> = bytemuck::pod_collect_to_vec(fills);
            exchange.sum(&mut numbers);
            for (fill, &number) in fills.iter_mut().zip(bytemuck::cast_slice(&numbers)) {
                *fill = Fill::from_number(number);
            }
        }
    }
}

/// What the threads of one rank share.
pub(super) struct Team<'a> {
    pub geometry: &'a Geometry,
    pub mover: Mover<'a>,
    /// The rank of each shard.
    pub owners: Vec<usize>,
    /// This rank's shards, ascending.
    pub own: Vec<usize>,
    pub pool: &'a Pool,
    pub control: &'a Control,
}

impl Team<'_> {
    pub fn open<'f>(
        &self,
        files: &'f Files,
        layer: &Layer,
        shard: usize,
    ) -> Result<ShardReader<'f>> {
        let frames = self.geometry.frames(shard, layer.depth);
        ShardReader::open(files, layer.depth, shard, frames, layer.seals[shard])
    }

    /// Fills in the partial frames of a shard from its file.
    pub fn read_shard<W: Word>(
        &self,
        files: &Files,
        layer: &Layer,
        shard: usize,
        words: &mut [W],
    ) -> Result<()> {
        if !ShardReader::has_file(layer.seals[shard]) {
            return Ok(());
        }
        let mut reader = self.open(files, layer, shard)?;
        for frame in self.geometry.frames(shard, layer.depth) {
            if layer.fills[frame] == Fill::Partial {
                self.control.check()?;
                let (_, range) = self.geometry.locate(frame, layer.depth);
                reader.read(frame, bytemuck::cast_slice_mut(&mut words[range]))?;
            }
        }
        Ok(())
    }
}

/// Keeps this rank's shards of the last two layers. Each method sets fills and seals for those
/// shards only.
pub(super) trait Layers<W> {
    /// Makes layer 0, whose one partial frame is marked already.
    fn start(&mut self, layer: &mut Layer) -> Result<()>;
    /// Takes up a layer from its files.
    fn load(&mut self, files: &Files, layer: &Layer) -> Result<()>;
    /// Makes `target` from `source`, and returns the states in it.
    fn advance(&mut self, source: &Layer, target: &mut Layer) -> Result<u64>;
    /// Makes sure that the layer is in synced files.
    fn save(&self, files: &Files, layer: &mut Layer) -> Result<()>;
    /// A partial frame.
    fn read(&self, layer: &Layer, frame: usize) -> Result<Vec<W>>;
}
