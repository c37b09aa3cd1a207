//! Ranks the arrangements of a partial goal's tiles.
//!
//! Leave the blank out, and read the other cells by rows: those are the board's places. The tiles
//! outside the [background](Labels::background) have a **set** of those places, and an order. So a
//! word is a set and a sequence, and its lanes are as for any order. Tiles that have a label to
//! themselves are paired, and each other label is a "pair" without a lane bit.

use super::{
    cells::members,
    sequence::{Multiset, Sequence},
};
use crate::puzzle::{Labels, Position, Size};

/// The most cells of a board, so that a set of them is a `u64`.
pub(crate) const MAX_ARRANGED_CELLS: usize = u64::BITS as usize;
/// The most tiles outside the background, so that the lanes of a word fit in a `u64`.
pub(crate) const MAX_ARRANGED_TILES: usize = 13;

/// A tile's **code** is its pair, and below that a bit for the higher tile of a pair.
const CODE_BITS: u32 = 4;
const CODES: usize = 1 << CODE_BITS;
const CODE_MASK: u64 = CODES as u64 - 1;

/// The ways to choose some places, for each number of places and each number chosen.
static BINOMIALS: [[u64; CODES]; MAX_ARRANGED_CELLS] = {
    let mut table = [[0; CODES]; MAX_ARRANGED_CELLS];
    let mut places = 0;
    while places < MAX_ARRANGED_CELLS {
        table[places][0] = 1;
        let mut chosen = 1;
        while places > 0 && chosen < CODES {
            table[places][chosen] = table[places - 1][chosen - 1] + table[places - 1][chosen];
            chosen += 1;
        }
        places += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn binomial(places: usize, chosen: usize) -> usize {
    BINOMIALS[places % MAX_ARRANGED_CELLS][chosen % CODES] as usize
}

/// The set of the places, or of the cells, before `end`.
#[inline(always)]
pub(crate) fn places_before(end: usize) -> u64 {
    !u64::MAX.unbounded_shl(end as u32)
}

/// The number of sets of as many places that are smaller as numbers.
#[inline(always)]
pub(crate) fn set_rank(places: u64) -> usize {
    let terms = (1..).zip(members(places));
    terms
        .map(|(ordinal, place)| binomial(place as usize, ordinal))
        .sum()
}

/// The next larger set of as many places (by Gosper's method). The set must not be empty.
#[inline(always)]
pub(crate) fn next_set(places: u64) -> u64 {
    let carried = places + (places & places.wrapping_neg());
    carried | (places ^ carried).unbounded_shr(places.trailing_zeros() + 2)
}

/// Where the tiles outside the background are.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrangement {
    cells: u64,
    /// The code of each tile by rows, the first lowest.
    codes: u64,
}

impl Arrangement {
    /// Slides the tile on the cell `from` to `to`, and says whether that changed the order.
    #[inline(always)]
    pub fn slide(&mut self, from: usize, to: usize) -> bool {
        if self.cells >> from & 1 == 0 {
            return false;
        }
        let others = self.cells ^ (1 << from);
        self.cells = others | (1 << to);
        let shift_at = |cell| (others & places_before(cell)).count_ones() * CODE_BITS;
        let old_shift = shift_at(from);
        let new_shift = shift_at(to);
        let code = (self.codes >> old_shift) & CODE_MASK;
        let earlier = places_before(old_shift as usize);
        let rest = (self.codes & earlier) | ((self.codes >> CODE_BITS) & !earlier);
        let earlier = places_before(new_shift as usize);
        self.codes = (rest & earlier) | (code << new_shift) | ((rest & !earlier) << CODE_BITS);
        old_shift != new_shift
    }

    /// The rank of its set, when the blank is on a cell.
    #[inline(always)]
    pub fn set(self, blank: usize) -> usize {
        let earlier = places_before(blank);
        set_rank((self.cells & earlier) | ((self.cells & !earlier) >> 1))
    }
}

/// Numbers the arrangements of one goal's tiles as `set × orders + order`.
pub(crate) struct Arrangements {
    /// The tiles outside the background.
    pub tiles: usize,
    pub multiset: Multiset,
    /// The number of the first pairs, which have a lane bit.
    pub lane_bits: usize,
    places: usize,
    background: u16,
    /// The label of each code.
    labels: [Option<u16>; CODES],
}

impl Arrangements {
    /// There are none for a goal that has too many cells or tiles.
    pub fn new(goal: &Labels) -> Option<Arrangements> {
        let tiles = goal.foreground_tiles();
        if goal.size.cells() > MAX_ARRANGED_CELLS || tiles > MAX_ARRANGED_TILES {
            return None;
        }
        let background = goal.background();
        let mut counts = goal.tile_counts();
        counts[background] = 0;
        let (singles, repeated): (Vec<usize>, Vec<usize>) = (0..counts.len())
            .filter(|&label| counts[label] > 0)
            .partition(|&label| counts[label] == 1);
        let mut labels = [None; CODES];
        let mut copies = Vec::new();
        for pair in singles.chunks(2).chain(repeated.chunks(1)) {
            for (code, &label) in (2 * copies.len()..).zip(pair) {
                labels[code] = Some(label as u16);
            }
            copies.push(pair.iter().map(|&label| counts[label]).sum());
        }
        Some(Arrangements {
            tiles,
            multiset: Multiset::with_copies(&copies)?,
            lane_bits: singles.len() / 2,
            places: goal.size.cells() - 1,
            background: background as u16,
            labels,
        })
    }

    pub fn sets(&self) -> usize {
        binomial(self.places, self.tiles)
    }

    #[inline(always)]
    pub fn orders(&self) -> usize {
        self.multiset.sequences() << self.lane_bits
    }

    /// The number of arrangements. It saturates.
    pub fn count(&self) -> usize {
        self.sets().saturating_mul(self.orders())
    }

    /// The bytes of a word for each set and sequence, and each cell of the blank. It saturates.
    pub fn layer_bytes(&self) -> usize {
        let word_bytes = (1usize << self.lane_bits).div_ceil(u8::BITS as usize);
        let words = self.count() >> self.lane_bits;
        words.saturating_mul(word_bytes * (self.places + 1))
    }

    /// The arrangement of a position whose tiles are named by the goal's labels.
    pub fn of(&self, position: &Position) -> Arrangement {
        let mut arrangement = Arrangement::default();
        for (cell, &label) in position.tiles.iter().enumerate().rev() {
            let code = self.labels.iter().position(|&own| own == Some(label));
            if let Some(code) = code.filter(|_| cell != position.blank) {
                arrangement.cells |= 1 << cell;
                arrangement.codes = (arrangement.codes << CODE_BITS) | code as u64;
            }
        }
        arrangement
    }

    /// The number of an arrangement's order: `sequence << lane_bits | lane`.
    #[inline(always)]
    pub fn order(&self, arrangement: Arrangement) -> usize {
        let mut sequence = Sequence::default();
        let mut lane = 0;
        // Backwards, so that the first tile of each pair has the last say.
        for place in (0..self.tiles).rev() {
            let code = (arrangement.codes >> (place as u32 * CODE_BITS)) & CODE_MASK;
            let pair = code / 2;
            sequence[place] = pair as u8;
            lane = (lane & !(1 << pair)) | ((code % 2) << pair);
        }
        (self.multiset.rank(&sequence[..self.tiles]) << self.lane_bits) | lane as usize
    }

    /// The number of an arrangement, when the blank is on a cell.
    #[inline(always)]
    pub fn rank(&self, arrangement: Arrangement, blank: usize) -> usize {
        arrangement.set(blank) * self.orders() + self.order(arrangement)
    }

    /// The places of the set that has a `rank`.
    pub fn set_at(&self, mut rank: usize) -> u64 {
        let mut places = 0;
        let mut left = self.tiles;
        for place in (0..self.places).rev() {
            if left > 0 && binomial(place, left) <= rank {
                rank -= binomial(place, left);
                places |= 1 << place;
                left -= 1;
            }
        }
        places
    }

    /// The label at each place of the arrangement that has a `rank`.
    pub fn unrank(&self, rank: usize) -> Vec<u16> {
        let order = rank % self.orders();
        let sequence = self.multiset.unrank(order >> self.lane_bits);
        // For each pair that has a lane bit, whether its next tile is the higher one.
        let mut lane = order;
        let mut by_place = vec![self.background; self.places];
        for (place, pair) in members(self.set_at(rank / self.orders())).zip(sequence) {
            let pair = usize::from(pair);
            let is_higher = pair < self.lane_bits && lane >> pair & 1 == 1;
            lane ^= 1 << pair;
            let label = self.labels[2 * pair + usize::from(is_higher)];
            by_place[place as usize] = label.unwrap_or(self.background);
        }
        by_place
    }
}

/// Where a table of a partial goal has each state's distance, modulo 4.
///
/// An arrangement has an entry for each cell of the blank, side by side. Most moves keep the
/// arrangement, and so read the same line of the cache.
#[derive(Clone, Copy)]
pub(crate) struct ResidueLayout {
    arrangement_bytes: usize,
}

impl ResidueLayout {
    pub const BITS: usize = 2;
    const PER_BYTE: usize = u8::BITS as usize / Self::BITS;
    const MODULUS: usize = 1 << Self::BITS;

    pub fn new(size: Size) -> ResidueLayout {
        let arrangement_bytes = size.cells().div_ceil(Self::PER_BYTE);
        ResidueLayout { arrangement_bytes }
    }

    #[inline(always)]
    pub fn residue_of(distance: usize) -> usize {
        distance % Self::MODULUS
    }

    /// The bytes of so many `arrangements`. It saturates.
    pub fn bytes(self, arrangements: usize) -> usize {
        arrangements.saturating_mul(self.arrangement_bytes)
    }

    /// The entries of so many `arrangements`, with those that only fill a byte up.
    pub fn entries(self, arrangements: usize) -> usize {
        self.bytes(arrangements) * Self::PER_BYTE
    }

    /// The byte of a state's entry, and the bits below it there.
    #[inline(always)]
    fn locate(self, rank: usize, blank: usize) -> (usize, usize) {
        let byte = rank * self.arrangement_bytes + blank / Self::PER_BYTE;
        (byte, blank % Self::PER_BYTE * Self::BITS)
    }

    #[inline(always)]
    pub fn read(self, table: &[u8], rank: usize, blank: usize) -> usize {
        let (byte, shift) = self.locate(rank, blank);
        Self::residue_of(usize::from(table[byte]) >> shift)
    }

    /// Sets an entry that is 0.
    #[inline(always)]
    pub fn write(self, table: &mut [u8], rank: usize, blank: usize, distance: usize) {
        let (byte, shift) = self.locate(rank, blank);
        table[byte] |= (Self::residue_of(distance) << shift) as u8;
    }
}
