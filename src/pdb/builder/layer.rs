//! One layer of the search, a class at a time.

use crate::{
    machine::{Kernel, prefetch_all},
    pdb::{one_bit::stored_bit, pattern::Pattern},
    rank::{Class, Classes, Flips, MAX_EDGES, Orders, Rotation, Word, count_ones, merge},
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// A block's count and flags. Checkpoints hold these as they are.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Summary {
    /// The low 16 bits of the number of bits set in the block.
    low_count: u16,
    /// Bit 0 says whether the block is complete, and the others are the high bits of its count.
    high_count: u8,
    /// The stored bit of the distances that the block holds.
    bit: u8,
}

impl Summary {
    #[inline(always)]
    pub fn new(count: u64, is_complete: bool, bit: u8) -> Summary {
        Summary {
            low_count: count as u16,
            high_count: ((count >> u16::BITS) as u8) << 1 | u8::from(is_complete),
            bit,
        }
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        u64::from(self.high_count >> 1) << u16::BITS | u64::from(self.low_count)
    }

    /// Whether every state of the class has been reached. The block is then left alone, since the
    /// other set of its colour is its inverse.
    #[inline(always)]
    pub fn is_complete(self) -> bool {
        self.high_count & 1 == 1
    }

    /// Whether the states whose distances have this stored `bit` are the block's zeros.
    #[inline(always)]
    pub fn is_inverse_of(self, bit: u8) -> bool {
        self.is_complete() && self.bit != bit
    }
}

/// A set holds the distances that are equal modulo this.
pub(super) const MODULUS: usize = 4;

/// A block that feeds the class being advanced.
#[derive(Clone, Copy)]
struct SourceBlock {
    /// The block's index, counted from the first class of its colour.
    index: usize,
    rotation: Rotation,
    /// Whether the last layer's set is the block's zeros.
    is_inverse: bool,
}

/// Makes `R(depth)`.
pub(super) struct LayerMaker<'a> {
    pub depth: usize,
    pub colour: usize,
    /// The numbers of the classes being written.
    pub targets: Range<usize>,
    /// The numbers of the classes being read.
    pub sources: Range<usize>,
    kernel: Kernel,
    classes: &'a Classes,
    orders: &'a Orders,
    /// Every class, by its number.
    list: &'a [Class],
    source_summaries: &'a [Summary],
    /// The goal's class, if this layer's set holds the goal.
    goal: Option<usize>,
}

impl<'a> LayerMaker<'a> {
    pub fn new(
        pattern: Pattern,
        kernel: Kernel,
        list: &'a [Class],
        depth: usize,
        source_summaries: &'a [Summary],
    ) -> Self {
        let classes = pattern.classes();
        let colour = pattern.colour_at(depth);
        LayerMaker {
            depth,
            colour,
            targets: classes.of_colour(colour),
            sources: classes.of_colour(1 - colour),
            kernel,
            classes,
            orders: pattern.orders(),
            list,
            source_summaries,
            goal: depth.is_multiple_of(MODULUS).then(|| pattern.goal_class()),
        }
    }

    /// Calls `visit` for each neighbour of a class that holds a state of the last layer's set.
    #[inline(always)]
    fn each_source(&self, class: usize, mut visit: impl FnMut(SourceBlock)) {
        let last_bit = stored_bit((self.depth as u16).wrapping_sub(1));
        self.classes.masks.edges(
            self.list[class],
            #[inline(always)]
            |edge| {
                let index = self.classes.number(edge.cells, edge.blank) - self.sources.start;
                let summary = self.source_summaries[index];
                let is_inverse = summary.is_inverse_of(last_bit);
                let count_if_empty = if is_inverse { self.orders.count() } else { 0 };
                if summary.count() != count_if_empty as u64 {
                    visit(SourceBlock {
                        index,
                        rotation: edge.rotation,
                        is_inverse,
                    });
                }
            },
        );
    }

    /// The source blocks that [`advance`](Self::advance) will ask for, ascending.
    pub fn needed(&self, first: usize, summaries: &[Summary]) -> Vec<usize> {
        let mut needed = Vec::new();
        for (class, summary) in (self.targets.start + first..).zip(summaries) {
            if !summary.is_complete() {
                self.each_source(class, |source_block| needed.push(source_block.index));
            }
        }
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// Advances the `blocks` of a run of classes, from the `first` of their colour. `source` gives
    /// a block of the other colour. Returns all the states that these classes have reached.
    pub fn advance<'s>(
        &self,
        first: usize,
        summaries: &mut [Summary],
        blocks: &mut [u8],
        source: impl Fn(usize) -> &'s [u8],
    ) -> u64 {
        self.kernel.run(
            #[inline(always)]
            || match 1 << self.orders.lane_bits() {
                u32::BITS => self.advance_words::<u32>(first, summaries, blocks, source),
                u16::BITS => self.advance_words::<u16>(first, summaries, blocks, source),
                _ => self.advance_words::<u8>(first, summaries, blocks, source),
            },
        )
    }

    #[inline(always)]
    fn advance_words<'s, W: Word>(
        &self,
        first: usize,
        summaries: &mut [Summary],
        blocks: &mut [u8],
        source: impl Fn(usize) -> &'s [u8],
    ) -> u64 {
        let all = self.orders.count() as u64;
        let mut neighbours = vec![W::ZERO; self.orders.sequences()];
        let mut source_blocks: Vec<(SourceBlock, &[W])> = Vec::with_capacity(MAX_EDGES);
        let mut reached = 0;
        let blocks = bytemuck::cast_slice_mut::<u8, W>(blocks).chunks_exact_mut(neighbours.len());
        for (class, (summary, block)) in
            (self.targets.start + first..).zip(summaries.iter_mut().zip(blocks))
        {
            if summary.is_complete() {
                reached += all;
                continue;
            }
            source_blocks.clear();
            self.each_source(
                class,
                #[inline(always)]
                |source_block| {
                    source_blocks.push((
                        source_block,
                        bytemuck::cast_slice(source(source_block.index)),
                    ))
                },
            );
            let holds_goal = self.goal == Some(class);
            if source_blocks.is_empty() && summary.count() == 0 && !holds_goal {
                continue;
            }
            neighbours.fill(W::ZERO);
            neighbours[0] = W::truncate(holds_goal.into());
            self.gather(&source_blocks, &mut neighbours, block);
            for (held, &neighbour) in block.iter_mut().zip(&neighbours) {
                *held = neighbour & !*held;
            }
            let count = count_ones(block);
            let in_both_sets = count + summary.count();
            *summary = Summary::new(count, in_both_sets == all, stored_bit(self.depth as u16));
            reached += in_both_sets;
        }
        reached
    }

    /// ORs every source block's states into `neighbours`. `read_next` is what the caller will read
    /// then.
    #[inline(always)]
    fn gather<W: Word>(
        &self,
        source_blocks: &[(SourceBlock, &[W])],
        neighbours: &mut [W],
        read_next: &[W],
    ) {
        let lane_bits = self.orders.lane_bits();
        let flips = Flips::new(0.., lane_bits);
        for (turn, &(source_block, from)) in source_blocks.iter().enumerate() {
            let next = source_blocks.get(turn + 1);
            prefetch_all(next.map_or(read_next, |&(_, block)| block));
            let invert = if source_block.is_inverse {
                W::full(lane_bits)
            } else {
                W::ZERO
            };
            if source_block.rotation.keeps_order() {
                merge(neighbours, from, |word| word ^ invert);
            } else {
                let shuffle = self.orders.shuffle(source_block.rotation);
                shuffle.pull(self.kernel, neighbours, from, flips, invert);
            }
        }
    }
}
