//! The working board of the fast solver, and the order in which its cells are locked.

use crate::puzzle::{Move, Position, Size};

/// One step of the reduction: a tile of a line, or the line's last two, which must go in together.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub tile: u32,
    /// The line's last tile, if `tile` is the one before it.
    pub partner: Option<u32>,
    /// Whether the line is a column.
    pub upright: bool,
    /// The unlocked lines parallel to this one, with it.
    pub depth: usize,
    /// The line's unlocked cells when it was begun.
    pub length: usize,
}

/// A board whose blank belongs in the last cell, with a border around it. A tile is named by its home cell, and 0 is
/// the blank or the border. Rows are so far apart that the difference of two cells tells both offsets.
#[derive(Clone)]
pub(super) struct Field {
    pub size: Size,
    pub shift: u32,
    pub steps: [u32; 4],
    pub tiles: Vec<u32>,
    pub cells: Vec<u32>,
    pub blank: u32,
    /// Down to the last 2x2 cells.
    pub stages: Vec<Stage>,
    /// The stage that locks each cell, plus one: a cell is open while this is above the number of finished stages.
    pub locked_by: Vec<u32>,
    /// The moves that are final.
    pub moves: Vec<Move>,
}

impl Field {
    pub fn new(position: &Position) -> Field {
        let size = position.size;
        let stride = (2 * size.columns() + 6).next_power_of_two() as u32;
        let blanks = vec![0; (size.rows() + 2) * stride as usize];
        let mut field = Field {
            size,
            shift: stride.ilog2(),
            steps: [stride.wrapping_neg(), u32::MAX, 1, stride],
            tiles: blanks.clone(),
            cells: blanks.clone(),
            blank: 0,
            stages: Vec::new(),
            locked_by: blanks,
            moves: Vec::new(),
        };
        for (index, &home) in position.tiles.iter().enumerate() {
            let [cell, home] = [index, home.into()]
                .map(|index| size.locate(index))
                .map(|(row, column)| field.at(row, column));
            field.locked_by[cell as usize] = u32::MAX;
            if index == position.blank {
                field.blank = cell;
            } else {
                (field.tiles[cell as usize], field.cells[home as usize]) = (home, cell);
            }
        }
        field.plan();
        field
    }

    /// Takes off the first row or the first column, whichever is shorter, until 2x2 cells are left.
    fn plan(&mut self) {
        let (mut top, mut left) = (0, 0);
        while (self.size.rows() - top, self.size.columns() - left) != (2, 2) {
            let (rows, columns) = (self.size.rows() - top, self.size.columns() - left);
            let (upright, depth, length) = if rows >= columns {
                (false, rows, columns)
            } else {
                (true, columns, rows)
            };
            for index in 0..length - 1 {
                let cell = |index| {
                    if upright {
                        self.at(top + index, left)
                    } else {
                        self.at(top, left + index)
                    }
                };
                let (tile, partner) = (cell(index), (index + 2 == length).then(|| cell(index + 1)));
                self.stages.push(Stage {
                    tile,
                    partner,
                    upright,
                    depth,
                    length,
                });
                partner
                    .into_iter()
                    .chain([tile])
                    .for_each(|cell| self.locked_by[cell as usize] = self.stages.len() as u32);
            }
            if upright { left += 1 } else { top += 1 }
        }
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> u32 {
        ((row as u32 + 1) << self.shift) + column as u32 + 1
    }

    /// The rows and columns from `origin` to `cell`.
    #[inline(always)]
    pub fn offset(&self, origin: u32, cell: u32) -> (i32, i32) {
        let part = |cell: u32| {
            (
                (cell >> self.shift) as i32,
                (cell & !(u32::MAX << self.shift)) as i32,
            )
        };
        (part(cell).0 - part(origin).0, part(cell).1 - part(origin).1)
    }

    pub fn all_cells(&self) -> impl Iterator<Item = u32> + use<> {
        let (first, shift, columns) = (self.at(0, 0), self.shift, self.size.columns() as u32);
        (0..self.size.rows() as u32)
            .flat_map(move |row| first + (row << shift)..first + (row << shift) + columns)
    }

    #[inline(always)]
    pub fn beside(&self, cell: u32, way: Move) -> u32 {
        cell.wrapping_add(self.steps[way as usize])
    }

    #[inline(always)]
    pub fn is_open(&self, cell: u32, finished: usize) -> bool {
        self.locked_by[cell as usize] as usize > finished
    }

    /// Moves the blank without recording it.
    #[inline(always)]
    pub fn slide(&mut self, way: Move) {
        let from = self.beside(self.blank, way);
        let tile = std::mem::take(&mut self.tiles[from as usize]);
        (self.tiles[self.blank as usize], self.cells[tile as usize]) = (tile, self.blank);
        self.blank = from;
    }

    pub fn play(&mut self, way: Move) {
        self.slide(way);
        self.moves.push(way);
    }

    /// The number of finished stages, counting on from `finished` but not past `last`.
    #[inline(always)]
    pub fn progress(&self, mut finished: usize, last: usize) -> usize {
        let is_home = |tile: u32| self.cells[tile as usize] == tile;
        while finished < last
            && is_home(self.stages[finished].tile)
            && self.stages[finished].partner.is_none_or(is_home)
        {
            finished += 1;
        }
        finished
    }

    pub fn manhattan(&self) -> usize {
        let tiles = self.all_cells().filter(|&cell| cell != self.blank);
        tiles
            .map(|cell| self.offset(self.tiles[cell as usize], cell))
            .map(|(rows, columns)| (rows.abs() + columns.abs()) as usize)
            .sum()
    }
}
