//! Linear conflict (Hansson, Mayer and Yung, 1992).

use super::{Estimator, Manhattan, Slide};
use crate::{
    error::Result,
    puzzle::{Position, Size},
};

/// Tiles that are in their home line cannot pass each other there. Those that stay in it form an increasing sequence,
/// and each of the others must step out and back, which Manhattan distance does not count. Admissible, since leaving
/// a row takes vertical moves and leaving a column horizontal ones.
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

    /// The tiles that must leave row `line` (axis 0) or column `line` (axis 1).
    #[inline(always)]
    fn leavers(
        &self,
        axis: usize,
        line: usize,
        home: usize,
        tile_on: impl Fn(usize) -> usize,
    ) -> u32 {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let (first, step, length) = if axis == 0 {
            (line * columns, 1, columns)
        } else {
            (line, columns, rows)
        };
        // The last places of the longest increasing sequences of each length, as a set of bits.
        let (mut ends, mut leavers) = ([0u64; 4], 0);
        for tile in (0..length).map(|index| tile_on(first + index * step)) {
            let place = self.manhattan.places[tile];
            if tile != home && usize::from(place[axis]) == line {
                let (word, bit) = (
                    usize::from(place[1 - axis] / 64),
                    1 << (place[1 - axis] % 64),
                );
                let above = |index: usize| {
                    if index == word {
                        ends[index] & !(bit - 1)
                    } else {
                        ends[index]
                    }
                };
                if let Some((index, above)) = (word..4)
                    .map(|index| (index, above(index)))
                    .find(|found| found.1 != 0)
                {
                    ends[index] ^= above & above.wrapping_neg();
                    leavers += 1;
                }
                ends[word] |= bit;
            }
        }
        leavers
    }
}

impl Estimator for LinearConflict {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        let lines = (0..self.size.rows())
            .map(|row| (0, row))
            .chain((0..self.size.columns()).map(|column| (1, column)));
        let leavers = lines.map(|(axis, line)| {
            self.leavers(axis, line, position.home, |cell| {
                position.tiles[cell].into()
            })
        });
        Ok(position.manhattan() as u32 + 2 * leavers.sum::<u32>())
    }

    #[inline(always)]
    fn after(&self, state: u32, position: &Position, slide: Slide) -> u32 {
        let [home, from, to] =
            [slide.tile, slide.from, slide.to].map(|cell| self.manhattan.places[cell]);
        let (state, axis) = (
            self.manhattan.after(state, position, slide),
            usize::from(from[0] == to[0]),
        );
        // Only the tile's home line can change, and only as the tile enters or leaves it.
        if home[axis] != from[axis] && home[axis] != to[axis] {
            return state;
        }
        let now = |cell: usize| usize::from(position.tiles[cell]);
        let before = |cell: usize| {
            if cell == slide.from {
                slide.tile
            } else if cell == slide.to {
                position.home
            } else {
                now(cell)
            }
        };
        let line = home[axis].into();
        state + 2 * self.leavers(axis, line, position.home, now)
            - 2 * self.leavers(axis, line, position.home, before)
    }

    #[inline(always)]
    fn value(state: u32) -> u32 {
        state
    }
}
