//! What the search asks of the place that keeps its layers.

use super::{
    geometry::Geometry,
    mover::{EMPTY, Fill, Mover, PARTIAL},
    shard_file::{Files, Seal, ShardReader},
};
use crate::{control::Control, distances::Exchange, error::Result, rank::Word};

/// What every rank knows of a layer.
pub(super) struct Layer {
    pub depth: usize,
    /// For each frame. Padded to a multiple of eight.
    pub fills: Vec<Fill>,
    /// For each shard, once the layer is on disk.
    pub seals: Vec<Seal>,
}

impl Layer {
    pub fn empty(geometry: &Geometry, depth: usize) -> Layer {
        let frames = (geometry.group_count() * geometry.slots(depth)).next_multiple_of(8);
        Layer {
            depth,
            fills: vec![EMPTY; frames],
            seals: vec![EMPTY.into(); geometry.shards.len()],
        }
    }

    /// Tells every rank the fills that each has set for its own shards. The rest are zeros, so a sum joins them.
    pub fn share_fills(&mut self, exchange: &dyn Exchange) {
        if exchange.ranks() > 1 {
            for fills in self.fills.chunks_mut(8 << 20) {
                let mut eights: Vec<u64> = bytemuck::pod_collect_to_vec(fills);
                exchange.sum(&mut eights);
                fills.copy_from_slice(bytemuck::cast_slice(&eights));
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
    pub pool: &'a rayon::ThreadPool,
    pub control: &'a Control,
}

impl Team<'_> {
    pub fn open<'f>(
        &self,
        files: &'f Files,
        layer: &Layer,
        shard: usize,
    ) -> Result<ShardReader<'f>> {
        ShardReader::open(
            files,
            layer.depth,
            shard,
            self.geometry.frames(shard, layer.depth),
            layer.seals[shard],
        )
    }

    /// Fills in the partial frames of a shard from its file.
    pub fn read_shard<W: Word>(
        &self,
        files: &Files,
        layer: &Layer,
        shard: usize,
        words: &mut [W],
    ) -> Result<()> {
        if ShardReader::has_file(layer.seals[shard]) {
            let mut reader = self.open(files, layer, shard)?;
            for frame in self
                .geometry
                .frames(shard, layer.depth)
                .filter(|&frame| layer.fills[frame] == PARTIAL)
            {
                self.control.check()?;
                reader.read(
                    frame,
                    bytemuck::cast_slice_mut(
                        &mut words[self.geometry.locate(frame, layer.depth).1],
                    ),
                )?;
            }
        }
        Ok(())
    }
}

/// Keeps this rank's shards of the last two layers. Each method sets fills and seals for those shards only.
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
