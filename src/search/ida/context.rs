//! What every part of a running IDA* search needs.

use crate::{
    control::{Budget, Stop},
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
