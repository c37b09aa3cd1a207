//! The children of a batch of nodes, as one look-up after another thins them out.

use super::axis_tree::{AxisTree, LOOKUPS, TableLookup, TrackNode};
use crate::{
    machine::{Kernel, prefetch},
    pdb::{bit_of, next_distance},
    rank::{Axis, Track},
};

/// A child that no look-up has pruned so far.
#[derive(Clone, Copy)]
struct Survivor {
    child: u32,
    /// The table entry that is being fetched.
    entry: u32,
}

#[derive(Default)]
pub(super) struct Children {
    /// A child has its parent's tiles and distance for each look-up that it has not been through.
    children: Vec<TrackNode>,
    survivors: Vec<Survivor>,
}

impl Children {
    /// Lists the children of the `parents` from `first` on, which have some `height`, and prunes
    /// those that are over the bound. It returns how many it has generated.
    pub fn list(
        &mut self,
        tree: &AxisTree,
        parents: &[TrackNode],
        first: usize,
        height: usize,
    ) -> u64 {
        let axis = Axis::at(height);
        let line_cells = tree.lookups[0].table.track_index().axis_index(axis).length;
        self.generate(parents, first, line_cells);
        Kernel::best().run(
            #[inline(always)]
            || {
                for (index, lookup) in tree.lookups.iter().enumerate() {
                    self.request(index, lookup, axis);
                    self.filter(index, lookup, height - 1);
                }
            },
        );
        self.children.len() as u64
    }

    /// Takes every track that crosses one of a `level`'s from `first` on, but for the one that it
    /// was entered from.
    #[inline(always)]
    fn generate(&mut self, level: &[TrackNode], first: usize, line_cells: usize) {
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

    pub fn survivors(&self) -> impl Iterator<Item = TrackNode> {
        let survivors = self.survivors.iter();
        survivors.map(|survivor| self.children[survivor.child as usize])
    }

    /// Makes each survivor's move as the look-up at `index` sees it, and starts to fetch its entry.
    /// `axis` is the parents' axis.
    #[inline(always)]
    fn request(&mut self, index: usize, lookup: &TableLookup, axis: Axis) {
        let track_index = lookup.table.track_index();
        let payload = lookup.table.payload();
        let axis_index = track_index.axis_index(axis);
        // The mirror reverses the cells of a row, and the order of the columns.
        let reversing = |mirrored_axis, count: usize| {
            let is_reversed = lookup.is_mirrored && axis == mirrored_axis;
            move |cell: u8| {
                if is_reversed {
                    count - 1 - usize::from(cell)
                } else {
                    cell.into()
                }
            }
        };
        let line_of = reversing(Axis::Column, axis_index.lines);
        let cell_of = reversing(Axis::Row, axis_index.length);
        for survivor in &mut self.survivors {
            let child = &mut self.children[survivor.child as usize];
            let parent = Track {
                line: line_of(child.entered_at),
                labelling: child.labellings[index % LOOKUPS],
            };
            let track = axis_index.crossings(parent).at(cell_of(child.line));
            child.labellings[index % LOOKUPS] = track.labelling;
            let entry = track_index.number(axis.other(), track);
            prefetch(payload, entry / u8::BITS as usize);
            survivor.entry = entry as u32;
        }
    }

    /// Reads those entries, and keeps the survivors that are within so many `crossings`.
    #[inline(always)]
    fn filter(&mut self, index: usize, lookup: &TableLookup, crossings: usize) {
        let payload = lookup.table.payload();
        // Which are kept cannot be predicted, so this has no branch.
        let mut kept = 0;
        for at in 0..self.survivors.len() {
            let survivor = self.survivors[at];
            let distance = &mut self.children[survivor.child as usize].distances[index % LOOKUPS];
            let next = next_distance((*distance).into(), bit_of(payload, survivor.entry as usize));
            *distance = next as u8;
            self.survivors[kept] = survivor;
            kept += usize::from(usize::from(next) <= crossings);
        }
        self.survivors.truncate(kept);
    }
}
