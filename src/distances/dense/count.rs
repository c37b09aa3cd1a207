//! Runs a count from its start or its checkpoint, a layer at a time.

use super::{
    antipodes,
    checkpoint::CountManifest,
    disk::OnDisk,
    fill::Fill,
    geometry::Geometry,
    layers::{Layer, Layers, Team},
    memory::InMemory,
    mover::Mover,
    shard_file::Files,
};
use crate::{
    control::Control,
    distances::{distribution::Distribution, exchange::Exchange},
    error::{Error, ErrorKind, Result},
    machine::{Kernel, Pool},
    puzzle::Board,
    rank::Word,
    store::{Cadence, Volume},
};
use std::time::Instant;

/// Is told the sizes of the layers so far, each time there is one more.
type OnLayer<'a> = &'a dyn Fn(&[u64]);

/// One count to make.
pub(in crate::distances) struct DenseCount<'a> {
    pub goal: &'a Board,
    pub max_depth: Option<usize>,
    pub volume: Option<&'a dyn Volume>,
    /// The shards that stream through memory at once, or `None` to keep them all there.
    pub streams: Option<usize>,
    /// For a [`Cadence`]. Through files, every layer is a checkpoint.
    pub checkpoint_ratio: f64,
    /// How much of other ranks' frames to take in at a time.
    pub halo_bytes: usize,
    pub kernel: Kernel,
    pub pool: &'a Pool,
    pub exchange: &'a dyn Exchange,
    pub control: &'a Control,
}

impl DenseCount<'_> {
    pub fn run(&self, report: OnLayer) -> Result<Distribution> {
        let geometry = Geometry::new(self.goal);
        let owners = geometry.owners(self.exchange.ranks());
        let is_own = |&shard: &usize| owners[shard] == self.exchange.rank();
        let team = Team {
            geometry: &geometry,
            mover: Mover::new(&geometry, self.kernel),
            own: (0..owners.len()).filter(is_own).collect(),
            owners,
            pool: self.pool,
            control: self.control,
        };
        let files = self.volume.map(|volume| Files {
            volume,
            read: 0.into(),
            written: 0.into(),
        });
        // A folder may hold more layers than are asked for.
        let report = |layers: &[u64]| {
            if self.wants(layers.len() - 1) {
                report(layers);
            }
        };
        let manifest = match geometry.word_bytes() {
            1 => self.search::<u8>(&team, files.as_ref(), &report),
            2 => self.search::<u16>(&team, files.as_ref(), &report),
            4 => self.search::<u32>(&team, files.as_ref(), &report),
            _ => self.search::<u64>(&team, files.as_ref(), &report),
        }?;
        self.distribution(manifest, files)
    }

    fn wants(&self, depth: usize) -> bool {
        self.max_depth.is_none_or(|last| depth <= last)
    }

    fn distribution(&self, manifest: CountManifest, files: Option<Files>) -> Result<Distribution> {
        let mut layers = manifest.layers;
        let complete = manifest.antipodes.is_some() && self.wants(layers.len() - 1);
        let mut packed = manifest.antipodes.unwrap_or_default();
        if let Some(last) = self.max_depth {
            layers.truncate(last.saturating_add(1));
            packed.clear();
        }
        let unpack = |packed| antipodes::unpack(self.goal.size(), packed);
        let (read, written) = match files {
            Some(files) => (files.read.into_inner(), files.written.into_inner()),
            None => (0, 0),
        };
        Ok(Distribution {
            layers,
            complete,
            antipodes: packed.into_iter().map(unpack).collect::<Result<_>>()?,
            bytes_moved: (self.exchange.total(read), self.exchange.total(written)),
        })
    }

    fn search<W: Word>(
        &self,
        team: &Team,
        files: Option<&Files>,
        report: OnLayer,
    ) -> Result<CountManifest> {
        let (manifest, saved) = match files {
            Some(files) => self.take_up(team, files)?,
            None => (CountManifest::new(self.goal), None),
        };
        for count in 1..=manifest.layers.len() {
            report(&manifest.layers[..count]);
        }
        if manifest.antipodes.is_some() {
            return Ok(manifest);
        }
        let layers: Box<dyn Layers<W>> = match files.zip(self.streams) {
            Some((files, streams)) => Box::new(OnDisk::new(team, files, streams)?),
            None => Box::new(InMemory::new(team, self.exchange, self.halo_bytes)?),
        };
        let mut counting = Counting {
            count: self,
            team,
            files,
            layers,
            manifest,
            saved_depth: None,
            report,
        };
        let layer = match files.zip(saved) {
            Some((files, layer)) => counting.resume(files, layer)?,
            None => counting.start()?,
        };
        counting.go_on(layer)?;
        Ok(counting.manifest)
    }

    /// Checks a folder and then tidies it. Returns its manifest, and any layer to go on from.
    fn take_up(&self, team: &Team, files: &Files) -> Result<(CountManifest, Option<Layer>)> {
        let found = CountManifest::load(files.volume, self.goal, team.owners.len())?;
        let manifest = found.unwrap_or_else(|| CountManifest::new(self.goal));
        if manifest.layers.is_empty() {
            manifest.commit(files.volume, self.exchange)?;
            return Ok((manifest, None));
        }
        let saved = match manifest.antipodes {
            None => Some(manifest.layer(team, files, self.exchange)?),
            Some(_) => None,
        };
        manifest.sweep(files.volume, self.exchange)?;
        Ok((manifest, saved))
    }
}

/// A count under way.
struct Counting<'a, W> {
    count: &'a DenseCount<'a>,
    team: &'a Team<'a>,
    files: Option<&'a Files<'a>>,
    layers: Box<dyn Layers<W> + 'a>,
    manifest: CountManifest,
    /// The depth of the last checkpoint.
    saved_depth: Option<usize>,
    report: OnLayer<'a>,
}

impl<W: Word> Counting<'_, W> {
    fn start(&mut self) -> Result<Layer> {
        let mut layer = Layer::empty(self.team.geometry, 0);
        layer.fills[self.team.geometry.goal_frame()] = Fill::Partial;
        self.layers.start(&mut layer)?;
        self.add_layer(1);
        Ok(layer)
    }

    fn resume(&mut self, files: &Files, layer: Layer) -> Result<Layer> {
        let folder = files.volume.root().display();
        let notice = format!("resuming {folder} after layer {}", layer.depth);
        self.count.control.notice(notice);
        self.layers.load(files, &layer)?;
        self.saved_depth = Some(layer.depth);
        Ok(layer)
    }

    fn add_layer(&mut self, states: u64) {
        self.manifest.layers.push(states);
        (self.report)(&self.manifest.layers);
    }

    /// Makes the layers after `layer`, to the last that is wanted.
    fn go_on(&mut self, mut layer: Layer) -> Result<()> {
        let mut cadence = Cadence::new(match self.count.streams {
            Some(_) => Cadence::ALWAYS,
            None => self.count.checkpoint_ratio,
        });
        while self.count.wants(layer.depth + 1) {
            self.save_if_due(&mut layer, &mut cadence)?;
            let mut next = Layer::empty(self.team.geometry, layer.depth + 1);
            let reached = self.advance(&mut layer, &mut next)?;
            self.add_layer(self.growth(next.depth, reached)?);
            if reached == self.team.geometry.states(next.depth) {
                return self.finish(&layer);
            }
            layer = next;
        }
        self.save(&mut layer)
    }

    /// Makes `next`, and returns the states in it.
    fn advance(&mut self, layer: &mut Layer, next: &mut Layer) -> Result<u64> {
        let exchange = self.count.exchange;
        let reached = match self.layers.advance(layer, next) {
            // Ranks could not agree on a last checkpoint, since some may not have been cancelled.
            Err(error) if error.kind() == ErrorKind::Cancelled && exchange.ranks() == 1 => {
                self.save(layer)?;
                return Err(error);
            }
            reached => exchange.total(reached?),
        };
        next.share_fills(exchange);
        Ok(reached)
    }

    /// The states at exactly `depth`, given all that its layer holds.
    fn growth(&self, depth: usize, reached: u64) -> Result<u64> {
        let same_colour = self.manifest.layers.iter().skip(depth % 2).step_by(2);
        let counted: u64 = same_colour.sum();
        if reached <= counted {
            let fault = format!("layer {depth} did not grow: the search's data is damaged");
            return Err(Error::new(ErrorKind::Damaged, fault));
        }
        Ok(reached - counted)
    }

    fn save_if_due(&mut self, layer: &mut Layer, cadence: &mut Cadence) -> Result<()> {
        if self.files.is_none() {
            return Ok(());
        }
        let exchange = self.count.exchange;
        let bytes = layer.stored_bytes(self.team.geometry);
        // One rank's clock decides for all.
        if exchange.any(exchange.leads() && cadence.is_due(bytes)) {
            let started = Instant::now();
            self.save(layer)?;
            cadence.saved(bytes, started.elapsed());
        }
        Ok(())
    }

    fn save(&mut self, layer: &mut Layer) -> Result<()> {
        let Some(files) = self.files else {
            return Ok(());
        };
        if self.saved_depth == Some(layer.depth) {
            return Ok(());
        }
        self.layers.save(files, layer)?;
        files.volume.sync()?;
        self.count.exchange.sum(&mut layer.seals);
        self.manifest.seals.clone_from(&layer.seals);
        self.saved_depth = Some(layer.depth);
        self.manifest.commit(files.volume, self.count.exchange)
    }

    /// One colour is full, so the zeros of the other, in `layer`, are the last layer.
    fn finish(&mut self, layer: &Layer) -> Result<()> {
        let own = antipodes::unreached(self.team, &*self.layers, layer, self.count.goal)?;
        let mut farthest = self.count.exchange.gather(&own);
        farthest.sort_unstable();
        self.add_layer(farthest.len() as u64);
        self.manifest.antipodes = Some(farthest);
        self.manifest.seals.clear();
        match self.files {
            Some(files) => self.manifest.commit(files.volume, self.count.exchange),
            None => Ok(()),
        }
    }
}
