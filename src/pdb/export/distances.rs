//! The whole distances of every entry, from a table that has one bit of each.
//!
//! A move leads from all the orders of one class to all those of another, and the stored bits say
//! which distances it raises. So only the goal's class needs walks downhill. The others follow
//! along a tree of moves, at one look-up an entry.

use super::placements::{Placement, Placements};
use crate::{
    control::Control,
    error::Result,
    pdb::{
        descent::Descent,
        one_bit::{bit_of, next_distance},
        projection::Projection,
        table::Table,
    },
    puzzle::Position,
    rank::{Class, Rotation, members},
};
use rayon::prelude::*;
use std::ops::Range;

/// The distance of an entry that cannot reach the goal.
pub(super) const UNREACHABLE: u8 = u8::MAX;

/// Takes a class's occupied cells, and its distances by order.
pub(super) type OnClass<'a> = &'a (dyn Fn(u32, &[u8]) + Sync);

struct ClassNode {
    class: Class,
    /// The class's number.
    number: u32,
    /// The rotation of the move from its parent.
    rotation: Option<Rotation>,
    children: Range<u32>,
}

/// Every class once, by breadth from the goal's.
pub(super) struct ClassTree<'a> {
    table: &'a Table,
    nodes: Vec<ClassNode>,
    /// The root's distance for each order.
    root_distances: Vec<u8>,
}

impl<'a> ClassTree<'a> {
    /// Its memory, with the distances of the classes on each thread's path through it.
    pub fn bytes(table: &Table, threads: usize) -> u64 {
        let nodes = table.classes().count() * (size_of::<ClassNode>() + size_of::<bool>());
        let paths = threads * table.most_moves() * table.orders().count();
        (nodes + paths) as u64
    }

    pub fn of(table: &'a Table) -> Result<Self> {
        let classes = table.classes();
        let pattern = table.pattern();
        let mut nodes = Vec::with_capacity(classes.count());
        let mut is_known = vec![false; classes.count()];
        let mut grow = |nodes: &mut Vec<ClassNode>, cells, blank, rotation| {
            let number = classes.number(cells, blank);
            if !std::mem::replace(&mut is_known[number], true) {
                let region = classes.masks.region(cells, blank);
                nodes.push(ClassNode {
                    class: Class { cells, region },
                    number: number as u32,
                    rotation,
                    children: 0..0,
                });
            }
        };
        grow(&mut nodes, pattern.cells, pattern.blank, None);
        let mut parent = 0;
        while parent < nodes.len() {
            let first_child = nodes.len() as u32;
            classes.masks.edges(nodes[parent].class, |edge| {
                grow(&mut nodes, edge.cells, edge.blank, Some(edge.rotation));
            });
            nodes[parent].children = first_child..nodes.len() as u32;
            parent += 1;
        }
        Ok(ClassTree {
            table,
            nodes,
            root_distances: root_distances(table)?,
        })
    }

    /// Shows every class to `on_class`, on the current rayon pool.
    pub fn spread(&self, control: &Control, on_class: OnClass) -> Result<()> {
        self.spread_from(&self.nodes[0], &self.root_distances, control, on_class)
    }

    fn spread_from(
        &self,
        node: &ClassNode,
        distances: &[u8],
        control: &Control,
        on_class: OnClass,
    ) -> Result<()> {
        control.check()?;
        on_class(node.class.cells, distances);
        node.children.clone().into_par_iter().try_for_each(|child| {
            let child = &self.nodes[child as usize];
            self.spread_from(child, &self.follow(distances, child), control, on_class)
        })
    }

    /// The distances of `child`, from those of its parent.
    fn follow(&self, distances: &[u8], child: &ClassNode) -> Vec<u8> {
        let orders = self.table.orders();
        let rotation = child.rotation.expect("only the root has no parent");
        let payload = self.table.payload();
        let first = child.number as usize * orders.count();
        let mut followed = vec![UNREACHABLE; distances.len()];
        for (order, &distance) in distances.iter().enumerate() {
            if distance != UNREACHABLE {
                let order = orders.rotated(order as u32, rotation) as usize;
                let stored = bit_of(payload, first + order);
                followed[order] = next_distance(distance.into(), stored) as u8;
            }
        }
        followed
    }
}

/// The distances of the goal's class, by order.
fn root_distances(table: &Table) -> Result<Vec<u8>> {
    let pattern = table.pattern();
    let size = pattern.size();
    let homes: Vec<u32> = members(pattern.cells).collect();
    let projection = Projection::direct(pattern);
    // Two other tiles look alike, and exchanging them would mend any parity.
    let other_tiles = size.cells() - pattern.tiles() - 1;
    let distance_of = |&(places, _): &(Placement, u32)| {
        let mut tiles: Vec<u16> = (0..size.cells() as u16).collect();
        for (&home, &place) in homes.iter().zip(&places) {
            tiles[homes[usize::from(place)] as usize] = home as u16;
        }
        let position = Position::from_tiles(size, tiles, pattern.blank as usize);
        if other_tiles >= 2 || position.is_solvable() {
            return Descent::distance(table, &projection, &position);
        }
        Ok(UNREACHABLE)
    };
    let mut arrangements = Placements::arrangements(pattern);
    arrangements.par_sort_unstable_by_key(|&(_, order)| order);
    arrangements.par_iter().map(distance_of).collect()
}
