//! The loop that raises IDA*'s bound.
//!
//! A short iteration is searched in one piece. A long one is split into work units, and between two
//! of those the driver can save a checkpoint.

use super::{
    context::{Context, Interruption},
    progress::{CheckpointStore, Progress, Spent},
    spans::Span,
    work_units::{Split, WorkQueue},
};
use crate::{
    control::{Event, Forecast, Stop},
    error::Result,
    puzzle::Move,
    search::result::{SearchResult, solution_bytes},
};
use std::{sync::Arc, thread, time::Duration};

/// A search that is stopped after fewer nodes is quicker to repeat than to save.
const NODES_WORTH_SAVING: u64 = 1_000_000;
/// How long an iteration's speed is measured before a forecast is sent.
const TIME_BEFORE_FORECAST: Duration = Duration::from_secs(1);
/// The bounds that such a forecast covers.
const FORECAST_BOUNDS: usize = 3;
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

    /// Looks for a solution before a long iteration, with a small share of its nodes.
    fn probe(&mut self, _progress: &mut Progress, _context: Context) -> Result<(), Stop> {
        Ok(())
    }

    /// The nodes of a long iteration, if the tree can estimate them.
    fn expected_nodes(&mut self, _bound: usize) -> Option<f64> {
        None
    }
}

/// How much of an iteration a tree has searched.
pub(crate) enum Searched {
    /// All of it, or up to a solution. These are the solutions.
    Whole(Vec<Vec<Move>>),
    /// None of it yet.
    InUnits(Split),
}

/// The caller's checkpoint store and listener, for long iterations.
pub(crate) struct Hooks<'a> {
    pub checkpoints: Option<&'a CheckpointStore<'a>>,
    /// The search time between two checkpoints.
    pub save_every: Duration,
    /// Is given each long iteration's queue, so that other processes can take work units.
    pub on_split: &'a dyn Fn(&Arc<WorkQueue>),
}

impl Hooks<'_> {
    pub const NONE: Hooks<'static> = Hooks {
        checkpoints: None,
        save_every: Duration::MAX,
        on_split: &|_| {},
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
        let progress = &self.progress;
        let is_within = |moves: &Vec<Move>| self.tree.is_within(moves, progress.bound);
        progress.solutions.iter().any(is_within) && (!self.all || progress.done.is_whole())
    }

    /// Searches until the bound is exhausted or the board is solved.
    fn iterate(&mut self) -> Result<(), Interruption> {
        if !self.context.budget.wants(self.progress.bound) {
            return Err(Stop::Length.into());
        }
        self.context.lower_bound = self.progress.bound;
        self.expect_nodes(self.progress.expected_nodes());
        match self.tree.iterate(&self.progress, self.context)? {
            Searched::Whole(solutions) => Ok(self.record([Span::WHOLE], solutions)?),
            Searched::InUnits(split) => self.search_units(split),
        }
    }

    /// Sets the forecast that progress reports give, from the `nodes` of the whole iteration.
    fn expect_nodes(&mut self, nodes: Option<u64>) {
        let generated = self.context.budget.generated();
        let nodes_left = nodes.map(|nodes| nodes.saturating_sub(self.progress.nodes()));
        self.context.forecast = nodes_left.map(|left| generated.saturating_add(left));
    }

    fn search_units(&mut self, split: Split) -> Result<(), Interruption> {
        let budget = self.context.budget;
        self.progress.set_direction(split.direction);
        let nodes = split.nodes as u64;
        let queue = Arc::new(WorkQueue::new(split));
        (self.hooks.on_split)(&queue);

        // Short runs that each repeated the probe would never get past it.
        if self.resumed_bound != Some(self.progress.bound) {
            self.tree.probe(&mut self.progress, self.context)?;
        }
        if !self.progress.solutions.is_empty() {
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
        let is_last = !self.progress.solutions.is_empty();
        let count = if is_last { 1 } else { FORECAST_BOUNDS };
        let mut bounds = Vec::new();
        let mut bound = self.progress.bound;
        while bounds.len() < count
            && let Some(nodes) = self.tree.expected_nodes(bound)
        {
            bounds.push(Forecast::at_speed(bound, nodes, speed));
            bound = self.tree.next_bound(bound);
        }
        if !bounds.is_empty() {
            budget.control.send(Event::Forecast { bounds: &bounds });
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
