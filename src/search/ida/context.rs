//! What every part of a running IDA* search needs, and the ways in which it is interrupted.

use crate::{
    control::{Budget, Stop},
    error::{Error, ErrorKind},
    machine::{Cores, Kernel},
};

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
    pub kernel: Kernel,
    /// Is told the number of nodes as they are generated with tables.
    pub on_nodes: &'a (dyn Fn(u64) + Sync),
    /// The proven lower bound, for progress reports.
    pub lower_bound: usize,
    /// The budget's expected node count at the end of this iteration, for progress reports.
    pub forecast: Option<u64>,
}

impl<'a> Context<'a> {
    pub fn new(budget: &'a Budget, cores: &'a Cores, on_nodes: &'a (dyn Fn(u64) + Sync)) -> Self {
        Context {
            budget,
            cores,
            kernel: Kernel::best(),
            on_nodes,
            lower_bound: 0,
            forecast: None,
        }
    }

    /// Checks the limits, and now and then reports progress.
    pub fn poll(&self) -> Result<(), Stop> {
        self.budget.poll(self.lower_bound, self.forecast)
    }
}

/// Why an iteration ended early. A stop is an outcome of the search, and a failure is not.
#[derive(Debug)]
pub(crate) enum Interruption {
    Stopped(Stop),
    Failed(Error),
}

impl Interruption {
    pub fn into_stop(self) -> Result<Stop, Error> {
        match self {
            Interruption::Stopped(stop) => Ok(stop),
            Interruption::Failed(error) if error.kind() == ErrorKind::Cancelled => {
                Ok(Stop::Cancelled)
            }
            Interruption::Failed(error) => Err(error),
        }
    }
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Interruption {
        Interruption::Stopped(stop)
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Interruption {
        Interruption::Failed(error)
    }
}
