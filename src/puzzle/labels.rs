//! A goal as the searches and the counts see it: a label for each cell.
//!
//! Tiles with one label are interchangeable, and the goal is met when every tile is on a cell of
//! its label. The blank has a label too, which it may share with some tiles.
//!
//! ```text
//! the goal    its labels
//! 1 2 3       0 1 2
//! ? ? ?       3 3 3      A label is named by its first cell.
//! ```

use super::{position::Position, size::Size, symmetry::Symmetry};
use hashbrown::HashMap;
use std::{cmp::Reverse, hash::Hash};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Labels {
    pub size: Size,
    pub by_cell: Box<[u16]>,
    /// The last cell of the blank's label. It names the blank in a [`Position`], as no label does.
    pub blank_home: usize,
}

impl Labels {
    /// Cells have one label if they have one `key`. The blank gets the label of the cell `blank`.
    pub fn new<K: Hash + Eq>(size: Size, blank: usize, key: impl Fn(usize) -> K) -> Labels {
        let mut first_cells = HashMap::new();
        let label = |cell| *first_cells.entry(key(cell)).or_insert(cell as u16);
        let by_cell: Box<[u16]> = (0..size.cells()).map(label).collect();
        let last = by_cell.iter().rposition(|&label| label == by_cell[blank]);
        Labels {
            size,
            blank_home: last.unwrap_or(blank),
            by_cell,
        }
    }

    /// The label of a cell.
    #[inline(always)]
    pub fn of(&self, cell: usize) -> usize {
        self.by_cell[cell].into()
    }

    /// The cells on which the blank may end.
    pub fn blank_cells(&self) -> impl Iterator<Item = usize> {
        (0..=self.blank_home).filter(|&cell| self.of(cell) == self.of(self.blank_home))
    }

    /// For each label, its number of tiles. That is 0 for a cell that names no label.
    pub fn tile_counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.size.cells()];
        (0..self.size.cells()).for_each(|cell| counts[self.of(cell)] += 1);
        counts[self.of(self.blank_home)] -= 1;
        counts
    }

    /// The **background**: the label that has the most tiles. The blank's label wins a tie.
    pub fn background(&self) -> usize {
        let counts = self.tile_counts();
        let blank_label = self.of(self.blank_home);
        let precedence = |&label: &usize| (counts[label], label == blank_label, Reverse(label));
        (0..counts.len()).max_by_key(precedence).unwrap_or(0)
    }

    /// The number of tiles outside the background.
    pub fn foreground_tiles(&self) -> usize {
        self.size.cells() - 1 - self.tile_counts()[self.background()]
    }

    /// Whether the blank ends on one colour, so that all solutions of a board have one parity.
    pub fn has_parity(&self) -> bool {
        let colour = self.size.colour(self.blank_home);
        self.blank_cells()
            .all(|cell| self.size.colour(cell) == colour)
    }

    /// Whether every board can reach the goal. Otherwise half of them can.
    ///
    /// Exchanging two tiles of one label changes the parity and nothing else. Without such tiles,
    /// the blank has at most two cells. Their two boards differ in parity if those have one colour.
    pub fn is_always_solvable(&self) -> bool {
        let has_equal_tiles = self.tile_counts().iter().any(|&count| count > 1);
        has_equal_tiles || (self.blank_cells().count() > 1 && self.has_parity())
    }

    /// The number of states that can reach the goal is the product of these fractions, each a
    /// numerator and a denominator. Every product on the way is whole.
    pub fn state_factors(&self) -> impl Iterator<Item = (u64, u64)> {
        let ordinals = self.tile_counts().into_iter().flat_map(|count| 1..=count);
        // The blank is the first on the board, so the tiles are the second and the rest.
        let of_tiles = (2..).zip(ordinals.map(|ordinal| ordinal as u64));
        let unsolvable_half = usize::from(!self.is_always_solvable());
        of_tiles.skip(unsolvable_half)
    }

    /// The states that can reach the goal, if 64 bits can count them.
    pub fn states(&self) -> Option<u64> {
        let times = |product: u64, (numerator, denominator): (u64, u64)| {
            let exact = u128::from(product) * u128::from(numerator) / u128::from(denominator);
            exact.try_into().ok()
        };
        self.state_factors().try_fold(1, times)
    }

    /// The goal's position with the blank on one of its `blank_cells`.
    pub fn solved(&self, blank: usize) -> Position {
        let mut tiles = self.by_cell.to_vec();
        tiles[blank] = self.blank_home as u16;
        Position::from_tiles(self.size, tiles, self.blank_home)
    }

    /// Whether every tile of a position is on a cell of its label.
    pub fn is_met(&self, position: &Position) -> bool {
        let is_right = |cell: usize| position.tiles[cell] == self.by_cell[cell];
        (0..self.size.cells()).all(|cell| is_right(cell) || cell == position.blank)
    }

    /// The same goal on a board that has been turned.
    pub fn turned(&self, symmetry: Symmetry) -> Labels {
        let size = symmetry.size(self.size);
        let blank = symmetry.cell(self.size, self.blank_home);
        let original = |cell| symmetry.inverse().cell(size, cell);
        Labels::new(size, blank, |cell| self.of(original(cell)))
    }
}
