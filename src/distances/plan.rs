//! What a count will take, worked out before anything large is allocated.

use super::{DistanceOptions, dense::Geometry, sparse};
use crate::{
    control::{machine, units},
    error::{Error, Result},
    puzzle::Board,
    store::free_space,
};
use std::path::{Path, PathBuf};

/// What the process needs apart from the search's arrays.
const BASE_MEMORY: u64 = 12 << 20;
/// What a thread that streams shards needs apart from them: zstd's contexts and a write buffer.
const STREAM_MEMORY: u64 = 3 << 20;
/// The most that a rank holds of other ranks' frames, unless one shard needs more.
pub(super) const HALO_BYTES: usize = 64 << 20;

/// How a count is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A bit for every state, in memory.
    Memory,
    /// A bit for every state, streamed from files.
    Disk,
    /// Lists of the states of a layer.
    Sparse,
}

/// The needs of a count. Memory and traffic are those of the busiest rank.
#[derive(Clone, Debug)]
pub struct Plan {
    /// How it will run.
    pub method: Method,
    /// The states that can reach the goal, if 64 bits can count them.
    pub states: Option<u64>,
    /// The number of shards.
    pub shards: usize,
    /// The most memory used. For [`Method::Sparse`], a loose upper bound.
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
    array_bytes: u64,
    fixed_memory: u64,
    stream_memory: u64,
    /// A guess at the radius. It is within a sixth of the truth on the boards from 3x3 to 4x4.
    layers: u64,
}

impl Plan {
    /// Plans a count on `ranks` processes.
    pub fn new(goal: &Board, options: &DistanceOptions, ranks: usize) -> Result<Plan> {
        let size = goal.size();
        let mut plan = Plan {
            method: Method::Sparse,
            states: (3..=size.cells() as u64).try_fold(1u64, u64::checked_mul),
            shards: 0,
            memory: 0,
            allowed: machine::memory(options.memory),
            peak_disk: 0,
            written: 0,
            traffic: 0,
            threads: machine::threads(options.threads)?,
            streams: 0,
            dir: options.dir.clone(),
            array_bytes: 0,
            fixed_memory: 0,
            stream_memory: 0,
            layers: (size.cells() * size.rows().max(size.columns()) * 6 / 5) as u64,
        };
        if let (Some(depth), None) = (options.max_depth, &options.dir) {
            plan.memory =
                sparse::memory_bound(goal, depth, plan.states).saturating_add(BASE_MEMORY);
            return Ok(plan);
        }
        if size.cells() > Geometry::MAX_CELLS {
            let digits = (3..=size.cells())
                .map(|factor| (factor as f64).log10())
                .sum::<f64>();
            return Err(Error::limit(format!(
                "a {size} board has about 10^{digits:.0} states, and whole counts stop at {} cells; \
                 --max-depth, without --dir, gives its first layers",
                Geometry::MAX_CELLS
            )));
        }
        let geometry = Geometry::new(goal);
        let mut shares = vec![0; ranks];
        geometry
            .owners(ranks)
            .into_iter()
            .zip(&geometry.shards)
            .for_each(|(rank, shard)| shares[rank] += shard.words.len());
        let bytes = |words: usize, frames: usize| (words * frames * geometry.word_bytes()) as u64;
        let share = shares.into_iter().max().unwrap_or(0);
        let largest = geometry
            .shards
            .iter()
            .map(|shard| shard.words.len())
            .max()
            .unwrap_or(0);
        let crossing = geometry.crossing_moves();
        let halo = if ranks > 1 {
            2 * bytes(largest, crossing)
                .max(HALO_BYTES as u64)
                .min(bytes(share, crossing))
        } else {
            0
        };
        plan.layers = plan
            .layers
            .min(options.max_depth.map_or(u64::MAX, |depth| depth as u64));
        plan.shards = geometry.shards.len();
        plan.array_bytes = bytes(geometry.supply.words(), size.cells());
        plan.fixed_memory = BASE_MEMORY + (geometry.group_count() * (16 + size.cells())) as u64;
        plan.stream_memory = STREAM_MEMORY + bytes(largest, size.cells().div_ceil(2) + crossing);
        plan.memory = plan.fixed_memory + bytes(share, size.cells()) + halo;
        plan.method = Method::Memory;
        plan.traffic = if ranks > 1 {
            bytes(share, crossing) / ranks as u64 * (ranks as u64 - 1)
        } else {
            0
        };
        if plan.dir.is_some() {
            (plan.peak_disk, plan.written) = (
                plan.array_bytes,
                plan.array_bytes / 2 * plan.layers.div_ceil(20),
            );
        }
        Ok(if plan.memory > plan.allowed && plan.dir.is_some() {
            plan.on_disk()
        } else {
            plan
        })
    }

    /// The same count through files. Ranks then read each other's frames from the folder.
    pub(super) fn on_disk(self) -> Plan {
        let streams = (self.allowed.saturating_sub(self.fixed_memory) / self.stream_memory)
            .clamp(1, self.threads as u64);
        Plan {
            method: Method::Disk,
            streams: streams as usize,
            memory: self.fixed_memory + streams * self.stream_memory,
            peak_disk: self.array_bytes,
            written: self.array_bytes / 2 * self.layers,
            ..self
        }
    }

    /// Refuses a count that cannot fit.
    pub fn check(&self) -> Result<()> {
        let refuse = |cause: String| {
            let disk = self.clone().on_disk();
            Err(Error::limit(format!(
                "{cause}. There are {} states in {} of bits; through files the count takes {} of memory and up to {} of \
                 disk, and writes about {}",
                units::grouped(self.states.unwrap_or(0)),
                units::bytes(self.array_bytes),
                units::bytes(disk.memory),
                units::bytes(disk.peak_disk),
                units::bytes(disk.written),
            )))
        };
        if self.method != Method::Sparse && self.memory > self.allowed {
            let advice = if self.dir.is_some() {
                "raise --memory"
            } else {
                "add --dir DIR to work through files"
            };
            let (memory, allowed) = (units::bytes(self.memory), units::bytes(self.allowed));
            return refuse(format!(
                "this needs {memory} of memory and may use {allowed}: {advice}"
            ));
        }
        let room = |dir: &Path| {
            let files = std::fs::read_dir(dir).into_iter().flatten().flatten();
            free_space(dir).saturating_add(
                files
                    .filter_map(|file| file.metadata().ok())
                    .map(|file| file.len())
                    .sum(),
            )
        };
        match self.dir.as_deref().map(|dir| (dir.display(), room(dir))) {
            Some((dir, room)) if room < self.peak_disk => {
                refuse(format!("{dir} has only {} free", units::bytes(room)))
            }
            _ => Ok(()),
        }
    }
}
