//! A* (Hart, Nilsson and Raphael, 1968), in a few bytes a node whatever the board's size.
//!
//! A node holds no board, only its parent and its move. One working board walks the tree from node to node.

use super::{Found, Weight};
use crate::{
    control::{Budget, Stop},
    error::Result,
    heuristic::{Estimator, Slide},
    puzzle::placement_hash,
    puzzle::{Move, Position},
};
use hashbrown::HashTable;
use std::collections::BTreeMap;

const POLL_NODES: u64 = 1024;

struct Node<S> {
    parent: u32,
    hash: u32,
    /// `moves << 3 | superseded << 2 | last move`. A node is superseded when a shorter path to its board turns up.
    packed: u32,
    estimate: S,
}

const SUPERSEDED: u32 = 4;

impl<S> Node<S> {
    fn moves(&self) -> u32 {
        self.packed >> 3
    }

    fn way(&self) -> Move {
        Move::from_bits(self.packed as usize)
    }
}

/// The table wants its hash in the high bits too.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The moves from one node's board to another's, by way of their last common ancestor.
fn route<S>(
    nodes: &[Node<S>],
    mut from: u32,
    mut to: u32,
    route: &mut Vec<Move>,
    down: &mut Vec<Move>,
) {
    route.clear();
    while from != to {
        let (one, other) = (&nodes[from as usize], &nodes[to as usize]);
        if one.moves() > other.moves() {
            route.push(one.way().opposite());
            from = one.parent;
        } else {
            down.push(other.way());
            to = other.parent;
        }
    }
    route.extend(down.drain(..).rev());
}

/// Whether `moves` lead from `position` back to it. Leaves it as it was.
fn is_round_trip(position: &mut Position, moves: &[Move], touched: &mut Vec<(usize, u16)>) -> bool {
    touched.clear();
    let mut cell = position.blank;
    for &way in moves {
        cell = position.size.beside(cell, way);
        touched.push((cell, position.tiles[cell]));
    }
    if cell != position.blank {
        return false;
    }
    moves.iter().for_each(|&way| _ = position.slide(way));
    let same = touched
        .iter()
        .all(|&(cell, tile)| position.tiles[cell] == tile);
    if !same {
        moves
            .iter()
            .rev()
            .for_each(|way| _ = position.slide(way.opposite()));
    }
    same
}

pub(crate) fn search<E: Estimator>(
    start: &Position,
    estimator: &E,
    weight: Weight,
    budget: &Budget,
) -> Result<Found> {
    let estimate = estimator.start(start)?;
    let mut found = Found::starting_at(E::value(estimate) as usize);
    let mut nodes = vec![Node {
        parent: 0,
        hash: 0,
        packed: 0,
        estimate,
    }];
    let mut seen = HashTable::<u32>::new();
    seen.insert_unique(widen(0), 0, |_| 0);
    // By cost, then by estimate, then last in first out.
    let mut open = BTreeMap::from([(
        (weight.cost(0, E::value(estimate)), E::value(estimate)),
        vec![0u32],
    )]);
    let (mut position, mut current) = (start.clone(), 0);
    let (mut moves, mut down, mut touched) = (Vec::new(), Vec::new(), Vec::new());
    let (mut generated, mut expanded, mut allowed) = (0, 0, 0);
    while let Some(mut best) = open.first_entry() {
        let ((cost, left), Some(index)) = (*best.key(), best.get_mut().pop()) else {
            best.remove();
            continue;
        };
        let Node {
            hash,
            packed,
            estimate,
            ..
        } = nodes[index as usize];
        if packed & SUPERSEDED != 0 {
            continue;
        }
        found.lower_bound = found.lower_bound.max(weight.length_bound(cost));
        if left == 0 {
            route(&nodes, 0, index, &mut moves, &mut down);
            found.solutions.push(moves);
            break;
        }
        if generated >= allowed {
            budget.count(
                std::mem::take(&mut generated),
                std::mem::take(&mut expanded),
            );
            found.stop = budget
                .poll(found.lower_bound, None)
                .and_then(|()| make_room(&mut nodes, &mut seen, budget))
                .err();
            if found.stop.is_some() {
                break;
            }
            allowed = POLL_NODES.min(budget.nodes_left());
        }
        route(
            &nodes,
            std::mem::replace(&mut current, index),
            index,
            &mut moves,
            &mut down,
        );
        moves.iter().for_each(|&way| _ = position.slide(way));
        expanded += 1;
        let (blank, depth, back) = (
            position.blank,
            (packed >> 3) + 1,
            nodes[index as usize].way().opposite(),
        );
        for (way, _) in position
            .size
            .neighbours(blank)
            .filter(|&(way, _)| index == 0 || way != back)
        {
            generated += 1;
            position.slide(way);
            let slide = Slide::into(&position, blank);
            let hash = hash
                ^ ((placement_hash(slide.tile, slide.from) ^ placement_hash(slide.tile, slide.to))
                    >> 32) as u32;
            // An equal hash is only a hint: the boards are compared by walking from one to the other.
            let known = seen.find_mut(widen(hash), |&other| {
                nodes[other as usize].hash == hash && {
                    route(&nodes, index, other, &mut moves, &mut down);
                    moves.insert(0, way.opposite());
                    is_round_trip(&mut position, &moves, &mut touched)
                }
            });
            let child = nodes.len() as u32;
            let is_better = match known {
                Some(other) if nodes[*other as usize].moves() <= depth => false,
                Some(other) => {
                    nodes[std::mem::replace(other, child) as usize].packed |= SUPERSEDED;
                    true
                }
                None => {
                    seen.insert_unique(widen(hash), child, |&other| {
                        widen(nodes[other as usize].hash)
                    });
                    true
                }
            };
            if is_better {
                let estimate = estimator.after(estimate, &position, slide);
                nodes.push(Node {
                    parent: index,
                    hash,
                    packed: depth << 3 | way as u32,
                    estimate,
                });
                open.entry((weight.cost(depth, E::value(estimate)), E::value(estimate)))
                    .or_default()
                    .push(child);
            }
            position.slide(way.opposite());
        }
    }
    budget.count(generated, expanded);
    Ok(found)
}

/// Reserves what the nodes up to the next poll need, unless that passes the memory limit.
fn make_room<S>(
    nodes: &mut Vec<Node<S>>,
    seen: &mut HashTable<u32>,
    budget: &Budget,
) -> Result<(), Stop> {
    let more = POLL_NODES as usize + 4;
    let growing = seen.len() + more > seen.capacity();
    let bytes = (nodes.len() + more) * (size_of::<Node<S>>() + 4)
        + seen.allocation_size() * if growing { 3 } else { 1 };
    let fits = bytes as u64 <= budget.memory()
        && nodes.len() + more < u32::MAX as usize
        && nodes.try_reserve(more).is_ok();
    if fits
        && seen
            .try_reserve(more, |&node| widen(nodes[node as usize].hash))
            .is_ok()
    {
        Ok(())
    } else {
        Err(Stop::Memory)
    }
}
