//! Eight or sixteen 32-bit numbers at a time: the few operations that the search loop and the
//! packing of layers are written in, for AVX-512, AVX2, NEON and any processor.
//!
//! There is no gather among them. NEON has none, and AVX2's waits for each miss of the cache, where
//! a plain loop can prefetch.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use super::cpu::{Kernel, Level};
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// The numbers in the longest vector, and in all the others.
pub(crate) const MAX_LANES: usize = 16;
const FEW_LANES: usize = 8;

/// A table for [`Lanes::look_up`].
pub(crate) type ByteTable = [u8; 32];

/// A set of lanes, with a bit for each.
pub(crate) type LaneSet = u16;

/// A vector. Its arithmetic wraps, and `<<` and `>>` take counts below 32. A mask is a vector whose
/// lanes each have all bits set or none.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The numbers in it. Longer vectors need their own forms of the methods that use tables.
    const COUNT: usize = FEW_LANES;

    fn splat(value: u32) -> Self;

    /// Takes the first of `values`, which must be enough.
    fn load(values: &[u32]) -> Self;

    /// Overwrites the first of `values`, which must be enough.
    fn store(self, values: &mut [u32]);

    /// Shifts each lane by its own count. One above 31 leaves 0.
    fn shift_left(self, counts: Self) -> Self;

    /// As [`shift_left`](Self::shift_left), the other way.
    fn shift_right(self, counts: Self) -> Self;

    fn count_ones(self) -> Self;

    /// The mask of the lanes that are equal.
    fn equals(self, other: Self) -> Self;

    /// The mask of the lanes that are greater. All must be below 2^31.
    fn exceeds(self, other: Self) -> Self;

    /// For a mask: the lanes of `set` where it is set, and those of `clear` elsewhere.
    fn select(self, set: Self, clear: Self) -> Self;

    /// For a mask: the lanes that are set.
    fn lane_set(self) -> LaneSet;

    /// Lane `i` becomes the old lane `sources[i] % COUNT`.
    fn permute(self, sources: Self) -> Self;

    /// Replaces each of the vector's *bytes*, which must be indices of `table`, by its entry.
    fn look_up(self, table: &ByteTable) -> Self;

    /// The sources with which [`permute`](Self::permute) brings the lanes of `kept` to the front,
    /// in their order.
    #[inline(always)]
    fn packing(kept: LaneSet) -> Self {
        Self::load(PACKINGS.of(kept))
    }

    /// The sources with which [`permute`](Self::permute) takes the front lanes to those of `kept`:
    /// the inverse of [`packing`](Self::packing).
    #[inline(always)]
    fn unpacking(kept: LaneSet) -> Self {
        Self::load(UNPACKINGS.of(kept))
    }

    /// The inverse of [`lane_set`](Self::lane_set).
    #[inline(always)]
    fn mask(set: LaneSet) -> Self {
        Self::load(MASKS.of(set))
    }

    /// The first `count` lanes, or all if there are no more.
    #[inline(always)]
    fn first(count: usize) -> LaneSet {
        !(u32::MAX << count.min(Self::COUNT)) as LaneSet
    }
}

#[inline(always)]
fn first_vector<const COUNT: usize>(values: &[u32]) -> [u32; COUNT] {
    *values.first_chunk().expect("a vector fits")
}

#[inline(always)]
fn first_vector_mut<const COUNT: usize>(values: &mut [u32]) -> &mut [u32; COUNT] {
    values.first_chunk_mut().expect("a vector fits")
}

/// A vector for each set of eight lanes. No entry straddles two cache lines.
#[repr(align(64))]
struct BySet([[u32; FEW_LANES]; 1 << FEW_LANES]);

impl BySet {
    #[inline(always)]
    fn of(&self, set: LaneSet) -> &[u32] {
        &self.0[usize::from(set) % self.0.len()]
    }
}

/// Makes a [`BySet`] of zeros, and runs a statement on a set's `vector` for each `lane` of the set,
/// which has the `place` among its members.
macro_rules! by_set {
    (|$vector:ident, $lane:ident, $place:ident| $statement:expr) => {{
        let mut vectors = [[0; FEW_LANES]; 1 << FEW_LANES];
        let mut set = 0;
        while set < vectors.len() {
            let $vector = &mut vectors[set];
            let mut left = set;
            while left != 0 {
                let $lane = left.trailing_zeros() as usize;
                let $place = (set ^ left).count_ones() as usize;
                $statement;
                left &= left - 1;
            }
            set += 1;
        }
        BySet(vectors)
    }};
}

static PACKINGS: BySet = by_set!(|vector, lane, place| vector[place] = lane as u32);
static UNPACKINGS: BySet = by_set!(|vector, lane, place| vector[lane] = place as u32);
static MASKS: BySet = by_set!(|vector, lane, _place| vector[lane] = u32::MAX);

/// Work that is written once for every kind of vector.
pub(crate) trait LaneWork {
    type Output;

    /// Only inlined code gets the kernel's instructions, so mark this and everything hot beneath it
    /// `#[inline(always)]`.
    fn run<L: Lanes>(self) -> Self::Output;
}

impl Kernel {
    /// Does `work` with this kernel's vectors. Nothing outside this module can name their types, so
    /// this is the only way to come by one.
    pub fn run_on_lanes<W: LaneWork>(self, work: W) -> W::Output {
        match self.level() {
            Level::Portable => work.run::<portable::Portable>(),
            // SAFETY: a `Kernel` of this level exists only if these features were detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::run(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::run(work) },
            #[cfg(target_arch = "aarch64")]
            Level::Neon => work.run::<neon::Neon>(),
        }
    }
}
