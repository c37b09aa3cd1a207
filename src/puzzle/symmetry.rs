//! Rotations and reflections of a rectangle.

use super::{moves::Move, position::Position, size::Size};

/// Reflects the rows, the columns or both, and then perhaps exchanges rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    pub flip_rows: bool,
    pub flip_columns: bool,
    pub transpose: bool,
}

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry {
        flip_rows: false,
        flip_columns: false,
        transpose: false,
    };

    /// The symmetry that makes a board no wider than tall, so that the fewest places lie between the
    /// ends of a vertical move.
    pub fn upright(size: Size) -> Symmetry {
        Symmetry {
            transpose: size.columns() > size.rows(),
            ..Symmetry::IDENTITY
        }
    }

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..=0b111).map(|bits| Symmetry {
            flip_rows: bits & 0b001 != 0,
            flip_columns: bits & 0b010 != 0,
            transpose: bits & 0b100 != 0,
        })
    }

    /// The size that a board gets.
    pub fn size(self, size: Size) -> Size {
        if self.transpose {
            size.transposed()
        } else {
            size
        }
    }

    /// Where a cell of a `size` board goes.
    pub fn cell(self, size: Size, cell: usize) -> usize {
        let (mut row, mut column) = size.locate(cell);
        if self.flip_rows {
            row = size.rows() - 1 - row;
        }
        if self.flip_columns {
            column = size.columns() - 1 - column;
        }
        if self.transpose {
            column * size.rows() + row
        } else {
            row * size.columns() + column
        }
    }

    /// Where a set of cells goes.
    pub fn cells(self, size: Size, cells: u32) -> u32 {
        let members = (0..size.cells()).filter(|cell| cells >> cell & 1 == 1);
        members.map(|cell| 1 << self.cell(size, cell)).sum()
    }

    /// The image of a move.
    pub fn way(self, way: Move) -> Move {
        let is_flipped = if way.is_vertical() {
            self.flip_rows
        } else {
            self.flip_columns
        };
        let way = if is_flipped { way.opposite() } else { way };
        if self.transpose {
            way.transposed()
        } else {
            way
        }
    }

    /// The image of a position, whose goal is turned with it.
    pub fn position(self, position: &Position) -> Position {
        let size = position.size;
        let mut tiles = vec![0; size.cells()];
        for (cell, &tile) in position.tiles.iter().enumerate() {
            tiles[self.cell(size, cell)] = self.cell(size, tile.into()) as u16;
        }
        Position::from_tiles(self.size(size), tiles, self.cell(size, position.home))
    }

    pub fn inverse(self) -> Symmetry {
        if !self.transpose {
            return self;
        }
        Symmetry {
            flip_rows: self.flip_columns,
            flip_columns: self.flip_rows,
            transpose: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_and_cells_turn_together() {
        let size = Size::new(3, 4).unwrap();
        for symmetry in Symmetry::all() {
            let turned = symmetry.size(size);
            for cell in 0..size.cells() {
                let image = symmetry.cell(size, cell);
                assert_eq!(symmetry.inverse().cell(turned, image), cell);
                for (way, next) in size.neighbours(cell) {
                    let stepped = turned.step(image, symmetry.way(way));
                    assert_eq!(stepped, Some(symmetry.cell(size, next)));
                }
            }
        }
    }
}
