//! A board as the searches see it.

use super::{Board, Move, Size};

/// A board whose tiles are named by their home cells, so that every goal looks alike. The blank is named by its
/// home too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub size: Size,
    /// The tile on each cell.
    pub tiles: Vec<u16>,
    /// The cell of each tile.
    pub cells: Vec<u16>,
    pub blank: usize,
    /// The blank's home.
    pub home: usize,
}

impl Position {
    /// Both boards must be of one size.
    pub fn new(board: &Board, goal: &Board) -> Position {
        let mut homes = vec![0; goal.tiles().len()];
        goal.tiles()
            .iter()
            .enumerate()
            .for_each(|(cell, tile)| homes[tile.number()] = cell as u16);
        let tiles = board
            .tiles()
            .iter()
            .map(|tile| homes[tile.number()])
            .collect();
        Position::from_tiles(board.size(), tiles, goal.blank().index())
    }

    pub fn from_tiles(size: Size, tiles: Vec<u16>, home: usize) -> Position {
        let mut cells = vec![0; tiles.len()];
        tiles
            .iter()
            .enumerate()
            .for_each(|(cell, &tile)| cells[usize::from(tile)] = cell as u16);
        Position {
            size,
            blank: cells[home].into(),
            tiles,
            cells,
            home,
        }
    }

    pub fn solved(size: Size, home: usize) -> Position {
        Position::from_tiles(size, (0..size.cells() as u16).collect(), home)
    }

    /// The problem of going from the goal to this position.
    pub fn reversed(&self) -> Position {
        Position::from_tiles(self.size, self.cells.clone(), self.blank)
    }

    /// The inverse of [`Position::new`].
    pub fn board(&self, goal: &Board) -> Board {
        Board::from_permutation(
            self.size,
            self.tiles
                .iter()
                .map(|&home| goal.tiles()[usize::from(home)].number()),
        )
    }

    pub fn is_solved(&self) -> bool {
        self.blank == self.home
            && self
                .tiles
                .iter()
                .enumerate()
                .all(|(cell, &tile)| cell == usize::from(tile))
    }

    /// A move is one swap and takes the blank one step, so the parities of the two must agree. On a rectangle with
    /// both sides at least 2, that is also enough (Johnson and Story, 1879).
    pub fn is_solvable(&self) -> bool {
        let mut tiles = self.tiles.clone();
        let mut swaps = 0;
        for cell in 0..tiles.len() {
            while usize::from(tiles[cell]) != cell {
                let home = tiles[cell].into();
                tiles.swap(cell, home);
                swaps += 1;
            }
        }
        swaps % 2 == self.size.distance(self.blank, self.home) % 2
    }

    /// Makes a move that is known to be legal.
    #[inline(always)]
    pub fn slide(&mut self, way: Move) {
        let (to, from) = (self.blank, self.size.beside(self.blank, way));
        let tile = self.tiles[from];
        (self.tiles[to], self.tiles[from]) = (tile, self.home as u16);
        (self.cells[usize::from(tile)], self.cells[self.home]) = (to as u16, from as u16);
        self.blank = from;
    }

    /// The sum of the tiles' distances from home.
    pub fn manhattan(&self) -> usize {
        let tiles = self
            .cells
            .iter()
            .enumerate()
            .filter(|&(tile, _)| tile != self.home);
        tiles
            .map(|(tile, &cell)| self.size.distance(tile, cell.into()))
            .sum()
    }
}
