//! Makes a group's frames in the single-tile metric, for a whole goal.

use super::{
    unpacked_frame::UnpackedFrame,
    vertical_moves::{TargetGroup, VerticalMoves},
};
use crate::{
    distances::dense::{
        codec::Scratch,
        layout::single_tile::{Colours, IncomingMoves, VerticalPath},
        storage::{chunk::Batch, fill::Fill},
    },
    machine::Kernel,
    rank::Word,
};

/// A thread's buffers for unpacked frames.
#[derive(Default)]
pub(crate) struct SingleTileBuffers {
    target: UnpackedFrame,
    /// A buffer for words of another group.
    strip: Scratch,
    recent: RecentFrames,
}

/// The group's own frames that were last used, each with its number. Up to four moves start from
/// one, and the blank's cells are taken row by row, so these spare most of the unpacking.
#[derive(Default)]
pub(super) struct RecentFrames(Vec<(Option<usize>, UnpackedFrame)>);

impl RecentFrames {
    /// Forgets the frames, and makes room for those within a row of one cell.
    pub fn restart(&mut self, columns: usize, colours: &Colours) {
        let frames = 2 * columns / colours.period() + 1;
        self.0.resize_with(frames, Default::default);
        self.0.iter_mut().for_each(|(frame, _)| *frame = None);
    }

    #[inline(always)]
    pub fn get(
        &mut self,
        target_group: &TargetGroup,
        slot: usize,
        kernel: Kernel,
    ) -> &UnpackedFrame {
        let frame = target_group.source(slot);
        let index = frame % self.0.len();
        let (held, open) = &mut self.0[index];
        if held.replace(frame) != Some(frame) {
            open.restart(target_group.size);
            target_group.merge_into(open, slot, kernel);
        }
        open
    }
}

pub(crate) struct SingleTileExpander<'a> {
    vertical_moves: &'a VerticalMoves<'a>,
    /// For each slot of the layer being made.
    slots: &'a [IncomingMoves],
    /// The first slot from which a rotation stays within the group. The frames of the slots before
    /// it need never be unpacked by themselves.
    first_rotated_slot: usize,
    room: &'a mut SingleTileBuffers,
}

impl<'a> SingleTileExpander<'a> {
    /// For the layer at `depth`.
    pub fn new(
        vertical_moves: &'a VerticalMoves<'a>,
        colours: &'a Colours,
        depth: usize,
        room: &'a mut SingleTileBuffers,
    ) -> Self {
        let geometry = vertical_moves.geometry;
        let within = colours
            .paths(depth)
            .filter(|path| !path.starts_within(geometry.group_places));
        room.recent.restart(geometry.size.columns(), colours);
        SingleTileExpander {
            vertical_moves,
            slots: colours.incoming_moves(depth),
            first_rotated_slot: within.map(|path| path.slot).min().unwrap_or(usize::MAX),
            room,
        }
    }

    #[inline(always)]
    pub fn make_group<W: Word>(&mut self, target_group: &TargetGroup, batch: &mut Batch) {
        for (slot, incoming_moves) in self.slots.iter().enumerate() {
            self.make_frame::<W>(target_group, incoming_moves);
            batch.states += self
                .room
                .target
                .add_to(batch, slot, self.vertical_moves.kernel);
        }
    }

    /// Makes the target of every move's sources.
    #[inline(always)]
    fn make_frame<W: Word>(&mut self, target_group: &TargetGroup, incoming_moves: &IncomingMoves) {
        let vertical_moves = self.vertical_moves;
        let SingleTileBuffers {
            target,
            strip,
            recent,
        } = self.room;
        target.restart(target_group.size);
        let stays_in_group =
            |path: &&VerticalPath| !path.starts_within(vertical_moves.geometry.group_places);

        // A move within the group takes a whole frame to a whole frame, so one full source is
        // enough.
        let is_full = |slot: usize| target_group.fill(slot) == Fill::Full;
        let mut within = incoming_moves.vertical.iter().filter(stays_in_group);
        if incoming_moves.horizontal.iter().any(|&slot| is_full(slot))
            || within.any(|path| is_full(path.slot))
        {
            target.fill = Fill::Full;
            return;
        }

        // Horizontal moves keep the order, and go first, since they can spare clearing the lines.
        for &slot in &incoming_moves.horizontal {
            if slot < self.first_rotated_slot {
                target_group.merge_into(target, slot, vertical_moves.kernel);
            } else {
                target.merge(recent.get(target_group, slot, vertical_moves.kernel));
            }
        }
        for path in &incoming_moves.vertical {
            if stays_in_group(&path) {
                let source = recent.get(target_group, path.slot, vertical_moves.kernel);
                vertical_moves.rotate_within::<W>(target_group, path.moves[0], source, target);
            } else {
                vertical_moves.rotate_across::<W>(target_group, path, strip, target);
            }
            if target.fill == Fill::Full {
                return;
            }
        }
    }
}
