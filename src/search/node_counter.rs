//! A thread's own node counts, so that it need not update the shared budget for each node.

use crate::control::Budget;

/// Adds its counts to the budget when it is flushed or dropped.
pub(super) struct NodeCounter<'a> {
    budget: &'a Budget<'a>,
    /// The nodes generated since the last flush.
    pub generated: u64,
    /// The nodes expanded since the last flush.
    pub expanded: u64,
}

impl<'a> NodeCounter<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        NodeCounter {
            budget,
            generated: 0,
            expanded: 0,
        }
    }

    #[inline]
    pub fn flush(&mut self) {
        let generated = std::mem::take(&mut self.generated);
        let expanded = std::mem::take(&mut self.expanded);
        self.budget.count(generated, expanded);
    }
}

impl Drop for NodeCounter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.flush();
    }
}
