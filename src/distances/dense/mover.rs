//! Makes a bundle of one layer from the frames of the layer before.

use super::{
    bundle::Bundle,
    geometry::Scheme,
    pusher::{Pusher, PusherRoom, StateSlots},
    rotor::{Rotor, Site, Sources},
    stepper::{Stepper, StepperRoom},
};
use crate::rank::Word;

/// A thread's room for frames that are not packed.
#[derive(Default)]
pub(super) struct Unpacked {
    stepper: StepperRoom,
    pusher: PusherRoom,
}

/// It serves for one layer.
pub(super) struct Mover<'a> {
    pub rotor: &'a Rotor<'a>,
    pub state_slots: StateSlots,
}

impl Mover<'_> {
    /// Makes the next layer's frames of a bundle that has just been restarted.
    pub fn advance(&self, sources: &Sources, unpacked: &mut Unpacked, bundle: &mut Bundle) {
        match self.rotor.geometry.word_bytes() {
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
        let rotor = self.rotor;
        let groups = bundle.groups.clone();
        let site = |group| Site::new::<W>(rotor.geometry, sources, group);
        match &rotor.geometry.scheme {
            Scheme::SingleTile(colours) => {
                let depth = sources.depth + 1;
                let mut stepper = Stepper::new(rotor, colours, depth, &mut unpacked.stepper);
                rotor.kernel.run(
                    #[inline(always)]
                    || {
                        for group in groups {
                            stepper.make_group::<W>(&site(group), bundle);
                        }
                    },
                )
            }
            Scheme::MultiTile(tracks) => {
                let mut pusher = Pusher::new(rotor, tracks, self.state_slots, &mut unpacked.pusher);
                rotor.kernel.run(
                    #[inline(always)]
                    || {
                        for group in groups {
                            pusher.make_group::<W>(&site(group), bundle);
                        }
                    },
                )
            }
        }
    }
}
