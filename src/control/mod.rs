//! Progress, cancellation and limits: what a caller passes in to watch and stop long work.

mod budget;
mod event;
mod handle;
mod ledger;
mod stop;

pub(crate) use budget::{Budget, Lease, Limits};
pub use event::{Betterment, Event, Forecast, Setback};
pub use handle::Control;
pub(crate) use ledger::Ledger;
pub(crate) use stop::Stop;
