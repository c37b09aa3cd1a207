//! Packs a frame about as fast as memory can be copied.
//!
//! A frame is cut into units of 32 bits. Neighbouring states are at much the same distance, so most
//! units are empty or full, and the rest are mixed. A packed frame is its mixed units, and then a
//! tag for each cache line of it: the low half has a bit for each unit that is mixed, and the high
//! half for each that is full.

mod kernels;
pub(super) use kernels::CacheLine;

use crate::{
    machine::Kernel,
    rank::{Word, count_ones},
};
use bytemuck::Zeroable;
use kernels::{Pack, Tag, UNITS_PER_LINE, Unpack};
use std::ops::Range;

/// A shorter frame is padded with zeros. Its tags then follow its mixed units for as far as
/// unpacking reads ahead.
const MIN_LINES: usize = 64;
const _: () = assert!(MIN_LINES >= kernels::READ_AHEAD);

#[inline(always)]
fn mixed_units(tags: &[Tag]) -> usize {
    let count: u32 = tags.iter().map(|tag| tag.mixed.count_ones()).sum();
    count as usize
}

/// The lines of a frame of so many bytes.
#[inline(always)]
pub(super) fn lines_for(bytes: usize) -> usize {
    bytes.div_ceil(size_of::<CacheLine>()).max(MIN_LINES)
}

/// The units that so many lines take when they are packed, at most.
#[inline(always)]
pub(super) fn most_units(lines: usize) -> usize {
    lines * UNITS_PER_LINE + lines
}

/// Packs `lines` into the start of `room`, which has [`most_units`].
#[inline(always)]
pub(super) fn pack<'a>(
    kernel: Kernel,
    lines: &[CacheLine],
    room: &'a mut [u32],
) -> PackedFrame<'a> {
    let first_tag = lines.len() * UNITS_PER_LINE;
    let (mixed, tags) = room.split_at_mut(first_tag);
    let mixed = kernel.run_on_lanes(Pack {
        lines,
        mixed,
        tags: bytemuck::cast_slice_mut(tags),
    });
    room.copy_within(first_tag..first_tag + lines.len(), mixed);
    PackedFrame::new(&room[..mixed + lines.len()], lines.len())
}

#[derive(Clone, Copy)]
pub(super) struct PackedFrame<'a> {
    units: &'a [u32],
    tags: &'a [Tag],
}

impl<'a> PackedFrame<'a> {
    /// Takes the result that [`pack`] made of so many `lines`.
    #[inline(always)]
    pub fn new(units: &'a [u32], lines: usize) -> Self {
        let tags = bytemuck::cast_slice(&units[units.len() - lines..]);
        PackedFrame { units, tags }
    }

    /// Whether `units`, from a file, can be so many `lines`.
    pub fn is_well_formed(units: &[u32], lines: usize) -> bool {
        let mixed = units.len().checked_sub(lines);
        mixed.is_some_and(|mixed| mixed == mixed_units(PackedFrame::new(units, lines).tags))
    }

    #[inline(always)]
    pub fn units(self) -> &'a [u32] {
        self.units
    }

    /// The bits that are set.
    #[inline(always)]
    pub fn count_ones(self) -> u64 {
        let (mixed, tags) = self.units.split_at(self.units.len() - self.tags.len());
        let full_units = count_ones(tags) - mixed.len() as u64;
        count_ones(mixed) + full_units * u64::from(u32::BITS)
    }

    #[inline(always)]
    pub fn unpack(self, kernel: Kernel, lines: &mut [CacheLine]) {
        let PackedFrame { units, tags } = self;
        kernel.run_on_lanes(Unpack::<false> { units, tags, lines });
    }

    /// ORs the frame into `lines`.
    #[inline(always)]
    pub fn merge(self, kernel: Kernel, lines: &mut [CacheLine]) {
        let PackedFrame { units, tags } = self;
        kernel.run_on_lanes(Unpack::<true> { units, tags, lines });
    }

    /// Unpacks just the lines that some of its `words` lie in, and gives those words.
    #[inline(always)]
    pub fn words<W: Word>(
        self,
        kernel: Kernel,
        words: Range<usize>,
        scratch: &mut Scratch,
    ) -> &[W] {
        let per_line = size_of::<CacheLine>() / size_of::<W>();
        let wanted = words.start / per_line..words.end.div_ceil(per_line);
        let part = PackedFrame {
            units: &self.units[mixed_units(&self.tags[..wanted.start])..],
            tags: &self.tags[wanted],
        };
        let lines = scratch.lines(part.tags.len());
        part.unpack(kernel, lines);
        &bytemuck::cast_slice(lines)[words.start % per_line..][..words.len()]
    }
}

/// Room for one frame after another, unpacked.
#[derive(Default)]
pub(super) struct Scratch(Vec<CacheLine>);

impl Scratch {
    /// So many lines, with whatever they last held.
    #[inline(always)]
    pub fn lines(&mut self, count: usize) -> &mut [CacheLine] {
        if self.0.len() < count {
            self.0.resize(count, CacheLine::zeroed());
        }
        &mut self.0[..count]
    }

    /// So many of the lines that it has given out before.
    #[inline(always)]
    pub fn held(&self, count: usize) -> &[CacheLine] {
        &self.0[..count]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::mix;

    /// Of every ten units, about so many are mixed, and the rest are empty or full. Some long
    /// stretches are all empty, or all full.
    fn noise(lines: usize, mixed_tenths: u64) -> Vec<CacheLine> {
        const STRETCH: usize = 150;
        let unit = |index: usize| {
            let bits = mix(index as u64 + mixed_tenths);
            match index / STRETCH % 4 {
                1 => return 0,
                3 => return u32::MAX,
                _ => {}
            }
            match (bits % 10 < mixed_tenths, bits % 3) {
                (true, _) => (bits >> u32::BITS) as u32,
                (false, 0) => u32::MAX,
                (false, _) => 0,
            }
        };
        let units: Vec<u32> = (0..lines * UNITS_PER_LINE).map(unit).collect();
        bytemuck::pod_collect_to_vec(&units)
    }

    /// The definition, a unit at a time.
    fn plainly_packed(lines: &[CacheLine]) -> Vec<u32> {
        let units: &[u32] = bytemuck::cast_slice(lines);
        let is_mixed = |unit: u32| unit != 0 && unit != u32::MAX;
        let tag = |line: &[u32]| {
            let bits = |(index, &unit): (usize, &u32)| {
                let full = u32::from(unit == u32::MAX) << UNITS_PER_LINE;
                (u32::from(is_mixed(unit)) | full) << index
            };
            line.iter().enumerate().map(bits).sum()
        };
        let mixed = units.iter().copied().filter(|&unit| is_mixed(unit));
        mixed.chain(units.chunks(UNITS_PER_LINE).map(tag)).collect()
    }

    fn check(kernel: Kernel, lines: &[CacheLine]) {
        let words: &[u64] = bytemuck::cast_slice(lines);
        let mut room = vec![0; most_units(lines.len())];
        let packed = pack(kernel, lines, &mut room);
        assert_eq!(packed.units(), plainly_packed(lines));
        assert_eq!(packed.count_ones(), count_ones(words));
        assert!(PackedFrame::is_well_formed(packed.units(), lines.len()));
        assert!(!PackedFrame::is_well_formed(
            &packed.units()[1..],
            lines.len()
        ));

        let mut scratch = Scratch::default();
        for range in [0..words.len(), 3..5, 21..words.len(), 8..16] {
            let found: &[u64] = packed.words(kernel, range.clone(), &mut scratch);
            assert_eq!(found, &words[range]);
        }

        let before = noise(lines.len(), 5);
        let mut merged = before.clone();
        packed.merge(kernel, &mut merged);
        let pairs = bytemuck::cast_slice::<_, u64>(&before).iter().zip(words);
        let expected: Vec<u64> = pairs.map(|(one, other)| one | other).collect();
        assert_eq!(bytemuck::cast_slice::<_, u64>(&merged), expected);
    }

    #[test]
    fn every_kernel_packs_as_defined_and_unpacks_any_part() {
        for kernel in Kernel::available() {
            for lines in [MIN_LINES, 101] {
                for mixed_tenths in [0, 3, 10] {
                    check(kernel, &noise(lines, mixed_tenths));
                }
            }
        }
    }
}
