//! The outcome of solving a board.

use super::options::Algorithm;
use crate::{
    choice,
    error::{Error, Result},
    heuristic::Heuristic,
    puzzle::{Amount, Cost, Metric, Move},
    search::{Iteration, ida::simd::MAX_BOUND},
    units,
};
use std::{fmt, str::FromStr, time::Duration};

/// How solving ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// There is a solution, and it has been replayed.
    Solved,
    /// No moves lead to the goal.
    Unsolvable,
    /// A [`Limit`] came first. The outcome has the best solution that was found by then.
    Limit,
}

impl Status {
    /// Every status.
    pub const ALL: &[Status] = &[Self::Solved, Self::Unsolvable, Self::Limit];

    /// The name in results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Status {
    type Err = Error;

    fn from_str(text: &str) -> Result<Status> {
        choice::parse("status", Status::ALL, text)
    }
}

/// The limit that stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::node_limit`](crate::Options::node_limit).
    Nodes,
    /// [`Options::time_limit`](crate::Options::time_limit).
    Time,
    /// [`Options::memory`](crate::Options::memory), or the board's share of it.
    #[non_exhaustive]
    Memory {
        /// The memory that the search could use.
        bytes: u64,
    },
    /// The highest bound that a search with tables can count, which is 254.
    Bound,
    /// A proof is out of reach. See [`Options::optimal`](crate::Options::optimal).
    OutOfReach,
    /// The search was cancelled, with
    /// [`Options::answer_when_stopped`](crate::Options::answer_when_stopped).
    Cancelled,
}

impl Limit {
    /// The words that begin the reason of an outcome.
    pub(super) fn stopped(self) -> String {
        match self {
            Limit::OutOfReach => "stopped because a proof is out of reach".into(),
            Limit::Cancelled => "stopped on request".into(),
            _ => format!("stopped at {self}"),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Limit::Nodes => write!(f, "the node limit"),
            Limit::Time => write!(f, "the time limit"),
            Limit::Memory { bytes } => write!(f, "the memory limit of {}", units::bytes(bytes)),
            Limit::Bound => write!(f, "{MAX_BOUND}, the highest bound that tables can search"),
            Limit::OutOfReach => write!(f, "the forecast that a proof is out of reach"),
            Limit::Cancelled => write!(f, "a request to stop"),
        }
    }
}

/// The result of [`Solver::solve`](crate::Solver::solve).
///
/// ```
/// use slidetile::{Board, Control, Goal, Limit, Options, Solver, Status};
///
/// let mut options = Options::default();
/// options.node_limit = Some(100);
/// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
/// let goal = Goal::Last.board(board.size())?;
///
/// let outcome = Solver::new(options)?.solve(&board, &goal, &Control::new())?;
/// assert_eq!(outcome.status, Status::Limit);
/// assert_eq!(outcome.limit, Some(Limit::Nodes));
/// assert!(outcome.moves().is_none() && outcome.lower_bound <= 31);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// How the search ended.
    pub status: Status,
    /// The reason why the board was not solved, if it was not.
    pub reason: Option<String>,
    /// One solution; with [`Options::all`](crate::Options::all), every optimal one, sorted. Empty
    /// unless solved, or stopped at a [limit](Status::Limit) after finding one.
    pub solutions: Vec<Vec<Move>>,
    /// Whether the solution is proven shortest, or with tile costs cheapest. That can be so at a limit
    /// too.
    pub optimal: bool,
    /// No solution is shorter than this. With tile costs it bounds the cost, and like the estimate it
    /// is in parts: see [`amount`](Self::amount).
    pub lower_bound: usize,
    /// The search that gave the answer. [`Algorithm::Auto`] only if none was needed.
    pub algorithm: Algorithm,
    /// That search's heuristic.
    pub heuristic: Option<Heuristic>,
    /// The name of its partition.
    pub partition: Option<String>,
    /// The heuristic's value for the start.
    pub initial_estimate: Option<usize>,
    /// Children made after move pruning, over all iterations and threads.
    pub generated: u64,
    /// Nodes whose children were listed, over all iterations and threads.
    pub expanded: u64,
    /// The passes of IDA\*.
    pub iterations: Vec<Iteration>,
    /// The time searched, without that for opening and building tables.
    pub time: Duration,
    /// Which limit came first, if one did.
    pub limit: Option<Limit>,
    /// With [`Options::best_moves`](crate::Options::best_moves), every first move that starts an
    /// optimal solution, in the order of [`Move::ALL`]. Absent unless solved.
    pub best_moves: Option<Vec<Move>>,
    /// The metric of the lengths, bounds and estimates. Solutions have single-tile moves in any
    /// case.
    pub metric: Metric,
    /// The cost of the first solution. With unit costs, that is its length.
    pub cost: Option<Amount>,
    /// The kind of cost that the search minimised.
    pub cost_kind: Cost,
    pub(super) denominator: u64,
}

impl Outcome {
    /// The first solution.
    pub fn moves(&self) -> Option<&[Move]> {
        self.solutions.first().map(Vec::as_slice)
    }

    /// The length or the cost that its lower bound, its estimate or an iteration's bound stands for.
    /// Only inverse costs make that another number.
    pub fn amount(&self, parts: usize) -> Amount {
        Amount::of_parts(parts, self.denominator)
    }

    /// The outcome as it would be if a limit had come before any solution.
    pub(crate) fn without_solutions(&self) -> Outcome {
        Outcome {
            status: Status::Limit,
            reason: self.reason.clone(),
            solutions: Vec::new(),
            optimal: false,
            partition: self.partition.clone(),
            iterations: self.iterations.clone(),
            best_moves: None,
            cost: None,
            ..*self
        }
    }

    /// The first solution's length, in the [`metric`](Self::metric).
    pub fn length(&self) -> Option<usize> {
        self.moves().map(|moves| self.metric.length(moves))
    }
}
