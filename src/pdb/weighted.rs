//! The additive tables of tiles that have costs: which to have, and making one.
//!
//! An entry is a whole cost, in two bytes. Dijkstra's algorithm would take the entries one at a time.
//! Instead, each class takes the least over its moves for all its orders at once, until nothing changes
//! (Bellman, 1958). The two colours take turns, so a round reads one half and writes the other.

use super::{
    builder::{BuildNeeds, over_memory},
    header::{self, CHUNK, DISTANCES, Header},
    pattern::{MAX_WEIGHTED_TILES, Pattern, Weights},
    projection::Placed,
    table::Table,
};
use crate::{
    control::Control,
    error::{Error, Result},
    machine::Kernel,
    puzzle::{Size, greatest_common_divisor},
    rank::{Class, Classes, Orders, Rotation, members},
    store::{BitArray, checksum},
};
use rayon::prelude::*;
use std::sync::OnceLock;

/// The greatest weight. A pattern's moves then cost less than two bytes can hold.
const MAX_WEIGHT: u64 = 500;
/// The entry of a state that cannot reach the goal.
const UNREACHED: u16 = u16::MAX;
/// The most entries of a default table. It takes a fraction of a second to make.
const MAX_DEFAULT_ENTRIES: usize = 20_000_000;

/// The groups of tiles, as sets of homes, of each default view. The costliest tiles matter most, so
/// one view takes the tiles in that order. The other cuts across it, by columns.
pub(crate) fn groups_for_costs(size: Size, home: usize, costs: &[u64]) -> [Vec<u32>; 2] {
    let entries = |tiles: usize| Classes::of(size, tiles).count() * (1..=tiles).product::<usize>();
    // A table has more than twice the entries of one that has a tile less.
    let is_last = |&tiles: &usize| entries(tiles) * (size.cells() - tiles) > MAX_DEFAULT_ENTRIES;
    let most = MAX_WEIGHTED_TILES.min(size.cells() - 1);
    let group_size = (1..most).find(is_last).unwrap_or(most);
    let groups = |tiles: &[usize]| {
        let set = |group: &[usize]| group.iter().map(|&tile| 1 << tile).sum();
        tiles.chunks(group_size).map(set).collect()
    };
    let mut tiles: Vec<usize> = (0..size.cells()).filter(|&cell| cell != home).collect();
    tiles.sort_by_key(|&tile| std::cmp::Reverse(costs[tile]));
    let by_cost = groups(&tiles);
    let (costliest_row, costliest_column) = size.locate(tiles[0]);
    let across = |&tile: &usize| {
        let (row, column) = size.locate(tile);
        let strip = column.abs_diff(costliest_column) / 2;
        (strip, row.abs_diff(costliest_row))
    };
    tiles.sort_by_key(across);
    [by_cost, groups(&tiles)]
}

/// The table for the tiles whose homes are `cells`, and the cost that its entry of 1 stands for.
/// Weights that would be too large are scaled and rounded down, so the table stays a lower bound.
pub(crate) fn weighted(
    size: Size,
    cells: u32,
    home: usize,
    costs: &[u64],
) -> Result<(Placed, u64)> {
    if cells.count_ones() as usize > MAX_WEIGHTED_TILES {
        let fault = format!("with tile costs, a pattern has at most {MAX_WEIGHTED_TILES} tiles");
        return Err(Error::input(fault));
    }
    let mut placed = Placed::canonical(size, cells, home);
    let mut tiles: Vec<usize> = members(cells).map(|tile| tile as usize).collect();
    tiles.sort_by_key(|&tile| placed.symmetry.cell(size, tile));
    let own_costs = || tiles.iter().map(|&tile| costs[tile]);
    let divisor = own_costs().fold(0, greatest_common_divisor);
    let greatest = own_costs().fold(0, u64::max);
    let scale = match greatest / divisor {
        ..=MAX_WEIGHT => divisor,
        _ => greatest.div_ceil(MAX_WEIGHT),
    };
    let mut weights = Weights::default();
    for (weight, cost) in weights.iter_mut().zip(own_costs()) {
        *weight = (cost / scale) as u16;
    }
    let pattern = placed.pattern.with_weights(weights);
    placed.pattern = pattern.expect("no tile costs so much less than another");
    Ok((placed, scale))
}

/// Makes the table of a pattern that has these `weights`. Runs on the current rayon pool.
pub(super) fn build(
    pattern: Pattern,
    weights: Weights,
    memory: u64,
    control: &Control,
) -> Result<Table> {
    let needed = BuildNeeds::of(pattern).in_memory();
    if needed > memory {
        return Err(over_memory(pattern, needed, memory));
    }
    let relaxation = Relaxation::new(pattern, weights);
    let mut payload = BitArray::zeroed(header::payload_bytes(pattern))?;
    let entries: &mut [u16] = payload.words_mut();
    entries
        .par_chunks_mut(CHUNK)
        .for_each(|chunk| chunk.fill(UNREACHED));
    entries[pattern.goal_class() * pattern.orders().count()] = 0;
    let mut changed = vec![false; relaxation.list.len()];
    changed[pattern.goal_class()] = true;
    for moves in 1.. {
        if !relaxation.round(pattern.colour_at(moves), entries, &mut changed, control)? {
            break;
        }
    }
    let header = Header {
        pattern,
        histogram: histogram(entries, pattern.histogram_step()),
        checksums: payload.words().par_chunks(CHUNK).map(checksum).collect(),
    };
    Ok(Table::owning(header, payload))
}

/// The entries in each `step` of cost. The last number that there is room for takes all the rest.
fn histogram(entries: &[u16], step: usize) -> Vec<u64> {
    let mut by_cost = vec![0; usize::from(UNREACHED) + 1];
    entries
        .iter()
        .for_each(|&cost| by_cost[usize::from(cost)] += 1);
    by_cost.pop();
    let mut histogram = vec![0; DISTANCES];
    for (cost, count) in by_cost.into_iter().enumerate() {
        histogram[(cost / step).min(DISTANCES - 1)] += count;
    }
    histogram
        .into_iter()
        .take_while(|&count| count > 0)
        .collect()
}

struct Relaxation {
    classes: &'static Classes,
    orders: &'static Orders,
    /// Every class, by its number.
    list: Vec<Class>,
    /// For each place and each order, the weight of the tile there.
    weights_at: Vec<Vec<u16>>,
    /// For each rotation and each order, the order that it becomes.
    rotated: [[OnceLock<Vec<u16>>; MAX_WEIGHTED_TILES]; MAX_WEIGHTED_TILES],
}

impl Relaxation {
    fn new(pattern: Pattern, weights: Weights) -> Relaxation {
        let orders = pattern.orders();
        let mut weights_at = vec![Vec::new(); pattern.tiles()];
        for order in 0..orders.count() {
            for (at_place, tile) in weights_at.iter_mut().zip(orders.unrank(order)) {
                at_place.push(weights[usize::from(tile)]);
            }
        }
        Relaxation {
            classes: pattern.classes(),
            orders,
            list: pattern.classes().list(),
            weights_at,
            rotated: Default::default(),
        }
    }

    /// Lowers the entries of one `colour` by way of the classes that `changed` in the last round, and
    /// says whether any was lowered.
    fn round(
        &self,
        colour: usize,
        entries: &mut [u16],
        changed: &mut [bool],
        control: &Control,
    ) -> Result<bool> {
        let orders = self.orders.count();
        let targets = self.classes.of_colour(colour);
        let first_odd = self.classes.of_colour(1).start;
        let (even, odd) = entries.split_at_mut(first_odd * orders);
        let (own, others) = if colour == 0 {
            (even, odd)
        } else {
            (odd, even)
        };
        let first_other = self.classes.of_colour(1 - colour).start;
        let source = |class: usize| {
            changed[class].then(|| &others[(class - first_other) * orders..][..orders])
        };
        let relax = |(class, block): (usize, &mut [u16])| {
            control.check()?;
            Ok(Kernel::best().run(
                #[inline(always)]
                || self.relax(class, block, source),
            ))
        };
        let blocks = targets
            .clone()
            .into_par_iter()
            .zip(own.par_chunks_mut(orders));
        let lowered: Vec<bool> = blocks.map(relax).collect::<Result<_>>()?;
        changed[targets].copy_from_slice(&lowered);
        Ok(lowered.contains(&true))
    }

    /// Lowers the `block` of a `class` by each move to a class that `source` gives the block of.
    #[inline(always)]
    fn relax<'s>(
        &self,
        class: usize,
        block: &mut [u16],
        source: impl Fn(usize) -> Option<&'s [u16]>,
    ) -> bool {
        let mut differences = 0;
        let mut gathered = Vec::new();
        self.classes.masks.edges(
            self.list[class],
            #[inline(always)]
            |edge| {
                let Some(mut onward) = source(self.classes.number(edge.cells, edge.blank)) else {
                    return;
                };
                if !edge.rotation.keeps_order() {
                    let rotated = self.rotated(edge.rotation).iter();
                    gathered.clear();
                    gathered.extend(rotated.map(|&order| onward[usize::from(order)]));
                    onward = &gathered;
                }
                let (place, _) = edge.rotation.places();
                for ((own, onward), weight) in
                    block.iter_mut().zip(onward).zip(&self.weights_at[place])
                {
                    let least = onward.saturating_add(*weight).min(*own);
                    differences |= least ^ *own;
                    *own = least;
                }
            },
        );
        differences != 0
    }

    #[inline(always)]
    fn rotated(&self, rotation: Rotation) -> &[u16] {
        let (from, to) = rotation.places();
        self.rotated[from][to].get_or_init(|| {
            let orders = 0..self.orders.count() as u32;
            orders
                .map(|order| self.orders.rotated(order, rotation) as u16)
                .collect()
        })
    }
}
