//! The distances of a run of placements.
//!
//! They come a class at a time, and leave in the order of the placements. Those that share their
//! occupied cells are kept together, so each such group is written and read from end to end.

use super::{
    distances::UNREACHABLE,
    placements::{Placement, Placements},
};
use crate::{
    error::Result,
    machine::{into_inner, lock},
    pdb::table::Table,
    rank::{Classes, members},
};
use std::{ops::Range, sync::Mutex};

/// The allocator's overhead for each group, besides its bytes.
const ALLOCATION_OVERHEAD: usize = 16;

/// The window's placements on one set of cells.
struct CellGroup {
    /// The index of the first placement, among the arrangements.
    first: usize,
    distances: Mutex<Vec<u8>>,
}

pub(super) struct Window {
    classes: &'static Classes,
    placements: Placements,
    blocks: Range<usize>,
    /// The order of each arrangement.
    orders: Vec<u32>,
    /// A group for each set of cells, by its index.
    groups: Vec<CellGroup>,
}

impl Window {
    /// The window's memory besides a byte for each placement.
    pub fn overhead(table: &Table) -> u64 {
        let groups = table.classes().cell_sets().count();
        let arrangements = table.orders().count() * size_of::<(Placement, u32, u32)>();
        (groups * (size_of::<CellGroup>() + ALLOCATION_OVERHEAD) + arrangements) as u64
    }

    pub fn new(table: &Table, placements: &Placements, blocks: Range<usize>) -> Window {
        let arrangements = Placements::arrangements(table.pattern());
        let lowest = placements.first_of_block(blocks.start);
        let beyond = placements.first_of_block(blocks.end);
        let group = |cells: u32| {
            let cells: Vec<u32> = members(cells).collect();
            let before = |bound: Placement| {
                arrangements.partition_point(|(places, _)| {
                    let placed = places.iter().map(|&place| cells[usize::from(place)] as u8);
                    placed
                        .take(cells.len())
                        .lt(bound.into_iter().take(cells.len()))
                })
            };
            let first = before(lowest);
            let end = before(beyond);
            CellGroup {
                first,
                distances: Mutex::new(vec![UNREACHABLE; end - first]),
            }
        };
        Window {
            classes: table.classes(),
            placements: *placements,
            groups: table.classes().cell_sets().map(group).collect(),
            orders: arrangements.iter().map(|&(_, order)| order).collect(),
            blocks,
        }
    }

    /// Takes the `distances` of a class on these `cells`, by order, where they are the least yet.
    pub fn lower(&self, cells: u32, distances: &[u8]) {
        let group = &self.groups[self.classes.index_of(cells)];
        let orders = &self.orders[group.first..];
        for (least, &order) in lock(&group.distances).iter_mut().zip(orders) {
            *least = distances[order as usize].min(*least);
        }
    }

    /// Gives the distances of each block in turn.
    pub fn drain(self, mut on_block: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let unravel = |group: CellGroup| into_inner(group.distances).into_iter();
        let mut groups: Vec<_> = self.groups.into_iter().map(unravel).collect();
        let mut distances = Vec::with_capacity(self.placements.block_length());
        for block in self.blocks {
            distances.clear();
            self.placements.for_each_of_block(block, &mut |cells| {
                let next = groups[self.classes.index_of(cells)].next();
                distances.push(next.expect("a group has each of its placements"));
            });
            on_block(&distances)?;
        }
        Ok(())
    }
}
