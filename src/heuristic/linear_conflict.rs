//! Linear conflict (Hansson, Mayer and Yung, 1992).

use super::{estimator::Estimator, simple::Manhattan};
use crate::{
    error::Result,
    puzzle::{Position, Size, Slide},
    rank::Axis,
};

/// A tile that leaves its line steps out, and back.
const DETOUR: u32 = 2;
const WORD_BITS: usize = u64::BITS as usize;
/// The words that have a bit for each cell of the longest line.
const MAX_WORDS: usize = Size::MAX_SIDE.div_ceil(WORD_BITS);

/// For each length, the lowest number that ends an increasing subsequence of the numbers so far.
/// They all differ, so they are kept as a set of bits.
struct Ends<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Ends<WORDS> {
    /// Takes the next number, and says whether it makes the longest subsequence longer.
    #[inline(always)]
    fn add(&mut self, number: usize) -> bool {
        let own_word = number / WORD_BITS % WORDS;
        let bit = 1 << (number % WORD_BITS);
        let mut is_longer = true;
        // It replaces the lowest end that is above it.
        let mut above = !(bit - 1);
        for word in &mut self.0[own_word..] {
            let higher = *word & above;
            if higher != 0 {
                *word ^= higher & higher.wrapping_neg();
                is_longer = false;
                break;
            }
            above = u64::MAX;
        }
        self.0[own_word] |= bit;
        is_longer
    }
}

/// Tiles that are in their home line cannot pass each other there. Those that stay in it form an
/// increasing sequence, and each of the others must step out and back, which Manhattan distance
/// does not count. Admissible, since leaving a row takes vertical moves and leaving a column
/// horizontal ones.
pub(crate) struct LinearConflict {
    manhattan: Manhattan,
    size: Size,
}

impl LinearConflict {
    pub fn new(size: Size) -> LinearConflict {
        LinearConflict {
            manhattan: Manhattan::new(size),
            size,
        }
    }

    /// The tiles that must leave one line. The blank is named `blank`.
    #[inline(always)]
    fn removals(
        &self,
        axis: Axis,
        line: usize,
        blank: usize,
        tile_on: impl Fn(usize) -> usize,
    ) -> u32 {
        let width = self.size.columns();
        let (first, step) = match axis {
            Axis::Row => (line * width, 1),
            Axis::Column => (line, width),
        };
        let length = match axis {
            Axis::Row => width,
            Axis::Column => self.size.rows(),
        };
        let mut short_line = Ends([0; 1]);
        let mut long_line = Ends([0; MAX_WORDS]);
        let mut removals = 0;
        for index in 0..length {
            let tile = tile_on(first + index * step);
            let home = self.manhattan.coordinates[tile];
            if tile != blank && usize::from(home[axis as usize]) == line {
                let home_along_line = usize::from(home[1 - axis as usize]);
                // A single word stays in a register.
                let stays = if length <= WORD_BITS {
                    short_line.add(home_along_line)
                } else {
                    long_line.add(home_along_line)
                };
                removals += u32::from(!stays);
            }
        }
        removals
    }
}

impl Estimator for LinearConflict {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        let tile_on = |cell: usize| usize::from(position.tiles[cell]);
        let mut removals = 0;
        for row in 0..self.size.rows() {
            removals += self.removals(Axis::Row, row, position.home, tile_on);
        }
        for column in 0..self.size.columns() {
            removals += self.removals(Axis::Column, column, position.home, tile_on);
        }
        Ok(position.manhattan() as u32 + DETOUR * removals)
    }

    #[inline(always)]
    fn after(&self, state: u32, position: &Position, slide: Slide) -> u32 {
        let state = self.manhattan.after(state, position, slide);
        let coordinates = &self.manhattan.coordinates;
        let from = coordinates[slide.from];
        let to = coordinates[slide.to];
        let keeps_row = from[Axis::Row as usize] == to[Axis::Row as usize];
        let crossed = if keeps_row { Axis::Column } else { Axis::Row };
        // Only the tile's home line can change, and only as the tile enters or leaves it.
        let line = coordinates[slide.tile][crossed as usize];
        if line != from[crossed as usize] && line != to[crossed as usize] {
            return state;
        }
        let now = |cell: usize| usize::from(position.tiles[cell]);
        let before = |cell: usize| match cell {
            _ if cell == slide.from => slide.tile,
            _ if cell == slide.to => position.home,
            _ => now(cell),
        };
        let removals_now = self.removals(crossed, line.into(), position.home, now);
        let removals_before = self.removals(crossed, line.into(), position.home, before);
        state + DETOUR * removals_now - DETOUR * removals_before
    }

    #[inline(always)]
    fn value(state: u32) -> u64 {
        state.into()
    }
}
