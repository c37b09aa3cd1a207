//! One layer of the search, a class at a time.

use crate::{
    machine::{Kernel, prefetch_all},
    pdb::Pattern,
    rank::{Class, Classes, Flips, Orders, Rotation, Word, count_ones, merge},
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// What is known of a class's block without reading it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Summary {
    /// The bits set in the block.
    count: u16,
    /// 1 once every state of the class is reached. The block is then left alone, since the other set of its colour
    /// is its inverse.
    complete: u8,
    /// Bit 1 of the distances that the block holds.
    bit: u8,
}

impl Summary {
    /// Whether the states whose distances have this `bit` are the block's zeros.
    #[inline(always)]
    pub fn is_inverse_of(self, bit: u8) -> bool {
        self.complete == 1 && self.bit != bit
    }
}

/// A block that feeds the class being advanced.
#[derive(Clone, Copy)]
struct Source {
    /// Counted from the first class of its colour.
    index: usize,
    rotation: Rotation,
    inverse: bool,
}

pub(super) struct Layer<'a> {
    pub depth: usize,
    /// The numbers of the classes being written.
    pub targets: Range<usize>,
    /// The numbers of the classes being read.
    pub sources: Range<usize>,
    kernel: Kernel,
    classes: &'a Classes,
    orders: &'a Orders,
    list: &'a [Class],
    source_summaries: &'a [Summary],
    goal: usize,
}

impl<'a> Layer<'a> {
    /// No class has more neighbours: eight tiles, four ways each.
    pub const MAX_SOURCES: usize = 32;

    pub fn new(
        pattern: Pattern,
        kernel: Kernel,
        list: &'a [Class],
        depth: usize,
        sources: &'a [Summary],
    ) -> Self {
        let classes = pattern.classes();
        let colour = (classes.masks.colour(pattern.cells) + depth) % 2;
        Layer {
            depth,
            targets: classes.of_colour(colour),
            sources: classes.of_colour(1 - colour),
            kernel,
            classes,
            orders: pattern.orders(),
            list,
            source_summaries: sources,
            goal: pattern.goal_class(),
        }
    }

    /// Calls `visit` for each neighbour of a class that holds a state of the last layer's set.
    #[inline(always)]
    fn each_source(&self, class: usize, mut visit: impl FnMut(Source)) {
        let bit = (self.depth.wrapping_sub(1) >> 1 & 1) as u8;
        self.classes.masks.edges(
            self.list[class],
            #[inline(always)]
            |edge| {
                let index = self.classes.number(edge.cells, edge.blank) - self.sources.start;
                let summary = self.source_summaries[index];
                let inverse = summary.is_inverse_of(bit);
                if usize::from(summary.count) != if inverse { self.orders.count() } else { 0 } {
                    visit(Source {
                        index,
                        rotation: edge.rotation,
                        inverse,
                    });
                }
            },
        );
    }

    /// The source blocks that [`advance`](Self::advance) will ask for, ascending.
    pub fn needed(&self, first: usize, summaries: &[Summary]) -> Vec<usize> {
        let mut needed = Vec::new();
        for (class, _) in (self.targets.start + first..)
            .zip(summaries)
            .filter(|(_, summary)| summary.complete == 0)
        {
            self.each_source(class, |source| needed.push(source.index));
        }
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// Advances the `blocks` of a run of classes, from the `first` of their colour. `source` gives a block of the other
    /// colour. Returns all the states that these classes have reached.
    pub fn advance<'s>(
        &self,
        first: usize,
        summaries: &mut [Summary],
        blocks: &mut [u8],
        source: impl Fn(usize) -> &'s [u8],
    ) -> u64 {
        self.kernel.run(
            #[inline(always)]
            || match self.orders.lane_bits() {
                4 => self.advance_words::<u16>(
                    first,
                    summaries,
                    bytemuck::cast_slice_mut(blocks),
                    source,
                ),
                _ => self.advance_words::<u8>(first, summaries, blocks, source),
            },
        )
    }

    #[inline(always)]
    fn advance_words<'s, W: Word>(
        &self,
        first: usize,
        summaries: &mut [Summary],
        blocks: &mut [W],
        block_of: impl Fn(usize) -> &'s [u8],
    ) -> u64 {
        let (words, lane_bits) = (self.orders.sequences(), self.orders.lane_bits());
        let (mut fresh, mut sources, mut reached) = (
            vec![W::ZERO; words],
            Vec::with_capacity(Self::MAX_SOURCES),
            0,
        );
        for ((class, summary), block) in (self.targets.start + first..)
            .zip(summaries)
            .zip(blocks.chunks_exact_mut(words))
        {
            if summary.complete == 1 {
                reached += self.orders.count() as u64;
                continue;
            }
            sources.clear();
            self.each_source(
                class,
                #[inline(always)]
                |source| {
                    sources.push((
                        source,
                        bytemuck::cast_slice::<u8, W>(block_of(source.index)),
                    ))
                },
            );
            let holds_goal = class == self.goal && self.depth.is_multiple_of(4);
            if sources.is_empty() && summary.count == 0 && !holds_goal {
                continue;
            }
            fresh.fill(W::ZERO);
            fresh[0] = W::truncate(holds_goal.into());
            for (turn, &(source, from)) in sources.iter().enumerate() {
                prefetch_all(sources.get(turn + 1).map_or(&*block, |next| next.1));
                let invert = if source.inverse {
                    W::full(lane_bits)
                } else {
                    W::ZERO
                };
                if source.rotation.keeps_order() {
                    merge(&mut fresh, from, |word| word ^ invert);
                } else {
                    let shuffle = self.orders.shuffle(source.rotation);
                    shuffle.pull(
                        self.kernel,
                        &mut fresh,
                        from,
                        Flips::new(0.., lane_bits),
                        invert,
                    );
                }
            }
            for (held, &fresh) in block.iter_mut().zip(&fresh) {
                *held = fresh & !*held;
            }
            let count = count_ones(block);
            let both = count + u64::from(summary.count);
            let complete = u8::from(both == self.orders.count() as u64);
            *summary = Summary {
                count: count as u16,
                complete,
                bit: (self.depth >> 1 & 1) as u8,
            };
            reached += both;
        }
        reached
    }
}
