//! An iteration as two [halves](super::half): their sizes, and the search of their subtrees.

use super::{
    super::{
        context::Context,
        ends::{Direction, Division},
        spans::{Prefix, Spans},
        work_units::{Request, Subtrees},
    },
    half::Half,
    sample::Sample,
    subtrees::Splitter,
    tree::SimdTree,
};
use crate::{
    control::Stop,
    error::Result,
    heuristic::View,
    puzzle::{Move, Position},
    search::pruner::Pruner,
};
use std::sync::Arc;

/// The views that aim at the goal, and those that aim at the start.
pub(crate) type ViewsEachWay = [Vec<View>; 2];

/// The forward half and the backward one.
#[derive(Clone)]
pub(crate) struct BothEnds {
    pub(super) halves: [SimdTree; 2],
    pub(super) bound: usize,
    middle: usize,
    threshold: i32,
}

impl BothEnds {
    /// Errors are counted up to `middle` moves from the start. The forward half has all solutions,
    /// until [`with_threshold`](Self::with_threshold) gives some to the other.
    pub fn new(
        start: &Position,
        views: &ViewsEachWay,
        pruner: &'static Pruner,
        bound: usize,
        middle: usize,
    ) -> Result<BothEnds> {
        let half_from = |direction: Direction, middle| {
            let ahead = views[direction as usize].clone();
            let tree = SimdTree::new(direction, &direction.root_for(start), ahead, pruner)?;
            let half = Half {
                bound,
                middle,
                max_errors: 0,
            };
            tree.into_half(&views[direction.opposite() as usize], half)
        };
        let both = BothEnds {
            halves: [
                half_from(Direction::Forward, middle)?,
                half_from(Direction::Backward, bound - middle)?,
            ],
            bound,
            middle,
            threshold: 0,
        };
        let total_errors = both.total_errors();
        Ok(both.with_threshold(total_errors))
    }

    /// Leaves the forward half the solutions that have at most so many errors by the middle.
    pub fn with_threshold(mut self, threshold: i32) -> BothEnds {
        self.threshold = threshold;
        let limits = self.max_errors();
        for (tree, max_errors) in self.halves.iter_mut().zip(limits) {
            tree.half = tree.half.map(|half| Half { max_errors, ..half });
        }
        self
    }

    /// The errors of every solution that is as long as the bound.
    pub(super) fn total_errors(&self) -> i32 {
        let slacks = self.halves.iter().map(|tree| tree.root_slack(self.bound));
        slacks.sum()
    }

    /// Whether neither root is over the bound. Otherwise there is nothing to search.
    pub(super) fn is_within_bound(&self) -> bool {
        let mut halves = self.halves.iter();
        halves.all(|tree| tree.root.estimate <= self.bound)
    }

    /// A sample of the halves that its views give for another `bound`.
    pub(super) fn sample_for(&self, bound: usize, breadth: usize) -> Result<BothEndsSample> {
        let [forward, _] = &self.halves;
        let views = self.views();
        let tree = BothEnds::new(&forward.position, &views, forward.pruner, bound, bound / 2)?;
        Ok(BothEndsSample::balanced(tree, |half| {
            Sample::new(half, breadth)
        }))
    }

    fn max_errors(&self) -> [i32; 2] {
        [self.threshold, self.total_errors() - self.threshold - 1]
    }

    pub(super) fn views(&self) -> ViewsEachWay {
        let ahead = |tree: &SimdTree| tree.views[..tree.views_ahead].to_vec();
        self.halves.each_ref().map(ahead)
    }

    pub(super) fn division(&self) -> Division {
        let homes = |views: Vec<View>| views.iter().map(|view| view.homes().collect()).collect();
        Division {
            views: self.views().map(homes),
            middle: self.middle,
            threshold: self.threshold,
        }
    }
}

impl Subtrees for BothEnds {
    fn search_below(
        &self,
        prefixes: &[Prefix],
        request: Request,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let is_forward = |prefix: &Prefix| prefix.numbers().eq([Direction::Forward as u8]);
        let (forward, backward) = prefixes.split_at(prefixes.partition_point(is_forward));
        let mut solutions = Vec::new();
        for (tree, prefixes) in self.halves.iter().zip([forward, backward]) {
            let is_solved = solutions
                .iter()
                .any(|moves: &Vec<Move>| moves.len() <= self.bound);
            if !prefixes.is_empty() && (request.all || !is_solved) {
                solutions.extend(tree.search_below(prefixes, request, context)?);
            }
        }
        Ok(solutions)
    }
}

/// A sample of each half.
pub(super) struct BothEndsSample {
    pub tree: BothEnds,
    pub halves: [Sample; 2],
    /// The nodes of both halves together.
    pub nodes: f64,
}

impl BothEndsSample {
    /// Samples the halves as they are divided.
    pub fn new(tree: BothEnds, breadth: usize) -> BothEndsSample {
        let halves = (tree.halves.clone()).map(|half| Sample::new(Arc::new(half), breadth));
        BothEndsSample::of(tree, halves)
    }

    /// Samples the halves, and divides them at the threshold that makes them about equal.
    pub fn balanced(tree: BothEnds, sample: impl Fn(Arc<SimdTree>) -> Sample) -> BothEndsSample {
        let [mut forward, mut backward] = tree.halves.clone().map(|half| sample(Arc::new(half)));
        let (mut forward_errors, mut backward_errors) = (-1, -1);
        while forward_errors + backward_errors + 1 < tree.total_errors() {
            if forward.nodes_within(forward_errors) <= backward.nodes_within(backward_errors) {
                forward_errors += 1;
            } else {
                backward_errors += 1;
            }
        }
        BothEndsSample::of(tree.with_threshold(forward_errors), [forward, backward])
    }

    fn of(tree: BothEnds, mut halves: [Sample; 2]) -> BothEndsSample {
        let limited = halves.iter_mut().zip(tree.max_errors());
        let nodes = limited
            .map(|(half, errors)| half.nodes_within(errors))
            .sum();
        BothEndsSample {
            tree,
            halves,
            nodes,
        }
    }

    /// Whether it has come upon a solution.
    pub fn has_seen_solution(&self) -> bool {
        self.halves.iter().any(Sample::has_seen_solution)
    }

    /// The prefixes of the subtrees that are not `done`, in order.
    pub fn prefixes(&mut self, done: &Spans) -> impl Iterator<Item = Prefix> + use<> {
        let limited = self.halves.iter_mut().zip(self.tree.max_errors());
        let splitter = |(half, errors)| Splitter::for_units(half, errors, self.nodes, done.clone());
        limited
            .map(splitter)
            .collect::<Vec<_>>()
            .into_iter()
            .flatten()
    }

    /// The higher of the halves' floors for looking ahead.
    pub fn lookahead_floor(&mut self) -> Option<u8> {
        let limited = self.halves.iter_mut().zip(self.tree.max_errors());
        let floors = limited.filter_map(|(half, errors)| half.lookahead_floor(errors));
        floors.max()
    }
}
