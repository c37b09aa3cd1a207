//! The size of a tree of any size, by stratified sampling (Chen, 1992).
//!
//! A node's **tier** is the first bound that it is within. Nodes of one tier and one depth have
//! subtrees much alike, so a few may stand for them all. Each is given a **weight**: the number of
//! nodes that it stands for. Their children inherit it, and are thinned out in their turn.
//!
//! A child is in its parent's tier or in the next. So the tiers are sampled one after another, each
//! from the top down, and only as far as is asked.

use super::{
    super::tuned::{MAX_BOUND, Route},
    scout::Scout,
};
use crate::puzzle::Move;
use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use std::{iter, sync::Arc};

/// The least breadth of a sample that a search relies on, to compare its two directions and to
/// limit its looking ahead. It takes about a hundredth of a second.
pub(super) const RELIABLE_BREADTH: usize = 400;
/// One in this many of the children that a bound cuts off is worth looking ahead from.
const LOOKAHEAD_SHARE: f64 = 256.0;

/// A node that has yet to be expanded.
struct Delegate {
    scout: Scout,
    weight: f64,
    /// Its parent's place among the expansions.
    parent: Option<u32>,
}

/// A node that was expanded.
struct Expansion {
    parent: Option<u32>,
    way: Move,
    weight: f64,
}

struct Tier {
    /// By the nodes of this tier and the earlier ones.
    generated: f64,
    lookahead_floor: u8,
}

pub(super) struct Sample {
    pub route: Arc<Route>,
    /// The nodes that stand for all of one tier and one depth.
    breadth: usize,
    generator: ChaCha8Rng,
    /// The root's estimate.
    first_bound: usize,
    tiers: Vec<Tier>,
    /// By depth, the nodes of the next tier whose parents are in the last.
    waiting: Vec<Vec<Delegate>>,
    expansions: Vec<Expansion>,
    /// The length of the shortest solution that it has come upon.
    shortest_seen: Option<usize>,
}

impl Sample {
    /// The same arguments always give the same sample.
    pub fn new(route: Arc<Route>, breadth: usize) -> Sample {
        let root = Delegate {
            scout: Scout::root(&route),
            weight: 1.0,
            parent: None,
        };
        Sample {
            route,
            breadth,
            generator: ChaCha8Rng::seed_from_u64(breadth as u64),
            first_bound: root.scout.estimate,
            tiers: Vec::new(),
            waiting: vec![vec![root]],
            expansions: Vec::new(),
            shortest_seen: None,
        }
    }

    pub fn first_bound(&self) -> usize {
        self.first_bound
    }

    /// Samples now what is otherwise sampled when it is first asked about.
    pub fn extend_to(&mut self, bound: usize) {
        self.tier(bound);
    }

    /// The nodes that a whole iteration generates.
    pub fn nodes(&mut self, bound: usize) -> f64 {
        self.tier(bound).map_or(0.0, |tier| tier.generated)
    }

    /// Whether some solution is known to have at most `bound` moves.
    pub fn has_solution_within(&mut self, bound: usize) -> bool {
        self.extend_to(bound);
        self.shortest_seen.is_some_and(|length| length <= bound)
    }

    /// The depth beyond which lie only the few children, of all that `bound` cuts off, that are
    /// nearest the goal.
    pub fn lookahead_floor(&mut self, bound: usize) -> Option<u8> {
        Some(self.tier(bound)?.lookahead_floor)
    }

    /// The paths to `count` nodes, sorted. Every node of the tiers so far is as likely to be picked.
    pub fn picks(&mut self, count: usize) -> Vec<Vec<Move>> {
        let weights = self.expansions.iter().map(|expansion| expansion.weight);
        let step = weights.clone().sum::<f64>() / count as f64;
        let mut comb = Comb::new(step, &mut self.generator);
        let mut paths = Vec::new();
        for (index, weight) in weights.enumerate() {
            for _ in 0..comb.teeth_in(weight) {
                paths.push(self.path_to(index));
            }
        }
        paths.sort_unstable();
        paths
    }

    fn path_to(&self, index: usize) -> Vec<Move> {
        let parent_of = |expansion: &&Expansion| Some(&self.expansions[expansion.parent? as usize]);
        let lineage = iter::successors(Some(&self.expansions[index]), parent_of);
        let mut path: Vec<Move> = lineage.map(|expansion| expansion.way).collect();
        // No move made the root.
        path.pop();
        path.reverse();
        path
    }

    fn tier(&mut self, bound: usize) -> Option<&Tier> {
        let number = bound.min(MAX_BOUND).checked_sub(self.first_bound)? / 2;
        while self.tiers.len() <= number {
            self.sample_next_tier();
        }
        Some(&self.tiers[number])
    }

    fn sample_next_tier(&mut self) {
        let bound = self.first_bound + 2 * self.tiers.len();
        let mut generated = self.tiers.last().map_or(0.0, |tier| tier.generated);
        let mut waiting = std::mem::replace(&mut self.waiting, vec![Vec::new()]).into_iter();
        let mut level = Vec::new();
        for depth in 0..=bound {
            level.extend(waiting.next().unwrap_or_default());
            let mut parents = self.thinned(level);
            let is_solved = |delegate: &Delegate| delegate.scout.estimate == 0;
            if parents.iter().any(is_solved) {
                self.shortest_seen.get_or_insert(depth);
                parents.retain(|delegate| !is_solved(delegate));
            }
            let children = self.expand(&parents);
            generated += weight_of(&children);
            let is_within = |child: &Delegate| depth + 1 + child.scout.estimate <= bound;
            let (within, cut_off) = children.into_iter().partition(is_within);
            self.waiting.push(cut_off);
            level = within;
        }
        self.tiers.push(Tier {
            generated,
            lookahead_floor: lookahead_floor(&self.waiting),
        });
    }

    /// Notes the `parents` among the expansions, and gives their children.
    fn expand(&mut self, parents: &[Delegate]) -> Vec<Delegate> {
        let first = self.expansions.len();
        let expansion = |delegate: &Delegate| Expansion {
            parent: delegate.parent,
            way: delegate.scout.way(),
            weight: delegate.weight,
        };
        self.expansions.extend(parents.iter().map(expansion));
        let scouts = parents.iter().map(|parent| &parent.scout);
        let delegate = |(number, scout): (usize, Scout)| Delegate {
            scout,
            weight: parents[number].weight,
            parent: Some((first + number) as u32),
        };
        let children = Scout::children_of(scouts, &self.route);
        children.into_iter().map(delegate).collect()
    }

    /// At most [`breadth`](Self::breadth) of the delegates, with the same weight in all.
    fn thinned(&mut self, mut delegates: Vec<Delegate>) -> Vec<Delegate> {
        if delegates.len() <= self.breadth {
            return delegates;
        }
        // So those that the other views like less also get their fair share.
        delegates.sort_by_key(|delegate| delegate.scout.estimate_sum);
        let step = weight_of(&delegates) / self.breadth as f64;
        let mut comb = Comb::new(step, &mut self.generator);
        delegates.retain_mut(|delegate| {
            delegate.weight = step * comb.teeth_in(delegate.weight) as f64;
            delegate.weight > 0.0
        });
        delegates
    }
}

fn weight_of(delegates: &[Delegate]) -> f64 {
    delegates.iter().map(|delegate| delegate.weight).sum()
}

/// From the children that a bound has cut off, by depth.
fn lookahead_floor(cut_off: &[Vec<Delegate>]) -> u8 {
    let weights: Vec<f64> = cut_off.iter().map(|level| weight_of(level)).collect();
    let most = weights.iter().sum::<f64>() / LOOKAHEAD_SHARE;
    let mut deeper = 0.0;
    let floor = weights.iter().rposition(|weight| {
        deeper += weight;
        deeper > most
    });
    floor.unwrap_or(0).min(MAX_BOUND) as u8
}

/// Evenly spaced teeth, from a random start, over weights that are laid end to end. An item is
/// picked once for each tooth on it.
struct Comb {
    step: f64,
    /// The weight before the next tooth.
    gap: f64,
}

impl Comb {
    fn new(step: f64, generator: &mut ChaCha8Rng) -> Comb {
        let fraction = f64::from(generator.next_u32()) / f64::from(u32::MAX);
        let gap = step * fraction;
        Comb { step, gap }
    }

    fn teeth_in(&mut self, weight: f64) -> usize {
        let mut teeth = 0;
        while self.gap < weight {
            self.gap += self.step;
            teeth += 1;
        }
        self.gap -= weight;
        teeth
    }
}
