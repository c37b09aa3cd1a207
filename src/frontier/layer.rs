//! The states at one distance, and the moves that they make.

use super::packing::{ListPosition, Packing, mark_of};
use crate::puzzle::{Metric, Move, Position, Size};
use rayon::prelude::*;
use std::collections::BTreeMap;

pub(crate) struct Frontier<P: Packing> {
    pub depth: usize,
    pub states: u64,
    /// For each cell of the blank, its states in pieces.
    pub(super) lists: BTreeMap<usize, Vec<Vec<P::Item>>>,
}

impl<P: Packing> Frontier<P> {
    /// The solved position alone.
    pub fn start(packing: &P, home: usize) -> Self {
        let piece = vec![packing.start()];
        Frontier {
            depth: 0,
            states: 1,
            lists: BTreeMap::from([(home, vec![piece])]),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.states * size_of::<P::Item>() as u64
    }

    /// Runs on the current rayon pool.
    pub fn holds(&self, packing: &P, position: &Position) -> bool {
        let at = ListPosition {
            blank: position.blank,
            depth: self.depth,
        };
        let Some(pieces) = self.lists.get(&at.blank) else {
            return false;
        };
        pieces
            .par_iter()
            .any(|items| packing.holds(items, position, at))
    }
}

/// The parents that are filtered by their marks at a time.
const FILTERED_AT_ONCE: usize = 256;

/// States that all make one move.
pub(super) struct Parents<'a, P: Packing> {
    pub items: &'a [P::Item],
    at: ListPosition,
    /// States that have any of these marks are left out.
    excluded: u8,
    way: Move,
    /// The tiles that slide, and how far apart their cells are.
    tiles: usize,
    stride: isize,
}

impl<'a, P: Packing> Parents<'a, P> {
    /// For each cell, the states of a layer whose blank can move there.
    pub fn by_arrival(
        layer: &'a Frontier<P>,
        size: Size,
        metric: Metric,
    ) -> BTreeMap<usize, Vec<Self>> {
        let mut by_arrival = BTreeMap::<usize, Vec<_>>::new();
        for (&blank, pieces) in &layer.lists {
            let depth = layer.depth;
            for (way, beside) in size.neighbours(blank) {
                let excluded = match metric {
                    Metric::SingleTile => mark_of(way),
                    // Whatever pushed it here has reached the rest of that line too.
                    Metric::MultiTile => mark_of(way) | mark_of(way.opposite()),
                };
                for (tiles, cell) in (1..).zip(size.ray(blank, way).take(metric.reach())) {
                    let parents = pieces.iter().map(|items| Parents {
                        items,
                        at: ListPosition { blank, depth },
                        excluded,
                        way,
                        tiles,
                        stride: beside as isize - blank as isize,
                    });
                    by_arrival.entry(cell).or_default().extend(parents);
                }
            }
        }
        by_arrival
    }

    /// The states of a layer that have the blank on one cell. They slide no tile, and so are their
    /// own children.
    pub fn staying(layer: &'a Frontier<P>, blank: usize) -> Vec<Self> {
        let depth = layer.depth;
        let pieces = layer.lists.get(&blank).into_iter().flatten();
        let parents = pieces.map(|items| Parents {
            items,
            at: ListPosition { blank, depth },
            excluded: 0,
            way: Move::Up,
            tiles: 0,
            stride: 0,
        });
        parents.collect()
    }

    /// Visits the children that do not lead back a layer.
    #[inline(always)]
    pub fn each_child(packing: &P, all: &[Self], mut visit: impl FnMut(P::Item)) {
        let mut unmarked = [packing.start(); FILTERED_AT_ONCE];
        for parents in all {
            for items in parents.items.chunks(FILTERED_AT_ONCE) {
                // Whether a move is marked cannot be predicted, so this has no branch.
                let mut count = 0;
                for &item in items {
                    unmarked[count % FILTERED_AT_ONCE] = item;
                    count += usize::from(P::marks(item) & parents.excluded == 0);
                }
                parents.slide(packing, &mut unmarked[..count], &mut visit);
            }
        }
    }

    /// Makes their move on some `items`, and visits the children.
    #[inline(always)]
    fn slide(&self, packing: &P, items: &mut [P::Item], mut visit: impl FnMut(P::Item)) {
        let Some(earlier_tiles) = self.tiles.checked_sub(1) else {
            return items.iter().copied().for_each(visit);
        };
        let mut at = self.at;
        for _ in 0..earlier_tiles {
            for item in &mut *items {
                *item = packing.child(*item, at, self.way);
            }
            at.blank = at.blank.wrapping_add_signed(self.stride);
        }
        for &item in &*items {
            visit(packing.child(item, at, self.way));
        }
    }
}
