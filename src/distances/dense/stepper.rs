//! Makes a group's frames in the single-tile metric.

use super::{
    bundle::Bundle,
    colours::{Arrivals, Colours},
    fill::Fill,
    open_frame::OpenFrame,
    rotor::{Rotor, Site},
    tags::Scratch,
    vertical::Passage,
};
use crate::{machine::Kernel, rank::Word};

/// A thread's room for frames that are not packed.
#[derive(Default)]
pub(super) struct StepperRoom {
    target: OpenFrame,
    /// For words of another group.
    strip: Scratch,
    recent: RecentFrames,
}

/// The group's own frames that were last used, each with its number. Up to four moves start from
/// one, and the blank's cells are taken row by row, so these spare most of the unpacking.
#[derive(Default)]
struct RecentFrames(Vec<(Option<usize>, OpenFrame)>);

impl RecentFrames {
    /// Forgets the frames, and makes room for those within a row of one cell.
    fn restart(&mut self, columns: usize) {
        self.0.resize_with(columns + 1, Default::default);
        self.0.iter_mut().for_each(|(frame, _)| *frame = None);
    }

    #[inline(always)]
    fn get(&mut self, site: &Site, slot: usize, kernel: Kernel) -> &OpenFrame {
        let frame = site.source(slot);
        let index = frame % self.0.len();
        let (held, open) = &mut self.0[index];
        if held.replace(frame) != Some(frame) {
            open.restart(site.size);
            site.merge_into(open, slot, kernel);
        }
        open
    }
}

pub(super) struct Stepper<'a> {
    rotor: &'a Rotor<'a>,
    /// For each slot of the layer being made.
    slots: &'a [Arrivals],
    /// The first slot from which a rotation stays within the group. The frames of the slots before
    /// it need never be unpacked by themselves.
    first_rotated_slot: usize,
    room: &'a mut StepperRoom,
}

impl<'a> Stepper<'a> {
    /// For the layer at `depth`.
    pub fn new(
        rotor: &'a Rotor<'a>,
        colours: &'a Colours,
        depth: usize,
        room: &'a mut StepperRoom,
    ) -> Self {
        let geometry = rotor.geometry;
        let within = colours
            .passages(depth)
            .filter(|passage| !passage.starts_within(geometry.group_places));
        room.recent.restart(geometry.size.columns());
        Stepper {
            rotor,
            slots: colours.arrivals(depth),
            first_rotated_slot: within
                .map(|passage| passage.slot)
                .min()
                .unwrap_or(usize::MAX),
            room,
        }
    }

    #[inline(always)]
    pub fn make_group<W: Word>(&mut self, site: &Site, bundle: &mut Bundle) {
        for (slot, arrivals) in self.slots.iter().enumerate() {
            self.make_frame::<W>(site, arrivals);
            bundle.states += self.room.target.add_to(bundle, slot, self.rotor.kernel);
        }
    }

    /// Makes the target of every move's sources.
    #[inline(always)]
    fn make_frame<W: Word>(&mut self, site: &Site, arrivals: &Arrivals) {
        let rotor = self.rotor;
        let StepperRoom {
            target,
            strip,
            recent,
        } = self.room;
        target.restart(site.size);
        let stays_in_group =
            |passage: &&Passage| !passage.starts_within(rotor.geometry.group_places);

        // A move within the group takes a whole frame to a whole frame, so one full source is
        // enough.
        let is_full = |slot: usize| site.fill(slot) == Fill::Full;
        let mut within = arrivals.vertical.iter().filter(stays_in_group);
        if arrivals.horizontal.iter().any(|&slot| is_full(slot))
            || within.any(|passage| is_full(passage.slot))
        {
            target.fill = Fill::Full;
            return;
        }

        // Horizontal moves keep the order, and go first, since they can spare clearing the lines.
        for &slot in &arrivals.horizontal {
            if slot < self.first_rotated_slot {
                site.merge_into(target, slot, rotor.kernel);
            } else {
                target.merge(recent.get(site, slot, rotor.kernel));
            }
        }
        for passage in &arrivals.vertical {
            if stays_in_group(&passage) {
                let source = recent.get(site, passage.slot, rotor.kernel);
                rotor.rotate_within::<W>(site, passage.moves[0], source, target);
            } else {
                rotor.rotate_across::<W>(site, passage, strip, target);
            }
            if target.fill == Fill::Full {
                return;
            }
        }
    }
}
