//! The threads and memory that this process may use.

use super::memory::available_memory;
use crate::error::{Error, Result};

/// The threads and the memory that some work may use.
///
/// ```
/// use slidetile::Resources;
///
/// let modest = Resources::new(Some(2), None)?;
/// assert_eq!(modest.threads(), 2);
/// assert_eq!(modest.memory(), Resources::default().memory());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    threads: usize,
    memory: u64,
}

impl Resources {
    /// The most threads that may be asked for.
    pub const MAX_THREADS: usize = 1024;

    /// So many threads, and bytes of memory. What is not given is as in the
    /// [default](Self::default).
    pub fn new(threads: Option<usize>, memory: Option<u64>) -> Result<Resources> {
        let threads = threads.unwrap_or_else(available_threads);
        let most = Resources::MAX_THREADS;
        if !(1..=most).contains(&threads) {
            let fault = format!("{threads} threads: the count must be from 1 to {most}");
            return Err(Error::input(fault));
        }
        let memory = memory.unwrap_or_else(available_memory);
        Ok(Resources { threads, memory })
    }

    /// The number of threads.
    pub fn threads(self) -> usize {
        self.threads
    }

    /// The bytes of memory.
    pub fn memory(self) -> u64 {
        self.memory
    }
}

impl Default for Resources {
    /// Every core that affinity and cgroup limits allow, and most of the memory that the machine,
    /// the cgroup, the Slurm job and the limits on address space and data allow.
    fn default() -> Resources {
        Resources {
            threads: available_threads(),
            memory: available_memory(),
        }
    }
}

pub(crate) fn available_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(Resources::MAX_THREADS)
}
