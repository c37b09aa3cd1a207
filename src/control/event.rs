//! The events and warnings of long work.

use crate::error::Error;
use std::{fmt, time::Duration};

/// Something worth telling the user while work goes on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A sentence to show once, such as the news that tables are being built.
    Notice(&'a str),
    /// A breadth-first search, for a table or for a count of distances, has finished a layer.
    #[non_exhaustive]
    Layer {
        /// The name of the table or board.
        subject: &'a str,
        /// The layer's distance from the goal.
        depth: usize,
        /// The states at exactly that distance.
        states: u64,
        /// The states at that distance or less.
        reached: u64,
        /// All states, where the search is to reach them all.
        total: Option<u64>,
        /// Whether a count has read the layer from its checkpoint, and so taken no time over it.
        is_recalled: bool,
        /// The time that a count expects to need still, once it has measured its pace.
        time_left: Option<Duration>,
    },
    /// A search for a solution is under way. Sent a few times a second.
    #[non_exhaustive]
    Search {
        /// No solution is shorter than this, or with tile costs cheaper.
        bound: usize,
        /// The nodes generated so far.
        generated: u64,
        /// The time searched so far.
        seconds: f64,
        /// The value that `generated` is expected to have when this bound is exhausted.
        forecast: Option<u64>,
        /// The best solution so far, if the search has one and is looking for a shorter one.
        best_so_far: Option<BestSoFar>,
        /// The board's id, in a batch.
        board: Option<&'a str>,
    },
    /// A long search has measured its speed on a new bound.
    #[non_exhaustive]
    Forecast {
        /// That bound and the next ones, in case the solution is longer.
        bounds: &'a [Forecast],
        /// The length of the best solution so far, if there is one. The bounds are then all that
        /// are left, unless they are beyond any machine.
        best: Option<usize>,
        /// The board's id, in a batch.
        board: Option<&'a str>,
    },
    /// A draw of boards at an exact distance is under way.
    #[non_exhaustive]
    Draw {
        /// The boards that have been drawn.
        boards: usize,
        /// If the boards come from random walks, and so are not uniform, the distance that the
        /// current walk has reached.
        walked: Option<usize>,
    },
}

/// How far [`Algorithm::Fast`](crate::Algorithm::Fast) has got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestSoFar {
    /// The length of the best solution so far.
    pub best: usize,
    /// About how much of its effort is spent, from 0 to 1.
    pub share_done: f64,
}

/// The nodes and time that it is expected to take to rule out the solutions of one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forecast {
    /// The length that is ruled out.
    pub bound: usize,
    /// The nodes generated in that pass of IDA\*, without the earlier passes.
    pub nodes: u64,
    /// The time of that pass.
    pub time: Duration,
}

impl Forecast {
    /// The forecast for a bound whose `nodes` are generated at `speed` a second.
    pub(crate) fn at_speed(bound: usize, nodes: f64, speed: f64) -> Forecast {
        Forecast {
            bound,
            nodes: nodes.round() as u64,
            time: Duration::try_from_secs_f64(nodes / speed).unwrap_or(Duration::MAX),
        }
    }
}

/// An error that the work recovers from. It prints as the error and the remedy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Warning {
    /// A table's file is damaged, so the table is built again.
    TableDamaged(Error),
    /// A build's checkpoint is damaged, so it starts from nothing.
    CheckpointDamaged(Error),
    /// The folder cannot take a table, so the table lasts only as long as its solver.
    TableNotStored(Error),
    /// A table's file was written to while in use. It is opened and verified again, and the
    /// searches that were using it start again.
    TableChanged(Error),
    /// A search under [`Options::checkpoints`](crate::Options::checkpoints) cannot be read, so it
    /// starts from nothing.
    SearchNotResumed(Error),
    /// A search cannot be saved there. It goes on, and a process is told so once.
    SearchNotSaved(Error),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Warning::TableDamaged(error) => write!(f, "{error}; rebuilding it"),
            Warning::TableChanged(error) => write!(f, "{error}; opening it again"),
            Warning::CheckpointDamaged(error) => write!(f, "{error}; building from the start"),
            Warning::SearchNotResumed(error) => write!(f, "{error}; searching from the start"),
            Warning::SearchNotSaved(error) => write!(f, "{error}; going on without checkpoints"),
            Warning::TableNotStored(error) => {
                write!(f, "{error}; this table is kept in memory only")
            }
        }
    }
}
