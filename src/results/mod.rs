//! Results as scripts see them: [`Row`]s, and the lines of text, JSON or CSV that hold them.
//!
//! A [`Batch`](crate::batch::Batch) makes rows and writes them, and a [`Reader`](crate::Reader)
//! reads them back as instances, each with its [`Claim`].

mod claim;
mod index;
mod journal;
mod log;
mod row;
mod sheet;
mod stored;
mod tally;
mod text;

pub use crate::store::Draft;
pub use claim::Claim;
pub(crate) use journal::Journal;
pub(crate) use row::{COST, COST_KIND, METRIC};
pub use row::{Row, RowIteration, RowStatus};
pub use sheet::{Format, Sheet};
pub(crate) use stored::{PartialAnswer, StoredRow};
pub use tally::Tally;
pub use text::printable;
