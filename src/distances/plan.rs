//! What a count will take, worked out before anything large is allocated.

use super::{dense::Geometry, options::DistanceOptions, sparse};
use crate::{
    choice,
    error::{CountCost, Detail, Error, Result},
    machine::Resources,
    puzzle::{Board, Size},
    store::free_space,
};
use std::{
    path::{Path, PathBuf},
    str::FromStr,
};

/// What the process needs apart from the search's arrays.
const BASE_MEMORY: u64 = 12 << 20;
/// What a thread that streams shards needs apart from them: zstd's contexts and a write buffer.
const STREAM_MEMORY: u64 = 3 << 20;
/// The most that a rank holds of other ranks' frames, unless one shard needs more.
pub(super) const HALO_BYTES: usize = 64 << 20;
/// A count in memory writes about one layer in this many.
const LAYERS_PER_CHECKPOINT: u64 = 20;

/// How a count is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DistanceMethod {
    /// A bit for every state, in memory.
    Memory,
    /// A bit for every state, streamed through files.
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

/// The needs of a count, in bytes. Memory and traffic are those of the busiest rank.
///
/// ```
/// use slidetile::{DistanceMethod, DistanceOptions, DistancePlan, Goal};
///
/// let mut options = DistanceOptions::default();
/// options.memory = Some(1 << 30);
/// let plan = DistancePlan::new(&Goal::Last.board("2x7".parse()?)?, &options)?;
/// assert_eq!(plan.states, Some(43_589_145_600));
/// assert_eq!(plan.method, DistanceMethod::Memory);
/// assert!(plan.memory > plan.allowed && plan.check().is_err());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DistancePlan {
    /// How it will run.
    pub method: DistanceMethod,
    /// The states that can reach the goal, if 64 bits can count them.
    pub states: Option<u64>,
    /// The parts that the states are cut into, for files and for ranks. None in a sparse count.
    pub shards: usize,
    /// The most memory used. For a sparse count, a loose upper bound.
    pub memory: u64,
    /// The memory that may be used.
    pub allowed: u64,
    /// The most disk used by all ranks together, if nothing compresses.
    pub peak_disk: u64,
    /// An estimate of all that is written, if nothing compresses and no shard is empty or full.
    pub written: u64,
    /// The most that a rank receives in one layer.
    pub traffic: u64,
    pub(super) threads: usize,
    /// The shards that stream at once.
    pub(super) streams: usize,
    dir: Option<PathBuf>,
    needs: DenseNeeds,
}

/// What follows from a board's geometry, in bytes, however its layers are kept.
#[derive(Clone, Copy, Debug, Default)]
struct DenseNeeds {
    /// A bit for every state.
    array: u64,
    /// The memory that is needed in any case.
    fixed: u64,
    /// The further memory of a rank that keeps its shards there.
    resident: u64,
    /// The further memory for each shard that streams through files.
    stream: u64,
    /// What a rank receives in a layer.
    traffic: u64,
    /// The number of layers to be made.
    layers: u64,
}

impl DenseNeeds {
    fn new(geometry: &Geometry, ranks: usize, layers: u64) -> DenseNeeds {
        let cells = geometry.cells();
        let crossing = geometry.crossing_moves();
        // Of so many words, for so many cells of the blank.
        let bytes = |words: usize, cells: usize| (words * cells * geometry.word_bytes()) as u64;
        let rank_words = geometry.most_words_of_a_rank(ranks);
        let shard_words = geometry.most_words_of_a_shard();

        let all_crossing = if ranks > 1 {
            bytes(rank_words, crossing)
        } else {
            0
        };
        let halo = bytes(shard_words, crossing)
            .max(HALO_BYTES as u64)
            .min(all_crossing);
        DenseNeeds {
            array: bytes(geometry.supply.sequences(), cells),
            fixed: BASE_MEMORY + geometry.bookkeeping_bytes() as u64,
            // What goes out is allowed as much as what comes in.
            resident: bytes(rank_words, cells) + 2 * halo,
            stream: STREAM_MEMORY + bytes(shard_words, cells.div_ceil(2) + crossing),
            traffic: all_crossing / ranks as u64 * (ranks as u64 - 1),
            layers,
        }
    }

    /// A layer holds one of the two colours.
    fn layer(self) -> u64 {
        self.array / 2
    }
}

/// The factors of the number of states, which is half of the cells' permutations.
fn state_factors(size: Size) -> impl Iterator<Item = u64> {
    3..=size.cells() as u64
}

/// A guess that is within a sixth of the truth on the boards from 3x3 to 4x4.
fn likely_radius(size: Size) -> usize {
    size.cells() * size.longer_side() * 6 / 5
}

fn check_countable(size: Size) -> Result<()> {
    if size.cells() <= Geometry::MAX_CELLS {
        return Ok(());
    }
    let digits: f64 = state_factors(size)
        .map(|factor| (factor as f64).log10())
        .sum();
    Err(Error::from(Detail::TooManyStates {
        size: size.to_string(),
        exponent: digits.round() as u32,
        most_cells: Geometry::MAX_CELLS,
    }))
}

impl DistancePlan {
    /// Plans a count in one process.
    pub fn new(goal: &Board, options: &DistanceOptions) -> Result<DistancePlan> {
        DistancePlan::for_ranks(goal, options, 1)
    }

    /// Plans a count that is shared by the `ranks` processes of an MPI job.
    pub fn for_ranks(
        goal: &Board,
        options: &DistanceOptions,
        ranks: usize,
    ) -> Result<DistancePlan> {
        if ranks == 0 {
            return Err(Error::input("a count needs at least one rank"));
        }
        let size = goal.size();
        let resources = Resources::new(options.threads, options.memory)?;
        let mut plan = DistancePlan {
            method: DistanceMethod::Sparse,
            states: state_factors(size).try_fold(1, u64::checked_mul),
            shards: 0,
            memory: 0,
            allowed: resources.memory(),
            peak_disk: 0,
            written: 0,
            traffic: 0,
            threads: resources.threads(),
            streams: 0,
            dir: options.dir.clone(),
            needs: DenseNeeds::default(),
        };
        if let Some(depth) = options.sparse_depth() {
            let lists = sparse::memory_bound(goal, depth, plan.states);
            plan.memory = lists.saturating_add(BASE_MEMORY);
            return Ok(plan);
        }
        check_countable(size)?;
        let geometry = Geometry::new(goal);
        let radius = likely_radius(size);
        let layers = options.max_depth.map_or(radius, |depth| depth.min(radius));
        plan.needs = DenseNeeds::new(&geometry, ranks, layers as u64);
        plan.shards = geometry.shards.len();
        plan.traffic = plan.needs.traffic;
        let plan = plan.in_memory();
        if plan.memory > plan.allowed && plan.dir.is_some() {
            return Ok(plan.on_disk());
        }
        Ok(plan)
    }

    fn in_memory(mut self) -> DistancePlan {
        let needs = self.needs;
        self.method = DistanceMethod::Memory;
        self.memory = needs.fixed + needs.resident;
        if self.dir.is_some() {
            self.peak_disk = needs.array;
            self.written = needs.layer() * needs.layers.div_ceil(LAYERS_PER_CHECKPOINT);
        }
        self
    }

    /// The same count through files. Ranks then read each other's frames from the folder.
    pub(super) fn on_disk(self) -> DistancePlan {
        let needs = self.needs;
        let room = self.allowed.saturating_sub(needs.fixed);
        let streams = (room / needs.stream).clamp(1, self.threads as u64);
        DistancePlan {
            method: DistanceMethod::Disk,
            streams: streams as usize,
            memory: needs.fixed + streams * needs.stream,
            peak_disk: needs.array,
            written: needs.layer() * needs.layers,
            ..self
        }
    }

    /// Fails as the count would at its start, if it cannot fit the memory or the disk.
    pub fn check(&self) -> Result<()> {
        if self.method != DistanceMethod::Sparse && self.memory > self.allowed {
            return Err(Error::from(Detail::CountNeedsMemory {
                needed: self.memory,
                allowed: self.allowed,
                through_files: self.method == DistanceMethod::Disk,
                cost: self.cost_through_files(),
            }));
        }
        let Some(folder) = &self.dir else {
            return Ok(());
        };
        let free = free_space(folder).saturating_add(bytes_in(folder));
        if free < self.peak_disk {
            return Err(Error::from(Detail::CountNeedsDisk {
                folder: folder.clone(),
                free,
                cost: self.cost_through_files(),
            }));
        }
        Ok(())
    }

    fn cost_through_files(&self) -> CountCost {
        let plan = self.clone().on_disk();
        CountCost {
            states: plan.states.unwrap_or(u64::MAX),
            array_bytes: plan.needs.array,
            memory: plan.memory,
            peak_disk: plan.peak_disk,
            written: plan.written,
        }
    }
}

/// The size of the files in a folder, which a resumed count will replace.
fn bytes_in(folder: &Path) -> u64 {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return 0;
    };
    let files = entries.filter_map(|entry| entry.ok()?.metadata().ok());
    files.map(|file| file.len()).sum()
}
