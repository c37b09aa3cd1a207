//! Picks, from a catalogue, the views that make one iteration cheapest.
//!
//! A view is good if it prunes what the others leave. So each round drops the oldest view, samples
//! the tree of the rest, and adds those that prune most of the sample, for as long as that pays.

use super::{
    super::{
        halt::Halt,
        pruner::Pruner,
        tuned::{MAX_VIEWS, Route},
    },
    sample::{RELIABLE_BREADTH, Sample},
    survey::Surveyor,
};
use crate::{
    control::Budget,
    heuristic::View,
    puzzle::{Move, Position},
};
use std::{cmp::Reverse, sync::Arc};

/// The time that a node takes with one view, with two, and so on, in any unit.
const NODE_PRICES: [f64; MAX_VIEWS] = [19.0, 27.0, 36.0, 44.0];
/// Enough to give each view's place away once.
const ROUNDS: usize = MAX_VIEWS;
/// The nodes that are surveyed, for each of a sample's breadth.
const PICKS_PER_BREADTH: usize = 4;

pub(super) fn node_price(views: usize) -> f64 {
    NODE_PRICES[views - 1]
}

pub(super) struct ViewSelection<'a> {
    pub root: Position,
    pub catalogue: Arc<Vec<View>>,
    /// The views that it begins with, if any were chosen for an earlier bound.
    pub earlier: &'a [View],
    pub pruner: &'static Pruner,
    pub bound: usize,
    /// That of the samples that views are tried on.
    pub breadth: usize,
    pub budget: &'a Budget<'a>,
}

/// The picks of one round.
struct Ratings {
    /// By view and pick.
    estimates: Vec<Vec<u8>>,
    /// By pick, what the bound leaves after its depth.
    moves_left: Vec<u8>,
}

impl Ratings {
    /// Those of `picks` that a view does not prune.
    fn spared_by(&self, view: usize, picks: &[usize]) -> impl Iterator<Item = usize> {
        let estimates = &self.estimates[view];
        let is_spared = |&pick: &usize| estimates[pick] <= self.moves_left[pick];
        picks.iter().copied().filter(is_spared)
    }

    fn estimate_sum(&self, view: usize, picks: &[usize]) -> usize {
        let estimate = |&pick: &usize| usize::from(self.estimates[view][pick]);
        picks.iter().map(estimate).sum()
    }
}

impl ViewSelection<'_> {
    /// The best route that it finds, sampled as far as the bound.
    pub fn best(&self) -> Result<Sample, Halt> {
        let surveyor = Surveyor::new(&self.root, &self.catalogue)?;
        let number_of = |view: &View| {
            let is_same = |known: &View| known.homes().eq(view.homes());
            self.catalogue.iter().position(is_same)
        };
        let mut chosen: Vec<usize> = self.earlier.iter().filter_map(number_of).collect();
        if chosen.is_empty() {
            let at_root = surveyor.estimates(&[Vec::new()]);
            chosen.extend((0..at_root.len()).max_by_key(|&view| &at_root[view]));
        }

        let rounds = ROUNDS.min(self.catalogue.len() - 1);
        for round in 1..=rounds {
            self.budget.poll(self.bound, None)?;
            if chosen.len() > 1 {
                chosen.remove(0);
            }
            let mut sample = self.sample_of(&chosen, self.breadth)?;
            if sample.nodes(self.bound) == 0.0 {
                // The bound is ruled out already.
                break;
            }
            let paths = sample.picks(self.breadth * PICKS_PER_BREADTH);
            let moves_left = |path: &Vec<Move>| (self.bound - path.len()) as u8;
            let ratings = Ratings {
                estimates: surveyor.estimates(&paths),
                moves_left: paths.iter().map(moves_left).collect(),
            };
            let survivors = add_views(&mut chosen, &ratings);
            if round == rounds {
                // The view with the least slack prunes most children, so it is asked first.
                chosen.sort_by_key(|&view| Reverse(ratings.estimate_sum(view, &survivors)));
            }
        }
        Ok(self.sample_of(&chosen, self.breadth.max(RELIABLE_BREADTH))?)
    }

    fn sample_of(&self, chosen: &[usize], breadth: usize) -> crate::error::Result<Sample> {
        let views = chosen.iter().map(|&view| self.catalogue[view].clone());
        let route = Route::new(self.root.clone(), views.collect(), self.pruner)?;
        let mut sample = Sample::new(Arc::new(route), breadth);
        sample.extend_to(self.bound);
        Ok(sample)
    }
}

/// Adds to the views that are `chosen` while that pays, and gives the picks that are left.
fn add_views(chosen: &mut Vec<usize>, ratings: &Ratings) -> Vec<usize> {
    let mut survivors: Vec<usize> = (0..ratings.moves_left.len()).collect();
    while chosen.len() < MAX_VIEWS {
        let spared = |&view: &usize| ratings.spared_by(view, &survivors).count();
        let best = (0..ratings.estimates.len()).min_by_key(spared);
        let best = best.expect("a catalogue has views");
        let cost_without = survivors.len() as f64 * node_price(chosen.len());
        let cost_with = spared(&best) as f64 * node_price(chosen.len() + 1);
        if cost_with >= cost_without {
            break;
        }
        chosen.push(best);
        survivors = ratings.spared_by(best, &survivors).collect();
    }
    survivors
}
