//! A list of nodes with a column for each of their words, so that a vector holds one word of
//! several nodes.

use super::node::{HEAD_WORDS, PAIR_WORDS};
use crate::machine::{LaneSet, Lanes, MAX_LANES};
use std::{cell::RefCell, ops::Range};

/// The length of a column. It is no multiple of 4 KB, so that the same place in different columns
/// falls in different sets of the cache.
const COLUMN_WORDS: usize = 2448;
/// The most nodes in a block. A vector may start at any of them, or just after the last.
pub(super) const CAPACITY: usize = COLUMN_WORDS - MAX_LANES;

/// The most blocks that a thread keeps for reuse: about 2 MB for the 4x4.
const MAX_SPARE_BLOCKS: usize = 24;

thread_local! {
    /// Clearing the memory of a new block takes longer than solving an easy board.
    static SPARE_BLOCKS: RefCell<Vec<Vec<WordColumn>>> = const { RefCell::new(Vec::new()) };
}

/// One word of many nodes. What lies beyond the last node is stale, and harmless to compute with.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct WordColumn(pub [u32; COLUMN_WORDS]);

impl WordColumn {
    #[inline(always)]
    pub fn load<L: Lanes>(&self, at: usize) -> L {
        L::load(&self.0[at..])
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&mut self, at: usize, lanes: L) {
        lanes.store(&mut self.0[at..]);
    }
}

/// The columns of the words that every node starts with, and the columns of a pair.
pub(super) type HeadColumns = [WordColumn; HEAD_WORDS];
pub(super) type PairColumns = [WordColumn; PAIR_WORDS];

/// Where each vector of `count` nodes starts.
#[inline(always)]
pub(super) fn vectors<L: Lanes>(count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(CAPACITY).div_ceil(L::COUNT)).map(|vector| vector * L::COUNT)
}

/// Up to [`CAPACITY`] nodes.
pub(super) struct Block {
    pub len: usize,
    /// The words of a node.
    width: usize,
    /// Columns beyond the width are left over from wider nodes.
    columns: Vec<WordColumn>,
}

impl Block {
    /// An empty block, for nodes of `width` words.
    pub fn new(width: usize) -> Block {
        let mut columns = SPARE_BLOCKS.with_borrow_mut(Vec::pop).unwrap_or_default();
        if columns.len() < width {
            columns.reserve_exact(width - columns.len());
            columns.resize_with(width, || WordColumn([0; _]));
        }
        Block {
            len: 0,
            width,
            columns,
        }
    }

    /// A block with a single node.
    pub fn of(node: &[u32]) -> Block {
        let mut block = Block::new(node.len());
        block.push(node);
        block
    }

    pub fn push(&mut self, node: &[u32]) {
        for (column, &word) in self.columns.iter_mut().zip(node) {
            column.0[self.len] = word;
        }
        self.len += 1;
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn head(&self) -> &HeadColumns {
        self.columns.first_chunk().expect("a node has a head")
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[PairColumns] {
        self.columns[HEAD_WORDS..self.width].as_chunks().0
    }

    #[inline(always)]
    pub fn split_mut(&mut self) -> (&mut HeadColumns, &mut [PairColumns]) {
        let words = &mut self.columns[..self.width];
        let (head, pairs) = words.split_first_chunk_mut().expect("a node has a head");
        (head, pairs.as_chunks_mut().0)
    }

    /// Appends some nodes of `from`. `pick` is given where each vector starts, and names lanes.
    #[inline(always)]
    pub fn append_picked<L: Lanes>(
        &mut self,
        from: &Block,
        mut pick: impl FnMut(usize) -> LaneSet,
    ) {
        let mut len = self.len;
        let (head, pairs) = self.split_mut();
        let source_head = from.head();
        let source_pairs = from.pairs();
        for at in vectors::<L>(from.len) {
            let picked = pick(at) & L::first(from.len - at);
            if picked == 0 {
                continue;
            }
            let packing = L::packing(picked);
            // All the lanes are stored, and the next vector overwrites the unwanted ones.
            copy_permuted(source_head, at, packing, head, len);
            for (pair, source) in pairs.iter_mut().zip(source_pairs) {
                copy_permuted(source, at, packing, pair, len);
            }
            len += picked.count_ones() as usize;
        }
        self.len = len;
    }

    /// Appends a run of `nodes` of `from`.
    pub fn append_run(&mut self, from: &Block, nodes: Range<usize>) {
        let places = self.len..self.len + nodes.len();
        self.len = places.end;
        for (column, source) in self.columns[..self.width].iter_mut().zip(&from.columns) {
            column.0[places.clone()].copy_from_slice(&source.0[nodes.clone()]);
        }
    }

    /// Removes the first `count` nodes.
    pub fn take_first(&mut self, count: usize) -> Block {
        let mut first = Block::new(self.width);
        first.append_run(self, 0..count);
        for column in &mut self.columns[..self.width] {
            column.0.copy_within(count..self.len, 0);
        }
        self.len -= count;
        first
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        SPARE_BLOCKS.with_borrow_mut(|spare| {
            if spare.len() < MAX_SPARE_BLOCKS {
                spare.push(std::mem::take(&mut self.columns));
            }
        });
    }
}

/// Copies a vector of each of some columns, with its lanes taken from `sources`.
#[inline(always)]
pub(super) fn copy_permuted<L: Lanes, const WORDS: usize>(
    from: &[WordColumn; WORDS],
    from_at: usize,
    sources: L,
    into: &mut [WordColumn; WORDS],
    into_at: usize,
) {
    for (column, source) in into.iter_mut().zip(from) {
        column.store(into_at, source.load::<L>(from_at).permute(sources));
    }
}
