//! Rotations and reflections of a rectangle.

use super::{Move, Position, Size};

/// Reflects the rows, the columns or both, and then perhaps exchanges rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    pub flip_rows: bool,
    pub flip_columns: bool,
    pub transpose: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(|bits| Symmetry {
            flip_rows: bits & 1 != 0,
            flip_columns: bits & 2 != 0,
            transpose: bits & 4 != 0,
        })
    }

    pub fn size(self, size: Size) -> Size {
        if self.transpose {
            size.transposed()
        } else {
            size
        }
    }

    /// Where a cell of a `size` board goes.
    pub fn cell(self, size: Size, cell: usize) -> usize {
        let (row, column) = size.locate(cell);
        let row = if self.flip_rows {
            size.rows() - 1 - row
        } else {
            row
        };
        let column = if self.flip_columns {
            size.columns() - 1 - column
        } else {
            column
        };
        if self.transpose {
            column * size.rows() + row
        } else {
            row * size.columns() + column
        }
    }

    /// Where a set of cells goes.
    pub fn cells(self, size: Size, cells: u32) -> u32 {
        (0..size.cells())
            .filter(|cell| cells >> cell & 1 == 1)
            .map(|cell| 1 << self.cell(size, cell))
            .sum()
    }

    pub fn way(self, way: Move) -> Move {
        let flipped = if matches!(way, Move::Up | Move::Down) {
            self.flip_rows
        } else {
            self.flip_columns
        };
        let way = if flipped { way.opposite() } else { way };
        if self.transpose {
            Move::from_bits(way as usize ^ 1)
        } else {
            way
        }
    }

    pub fn position(self, position: &Position) -> Position {
        let (size, mut tiles) = (position.size, position.tiles.clone());
        for (cell, &tile) in position.tiles.iter().enumerate() {
            tiles[self.cell(size, cell)] = self.cell(size, tile.into()) as u16;
        }
        Position::from_tiles(self.size(size), tiles, self.cell(size, position.home))
    }

    pub fn inverse(self) -> Symmetry {
        if self.transpose {
            Symmetry {
                flip_rows: self.flip_columns,
                flip_columns: self.flip_rows,
                ..self
            }
        } else {
            self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_and_cells_turn_together() {
        let size = Size::new(3, 4).unwrap();
        for (symmetry, cell) in
            Symmetry::all().flat_map(|symmetry| (0..12).map(move |cell| (symmetry, cell)))
        {
            let (turned, image) = (symmetry.size(size), symmetry.cell(size, cell));
            assert_eq!(symmetry.inverse().cell(turned, image), cell);
            for (way, next) in size.neighbours(cell) {
                assert_eq!(
                    turned.step(image, symmetry.way(way)),
                    Some(symmetry.cell(size, next))
                );
            }
        }
    }
}
