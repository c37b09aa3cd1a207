//! Hands out one iteration in **parcels** of subtrees, and notes which have been searched.

use super::{
    super::{
        move_string::MoveString,
        tuned::{Means, Route, Terms},
    },
    sample::Sample,
    spans::{Mark, Span, Spans},
    splitter::Splitter,
};
use crate::{control::Stop, machine::lock};
use serde::{Deserialize, Serialize};
use std::{
    iter::Peekable,
    sync::{Arc, Mutex},
};

/// A parcel should have so many nodes for each thread that searches it: a quarter of a second's.
const PARCEL_NODES: f64 = 8e6;
/// But an iteration should have no fewer parcels than this.
const FEWEST_PARCELS: f64 = 16.0;
/// A parcel should have at least so many subtrees, since a few are far larger than the mean.
const SUBTREES_A_PARCEL: f64 = 256.0;
/// The most subtrees for each thread, however small they are.
const MOST_SUBTREES: usize = 4096;
/// Subtrees are split off at least this far below the bound, so that none is a solution itself.
const SPLIT_MARGIN: usize = 4;

/// Some subtrees that follow one another.
#[derive(Serialize, Deserialize)]
pub(crate) struct Parcel {
    /// What is done when they are. It may have more, that was done before.
    span: Span,
    prefixes: Vec<MoveString>,
    terms: Terms,
}

/// What came of a parcel.
#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt {
    span: Span,
    subtrees: usize,
    solutions: Vec<MoveString>,
    generated: u64,
    expanded: u64,
}

impl Parcel {
    /// `forecast` is for reports.
    pub fn search(
        &self,
        route: &Route,
        forecast: Option<u64>,
        means: Means,
    ) -> Result<Receipt, Stop> {
        let generated_before = means.budget.generated();
        let expanded_before = means.budget.expanded();
        let solutions = route.search_below(&self.prefixes, self.terms, forecast, means)?;
        Ok(Receipt {
            span: self.span.clone(),
            subtrees: self.prefixes.len(),
            solutions,
            generated: means.budget.generated() - generated_before,
            expanded: means.budget.expanded() - expanded_before,
        })
    }
}

/// What has been handed in since it was last asked for.
#[derive(Default)]
pub(super) struct Returns {
    pub spans: Vec<Span>,
    pub solutions: Vec<MoveString>,
    /// The nodes of all those parcels.
    pub generated: u64,
    pub expanded: u64,
}

pub(crate) struct Dispatch {
    pub route: Arc<Route>,
    /// Those of the iteration before.
    #[cfg(feature = "mpi")]
    pub last_nodes: u64,
    /// The nodes that a parcel should have for each thread.
    parcel_nodes: f64,
    counter: Mutex<Counter>,
}

struct Counter {
    splitter: Peekable<Splitter>,
    /// All before this has been handed out.
    cursor: Mark,
    /// In the next parcel, for each thread.
    subtrees: usize,
    terms: Terms,
    returns: Returns,
}

impl Dispatch {
    /// For what is not `done` of an iteration on the route of `sample`.
    pub(super) fn new(sample: &mut Sample, terms: Terms, done: Spans) -> Dispatch {
        let nodes = sample.nodes(terms.bound);
        let parcel_nodes = PARCEL_NODES.min(nodes / FEWEST_PARCELS).max(1.0);
        let wanted_subtrees = SUBTREES_A_PARCEL * nodes / parcel_nodes;
        let highest = terms.bound.saturating_sub(SPLIT_MARGIN);
        let mut split_bounds = (sample.first_bound()..highest).step_by(2);
        let split_bound = split_bounds.find(|&bound| sample.nodes(bound) >= wanted_subtrees);
        let route = sample.route.clone();
        let splitter = Splitter::new(route.clone(), split_bound.unwrap_or(highest), done);
        Dispatch {
            route,
            #[cfg(feature = "mpi")]
            last_nodes: sample.nodes(terms.bound.saturating_sub(2)) as u64,
            parcel_nodes,
            counter: Mutex::new(Counter {
                splitter: splitter.peekable(),
                cursor: Mark::START,
                subtrees: 1,
                terms,
                returns: Returns::default(),
            }),
        }
    }

    /// The next parcel, for so many `threads`, unless all have been handed out.
    pub fn take(&self, threads: usize) -> Option<Parcel> {
        let counter = &mut *lock(&self.counter);
        if counter.cursor == Mark::End {
            return None;
        }
        let subtrees = counter.splitter.by_ref().take(counter.subtrees * threads);
        let prefixes = subtrees.collect();
        let to = counter.splitter.peek().cloned();
        let to = to.map_or(Mark::End, Mark::Before);
        let from = std::mem::replace(&mut counter.cursor, to.clone());
        Some(Parcel {
            span: Span { from, to },
            prefixes,
            terms: counter.terms,
        })
    }

    pub fn hand_in(&self, receipt: Receipt) {
        if !receipt.solutions.is_empty() {
            self.stop_looking_ahead();
        }
        let counter = &mut *lock(&self.counter);
        // Neighbouring subtrees are alike, but not so much that a parcel may more than double.
        let subtree_nodes = receipt.generated as f64 / receipt.subtrees as f64;
        let fitting = (self.parcel_nodes / subtree_nodes) as usize;
        counter.subtrees = fitting.clamp(1, MOST_SUBTREES.min(2 * counter.subtrees));
        let returns = &mut counter.returns;
        returns.spans.push(receipt.span);
        returns.solutions.extend(receipt.solutions);
        returns.generated += receipt.generated;
        returns.expanded += receipt.expanded;
    }

    /// For when a solution is known, so that one of the next bound would be of no use.
    pub(super) fn stop_looking_ahead(&self) {
        lock(&self.counter).terms.lookahead_floor = None;
    }

    pub(super) fn returns(&self) -> Returns {
        std::mem::take(&mut lock(&self.counter).returns)
    }
}
