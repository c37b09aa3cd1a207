//! Sets a count up, and runs it from its start or its checkpoint.

use super::{
    counting::{Counting, OnLayer, Saving},
    files::{FileKind, Files},
    geometry::Geometry,
    layer::Layer,
    manifest::CountManifest,
    restore, spelling,
    team::{Allotment, Team},
    timetable::Timetable,
};
use crate::{
    control::Control,
    distances::{
        distribution::Distribution, exchange::Exchange, listing::Listing, progress::Herald,
    },
    error::Result,
    machine::{Kernel, Pool},
    puzzle::{Board, Metric},
    store::{Arena, Cadence, Volume},
};

/// One thread that reads and decompresses can feed about so many workers.
const WORKERS_PER_READER: usize = 4;

/// One count to make.
pub(in crate::distances) struct DenseCount<'a> {
    pub goal: &'a Board,
    pub metric: Metric,
    /// No deeper layer is wanted.
    pub max_depth: usize,
    pub volume: Option<&'a dyn Volume>,
    pub allotment: Allotment,
    /// For a [`Cadence`].
    pub checkpoint_ratio: f64,
    pub kernel: Kernel,
    pub exchange: &'a dyn Exchange,
    pub control: &'a Control,
}

impl DenseCount<'_> {
    pub fn run(&self, listing: Option<&mut Listing>, herald: &Herald) -> Result<Distribution> {
        let geometry = Geometry::new(self.goal, self.metric);
        let workers = Pool::new(self.allotment.workers)?;
        let rank = self.exchange.rank();
        let ranks = self.exchange.ranks();
        let readers = self.allotment.workers.div_ceil(WORKERS_PER_READER);
        let team = Team {
            geometry: &geometry,
            timetable: workers.run(|| Ok(Timetable::new(&geometry, rank, ranks)))?,
            kernel: self.kernel,
            allotment: self.allotment,
            arena: Arena::new(self.allotment.arena as usize)?,
            files: self.volume.map(Files::new),
            workers: &workers,
            readers: self.volume.map(|_| Pool::new(readers)).transpose()?,
            control: self.control,
        };
        let manifest = self.search(&team, listing, herald)?;
        self.distribution(&team, manifest)
    }

    fn search(
        &self,
        team: &Team,
        mut listing: Option<&mut Listing>,
        herald: &Herald,
    ) -> Result<CountManifest> {
        let (found, saved) = self.take_up(team)?;
        if let Some(last) = found.layers.len().checked_sub(1)
            && let Some(listing) = listing
                .take_if(|listing| found.antipodes.is_some() || listing.is_past_start_at(last))
        {
            self.recount(team, listing, &found)?;
        }
        // A folder may hold more layers than are asked for.
        for depth in (0..found.layers.len()).filter(|&depth| depth <= self.max_depth) {
            herald.recall(&found.layers[..=depth]);
        }
        if found.antipodes.is_some() {
            return Ok(found);
        }

        let saving = Saving {
            cadence: Cadence::new(self.checkpoint_ratio),
            depth: found.saved_depth(),
        };
        let layer = match saved {
            Some(saved) => {
                let folder = team.files().volume.root().display();
                let notice = format!("resuming {folder} after layer {}", saved.depth);
                self.control.notice(notice);
                restore::load(team, saved)?
            }
            None => restore::start(team, FileKind::Count)?,
        };
        let report = |layers: &[u64]| {
            let depth = layers.len() - 1;
            if depth <= self.max_depth {
                herald.announce(layers);
            }
        };
        let mut counting = self.counting(team, listing, &report);
        counting.manifest.layers = found.layers;
        counting.saving = self.volume.map(|_| saving);
        counting.go_on(layer)
    }

    /// A count that has no layers yet, and saves none.
    fn counting<'a, 'l, 'v>(
        &'a self,
        team: &'a Team,
        listing: Option<&'l mut Listing<'v>>,
        report: OnLayer<'l>,
    ) -> Counting<'a, 'l, 'v> {
        Counting {
            team,
            exchange: self.exchange,
            goal: self.goal,
            max_depth: self.max_depth,
            manifest: CountManifest::new(self.goal, team.geometry),
            saving: None,
            listing,
            report,
        }
    }

    /// Checks any folder and then tidies it. Returns its manifest, and any layer to go on from.
    fn take_up<'a>(&self, team: &'a Team) -> Result<(CountManifest, Option<Layer<'a>>)> {
        let fresh = CountManifest::new(self.goal, team.geometry);
        let Some(volume) = self.volume else {
            return Ok((fresh, None));
        };
        let found = CountManifest::load(volume, self.goal, team.geometry)?;
        let Some(found) = found.filter(|found| !found.layers.is_empty()) else {
            fresh.commit(volume, self.exchange)?;
            return Ok((fresh, None));
        };
        let check = |depth| restore::check(team, self.exchange, &found, depth);
        let saved = found.saved_depth().map(check).transpose()?;
        found.sweep(volume, self.exchange)?;
        Ok((found, saved))
    }

    /// Lists layers that the folder has gone past, by counting from the start beside its
    /// checkpoint.
    fn recount(&self, team: &Team, listing: &mut Listing, found: &CountManifest) -> Result<()> {
        let is_past_radius = *listing.depths().start() >= found.layers.len();
        if is_past_radius && found.antipodes.is_some() {
            return Ok(());
        }
        let volume = team.files().volume;
        let folder = volume.root().display();
        let notice = format!("{folder} is past what is to be listed, so that is counted again");
        self.control.notice(notice);
        let last = *listing.depths().end();
        let mut counting = self.counting(team, Some(listing), &|_| {});
        counting.max_depth = last;
        counting.go_on(restore::start(team, FileKind::Recount)?)?;
        self.exchange.barrier();
        found.sweep(volume, self.exchange)
    }

    fn distribution(&self, team: &Team, manifest: CountManifest) -> Result<Distribution> {
        let mut layers = manifest.layers;
        let last = layers.len() - 1;
        let complete = manifest.antipodes.is_some() && last <= self.max_depth;
        let farthest = manifest.antipodes.unwrap_or_default();
        layers.truncate(self.max_depth.saturating_add(1));
        let size = self.goal.size();
        let board = |short| Board::new(size, &Vec::from_iter(spelling::numbers(size, short)));
        let (read, written) = team.files.as_ref().map_or((0, 0), Files::moved);
        Ok(Distribution {
            metric: self.metric,
            layers,
            complete,
            antipodes: farthest.into_iter().map(board).collect::<Result<_>>()?,
            bytes_moved: (self.exchange.total(read), self.exchange.total(written)),
        })
    }
}
