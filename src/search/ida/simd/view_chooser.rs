//! Chooses the views and the ends that make each iteration cheapest, by sampling its tree.
//!
//! The effort follows the iteration's nodes, and never the clock. So a forecast, a search and a
//! resumed search with the same tables choose alike, up to the first bound that gets the most
//! effort.

use super::{
    super::{
        context::Context,
        ends::{Direction, Division, Ends},
    },
    both_ends::{BothEnds, BothEndsSample},
    problem::Problem,
    sample::Sample,
    selection::{Catalogue, Selection, node_cost},
    tree::SimdTree,
};
use crate::{
    control::Budget,
    error::Result,
    heuristic::View,
    search::{pruner::Pruner, result::Interruption},
};
use std::{ops::RangeInclusive, sync::Arc};

/// The samples that views are tried on have a breadth of one for this many nodes of the iteration,
/// within limits. That keeps choosing to about a tenth of the time.
const NODES_PER_TRIAL_BREADTH: f64 = 1e6;
const TRIAL_BREADTHS: RangeInclusive<usize> = 24..=1000;
/// The same rule for the sample of the chosen views, by which the ends are compared.
const NODES_PER_FINAL_BREADTH: f64 = 1e4;
const FINAL_BREADTHS: RangeInclusive<usize> = 100..=400;
/// The breadth of a sample of both halves for a bound that has not been chosen for.
const OUTLOOK_BREADTH: usize = 50;

fn breadth(nodes: f64, nodes_per_breadth: f64, limits: RangeInclusive<usize>) -> usize {
    ((nodes / nodes_per_breadth) as usize).clamp(*limits.start(), *limits.end())
}

pub(super) struct ViewChooser<'a> {
    problem: Problem<'a>,
    /// A sample of the best tree from one end.
    pub one_end: Sample,
    /// A sample of the halves for the last bound that was chosen for, if they are cheaper.
    pub both_ends: Option<BothEndsSample>,
    /// The best tree so far in each direction.
    best: [Option<Arc<SimdTree>>; Direction::BOTH.len()],
    /// The lowest bound that has not been considered.
    next_bound: usize,
    /// Whether views have been chosen with the most effort. Choosing again for a bound that is not
    /// searched would then gain little.
    is_settled: bool,
    /// A broader sample would not fit in the memory.
    pub max_breadth: usize,
}

impl<'a> ViewChooser<'a> {
    pub fn new(problem: Problem<'a>, budget: &Budget) -> Result<Self> {
        let tree = Arc::new(problem.first_tree(budget)?);
        let nodes = problem.choosing_nodes as f64;
        let max_breadth = Sample::breadth_within(budget.memory());
        let first_breadth = breadth(nodes, NODES_PER_FINAL_BREADTH, FINAL_BREADTHS);
        let one_end = Sample::new(tree.clone(), first_breadth.min(max_breadth));
        Ok(ViewChooser {
            problem,
            next_bound: one_end.first_bound(),
            one_end,
            both_ends: None,
            best: [Some(tree), None],
            is_settled: false,
            max_breadth,
        })
    }

    /// The nodes of an iteration with the views and ends that have been chosen.
    pub fn nodes(&mut self, bound: usize) -> Result<f64> {
        let Some(both_ends) = &self.both_ends else {
            return Ok(self.one_end.nodes(bound));
        };
        if both_ends.tree.bound == bound {
            return Ok(both_ends.nodes);
        }
        let breadth = OUTLOOK_BREADTH.min(self.max_breadth);
        Ok(both_ends.tree.sample_for(bound, breadth)?.nodes)
    }

    /// Chooses for each bound up to `bound`, as a search of them would have.
    pub fn catch_up(&mut self, bound: usize, context: Context) -> Result<(), Interruption> {
        while self.next_bound <= bound && !self.is_settled {
            let nodes = self.nodes(self.next_bound)?;
            if self.is_worth_choosing_for(nodes) {
                self.choose(self.next_bound, nodes, context)?;
                self.is_settled = nodes / NODES_PER_TRIAL_BREADTH >= *TRIAL_BREADTHS.end() as f64;
            }
            self.next_bound += 2;
        }
        Ok(())
    }

    /// Chooses for searching `bound`. If that is `begun`, it keeps its ends, unless their views
    /// cannot be had now.
    pub fn choose_for(
        &mut self,
        bound: usize,
        begun: Option<&Ends>,
        context: Context,
    ) -> Result<(), Interruption> {
        self.catch_up(bound.saturating_sub(2), context)?;
        self.next_bound = bound + 2;
        let nodes = self.nodes(bound)?;
        let is_worth_choosing = self.is_worth_choosing_for(nodes);
        if let Some(Ends::Both(division)) = begun {
            let selection = self.selection(bound, nodes, context.budget);
            if let Some(sample) = self.divided(division, selection, context.budget)? {
                self.both_ends = Some(sample);
                return Ok(());
            }
        }
        if let Some(&Ends::One(direction)) = begun {
            self.both_ends = None;
            if is_worth_choosing || direction != self.one_end.tree.direction {
                let selection = self.selection(bound, nodes, context.budget);
                self.choose_one_end(&[direction], selection, nodes, context)?;
            }
        } else if is_worth_choosing || self.both_ends.is_some() {
            self.choose(bound, nodes, context)?;
        }
        Ok(())
    }

    /// The best tree so far in a `direction`, if that has had any views.
    pub fn best(&self, direction: Direction) -> Option<&SimdTree> {
        self.best[direction as usize].as_deref()
    }

    fn is_worth_choosing_for(&self, nodes: f64) -> bool {
        nodes >= self.problem.choosing_nodes as f64
    }

    /// The effort for an iteration of so many `nodes`.
    fn selection(&mut self, bound: usize, nodes: f64, budget: &Budget) -> Selection<'a> {
        let trial_breadth = breadth(nodes, NODES_PER_TRIAL_BREADTH, TRIAL_BREADTHS);
        let final_breadth = breadth(nodes, NODES_PER_FINAL_BREADTH, FINAL_BREADTHS);
        Selection {
            start: self.problem.start,
            pruner: self.pruner_for(bound, budget),
            bound,
            trial_breadth: trial_breadth.min(self.max_breadth),
            final_breadth: final_breadth.min(self.max_breadth),
        }
    }

    /// The nodes of the iteration before `bound` from one end, which decide the pruner's depth.
    pub fn previous_nodes(&mut self, bound: usize) -> u64 {
        self.one_end.nodes(bound.saturating_sub(2)) as u64
    }

    fn pruner_for(&mut self, bound: usize, budget: &Budget) -> &'static Pruner {
        let nodes = self.previous_nodes(bound);
        self.problem.pruner_after(nodes, budget)
    }

    /// Both ends gain as the bound rises. So once they are cheaper, no more effort goes into one.
    fn choose(&mut self, bound: usize, nodes: f64, context: Context) -> Result<(), Interruption> {
        let selection = self.selection(bound, nodes, context.budget);
        let earlier = self.both_ends.take().map(|sample| sample.tree.views());
        if earlier.is_none() {
            self.choose_one_end(&Direction::BOTH, selection, nodes, context)?;
        }
        let one_end_nodes = self.one_end.nodes(bound);
        if !self.problem.may_choose() || one_end_nodes < self.problem.both_ends_nodes as f64 {
            return Ok(());
        }
        let catalogue = |direction: Direction| {
            let own = earlier.as_ref().map(|views| &views[direction as usize][..]);
            self.catalogue(direction, own, nodes, context.budget)
        };
        let catalogues = (
            catalogue(Direction::Forward)?,
            catalogue(Direction::Backward)?,
        );
        let (Some(forward), Some(backward)) = catalogues else {
            return Ok(());
        };
        let sample = selection.both_ends(&[forward, backward], context)?;
        let one_end_cost = one_end_nodes * node_cost(self.one_end.tree.views.len());
        let cost = sample.nodes * node_cost(sample.tree.halves[0].views.len());
        self.both_ends = (sample.tree.is_within_bound() && cost < one_end_cost).then_some(sample);
        Ok(())
    }

    /// The views for an iteration of so many `nodes`. The `earlier` ones are by default those of
    /// the direction's best tree.
    fn catalogue<'s>(
        &'s self,
        direction: Direction,
        earlier: Option<&'s [View]>,
        nodes: f64,
        budget: &Budget,
    ) -> Result<Option<Catalogue<'s>>> {
        let views = budget.untimed(|| self.problem.tables.catalogue(direction, nodes as u64))?;
        let of_best = self.best(direction).map(|tree| &tree.views[..]);
        Ok(views.map(|views| Catalogue {
            direction,
            views,
            earlier: earlier.or(of_best).unwrap_or_default(),
        }))
    }

    fn choose_one_end(
        &mut self,
        directions: &[Direction],
        selection: Selection,
        nodes: f64,
        context: Context,
    ) -> Result<(), Interruption> {
        if !self.problem.may_choose() {
            let mut tree = SimdTree::clone(&self.one_end.tree);
            tree.pruner = selection.pruner;
            self.one_end = Sample::new(Arc::new(tree), selection.final_breadth);
            return Ok(());
        }
        let mut catalogues = [None, None];
        for &direction in directions {
            catalogues[direction as usize] =
                self.catalogue(direction, None, nodes, context.budget)?;
        }
        let select = |it: &Option<Catalogue>| Some(selection.one_end(it.as_ref()?, context));
        let samples = context.cores.map_both(&catalogues, select);

        let mut least_cost = f64::INFINITY;
        for sample in samples.into_iter().flatten() {
            let mut sample = sample?;
            self.best[sample.tree.direction as usize] = Some(sample.tree.clone());
            let cost = node_cost(sample.tree.views.len()) * sample.nodes(selection.bound);
            if cost < least_cost {
                least_cost = cost;
                self.one_end = sample;
            }
        }
        Ok(())
    }

    /// A sample of the halves that a checkpoint has, if their views can be had.
    fn divided(
        &self,
        division: &Division,
        selection: Selection,
        budget: &Budget,
    ) -> Result<Option<BothEndsSample>> {
        let open = |direction: Direction| {
            let homes = &division.views[direction as usize];
            budget.untimed(|| self.problem.tables.views(direction, homes))
        };
        let (Some(forward), Some(backward)) =
            (open(Direction::Forward)?, open(Direction::Backward)?)
        else {
            return Ok(None);
        };
        let Selection {
            start,
            pruner,
            bound,
            ..
        } = selection;
        let tree = BothEnds::new(start, &[forward, backward], pruner, bound, division.middle)?;
        let tree = tree.with_threshold(division.threshold);
        Ok(Some(BothEndsSample::new(tree, selection.final_breadth)))
    }
}
