//! The folder of a resumable count: the last saved layer, and a manifest that vouches for it.
//!
//! A layer is a function of the one before it alone, so nothing else is needed to go on, and a
//! layer that was cut short is simply made again.

use super::{
    fill::Fill,
    layers::{Layer, Team},
    shard_file::{Files, Seal, ShardReader, depth_of},
};
use crate::{
    distances::exchange::Exchange,
    error::{Detail, Error, ErrorKind, Result},
    puzzle::Board,
    store::{self, Volume},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const KIND: &str = "distances";

#[derive(Serialize, Deserialize)]
pub(super) struct CountManifest {
    pub size: String,
    pub goal: String,
    /// The states at each distance. Unless the count is finished, the files hold the last of these
    /// layers.
    pub layers: Vec<u64>,
    pub seals: Vec<Seal>,
    /// Once the count is finished: the farthest states, with four bits for each cell's tile, the
    /// first cell lowest.
    pub antipodes: Option<Vec<u64>>,
}

impl CountManifest {
    pub fn new(goal: &Board) -> CountManifest {
        CountManifest {
            size: goal.size().to_string(),
            goal: goal.to_string(),
            layers: Vec::new(),
            seals: Vec::new(),
            antipodes: None,
        }
    }

    /// The folder's manifest, if it has one. Changes nothing.
    pub fn load(volume: &dyn Volume, goal: &Board, shards: usize) -> Result<Option<CountManifest>> {
        let (folder, wanted) = (volume.root(), CountManifest::new(goal));
        let Some(found) = store::load::<CountManifest>(volume, KIND)? else {
            let orphans = volume.list()?.iter().any(|name| depth_of(name).is_some());
            return if orphans {
                Err(Error::damaged(
                    folder,
                    "damaged: it has shards but no manifest",
                ))
            } else {
                Ok(None)
            };
        };
        if (&found.size, &found.goal) != (&wanted.size, &wanted.goal) {
            let CountManifest { size, goal, .. } = found;
            let folder = folder.into();
            return Err(Detail::ForeignCount { folder, size, goal }.into());
        }
        let in_progress = found.antipodes.is_none() && !found.layers.is_empty();
        if in_progress && found.seals.len() != shards
            || found.layers.iter().any(|&states| states >> 48 > 0)
        {
            return Err(Error::damaged(
                folder,
                "damaged: its manifest does not fit the board",
            ));
        }
        Ok(Some(found))
    }

    /// Replaces the folder's manifest once every rank has synced, then removes the files that it
    /// does not vouch for.
    pub fn commit(&self, volume: &dyn Volume, exchange: &dyn Exchange) -> Result<()> {
        exchange.barrier();
        if exchange.leads() {
            store::commit(volume, KIND, self)?;
        }
        self.sweep(volume, exchange)
    }

    pub fn sweep(&self, volume: &dyn Volume, exchange: &dyn Exchange) -> Result<()> {
        if exchange.leads() {
            let vouched = self
                .layers
                .len()
                .checked_sub(1)
                .filter(|_| self.antipodes.is_none());
            volume.remove_where(&|name| {
                name == store::MANIFEST_DRAFT
                    || depth_of(name).is_some_and(|depth| Some(depth) != vouched)
            })?;
        }
        exchange.barrier();
        Ok(())
    }

    /// Checks every frame of this rank's shards of the saved layer, and returns that layer.
    pub fn layer(&self, team: &Team, files: &Files, exchange: &dyn Exchange) -> Result<Layer> {
        let mut layer = Layer {
            seals: self.seals.clone(),
            ..Layer::empty(team.geometry, self.layers.len() - 1)
        };
        let check = |&shard: &usize| {
            let frames = team.geometry.frames(shard, layer.depth);
            if !ShardReader::has_file(layer.seals[shard]) {
                return Ok(vec![
                    Fill::from_number(layer.seals[shard] as u8);
                    frames.len()
                ]);
            }
            team.control.check()?;
            let missing = |error: Error| error.with_kind(ErrorKind::Damaged);
            let mut reader = team.open(files, &layer, shard).map_err(missing)?;
            let fills: Vec<Fill> = reader.fills().collect();
            frames
                .zip(&fills)
                .filter(|(_, fill)| **fill == Fill::Partial)
                .try_for_each(|(frame, _)| reader.check(frame))?;
            Ok(fills)
        };
        let fills: Vec<Vec<Fill>> = team
            .pool
            .run(|| team.own.par_iter().map(check).collect::<Result<_>>())?;
        for (&shard, fills) in team.own.iter().zip(fills) {
            layer.fills[team.geometry.frames(shard, layer.depth)].copy_from_slice(&fills);
        }
        layer.share_fills(exchange);
        exchange.barrier();
        Ok(layer)
    }
}
