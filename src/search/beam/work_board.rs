//! The working board of the fast solver, and the order in which its cells are locked.

use crate::puzzle::{Move, Position, Size};

/// The tile number of the blank's cell and of the border.
pub(super) const NO_TILE: u32 = 0;
/// The cell of a tile whose home would be the blank's or the border.
pub(super) const NOWHERE: u32 = 0;
/// The side of the square that no stage locks.
pub(super) const LAST_SIDE: usize = 2;
/// The side of the square that the beam finishes without a stage estimate.
const UNGUIDED_SIDE: usize = 3;
/// The `locked_at` of cells that no stage locks.
const NEVER_LOCKED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    Row,
    Column,
}

/// A **stage** is one step of the reduction: a tile of a line, or the line's last two, which must
/// go in together.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub tile: u32,
    /// The line's last tile, if `tile` is the one before it.
    pub partner: Option<u32>,
    pub line: LineKind,
    /// The unlocked lines parallel to this one, with it.
    pub depth: usize,
    /// The line's unlocked cells when it was begun.
    pub length: usize,
}

/// Where a cell is, from a stage's last cell: `depth` away from its line, and `along` that line,
/// negative towards the part of it that is locked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Offset {
    pub depth: i32,
    pub along: i32,
}

impl Offset {
    /// The stage's last cell itself.
    pub const ORIGIN: Offset = Offset { depth: 0, along: 0 };

    #[inline(always)]
    pub fn is_within(self, depth: i32, length: i32) -> bool {
        self.depth < depth && -self.along < length
    }
}

/// A board whose blank belongs in the last cell, with a border around it. A tile is named by its
/// home cell. Rows are so far apart that the difference of two cells tells both offsets.
#[derive(Clone)]
pub(super) struct WorkBoard {
    pub size: Size,
    /// Rows are `1 << shift` apart.
    pub shift: u32,
    /// The amount that each move adds to a cell.
    offsets: [i32; Move::ALL.len()],
    /// The tile on each cell.
    pub tiles: Vec<u32>,
    pub cells: Vec<u32>,
    pub blank: u32,
    pub stages: Vec<Stage>,
    /// For each cell, the number of finished stages at which it is locked. That is 0 for the
    /// border.
    locked_at: Vec<u32>,
    /// The moves that are final.
    pub moves: Vec<Move>,
}

impl WorkBoard {
    pub fn new(position: &Position) -> WorkBoard {
        let size = position.size;
        let stride = (2 * size.columns()).next_power_of_two();
        let length = (size.rows() + 2) * stride;
        let mut board = WorkBoard {
            size,
            shift: stride.ilog2(),
            offsets: [-(stride as i32), -1, 1, stride as i32],
            tiles: vec![NO_TILE; length],
            cells: vec![NOWHERE; length],
            blank: 0,
            stages: Vec::new(),
            locked_at: vec![0; length],
            moves: Vec::new(),
        };
        board.blank = board.cell_of(position.blank);
        for (tile, cell) in position.placements() {
            let tile = board.cell_of(tile);
            let cell = board.cell_of(cell);
            board.tiles[cell as usize] = tile;
            board.cells[tile as usize] = cell;
        }
        for cell in board.all_cells() {
            board.locked_at[cell as usize] = NEVER_LOCKED;
        }
        board.plan();
        board
    }

    /// Takes off the first row or the first column, whichever is shorter, down to the last square.
    fn plan(&mut self) {
        let mut top = 0;
        let mut left = 0;
        loop {
            let rows = self.size.rows() - top;
            let columns = self.size.columns() - left;
            let first = self.at(top, left);
            if rows.max(columns) == LAST_SIDE {
                return;
            } else if rows >= columns {
                self.plan_line(LineKind::Row, first, rows, columns);
                top += 1;
            } else {
                self.plan_line(LineKind::Column, first, columns, rows);
                left += 1;
            }
        }
    }

    fn plan_line(&mut self, line: LineKind, first: u32, depth: usize, length: usize) {
        let way = match line {
            LineKind::Row => Move::Right,
            LineKind::Column => Move::Down,
        };
        let mut tile = first;
        for tiles_left in (2..=length).rev() {
            let next = self.beside(tile, way);
            let partner = (tiles_left == 2).then_some(next);
            self.stages.push(Stage {
                tile,
                partner,
                line,
                depth,
                length,
            });
            for cell in partner.into_iter().chain([tile]) {
                self.locked_at[cell as usize] = self.stages.len() as u32;
            }
            tile = next;
        }
    }

    /// The stages that come before the last small square.
    pub fn guided_stages(&self) -> usize {
        let is_guided = |stage: &&Stage| stage.depth > UNGUIDED_SIDE;
        self.stages.iter().take_while(is_guided).count()
    }

    /// The cell in a row and a column of the board.
    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> u32 {
        ((row as u32 + 1) << self.shift) + column as u32 + 1
    }

    /// The cell that corresponds to a position's cell.
    fn cell_of(&self, index: usize) -> u32 {
        let (row, column) = self.size.locate(index);
        self.at(row, column)
    }

    /// The rows and columns from `origin` to `cell`.
    #[inline(always)]
    pub fn offset(&self, origin: u32, cell: u32) -> (i32, i32) {
        let row = |cell: u32| (cell >> self.shift) as i32;
        let column = |cell: u32| (cell & !(u32::MAX << self.shift)) as i32;
        (row(cell) - row(origin), column(cell) - column(origin))
    }

    #[inline(always)]
    pub fn spot(&self, stage: &Stage, cell: u32) -> Offset {
        let (rows, columns) = self.offset(stage.partner.unwrap_or(stage.tile), cell);
        match stage.line {
            LineKind::Row => Offset {
                depth: rows,
                along: columns,
            },
            LineKind::Column => Offset {
                depth: columns,
                along: rows,
            },
        }
    }

    #[inline(always)]
    pub fn offset_of_tile(&self, stage: &Stage, tile: u32) -> Offset {
        self.spot(stage, self.cells[tile as usize])
    }

    /// The board's cells, without the border.
    pub fn all_cells(&self) -> impl Iterator<Item = u32> + use<> {
        let first = self.at(0, 0);
        let shift = self.shift;
        let columns = self.size.columns() as u32;
        let starts = (0..self.size.rows() as u32).map(move |row| first + (row << shift));
        starts.flat_map(move |start| start..start + columns)
    }

    #[inline(always)]
    pub fn beside(&self, cell: u32, way: Move) -> u32 {
        cell.wrapping_add_signed(self.offsets[way as usize])
    }

    /// Whether the blank may enter a cell, once so many stages are `finished`.
    #[inline(always)]
    pub fn is_open(&self, cell: u32, finished: usize) -> bool {
        self.locked_at[cell as usize] as usize > finished
    }

    #[inline(always)]
    pub fn is_home(&self, tile: u32) -> bool {
        self.cells[tile as usize] == tile
    }

    /// Moves the blank without recording it.
    #[inline(always)]
    pub fn slide(&mut self, way: Move) {
        let from = self.beside(self.blank, way);
        let tile = std::mem::replace(&mut self.tiles[from as usize], NO_TILE);
        self.tiles[self.blank as usize] = tile;
        self.cells[tile as usize] = self.blank;
        self.blank = from;
    }

    /// [`slide`](Self::slide) for each of `ways`. The blank's cell stays in a register meanwhile,
    /// so that no move waits for the last one's stores.
    #[inline(always)]
    pub fn slide_all(&mut self, ways: impl Iterator<Item = Move>) {
        let tiles = self.tiles.as_mut_slice();
        let cells = self.cells.as_mut_slice();
        let mut blank = self.blank;
        for way in ways {
            let from = blank.wrapping_add_signed(self.offsets[way as usize]);
            let tile = tiles[from as usize];
            tiles[blank as usize] = tile;
            cells[tile as usize] = blank;
            blank = from;
        }
        tiles[blank as usize] = NO_TILE;
        self.blank = blank;
    }

    /// Makes a move that is final.
    pub fn play(&mut self, way: Move) {
        self.slide(way);
        self.moves.push(way);
    }

    #[inline(always)]
    pub fn is_finished(&self, stage: &Stage) -> bool {
        self.is_home(stage.tile) && stage.partner.is_none_or(|partner| self.is_home(partner))
    }

    /// The number of finished stages, counting on from `finished` but not past `last`.
    #[inline(always)]
    pub fn progress(&self, mut finished: usize, last: usize) -> usize {
        while finished < last && self.is_finished(&self.stages[finished]) {
            finished += 1;
        }
        finished
    }

    /// Each tile's rows and columns from home.
    fn distances(&self) -> impl Iterator<Item = usize> {
        let cells = self.all_cells().filter(|&cell| cell != self.blank);
        cells.map(|cell| {
            let (rows, columns) = self.offset(self.tiles[cell as usize], cell);
            (rows.abs() + columns.abs()) as usize
        })
    }

    pub fn manhattan(&self) -> usize {
        self.distances().sum()
    }

    pub fn misplaced(&self) -> usize {
        self.distances().filter(|&distance| distance > 0).count()
    }
}
