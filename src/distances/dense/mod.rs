//! The search of a whole puzzle at one bit a state.
//!
//! Moves alternate between two colours of states. Layer d holds every state of its colour within distance d, which is
//! just the neighbours of layer d - 1; the states at exactly d are its growth over layer d - 2. The same search runs
//! in memory and through files, on one rank or many.

mod checkpoint;
mod disk;
mod geometry;
mod halo;
mod layers;
mod memory;
mod mover;
mod shard_file;
#[cfg(test)]
mod tests;

pub(super) use geometry::Geometry;

use super::{Distribution, Exchange};
use crate::{
    control::Control,
    cpu::Kernel,
    error::{Error, ErrorKind, Result},
    puzzle::Board,
    rank::Word,
    store::{Cadence, Volume},
};
use bitvec::prelude::*;
use checkpoint::Manifest;
use layers::{Layer, Layers, Team};
use mover::{EMPTY, FULL, Mover, PARTIAL};
use shard_file::Files;
use std::time::Instant;

pub(super) struct Run<'a> {
    pub goal: &'a Board,
    pub max_depth: Option<usize>,
    pub volume: Option<&'a dyn Volume>,
    /// The shards that stream through memory at once, or `None` to keep them all there.
    pub streams: Option<usize>,
    /// See [`Cadence::new`]. Through files, every layer is a checkpoint.
    pub checkpoint_ratio: f64,
    pub halo_bytes: usize,
    pub kernel: Kernel,
    pub pool: &'a rayon::ThreadPool,
    pub exchange: &'a dyn Exchange,
    pub control: &'a Control,
}

/// Is told the sizes of the layers so far, each time there is one more.
type Report<'a> = &'a dyn Fn(&[u64]);

impl Run<'_> {
    pub fn search(&self, report: Report) -> Result<Distribution> {
        let geometry = Geometry::new(self.goal);
        let owners = geometry.owners(self.exchange.ranks());
        let own = (0..owners.len())
            .filter(|&shard| owners[shard] == self.exchange.rank())
            .collect();
        let mover = Mover::new(&geometry, self.kernel);
        let team = Team {
            geometry: &geometry,
            mover,
            owners,
            own,
            pool: self.pool,
            control: self.control,
        };
        let files = self.volume.map(|volume| Files {
            volume,
            read: 0.into(),
            written: 0.into(),
        });
        let last = self.max_depth.unwrap_or(usize::MAX);
        let report = |layers: &[u64]| {
            if layers.len() - 1 <= last {
                report(layers);
            }
        };
        let Manifest {
            mut layers,
            antipodes,
            ..
        } = match geometry.word_bytes() {
            1 => self.search_words::<u8>(&team, files.as_ref(), &report),
            2 => self.search_words::<u16>(&team, files.as_ref(), &report),
            4 => self.search_words::<u32>(&team, files.as_ref(), &report),
            _ => self.search_words::<u64>(&team, files.as_ref(), &report),
        }?;
        let complete = antipodes.is_some() && layers.len() - 1 <= last;
        layers.truncate(last.saturating_add(1));
        let size = self.goal.size();
        let unpack = |packed: u64| {
            Board::new(
                size,
                &(0..size.cells())
                    .map(|cell| (packed >> (4 * cell) & 15) as usize)
                    .collect::<Vec<_>>(),
            )
        };
        let antipodes = antipodes
            .filter(|_| self.max_depth.is_none())
            .into_iter()
            .flatten()
            .map(unpack)
            .collect::<Result<_>>()?;
        let moved = files.map_or((0, 0), |files| {
            (files.read.into_inner(), files.written.into_inner())
        });
        Ok(Distribution {
            layers,
            complete,
            antipodes,
            bytes_moved: (self.exchange.total(moved.0), self.exchange.total(moved.1)),
        })
    }

    fn search_words<W: Word>(
        &self,
        team: &Team,
        files: Option<&Files>,
        report: Report,
    ) -> Result<Manifest> {
        let found = files
            .map(|files| Manifest::load(files.volume, self.goal, team.owners.len()))
            .transpose()?
            .flatten();
        let mut manifest = found.unwrap_or_else(|| Manifest::new(self.goal));
        let saved =
            match files.filter(|_| manifest.antipodes.is_none() && !manifest.layers.is_empty()) {
                Some(files) => Some((files, manifest.layer(team, files, self.exchange)?)),
                None => None,
            };
        // The folder is sound, so now it may be changed.
        match files {
            Some(files) if manifest.layers.is_empty() => {
                manifest.commit(files.volume, self.exchange)?
            }
            Some(files) => manifest.sweep(files.volume, self.exchange)?,
            None => {}
        }
        (1..=manifest.layers.len()).for_each(|count| report(&manifest.layers[..count]));
        if manifest.antipodes.is_some() {
            return Ok(manifest);
        }
        let mut layers: Box<dyn Layers<W>> = match files.zip(self.streams) {
            Some((files, streams)) => Box::new(disk::OnDisk::new(team, files, streams)?),
            None => Box::new(memory::InMemory::new(team, self.exchange, self.halo_bytes)?),
        };
        let mut search = Search {
            run: self,
            team,
            files,
            layers: &mut *layers,
            manifest: &mut manifest,
            saved: None,
        };
        let layer = match saved {
            Some((files, layer)) => {
                self.control.notice(format!(
                    "resuming {} after layer {}",
                    files.volume.path("").display(),
                    layer.depth
                ));
                search.layers.load(files, &layer)?;
                search.saved = Some(layer.depth);
                layer
            }
            None => search.start(report)?,
        };
        search.go_on(layer, report)?;
        Ok(manifest)
    }
}

struct Search<'a, W> {
    run: &'a Run<'a>,
    team: &'a Team<'a>,
    files: Option<&'a Files<'a>>,
    layers: &'a mut dyn Layers<W>,
    manifest: &'a mut Manifest,
    /// The depth of the last checkpoint.
    saved: Option<usize>,
}

impl<W: Word> Search<'_, W> {
    fn start(&mut self, report: Report) -> Result<Layer> {
        let mut layer = Layer::empty(self.team.geometry, 0);
        layer.fills[self.team.geometry.goal_frame()] = PARTIAL;
        self.layers.start(&mut layer)?;
        self.manifest.layers.push(1);
        report(&self.manifest.layers);
        Ok(layer)
    }

    /// The states of a layer's colour that have been counted.
    fn counted(&self, depth: usize) -> u64 {
        self.manifest.layers.iter().skip(depth % 2).step_by(2).sum()
    }

    fn go_on(&mut self, mut layer: Layer, report: Report) -> Result<()> {
        let (run, geometry, exchange) = (self.run, self.team.geometry, self.run.exchange);
        let mut cadence = Cadence::new(if run.streams.is_some() {
            0.0
        } else {
            run.checkpoint_ratio
        });
        while run.max_depth.is_none_or(|last| layer.depth < last) {
            if self.files.is_some() {
                let partial = layer.fills.iter().filter(|&&fill| fill == PARTIAL).count();
                let bytes =
                    geometry.states(layer.depth) / 8 / layer.fills.len() as u64 * partial as u64;
                if exchange.total(u64::from(exchange.rank() == 0 && cadence.is_due(bytes))) > 0 {
                    let started = Instant::now();
                    self.save(&mut layer)?;
                    cadence.saved(bytes, started.elapsed());
                }
            }
            let mut next = Layer::empty(geometry, layer.depth + 1);
            let reached = match self.layers.advance(&layer, &mut next) {
                Err(error) if error.kind() == ErrorKind::Cancelled && exchange.ranks() == 1 => {
                    return self.save(&mut layer).and(Err(error));
                }
                reached => exchange.total(reached?),
            };
            next.share_fills(exchange);
            let Some(states @ 1..) = reached.checked_sub(self.counted(next.depth)) else {
                return Err(Error::new(
                    ErrorKind::Damaged,
                    format!(
                        "layer {} did not grow: the search's data is damaged",
                        next.depth
                    ),
                ));
            };
            self.manifest.layers.push(states);
            report(&self.manifest.layers);
            if reached == geometry.states(next.depth) {
                return self.finish(&layer, report);
            }
            layer = next;
        }
        self.save(&mut layer)
    }

    fn save(&mut self, layer: &mut Layer) -> Result<()> {
        let Some(files) = self.files.filter(|_| self.saved != Some(layer.depth)) else {
            return Ok(());
        };
        self.layers.save(files, layer)?;
        files.volume.sync()?;
        self.run.exchange.sum(&mut layer.seals);
        self.manifest.seals.clone_from(&layer.seals);
        self.saved = Some(layer.depth);
        self.manifest.commit(files.volume, self.run.exchange)
    }

    /// One colour is full, so the zeros of the other, in `layer`, are the last layer.
    fn finish(&mut self, layer: &Layer, report: Report) -> Result<()> {
        let (geometry, mut farthest) = (self.team.geometry, Vec::new());
        let frames = self
            .team
            .own
            .iter()
            .flat_map(|&shard| geometry.frames(shard, layer.depth));
        for frame in frames.filter(|&frame| layer.fills[frame] != FULL) {
            let words = match layer.fills[frame] {
                EMPTY => vec![W::ZERO; geometry.locate(frame, layer.depth).1.len()],
                _ => self.layers.read(layer, frame)?,
            };
            let zeros = bytemuck::cast_slice::<W, u8>(&words)
                .view_bits::<Lsb0>()
                .iter_zeros();
            for (word, lane) in zeros.map(|bit| (bit / W::BITS as usize, bit % W::BITS as usize)) {
                if lane >> geometry.lane_bits == 0 {
                    let board = geometry
                        .position(layer.depth, frame, word, lane)
                        .board(self.run.goal);
                    farthest.push(
                        board
                            .tiles()
                            .iter()
                            .rev()
                            .fold(0, |packed, tile| packed << 4 | tile.number() as u64),
                    );
                }
            }
        }
        let mut farthest = self.run.exchange.gather(&farthest);
        farthest.sort_unstable();
        self.manifest.layers.push(farthest.len() as u64);
        (self.manifest.antipodes, self.manifest.seals) = (Some(farthest), Vec::new());
        report(&self.manifest.layers);
        self.files.map_or(Ok(()), |files| {
            self.manifest.commit(files.volume, self.run.exchange)
        })
    }
}
