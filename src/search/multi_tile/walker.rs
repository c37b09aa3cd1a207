//! Searches the subtree of one node.
//!
//! It goes depth first, but with hundreds of nodes to a level, so that their misses of the cache
//! overlap. A level stays as it is while those below it are searched, so a node needs no path but
//! its parent's index.

use super::{
    approach::{Approach, TrackNode},
    brood::Brood,
};
use crate::{control::Stop, machine::Kernel, puzzle::Move, rank::Axis, search::meter::Meter};

/// The nodes whose children are looked up together.
const PARENTS_AT_ONCE: usize = 64;
/// A level is searched once it has so many nodes, or no more are to come.
const LEVEL_NODES: usize = 256;

/// The root of a subtree.
#[derive(Clone)]
pub(super) struct Sprout {
    pub node: TrackNode,
    /// Of the tracks after the tree's root, up to this one.
    pub lines: Vec<u8>,
    /// The crossings from it to the goal's row.
    pub height: usize,
}

/// What a walk tells, and is told.
pub(super) trait Escort {
    /// Is called between batches, and says whether to go on.
    fn poll(&mut self, meter: &mut Meter) -> Result<bool, Stop>;
    /// Takes a solution, and says whether to go on.
    fn arrive(&mut self, solution: Vec<Move>) -> Result<bool, Stop>;
}

pub(super) struct TrackWalker<'a> {
    approach: &'a Approach,
    meter: Meter<'a>,
    /// From the sprout down.
    levels: Vec<Vec<TrackNode>>,
    brood: Brood,
}

impl<'a> TrackWalker<'a> {
    pub fn new(approach: &'a Approach, meter: Meter<'a>) -> Self {
        TrackWalker {
            approach,
            meter,
            levels: Vec::new(),
            brood: Brood::default(),
        }
    }

    /// The children of a sprout that are within the bound.
    pub fn branch(&mut self, sprout: &Sprout) -> Vec<Sprout> {
        self.plant(sprout);
        self.expand(0, 0, sprout.height);
        let child = |&node: &TrackNode| Sprout {
            node,
            lines: [&sprout.lines[..], &[node.line]].concat(),
            height: sprout.height - 1,
        };
        self.levels[1].iter().map(child).collect()
    }

    pub fn search(&mut self, sprout: &Sprout, escort: &mut impl Escort) -> Result<(), Stop> {
        self.plant(sprout);
        self.descend(sprout, 0, escort).map(drop)
    }

    fn plant(&mut self, sprout: &Sprout) {
        self.levels.resize_with(sprout.height + 1, Vec::new);
        self.levels.iter_mut().for_each(Vec::clear);
        self.levels[0].push(sprout.node);
    }

    /// Searches below all the nodes of a level, and says whether to go on.
    fn descend(
        &mut self,
        sprout: &Sprout,
        level: usize,
        escort: &mut impl Escort,
    ) -> Result<bool, Stop> {
        let nodes = self.levels[level].len();
        if level == sprout.height {
            for leaf in 0..nodes {
                let solution = self.approach.solution(&self.lines_to(sprout, leaf));
                if solution.map(|moves| escort.arrive(moves)).transpose()? == Some(false) {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        for first in (0..nodes).step_by(PARENTS_AT_ONCE) {
            if !escort.poll(&mut self.meter)? {
                return Ok(false);
            }
            self.expand(level, first, sprout.height - level);
            let is_last = first + PARENTS_AT_ONCE >= nodes;
            if is_last || self.levels[level + 1].len() >= LEVEL_NODES {
                if !self.descend(sprout, level + 1, escort)? {
                    return Ok(false);
                }
                self.levels[level + 1].clear();
            }
        }
        Ok(true)
    }

    /// The lines of the tracks after the tree's root, up to a node of the last level.
    fn lines_to(&self, sprout: &Sprout, leaf: usize) -> Vec<u8> {
        let mut lines = Vec::new();
        let mut index = leaf;
        for level in self.levels[1..].iter().rev() {
            lines.push(level[index].line);
            index = level[index].parent as usize;
        }
        lines.extend(sprout.lines.iter().rev());
        lines.reverse();
        lines
    }

    /// Adds to the next level the children of a batch of nodes, which have some `height`.
    fn expand(&mut self, level: usize, first: usize, height: usize) {
        let end = self.levels[level].len().min(first + PARENTS_AT_ONCE);
        let axis = Axis::at(height);
        let gauges = &self.approach.gauges;
        let line_cells = gauges[0].table.network().railway(axis).length;
        self.brood
            .restart(&self.levels[level][..end], first, line_cells);
        self.meter.expanded += (end - first) as u64;
        self.meter.generated += self.brood.len() as u64;
        Kernel::best().run(
            #[inline(always)]
            || {
                for (index, gauge) in gauges.iter().enumerate() {
                    self.brood.ask(index, gauge, axis);
                    self.brood.sift(index, gauge, height - 1);
                }
            },
        );
        self.levels[level + 1].extend(self.brood.survivors());
    }
}
