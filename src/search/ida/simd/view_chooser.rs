//! Chooses the views and the direction that make an iteration cheapest, by sampling its tree.
//!
//! A view is good if it prunes what the others leave. So each round drops the oldest view, samples
//! the tree of the rest, and adds the views that prune most of the sample, for as long as that
//! pays.
//!
//! The effort follows the iteration's nodes, and never the clock. So a forecast, a search and a
//! resumed search with the same tables choose alike, up to the first bound that gets the most
//! effort.

use super::{node::MAX_VIEWS, problem::Problem, sample::Sample, tree::SimdTree};
use crate::{
    control::Budget,
    error::Result,
    heuristic::{Part, PartState, PendingState, View},
    machine::Kernel,
    puzzle::{Move, Position},
    rank::{MAX_CELLS, members},
    search::{
        ida::{
            context::{Context, Interruption},
            progress::Direction,
        },
        pruner::Pruner,
    },
};
use std::{cmp::Reverse, collections::BTreeMap, ops::RangeInclusive, sync::Arc};

/// The samples that views are tried on have a breadth of one for this many nodes of the iteration,
/// within limits. That keeps choosing to about a tenth of the time.
const NODES_PER_TRIAL_BREADTH: f64 = 1e6;
const TRIAL_BREADTHS: RangeInclusive<usize> = 24..=2000;
/// The same rule for the sample of the chosen views, by which the two directions are compared.
const NODES_PER_FINAL_BREADTH: f64 = 1e4;
const FINAL_BREADTHS: RangeInclusive<usize> = 100..=400;
/// The time that a node takes with one view, with two, and so on, in any unit.
const NODE_COSTS: [f64; MAX_VIEWS] = [19.0, 27.0, 36.0, 44.0];
/// Enough rounds to replace each view once.
const ROUNDS: usize = MAX_VIEWS;
/// The nodes that every view is scored on, for each unit of a sample's breadth.
const PICKS_PER_BREADTH: usize = 4;

pub(super) fn node_cost(views: usize) -> f64 {
    NODE_COSTS[views - 1]
}

fn breadth(nodes: f64, nodes_per_breadth: f64, limits: RangeInclusive<usize>) -> usize {
    ((nodes / nodes_per_breadth) as usize).clamp(*limits.start(), *limits.end())
}

pub(super) struct ViewChooser<'a> {
    problem: Problem<'a>,
    /// A sample of the tree that has been chosen.
    pub sample: Sample,
    /// The best tree so far in each direction.
    best: [Option<Arc<SimdTree>>; Direction::BOTH.len()],
    /// The lowest bound that has not been considered.
    next_bound: usize,
    /// Whether views have been chosen with the most effort. Choosing again for a bound that is not
    /// searched would then gain little.
    is_settled: bool,
}

impl<'a> ViewChooser<'a> {
    pub fn new(problem: Problem<'a>, budget: &Budget) -> Result<Self> {
        let tree = Arc::new(problem.first_tree(budget)?);
        let nodes = problem.choosing_nodes as f64;
        let first_breadth = breadth(nodes, NODES_PER_FINAL_BREADTH, FINAL_BREADTHS);
        let sample = Sample::new(tree.clone(), first_breadth);
        Ok(ViewChooser {
            problem,
            next_bound: sample.first_bound(),
            sample,
            best: [Some(tree), None],
            is_settled: false,
        })
    }

    /// Chooses for each bound up to `bound`, as a search of them would have.
    pub fn catch_up(&mut self, bound: usize, context: Context) -> Result<(), Interruption> {
        while self.next_bound <= bound && !self.is_settled {
            if self.is_worth_choosing_for(self.next_bound) {
                let nodes = self.sample.nodes(self.next_bound);
                self.choose(self.next_bound, &Direction::BOTH, context)?;
                self.is_settled = nodes / NODES_PER_TRIAL_BREADTH >= *TRIAL_BREADTHS.end() as f64;
            }
            self.next_bound += 2;
        }
        Ok(())
    }

    /// Chooses the tree for searching `bound`, in the `wanted` direction if that has views.
    pub fn choose_for(
        &mut self,
        bound: usize,
        wanted: Option<Direction>,
        context: Context,
    ) -> Result<(), Interruption> {
        self.catch_up(bound.saturating_sub(2), context)?;
        self.next_bound = bound + 2;
        let is_worth_choosing = self.is_worth_choosing_for(bound);
        match wanted {
            Some(wanted) if is_worth_choosing || wanted != self.sample.tree.direction => {
                self.choose(bound, &[wanted], context)
            }
            None if is_worth_choosing => self.choose(bound, &Direction::BOTH, context),
            _ => Ok(()),
        }
    }

    /// The best tree so far in a `direction`, if that has had any views.
    pub fn best(&self, direction: Direction) -> Option<&SimdTree> {
        self.best[direction as usize].as_deref()
    }

    fn is_worth_choosing_for(&mut self, bound: usize) -> bool {
        self.sample.nodes(bound) >= self.problem.choosing_nodes as f64
    }

    fn choose(
        &mut self,
        bound: usize,
        directions: &[Direction],
        context: Context,
    ) -> Result<(), Interruption> {
        let budget = context.budget;
        let nodes = self.sample.nodes(bound);
        let trial_breadth = breadth(nodes, NODES_PER_TRIAL_BREADTH, TRIAL_BREADTHS);
        let final_breadth = breadth(nodes, NODES_PER_FINAL_BREADTH, FINAL_BREADTHS);
        let final_breadth = final_breadth.max(trial_breadth);
        let previous_nodes = self.sample.nodes(bound.saturating_sub(2)) as u64;
        let pruner = self.problem.pruner_after(previous_nodes, budget);
        if !self.problem.may_choose() {
            let mut tree = SimdTree::clone(&self.sample.tree);
            tree.pruner = pruner;
            self.sample = Sample::new(Arc::new(tree), final_breadth);
            return Ok(());
        }

        let mut selections = [None, None];
        for &direction in directions {
            let catalogue =
                budget.untimed(|| (self.problem.catalogues)(direction, nodes as u64))?;
            selections[direction as usize] = catalogue.map(|catalogue| Selection {
                direction,
                root: direction.root_for(self.problem.start),
                catalogue,
                earlier: self.best(direction).map_or(&[], |tree| &tree.views),
                pruner,
                bound,
                trial_breadth,
                final_breadth,
            });
        }
        let select = |selection: &Option<Selection>| selection.as_ref().map(|it| it.best(context));
        let samples = context.cores.map_both(&selections, select);

        let mut least_cost = f64::INFINITY;
        for sample in samples.into_iter().flatten() {
            let mut sample = sample?;
            self.best[sample.tree.direction as usize] = Some(sample.tree.clone());
            let cost = node_cost(sample.tree.views.len()) * sample.nodes(bound);
            if cost < least_cost {
                least_cost = cost;
                self.sample = sample;
            }
        }
        Ok(())
    }
}

/// The choice of views in one direction.
struct Selection<'a> {
    direction: Direction,
    root: Position,
    catalogue: Arc<Vec<View>>,
    /// The views that were chosen for an earlier bound, if any. The first round starts from them.
    earlier: &'a [View],
    pruner: &'static Pruner,
    bound: usize,
    trial_breadth: usize,
    final_breadth: usize,
}

impl Selection<'_> {
    /// A sample of the best tree that it finds.
    fn best(&self, context: Context) -> Result<Sample, Interruption> {
        let scores = PatternScores::new(&self.root, &self.catalogue)?;
        let index_of = |view: &View| {
            let is_same = |known: &View| known.homes().eq(view.homes());
            self.catalogue.iter().position(is_same)
        };
        let mut chosen: Vec<usize> = self.earlier.iter().filter_map(index_of).collect();
        if chosen.is_empty() {
            let at_root = scores.estimates(&[Vec::new()]);
            chosen.extend((0..at_root.len()).max_by_key(|&view| &at_root[view]));
        }

        let rounds = ROUNDS.min(self.catalogue.len() - 1);
        for round in 1..=rounds {
            context.poll()?;
            if chosen.len() > 1 {
                chosen.remove(0);
            }
            let mut sample = self.sample_of(&chosen, self.trial_breadth)?;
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
        Ok(self.sample_of(&chosen, self.final_breadth)?)
    }

    fn sample_of(&self, chosen: &[usize], breadth: usize) -> Result<Sample> {
        let views = chosen.iter().map(|&view| self.catalogue[view].clone());
        let tree = SimdTree::new(self.direction, &self.root, views.collect(), self.pruner)?;
        let mut sample = Sample::new(Arc::new(tree), breadth);
        sample.extend_to(self.bound);
        Ok(sample)
    }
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

/// Gives every view's estimate for some nodes of a tree. Hundreds of views share a few hundred
/// parts, and sorted paths share their beginnings. So each part is followed once along each new
/// move.
pub(super) struct PatternScores<'a> {
    root: &'a Position,
    /// The parts of all views, each once.
    parts: Vec<&'a Part>,
    root_states: Vec<PartState>,
    /// The numbers of each view's parts.
    parts_by_view: Vec<Vec<usize>>,
    /// The numbers of the parts that have each tile.
    parts_by_tile: [Vec<usize>; MAX_CELLS],
}

impl<'a> PatternScores<'a> {
    pub fn new(root: &'a Position, views: &'a [View]) -> Result<Self> {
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
            root,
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
