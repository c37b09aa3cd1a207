//! Progress, cancellation and limits: what a caller passes in to watch and stop long work.

mod budget;
mod event;
mod handle;
mod ledger;
mod stop;

pub(crate) use crate::{machine::lock, units};
pub(crate) use budget::{Budget, Lease, Limits};
pub use event::{Event, Setback};
pub use handle::Control;
pub(crate) use ledger::Ledger;
pub(crate) use stop::Stop;

/// For the modules that do not take [`Resources`](crate::Resources) yet.
pub mod machine {
    use crate::{Resources, Result};
    /// The most threads.
    pub const MAX_THREADS: usize = Resources::MAX_THREADS;
    /// The threads to use.
    pub fn threads(asked: Option<usize>) -> Result<usize> {
        Ok(Resources::new(asked, Some(0))?.threads())
    }
    /// The memory to use.
    pub fn memory(asked: Option<u64>) -> u64 {
        asked.unwrap_or_else(|| Resources::default().memory())
    }
    pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(crate::Error::limit)
    }
}
