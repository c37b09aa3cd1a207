//! Makes a frame of one layer from the frames of the layer before.

use super::{
    bundle::Bundle,
    fill::Fill,
    geometry::{Arrivals, Geometry, Vertical},
    inputs::Inputs,
    recipe::{BLOCK_PLACES, Recipe, merge_flipped},
    tags::{CacheLine, PackedFrame, Scratch, lines_for},
};
use crate::{
    machine::Kernel,
    rank::{Flip, Flips, Sequence, Supply, Word, merge, rotate},
};
use std::sync::OnceLock;

/// By the rotation's first place in the block, and by its direction.
type Recipes = [[OnceLock<Recipe>; 2]; BLOCK_PLACES];

pub(super) struct Mover<'a> {
    geometry: &'a Geometry,
    kernel: Kernel,
    /// For each colour, the first slot from which a rotation stays within the group. The frames of
    /// the slots before it need never be unpacked by themselves.
    first_rotated_slots: [usize; 2],
    /// By a block's supply: its compacted form, and the flips of that form's pairs.
    compacted: Vec<OnceLock<(Supply, Flips)>>,
    /// By compacted supply.
    recipes: Vec<OnceLock<Box<Recipes>>>,
}

/// The layer being read.
pub(super) struct Sources<'a> {
    pub depth: usize,
    pub fills: &'a [Fill],
    /// Every partial frame that is needed.
    pub inputs: &'a Inputs<'a>,
}

impl Sources<'_> {
    #[inline(always)]
    fn packed(&self, frame: usize, lines: usize) -> PackedFrame<'_> {
        PackedFrame::new(self.inputs.get(frame), lines)
    }
}

/// A thread's room for frames that are not packed.
#[derive(Default)]
pub(super) struct Unpacked {
    target: Scratch,
    sources: UnpackedSources,
}

#[derive(Default)]
struct UnpackedSources {
    /// For words of another group.
    strip: Scratch,
    /// The group's own frames that were last used, each with its number. Up to four moves start
    /// from one, and the blank's cells are taken row by row, so these spare most of the unpacking.
    recent: Vec<(Option<usize>, Scratch)>,
}

impl UnpackedSources {
    /// Forgets the frames, and makes room for those within a row of one cell.
    fn restart(&mut self, columns: usize) {
        self.recent.resize_with(columns + 1, Default::default);
        self.recent.iter_mut().for_each(|(frame, _)| *frame = None);
    }

    #[inline(always)]
    fn own(
        &mut self,
        kernel: Kernel,
        sources: &Sources,
        frame: usize,
        lines: usize,
    ) -> &[CacheLine] {
        let index = frame % self.recent.len();
        let (held, scratch) = &mut self.recent[index];
        let unpacked = scratch.lines(lines);
        if held.replace(frame) != Some(frame) {
            sources.packed(frame, lines).unpack(kernel, unpacked);
        }
        unpacked
    }
}

/// A frame being made. Its lines are written only when a source turns out to hold something.
struct Target<'a> {
    lines: &'a mut [CacheLine],
    words: usize,
    /// Unless this is partial, the lines are stale. If it is, they may still be all 0 or all 1.
    fill: Fill,
}

impl Target<'_> {
    /// The words, to OR into.
    #[inline(always)]
    fn words<W: Word>(&mut self) -> &mut [W] {
        if self.fill == Fill::Empty {
            bytemuck::fill_zeroes(self.lines);
            self.fill = Fill::Partial;
        }
        &mut bytemuck::cast_slice_mut(self.lines)[..self.words]
    }

    /// ORs in a frame of the same length, as it is.
    #[inline(always)]
    fn merge(&mut self, kernel: Kernel, source: PackedFrame) {
        match self.fill {
            Fill::Empty => source.unpack(kernel, self.lines),
            _ => source.merge(kernel, self.lines),
        }
        self.fill = Fill::Partial;
    }

    /// As [`merge`](Self::merge), for one that is not packed.
    #[inline(always)]
    fn merge_lines(&mut self, source: &[CacheLine]) {
        match self.fill {
            Fill::Empty => self.lines.copy_from_slice(source),
            _ => merge::<u64>(
                bytemuck::cast_slice_mut(self.lines),
                bytemuck::cast_slice(source),
                |word| word,
            ),
        }
        self.fill = Fill::Partial;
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
        let first_rotated_slot = |colour: usize| {
            let verticals = geometry.colours[1 - colour]
                .iter()
                .flat_map(|arrivals| &arrivals.vertical);
            let within =
                verticals.filter(|vertical| vertical.first_place() >= geometry.group_places);
            within
                .map(|vertical| vertical.slot)
                .min()
                .unwrap_or(usize::MAX)
        };
        Mover {
            geometry,
            kernel,
            first_rotated_slots: [0, 1].map(first_rotated_slot),
            compacted: (0..Supply::COUNT).map(|_| OnceLock::new()).collect(),
            recipes: (0..Supply::COUNT).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Makes the next layer's frames of a bundle that has just been restarted.
    pub fn advance(&self, sources: &Sources, unpacked: &mut Unpacked, bundle: &mut Bundle) {
        match self.geometry.word_bytes() {
            1 => self.advance_words::<u8>(sources, unpacked, bundle),
            2 => self.advance_words::<u16>(sources, unpacked, bundle),
            4 => self.advance_words::<u32>(sources, unpacked, bundle),
            _ => self.advance_words::<u64>(sources, unpacked, bundle),
        }
    }

    fn advance_words<W: Word>(
        &self,
        sources: &Sources,
        unpacked: &mut Unpacked,
        bundle: &mut Bundle,
    ) {
        let geometry = self.geometry;
        let colour = &geometry.colours[(sources.depth + 1) % 2];
        unpacked.sources.restart(geometry.size.columns());
        self.kernel.run(
            #[inline(always)]
            || {
                for group in &geometry.groups()[bundle.groups.clone()] {
                    let sequence = geometry.supply.unrank(group.first_word);
                    let words = group.words as usize;
                    let all = u64::from(group.words) << geometry.lane_bits;
                    for (slot, arrivals) in colour.iter().enumerate() {
                        let mut target = Target {
                            lines: unpacked.target.lines(lines_for(words * size_of::<W>())),
                            words,
                            fill: Fill::Empty,
                        };
                        self.make::<W>(
                            &sequence,
                            arrivals,
                            sources,
                            &mut unpacked.sources,
                            &mut target,
                        );
                        match target.fill {
                            Fill::Partial => bundle.add(self.kernel, slot, target.lines, all),
                            uniform => bundle.add_uniform(slot, uniform, all),
                        }
                    }
                }
            },
        )
    }

    /// ORs every move's sources into the target, whose group starts as `sequence` does.
    #[inline(always)]
    fn make<W: Word>(
        &self,
        sequence: &Sequence,
        arrivals: &Arrivals,
        sources: &Sources,
        unpacked: &mut UnpackedSources,
        target: &mut Target,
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

        let lines = target.lines.len();
        let is_partial = |slot: usize| sources.fills[first_frame + slot] == Fill::Partial;
        // Horizontal moves keep the order, and go first, since they can spare clearing the lines.
        for &slot in arrivals.horizontal.iter().filter(|&&slot| is_partial(slot)) {
            let frame = first_frame + slot;
            if slot < self.first_rotated_slots[sources.depth % 2] {
                target.merge(self.kernel, sources.packed(frame, lines));
            } else {
                target.merge_lines(unpacked.own(self.kernel, sources, frame, lines));
            }
        }
        for vertical in &arrivals.vertical {
            if !stays_in_group(&vertical) {
                self.rotate_across::<W>(
                    sequence,
                    left,
                    *vertical,
                    sources,
                    &mut unpacked.strip,
                    target,
                );
            } else if is_partial(vertical.slot) {
                let from = unpacked.own(self.kernel, sources, first_frame + vertical.slot, lines);
                self.rotate_within::<W>(
                    left,
                    *vertical,
                    target.words(),
                    bytemuck::cast_slice(from),
                );
            }
            if target.fill == Fill::Full {
                return;
            }
        }
    }

    /// A rotation that reaches into the group's prefix, so that each strip of the frame has a
    /// source frame of its own. `left` is the supply after that prefix.
    #[inline(always)]
    fn rotate_across<W: Word>(
        &self,
        sequence: &Sequence,
        left: Supply,
        vertical: Vertical,
        sources: &Sources,
        scratch: &mut Scratch,
        target: &mut Target,
    ) {
        let geometry = self.geometry;
        let slots = geometry.slots(sources.depth);
        // The rotated places that vary within the frame.
        let places = geometry.group_places..vertical.end_place().max(geometry.group_places);
        let is_one_strip = places.is_empty();
        let mut start = 0;
        for (mut source, rest) in left.fillings(*sequence, places.clone()) {
            let strip = start..start + rest.sequences();
            start = strip.end;
            let passed = rotate(&mut source, vertical.from, vertical.to);
            let (source_group, source_left) = geometry.group_of(&source);
            let frame = source_group * slots + vertical.slot;
            match sources.fills[frame] {
                Fill::Empty => {}
                Fill::Full if is_one_strip => target.fill = Fill::Full,
                Fill::Full => target.words()[strip].fill(W::full(geometry.lane_bits)),
                Fill::Partial => {
                    let lines = lines_for(source_left.sequences() * size_of::<W>());
                    let packed = sources.packed(frame, lines);
                    let flip = Flip::of(passed, geometry.lane_bits);
                    if is_one_strip && flip == Flip::NONE {
                        target.merge(self.kernel, packed);
                    } else {
                        let first = source_left.rank(&source[places.clone()]);
                        let from =
                            packed.words::<W>(self.kernel, first..first + strip.len(), scratch);
                        merge_flipped(&mut target.words()[strip], from, flip);
                    }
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
