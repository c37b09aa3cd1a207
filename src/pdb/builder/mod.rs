//! The breadth-first search that makes a table, in no more memory than the table itself.
//!
//! Write `R(d)` for the states whose distance is at most d and equal to d modulo 4. Every state but the goal has a
//! neighbour one step nearer, and the only other states next to `R(d - 1)` are in `R(d - 2)`. So
//!
//! ```text
//! R(d) = neighbours(R(d - 1)) without R(d - 2)      (with the goal, when 4 divides d)
//! ```
//!
//! `R(d)` and `R(d - 2)` lie in classes of one colour, so the new set overwrites the old, and two arrays of half the
//! entries each are all that the search keeps. The table is `R(2)` and `R(3)` at the end.

mod blocks;
mod layer;
mod resume;

use super::{Header, Pattern, header::CHUNK};
use crate::{
    control::{Control, Event, units},
    error::{Error, Result},
    machine::Kernel,
    store::{Cadence, Volume, checksum},
};
use bitvec::prelude::*;
use blocks::Blocks;
use layer::{Layer, Summary};
use std::time::Instant;

/// What the process needs apart from the search: code, stacks, rank tables and write buffers.
const BASE_MEMORY: u64 = 24 << 20;
/// The least memory for blocks that pass through from files.
const LEAST_WINDOW: u64 = 2 << 20;

/// One table to build. The search runs on the current rayon pool.
pub(super) struct Job<'a> {
    pub pattern: Pattern,
    pub kernel: Kernel,
    pub memory: u64,
    /// For checkpoints, and for the arrays when they do not fit in memory.
    pub scratch: Option<&'a dyn Volume>,
    /// See [`Cadence::new`].
    pub checkpoint_ratio: f64,
    pub control: &'a Control,
}

/// The memory of a build.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// What is needed however the blocks are kept.
    pub fixed: u64,
    pub blocks: u64,
}

impl Needs {
    pub fn of(pattern: Pattern) -> Needs {
        let classes = pattern.classes().count() as u64;
        Needs {
            fixed: BASE_MEMORY + 24 * classes,
            blocks: classes * block_bytes(pattern) as u64,
        }
    }

    pub fn in_memory(self) -> u64 {
        self.fixed + self.blocks
    }

    pub fn least(self) -> u64 {
        self.fixed + self.blocks.min(LEAST_WINDOW)
    }
}

/// While searching, a word takes a byte at least.
fn block_bytes(pattern: Pattern) -> usize {
    pattern.orders().sequences() << pattern.orders().lane_bits().saturating_sub(3)
}

/// A search between two layers, or at its end.
pub(super) struct Searched {
    pub pattern: Pattern,
    /// The entries at each distance so far. It ends in zeros if the search ran past the last layer.
    histogram: Vec<u64>,
    summaries: Vec<Summary>,
    blocks: Blocks,
}

impl Job<'_> {
    pub fn run(&self) -> Result<Searched> {
        let needs = Needs::of(self.pattern);
        let least = if self.scratch.is_some() {
            needs.least()
        } else {
            needs.in_memory()
        };
        if self.memory < least {
            let (name, least, memory) = (
                self.pattern.file_name(),
                units::bytes(least),
                units::bytes(self.memory),
            );
            return Err(Error::limit(format!(
                "building {name} needs {least} of memory, and may use {memory}"
            )));
        }
        self.run_within(
            (self.memory < needs.in_memory()).then(|| (self.memory - needs.fixed) as usize),
        )
    }

    /// Searches through files with `window` bytes of blocks in memory, or else wholly in memory.
    pub fn run_within(&self, window: Option<usize>) -> Result<Searched> {
        let (pattern, classes) = (self.pattern, self.pattern.classes());
        let (list, subject, total) = (classes.list(), pattern.file_name(), pattern.entries());
        let disk = self.scratch.zip(window);
        let (mut search, mut vouched) = match self.scratch {
            Some(volume) => resume::restore(volume, pattern, window.is_some(), self.control)?,
            None => (Searched::new(pattern, false)?, Vec::new()),
        };
        let (mut cadence, bytes) = (
            Cadence::new(self.checkpoint_ratio),
            Needs::of(pattern).blocks,
        );
        while !search.is_finished() {
            let depth = search.histogram.len();
            let colour = (classes.masks.colour(pattern.cells) + depth) % 2;
            let (even, odd) = search.summaries.split_at_mut(classes.of_colour(1).start);
            let (targets, sources) = if colour == 0 {
                (even, odd)
            } else {
                (odd, even)
            };
            let layer = Layer::new(pattern, self.kernel, &list, depth, sources);
            let reached = search.blocks.advance(&layer, targets, disk, self.control)?;
            let states = reached
                - search
                    .histogram
                    .iter()
                    .rev()
                    .skip(1)
                    .step_by(2)
                    .sum::<u64>();
            search.histogram.push(states);
            if states > 0 {
                let reached = search.histogram.iter().sum();
                self.control.send(Event::Layer {
                    subject: &subject,
                    depth,
                    states,
                    reached,
                    total: Some(total),
                });
            }
            if let Some(volume) = self.scratch {
                if depth > 0 && !search.is_finished() && cadence.is_due(bytes) {
                    let started = Instant::now();
                    vouched = resume::save(volume, &search)?;
                    cadence.saved(bytes, started.elapsed());
                }
                resume::sweep(volume, &vouched, depth)?;
            }
        }
        Ok(search)
    }
}

impl Searched {
    fn new(pattern: Pattern, on_disk: bool) -> Result<Searched> {
        let summaries = vec![Summary::default(); pattern.classes().count()];
        Ok(Searched {
            pattern,
            histogram: Vec::new(),
            summaries,
            blocks: Blocks::new(pattern, on_disk)?,
        })
    }

    /// Where some entries are unreachable, no block can be inverted, so the search runs on until it holds `R(2)` and
    /// `R(3)`.
    fn is_finished(&self) -> bool {
        self.histogram.iter().sum::<u64>() == self.pattern.entries()
            || self.histogram.last() == Some(&0) && self.histogram.len().is_multiple_of(4)
    }

    /// Hands over the table's payload a [`CHUNK`] at a time, and returns its header.
    pub fn stream(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<Header> {
        let (orders, block) = (self.pattern.orders(), block_bytes(self.pattern));
        let lanes = 1 << orders.lane_bits();
        // A multiple of eight classes fills whole bytes.
        let step = ((256 << 10) / block).next_multiple_of(8);
        let (mut buffer, mut pending, mut checksums) =
            (vec![0; step * block], Vec::new(), Vec::new());
        let mut hand_over = |chunk: &[u8]| {
            checksums.push(checksum(chunk));
            take(chunk)
        };
        for (first, summaries) in (0..).step_by(step).zip(self.summaries.chunks(step)) {
            let bytes = &mut buffer[..summaries.len() * block];
            self.blocks.read(first, bytes)?;
            for (bytes, _) in bytes
                .chunks_mut(block)
                .zip(summaries)
                .filter(|(_, summary)| summary.is_inverse_of(1))
            {
                bytes.iter_mut().for_each(|byte| *byte = !*byte);
            }
            if lanes >= 8 {
                pending.extend_from_slice(bytes);
            } else {
                let start = pending.len();
                pending.resize(start + (bytes.len() * lanes).div_ceil(8), 0);
                let fields = pending[start..].view_bits_mut::<Lsb0>().chunks_mut(lanes);
                fields
                    .zip(&*bytes)
                    .for_each(|(field, &word)| field.store_le(word));
            }
            if pending.len() >= CHUNK {
                hand_over(&pending[..CHUNK])?;
                pending.drain(..CHUNK);
            }
        }
        pending.chunks(CHUNK).try_for_each(hand_over)?;
        let histogram = self
            .histogram
            .iter()
            .copied()
            .take_while(|&count| count > 0)
            .collect();
        Ok(Header {
            pattern: self.pattern,
            histogram,
            checksums,
        })
    }
}
