//! Selects views from a catalogue, by how much of a sample they prune.
//!
//! A view is good if it prunes what the others leave. So each round drops the oldest view, samples
//! the tree of the rest, and adds the view that prunes most of the sample.

use super::{
    super::{
        context::Context,
        ends::{Direction, MAX_VIEWS},
    },
    both_ends::{BothEnds, BothEndsSample},
    pattern_scores::PatternScores,
    sample::Sample,
    tree::SimdTree,
};
use crate::{
    error::Result,
    heuristic::View,
    puzzle::{Move, Position},
    search::pruner::Pruner,
    search::result::Interruption,
};
use std::{cmp::Reverse, sync::Arc};

/// The time that a node takes with one view, with two, and so on, in any unit.
const NODE_COSTS: [f64; MAX_VIEWS] = [19.0, 27.0, 36.0, 44.0];
/// Enough rounds to replace each view once.
const ROUNDS: usize = MAX_VIEWS;
/// The nodes that every view is scored on, for each unit of a sample's breadth.
const PICKS_PER_BREADTH: usize = 4;
/// A search from both ends has this many views each way. With one, a node takes half the time, but
/// there are over twice as many.
const VIEWS_EACH_WAY: usize = MAX_VIEWS / 2;
/// Enough rounds for the views of both directions to settle.
const BOTH_ENDS_ROUNDS: usize = 6;
/// Their samples are so many times narrower than those from one end. Broader ones choose no better.
const BOTH_ENDS_NARROWING: usize = 3;
/// About so many times fewer nodes of a half remain if each makes one more error.
const GROWTH_PER_ERROR: f32 = 4.0;

pub(super) fn node_cost(views: usize) -> f64 {
    NODE_COSTS[views - 1]
}

/// The views that aim at one end.
pub(super) struct Catalogue<'a> {
    pub direction: Direction,
    pub views: Arc<Vec<View>>,
    /// The views that were chosen for an earlier bound, if any. The first round starts from them.
    pub earlier: &'a [View],
}

impl Catalogue<'_> {
    /// The numbers of the earlier views, or else of the view with the highest estimate at the root.
    fn first_choice(&self, scores: &PatternScores) -> Vec<usize> {
        let index_of = |view: &View| {
            let is_same = |known: &View| known.homes().eq(view.homes());
            self.views.iter().position(is_same)
        };
        let mut chosen: Vec<usize> = self.earlier.iter().filter_map(index_of).collect();
        if chosen.is_empty() {
            let at_root = scores.estimates(&[Vec::new()]);
            chosen.extend((0..at_root.len()).max_by_key(|&view| &at_root[view]));
        }
        chosen
    }

    fn views_of(&self, chosen: &[usize]) -> Vec<View> {
        let views = chosen.iter().map(|&view| self.views[view].clone());
        views.collect()
    }
}

/// The selection of views for one iteration.
#[derive(Clone, Copy)]
pub(super) struct Selection<'a> {
    pub start: &'a Position,
    pub pruner: &'static Pruner,
    pub bound: usize,
    /// The breadth of the samples that views are tried on, and of the sample of the chosen ones.
    pub trial_breadth: usize,
    pub final_breadth: usize,
}

impl Selection<'_> {
    /// A sample of the best tree that it finds from one end. Views are added for as long as that
    /// pays.
    pub fn one_end(self, catalogue: &Catalogue, context: Context) -> Result<Sample, Interruption> {
        let root = catalogue.direction.root_for(self.start);
        let tree_of = |chosen: &[usize]| {
            let views = catalogue.views_of(chosen);
            SimdTree::new(catalogue.direction, &root, views, self.pruner).map(Arc::new)
        };
        let scores = PatternScores::new(&root, &catalogue.views)?;
        let mut chosen = catalogue.first_choice(&scores);
        let rounds = ROUNDS.min(catalogue.views.len() - 1);
        for round in 1..=rounds {
            context.poll()?;
            if chosen.len() > 1 {
                chosen.remove(0);
            }
            let mut sample = Sample::new(tree_of(&chosen)?, self.trial_breadth).with_picks();
            if sample.nodes(self.bound) == 0.0 {
                // The bound is ruled out already.
                break;
            }
            let paths = sample.picks(self.trial_breadth * PICKS_PER_BREADTH);
            let moves_left = |path: &Vec<Move>| (self.bound - path.len()) as u8;
            let picks = Picks {
                estimates: scores.estimates(&paths),
                moves_left: paths.iter().map(moves_left).collect(),
            };
            let survivors = picks.add_views(&mut chosen);
            if round == rounds {
                // The view with the least slack prunes most children, so it is looked up first.
                chosen.sort_by_key(|&view| Reverse(picks.estimate_sum(view, &survivors)));
            }
        }
        let mut sample = Sample::new(tree_of(&chosen)?, self.final_breadth);
        sample.nodes(self.bound);
        Ok(sample)
    }

    /// A sample of the best halves that it finds. The rounds take turns between the directions.
    ///
    /// A higher estimate shrinks one half and enlarges the other, whose root it aims at. But near
    /// their target all views are much alike, so only the first half is considered.
    pub fn both_ends(
        self,
        catalogues: &[Catalogue; 2],
        context: Context,
    ) -> Result<BothEndsSample, Interruption> {
        let tree_of = |chosen: &[Vec<usize>; 2]| {
            let views = [0, 1].map(|way| catalogues[way].views_of(&chosen[way]));
            BothEnds::new(self.start, &views, self.pruner, self.bound, self.bound / 2)
        };
        let [forward, backward] = catalogues;
        let scores = [
            PatternScores::new(self.start, &forward.views)?,
            PatternScores::new(&self.start.reversed(), &backward.views)?,
        ];
        let mut chosen = [0, 1].map(|way| catalogues[way].first_choice(&scores[way]));
        chosen.iter_mut().for_each(|it| it.truncate(VIEWS_EACH_WAY));
        let breadth = self.trial_breadth.div_ceil(BOTH_ENDS_NARROWING);
        for way in (0..BOTH_ENDS_ROUNDS).map(|round| round % 2) {
            context.poll()?;
            let count = catalogues[way].views.len();
            if count <= VIEWS_EACH_WAY {
                chosen[way] = (0..count).collect();
                continue;
            }
            if chosen[way].len() == VIEWS_EACH_WAY {
                chosen[way].remove(0);
            }
            let trial = |tree| Sample::new(tree, breadth).with_picks();
            let mut sample = BothEndsSample::balanced(tree_of(&chosen)?, trial);
            let paths = sample.halves[way].picks(breadth * PICKS_PER_BREADTH);
            let added = best_addition(&scores[way].estimates(&paths), &chosen[way]);
            chosen[way].push(added);
        }
        let sample = |tree| Sample::new(tree, self.final_breadth);
        Ok(BothEndsSample::balanced(tree_of(&chosen)?, sample))
    }
}

/// The view that leaves the fewest nodes of a half, beside those that are `chosen`. Each view has its
/// `estimates` for some of those nodes.
fn best_addition(estimates: &[Vec<u8>], chosen: &[usize]) -> usize {
    let mut highest = estimates[chosen[0]].clone();
    for &view in chosen {
        for (highest, &estimate) in highest.iter_mut().zip(&estimates[view]) {
            *highest = estimate.max(*highest);
        }
    }
    let share_left = |rise: usize| GROWTH_PER_ERROR.powi(-(rise as i32) / 2);
    let shares: [f32; 1 << u8::BITS] = std::array::from_fn(share_left);
    let nodes_left = |view: usize| -> f32 {
        let rises =
            (estimates[view].iter().zip(&highest)).map(|(new, &old)| new.saturating_sub(old));
        rises.map(|rise| shares[usize::from(rise)]).sum()
    };
    let others = (0..estimates.len()).filter(|view| !chosen.contains(view));
    let scored = others.map(|view| (nodes_left(view), view));
    let best = scored.min_by(|one, other| one.0.total_cmp(&other.0));
    best.expect("the catalogue has another view").1
}

/// Some random nodes of a tree.
struct Picks {
    /// For each view of the catalogue, its estimate for each node.
    estimates: Vec<Vec<u8>>,
    /// For each node, the bound less its depth.
    moves_left: Vec<u8>,
}

impl Picks {
    /// Adds views to those that are `chosen` while that pays, and gives the nodes that none prunes.
    fn add_views(&self, chosen: &mut Vec<usize>) -> Vec<usize> {
        let mut survivors: Vec<usize> = (0..self.moves_left.len()).collect();
        while chosen.len() < MAX_VIEWS {
            let kept = |&view: &usize| self.kept_by(view, &survivors).count();
            let best = (0..self.estimates.len()).min_by_key(kept);
            let best = best.expect("a catalogue has views");
            let cost_without = survivors.len() as f64 * node_cost(chosen.len());
            let cost_with = kept(&best) as f64 * node_cost(chosen.len() + 1);
            if cost_with >= cost_without {
                break;
            }
            chosen.push(best);
            survivors = self.kept_by(best, &survivors).collect();
        }
        survivors
    }

    /// The `nodes` that a view does not prune.
    fn kept_by(&self, view: usize, nodes: &[usize]) -> impl Iterator<Item = usize> {
        let estimates = &self.estimates[view];
        let is_kept = |&node: &usize| estimates[node] <= self.moves_left[node];
        nodes.iter().copied().filter(is_kept)
    }

    fn estimate_sum(&self, view: usize, nodes: &[usize]) -> usize {
        let estimate = |&node: &usize| usize::from(self.estimates[view][node]);
        nodes.iter().map(estimate).sum()
    }
}
