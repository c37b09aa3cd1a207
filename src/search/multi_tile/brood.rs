//! The children of a batch of nodes, as one gauge after another thins them out.

use super::approach::{GAUGES, Gauge, TrackNode};
use crate::{
    machine::prefetch,
    pdb::{bit_of, next_distance},
    rank::{Axis, Track},
};

/// A child that every gauge so far has let through.
#[derive(Clone, Copy)]
struct Survivor {
    child: u32,
    /// The entry that has been asked for.
    entry: u32,
}

#[derive(Default)]
pub(super) struct Brood {
    /// Until a gauge has looked at one, it has its parent's hand and distance for that gauge.
    children: Vec<TrackNode>,
    survivors: Vec<Survivor>,
}

impl Brood {
    /// Takes every track that crosses one of a `level`'s from `first` on, but for the one that it
    /// was entered from.
    #[inline(always)]
    pub fn restart(&mut self, level: &[TrackNode], first: usize, line_cells: usize) {
        self.children.clear();
        for (index, parent) in level.iter().enumerate().skip(first) {
            let child = |choice: u8| TrackNode {
                line: choice + u8::from(choice >= parent.entered_at),
                entered_at: parent.line,
                parent: index as u32,
                ..*parent
            };
            self.children.extend((0..line_cells as u8 - 1).map(child));
        }
        let all = 0..self.children.len() as u32;
        self.survivors.clear();
        self.survivors
            .extend(all.map(|child| Survivor { child, entry: 0 }));
    }

    pub fn len(&self) -> usize {
        self.survivors.len()
    }

    pub fn survivors(&self) -> impl Iterator<Item = TrackNode> {
        let survivors = self.survivors.iter();
        survivors.map(|survivor| self.children[survivor.child as usize])
    }

    /// Makes each survivor's move as the gauge at `index` sees it, and starts to fetch its entry.
    /// `axis` is that of the parents.
    #[inline(always)]
    pub fn ask(&mut self, index: usize, gauge: &Gauge, axis: Axis) {
        let network = gauge.table.network();
        let payload = gauge.table.payload();
        let railway = network.railway(axis);
        // The mirror reverses the cells of a row, and the order of the columns.
        let reversing = |mirrored_axis, count: usize| {
            let is_reversed = gauge.is_mirrored && axis == mirrored_axis;
            move |cell: u8| {
                if is_reversed {
                    count - 1 - usize::from(cell)
                } else {
                    cell.into()
                }
            }
        };
        let line_of = reversing(Axis::Column, railway.lines);
        let cell_of = reversing(Axis::Row, railway.length);
        for survivor in &mut self.survivors {
            let child = &mut self.children[survivor.child as usize];
            let parent = Track {
                line: line_of(child.entered_at),
                hand: child.hands[index % GAUGES],
            };
            let track = railway.crossings(parent).at(cell_of(child.line));
            child.hands[index % GAUGES] = track.hand;
            let entry = network.number(axis.other(), track);
            prefetch(payload, entry / u8::BITS as usize);
            survivor.entry = entry as u32;
        }
    }

    /// Reads those entries, and keeps the survivors that are within so many `crossings`.
    #[inline(always)]
    pub fn sift(&mut self, index: usize, gauge: &Gauge, crossings: usize) {
        let payload = gauge.table.payload();
        // Which are kept cannot be predicted, so this has no branch.
        let mut kept = 0;
        for at in 0..self.survivors.len() {
            let survivor = self.survivors[at];
            let distance = &mut self.children[survivor.child as usize].distances[index % GAUGES];
            let next = next_distance((*distance).into(), bit_of(payload, survivor.entry as usize));
            *distance = next as u8;
            self.survivors[kept] = survivor;
            kept += usize::from(usize::from(next) <= crossings);
        }
        self.survivors.truncate(kept);
    }
}
