//! The memory, disk and time that a count will take, worked out before anything large is allocated.

use super::{
    dense::{Allocation, BASE_MEMORY, DenseCost, Expectation, Geometry},
    options::DistanceOptions,
    sparse,
};
use crate::{
    choice,
    error::{CountCost, Detail, Error, ErrorKind, Result},
    machine::Resources,
    puzzle::{GoalSet, Labels, Metric},
    rank::{Arrangements, MAX_ARRANGED_CELLS, MAX_ARRANGED_TILES},
    store::free_space,
    units,
};
use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

/// A count is refused only if it would not fit even with this share of what is expected.
const LOWEST_LIKELY_SHARE: f64 = 0.85;
/// If the disk has less than this many times what is expected, spills are always compressed.
const DISK_MARGIN: f64 = 1.25;

/// The most states of a partial goal. Their bits would take 18 TB.
pub(crate) const MAX_PARTIAL_STATES: u64 = 1 << 47;

/// How a count is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DistanceMethod {
    /// A bit for every state, packed, and expected to stay in memory.
    Memory,
    /// A bit for every state, packed, and expected to spill into files.
    Disk,
    /// Lists of the states of a layer.
    Sparse,
}

impl DistanceMethod {
    /// Every method.
    pub const ALL: &[DistanceMethod] = &[Self::Memory, Self::Disk, Self::Sparse];

    /// The name in plans, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for DistanceMethod {
    type Err = Error;

    fn from_str(text: &str) -> Result<DistanceMethod> {
        choice::parse("method", DistanceMethod::ALL, text)
    }
}

/// The needs of a count, in bytes: the worst case, in which nothing packs, and what is
/// [expected](Self::expected). Memory and traffic are those of the busiest rank.
///
/// ```
/// use slidetile::{DistanceMethod, DistanceOptions, DistancePlan, Goal};
///
/// let mut options = DistanceOptions::default();
/// options.memory = Some(3 << 30);
/// let plan = DistancePlan::new(&Goal::Last.board("2x7".parse()?)?, &options)?;
/// assert_eq!(plan.states, Some(43_589_145_600));
/// assert_eq!(plan.method, DistanceMethod::Memory);
/// assert!(plan.expected.is_some_and(|expected| expected.memory < plan.allowed));
/// assert!(plan.memory > plan.allowed && plan.check().is_ok());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DistancePlan {
    /// The method that it will use.
    pub method: DistanceMethod,
    /// The states that can reach the goal, if 64 bits can count them.
    pub states: Option<u64>,
    /// The parts that the states are cut into, for files and for ranks. None in a sparse count.
    pub shards: usize,
    /// The most memory used, if nothing packs. For a sparse count, a loose upper bound.
    pub memory: u64,
    /// The memory that may be used.
    pub allowed: u64,
    /// The most disk used by all ranks together, if nothing packs.
    pub peak_disk: u64,
    /// An estimate of all that is written, if nothing packs and no shard is empty or full.
    pub written: u64,
    /// The most that a rank receives in one layer, if nothing packs.
    pub traffic: u64,
    /// The likely needs. A sparse count has none.
    pub expected: Option<Expectation>,
    pub(super) threads: usize,
    goal: GoalSet,
    metric: Metric,
    dir: Option<PathBuf>,
    dense: Option<DenseCost>,
}

/// The labels of any goal. A whole one has a label for each cell.
fn labels_of(goal: &GoalSet) -> Labels {
    let blank = goal.example().blank().index();
    Labels::new(goal.size(), blank, |cell| goal.first_alike(cell))
}

fn check_countable(goal: &GoalSet, labels: &Labels) -> Result<()> {
    let size = goal.size();
    let digits = |(numerator, denominator)| (numerator as f64 / denominator as f64).log10();
    let exponent = labels.state_factors().map(digits).sum::<f64>().round() as u32;
    let states = labels.states().filter(|&all| all <= MAX_PARTIAL_STATES);
    let limit = match goal.whole() {
        Some(_) if size.cells() <= Geometry::MAX_CELLS => return Ok(()),
        Some(_) => {
            return Err(Error::from(Detail::TooManyStates {
                size: size.to_string(),
                exponent,
                most_cells: Geometry::MAX_CELLS,
            }));
        }
        None if size.cells() > MAX_ARRANGED_CELLS => format!("{MAX_ARRANGED_CELLS} cells"),
        None if states.is_none() => format!("{} states", units::grouped(MAX_PARTIAL_STATES)),
        None if Arrangements::new(labels).is_some() => return Ok(()),
        None => format!("{MAX_ARRANGED_TILES} tiles outside the largest group of equal ones"),
    };
    let fault = format!(
        "this {size} goal has about 10^{exponent} states, and counts of partial goals stop at {limit}"
    );
    Err(Error::new(ErrorKind::Limit, fault))
}

impl DistancePlan {
    /// Plans a count in one process.
    pub fn new(goal: impl Into<GoalSet>, options: &DistanceOptions) -> Result<DistancePlan> {
        DistancePlan::for_ranks(goal, options, 1)
    }

    /// Plans a count that is shared by the `ranks` processes of an MPI job.
    pub fn for_ranks(
        goal: impl Into<GoalSet>,
        options: &DistanceOptions,
        ranks: usize,
    ) -> Result<DistancePlan> {
        if ranks == 0 {
            return Err(Error::input("a count needs at least one rank"));
        }
        let goal = &goal.into();
        let size = goal.size();
        if options.metric == Metric::MultiTile {
            goal.whole_for("the multi-tile metric")?;
        }
        let labels = labels_of(goal);
        let resources = Resources::new(options.threads, options.memory)?;
        let mut plan = DistancePlan {
            method: DistanceMethod::Sparse,
            states: labels.states(),
            shards: 0,
            memory: 0,
            allowed: resources.memory(),
            peak_disk: 0,
            written: 0,
            traffic: 0,
            expected: None,
            threads: resources.threads(),
            goal: goal.clone(),
            metric: options.metric,
            dir: options.dir.clone(),
            dense: None,
        };
        if let Some(depth) = options.sparse_depth(goal) {
            sparse::check_size(size, options.metric)?;
            let lists = sparse::memory_bound(goal.example(), options.metric, depth, plan.states);
            plan.memory = lists.saturating_add(BASE_MEMORY);
            return Ok(plan);
        }
        check_countable(goal, &labels)?;
        let geometry = Geometry::new(goal, options.metric);
        let dense = DenseCost::new(&geometry, options, resources, ranks);
        Ok(DistancePlan {
            method: if dense.spills() {
                DistanceMethod::Disk
            } else {
                DistanceMethod::Memory
            },
            shards: geometry.shards.len(),
            memory: dense.worst_memory(),
            peak_disk: dense.worst_disk(),
            written: dense.worst_written(),
            traffic: dense.traffic,
            expected: Some(dense.expectation()),
            dense: Some(dense),
            ..plan
        })
    }

    /// Roughly how many states are at a `depth`. Near the widest layer it is within a factor of two,
    /// and elsewhere it tends to be too high.
    pub fn likely_states_at(&self, depth: usize) -> u64 {
        let share = self.dense.map_or(1.0, |dense| dense.share_at(depth));
        let of_all = self.states.unwrap_or(u64::MAX) as f64 * share;
        let paths = |goal| sparse::paths_of(goal, self.metric, depth);
        let most = self.goal.whole().map_or(u64::MAX, paths);
        most.min(of_all.ceil() as u64)
    }

    /// Fails as the count would at its start, if it cannot fit the memory or the disk. One that may
    /// fit is tried, and stops with an error of the kind [`Limit`](crate::ErrorKind::Limit) if it
    /// turns out not to.
    pub fn check(&self) -> Result<()> {
        let Some(dense) = self.dense else {
            return Ok(());
        };
        let expected = dense.expectation();
        let least_memory = dense.least_memory(LOWEST_LIKELY_SHARE);
        if least_memory > self.allowed {
            return Err(Error::from(Detail::CountNeedsMemory {
                needed: least_memory.max(expected.memory),
                allowed: self.allowed,
                through_files: dense.has_folder,
                cost: self.cost_through_files(dense),
            }));
        }
        if let Some(folder) = &self.dir
            && let free = room_in(folder)
            && (free as f64) < LOWEST_LIKELY_SHARE * dense.least_disk() as f64
        {
            let cost = self.cost_through_files(dense);
            let fault = format!(
                "{} has only {} free. {cost}",
                folder.display(),
                units::bytes(free)
            );
            return Err(Error::new(ErrorKind::Limit, fault));
        }
        Ok(())
    }

    /// How a dense count is to use this rank's memory and threads.
    pub(super) fn allocation(&self) -> Option<Allocation> {
        let dense = self.dense?;
        let ample = DISK_MARGIN * dense.expectation().peak_disk as f64;
        let is_short = |folder: &PathBuf| (room_in(folder) as f64) < ample;
        Some(Allocation {
            is_disk_short: self.dir.as_ref().is_some_and(is_short),
            ..dense.allocation()
        })
    }

    fn cost_through_files(&self, mut dense: DenseCost) -> CountCost {
        dense.has_folder = true;
        let expected = dense.expectation();
        CountCost {
            states: self.states.unwrap_or(u64::MAX),
            array_bytes: dense.array,
            memory: dense.least_memory(LOWEST_LIKELY_SHARE),
            peak_disk: dense.worst_disk(),
            written: expected.written,
            expected_disk: expected.peak_disk,
        }
    }
}

/// The free space of a folder, plus the size of its files, which a resumed count will replace.
fn room_in(folder: &Path) -> u64 {
    let entries = std::fs::read_dir(folder).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.ok()?.metadata().ok());
    free_space(folder).saturating_add(files.map(|file| file.len()).sum())
}
