//! One layer of the search, a class at a time.

use super::summary::Summary;
use crate::{
    machine::{Kernel, prefetch_all},
    pdb::{one_bit::stored_bit, pattern::Pattern},
    rank::{Class, Classes, Flips, MAX_EDGES, Orders, Rotation, Word, count_ones, merge},
};
use std::ops::Range;

/// A set holds the distances that are equal modulo this.
pub(super) const MODULUS: usize = 4;

/// A block that feeds the class being advanced.
#[derive(Clone, Copy)]
struct Feeder {
    /// Counted from the first class of its colour.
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
    fn each_feeder(&self, class: usize, mut visit: impl FnMut(Feeder)) {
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
                    visit(Feeder {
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
                self.each_feeder(class, |feeder| needed.push(feeder.index));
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
        let mut feeders: Vec<(Feeder, &[W])> = Vec::with_capacity(MAX_EDGES);
        let mut reached = 0;
        let blocks = bytemuck::cast_slice_mut::<u8, W>(blocks).chunks_exact_mut(neighbours.len());
        for (class, (summary, block)) in
            (self.targets.start + first..).zip(summaries.iter_mut().zip(blocks))
        {
            if summary.is_complete() {
                reached += all;
                continue;
            }
            feeders.clear();
            self.each_feeder(
                class,
                #[inline(always)]
                |feeder| feeders.push((feeder, bytemuck::cast_slice(source(feeder.index)))),
            );
            let holds_goal = self.goal == Some(class);
            if feeders.is_empty() && summary.count() == 0 && !holds_goal {
                continue;
            }
            neighbours.fill(W::ZERO);
            neighbours[0] = W::truncate(holds_goal.into());
            self.gather(&feeders, &mut neighbours, block);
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

    /// ORs every feeder's states into `neighbours`. `read_next` is what the caller will read then.
    #[inline(always)]
    fn gather<W: Word>(&self, feeders: &[(Feeder, &[W])], neighbours: &mut [W], read_next: &[W]) {
        let lane_bits = self.orders.lane_bits();
        let flips = Flips::new(0.., lane_bits);
        for (turn, &(feeder, from)) in feeders.iter().enumerate() {
            prefetch_all(feeders.get(turn + 1).map_or(read_next, |&(_, block)| block));
            let invert = if feeder.is_inverse {
                W::full(lane_bits)
            } else {
                W::ZERO
            };
            if feeder.rotation.keeps_order() {
                merge(neighbours, from, |word| word ^ invert);
            } else {
                let shuffle = self.orders.shuffle(feeder.rotation);
                shuffle.pull(self.kernel, neighbours, from, flips, invert);
            }
        }
    }
}
