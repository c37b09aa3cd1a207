//! Goes from layer to layer: counts each, lists those that are asked for, and saves one now and
//! then.

use super::{
    advance::{Advancer, Manner},
    checkpoint,
    fill::Fill,
    layer::Layer,
    listing::{LayerList, OnBoards},
    manifest::CountManifest,
    pusher::StateSlots,
    spelling::{self, ShortBoard},
    team::Team,
};
use crate::{
    distances::{exchange::Exchange, listing::Listing},
    error::{Error, ErrorKind, Result},
    puzzle::{Board, Metric},
    store::Cadence,
};
use std::time::Instant;

/// A layer that lacks no more than so many states packs into very little, and is kept in case they
/// are the antipodes. A manifest could hold no more of those.
const MOST_ANTIPODES: u64 = 1 << 21;
/// The last two layers have at most one part in this many of a large board's states. The published
/// counts of fourteen cells or more have less than a billionth there.
const ENDING_PARTS: u64 = 1 << 12;

/// Is told the sizes of the layers so far, each time there is one more.
pub(super) type OnLayer<'a> = &'a dyn Fn(&[u64]);

/// When a count is saved.
pub(super) struct Saving {
    pub cadence: Cadence,
    /// That of the last checkpoint.
    pub depth: Option<usize>,
}

/// A count under way.
pub(super) struct Counting<'a, 'l, 'v> {
    pub team: &'a Team<'a>,
    pub exchange: &'a dyn Exchange,
    pub goal: &'a Board,
    pub max_depth: usize,
    /// With the layers so far.
    pub manifest: CountManifest,
    pub saving: Option<Saving>,
    pub listing: Option<&'l mut Listing<'v>>,
    pub report: OnLayer<'l>,
}

impl<'a> Counting<'a, '_, '_> {
    /// Makes the layers after `layer`, to the last that is wanted.
    pub fn go_on(mut self, mut layer: Layer<'a>) -> Result<CountManifest> {
        if self.manifest.layers.is_empty() {
            self.take_in(&layer, None, 1)?;
        }
        let mut advancer = Advancer::new(self.team, self.exchange);
        let metric = self.team.geometry.metric;
        // In the single-tile metric: the layer before `layer`, while the one after it is yet to be
        // listed.
        let mut older: Option<Layer> = None;
        while layer.depth < self.max_depth {
            self.stop_if_cancelled(&mut layer)?;
            self.save_if_due(&mut layer)?;
            let manner = self.manner_after(layer.depth);
            let (next, reached) = advancer.advance(&mut layer, manner)?;
            let states = self.growth(next.depth, reached)?;
            let is_full = states == self.unreached(next.depth);
            match metric {
                Metric::SingleTile => self.take_in(&next, older.as_ref(), states)?,
                Metric::MultiTile if is_full => {}
                Metric::MultiTile => self.take_in(&next, Some(&layer), states)?,
            }
            if let Some(older) = older.take() {
                self.team.discard(older)?;
            }
            if is_full {
                self.finish(layer)?;
                return Ok(self.manifest);
            }
            if metric == Metric::SingleTile && self.is_needed_for_list(layer.depth) {
                older = Some(layer);
            } else {
                self.team.discard(layer)?;
            }
            layer = next;
        }
        self.save(&mut layer)?;
        Ok(self.manifest)
    }

    fn lists(&self, depth: usize) -> bool {
        let listing = self.listing.as_ref();
        listing.is_some_and(|listing| listing.has(depth))
    }

    /// Whether a later layer is to be listed as its growth over this one.
    fn is_needed_for_list(&self, depth: usize) -> bool {
        self.lists(depth + self.team.geometry.period())
    }

    /// How to make the layer after the one at `depth`.
    fn manner_after(&self, depth: usize) -> Manner {
        let unreached = self.unreached(depth);
        let last_two_layers = MOST_ANTIPODES.max(self.team.geometry.states(depth) / ENDING_PARTS);
        let may_be_listed = self.lists(depth + 1)
            || self.is_needed_for_list(depth + 1)
            || unreached <= last_two_layers;
        Manner {
            keeps_source: self.is_needed_for_list(depth) || unreached <= MOST_ANTIPODES,
            may_stop: !self.would_save_on_stopping(depth),
            state_slots: if may_be_listed {
                StateSlots::Filled
            } else {
                StateSlots::LeftEmpty
            },
        }
    }

    /// The states so far that a layer has room for.
    fn counted(&self, depth: usize) -> u64 {
        let period = self.team.geometry.period();
        let layers = self.manifest.layers.iter();
        layers.skip(depth % period).step_by(period).sum()
    }

    /// The others that it has room for.
    fn unreached(&self, depth: usize) -> u64 {
        let all = self.team.geometry.states(depth);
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
    fn take_in(&mut self, layer: &Layer<'a>, older: Option<&Layer<'a>>, states: u64) -> Result<()> {
        if let Some(listing) = &mut self.listing
            && listing.has(layer.depth)
        {
            let size = self.goal.size();
            let on_boards: OnBoards = &mut |boards| {
                let visit = |&board| listing.visit(layer.depth, spelling::numbers(size, board));
                boards.iter().try_for_each(visit)
            };
            let list = LayerList {
                newer: layer,
                older,
                may_stop: true,
            };
            list.give(self.team, self.exchange, self.goal, on_boards)?;
        }
        self.manifest.layers.push(states);
        (self.report)(&self.manifest.layers);
        Ok(())
    }

    /// The layer after `layer` is full, so what `layer` lacks is the last layer.
    fn finish(&mut self, layer: Layer<'a>) -> Result<()> {
        let depth = layer.depth + self.team.geometry.period();
        let states = self.unreached(depth);
        if !(1..=MOST_ANTIPODES).contains(&states) {
            return Err(impossible(depth));
        }
        let last = Layer::uniform(self.team.geometry, depth, layer.kind, Fill::Full);
        let mut farthest: Vec<ShortBoard> = Vec::new();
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
        list.give(self.team, self.exchange, self.goal, collect)?;
        farthest.sort_unstable();
        let farthest = self.exchange.of_leader(&farthest);
        if farthest.len() as u64 != states {
            return Err(impossible(depth));
        }
        self.take_in(&last, Some(&layer), states)?;
        self.team.discard(layer)?;
        self.manifest.antipodes = Some(farthest);
        self.manifest.seals.clear();
        match self.saving {
            Some(_) => self
                .manifest
                .commit(self.team.files().volume, self.exchange),
            None => Ok(()),
        }
    }

    /// A checkpoint of a layer must be new, and must not cut a list in two.
    fn may_save(&self, depth: usize) -> bool {
        let is_listing = self.listing.as_ref().is_some_and(|listing| {
            listing.is_past_start_at(depth) && depth < *listing.depths().end()
        });
        let is_new = |saving: &Saving| saving.depth != Some(depth);
        self.saving.as_ref().is_some_and(is_new) && !is_listing
    }

    /// Whether a count that is cancelled after layer `depth` had better make and save the next.
    /// Ranks could not agree on that, since some may not have been cancelled.
    fn would_save_on_stopping(&self, depth: usize) -> bool {
        self.exchange.ranks() == 1 && self.may_save(depth) && self.may_save(depth + 1)
    }

    fn stop_if_cancelled(&mut self, layer: &mut Layer) -> Result<()> {
        let stopping = self.team.control.check();
        if stopping.is_err() && self.exchange.ranks() == 1 {
            self.save(layer)?;
        }
        stopping
    }

    fn save_if_due(&mut self, layer: &mut Layer) -> Result<()> {
        let Some(saving) = self.saving.as_ref().filter(|_| self.may_save(layer.depth)) else {
            return Ok(());
        };
        let is_due = || saving.cadence.is_due(checkpoint::cost(self.team, layer));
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
        let cost = checkpoint::cost(self.team, layer);
        self.manifest.seals = checkpoint::save(self.team, self.exchange, layer)?;
        self.manifest
            .commit(self.team.files().volume, self.exchange)?;
        saving.depth = Some(layer.depth);
        saving.cadence.saved(cost, started.elapsed());
        Ok(())
    }
}

fn impossible(depth: usize) -> Error {
    let fault = format!("layer {depth} has an impossible size: the search's data is damaged");
    Error::new(ErrorKind::Damaged, fault)
}
