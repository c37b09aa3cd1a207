//! Keeps an answer from resting on a table whose file was written to meanwhile.

use super::tables::Tables;
use crate::{
    control::Control,
    error::{Error, ErrorKind, Result},
};
use std::sync::OnceLock;

/// The most times that one piece of work starts again on tables that have been opened anew.
const MAX_RESTARTS: usize = 3;

/// Detects changes of the tables during one piece of work.
pub(super) struct ChangeDetector<'a> {
    tables: &'a Tables,
    control: &'a Control,
    /// The [edition](Tables::generation) when it first did.
    generation: OnceLock<u64>,
}

impl<'a> ChangeDetector<'a> {
    /// Does `work`, as often as it takes for its tables to stay as they were verified. Any result
    /// from tables that changed, an error included, is thrown away.
    pub fn over<T>(
        tables: &'a Tables,
        control: &'a Control,
        mut work: impl FnMut(&ChangeDetector) -> Result<T>,
    ) -> Result<T> {
        for _ in 0..=MAX_RESTARTS {
            let detector = ChangeDetector {
                tables,
                control,
                generation: OnceLock::new(),
            };
            let result = work(&detector);
            if !detector.has_seen_change() {
                return result;
            }
            control.check()?;
        }
        let fault = "the tables' files keep changing while they are in use";
        Err(Error::new(ErrorKind::Damaged, fault))
    }

    /// Must be called before the work looks up its tables.
    pub fn begin(&self) {
        self.generation
            .get_or_init(|| self.tables.generation(self.control));
    }

    pub fn has_seen_change(&self) -> bool {
        let first = self.generation.get();
        first.is_some_and(|&first| first != self.tables.generation(self.control))
    }
}
