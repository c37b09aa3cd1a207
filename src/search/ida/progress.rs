//! All that a search has proved. It is the content of a checkpoint.

use super::{
    ends::{Direction, Ends},
    spans::Spans,
};
use crate::{
    control::{Budget, Stop},
    error::Result,
    machine::lock,
    puzzle::{Board, GoalSet, Metric, Move},
    search::result::{Iteration, SearchResult},
};
use serde::{Deserialize, Serialize};
use std::{sync::Mutex, time::Duration};

/// No search that saves checkpoints gets near this bound.
const MAX_SAVED_BOUND: usize = 1000;
/// The growth between tiny iterations means little, so no more than this is expected.
const MAX_GROWTH: f64 = 32.0;

/// The nodes and time that a search has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spent {
    pub generated: u64,
    pub expanded: u64,
    pub nanoseconds: u64,
}

impl Spent {
    /// The sum of these totals and those of `budget`.
    pub fn with(self, budget: &Budget) -> Spent {
        let nanoseconds = budget.elapsed().as_nanos() as u64;
        Spent {
            generated: self.generated.saturating_add(budget.generated()),
            expanded: self.expanded.saturating_add(budget.expanded()),
            nanoseconds: self.nanoseconds.saturating_add(nanoseconds),
        }
    }

    pub fn time(self) -> Duration {
        Duration::from_nanos(self.nanoseconds)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// No solution is shorter.
    pub bound: usize,
    initial_estimate: Option<usize>,
    /// The ends from which `done` was searched.
    #[serde(rename = "direction")]
    pub(super) ends: Ends,
    /// The parts of the bound's iteration that have been searched.
    pub(super) done: Spans,
    /// Solutions from the start to the goal: of the bound's length, or the best so far.
    #[serde(with = "as_letters")]
    pub(super) solutions: Vec<Vec<Move>>,
    /// The last iteration is the bound's own.
    #[serde(with = "by_bound")]
    pub(super) iterations: Vec<Iteration>,
    /// The totals of all runs, as of the last checkpoint.
    pub spent: Spent,
}

impl Progress {
    pub(super) fn new(estimate: usize) -> Progress {
        Progress {
            bound: estimate,
            initial_estimate: Some(estimate),
            ends: Ends::One(Direction::Forward),
            done: Spans::default(),
            solutions: Vec::new(),
            iterations: Vec::new(),
            spent: Spent::default(),
        }
    }

    /// Whether it can be the progress of a search from `board` to `goal`.
    pub fn suits(&self, board: &Board, goal: &GoalSet, metric: Metric) -> bool {
        let replays = |moves: &Vec<Move>| board.play(moves).is_ok_and(|end| goal.contains(&end));
        let is_long_enough = |moves: &Vec<Move>| metric.length(moves) >= self.bound;
        let start = goal.position(board);
        let has_parity = self.bound % 2 == start.blank_steps() % 2;
        let has_sound_ends = || match &self.ends {
            Ends::One(_) => true,
            Ends::Both(division) => goal.whole().is_some() && division.suits(&start, self.bound),
        };
        (has_parity || metric == Metric::MultiTile || !goal.has_parity())
            && self.bound <= MAX_SAVED_BOUND
            && has_sound_ends()
            && self.solutions.iter().all(replays)
            && self.solutions.iter().all(is_long_enough)
    }

    pub(super) fn begin_iteration(&mut self, bound: usize, threshold: usize) {
        self.bound = bound;
        self.done.clear();
        self.iterations.push(Iteration {
            bound: threshold,
            generated: 0,
        });
    }

    /// The ends of the current iteration, if some of it has been searched.
    pub(super) fn begun_from(&self) -> Option<&Ends> {
        (!self.done.is_empty()).then_some(&self.ends)
    }

    /// The spans that are done, if they were searched from these `ends`.
    pub(super) fn done_from(&self, ends: &Ends) -> Spans {
        let done = (*ends == self.ends).then(|| self.done.clone());
        done.unwrap_or_default()
    }

    pub(super) fn set_ends(&mut self, ends: Ends) {
        self.done = self.done_from(&ends);
        self.ends = ends;
    }

    /// Keeps the shortest solution, or with `all` each that is as long as the bound.
    pub(super) fn add_solutions(&mut self, solutions: Vec<Vec<Move>>, all: bool) {
        if solutions.is_empty() {
            return;
        }
        self.solutions.extend(solutions);
        self.solutions.sort_unstable();
        self.solutions.dedup();
        if !all {
            self.solutions.sort_by_key(|moves| moves.len());
            self.solutions.truncate(1);
        }
    }

    pub(super) fn count(&mut self, generated: u64) {
        if let Some(current) = self.iterations.last_mut() {
            current.generated = current.generated.saturating_add(generated);
        }
    }

    /// The nodes that the current iteration has generated so far.
    pub(super) fn nodes(&self) -> u64 {
        self.iterations.last().map_or(0, |last| last.generated)
    }

    /// The nodes of all the iterations.
    pub(super) fn all_nodes(&self) -> u64 {
        let nodes = self.iterations.iter().map(|iteration| iteration.generated);
        nodes.fold(0, u64::saturating_add)
    }

    /// The nodes of the iteration before the current one.
    pub(super) fn previous_nodes(&self) -> u64 {
        let previous = self.iterations.iter().nth_back(1);
        previous.map_or(0, |previous| previous.generated)
    }

    /// The nodes of the whole current iteration, if it grows as the previous one did.
    pub(super) fn expected_nodes(&self) -> Option<u64> {
        let [.., earlier, previous, _] = self.iterations[..] else {
            return None;
        };
        let growth = previous.generated as f64 / earlier.generated.max(1) as f64;
        Some((previous.generated as f64 * growth.clamp(1.0, MAX_GROWTH)) as u64)
    }

    /// Whether the current iteration should be split into work units, if those of so many `nodes`
    /// are. A search that has a checkpoint always splits, so that every run makes progress.
    pub(super) fn is_long(&self, nodes: u64) -> bool {
        self.spent != Spent::default() || self.expected_nodes().unwrap_or(0) >= nodes
    }

    /// The single-tile moves of the best solution so far.
    pub(super) fn best_length(&self) -> Option<usize> {
        self.solutions.iter().map(Vec::len).min()
    }

    /// A search that was stopped gives only its best solution, since a list would be incomplete.
    pub(super) fn into_result(mut self, stop: Option<Stop>) -> SearchResult {
        if stop.is_some() {
            self.solutions.truncate(1);
        }
        SearchResult {
            solutions: self.solutions,
            stop,
            lower_bound: self.bound,
            initial_estimate: self.initial_estimate,
            iterations: self.iterations,
        }
    }
}

/// Stores each solution as a string of letters.
pub(super) mod as_letters {
    use super::{super::spans::Prefix, Move};
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(solutions: &[Vec<Move>], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(solutions.iter().map(|moves| Prefix::of_moves(moves)))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Vec<Move>>, D::Error> {
        let paths = Vec::<Prefix>::deserialize(from)?;
        Ok(paths.iter().map(|path| path.moves().collect()).collect())
    }
}

/// Stores the iterations as a map from each bound to its nodes.
mod by_bound {
    use super::Iteration;
    use serde::{Deserialize, Deserializer, Serializer};
    use std::collections::BTreeMap;

    pub fn serialize<S: Serializer>(iterations: &[Iteration], to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(iterations.iter().map(|it| (it.bound, it.generated)))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Iteration>, D::Error> {
        let nodes = BTreeMap::deserialize(from)?.into_iter();
        let iteration = |(bound, generated)| Iteration { bound, generated };
        Ok(nodes.map(iteration).collect())
    }
}

/// Keeps the last checkpoint of one board's search, and passes each new one on to be stored.
pub(crate) struct CheckpointStore<'a> {
    last: Mutex<Option<Progress>>,
    write: Box<WriteCheckpoint<'a>>,
}

type WriteCheckpoint<'a> = dyn Fn(&Progress) -> Result<()> + Sync + 'a;

impl<'a> CheckpointStore<'a> {
    pub fn new(
        last: Option<Progress>,
        write: impl Fn(&Progress) -> Result<()> + Sync + 'a,
    ) -> Self {
        CheckpointStore {
            last: Mutex::new(last),
            write: Box::new(write),
        }
    }

    pub fn last(&self) -> Option<Progress> {
        lock(&self.last).clone()
    }

    pub fn save(&self, progress: Progress) -> Result<()> {
        (self.write)(&progress)?;
        *lock(&self.last) = Some(progress);
        Ok(())
    }
}
