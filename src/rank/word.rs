//! Words of lanes, and the operations on runs of them that the compiler vectorises.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// Stands for a pair where a rotation changes no lane bit.
pub(crate) const NO_FLIP: u8 = 7;

/// For each pair, the lanes in which its bit is clear.
pub(super) const LOW_LANES: [u64; 8] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
    0,
    0,
];

/// An unsigned integer with a bit for each lane.
pub(crate) trait Word:
    bytemuck::Pod
    + Send
    + Sync
    + Eq
    + std::fmt::Debug
    + Into<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const BITS: u32;

    fn truncate(bits: u64) -> Self;

    /// The word with its first `count` lanes set.
    #[inline(always)]
    fn lanes(count: usize) -> Self {
        Self::truncate(u64::MAX >> (64 - count))
    }

    /// Exchanges the two tiles of `pair` in every state of the word. `pair` has a lane bit, or is [`NO_FLIP`].
    #[inline(always)]
    fn flip(self, pair: u8) -> Self {
        let distance = (1 << (pair & 7)) & (Self::BITS - 1);
        let differing =
            (self >> distance ^ self) & Self::truncate(LOW_LANES[usize::from(pair & 7)]);
        self ^ differing ^ differing << distance
    }
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const ZERO: Self = 0;
            const BITS: u32 = <$word>::BITS;

            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as $word
            }
        }
    )*};
}
words!(u8, u16, u32, u64);

/// `into[i] |= change(from[i])`, for runs of equal length.
#[inline(always)]
pub(crate) fn merge<W: Word>(into: &mut [W], from: &[W], change: impl Fn(W) -> W) {
    for (into, &from) in into.iter_mut().zip(from) {
        *into = *into | change(from);
    }
}

/// The states in a run of words.
#[inline(always)]
pub(crate) fn count_ones<W: Word>(words: &[W]) -> u64 {
    let (eights, rest) = bytemuck::cast_slice::<W, u8>(words).as_chunks::<8>();
    let mut count = 0;
    for eight in eights {
        count += u64::from(u64::from_ne_bytes(*eight).count_ones());
    }
    for byte in rest {
        count += u64::from(byte.count_ones());
    }
    count
}
