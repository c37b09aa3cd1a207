//! All that a search has proved, from which another can go on.

use super::{
    super::{
        found::{Found, Iteration},
        move_string::MoveString,
        tuned::Direction,
    },
    spans::{Span, Spans},
};
use crate::{
    control::Budget,
    error::Result,
    machine::lock,
    puzzle::{Board, Position},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Mutex, time::Duration};

/// What searching has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spent {
    pub generated: u64,
    pub expanded: u64,
    pub nanoseconds: u64,
}

impl Spent {
    /// This, and all that has been counted in `budget`.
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
    /// The end from which `done` was searched.
    pub(super) direction: Direction,
    /// What has been searched to the bound.
    pub(super) done: Spans,
    /// From the start to the goal. They have as many moves as the bound, or one has two more.
    pub(super) solutions: Vec<MoveString>,
    /// The nodes generated, by bound.
    iterations: BTreeMap<usize, u64>,
    pub spent: Spent,
}

impl Progress {
    /// That of a search which has searched no part of its last bound, or else all that it needed.
    pub(super) fn of(found: &Found) -> Progress {
        let pair = |pass: &Iteration| (pass.bound, pass.generated);
        Progress {
            bound: found.lower_bound,
            initial_estimate: found.initial_estimate,
            direction: Direction::Forward,
            done: Spans::default(),
            solutions: found.solutions.iter().cloned().map(MoveString).collect(),
            iterations: found.iterations.iter().map(pair).collect(),
            spent: Spent::default(),
        }
    }

    /// Whether nothing shows it to be of another problem than going from `board` to `goal`.
    pub fn suits(&self, board: &Board, goal: &Board) -> bool {
        let replays = |moves: &MoveString| board.play(moves).is_ok_and(|end| end == *goal);
        let is_long_enough = |moves: &MoveString| moves.len() >= self.bound;
        self.bound % 2 == Position::new(board, goal).blank_steps() % 2
            && self.solutions.iter().all(replays)
            && self.solutions.iter().all(is_long_enough)
    }

    /// Whether it has a shortest solution, or with `all` every one.
    pub(super) fn is_solved(&self, all: bool) -> bool {
        let has_shortest = self.solutions.iter().any(|moves| moves.len() == self.bound);
        has_shortest && (!all || self.done.is_whole())
    }

    /// Notes `spans` that have been searched, and the `solutions` that were found there.
    pub(super) fn add(&mut self, spans: Vec<Span>, solutions: Vec<MoveString>, all: bool) {
        spans.into_iter().for_each(|span| self.done.add(span));
        if !solutions.is_empty() {
            self.add_solutions(self.direction, solutions, all);
        }
    }

    /// Notes `solutions` that were found in a `direction`.
    pub(super) fn add_solutions(
        &mut self,
        direction: Direction,
        solutions: Vec<MoveString>,
        all: bool,
    ) {
        for mut moves in solutions {
            direction.orient(&mut moves.0);
            self.solutions.push(moves);
        }
        self.solutions.sort_unstable();
        self.solutions.dedup();
        if !all {
            self.solutions.sort_by_key(|moves| moves.len());
            self.solutions.truncate(1);
        }
    }

    pub(super) fn count(&mut self, generated: u64) {
        let nodes = self.iterations.entry(self.bound).or_default();
        *nodes = nodes.saturating_add(generated);
    }

    /// The nodes that have gone into the bound.
    pub(super) fn nodes(&self) -> u64 {
        self.iterations.get(&self.bound).copied().unwrap_or(0)
    }

    /// Goes on to the next bound, once this one has been searched in vain.
    pub(super) fn raise_bound(&mut self) {
        self.bound += 2;
        self.done = Spans::default();
        self.count(0);
    }

    /// With its solutions, if it `is_solved`.
    pub(super) fn into_found(self, is_solved: bool) -> Found {
        let iteration = |(bound, generated)| Iteration { bound, generated };
        let solutions = self.solutions.into_iter().filter(|_| is_solved);
        Found {
            solutions: solutions.map(|moves| moves.0).collect(),
            stop: None,
            lower_bound: self.bound,
            initial_estimate: self.initial_estimate,
            iterations: self.iterations.into_iter().map(iteration).collect(),
        }
    }
}

type Store<'a> = Box<dyn Fn(&Progress) -> Result<()> + Sync + 'a>;

/// Where the progress of one board's searches is kept.
pub(crate) struct Logbook<'a> {
    last: Mutex<Option<Progress>>,
    store: Store<'a>,
}

impl<'a> Logbook<'a> {
    /// One whose `last` entry is given, and that passes new ones on to `store`.
    pub fn new(
        last: Option<Progress>,
        store: impl Fn(&Progress) -> Result<()> + Sync + 'a,
    ) -> Self {
        Logbook {
            last: Mutex::new(last),
            store: Box::new(store),
        }
    }

    pub fn last(&self) -> Option<Progress> {
        lock(&self.last).clone()
    }

    pub fn enter(&self, progress: Progress) -> Result<()> {
        (self.store)(&progress)?;
        *lock(&self.last) = Some(progress);
        Ok(())
    }
}
