//! Gives every view's estimate for some nodes of a tree.
//!
//! Hundreds of views share a few hundred parts, and sorted paths share their beginnings. So each
//! part is followed once along each new move.

use crate::{
    error::Result,
    heuristic::{Part, PartState, PendingState, View},
    machine::Kernel,
    puzzle::{Move, Position},
    rank::{MAX_CELLS, members},
};
use std::collections::BTreeMap;

pub(super) struct PatternScores<'a> {
    root: Position,
    /// The parts of all views, each once.
    parts: Vec<&'a Part>,
    root_states: Vec<PartState>,
    /// The numbers of each view's parts.
    parts_by_view: Vec<Vec<usize>>,
    /// The numbers of the parts that have each tile.
    parts_by_tile: [Vec<usize>; MAX_CELLS],
}

impl<'a> PatternScores<'a> {
    pub fn new(root: &Position, views: &'a [View]) -> Result<Self> {
        let mut parts = Vec::new();
        let mut numbers = BTreeMap::new();
        let mut number_of = |part: &'a Part| {
            *numbers.entry(part.homes).or_insert_with(|| {
                parts.push(part);
                parts.len() - 1
            })
        };
        let parts_of = |view: &'a View| view.parts.iter().map(&mut number_of).collect();
        let parts_by_view = views.iter().map(parts_of).collect();

        let mut parts_by_tile = <[Vec<usize>; MAX_CELLS]>::default();
        for (number, part) in parts.iter().enumerate() {
            for tile in members(part.homes) {
                parts_by_tile[tile as usize].push(number);
            }
        }
        Ok(PatternScores {
            root: root.clone(),
            root_states: Part::states(parts.iter().copied(), root)?,
            parts,
            parts_by_view,
            parts_by_tile,
        })
    }

    /// For each view, its estimates at the ends of `paths`, which are best sorted.
    pub fn estimates(&self, paths: &[Vec<Move>]) -> Vec<Vec<u8>> {
        let distances = Kernel::best().run(
            #[inline(always)]
            || self.distances(paths),
        );
        let of_view = |parts: &Vec<usize>| {
            let mut sums = vec![0u8; paths.len()];
            for &part in parts {
                for (sum, &distance) in sums.iter_mut().zip(&distances[part]) {
                    *sum = sum.saturating_add(distance);
                }
            }
            sums
        };
        self.parts_by_view.iter().map(of_view).collect()
    }

    /// For each part, its distances at the ends of `paths`.
    #[inline(always)]
    fn distances(&self, paths: &[Vec<Move>]) -> Vec<Vec<u8>> {
        let count = self.parts.len();
        let mut distances = vec![Vec::new(); count];
        let mut position = self.root.clone();
        let mut walked: &[Move] = &[];
        // The states of all the parts, after each move of that path.
        let mut history = self.root_states.clone();
        let mut pending = Vec::new();
        for path in paths {
            let pairs = path.iter().zip(walked);
            let shared = pairs.take_while(|(new, old)| new == old).count();
            for way in walked[shared..].iter().rev() {
                position.slide(way.opposite());
            }
            history.truncate((shared + 1) * count);
            for &way in &path[shared..] {
                let slide = position.slide(way);
                let end = history.len();
                history.extend_from_within(end - count..);
                let states = &mut history[end..];
                let movers = &self.parts_by_tile[slide.tile];
                // Nearly every look-up misses the cache, so all are started before any is awaited.
                for &part in movers {
                    let moved = self.parts[part].start_slide(states[part], slide.from, slide.to);
                    pending.push(moved);
                }
                pending.iter().for_each(PendingState::prefetch);
                for (&part, moved) in movers.iter().zip(pending.drain(..)) {
                    states[part] = moved.finish();
                }
            }
            walked = path;
            for (own, state) in distances.iter_mut().zip(&history[path.len() * count..]) {
                own.push(state.distance as u8);
            }
        }
        distances
    }
}
