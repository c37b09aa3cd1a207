//! Searches each bound that the driver asks for, and tries to avoid the last iteration.
//!
//! Most of a plain IDA*'s time goes into its last iteration, which is not needed if a solution of
//! its length is known. So a short iteration keeps its fringe, and the next one searches below that
//! first. That usually finds the solution. If not, the whole tree is searched as usual, so no
//! length is ever skipped.
//!
//! On a board of up to 16 cells, the first few dozen nodes are also searched from the goal, and the
//! search goes on from the end whose tree is smaller.
//!
//! A long iteration begins with a [`FringeBeam`] from either end. Until a solution is known, each
//! work unit also searches its few most promising cut-off children to the next bound. That reaches
//! further than a beam, which must fit in memory.

use super::{
    super::{
        context::Context,
        driver::{Searched, Tree},
        ends::{Direction, Ends},
        progress::Progress,
        work_units::{DescribedViews, Request, Split, TreeDescription},
    },
    beam::FringeBeam,
    block::Block,
    fringe::{Fringe, FringeLimits, FringeMemory},
    node::MAX_BOUND,
    problem::Problem,
    subtrees::Splitter,
    sweep::Sweep,
    tree::SimdTree,
    view_chooser::ViewChooser,
};
use crate::{
    control::{Budget, Stop},
    error::Result,
    puzzle::Move,
    search::result::Interruption,
};
use std::sync::Arc;

/// The fringe has room for one in this many nodes of the last iteration, and at least this many.
const FRINGE_SHARE: u64 = 16;
const MIN_FRINGE_NODES: usize = 8192;
/// Each beam gets one in this many nodes of the iteration, up to some seconds' worth.
const BEAM_SHARE: u64 = 100;
const MAX_BEAM_NODES: u64 = 200_000_000;

pub(crate) struct SimdSearch<'a> {
    problem: Problem<'a>,
    estimate: usize,
    tree: Arc<SimdTree>,
    /// The chooser is made when an iteration is first large enough to repay it.
    chooser: Option<ViewChooser<'a>>,
    /// The fringe of the last iteration, if that kept one. It belongs to `tree`.
    fringe: Option<Fringe>,
    fringe_memory: FringeMemory<'a>,
    /// Whether an iteration has been split. All later ones are too.
    is_long: bool,
    has_tried_backward: bool,
}

impl Tree for SimdSearch<'_> {
    fn estimate(&self) -> usize {
        self.estimate
    }

    /// All solutions have the same parity.
    fn next_bound(&self, bound: usize) -> usize {
        bound + 2
    }

    fn is_within(&self, solution: &[Move], bound: usize) -> bool {
        solution.len() <= bound
    }

    fn iterate(&mut self, progress: &Progress, context: Context) -> Result<Searched, Interruption> {
        if progress.bound > MAX_BOUND {
            return Err(Stop::Bound.into());
        }
        self.try_backward(progress, context)?;
        let mut sweep = Sweep::plain(progress.bound, self.problem.all);
        let limits = self.fringe_limits(progress, context.budget);
        if let Some(fringe) = self.fringe.take() {
            // Everything that is new to this iteration lies below a whole fringe.
            let is_whole = fringe.is_whole();
            sweep.fringe = limits.filter(|_| is_whole);
            let solutions = self.sweep(fringe.into_seeds(), sweep, context)?;
            if is_whole || !solutions.is_empty() {
                return Ok(Searched::Whole(solutions));
            }
        }
        self.is_long |= progress.is_long(self.problem.long_nodes);
        if self.is_long {
            self.fringe_memory.release();
            return self
                .split(progress, context)
                .map(Box::new)
                .map(Searched::InUnits);
        }
        self.improve_tree(progress, context)?;
        sweep.fringe = limits;
        let root = self.tree.seeds_at(&self.tree.root, sweep.bound);
        Ok(Searched::Whole(self.sweep(root, sweep, context)?))
    }

    /// Sends a beam from each end, for a solution of this bound or the next.
    fn probe(&mut self, progress: &mut Progress, nodes: u64, context: Context) -> Result<(), Stop> {
        let bound = progress.bound;
        let Some(chooser) = self.chooser.as_ref().filter(|_| !self.problem.is_plain()) else {
            return Ok(());
        };
        // The last iteration has looked ahead from its own end, so the other is the likelier now.
        let directions = match progress.ends {
            Ends::One(direction) => [direction.opposite(), direction],
            Ends::Both(_) => Direction::BOTH,
        };
        for tree in directions.into_iter().filter_map(|it| chooser.best(it)) {
            let beam = FringeBeam {
                longest: longest_of_use(progress, context.budget),
                nodes: (nodes / BEAM_SHARE).min(MAX_BEAM_NODES),
            };
            let solution = beam.search(tree, context)?;
            let is_shortest = solution.as_ref().is_some_and(|moves| moves.len() <= bound);
            progress.add_solutions(Vec::from_iter(solution), false);
            if is_shortest {
                break;
            }
        }
        Ok(())
    }

    fn expected_nodes(&mut self, bound: usize) -> Option<f64> {
        // A table that fails here fails the search too.
        let chooser = self.chooser.as_mut().filter(|_| self.is_long)?;
        chooser.nodes(bound).ok()
    }
}

impl<'a> SimdSearch<'a> {
    pub fn new(problem: Problem<'a>, budget: &'a Budget<'a>) -> Result<Self> {
        let tree = problem.first_tree(budget)?;
        Ok(SimdSearch {
            problem,
            estimate: tree.root.estimate,
            tree: Arc::new(tree),
            chooser: None,
            fringe: None,
            fringe_memory: FringeMemory::new(budget),
            is_long: false,
            has_tried_backward: false,
        })
    }

    /// Searches below `seeds`, keeps the fringe, and gives the solutions.
    fn sweep(
        &mut self,
        seeds: Vec<Block>,
        sweep: Sweep,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let result = self.tree.sweep(seeds, sweep, context)?;
        self.keep(result.fringe, sweep.bound);
        self.tree.solutions(result.goals, sweep, context)
    }

    /// Searches from the goal up to the last bound, and goes on from there if that tree is smaller.
    /// A tree that is smaller while it has a few dozen nodes mostly stays so.
    fn try_backward(&mut self, progress: &Progress, context: Context) -> Result<(), Interruption> {
        let budget = context.budget;
        let forward_nodes = progress.all_nodes();
        if self.has_tried_backward
            || self.fringe.is_none()
            || forward_nodes < self.problem.trial_nodes
        {
            return Ok(());
        }
        self.has_tried_backward = true;
        let problem = self.problem;
        let open = || problem.tables.catalogue(Direction::Backward, forward_nodes);
        let Some(views) = budget.untimed(open)? else {
            return Ok(());
        };
        let backward = problem.tree_from(Direction::Backward, &views, budget)?;
        let last_bound = progress.bound - 2;
        let sweep = Sweep {
            fringe: Some(FringeLimits {
                room: MIN_FRINGE_NODES,
                floor: 0,
            }),
            thread_nodes: forward_nodes,
            ..Sweep::plain(last_bound, false)
        };
        let before = budget.generated();
        let root = backward.seeds_at(&backward.root, last_bound);
        let result = backward.sweep(root, sweep, context)?;
        if budget.generated() - before < forward_nodes {
            self.tree = Arc::new(backward);
            self.keep(result.fringe, last_bound);
        }
        Ok(())
    }

    /// Keeps the `fringe` of a `bound`, unless the root itself was over that bound and so is missing.
    fn keep(&mut self, fringe: Fringe, bound: usize) {
        let has_root = self.tree.root.estimate <= bound;
        self.fringe = (has_root && fringe.is_kept()).then_some(fringe);
    }

    /// How much of its fringe the current iteration keeps, if any.
    fn fringe_limits(&mut self, progress: &Progress, budget: &Budget) -> Option<FringeLimits> {
        if self.is_long || self.problem.is_plain() || !budget.wants(progress.bound + 2) {
            return None;
        }
        let wanted = progress.previous_nodes() / FRINGE_SHARE;
        let room = self.fringe_memory.room_for(wanted, self.tree.node_bytes());
        Some(FringeLimits {
            room: room.max(MIN_FRINGE_NODES),
            floor: self.fringe.as_ref().map_or(0, Fringe::floor),
        })
    }

    /// Takes better views and a deeper pruner, if the search has grown enough to repay them.
    fn improve_tree(&mut self, progress: &Progress, context: Context) -> Result<(), Interruption> {
        let is_large = progress.expected_nodes() >= Some(self.problem.choosing_nodes);
        if is_large && self.problem.may_choose() {
            let chooser = self.chooser(context.budget)?;
            chooser.choose_for(progress.bound, None, context)?;
            self.tree = chooser.one_end.tree.clone();
        }
        let nodes = progress.previous_nodes();
        let pruner = self.problem.pruner_after(nodes, context.budget);
        if !std::ptr::eq(pruner, self.tree.pruner) {
            Arc::make_mut(&mut self.tree).pruner = pruner;
        }
        Ok(())
    }

    fn chooser(&mut self, budget: &Budget) -> Result<&mut ViewChooser<'a>> {
        let make = || ViewChooser::new(self.problem, budget);
        let chooser = self.chooser.take().map_or_else(make, Ok)?;
        Ok(self.chooser.insert(chooser))
    }

    fn split(&mut self, progress: &Progress, context: Context) -> Result<Split, Interruption> {
        let problem = self.problem;
        let bound = progress.bound;
        let looks_ahead = !problem.is_plain() && longest_of_use(progress, context.budget) > bound;
        let chooser = self.chooser(context.budget)?;
        chooser.choose_for(bound, progress.begun_from(), context)?;

        let previous_nodes = chooser.previous_nodes(bound);
        let describe = |views| TreeDescription::Simd {
            tiles: problem.start.tiles.clone(),
            home: problem.start.home,
            views,
            pruning: problem.pruning,
            previous_nodes,
        };
        let request = |lookahead_floor: Option<u8>| Request {
            bound,
            all: problem.all,
            lookahead_floor: lookahead_floor.filter(|_| looks_ahead),
        };
        if let Some(sample) = &mut chooser.both_ends {
            let division = sample.tree.division();
            let ends = Ends::Both(division.clone());
            return Ok(Split {
                tree: Arc::new(sample.tree.clone()),
                description: describe(DescribedViews::BothEnds { division, bound }),
                request: request(sample.lookahead_floor()),
                nodes: sample.nodes,
                prefixes: Box::new(sample.prefixes(&progress.done_from(&ends))),
                ends,
            });
        }
        let sample = &mut chooser.one_end;
        let tree = sample.tree.clone();
        let ends = Ends::One(tree.direction);
        let homes = tree.views.iter().map(|view| view.homes().collect());
        let errors = tree.root_slack(bound);
        let nodes = sample.nodes(bound);
        let done = progress.done_from(&ends);
        Ok(Split {
            description: describe(DescribedViews::OneEnd(tree.direction, homes.collect())),
            tree,
            ends,
            request: request(sample.lookahead_floor(errors)),
            nodes,
            prefixes: Box::new(Splitter::for_units(sample, errors, nodes, done)),
        })
    }
}

/// The next bound, unless a solution of that length is known or unwanted. Then it is this bound.
fn longest_of_use(progress: &Progress, budget: &Budget) -> usize {
    let next_bound = progress.bound + 2;
    let is_wanted = next_bound <= MAX_BOUND && budget.wants(next_bound);
    let is_known = |moves: &Vec<Move>| moves.len() <= next_bound;
    if is_wanted && !progress.solutions.iter().any(is_known) {
        next_bound
    } else {
        progress.bound
    }
}
