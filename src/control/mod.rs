//! Progress, cancellation and limits, by which a caller watches and stops long work.

mod budget;
mod event;
mod handle;
mod shared_memory;

pub(crate) use budget::{Budget, Limits, NodeCounter, Reservation, Stop};
pub use event::{BestSoFar, Event, Forecast, Warning};
pub use handle::Control;
pub(crate) use shared_memory::SharedMemory;
