//! Makes a frame of one layer from the frames of the layer before.

use super::geometry::{Arrivals, Geometry, Vertical};
use crate::{
    cpu::Kernel,
    error::Result,
    rank::{Flips, NO_FLIP, Pairs, Shuffle, Supply, Word, count_ones, merge, rotate},
};
use std::{ops::Range, sync::OnceLock};

/// What a frame holds: all the states of its colour that are no farther than the layer. Only partial frames are kept.
pub(super) type Fill = u8;
pub(super) const EMPTY: Fill = 0;
pub(super) const PARTIAL: Fill = 1;
pub(super) const FULL: Fill = 2;

/// The fewest places in a block that a late rotation works on.
const BLOCK_PLACES: usize = 6;

/// One rotation on every word of a block. It serves all blocks whose supplies compact alike.
enum Recipe {
    Runs(Vec<Run>),
    Gather(Shuffle),
}

struct Run {
    words: Range<usize>,
    source: usize,
    slot: u8,
}

/// Indexed by the rotation's first place in the block, and by its direction.
type Recipes = [[OnceLock<Recipe>; 2]; BLOCK_PLACES];

pub(super) struct Mover<'a> {
    pub geometry: &'a Geometry,
    kernel: Kernel,
    /// For each supply, its compacted form and the pairs behind that form's slots.
    shapes: Vec<OnceLock<(Supply, Flips)>>,
    recipes: Vec<OnceLock<Box<Recipes>>>,
}

/// The layer being read.
pub(super) struct Sources<'a, F> {
    pub depth: usize,
    pub fills: &'a [Fill],
    /// Gives the words of a partial frame.
    pub words: F,
}

/// A frame being made. It is cleared only when a source turns out to hold something.
struct Target<'a, W> {
    words: &'a mut [W],
    touched: bool,
}

impl<W: Word> Target<'_, W> {
    #[inline(always)]
    fn words(&mut self) -> &mut [W] {
        if !std::mem::replace(&mut self.touched, true) {
            self.words.fill(W::ZERO);
        }
        self.words
    }
}

#[inline(always)]
fn merge_flipped<W: Word>(into: &mut [W], from: &[W], pair: u8) {
    if pair == NO_FLIP {
        merge(into, from, |word| word)
    } else {
        merge(into, from, |word| word.flip(pair))
    }
}

/// Whether every word is `value`. Early blocks are mostly empty and late ones full, and this costs far less than a move.
#[inline(always)]
fn is_uniform<W: Word>(words: &[W], value: W) -> bool {
    words[0] == value
        && words
            .iter()
            .fold(W::ZERO, |differing, &word| differing | word ^ value)
            == W::ZERO
}

impl<'a> Mover<'a> {
    pub fn new(geometry: &'a Geometry, kernel: Kernel) -> Self {
        let shapes = (0..Supply::COUNT).map(|_| OnceLock::new()).collect();
        Mover {
            geometry,
            kernel,
            shapes,
            recipes: (0..Supply::COUNT).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Makes the next layer's frames of `groups`, in order. Sets their `fills`, hands each partial one to `keep` with
    /// its number, and returns the states in them all.
    pub fn advance<'s, W: Word>(
        &self,
        groups: Range<usize>,
        sources: &Sources<impl Fn(usize) -> &'s [W]>,
        fills: &mut [Fill],
        mut keep: impl FnMut(usize, &[W]) -> Result<()>,
    ) -> Result<u64> {
        let (geometry, colour) = (
            self.geometry,
            &self.geometry.colours[(sources.depth + 1) % 2],
        );
        self.kernel.run(
            #[inline(always)]
            || {
                let (mut scratch, mut reached) = (Vec::new(), 0);
                for (group, fills) in groups.zip(fills.chunks_mut(colour.len())) {
                    let (first_word, words) = (
                        geometry.groups()[group].first_word,
                        geometry.groups()[group].words,
                    );
                    let (pairs, all) = (
                        geometry.supply.unrank(first_word),
                        u64::from(words) << geometry.lane_bits,
                    );
                    scratch.resize(scratch.len().max(words as usize), W::ZERO);
                    for (slot, (arrivals, fill)) in colour.iter().zip(fills).enumerate() {
                        let mut target = Target {
                            words: &mut scratch[..words as usize],
                            touched: false,
                        };
                        let count = match self.make(&pairs, arrivals, sources, &mut target) {
                            FULL => all,
                            _ if target.touched => count_ones(target.words),
                            _ => 0,
                        };
                        *fill = Fill::from(count > 0) + Fill::from(count == all);
                        if *fill == PARTIAL {
                            keep(group * colour.len() + slot, target.words)?;
                        }
                        reached += count;
                    }
                }
                Ok(reached)
            },
        )
    }

    /// ORs every move's sources into the target, unless one move alone is known to make it [`FULL`].
    #[inline(always)]
    fn make<'s, W: Word>(
        &self,
        pairs: &Pairs,
        arrivals: &Arrivals,
        sources: &Sources<impl Fn(usize) -> &'s [W]>,
        target: &mut Target<W>,
    ) -> Fill {
        let (geometry, places) = (self.geometry, self.geometry.group_places);
        let (slots, (group, left)) = (geometry.slots(sources.depth), geometry.group_of(pairs));
        let inside = arrivals
            .vertical
            .iter()
            .filter(|vertical| vertical.first_place() >= places);
        let mut same_group = arrivals
            .horizontal
            .iter()
            .copied()
            .chain(inside.map(|vertical| vertical.slot));
        if same_group.any(|slot| sources.fills[group * slots + slot] == FULL) {
            return FULL;
        }
        let partial = |slot: usize| {
            Some(group * slots + slot).filter(|&frame| sources.fills[frame] == PARTIAL)
        };
        let mut beside = arrivals
            .horizontal
            .iter()
            .filter_map(|&slot| partial(slot))
            .map(&sources.words);
        if let Some(first) = beside.next() {
            let second = beside.next().unwrap_or(first);
            for ((into, &first), &second) in target.words.iter_mut().zip(first).zip(second) {
                *into = first | second;
            }
            target.touched = true;
        }
        for &vertical in &arrivals.vertical {
            if vertical.first_place() >= places {
                if let Some(frame) = partial(vertical.slot) {
                    self.rotate_within(left, vertical, target.words(), (sources.words)(frame));
                }
                continue;
            }
            // The rotation reaches into the group's prefix, so each run of the frame has a source frame of its own.
            let (end, mut at) = (vertical.end_place().max(places), 0);
            for (mut source, rest) in left.fillings(*pairs, places..end) {
                let passed = rotate(&mut source, vertical.from, vertical.to);
                let ((group, left), run) = (geometry.group_of(&source), at..at + rest.words());
                at = run.end;
                match sources.fills[group * slots + vertical.slot] {
                    EMPTY => {}
                    FULL if end == places => return FULL,
                    FULL => target.words()[run].fill(W::lanes(1 << geometry.lane_bits)),
                    _ => {
                        let from = &(sources.words)(group * slots + vertical.slot)
                            [left.rank(&source[places..end]).0..];
                        merge_flipped(&mut target.words()[run], from, self.lane_pair(passed));
                    }
                }
            }
        }
        PARTIAL
    }

    #[inline(always)]
    fn lane_pair(&self, passed: Option<u8>) -> u8 {
        passed
            .filter(|&pair| usize::from(pair) < self.geometry.lane_bits)
            .unwrap_or(NO_FLIP)
    }

    /// A rotation that starts after the group's prefix stays inside small blocks of the frame.
    #[inline(always)]
    fn rotate_within<W: Word>(&self, left: Supply, vertical: Vertical, into: &mut [W], from: &[W]) {
        let (places, tiles) = (self.geometry.group_places, self.geometry.tiles);
        let start = vertical
            .first_place()
            .min(tiles.saturating_sub(BLOCK_PLACES))
            .max(places);
        let mut at = 0;
        for (_, block) in left.fillings(Pairs::default(), places..start) {
            let (shape, flips) = *self.shapes[block.index()].get_or_init(|| {
                let mut pairs = block.pairs();
                (
                    block.compacted(),
                    Flips(std::array::from_fn(|_| self.lane_pair(pairs.next()))),
                )
            });
            let recipes = self.recipes[shape.index()].get_or_init(Box::default);
            let recipe = recipes[vertical.first_place() - start]
                [usize::from(vertical.from > vertical.to)]
            .get_or_init(|| {
                Recipe::new(
                    shape,
                    tiles - start,
                    vertical.from - start,
                    vertical.to - start,
                    size_of::<W>(),
                )
            });
            let words = at..at + block.words();
            at = words.end;
            let (into, from) = (&mut into[words.clone()], &from[words]);
            if is_uniform(from, W::ZERO) || is_uniform(into, W::lanes(1 << self.geometry.lane_bits))
            {
                continue;
            }
            match recipe {
                Recipe::Gather(shuffle) => shuffle.pull(self.kernel, into, from, flips, W::ZERO),
                Recipe::Runs(runs) => {
                    for run in runs {
                        merge_flipped(
                            &mut into[run.words.clone()],
                            &from[run.source..],
                            flips.0[usize::from(run.slot)],
                        );
                    }
                }
            }
        }
    }
}

impl Recipe {
    fn new(shape: Supply, places: usize, from: usize, to: usize, word_bytes: usize) -> Recipe {
        let (end, mut at) = (from.max(to) + 1, 0);
        let runs = shape
            .fillings(Pairs::default(), 0..end)
            .map(|(mut source, rest)| {
                let slot = rotate(&mut source, from, to).unwrap_or(NO_FLIP);
                at += rest.words();
                Run {
                    words: at - rest.words()..at,
                    source: shape.rank(&source[..end]).0,
                    slot,
                }
            });
        // Runs pay once they fill a few vectors.
        if places - end >= if word_bytes == 8 { 4 } else { 5 } || places > BLOCK_PLACES + 1 {
            return Recipe::Runs(runs.collect());
        }
        let words = |run: Run| {
            (run.source..run.source + run.words.len()).map(move |source| (source, Some(run.slot)))
        };
        Recipe::Gather(Shuffle::new(runs.flat_map(words)))
    }
}
