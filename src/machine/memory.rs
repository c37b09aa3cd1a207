//! The memory that the machine, its cgroups, Slurm and `ulimit` allow this process.

use crate::system::process_limits;
use std::path::Path;
use sysinfo::{MemoryRefreshKind, System};

/// The memory assumed where the system does not say.
const UNKNOWN_MEMORY: u64 = 8 << 30;
/// By default, one part in this many of the memory is left for everything else.
const MEMORY_PARTS: u64 = 5;
/// Slurm's unit.
const MEBIBYTE: u64 = 1 << 20;

/// The sources of limits. Tests put their own replies here.
struct LimitSources<'a> {
    /// The physical memory, or 0 if the system does not say.
    physical: u64,
    address_space: Option<u64>,
    data_segment: Option<u64>,
    variable: &'a dyn Fn(&str) -> Option<String>,
    file: &'a dyn Fn(&Path) -> Option<String>,
}

/// Most of the tightest limit.
pub(super) fn available_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let limits = process_limits();
    let sources = LimitSources {
        physical: system.total_memory(),
        address_space: limits.address_space,
        data_segment: limits.data_segment,
        variable: &|name| std::env::var(name).ok(),
        file: &|path| std::fs::read_to_string(path).ok(),
    };
    sources.tightest_limit() / MEMORY_PARTS * (MEMORY_PARTS - 1)
}

impl LimitSources<'_> {
    fn tightest_limit(&self) -> u64 {
        let physical = match self.physical {
            0 => UNKNOWN_MEMORY,
            bytes => bytes,
        };
        // Stacks and the allocator's arenas take much address space, and little memory.
        let address_space = self.address_space.map(|limit| limit / 2);
        let limits = [
            address_space,
            self.data_segment,
            self.cgroup_limit(),
            self.slurm_limit(),
        ];
        limits.into_iter().flatten().fold(physical, u64::min)
    }

    /// The memory that the job asked for. Slurm may enforce it by watching the job, with no cgroup.
    fn slurm_limit(&self) -> Option<u64> {
        let number = |name| (self.variable)(name)?.trim().parse::<u64>().ok();
        let by_cores = || {
            let cores = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE"));
            Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(cores.unwrap_or(1)))
        };
        // A request for 0 is one for all of the node's memory.
        let requests = [number("SLURM_MEM_PER_NODE"), by_cores()]
            .into_iter()
            .flatten();
        let mebibytes = requests.filter(|&request| request > 0).min()?;
        Some(mebibytes.saturating_mul(MEBIBYTE))
    }

    /// The tightest limit on this process's cgroups.
    fn cgroup_limit(&self) -> Option<u64> {
        let groups = (self.file)(Path::new("/proc/self/cgroup"))?;
        groups
            .lines()
            .filter_map(|line| self.limit_of_group(line))
            .min()
    }

    /// The tightest limit on a group and its ancestors, from a line `ID:CONTROLLERS:/GROUP`.
    fn limit_of_group(&self, line: &str) -> Option<u64> {
        let (_, rest) = line.split_once(':')?;
        let (controllers, group) = rest.split_once(":/")?;
        // Version 2 names no controllers. Above `memory.high`, a process is slowed to a crawl.
        let (root, files): (_, &[_]) = match controllers {
            "" => ("/sys/fs/cgroup", &["memory.max", "memory.high"]),
            "memory" => ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"]),
            _ => return None,
        };
        let folders = Path::new(group)
            .ancestors()
            .map(|group| Path::new(root).join(group));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        // A group with no limit has the word `max`.
        paths
            .filter_map(|path| (self.file)(&path)?.trim().parse().ok())
            .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIB: u64 = 1 << 30;

    /// The limit on a machine of 64 GiB that has these variables and files.
    fn limit(replies: &[(&str, &str)], adjust: impl Fn(&mut LimitSources)) -> u64 {
        let reply = |name: &str| {
            let (_, text) = replies.iter().find(|(known, _)| *known == name)?;
            Some(text.to_string())
        };
        let mut sources = LimitSources {
            physical: 64 * GIB,
            address_space: None,
            data_segment: None,
            variable: &reply,
            file: &|path| reply(path.to_str()?),
        };
        adjust(&mut sources);
        sources.tightest_limit()
    }

    #[test]
    fn slurm_gives_mebibytes_for_a_node_or_for_each_core() {
        let limit = |variables: &[_]| limit(variables, |_| {});
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", "4096")]), 4 * GIB);
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", "0")]), 64 * GIB);
        let a_core = ("SLURM_MEM_PER_CPU", "1024");
        let on_node = ("SLURM_CPUS_ON_NODE", "8");
        let in_task = ("SLURM_CPUS_PER_TASK", "2");
        assert_eq!(limit(&[a_core]), GIB);
        assert_eq!(limit(&[a_core, on_node]), 8 * GIB);
        assert_eq!(limit(&[a_core, on_node, in_task]), 2 * GIB);
    }

    #[test]
    fn the_tightest_cgroup_counts() {
        let unified = [
            ("/proc/self/cgroup", "0::/jobs/7\n"),
            ("/sys/fs/cgroup/jobs/7/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "8589934592\n"),
            ("/sys/fs/cgroup/jobs/7/memory.high", "2147483648\n"),
        ];
        assert_eq!(limit(&unified, |_| {}), 2 * GIB);
        assert_eq!(limit(&unified[..3], |_| {}), 8 * GIB);
        let older = [
            ("/proc/self/cgroup", "5:cpu:/a\n4:memory:/a\n"),
            (
                "/sys/fs/cgroup/memory/a/memory.limit_in_bytes",
                "1073741824\n",
            ),
        ];
        assert_eq!(limit(&older, |_| {}), GIB);
    }

    #[test]
    fn a_system_with_no_such_files_goes_by_its_memory_and_its_ulimits() {
        assert_eq!(limit(&[], |_| {}), 64 * GIB);
        assert_eq!(limit(&[], |system| system.physical = 0), UNKNOWN_MEMORY);
        assert_eq!(limit(&[], |system| system.data_segment = Some(GIB)), GIB);
        assert_eq!(
            limit(&[], |system| system.address_space = Some(4 * GIB)),
            2 * GIB
        );
    }
}
