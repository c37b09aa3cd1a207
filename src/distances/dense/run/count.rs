//! Runs a count from its start or its checkpoint. It counts each layer, lists those that are asked
//! for, and saves one now and then.

use super::{
    checkpoint,
    layer_builder::{LayerBuilder, LayerOptions},
    listing::{LayerList, OnBoards},
};
use crate::{
    control::Control,
    distances::{
        communicator::Communicator,
        dense::{
            expand::multi_tile::StateSlots,
            layout::{
                geometry::Geometry,
                schedule::Schedule,
                unrank::{self, PackedBoard},
            },
            storage::{
                files::{FileKind, Files},
                fill::Fill,
                layer::Layer,
                manifest::CountManifest,
                rank_state::{Allocation, RankState},
            },
        },
        distribution::Distribution,
        options::Listing,
        progress::ProgressReporter,
    },
    error::{Error, ErrorKind, Result},
    machine::{Kernel, Pool},
    puzzle::{Board, GoalSet, Metric},
    store::{Arena, CheckpointTimer, Directory},
};
use std::time::Instant;

/// One thread that reads and decompresses can feed about so many workers.
const WORKERS_PER_READER: usize = 4;

/// One count to make.
pub(in crate::distances) struct DenseCount<'a> {
    pub goal: &'a GoalSet,
    pub metric: Metric,
    /// No deeper layer is wanted.
    pub max_depth: usize,
    pub directory: Option<&'a dyn Directory>,
    pub allocation: Allocation,
    /// The least ratio of the time spent counting to the time spent saving.
    pub checkpoint_ratio: f64,
    pub kernel: Kernel,
    pub exchange: &'a dyn Communicator,
    pub control: &'a Control,
}

impl DenseCount<'_> {
    pub fn run(
        &self,
        listing: Option<&mut Listing>,
        reporter: &ProgressReporter,
    ) -> Result<Distribution> {
        self.with_state(|shared| {
            let manifest = self.search(shared, listing, reporter)?;
            self.distribution(shared, manifest)
        })
    }

    /// Writes the distances from a partial goal into a `table` of zeros, and returns the layers.
    pub fn fill_table(&self, table: &mut [u8], reporter: &ProgressReporter) -> Result<Vec<u64>> {
        self.with_state(|shared| {
            let report = |layers: &[u64]| reporter.report(layers);
            let mut counting = self.counting(shared, None, &report);
            counting.table = Some(table);
            let first = checkpoint::start(shared, FileKind::Count)?;
            Ok(counting.run_from(first)?.layers)
        })
    }

    fn with_state<T>(&self, work: impl FnOnce(&RankState) -> Result<T>) -> Result<T> {
        let geometry = Geometry::new(self.goal, self.metric);
        let workers = Pool::new(self.allocation.workers)?;
        let rank = self.exchange.rank();
        let ranks = self.exchange.ranks();
        let readers = self.allocation.workers.div_ceil(WORKERS_PER_READER);
        let shared = RankState {
            geometry: &geometry,
            schedule: workers.run(|| Ok(Schedule::new(&geometry, rank, ranks)))?,
            kernel: self.kernel,
            allocation: self.allocation,
            arena: Arena::new(self.allocation.arena as usize)?,
            files: self.directory.map(Files::new),
            workers: &workers,
            readers: self.directory.map(|_| Pool::new(readers)).transpose()?,
            control: self.control,
        };
        work(&shared)
    }

    fn search(
        &self,
        shared: &RankState,
        mut listing: Option<&mut Listing>,
        reporter: &ProgressReporter,
    ) -> Result<CountManifest> {
        let (found, saved) = self.open_folder(shared)?;
        if let Some(last) = found.layers.len().checked_sub(1)
            && let Some(listing) = listing
                .take_if(|listing| found.antipodes.is_some() || listing.is_past_start_at(last))
        {
            self.recount(shared, listing, &found)?;
        }
        // A folder may hold more layers than are asked for.
        for depth in (0..found.layers.len()).filter(|&depth| depth <= self.max_depth) {
            reporter.report_resumed(&found.layers[..=depth]);
        }
        if found.antipodes.is_some() {
            return Ok(found);
        }

        let saving = CheckpointState {
            timer: CheckpointTimer::new(self.checkpoint_ratio),
            depth: found.saved_depth(),
        };
        let layer = match saved {
            Some(saved) => {
                let folder = shared.files().directory.root().display();
                let notice = format!("resuming {folder} after layer {}", saved.depth);
                self.control.notice(notice);
                checkpoint::load(shared, saved)?
            }
            None => checkpoint::start(shared, FileKind::Count)?,
        };
        let report = |layers: &[u64]| {
            let depth = layers.len() - 1;
            if depth <= self.max_depth {
                reporter.report(layers);
            }
        };
        let mut counting = self.counting(shared, listing, &report);
        counting.manifest.layers = found.layers;
        counting.saving = self.directory.map(|_| saving);
        counting.run_from(layer)
    }

    /// A count that has no layers yet, and saves none.
    fn counting<'a, 'l, 'v>(
        &'a self,
        shared: &'a RankState,
        listing: Option<&'l mut Listing<'v>>,
        report: OnLayer<'l>,
    ) -> RunningCount<'a, 'l, 'v> {
        RunningCount {
            shared,
            exchange: self.exchange,
            goal: self.goal,
            max_depth: self.max_depth,
            manifest: CountManifest::new(self.goal, shared.geometry),
            saving: None,
            listing,
            table: None,
            report,
        }
    }

    /// Checks the folder, if any, and removes its stale files. Returns its manifest, and any layer
    /// to resume from.
    fn open_folder<'a>(&self, shared: &'a RankState) -> Result<(CountManifest, Option<Layer<'a>>)> {
        let fresh = CountManifest::new(self.goal, shared.geometry);
        let Some(directory) = self.directory else {
            return Ok((fresh, None));
        };
        let found = CountManifest::load(directory, self.goal, shared.geometry)?;
        let Some(found) = found.filter(|found| !found.layers.is_empty()) else {
            fresh.commit(directory, self.exchange)?;
            return Ok((fresh, None));
        };
        let check = |depth| checkpoint::check(shared, self.exchange, &found, depth);
        let saved = found.saved_depth().map(check).transpose()?;
        found.remove_stale_files(directory, self.exchange)?;
        Ok((found, saved))
    }

    /// Lists layers that the folder has gone past, by counting from the start beside its
    /// checkpoint.
    fn recount(
        &self,
        shared: &RankState,
        listing: &mut Listing,
        found: &CountManifest,
    ) -> Result<()> {
        let is_past_radius = *listing.depths().start() >= found.layers.len();
        if is_past_radius && found.antipodes.is_some() {
            return Ok(());
        }
        let directory = shared.files().directory;
        let folder = directory.root().display();
        let notice = format!("{folder} is past what is to be listed, so that is counted again");
        self.control.notice(notice);
        let last = *listing.depths().end();
        let mut counting = self.counting(shared, Some(listing), &|_| {});
        counting.max_depth = last;
        counting.run_from(checkpoint::start(shared, FileKind::Recount)?)?;
        self.exchange.barrier();
        found.remove_stale_files(directory, self.exchange)
    }

    fn distribution(&self, shared: &RankState, manifest: CountManifest) -> Result<Distribution> {
        let mut layers = manifest.layers;
        let last = layers.len() - 1;
        let complete = manifest.antipodes.is_some() && last <= self.max_depth;
        let farthest = manifest.antipodes.unwrap_or_default();
        layers.truncate(self.max_depth.saturating_add(1));
        let size = self.goal.size();
        let numbers = |packed| Vec::from_iter(unrank::numbers(shared.geometry, self.goal, packed));
        let board = |packed| Board::with_repeats(size, &numbers(packed));
        let (read, written) = shared.files.as_ref().map_or((0, 0), Files::moved);
        Ok(Distribution {
            metric: self.metric,
            layers,
            complete,
            antipodes: farthest.into_iter().map(board).collect::<Result<_>>()?,
            bytes_read: self.exchange.total(read),
            bytes_written: self.exchange.total(written),
        })
    }
}

/// A layer that lacks no more than so many states packs into very little, and is kept in case they
/// are the antipodes. A manifest could hold no more of those.
const MAX_ANTIPODES: u64 = 1 << 21;
/// The last two layers have at most one part in this many of a large board's states. The published
/// counts of fourteen cells or more have less than a billionth there.
const ENDING_PARTS: u64 = 1 << 12;

/// Is told the sizes of the layers so far, each time there is one more.
pub(crate) type OnLayer<'a> = &'a dyn Fn(&[u64]);

/// When a count is saved.
pub(crate) struct CheckpointState {
    pub timer: CheckpointTimer,
    /// The depth of the last checkpoint.
    pub depth: Option<usize>,
}

/// A count under way.
pub(crate) struct RunningCount<'a, 'l, 'v> {
    pub shared: &'a RankState<'a>,
    pub exchange: &'a dyn Communicator,
    pub goal: &'a GoalSet,
    pub max_depth: usize,
    /// The manifest, with the layers so far.
    pub manifest: CountManifest,
    pub saving: Option<CheckpointState>,
    pub listing: Option<&'l mut Listing<'v>>,
    /// A table that gets the distance of every state.
    pub table: Option<&'l mut [u8]>,
    pub report: OnLayer<'l>,
}

impl<'a> RunningCount<'a, '_, '_> {
    /// Makes the layers after `layer`, to the last that is wanted.
    pub fn run_from(mut self, mut layer: Layer<'a>) -> Result<CountManifest> {
        if self.manifest.layers.is_empty() {
            let goal_states = self.goal.labels().map_or(1, |it| it.blank_cells().count());
            self.record(&layer, None, goal_states as u64)?;
        }
        let mut builder = LayerBuilder::new(self.shared, self.exchange);
        let geometry = self.shared.geometry;
        let has_alternating_layers = geometry.period() > 1;
        // If layers alternate: the one before `layer`, while the one after it is yet to be listed.
        let mut older: Option<Layer> = None;
        while layer.depth < self.max_depth {
            self.stop_if_cancelled(&mut layer)?;
            self.save_if_due(&mut layer)?;
            let options = self.options_after(layer.depth);
            let (next, reached) = builder.advance(&mut layer, options)?;
            let states = self.growth(next.depth, reached >> geometry.spare_lane_bits())?;
            let is_full = states == self.unreached(next.depth);
            if has_alternating_layers {
                self.record(&next, older.as_ref(), states)?;
            } else if !is_full {
                self.record(&next, Some(&layer), states)?;
            }
            if let Some(older) = older.take() {
                self.shared.discard(older)?;
            }
            if is_full {
                self.finish(layer, next)?;
                return Ok(self.manifest);
            }
            if has_alternating_layers && self.is_needed_for_list(layer.depth) {
                older = Some(layer);
            } else {
                self.shared.discard(layer)?;
            }
            layer = next;
        }
        self.save(&mut layer)?;
        Ok(self.manifest)
    }

    fn lists(&self, depth: usize) -> bool {
        let listing = self.listing.as_ref();
        self.table.is_some() || listing.is_some_and(|listing| listing.has(depth))
    }

    /// Whether a later layer is to be listed as its growth over this one.
    fn is_needed_for_list(&self, depth: usize) -> bool {
        self.lists(depth + self.shared.geometry.period())
    }

    /// How to make the layer after the one at `depth`.
    fn options_after(&self, depth: usize) -> LayerOptions {
        let unreached = self.unreached(depth);
        let last_two_layers = MAX_ANTIPODES.max(self.shared.geometry.states(depth) / ENDING_PARTS);
        let may_be_listed = self.lists(depth + 1)
            || self.is_needed_for_list(depth + 1)
            || unreached <= last_two_layers;
        LayerOptions {
            keeps_source: self.is_needed_for_list(depth) || unreached <= MAX_ANTIPODES,
            may_stop: !self.would_save_on_stopping(depth),
            state_slots: if may_be_listed {
                StateSlots::Filled
            } else {
                StateSlots::LeftEmpty
            },
        }
    }

    /// The states counted so far that a layer has bits for.
    fn counted(&self, depth: usize) -> u64 {
        let period = self.shared.geometry.period();
        let layers = self.manifest.layers.iter();
        layers.skip(depth % period).step_by(period).sum()
    }

    /// The states that a layer has bits for, and that have not been counted yet.
    fn unreached(&self, depth: usize) -> u64 {
        let all = self.shared.geometry.states(depth);
        all.saturating_sub(self.counted(depth))
    }

    /// The states at exactly `depth`, given all that its layer holds.
    fn growth(&self, depth: usize, reached: u64) -> Result<u64> {
        let growth = reached.saturating_sub(self.counted(depth));
        if !(1..=self.unreached(depth)).contains(&growth) {
            return Err(impossible(depth));
        }
        Ok(growth)
    }

    /// Lists and reports a new layer, which has so many states of its own.
    fn record(&mut self, layer: &Layer<'a>, older: Option<&Layer<'a>>, states: u64) -> Result<()> {
        let list = LayerList {
            newer: layer,
            older,
            may_stop: true,
        };
        if let Some(table) = &mut self.table {
            list.write_residues(self.shared, table)?;
        }
        if let Some(listing) = &mut self.listing
            && listing.has(layer.depth)
        {
            let numbers = |board| unrank::numbers(self.shared.geometry, self.goal, board);
            let on_boards: OnBoards = &mut |boards| {
                let visit = |&board| listing.visit(layer.depth, numbers(board));
                boards.iter().try_for_each(visit)
            };
            list.give(self.shared, self.exchange, self.goal, on_boards)?;
        }
        self.manifest.layers.push(states);
        (self.report)(&self.manifest.layers);
        Ok(())
    }

    /// The `next` layer after `layer` is full, so what `layer` lacks is the last layer.
    fn finish(&mut self, layer: Layer<'a>, next: Layer<'a>) -> Result<()> {
        let depth = layer.depth + self.shared.geometry.period();
        let states = self.unreached(depth);
        if !(1..=MAX_ANTIPODES).contains(&states) {
            return Err(impossible(depth));
        }
        let last = if self.shared.geometry.has_unsolvable_states() {
            next
        } else {
            Layer::uniform(self.shared.geometry, depth, layer.kind, Fill::Full)
        };
        let mut farthest: Vec<PackedBoard> = Vec::new();
        let collect: OnBoards = &mut |boards| {
            farthest.extend(boards);
            Ok(())
        };
        // The end is so near that a cancelled count had better reach it than lose its work.
        let list = LayerList {
            newer: &last,
            older: Some(&layer),
            may_stop: false,
        };
        list.give(self.shared, self.exchange, self.goal, collect)?;
        farthest.sort_unstable();
        let farthest = self.exchange.broadcast(&farthest);
        if farthest.len() as u64 != states {
            return Err(impossible(depth));
        }
        self.record(&last, Some(&layer), states)?;
        self.shared.discard(layer)?;
        self.shared.discard(last)?;
        self.manifest.antipodes = Some(farthest);
        self.manifest.checksums.clear();
        match self.saving {
            Some(_) => self
                .manifest
                .commit(self.shared.files().directory, self.exchange),
            None => Ok(()),
        }
    }

    /// A checkpoint of a layer must be new, and must not cut a list in two.
    fn may_save(&self, depth: usize) -> bool {
        let is_listing = self.listing.as_ref().is_some_and(|listing| {
            listing.is_past_start_at(depth) && depth < *listing.depths().end()
        });
        let is_new = |saving: &CheckpointState| saving.depth != Some(depth);
        self.saving.as_ref().is_some_and(is_new) && !is_listing
    }

    /// Whether a count that is cancelled after layer `depth` had better make and save the next.
    /// Ranks could not agree on that, since some may not have been cancelled.
    fn would_save_on_stopping(&self, depth: usize) -> bool {
        self.exchange.ranks() == 1 && self.may_save(depth) && self.may_save(depth + 1)
    }

    fn stop_if_cancelled(&mut self, layer: &mut Layer) -> Result<()> {
        let stopping = self.shared.control.check();
        if stopping.is_err() && self.exchange.ranks() == 1 {
            self.save(layer)?;
        }
        stopping
    }

    fn save_if_due(&mut self, layer: &mut Layer) -> Result<()> {
        let Some(saving) = self.saving.as_ref().filter(|_| self.may_save(layer.depth)) else {
            return Ok(());
        };
        let is_due = || saving.timer.is_due(checkpoint::cost(self.shared, layer));
        // One rank's clock decides for all.
        if self.exchange.any(self.exchange.leads() && is_due()) {
            self.save(layer)?;
        }
        Ok(())
    }

    fn save(&mut self, layer: &mut Layer) -> Result<()> {
        let may_save = self.may_save(layer.depth);
        let Some(saving) = self.saving.as_mut().filter(|_| may_save) else {
            return Ok(());
        };
        let started = Instant::now();
        let cost = checkpoint::cost(self.shared, layer);
        self.manifest.checksums = checkpoint::save(self.shared, self.exchange, layer)?;
        self.manifest
            .commit(self.shared.files().directory, self.exchange)?;
        saving.depth = Some(layer.depth);
        saving.timer.saved(cost, started.elapsed());
        Ok(())
    }
}

fn impossible(depth: usize) -> Error {
    let fault = format!("layer {depth} has an impossible size: the search's data is damaged");
    Error::new(ErrorKind::Damaged, fault)
}
