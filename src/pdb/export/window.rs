//! The distances of a run of placements.
//!
//! They come a class at a time, and leave in the order of the placements. Those that share their
//! occupied cells are kept together, so each such **strand** is written and read from end to end.

use super::{
    placements::{Placement, Placements},
    spread::UNREACHABLE,
};
use crate::{
    error::Result,
    machine::{into_inner, lock},
    pdb::table::Table,
    rank::{Classes, members},
};
use std::{ops::Range, sync::Mutex};

/// What the allocator takes for each strand, besides its bytes.
const ALLOCATION_OVERHEAD: usize = 16;

/// The window's placements on one set of cells.
struct Strand {
    /// That of the first one, among the arrangements.
    first: usize,
    distances: Mutex<Vec<u8>>,
}

pub(super) struct Window {
    classes: &'static Classes,
    placements: Placements,
    blocks: Range<usize>,
    /// The order of each arrangement.
    orders: Vec<u16>,
    /// By the index of the cells.
    strands: Vec<Strand>,
}

impl Window {
    /// Its memory besides a byte for each placement.
    pub fn overhead(table: &Table) -> u64 {
        let strands = table.classes().cell_sets().count();
        (strands * (size_of::<Strand>() + ALLOCATION_OVERHEAD)) as u64
    }

    pub fn new(table: &Table, placements: &Placements, blocks: Range<usize>) -> Window {
        let arrangements = Placements::arrangements(table.pattern());
        let lowest = placements.first_of_block(blocks.start);
        let beyond = placements.first_of_block(blocks.end);
        let strand = |cells: u32| {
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
            Strand {
                first,
                distances: Mutex::new(vec![UNREACHABLE; end - first]),
            }
        };
        Window {
            classes: table.classes(),
            placements: *placements,
            strands: table.classes().cell_sets().map(strand).collect(),
            orders: arrangements.iter().map(|&(_, order)| order).collect(),
            blocks,
        }
    }

    /// Takes the `distances` of a class on these `cells`, by order, where they are the least yet.
    pub fn lower(&self, cells: u32, distances: &[u8]) {
        let strand = &self.strands[self.classes.index_of(cells)];
        let orders = &self.orders[strand.first..];
        for (least, &order) in lock(&strand.distances).iter_mut().zip(orders) {
            *least = distances[usize::from(order)].min(*least);
        }
    }

    /// Gives the distances of each block in turn.
    pub fn drain(self, mut on_block: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let unravel = |strand: Strand| into_inner(strand.distances).into_iter();
        let mut strands: Vec<_> = self.strands.into_iter().map(unravel).collect();
        let mut distances = Vec::with_capacity(self.placements.block_length());
        for block in self.blocks {
            distances.clear();
            self.placements.for_each_of_block(block, &mut |cells| {
                let next = strands[self.classes.index_of(cells)].next();
                distances.push(next.expect("a strand has each of its placements"));
            });
            on_block(&distances)?;
        }
        Ok(())
    }
}
