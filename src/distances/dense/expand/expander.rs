//! Makes a batch of one layer from the frames of the layer before.

use super::{
    multi_tile::{MultiTileBuffers, MultiTileExpander, StateSlots},
    partial::{PartialBuffers, PartialExpander},
    single_tile::{SingleTileBuffers, SingleTileExpander},
    vertical_moves::{SourceLayer, TargetGroup, VerticalMoves},
};
use crate::{
    distances::dense::{layout::geometry::SlotLayout, storage::chunk::Batch},
    rank::Word,
};

/// A thread's buffers for unpacked frames.
#[derive(Default)]
pub(crate) struct ExpanderBuffers {
    stepper: SingleTileBuffers,
    pusher: MultiTileBuffers,
    partial: PartialBuffers,
}

/// Expands the batches of one layer.
pub(crate) struct Expander<'a> {
    pub vertical_moves: &'a VerticalMoves<'a>,
    pub state_slots: StateSlots,
}

impl Expander<'_> {
    /// Makes the next layer's frames of a batch that has just been restarted.
    pub fn advance(
        &self,
        sources: &SourceLayer,
        unpacked: &mut ExpanderBuffers,
        batch: &mut Batch,
    ) {
        match self.vertical_moves.geometry.word_bytes() {
            1 => self.advance_words::<u8>(sources, unpacked, batch),
            2 => self.advance_words::<u16>(sources, unpacked, batch),
            4 => self.advance_words::<u32>(sources, unpacked, batch),
            _ => self.advance_words::<u64>(sources, unpacked, batch),
        }
    }

    fn advance_words<W: Word>(
        &self,
        sources: &SourceLayer,
        unpacked: &mut ExpanderBuffers,
        batch: &mut Batch,
    ) {
        let vertical_moves = self.vertical_moves;
        let groups = batch.groups.clone();
        let target_group = |group| TargetGroup::new::<W>(vertical_moves.geometry, sources, group);
        let geometry = vertical_moves.geometry;
        let depth = sources.depth + 1;
        match (&geometry.slot_layout, &geometry.partial) {
            (SlotLayout::SingleTile(colours), Some(layout)) => {
                let room = &mut unpacked.partial;
                let mut expander =
                    PartialExpander::new(vertical_moves, layout, colours, depth, room);
                vertical_moves.kernel.run(
                    #[inline(always)]
                    || {
                        for group in groups {
                            expander.make_group::<W>(&target_group(group), batch);
                        }
                    },
                )
            }
            (SlotLayout::SingleTile(colours), None) => {
                let mut stepper =
                    SingleTileExpander::new(vertical_moves, colours, depth, &mut unpacked.stepper);
                vertical_moves.kernel.run(
                    #[inline(always)]
                    || {
                        for group in groups {
                            stepper.make_group::<W>(&target_group(group), batch);
                        }
                    },
                )
            }
            (SlotLayout::MultiTile(tracks), _) => {
                let mut pusher = MultiTileExpander::new(
                    vertical_moves,
                    tracks,
                    self.state_slots,
                    &mut unpacked.pusher,
                );
                vertical_moves.kernel.run(
                    #[inline(always)]
                    || {
                        for group in groups {
                            pusher.make_group::<W>(&target_group(group), batch);
                        }
                    },
                )
            }
        }
    }
}
