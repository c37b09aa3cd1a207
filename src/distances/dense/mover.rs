//! Makes a frame of one layer from the frames of the layer before.

use super::{
    fill::Fill,
    geometry::{Arrivals, Geometry, Group, Vertical},
    recipe::{BLOCK_PLACES, Recipe, merge_flipped},
};
use crate::{
    error::Result,
    machine::Kernel,
    rank::{Flip, Flips, Sequence, Supply, Word, count_ones, rotate},
};
use std::{ops::Range, sync::OnceLock};

/// By the rotation's first place in the block, and by its direction.
type Recipes = [[OnceLock<Recipe>; 2]; BLOCK_PLACES];

pub(super) struct Mover<'a> {
    geometry: &'a Geometry,
    kernel: Kernel,
    /// By a block's supply: its compacted form, and the flips of that form's pairs.
    compacted: Vec<OnceLock<(Supply, Flips)>>,
    /// By compacted supply.
    recipes: Vec<OnceLock<Box<Recipes>>>,
}

/// The layer being read.
pub(super) struct Sources<'a, F> {
    pub depth: usize,
    pub fills: &'a [Fill],
    /// Gives the words of a partial frame.
    pub words: F,
}

/// A frame being made. Its words are written only when a source turns out to hold something.
struct Target<'a, W> {
    words: &'a mut [W],
    /// Unless this is partial, the words are stale. If it is, they may still be all 0 or all 1.
    fill: Fill,
}

impl<W: Word> Target<'_, W> {
    /// The words, to OR into.
    #[inline(always)]
    fn words(&mut self) -> &mut [W] {
        if self.fill == Fill::Empty {
            self.words.fill(W::ZERO);
            self.fill = Fill::Partial;
        }
        self.words
    }

    /// The states set, of `all` that the frame has.
    #[inline(always)]
    fn count(&self, all: u64) -> u64 {
        match self.fill {
            Fill::Empty => 0,
            Fill::Partial => count_ones(self.words),
            Fill::Full => all,
        }
    }
}

/// Whether every word is `value`. Early blocks are mostly empty and late ones full, and this costs
/// far less than a move.
#[inline(always)]
fn is_uniform<W: Word>(words: &[W], value: W) -> bool {
    let differing = || {
        words
            .iter()
            .fold(W::ZERO, |bits, &word| bits | (word ^ value))
    };
    words[0] == value && differing() == W::ZERO
}

impl<'a> Mover<'a> {
    pub fn new(geometry: &'a Geometry, kernel: Kernel) -> Self {
        Mover {
            geometry,
            kernel,
            compacted: (0..Supply::COUNT).map(|_| OnceLock::new()).collect(),
            recipes: (0..Supply::COUNT).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Makes the next layer's frames of `groups`, in order. Sets their `fills`, hands each partial
    /// one to `keep` with its number, and returns the states in them all.
    pub fn advance<'s, W: Word>(
        &self,
        groups: Range<usize>,
        sources: &Sources<impl Fn(usize) -> &'s [W]>,
        fills: &mut [Fill],
        mut keep: impl FnMut(usize, &[W]) -> Result<()>,
    ) -> Result<u64> {
        let geometry = self.geometry;
        let colour = &geometry.colours[(sources.depth + 1) % 2];
        self.kernel.run(
            #[inline(always)]
            || {
                let mut scratch = Vec::new();
                let mut reached = 0;
                for (group, fills) in groups.zip(fills.chunks_mut(colour.len())) {
                    let Group {
                        first_word, words, ..
                    } = geometry.groups()[group];
                    let sequence = geometry.supply.unrank(first_word);
                    let all = u64::from(words) << geometry.lane_bits;
                    scratch.resize(scratch.len().max(words as usize), W::ZERO);
                    for (slot, (arrivals, fill)) in colour.iter().zip(fills).enumerate() {
                        let mut target = Target {
                            words: &mut scratch[..words as usize],
                            fill: Fill::Empty,
                        };
                        self.make(&sequence, arrivals, sources, &mut target);
                        let count = target.count(all);
                        *fill = Fill::of(count, all);
                        if *fill == Fill::Partial {
                            keep(group * colour.len() + slot, target.words)?;
                        }
                        reached += count;
                    }
                }
                Ok(reached)
            },
        )
    }

    /// ORs every move's sources into the target, whose group starts as `sequence` does.
    #[inline(always)]
    fn make<'s, W: Word>(
        &self,
        sequence: &Sequence,
        arrivals: &Arrivals,
        sources: &Sources<impl Fn(usize) -> &'s [W]>,
        target: &mut Target<W>,
    ) {
        let geometry = self.geometry;
        let (group, left) = geometry.group_of(sequence);
        let first_frame = group * geometry.slots(sources.depth);
        let stays_in_group = |vertical: &&Vertical| vertical.first_place() >= geometry.group_places;

        // A move within the group takes a whole frame to a whole frame, so one full source is
        // enough.
        let is_full = |slot: usize| sources.fills[first_frame + slot] == Fill::Full;
        let mut within = arrivals.vertical.iter().filter(stays_in_group);
        if arrivals.horizontal.iter().any(|&slot| is_full(slot))
            || within.any(|vertical| is_full(vertical.slot))
        {
            target.fill = Fill::Full;
            return;
        }

        let partial = |slot: usize| {
            let frame = first_frame + slot;
            (sources.fills[frame] == Fill::Partial).then(|| (sources.words)(frame))
        };
        // Horizontal moves keep the order, and go first, since they can spare clearing the words.
        let mut beside = arrivals.horizontal.iter().filter_map(|&slot| partial(slot));
        if let Some(first) = beside.next() {
            let second = beside.next().unwrap_or(first);
            for ((into, &first), &second) in target.words.iter_mut().zip(first).zip(second) {
                *into = first | second;
            }
            target.fill = Fill::Partial;
        }
        for vertical in &arrivals.vertical {
            if !stays_in_group(&vertical) {
                self.rotate_across(sequence, left, *vertical, sources, target);
            } else if let Some(from) = partial(vertical.slot) {
                self.rotate_within(left, *vertical, target.words(), from);
            }
            if target.fill == Fill::Full {
                return;
            }
        }
    }

    /// A rotation that reaches into the group's prefix, so that each strip of the frame has a
    /// source frame of its own. `left` is the supply after that prefix.
    #[inline(always)]
    fn rotate_across<'s, W: Word>(
        &self,
        sequence: &Sequence,
        left: Supply,
        vertical: Vertical,
        sources: &Sources<impl Fn(usize) -> &'s [W]>,
        target: &mut Target<W>,
    ) {
        let geometry = self.geometry;
        let slots = geometry.slots(sources.depth);
        // The rotated places that vary within the frame.
        let places = geometry.group_places..vertical.end_place().max(geometry.group_places);
        let mut start = 0;
        for (mut source, rest) in left.fillings(*sequence, places.clone()) {
            let strip = start..start + rest.sequences();
            start = strip.end;
            let passed = rotate(&mut source, vertical.from, vertical.to);
            let (source_group, source_left) = geometry.group_of(&source);
            let frame = source_group * slots + vertical.slot;
            match sources.fills[frame] {
                Fill::Empty => {}
                // The one strip is the whole frame.
                Fill::Full if places.is_empty() => target.fill = Fill::Full,
                Fill::Full => target.words()[strip].fill(W::full(geometry.lane_bits)),
                Fill::Partial => {
                    let from = &(sources.words)(frame)[source_left.rank(&source[places.clone()])..];
                    let flip = Flip::of(passed, geometry.lane_bits);
                    merge_flipped(&mut target.words()[strip], from, flip);
                }
            }
        }
    }

    /// A rotation that starts after the group's prefix, and so stays inside small blocks of the
    /// frame. `left` is the supply after that prefix.
    #[inline(always)]
    fn rotate_within<W: Word>(&self, left: Supply, vertical: Vertical, into: &mut [W], from: &[W]) {
        let geometry = self.geometry;
        let latest_start = geometry.tiles.saturating_sub(BLOCK_PLACES);
        let block_start = vertical
            .first_place()
            .min(latest_start)
            .max(geometry.group_places);
        let full = W::full(geometry.lane_bits);
        let mut start = 0;
        for (_, block) in left.fillings(Sequence::default(), geometry.group_places..block_start) {
            let words = start..start + block.sequences();
            start = words.end;
            let into = &mut into[words.clone()];
            let from = &from[words];
            if !is_uniform(from, W::ZERO) && !is_uniform(into, full) {
                let (recipe, flips) = self.recipe::<W>(block, block_start, vertical);
                recipe.apply(self.kernel, into, from, flips);
            }
        }
    }

    /// The recipe for a block whose places from `start` on use up the supply `block`.
    #[inline(always)]
    fn recipe<W: Word>(&self, block: Supply, start: usize, vertical: Vertical) -> (&Recipe, Flips) {
        let (compacted, flips) = *self.compacted[block.index()].get_or_init(|| {
            let flips = Flips::new(block.pairs(), self.geometry.lane_bits);
            (block.compacted(), flips)
        });
        let recipes = self.recipes[compacted.index()].get_or_init(Box::default);
        let direction = usize::from(vertical.from > vertical.to);
        let recipe = recipes[vertical.first_place() - start][direction].get_or_init(|| {
            let places = self.geometry.tiles - start;
            Recipe::new::<W>(
                compacted,
                places,
                vertical.from - start,
                vertical.to - start,
            )
        });
        (recipe, flips)
    }
}
