//! Counts the first layers of any board, from lists of their states.

use super::{options::Listing, progress::ProgressReporter};
use crate::{
    control::{Control, Stop},
    error::{Detail, Result},
    frontier::{
        Expander, ExpansionObserver, Frontier, Keep, MAX_MULTI_TILE_CELLS, Packing, StateListener,
        WithPacking, state_bytes, with_packing,
    },
    puzzle::{Board, Metric, Move, Size},
};

/// Deeper than this, the paths of any board that has so many layers are past counting in 64 bits.
const DEEPEST_FORECAST: usize = 200;

pub(super) struct SparseCount<'a, 'v> {
    pub goal: &'a Board,
    pub metric: Metric,
    pub max_depth: usize,
    pub memory: u64,
    pub control: &'a Control,
    pub reporter: &'a ProgressReporter<'a>,
    pub listing: Option<&'a mut Listing<'v>>,
}

impl SparseCount<'_, '_> {
    /// The sizes of the layers up to the maximum depth, or to the last one. Runs on the current
    /// rayon pool.
    pub fn layers(self) -> Result<Vec<u64>> {
        with_packing(self.goal.size(), self.goal.blank().index(), self)
    }

    /// Makes the layer after `layer`, and lists it if that is wanted.
    fn advance<P: Packing>(
        &mut self,
        packing: &P,
        expander: &mut Expander<P>,
        layer: &Frontier<P>,
    ) -> Result<Frontier<P>> {
        let depth = layer.depth + 1;
        let keep = if depth < self.max_depth {
            Keep::States
        } else {
            Keep::Count
        };
        let mut limit = MemoryLimit {
            bytes: self.memory.saturating_sub(layer.bytes()),
            control: self.control,
        };
        let mut failure = None;
        let made = match self.listing.as_mut().filter(|listing| listing.has(depth)) {
            Some(listing) => {
                let mut homes = vec![0; self.goal.size().cells()];
                let number = |&home: &u16| self.goal.tiles()[usize::from(home)].number();
                let listener: StateListener<P> = &mut |items, at| {
                    let visit = |&item| {
                        packing.unpack(item, at, &mut homes);
                        listing.visit(depth, homes.iter().map(number))
                    };
                    failure = items
                        .iter()
                        .try_for_each(visit)
                        .and(self.control.check())
                        .err();
                    failure.as_ref().map_or(Ok(()), |_| Err(Stop::Cancelled))
                };
                expander.expand_and_list(layer, keep, &mut limit, Some(listener))
            }
            None => expander.expand(layer, keep, &mut limit),
        };
        let too_large = Detail::LayerNeedsMemory {
            depth,
            allowed: self.memory,
            could_spill: false,
        };
        made.map_err(|_| {
            failure
                .or(self.control.check().err())
                .unwrap_or(too_large.into())
        })
    }
}

impl WithPacking for SparseCount<'_, '_> {
    type Output = Result<Vec<u64>>;

    fn run<P: Packing>(mut self, packing: &P) -> Result<Vec<u64>> {
        let mut expander = Expander::new(packing, self.goal.size(), self.metric);
        let mut layer = Frontier::start(packing, self.goal.blank().index());
        if let Some(listing) = self.listing.as_mut().filter(|listing| listing.has(0)) {
            listing.visit(0, self.goal.tiles().iter().map(|tile| tile.number()))?;
        }
        let mut layers = Vec::new();
        while layer.states > 0 {
            layers.push(layer.states);
            self.reporter.report(&layers);
            if layer.depth == self.max_depth {
                break;
            }
            layer = self.advance(packing, &mut expander, &layer)?;
        }
        Ok(layers)
    }
}

/// Limits an expansion to the memory that is left.
struct MemoryLimit<'a> {
    bytes: u64,
    control: &'a Control,
}

impl ExpansionObserver for MemoryLimit<'_> {
    fn generated(&mut self, _: u64) -> Result<(), Stop> {
        self.control.check().map_err(|_| Stop::Cancelled)
    }

    fn reserve(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.bytes {
            return Err(Stop::Memory);
        }
        Ok(())
    }
}

pub(super) fn check_size(size: Size, metric: Metric) -> Result<()> {
    if metric == Metric::SingleTile || size.cells() <= MAX_MULTI_TILE_CELLS {
        return Ok(());
    }
    Err(From::from(Detail::TooLargeForMetric {
        subject: "counts to a depth",
        size: size.to_string(),
        most_cells: MAX_MULTI_TILE_CELLS,
    }))
}

/// The memory of a count if no two paths ever met. `states` is the number of all states.
pub(super) fn memory_bound(
    goal: &Board,
    metric: Metric,
    max_depth: usize,
    states: Option<u64>,
) -> u64 {
    let widest = paths_of(goal, metric, max_depth).min(states.unwrap_or(u64::MAX));
    widest.saturating_mul(state_bytes(goal.size()) as u64)
}

/// The paths from the goal of some `length` that never turn straight back. No more states are at that
/// distance.
pub(super) fn paths_of(goal: &Board, metric: Metric, length: usize) -> u64 {
    let size = goal.size();
    let reach = |cell, way| size.ray(cell, way).take(metric.reach());
    let may_follow = |last: Move, way: Move| match metric {
        Metric::SingleTile => last != way.opposite(),
        Metric::MultiTile => last.is_vertical() != way.is_vertical(),
    };
    // For each cell and move, the paths that end with them, and that no shorter one plainly
    // replaces.
    let mut paths = vec![[0.0f64; Move::ALL.len()]; size.cells()];
    for way in Move::ALL {
        reach(goal.blank().index(), way).for_each(|cell| paths[cell][way as usize] = 1.0);
    }
    for _ in 1..length.min(DEEPEST_FORECAST) {
        let leaving = |cell: usize, way: Move| {
            let lasts = Move::ALL.into_iter().filter(|&last| may_follow(last, way));
            lasts.map(|last| paths[cell][last as usize]).sum::<f64>()
        };
        let arriving = |cell: usize, way: Move| {
            let starts = reach(cell, way.opposite());
            starts.map(|start| leaving(start, way)).sum::<f64>()
        };
        paths = (0..size.cells())
            .map(|cell| Move::ALL.map(|way| arriving(cell, way)))
            .collect();
    }
    paths.iter().flatten().sum::<f64>() as u64
}
