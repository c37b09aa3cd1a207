//! What is known of a class's block without reading it.

use bytemuck::{Pod, Zeroable};

/// Checkpoints hold these as they are, so the flags are bytes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Summary {
    /// The bits set in the block.
    count: u16,
    complete: u8,
    /// The stored bit of the distances that the block holds.
    bit: u8,
}

impl Summary {
    #[inline(always)]
    pub fn new(count: u64, is_complete: bool, bit: u8) -> Summary {
        Summary {
            count: count as u16,
            complete: is_complete.into(),
            bit,
        }
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.count.into()
    }

    /// Whether every state of the class has been reached. The block is then left alone, since the
    /// other set of its colour is its inverse.
    #[inline(always)]
    pub fn is_complete(self) -> bool {
        self.complete == 1
    }

    /// Whether the states whose distances have this stored `bit` are the block's zeros.
    #[inline(always)]
    pub fn is_inverse_of(self, bit: u8) -> bool {
        self.is_complete() && self.bit != bit
    }
}
