//! The loop that raises IDA*'s bound.
//!
//! A short iteration is searched in one piece. A long one is split into work units, and between two
//! of those the driver can save a checkpoint.

use super::{
    context::Context,
    progress::{CheckpointStore, Progress, Spent},
    spans::Span,
    work_units::{Split, WorkQueue},
};
use crate::{
    control::{Event, Forecast, Stop},
    error::Result,
    puzzle::Move,
    search::result::{Interruption, SearchResult, likely_lower_bound, solution_bytes},
};
use std::{sync::Arc, thread, time::Duration};

/// A search that is stopped after fewer nodes is quicker to repeat than to save.
const NODES_WORTH_SAVING: u64 = 1_000_000;
/// How long an iteration's speed is measured before a forecast is sent.
const TIME_BEFORE_FORECAST: Duration = Duration::from_secs(1);
/// The bounds that such a forecast covers, while no solution is known.
const FORECAST_BOUNDS: usize = 3;
/// No bound after one of this many nodes is forecast.
const MAX_FORECAST_NODES: f64 = 1e17;
/// No iteration is taken to have more than this many times the nodes of the one before.
const MAX_GROWTH: f64 = 12.0;
/// The sleep between two checks for the results of other processes.
const POLL_INTERVAL: Duration = Duration::from_micros(500);

/// The search tree of one board. The bound is a length: no solution is shorter.
pub(crate) trait Tree {
    /// The heuristic's value for the start. It is 0 only if the start is the goal.
    fn estimate(&self) -> usize;

    fn first_bound(&self) -> usize {
        self.estimate()
    }

    /// The bound after one that has no solution.
    fn next_bound(&self, bound: usize) -> usize;

    /// The highest cost that the iteration for a `bound` expands, in moves.
    fn threshold(&self, bound: usize) -> usize {
        bound
    }

    /// Whether a solution that has been found is short enough to end the search.
    fn is_within(&self, solution: &[Move], bound: usize) -> bool;

    /// Searches the iteration for the bound of `progress`, or splits it if it is long.
    fn iterate(&mut self, progress: &Progress, context: Context) -> Result<Searched, Interruption>;

    /// Looks for a solution before a long iteration, with a small share of its `nodes`.
    fn probe(
        &mut self,
        _progress: &mut Progress,
        _nodes: u64,
        _context: Context,
    ) -> Result<(), Stop> {
        Ok(())
    }

    /// The nodes of an iteration, if the tree can estimate them and its iterations are long by now.
    fn expected_nodes(&mut self, _bound: usize) -> Option<f64> {
        None
    }
}

/// How much of an iteration a tree has searched.
pub(crate) enum Searched {
    /// All of it, or up to a solution. These are the solutions.
    Whole(Vec<Vec<Move>>),
    /// None of it yet.
    InUnits(Box<Split>),
}

/// Looks for any solution, with a small share of the nodes of an iteration.
pub(crate) type FindSolution<'a> = &'a dyn Fn(&Progress, u64) -> Result<Option<Vec<Move>>>;

/// The caller's part in long iterations.
pub(crate) struct Hooks<'a> {
    pub checkpoints: Option<&'a CheckpointStore<'a>>,
    /// The search time between two checkpoints.
    pub save_every: Duration,
    /// Is given each long iteration's queue, so that other processes can take work units.
    pub on_split: &'a dyn Fn(&Arc<WorkQueue>),
    pub find_solution: FindSolution<'a>,
    /// The search gives up once an iteration that it cannot avoid has more nodes than this.
    pub reach: f64,
}

impl Hooks<'_> {
    pub const NONE: Hooks<'static> = Hooks {
        checkpoints: None,
        save_every: Duration::MAX,
        on_split: &|_| {},
        find_solution: &|_, _| Ok(None),
        reach: f64::INFINITY,
    };
}

/// Finds a solution, or with `all` every shortest one. It resumes from the last checkpoint, if any.
pub(crate) fn search(
    tree: &mut dyn Tree,
    all: bool,
    context: Context,
    hooks: &Hooks,
) -> Result<SearchResult> {
    if tree.estimate() == 0 {
        return Ok(SearchResult::already_solved());
    }
    let resumed = hooks.checkpoints.and_then(CheckpointStore::last);
    let resumed_bound = resumed.as_ref().map(|progress| progress.bound);
    let mut progress = resumed.unwrap_or_else(|| Progress::new(tree.estimate()));
    if progress.iterations.is_empty() {
        let bound = tree.first_bound();
        progress.begin_iteration(bound, tree.threshold(bound));
    }
    let mut driver = Driver {
        tree,
        all,
        context,
        hooks,
        spent_before: progress.spent,
        progress,
        resumed_bound,
        saved_at: resumed_bound.map(|_| Duration::ZERO),
        counted: context.budget.generated(),
    };
    let stop = driver.run().err().map(Interruption::into_stop);
    driver.finish(stop.transpose()?)
}

struct Driver<'a> {
    tree: &'a mut dyn Tree,
    all: bool,
    context: Context<'a>,
    hooks: &'a Hooks<'a>,
    progress: Progress,
    /// Nodes and time spent by earlier runs of this search.
    spent_before: Spent,
    /// The bound of the checkpoint that this run resumed.
    resumed_bound: Option<usize>,
    /// The search time at which a checkpoint was last saved or resumed.
    saved_at: Option<Duration>,
    /// The budget's nodes that have been added to the iterations of `progress`.
    counted: u64,
}

impl Driver<'_> {
    fn run(&mut self) -> Result<(), Interruption> {
        while !self.is_solved() {
            if self.progress.done.is_whole() {
                let bound = self.tree.next_bound(self.progress.bound);
                self.progress
                    .begin_iteration(bound, self.tree.threshold(bound));
            } else {
                self.iterate()?;
            }
        }
        Ok(())
    }

    fn is_solved(&self) -> bool {
        self.has_solution_within(self.progress.bound)
            && (!self.all || self.progress.done.is_whole())
    }

    fn has_solution_within(&self, bound: usize) -> bool {
        let is_within = |moves: &Vec<Move>| self.tree.is_within(moves, bound);
        self.progress.solutions.iter().any(is_within)
    }

    /// Searches until the bound is exhausted or the board is solved.
    fn iterate(&mut self) -> Result<(), Interruption> {
        if !self.context.budget.wants(self.progress.bound) {
            return Err(Stop::Length.into());
        }
        self.context.lower_bound = self.progress.bound;
        self.expect_nodes(self.progress.expected_nodes());
        // Splitting an iteration takes time too, so a solution is looked for first where possible.
        let known_nodes = self.tree.expected_nodes(self.progress.bound);
        if let Some(nodes) = known_nodes {
            self.prepare(nodes)?;
        }
        if self.is_solved() {
            return Ok(());
        }
        match self.tree.iterate(&self.progress, self.context)? {
            Searched::Whole(solutions) => Ok(self.record([Span::WHOLE], solutions)?),
            Searched::InUnits(split) => {
                if known_nodes.is_none() {
                    self.prepare(split.nodes)?;
                }
                self.search_units(*split)
            }
        }
    }

    /// Looks for a solution before a long iteration of so many `nodes`, and gives up if a proof is
    /// out of reach.
    fn prepare(&mut self, nodes: f64) -> Result<(), Interruption> {
        // Short runs that each repeated the looking would never get past it.
        let is_resumed = self.resumed_bound == Some(self.progress.bound);
        if !is_resumed || self.progress.solutions.is_empty() {
            let solution = (self.hooks.find_solution)(&self.progress, nodes as u64)?;
            self.progress
                .add_solutions(Vec::from_iter(solution), self.all);
        }
        if !self.is_solved() && self.is_out_of_reach(nodes) {
            return Err(Stop::OutOfReach.into());
        }
        if !is_resumed && !self.is_solved() {
            self.tree
                .probe(&mut self.progress, nodes as u64, self.context)?;
        }
        Ok(())
    }

    /// Whether this iteration, which has so many `nodes`, or a later one that the best solution
    /// makes all but certain, is too large.
    fn is_out_of_reach(&mut self, nodes: f64) -> bool {
        let best = self.progress.best_length().unwrap_or(0);
        let mut bound = self.progress.bound;
        let mut most_nodes = nodes;
        while self.tree.next_bound(bound) < likely_lower_bound(best) {
            bound = self.tree.next_bound(bound);
            most_nodes *= MAX_GROWTH;
        }
        let reach = self.hooks.reach;
        most_nodes > reach && self.tree.expected_nodes(bound).unwrap_or(nodes) > reach
    }

    /// Sets the forecast that progress reports give, from the `nodes` of the whole iteration.
    fn expect_nodes(&mut self, nodes: Option<u64>) {
        let generated = self.context.budget.generated();
        let nodes_left = nodes.map(|nodes| nodes.saturating_sub(self.progress.nodes()));
        self.context.forecast = nodes_left.map(|left| generated.saturating_add(left));
    }

    fn search_units(&mut self, split: Split) -> Result<(), Interruption> {
        let budget = self.context.budget;
        self.progress.set_ends(split.ends.clone());
        let nodes = split.nodes as u64;
        let queue = Arc::new(WorkQueue::new(split));
        (self.hooks.on_split)(&queue);

        let next_bound = self.tree.next_bound(self.progress.bound);
        if self.has_solution_within(next_bound) {
            queue.stop_looking_ahead();
        }
        self.expect_nodes(Some(nodes));
        self.count_nodes();
        let mut measured_since = Some(Spent::default().with(budget));
        while !self.progress.done.is_whole() && !self.is_solved() {
            let due = self.saved_at.unwrap_or_default();
            if budget.elapsed() >= due.saturating_add(self.hooks.save_every) {
                self.save()?;
            }
            self.search_next_unit(&queue)?;
            let is_due =
                |since: &mut Spent| budget.elapsed() >= since.time() + TIME_BEFORE_FORECAST;
            if let Some(since) = measured_since.take_if(is_due) {
                self.send_forecast(since);
            }
        }
        Ok(())
    }

    /// Searches a work unit if one is left, and records all units that have been finished.
    fn search_next_unit(&mut self, queue: &WorkQueue) -> Result<(), Stop> {
        let Context { budget, cores, .. } = self.context;
        self.context.poll()?;
        let before = Spent::default().with(budget);
        match queue.take(cores.within_reach()) {
            Some(unit) => queue.finish(unit.search(&*queue.tree, self.context)?),
            None => thread::sleep(POLL_INTERVAL),
        }
        let results = queue.take_results();
        let generated_elsewhere = results.generated - (budget.generated() - before.generated);
        let expanded_elsewhere = results.expanded - (budget.expanded() - before.expanded);
        budget.count(generated_elsewhere, expanded_elsewhere);
        self.record(results.spans, results.solutions)
    }

    /// Records `spans` that have been searched, and the `solutions` that were found in them.
    fn record(
        &mut self,
        spans: impl IntoIterator<Item = Span>,
        solutions: Vec<Vec<Move>>,
    ) -> Result<(), Stop> {
        self.count_nodes();
        let progress = &mut self.progress;
        spans.into_iter().for_each(|span| progress.done.add(span));
        progress.add_solutions(solutions, self.all);
        if solution_bytes(progress.solutions.len(), progress.bound) > self.context.budget.memory() {
            return Err(Stop::Memory);
        }
        Ok(())
    }

    fn count_nodes(&mut self) {
        let generated = self.context.budget.generated();
        self.progress.count(generated - self.counted);
        self.counted = generated;
    }

    /// Sends the forecast of the coming bounds, at the speed that the search has had `since` then.
    fn send_forecast(&mut self, since: Spent) {
        let budget = self.context.budget;
        let seconds = (budget.elapsed() - since.time()).as_secs_f64();
        let speed = (budget.generated() - since.generated) as f64 / seconds;
        let best = self.progress.best_length();
        let mut bounds = Vec::new();
        let mut bound = self.progress.bound;
        while let Some(nodes) = self.tree.expected_nodes(bound) {
            bounds.push(Forecast::at_speed(bound, nodes, speed));
            bound = self.tree.next_bound(bound);
            let is_last = best.map_or(bounds.len() == FORECAST_BOUNDS, |best| best <= bound);
            if is_last || nodes > MAX_FORECAST_NODES {
                break;
            }
        }
        if !bounds.is_empty() {
            let bounds = &bounds;
            let board = budget.control.board();
            budget.control.send(Event::Forecast {
                bounds,
                best,
                board,
            });
        }
    }

    /// Saves a checkpoint, unless the search may have used a table that has changed.
    fn save(&mut self) -> Result<(), Interruption> {
        let Some(checkpoints) = self.hooks.checkpoints else {
            return Ok(());
        };
        let budget = self.context.budget;
        if budget.is_outdated() {
            return Err(Stop::Outdated.into());
        }
        self.progress.spent = self.spent_before.with(budget);
        checkpoints.save(self.progress.clone())?;
        self.saved_at = Some(budget.elapsed());
        Ok(())
    }

    fn finish(mut self, mut stop: Option<Stop>) -> Result<SearchResult> {
        self.count_nodes();
        let is_large = self.context.budget.generated() >= NODES_WORTH_SAVING;
        let is_worth_saving = self.saved_at.is_some() || (stop.is_some() && is_large);
        if is_worth_saving && let Err(interruption) = self.save() {
            stop = Some(interruption.into_stop()?);
        }
        Ok(self.progress.into_result(stop))
    }
}
