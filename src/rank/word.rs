//! Words of lanes, and the operations on runs of them that the compiler vectorises.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The lane bit that a rotation inverts, if any. It is a number and not an `Option`, so that the
/// kernels can look it up without a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flip(u8);

impl Flip {
    /// The bits of a flip's number.
    pub(super) const BITS: u32 = 3;
    pub(super) const COUNT: usize = 1 << Flip::BITS;
    /// No word is wide enough to have this lane bit.
    pub const NONE: Flip = Flip(Flip::COUNT as u8 - 1);

    /// The flip when the tiles of `pair` pass each other, in words where the first `lane_bits`
    /// pairs have a lane bit.
    #[inline(always)]
    pub fn of(pair: Option<u8>, lane_bits: usize) -> Flip {
        match pair {
            Some(pair) if usize::from(pair) < lane_bits => Flip(pair),
            _ => Flip::NONE,
        }
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % Flip::COUNT
    }
}

/// The flip for each pair that a [`Shuffle`](super::Shuffle) names. This lets one shuffle serve all
/// blocks whose multisets [compact](super::Multiset::compacted) alike.
#[derive(Clone, Copy)]
pub(crate) struct Flips([Flip; Flip::COUNT]);

impl Flips {
    /// Takes the real pair for each of a shuffle's pairs.
    pub fn new(mut pairs: impl Iterator<Item = u8>, lane_bits: usize) -> Flips {
        Flips(std::array::from_fn(|_| Flip::of(pairs.next(), lane_bits)))
    }

    /// The flip for one of a shuffle's pairs, or for none.
    #[inline(always)]
    pub fn get(self, pair: Option<u8>) -> Flip {
        pair.map_or(Flip::NONE, |pair| self.by_index(pair.into()))
    }

    /// The flip for the low bits of `index`.
    #[inline(always)]
    pub(super) fn by_index(self, index: usize) -> Flip {
        self.0[index % Flip::COUNT]
    }

    /// The flips with a byte each, the first lowest.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn packed(self) -> i64 {
        i64::from_le_bytes(self.0.map(|flip| flip.0))
    }
}

/// For each flip, the lanes in which its bit is clear.
pub(super) const LOW_LANES: [u64; Flip::COUNT] = [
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

    /// The word with all of its `2^lane_bits` lanes set.
    #[inline(always)]
    fn full(lane_bits: usize) -> Self {
        Self::truncate(u64::MAX >> (u64::BITS - (1 << lane_bits)))
    }

    /// Exchanges the two tiles of one pair in every state of the word: each lane trades places
    /// with the lane that differs from it in the pair's bit.
    #[inline(always)]
    fn flip(self, flip: Flip) -> Self {
        let distance = (1 << flip.index()) % Self::BITS;
        let differing = ((self >> distance) ^ self) & Self::truncate(LOW_LANES[flip.index()]);
        self ^ differing ^ (differing << distance)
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

/// `into[i] |= change(from[i])`, for all of `into`.
#[inline(always)]
pub(crate) fn merge<W: Word>(into: &mut [W], from: &[W], change: impl Fn(W) -> W) {
    for (into, &from) in into.iter_mut().zip(from) {
        *into = *into | change(from);
    }
}

/// ORs `from` into `into`, which has its length. Unlike [`merge`], it has no slow tail, since its last
/// vector overlaps the one before.
#[inline(always)]
pub(crate) fn merge_short<W: Word>(into: &mut [W], from: &[W]) {
    const LONG: usize = 64;
    const SHORT: usize = 16;
    let into: &mut [u8] = bytemuck::cast_slice_mut(into);
    let from: &[u8] = bytemuck::cast_slice(from);
    match into.len() {
        LONG.. => merge_vectors::<LONG>(into, from),
        SHORT.. => merge_vectors::<SHORT>(into, from),
        _ => merge(into, from, |byte| byte),
    }
}

/// Both slices have at least `BYTES` bytes.
#[inline(always)]
fn merge_vectors<const BYTES: usize>(into: &mut [u8], from: &[u8]) {
    let joined = |one: &[u8; BYTES], other: &[u8; BYTES]| -> [u8; BYTES] {
        std::array::from_fn(|index| one[index] | other[index])
    };
    let (Some(one), Some(other)) = (into.last_chunk(), from.last_chunk()) else {
        return;
    };
    // The last vector is read first, since reading across a store just made would stall.
    let last = joined(one, other);
    for (into, from) in into.as_chunks_mut().0.iter_mut().zip(from.as_chunks().0) {
        *into = joined(into, from);
    }
    let start = into.len() - BYTES;
    into[start..].copy_from_slice(&last);
}

/// The states in a run of words.
#[inline(always)]
pub(crate) fn count_ones<W: Word>(words: &[W]) -> u64 {
    let (chunks, rest) = bytemuck::cast_slice::<W, u8>(words).as_chunks();
    let mut count = 0;
    for chunk in chunks {
        count += u64::from(u64::from_ne_bytes(*chunk).count_ones());
    }
    for byte in rest {
        count += u64::from(byte.count_ones());
    }
    count
}
