//! A thread's own count of nodes, which spares it touching the shared budget for each.

use crate::control::Budget;

/// Hands in its counts when asked to, and when dropped.
pub(super) struct Meter<'a> {
    budget: &'a Budget<'a>,
    /// Since they were last handed in.
    pub generated: u64,
    pub expanded: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Meter {
            budget,
            generated: 0,
            expanded: 0,
        }
    }

    #[inline]
    pub fn hand_in(&mut self) {
        let generated = std::mem::take(&mut self.generated);
        let expanded = std::mem::take(&mut self.expanded);
        self.budget.count(generated, expanded);
    }
}

impl Drop for Meter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.hand_in();
    }
}
