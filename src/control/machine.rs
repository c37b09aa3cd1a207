//! The threads and memory that this process may use.

use crate::error::{Error, Result};
use rustix::process::{Resource, getrlimit};
use std::path::Path;

/// The most threads that may be asked for.
pub const MAX_THREADS: usize = 1024;

/// The thread count asked for, or else what affinity and cgroup limits allow.
pub fn threads(asked: Option<usize>) -> Result<usize> {
    match asked {
        Some(count @ 1..=MAX_THREADS) => Ok(count),
        Some(count) => Err(Error::input(format!(
            "{count} threads: the count must be from 1 to {MAX_THREADS}"
        ))),
        None => Ok(
            std::thread::available_parallelism().map_or(1, |count| count.get().min(MAX_THREADS))
        ),
    }
}

/// A pool of our own, so that rayon's global one stays the caller's.
pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| {
            Error::limit(format!(
                "cannot start {threads} threads: {error}; lower --threads"
            ))
        })
}

/// The memory asked for, or else most of what the machine, the cgroup and `ulimit -v` allow.
pub fn memory(asked: Option<u64>) -> u64 {
    /// Assumed where the system does not say.
    const UNKNOWN: u64 = 8 << 30;
    asked.unwrap_or_else(|| {
        let physical =
            number_in("/proc/meminfo", "MemTotal:").map_or(UNKNOWN, |kilobytes| kilobytes * 1024);
        // Stacks and the allocator's arenas take much address space, and little memory.
        let address_space = getrlimit(Resource::As).current.map(|limit| limit / 2);
        [Some(physical), cgroup_limit(), address_space]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(UNKNOWN)
            / 5
            * 4
    })
}

fn number_in(path: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = std::fs::read_to_string(path).ok()?;
    text.lines().find_map(|line| {
        line.strip_prefix(label)?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    })
}

/// The tightest limit on this process's cgroup and its ancestors, in either version of the hierarchy.
fn cgroup_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        Path::new(group)
            .ancestors()
            .filter_map(|group| number_in(Path::new(root).join(group).join(file), ""))
            .min()
    });
    limits.min()
}
