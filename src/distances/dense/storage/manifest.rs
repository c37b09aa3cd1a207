//! The manifest of a resumable count, which has the checksums of the files of its last saved layer.
//!
//! A layer is a function of the one before it alone, so nothing else is needed to go on, and a
//! layer that was cut short is simply made again.

use super::{
    files::{FileKind, ShardName},
    indexed_file::ShardChecksum,
};
use crate::{
    distances::{
        communicator::Communicator,
        dense::layout::{geometry::Geometry, unrank::PackedBoard},
    },
    error::{Detail, Error, Result},
    puzzle::{GoalSet, Metric},
    store::{self, Directory, ManifestKind},
};
use serde::{Deserialize, Serialize};

/// No layer of a count has so many states, and the sum of any such layers fits 64 bits.
const ABSURD_STATES: u64 = 1 << 48;
const ABSURD_LAYERS: usize = 1 << 12;

/// Only a partial goal needs the newest version.
const WHOLE_GOAL: ManifestKind = ManifestKind {
    name: "distances",
    version: 2,
};

/// The newest version for a metric.
fn kind_for(metric: Metric) -> ManifestKind {
    match metric {
        Metric::SingleTile => ManifestKind {
            name: "distances",
            version: 3,
        },
        Metric::MultiTile => ManifestKind {
            name: "distances-mtm",
            version: 1,
        },
    }
}

/// How the array is cut up: the lengths of the prefixes that make a shard, and a group.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Prefixes {
    shard_pairs: usize,
    group_pairs: usize,
    /// For a partial goal: the sets of a group, and the groups of a shard.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<[usize; 2]>,
}

impl Prefixes {
    fn of(geometry: &Geometry) -> Prefixes {
        let partial = geometry.partial.as_ref();
        Prefixes {
            partial: partial.map(|layout| [layout.sets_per_group, layout.groups_per_shard]),
            shard_pairs: geometry.shard_places,
            group_pairs: geometry.group_places,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CountManifest {
    size: String,
    goal: String,
    /// The states at each distance. Unless the count is finished, the files hold the last of these
    /// layers.
    pub layers: Vec<u64>,
    /// The checksum of each shard.
    #[serde(rename = "seals")]
    pub checksums: Vec<ShardChecksum>,
    /// Once the count is finished: the farthest states.
    pub antipodes: Option<Vec<PackedBoard>>,
    /// Version 1 of the single-tile kind does not record the geometry.
    geometry: Option<Prefixes>,
    /// The metric is stored as the manifest's kind.
    #[serde(skip)]
    metric: Metric,
}

impl CountManifest {
    pub fn new(goal: &GoalSet, geometry: &Geometry) -> CountManifest {
        CountManifest {
            size: goal.size().to_string(),
            goal: goal.to_string(),
            layers: Vec::new(),
            checksums: Vec::new(),
            antipodes: None,
            geometry: Some(Prefixes::of(geometry)),
            metric: geometry.metric(),
        }
    }

    /// The folder's manifest, if it has one. Changes nothing.
    pub fn load(
        directory: &dyn Directory,
        goal: &GoalSet,
        geometry: &Geometry,
    ) -> Result<Option<Self>> {
        let folder = directory.root();
        let Some(found) = CountManifest::read(directory, geometry.metric())? else {
            let is_shard = |name: &String| ShardName::parse(name).is_some();
            if directory.list()?.iter().any(is_shard) {
                let flaw = "damaged: it has shards but no manifest";
                return Err(Error::damaged(folder, flaw));
            }
            return Ok(None);
        };
        let wanted = CountManifest::new(goal, geometry);
        if (&found.size, &found.goal) != (&wanted.size, &wanted.goal) {
            let CountManifest { size, goal, .. } = found;
            let folder = folder.into();
            return Err(Detail::ForeignCount { folder, size, goal }.into());
        }
        if !found.fits(geometry) {
            let flaw = "damaged: its manifest does not fit the board";
            return Err(Error::damaged(folder, flaw));
        }
        Ok(Some(found))
    }

    fn read(directory: &dyn Directory, metric: Metric) -> Result<Option<Self>> {
        let load = |metric| store::load::<CountManifest>(directory, kind_for(metric));
        let mut others = Metric::ALL.iter().filter(|&&other| other != metric);
        let explain = |error| match others.find(|&&other| load(other).is_ok()) {
            Some(other) => Error::from(Detail::ForeignMetric {
                folder: directory.root().into(),
                metric: other.name(),
            }),
            None => error,
        };
        let found = load(metric).map_err(explain)?;
        Ok(found.map(|found| CountManifest { metric, ..found }))
    }

    fn fits(&self, geometry: &Geometry) -> bool {
        let has_all_checksums = self.checksums.len() == geometry.shards.len();
        let is_cut_alike = match self.geometry {
            Some(cut) => cut == Prefixes::of(geometry),
            None => self.metric == Metric::SingleTile && geometry.partial.is_none(),
        };
        (has_all_checksums || self.saved_depth().is_none())
            && is_cut_alike
            && self.layers.len() < ABSURD_LAYERS
            && self.layers.iter().all(|&states| states < ABSURD_STATES)
    }

    /// The layer that the files hold.
    pub fn saved_depth(&self) -> Option<usize> {
        let last = self.layers.len().checked_sub(1);
        last.filter(|_| self.antipodes.is_none())
    }

    pub fn file_kind(&self) -> FileKind {
        match self.geometry {
            Some(_) => FileKind::Count,
            None => FileKind::Version1,
        }
    }

    /// Replaces the folder's manifest once every rank has synced, then removes the files that it
    /// does not refer to.
    pub fn commit(&self, directory: &dyn Directory, exchange: &dyn Communicator) -> Result<()> {
        exchange.barrier();
        let is_partial = self.geometry.is_some_and(|cut| cut.partial.is_some());
        let kind = match self.metric {
            Metric::SingleTile if !is_partial => WHOLE_GOAL,
            metric => kind_for(metric),
        };
        if exchange.leads() {
            store::commit(directory, kind, self)?;
        }
        self.remove_stale_files(directory, exchange)
    }

    /// Removes the files that it does not refer to.
    pub fn remove_stale_files(
        &self,
        directory: &dyn Directory,
        exchange: &dyn Communicator,
    ) -> Result<()> {
        let is_stale = |name: ShardName| {
            Some(name.depth) != self.saved_depth() || name.kind != self.file_kind()
        };
        if exchange.leads() {
            directory.remove_where(&|name| {
                name == store::MANIFEST_DRAFT || ShardName::parse(name).is_some_and(is_stale)
            })?;
        }
        exchange.barrier();
        Ok(())
    }
}
