//! A legal arrangement of tiles.

use super::{
    moves::Move,
    size::{Cell, Size},
};
use crate::error::{Detail, Error, Result};
use std::{fmt, iter::repeat_n};

/// A tile's number; 0 is the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u16);

impl Tile {
    /// The empty cell.
    pub const BLANK: Tile = Tile(0);

    /// The number on the tile.
    #[inline]
    pub fn number(self) -> usize {
        self.0.into()
    }
}

/// Tiles and one blank on a rectangle. Prints with `/` between rows, and parses from that and
/// from most other ways to write a board.
///
/// ```text
/// 1 2 3             1 2 3            1 2 3
/// 4 _ 5    Right    4 5 _    Down    4 5 6
/// 7 8 6             7 8 6            7 8 _
/// ```
///
/// ```
/// use slidetile::{Board, Move};
///
/// let board: Board = "[[1, 2, 3], [4, 0, 5], [7, 8, 6]]".parse()?;
/// assert_eq!(board.play(&[Move::Right, Move::Down])?.to_string(), "1 2 3/4 5 6/7 8 0");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    tiles: Box<[Tile]>,
    blank: Cell,
    /// Whether it has each number once.
    has_distinct_tiles: bool,
}

impl Board {
    /// Takes the tiles by rows, each once, with 0 for the blank.
    ///
    /// ```
    /// use slidetile::{Board, Size};
    ///
    /// let board = Board::new(Size::new(2, 3)?, &[1, 2, 3, 4, 0, 5])?;
    /// assert_eq!(board.to_string(), "1 2 3/4 0 5");
    /// assert_eq!(board.blank().index(), 4);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn new(size: Size, numbers: &[usize]) -> Result<Board> {
        let cells = size.cells();
        if numbers.len() != cells {
            let found = numbers.len();
            let fault = format!("a {size} board has {cells} cells, but there are {found}");
            return Err(Error::input(fault));
        }
        let mut times = vec![0u32; cells];
        let mut too_large = Vec::new();
        for &number in numbers {
            match times.get_mut(number) {
                Some(times) => *times += 1,
                None => too_large.push(number),
            }
        }
        if times.contains(&0) {
            return Err(Error::from(Detail::BadTiles {
                size: size.to_string(),
                too_large,
                repeated: (0..cells).filter(|&number| times[number] > 1).collect(),
                missing: (0..cells).filter(|&number| times[number] == 0).collect(),
            }));
        }
        Ok(Board::from_permutation(size, numbers.iter().copied()))
    }

    /// As [`new`](Self::new), but tiles may share a number, which makes them interchangeable. Every
    /// number is below that of the cells, and there is one blank.
    ///
    /// ```
    /// use slidetile::{Board, Size};
    ///
    /// let goal = Board::with_repeats(Size::new(2, 2)?, &[1, 1, 2, 0])?;
    /// assert!(Board::with_repeats(goal.size(), &[2, 1, 1, 0])?.can_reach(&goal));
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn with_repeats(size: Size, numbers: &[usize]) -> Result<Board> {
        let error = match Board::new(size, numbers) {
            Ok(board) => return Ok(board),
            Err(error) => error,
        };
        let mut fault = error.detail().clone();
        let Detail::BadTiles {
            too_large,
            repeated,
            missing,
            ..
        } = &mut fault
        else {
            return Err(error);
        };
        if repeated.is_empty() {
            return Err(error);
        }
        repeated.retain(|&number| number == 0);
        missing.retain(|&number| number == 0);
        if too_large.len() + repeated.len() + missing.len() > 0 {
            return Err(fault.into());
        }
        Ok(Board {
            has_distinct_tiles: false,
            ..Board::from_permutation(size, numbers.iter().copied())
        })
    }

    /// Takes numbers that are known to be each of `0..cells` once.
    pub(crate) fn from_permutation(size: Size, numbers: impl Iterator<Item = usize>) -> Board {
        let tiles: Box<[Tile]> = numbers.map(|number| Tile(number as u16)).collect();
        let blank = tiles.iter().position(|&tile| tile == Tile::BLANK);
        Board {
            size,
            blank: Cell::new(blank.expect("a permutation holds 0")),
            tiles,
            has_distinct_tiles: true,
        }
    }

    /// Becomes another arrangement of its own tiles, without allocating.
    pub(crate) fn rearrange(&mut self, numbers: impl Iterator<Item = usize>) {
        let mut blank = 0;
        for (cell, (tile, number)) in self.tiles.iter_mut().zip(numbers).enumerate() {
            *tile = Tile(number as u16);
            if *tile == Tile::BLANK {
                blank = cell;
            }
        }
        self.blank = Cell::new(blank);
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles by rows.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// Where the blank is.
    pub fn blank(&self) -> Cell {
        self.blank
    }

    /// The board after one move, unless that takes the blank off the edge.
    pub fn moved(&self, way: Move) -> Option<Board> {
        let mut board = self.clone();
        board.slide(way).then_some(board)
    }

    /// The board after all of `moves`. The error names the first illegal one.
    pub fn play(&self, moves: &[Move]) -> Result<Board> {
        let mut board = self.clone();
        for (number, &way) in (1..).zip(moves) {
            if !board.slide(way) {
                let edge = way.edge();
                return Err(Detail::IllegalMove { number, edge }.into());
            }
        }
        Ok(board)
    }

    /// For each cell, where its tile is in `goal`, which must be of the same size.
    pub(super) fn homes(&self, goal: &Board) -> Vec<u16> {
        let mut home_of = vec![0; goal.tiles.len()];
        for (cell, tile) in goal.tiles.iter().enumerate() {
            home_of[tile.number()] = cell as u16;
        }
        self.tiles
            .iter()
            .map(|tile| home_of[tile.number()])
            .collect()
    }

    /// Whether no two tiles have one number.
    pub fn has_distinct_tiles(&self) -> bool {
        self.has_distinct_tiles
    }

    /// Fails as [`new`](Self::new) would for its numbers.
    pub(crate) fn check_has_distinct_tiles(&self) -> Result<()> {
        if self.has_distinct_tiles {
            return Ok(());
        }
        let numbers: Vec<usize> = self.tiles.iter().map(|tile| tile.number()).collect();
        Board::new(self.size, &numbers).map(drop)
    }

    /// Fails unless this board, as a goal, suits boards of `size`.
    pub(crate) fn check_is_goal_for(&self, size: Size) -> Result<()> {
        if self.size == size {
            return Ok(());
        }
        let fault = format!("the board is {size} but the goal is {}", self.size);
        Err(Error::input(fault))
    }

    /// Makes a move if it is legal, and says whether it was.
    pub(crate) fn slide(&mut self, way: Move) -> bool {
        let Some(next) = self.size.step(self.blank.index(), way) else {
            return false;
        };
        self.tiles.swap(self.blank.index(), next);
        self.blank = Cell::new(next);
        true
    }
}

/// One line with `/` between rows; with `{:#}`, an aligned grid.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_grid = f.alternate();
        let between_rows = if is_grid { '\n' } else { '/' };
        let digits = (self.tiles.len() - 1).ilog10() as usize + 1;
        let width = if is_grid { digits } else { 0 };
        // A row of results has two boards, and `write!` for each tile would be most of its time.
        let mut text = String::with_capacity(self.tiles.len() * (digits + 1));
        let mut buffer = itoa::Buffer::new();
        for tiles in self.tiles.chunks(self.size.columns()) {
            for tile in tiles {
                let number = buffer.format(tile.0);
                text.extend(repeat_n(' ', width.saturating_sub(number.len())));
                text.push_str(number);
                text.push(' ');
            }
            text.pop();
            text.push(between_rows);
        }
        text.pop();
        f.write_str(&text)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

/// Whether moves can bring every tile home. `homes` has the home of the tile on each cell, the
/// blank included, and the blank is on `blank`.
///
/// A move is one swap and takes the blank one step, so the parities of the two must agree. On a
/// rectangle with both sides at least 2, that is also enough (Johnson and Story, 1879).
pub(super) fn is_solvable(size: Size, homes: &[u16], blank: usize) -> bool {
    let steps = size.distance(blank, homes[blank].into());
    is_odd_permutation(homes) == (steps % 2 == 1)
}

fn is_odd_permutation(homes: &[u16]) -> bool {
    if homes.len() > u64::BITS as usize {
        return swaps_to_sort(homes.into()) % 2 == 1;
    }
    // Each earlier and greater home is an inversion. Unlike sorting, counting those takes no branch.
    let mut earlier = 0u64;
    let mut inversions = 0;
    for home in homes {
        inversions ^= earlier >> home;
        earlier |= 1 << home;
    }
    inversions.count_ones() % 2 == 1
}

fn swaps_to_sort(mut homes: Vec<u16>) -> usize {
    let mut swaps = 0;
    for cell in 0..homes.len() {
        while usize::from(homes[cell]) != cell {
            let home = homes[cell].into();
            homes.swap(cell, home);
            swaps += 1;
        }
    }
    swaps
}
