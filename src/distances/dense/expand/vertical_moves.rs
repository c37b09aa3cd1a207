//! Makes vertical moves on whole frames.

use super::{
    rotation_plan::{BLOCK_PLACES, RotationPlan, merge_flipped},
    unpacked_frame::{FrameSize, UnpackedFrame},
};
use crate::{
    distances::dense::{
        codec::{PackedFrame, Scratch, lines_for},
        layout::{
            geometry::Geometry,
            single_tile::{VerticalMove, VerticalPath},
        },
        storage::{fill::Fill, inputs::Inputs},
    },
    machine::Kernel,
    rank::{Flip, Flips, Multiset, Sequence, Word, members, merge},
};
use std::sync::OnceLock;

/// The most places that a move takes a tile. A board of 64 cells is at most eight wide once turned.
const MAX_REACH: usize = 7;

/// A plan for each first place of a rotation in the block, and each distance in either direction.
type RotationPlans = [[OnceLock<RotationPlan>; 2 * MAX_REACH + 1]; BLOCK_PLACES];

pub(crate) struct VerticalMoves<'a> {
    pub geometry: &'a Geometry,
    pub kernel: Kernel,
    /// For each multiset of a block: its compacted form, and the flips of that form's pairs.
    compacted: Vec<OnceLock<(Multiset, Flips)>>,
    /// The plans for each compacted multiset.
    plans: Vec<OnceLock<Box<RotationPlans>>>,
}

/// The layer being read.
pub(crate) struct SourceLayer<'a> {
    pub depth: usize,
    pub fills: &'a [Fill],
    /// Every partial frame that is needed.
    pub inputs: &'a Inputs<'a>,
}

impl SourceLayer<'_> {
    #[inline(always)]
    pub fn packed(&self, frame: usize, lines: usize) -> PackedFrame<'_> {
        PackedFrame::new(self.inputs.get(frame), lines)
    }
}

/// The group that is being made.
pub(crate) struct TargetGroup<'a> {
    pub sources: &'a SourceLayer<'a>,
    pub group: usize,
    pub size: FrameSize,
    /// The group's first sequence.
    sequence: Sequence,
    /// The tiles that the group's prefix leaves.
    pub left: Multiset,
    /// The group's first frame in the layer being read.
    first_source: usize,
}

impl<'a> TargetGroup<'a> {
    #[inline(always)]
    pub fn new<W: Word>(geometry: &Geometry, sources: &'a SourceLayer<'a>, group: usize) -> Self {
        let sequence = geometry.first_sequence(group);
        let words = geometry.groups()[group].words as usize;
        let (_, left) = geometry.group_of(&sequence);
        TargetGroup {
            sources,
            group,
            size: FrameSize::of::<W>(words, geometry.lane_bits),
            sequence,
            left,
            first_source: group * geometry.slots(sources.depth),
        }
    }

    /// The number of one of its own frames in the layer being read.
    #[inline(always)]
    pub fn source(&self, slot: usize) -> usize {
        self.first_source + slot
    }

    #[inline(always)]
    pub fn fill(&self, slot: usize) -> Fill {
        self.sources.fills[self.source(slot)]
    }

    /// ORs that frame into `target`.
    #[inline(always)]
    pub fn merge_into(&self, target: &mut UnpackedFrame, slot: usize, kernel: Kernel) {
        match self.fill(slot) {
            Fill::Empty => {}
            Fill::Full => target.fill = Fill::Full,
            Fill::Partial => {
                let packed = self.sources.packed(self.source(slot), self.size.lines);
                target.merge_packed(kernel, packed);
            }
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

impl<'a> VerticalMoves<'a> {
    pub fn new(geometry: &'a Geometry, kernel: Kernel) -> Self {
        let multisets = 0..geometry.multiset.indices();
        VerticalMoves {
            geometry,
            kernel,
            compacted: multisets.clone().map(|_| OnceLock::new()).collect(),
            plans: multisets.map(|_| OnceLock::new()).collect(),
        }
    }

    /// ORs in what comes by a path that may reach into the group's prefix, so that each strip of
    /// the frame has a source frame of its own. `scratch` is for the words of those.
    ///
    /// The path's slot counts from the first frame of the sources' set.
    #[inline(always)]
    pub fn rotate_across<W: Word>(
        &self,
        target_group: &TargetGroup,
        path: &VerticalPath,
        scratch: &mut Scratch,
        target: &mut UnpackedFrame,
    ) {
        if target.fill == Fill::Full {
            return;
        }
        let geometry = self.geometry;
        let slots = geometry.slots(target_group.sources.depth);
        // The rotated places that vary within the frame.
        let end = path.moves.last().map_or(0, |last| last.end_place());
        let places = geometry.group_places..end.max(geometry.group_places);
        let is_one_strip = places.is_empty();
        // Over several places the strips are many, but they come from a few frames.
        if places.len() > 1 {
            match self.fill_of_sources(target_group, path) {
                Fill::Empty => return,
                Fill::Full => {
                    target.fill = Fill::Full;
                    return;
                }
                Fill::Partial => {}
            }
        }
        let mut start = 0;
        for (mut source, rest) in target_group
            .left
            .fillings(target_group.sequence, places.clone())
        {
            let strip = start..start + rest.sequences();
            start = strip.end;
            let flipped = geometry.undo(&path.moves, &mut source);
            let (source_group, source_left) = geometry.group_of(&source);
            let frame = source_group * slots + path.slot;
            match target_group.sources.fills[frame] {
                Fill::Empty => {}
                Fill::Full if is_one_strip => target.fill = Fill::Full,
                Fill::Full => target.words()[strip].fill(W::full(geometry.lane_bits)),
                Fill::Partial => {
                    let lines = lines_for(source_left.sequences() * size_of::<W>());
                    let packed = target_group.sources.packed(frame, lines);
                    if is_one_strip && flipped == 0 {
                        target.merge_packed(self.kernel, packed);
                    } else {
                        let first = source_left.rank(&source[places.clone()]);
                        let from =
                            packed.words::<W>(self.kernel, first..first + strip.len(), scratch);
                        self.merge_flipping(&mut target.words()[strip], from, flipped);
                    }
                }
            }
        }
    }

    /// The fill of all the frames that a path comes from, together.
    #[inline(always)]
    fn fill_of_sources(&self, target_group: &TargetGroup, path: &VerticalPath) -> Fill {
        let geometry = self.geometry;
        let slots = geometry.slots(target_group.sources.depth);
        let mut together = None;
        geometry.source_groups(target_group.sequence, &path.moves, |group| {
            let fill = target_group.sources.fills[group * slots + path.slot];
            if *together.get_or_insert(fill) != fill {
                together = Some(Fill::Partial);
            }
        });
        together.unwrap_or_default()
    }

    /// ORs `from` into `into`, with some lane bits `flipped`. More than one is rare.
    #[inline(always)]
    fn merge_flipping<W: Word>(&self, into: &mut [W], from: &[W], flipped: u32) {
        let lane_bits = self.geometry.lane_bits;
        let flips = || members(flipped).map(|pair| Flip::of(Some(pair as u8), lane_bits));
        if flipped.count_ones() <= 1 {
            merge_flipped(into, from, flips().next().unwrap_or(Flip::NONE));
        } else {
            merge(into, from, |word| flips().fold(word, W::flip));
        }
    }

    /// ORs in a frame of the same group, after a move that starts after the group's prefix, and so
    /// stays inside small blocks of the frame.
    #[inline(always)]
    pub fn rotate_within<W: Word>(
        &self,
        target_group: &TargetGroup,
        vertical: VerticalMove,
        source: &UnpackedFrame,
        target: &mut UnpackedFrame,
    ) {
        match (source.fill, target.fill) {
            (Fill::Empty, _) | (_, Fill::Full) => {}
            (Fill::Full, _) => target.fill = Fill::Full,
            (Fill::Partial, _) => {
                let from = bytemuck::cast_slice(source.lines());
                self.rotate_blocks::<W>(target_group.left, vertical, target.words(), from);
            }
        }
    }

    /// `left` is the multiset after the group's prefix.
    #[inline(always)]
    pub fn rotate_blocks<W: Word>(
        &self,
        left: Multiset,
        vertical: VerticalMove,
        into: &mut [W],
        from: &[W],
    ) {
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
            if is_uniform(from, W::ZERO) || is_uniform(into, full) {
                continue;
            }
            if is_uniform(from, full) {
                into.fill(full);
            } else {
                let (plan, flips) = self.plan::<W>(block, block_start, vertical);
                plan.apply(self.kernel, into, from, flips);
            }
        }
    }

    /// The recipe for a block whose places from `start` on use up the multiset `block`.
    #[inline(always)]
    fn plan<W: Word>(
        &self,
        block: Multiset,
        start: usize,
        vertical: VerticalMove,
    ) -> (&RotationPlan, Flips) {
        let (compacted, flips) = *self.compacted[block.index()].get_or_init(|| {
            let flips = Flips::new(block.pairs(), self.geometry.lane_bits);
            (block.compacted(), flips)
        });
        let plans = self.plans[compacted.index()].get_or_init(Box::default);
        let distance = MAX_REACH + vertical.to - vertical.from;
        let plan = plans[vertical.first_place() - start][distance].get_or_init(|| {
            let places = self.geometry.tiles - start;
            RotationPlan::new::<W>(
                compacted,
                places,
                vertical.from - start,
                vertical.to - start,
            )
        });
        (plan, flips)
    }
}
