//! Keeps an answer from resting on a table whose file was written to meanwhile.

use super::tables::Tables;
use crate::{
    control::Control,
    error::{Error, ErrorKind, Result},
};
use std::sync::OnceLock;

/// So often, one piece of work starts again on tables that have been opened anew.
const MOST_RESTARTS: usize = 3;

/// A watch over one piece of work, which may come to use tables.
pub(super) struct TableWatch<'a> {
    tables: &'a Tables,
    control: &'a Control,
    /// The [edition](Tables::edition) when it first did.
    edition: OnceLock<u64>,
}

impl<'a> TableWatch<'a> {
    /// Does `work`, as often as it takes for its tables to stay as they were verified. Whatever it
    /// made of others, an error included, is thrown away.
    pub fn over<T>(
        tables: &'a Tables,
        control: &'a Control,
        mut work: impl FnMut(&TableWatch) -> Result<T>,
    ) -> Result<T> {
        for _ in 0..=MOST_RESTARTS {
            let watch = TableWatch {
                tables,
                control,
                edition: OnceLock::new(),
            };
            let result = work(&watch);
            if !watch.has_seen_change() {
                return result;
            }
            control.check()?;
        }
        let fault = "the tables' files keep changing while they are in use";
        Err(Error::new(ErrorKind::Damaged, fault))
    }

    /// Must be called before the work looks up its tables.
    pub fn begin(&self) {
        self.edition
            .get_or_init(|| self.tables.edition(self.control));
    }

    pub fn has_seen_change(&self) -> bool {
        let first = self.edition.get();
        first.is_some_and(|&first| first != self.tables.edition(self.control))
    }
}
