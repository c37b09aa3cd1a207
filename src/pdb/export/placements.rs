//! The placements of a pattern's tiles, in lexicographic order.
//!
//! A block has the placements that differ only in their last few tiles.

use crate::{
    pdb::pattern::Pattern,
    rank::{MAX_TILES, members},
};

/// The tiles that vary within a block.
const BLOCK_TILES: usize = 3;

/// The cell of each tile, and then zeros.
pub(super) type Placement = [u8; MAX_TILES];

/// The placements of so many `tiles` on so many `cells`.
#[derive(Clone, Copy)]
pub(super) struct Placements {
    pub cells: usize,
    pub tiles: usize,
}

impl Placements {
    pub fn of(pattern: Pattern) -> Placements {
        Placements {
            cells: pattern.size().cells(),
            tiles: pattern.tiles(),
        }
    }

    pub fn count(self) -> u64 {
        self.ways_from(0)
    }

    /// The ways to place the tiles from `first` on, once the earlier ones are placed.
    fn ways_from(self, first: usize) -> u64 {
        let choices = (first..self.tiles).map(|tile| (self.cells - tile) as u64);
        choices.product()
    }

    /// The tiles that a block leaves where they are.
    fn fixed_tiles(self) -> usize {
        self.tiles.saturating_sub(BLOCK_TILES)
    }

    pub fn block_length(self) -> usize {
        self.ways_from(self.fixed_tiles()) as usize
    }

    pub fn blocks(self) -> usize {
        (self.count() / self.block_length() as u64) as usize
    }

    fn free_of(self, taken: u32) -> u32 {
        !taken & ((1 << self.cells) - 1)
    }

    /// The placement at `index`. After the last comes one that sorts after them all.
    pub fn at(self, mut index: u64) -> Placement {
        if index >= self.count() {
            return [u8::MAX; _];
        }
        let mut placement = Placement::default();
        let mut taken = 0;
        for (tile, cell) in placement[..self.tiles].iter_mut().enumerate() {
            let ways = self.ways_from(tile + 1);
            let chosen = members(self.free_of(taken)).nth((index / ways) as usize);
            *cell = chosen.expect("the index is below the count") as u8;
            taken |= 1 << *cell;
            index %= ways;
        }
        placement
    }

    pub fn first_of_block(self, block: usize) -> Placement {
        self.at(block as u64 * self.block_length() as u64)
    }

    /// Calls `visit` with the occupied cells of each of a block's placements, in order.
    pub fn for_each_of_block(self, block: usize, visit: &mut impl FnMut(u32)) {
        let fixed = &self.first_of_block(block)[..self.fixed_tiles()];
        let taken = fixed.iter().map(|cell| 1 << cell).sum();
        self.place(self.tiles - fixed.len(), taken, visit);
    }

    fn place(self, tiles_left: usize, taken: u32, visit: &mut impl FnMut(u32)) {
        for cell in members(self.free_of(taken)) {
            let taken = taken | 1 << cell;
            match tiles_left {
                1 => visit(taken),
                _ => self.place(tiles_left - 1, taken, visit),
            }
        }
    }

    /// The placements on the first cells alone, each with its [order](crate::rank).
    pub fn arrangements(pattern: Pattern) -> Vec<(Placement, u32)> {
        let tiles = pattern.tiles();
        let packed = Placements {
            cells: tiles,
            tiles,
        };
        let arrangement = |index| {
            let places = packed.at(index);
            let mut order = [0; MAX_TILES];
            for (tile, &place) in (0..).zip(&places[..tiles]) {
                order[usize::from(place)] = tile;
            }
            (places, pattern.orders().rank(&order[..tiles]))
        };
        (0..packed.count()).map(arrangement).collect()
    }
}
