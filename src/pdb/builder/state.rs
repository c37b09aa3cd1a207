//! The states that the search has reached, and how they become a table.

use super::{
    blocks::{Blocks, Medium, Storage},
    layer::{MODULUS, Summary},
    needs::{block_bytes, lanes},
};
use crate::{
    error::Result,
    pdb::{
        header::{self, CHUNK, Header},
        pattern::Pattern,
        table::{Table, write_file},
    },
    store::{BitArray, Draft, checksum},
};
use bitvec::prelude::*;
use rayon::prelude::*;
use std::path::Path;

/// About this much of the blocks becomes payload at a time, so that it stays in the cache.
const PIECE_BYTES: usize = 256 << 10;
const BYTE_BITS: usize = u8::BITS as usize;

/// A search between two layers, or at its end.
pub(in crate::pdb) struct SearchState<'a> {
    pub(super) pattern: Pattern,
    /// The entries at each distance so far. It ends in zeros if the search ran past the last layer.
    pub(super) histogram: Vec<u64>,
    pub(super) summaries: Vec<Summary>,
    pub(super) blocks: Blocks<'a>,
}

/// Makes each block hold the states whose stored bit is 1.
fn invert_where_needed(blocks: &mut [u8], summaries: &[Summary]) {
    let size = blocks.len() / summaries.len();
    for (block, summary) in blocks.chunks_mut(size).zip(summaries) {
        if summary.is_inverse_of(1) {
            block.iter_mut().for_each(|byte| *byte = !*byte);
        }
    }
}

/// Appends words that take a byte each or more, and have so many `lanes`, with no gaps.
fn append_words(payload: &mut Vec<u8>, words: &[u8], lanes: usize) {
    if lanes >= BYTE_BITS {
        payload.extend_from_slice(words);
        return;
    }
    let start = payload.len();
    payload.resize(start + (words.len() * lanes).div_ceil(BYTE_BITS), 0);
    let fields = payload[start..].view_bits_mut::<Lsb0>().chunks_mut(lanes);
    for (field, &word) in fields.zip(words) {
        field.store_le(word);
    }
}

impl<'a> SearchState<'a> {
    /// Starts with no state reached.
    pub(super) fn new(pattern: Pattern, medium: Medium<'a>) -> Result<SearchState<'a>> {
        Ok(SearchState {
            pattern,
            histogram: Vec::new(),
            summaries: vec![Summary::default(); pattern.classes().count()],
            blocks: Blocks::new(pattern, medium)?,
        })
    }

    /// The distance of the last layer made.
    pub(super) fn depth(&self) -> usize {
        self.histogram.len() - 1
    }

    pub(super) fn states(&self) -> u64 {
        self.histogram.iter().sum()
    }

    /// Where some entries are unreachable, no block can be inverted, so the search runs on until it
    /// holds the very sets that the table is.
    pub(super) fn is_finished(&self) -> bool {
        let is_past_last_layer = self.histogram.last() == Some(&0);
        self.states() == self.pattern.entries()
            || (is_past_last_layer && self.histogram.len().is_multiple_of(MODULUS))
    }

    fn header(pattern: Pattern, histogram: &[u64], checksums: Vec<u64>) -> Header {
        let layers = histogram.iter().copied().take_while(|&count| count > 0);
        Header {
            pattern,
            histogram: layers.collect(),
            checksums,
        }
    }

    /// Hands over the table's payload a [`CHUNK`] at a time, and returns its header.
    pub fn stream(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<Header> {
        let size = block_bytes(self.pattern);
        // A multiple of eight classes fills whole bytes.
        let step = PIECE_BYTES.div_ceil(size).next_multiple_of(BYTE_BITS);
        let mut buffer = vec![0; step * size];
        let mut pending = Vec::new();
        let mut checksums = Vec::new();
        let mut hand_over = |chunk: &[u8]| {
            checksums.push(checksum(chunk));
            take(chunk)
        };
        for (piece, summaries) in self.summaries.chunks(step).enumerate() {
            let blocks = &mut buffer[..summaries.len() * size];
            self.blocks.read(piece * step, blocks)?;
            invert_where_needed(blocks, summaries);
            append_words(&mut pending, blocks, lanes(self.pattern));
            if pending.len() >= CHUNK {
                hand_over(&pending[..CHUNK])?;
                pending.drain(..CHUNK);
            }
        }
        pending.chunks(CHUNK).try_for_each(hand_over)?;
        Ok(SearchState::header(
            self.pattern,
            &self.histogram,
            checksums,
        ))
    }

    /// The table, in memory. With six tiles or more, the blocks become its payload where they are.
    /// With fewer they have gaps and are copied, but take a few megabytes at most.
    pub fn into_table(self) -> Result<Table> {
        match self.blocks.storage {
            Storage::Memory(mut array) if lanes(self.pattern) >= BYTE_BITS => {
                invert_where_needed(array.words_mut(), &self.summaries);
                let checksums = array.words().par_chunks(CHUNK).map(checksum).collect();
                let header = SearchState::header(self.pattern, &self.histogram, checksums);
                Ok(Table::owning(header, array))
            }
            _ => {
                let mut array = BitArray::zeroed(header::payload_bytes(self.pattern))?;
                let header = self.stream(array.filler())?;
                Ok(Table::owning(header, array))
            }
        }
    }

    /// Writes the table as a file, which is to be named `path`.
    pub fn write(&self, draft: Draft, path: &Path) -> Result<()> {
        write_file(draft, self.pattern, path, |append| self.stream(append))
    }
}
