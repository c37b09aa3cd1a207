//! The threads and memory that this process may use.

use crate::error::{Error, Result};
use rustix::process::{Resource, getrlimit};
use std::path::Path;

/// The memory assumed where the system does not say.
const UNKNOWN_MEMORY: u64 = 8 << 30;
/// By default, one part in this many of the memory is left for everything else.
const MEMORY_PARTS: u64 = 5;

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
    /// the cgroup and the limit on address space allow.
    fn default() -> Resources {
        Resources {
            threads: available_threads(),
            memory: available_memory(),
        }
    }
}

fn available_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(Resources::MAX_THREADS)
}

fn available_memory() -> u64 {
    let kibibytes = number_in("/proc/meminfo", "MemTotal:");
    let physical = kibibytes.map_or(UNKNOWN_MEMORY, |kibibytes| kibibytes * 1024);
    // Stacks and the allocator's arenas take much address space, and little memory.
    let address_space = getrlimit(Resource::As).current.map(|limit| limit / 2);
    let limits = [cgroup_limit(), address_space].into_iter().flatten();
    limits.fold(physical, u64::min) / MEMORY_PARTS * (MEMORY_PARTS - 1)
}

/// The number after `label` at the start of a line of a file.
fn number_in(path: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = std::fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// The tightest limit on this process's cgroups.
fn cgroup_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    groups.lines().filter_map(limit_of_group).min()
}

/// The tightest limit on a group and its ancestors, from a line `ID:CONTROLLERS:/GROUP`.
fn limit_of_group(line: &str) -> Option<u64> {
    let (_, rest) = line.split_once(':')?;
    let (controllers, group) = rest.split_once(":/")?;
    // Version 2 of the hierarchy names no controllers.
    let (root, file) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max"),
        "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let limit = |group: &Path| number_in(Path::new(root).join(group).join(file), "");
    Path::new(group).ancestors().filter_map(limit).min()
}
