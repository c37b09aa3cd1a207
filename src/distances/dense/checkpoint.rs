//! The folder of a resumable count: the last saved layer, and a manifest that vouches for it.
//!
//! A layer is a function of the one before it alone, so nothing else is needed to go on, and a layer that was cut
//! short is simply made again.

use super::{
    layers::{Layer, Team},
    mover::{Fill, PARTIAL},
    shard_file::{Files, Seal, ShardReader, depth_of},
};
use crate::{
    distances::Exchange,
    error::{Error, ErrorKind, Result},
    puzzle::Board,
    store::{self, Volume},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const KIND: &str = "distances";

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub size: String,
    pub goal: String,
    /// The states at each distance. Unless the count is finished, the files hold the last of these layers.
    pub layers: Vec<u64>,
    pub seals: Vec<Seal>,
    /// Once the count is finished: the farthest states, with four bits for each cell's tile, the first cell lowest.
    pub antipodes: Option<Vec<u64>>,
}

impl Manifest {
    pub fn new(goal: &Board) -> Manifest {
        Manifest {
            size: goal.size().to_string(),
            goal: goal.to_string(),
            layers: Vec::new(),
            seals: Vec::new(),
            antipodes: None,
        }
    }

    /// The folder's manifest, if it has one. Changes nothing.
    pub fn load(volume: &dyn Volume, goal: &Board, shards: usize) -> Result<Option<Manifest>> {
        let (folder, wanted) = (volume.path(""), Manifest::new(goal));
        let Some(found) = store::load::<Manifest>(volume, KIND)? else {
            let orphans = volume.list()?.iter().any(|name| depth_of(name).is_some());
            return if orphans {
                Err(Error::damaged(
                    &folder,
                    "damaged: it has shards but no manifest",
                ))
            } else {
                Ok(None)
            };
        };
        if (&found.size, &found.goal) != (&wanted.size, &wanted.goal) {
            let Manifest { size, goal, .. } = found;
            let cause = format!(
                "belongs to the count of a {size} board with the goal {goal}; choose another --dir"
            );
            return Err(Error::input(cause).at(folder.display()));
        }
        let in_progress = found.antipodes.is_none() && !found.layers.is_empty();
        if in_progress && found.seals.len() != shards
            || found.layers.iter().any(|&states| states >> 48 > 0)
        {
            return Err(Error::damaged(
                &folder,
                "damaged: its manifest does not fit the board",
            ));
        }
        Ok(Some(found))
    }

    /// Replaces the folder's manifest once every rank has synced, then removes the files that it does not vouch for.
    pub fn commit(&self, volume: &dyn Volume, exchange: &dyn Exchange) -> Result<()> {
        exchange.total(0);
        if exchange.rank() == 0 {
            store::commit(volume, KIND, self)?;
        }
        self.sweep(volume, exchange)
    }

    pub fn sweep(&self, volume: &dyn Volume, exchange: &dyn Exchange) -> Result<()> {
        if exchange.rank() == 0 {
            let vouched = self
                .layers
                .len()
                .checked_sub(1)
                .filter(|_| self.antipodes.is_none());
            let stale = |name: &&String| {
                *name == store::MANIFEST_DRAFT
                    || depth_of(name).is_some_and(|depth| Some(depth) != vouched)
            };
            volume
                .list()?
                .iter()
                .filter(stale)
                .try_for_each(|name| volume.remove(name))?;
        }
        exchange.total(0);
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
                return Ok(vec![layer.seals[shard] as Fill; frames.len()]);
            }
            team.control.check()?;
            let missing = |error: Error| Error::new(ErrorKind::Damaged, error);
            let mut reader = team.open(files, &layer, shard).map_err(missing)?;
            let fills: Vec<Fill> = reader.fills().collect();
            frames
                .zip(&fills)
                .filter(|(_, fill)| **fill == PARTIAL)
                .try_for_each(|(frame, _)| reader.check(frame))?;
            Ok(fills)
        };
        let fills: Vec<Vec<Fill>> = team
            .pool
            .install(|| team.own.par_iter().map(check).collect::<Result<_>>())?;
        for (&shard, fills) in team.own.iter().zip(fills) {
            layer.fills[team.geometry.frames(shard, layer.depth)].copy_from_slice(&fills);
        }
        layer.share_fills(exchange);
        exchange.total(0);
        Ok(layer)
    }
}
