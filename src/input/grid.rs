//! Boards that take several lines.

use super::{
    lines::Lines,
    numbers::Numbers,
    size_hint::{SizeHint, breaks_of},
    tokens::{self, FEWEST_CELLS, is_sound},
};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Size},
};
use std::collections::HashSet;

/// How far past empty lines and comments a board's next row is looked for, and a heading.
const MAX_ROW_DISTANCE: usize = 4096;
const MAX_HEADING_DISTANCE: usize = 8;
/// A longer line is not a size.
const MAX_SIZE_BYTES: usize = 12;
/// `300x2` is a size that is refused, and `1234x5678` is a board with an `x` for its blank.
const MAX_WRITTEN_SIDE: usize = 999;

/// The headings in Burns's files, which list each tile's cell.
pub(super) const START_HEADING: &str = "starting positions";
pub(super) const GOAL_HEADING: &str = "goal positions";

/// A line of bare numbers that has not been taken yet.
pub(super) struct Ahead {
    /// The lines up to and including it.
    pub lines: usize,
    pub numbers: Numbers,
    /// Whether an empty line comes before it. Comments and rules do not count.
    after_gap: bool,
}

impl Ahead {
    fn width(&self) -> usize {
        self.numbers.values.len()
    }
}

/// The next line that holds anything, from line `from` on, if it is bare numbers.
pub(super) fn flat_line(lines: &mut Lines, from: usize) -> Option<Ahead> {
    let mut after_gap = false;
    for index in from..from + MAX_ROW_DISTANCE {
        let text = lines.text(index)?;
        if !tokens::is_empty(tokens::content(text)) {
            let numbers = Numbers::read(text, None).ok().filter(Numbers::is_flat)?;
            return Some(Ahead {
                lines: index + 1,
                numbers,
                after_gap,
            });
        }
        after_gap |= !text.contains(['#', '-', '=']);
    }
    None
}

fn values(rows: &[Ahead]) -> Vec<usize> {
    rows.iter()
        .flat_map(|row| &row.numbers.values)
        .copied()
        .collect()
}

fn board(rows: &[Ahead], hint: SizeHint) -> Result<Board> {
    // Rows of one number each say nothing of the shape.
    if rows.iter().all(|row| row.width() <= 1) {
        return hint.board(&values(rows), &[]);
    }
    hint.board(&values(rows), &breaks_of(rows.iter().map(Ahead::width)))
}

/// The unnamed lines of bare numbers, from line `from` on, for as long as `go_on` accepts the next.
fn rows_while(
    lines: &mut Lines,
    mut from: usize,
    mut go_on: impl FnMut(&[Ahead], &Ahead) -> bool,
) -> Vec<Ahead> {
    let mut rows = Vec::new();
    while let Some(row) = flat_line(lines, from)
        && row.numbers.name.is_none()
        && go_on(&rows, &row)
    {
        from = row.lines;
        rows.push(row);
    }
    rows
}

/// The lines that hold the cells of one board of `size`.
fn sized_rows(lines: &mut Lines, from: usize, size: Size) -> Vec<Ahead> {
    let mut cells = 0;
    rows_while(lines, from, |rows, row| {
        let is_full = cells >= size.cells();
        cells += row.width();
        let is_grid = rows.first().is_some_and(|first| first.width() > 1);
        let is_next_size_line = row.width() == 1 && row.after_gap;
        let grid_is_over = is_grid && (rows.len() == size.rows() || is_next_size_line);
        !is_full && !grid_is_over
    })
}

/// Whether the next line can be a grid's first row.
pub(super) fn starts_here(lines: &mut Lines) -> bool {
    flat_line(lines, 0).is_some_and(|row| row.numbers.name.is_none())
}

/// Takes a board whose size is known.
pub(super) fn take_sized(lines: &mut Lines, size: Size) -> Result<Board> {
    let rows = sized_rows(lines, 0, size);
    lines.skip(rows.last().map_or(0, |row| row.lines));
    board(&rows, SizeHint::exactly(size))
}

/// Takes a list of each tile's cell.
pub(super) fn take_positions(lines: &mut Lines, size: Size) -> Result<Board> {
    let cells = take_sized(lines, size)?;
    let mut numbers = vec![0; size.cells()];
    for (tile, cell) in cells.tiles().iter().enumerate() {
        numbers[cell.number()] = tile;
    }
    Board::new(size, &numbers)
}

/// The size that the next line gives, if it is a size line: `3`, `3 4` or `3x4`, with such a board
/// after it.
pub(super) fn size_line(lines: &mut Lines, hint: SizeHint) -> Option<Result<Size>> {
    let text = tokens::lone_cell(lines.text(0)?);
    if text.len() > MAX_SIZE_BYTES {
        return None;
    }
    let is_side = |side| tokens::whole_number(side).is_some_and(|side| side <= MAX_WRITTEN_SIDE);
    if let Some((rows, columns)) = text.split_once(['x', 'X'])
        && is_side(rows)
        && is_side(columns)
    {
        let size = text.parse();
        return flat_line(lines, 1).map(|_| size);
    }
    let numbers = Numbers::read(text, None).ok()?;
    if !numbers.is_flat() || numbers.name.is_some() {
        return None;
    }
    let (rows, columns) = match numbers.values[..] {
        [side] => (side, side),
        [rows, columns] => (rows, columns),
        _ => return None,
    };
    let size = Size::new(rows, columns);
    if heading(lines, 1, START_HEADING).is_some() {
        return Some(size);
    }
    // Two numbers above a row of two may be a row themselves.
    let is_lone = numbers.values.len() == 1;
    let could_be_row = !is_lone && columns == 2;
    let next = flat_line(lines, 1)?;
    let looks_right = next.width() == columns && !could_be_row;
    let is_followed_by_board =
        |&size: &Size| board(&sized_rows(lines, 1, size), SizeHint::exactly(size)).is_ok();
    let fits = size.as_ref().is_ok_and(is_followed_by_board);

    // A lone number may instead count boards of another size.
    let is_beyond_doubt = fits && (looks_right || hint.given == size.as_ref().ok().copied());
    if is_lone && !is_beyond_doubt {
        let is_whole_board = !fits && next.width() > FEWEST_CELLS && is_sound(&next.numbers.values);
        if is_whole_board || largest_grid(lines, 1) > rows.saturating_mul(columns) {
            return None;
        }
    }
    (looks_right || fits).then_some(size)
}

/// The cells of the largest sound grid from line `from` on, or 0 if there is none.
fn largest_grid(lines: &mut Lines, from: usize) -> usize {
    let mut seen = HashSet::new();
    let rows = rows_while(lines, from, |rows, row| {
        let is_as_wide = rows
            .first()
            .is_none_or(|first| first.width() == row.width());
        let is_new = row.numbers.values.iter().all(|&value| seen.insert(value));
        rows.len() < Size::MAX_SIDE && is_as_wide && is_new
    });
    let grids = (2..=rows.len()).rev().map(|height| values(&rows[..height]));
    let mut sound = grids.filter(|values| is_sound(values));
    sound.next().map_or(0, |values| values.len())
}

/// The lines up to and including the next that holds anything, if that starts with `words`.
pub(super) fn heading(lines: &mut Lines, from: usize, words: &str) -> Option<usize> {
    for index in from..from + MAX_HEADING_DISTANCE {
        let text = lines.text(index)?;
        if !tokens::is_empty(tokens::content(text)) {
            let start = text.trim_start().get(..words.len())?;
            return start.eq_ignore_ascii_case(words).then_some(index + 1);
        }
    }
    None
}

/// Takes a grid whose height is not given. `usual` is the size of the grid before it.
pub(super) fn take_unsized(lines: &mut Lines, usual: Option<Size>) -> Result<Board> {
    let coming = ComingRows::new(lines, usual);
    let rows = &coming.rows[..coming.height().min(coming.rows.len())];
    lines.skip(rows.last().map_or(1, |row| row.lines));
    if let [row] = rows {
        let fault = format!("a row of {} numbers belongs to no grid", row.width());
        return Err(Error::input(fault));
    }
    board(rows, SizeHint::default())
}

/// The coming rows, of which the first few are one grid.
struct ComingRows {
    rows: Vec<Ahead>,
    /// Of the first.
    width: usize,
    /// The rows before the first that repeats a number. No sound grid is taller.
    most_height: usize,
    /// The height of the grid before, if that was as wide.
    usual_height: Option<usize>,
}

impl ComingRows {
    fn new(lines: &mut Lines, usual: Option<Size>) -> ComingRows {
        let width = flat_line(lines, 0).map_or(0, |row| row.width());
        let mut seen = HashSet::new();
        let mut most_height = Size::MAX_SIDE;
        let rows = rows_while(lines, 0, |rows, row| {
            if !row.numbers.values.iter().all(|&value| seen.insert(value)) {
                most_height = most_height.min(rows.len());
            }
            // Enough to see this grid and the next.
            let enough = (2 * most_height).max(width).min(2 * Size::MAX_SIDE);
            rows.len() <= enough && (rows.is_empty() || row.width() > 1)
        });
        ComingRows {
            rows,
            width,
            most_height,
            usual_height: usual.filter(|size| size.columns() == width).map(Size::rows),
        }
    }

    fn is_board(&self, rows: &[Ahead]) -> bool {
        rows.iter().all(|row| row.width() == self.width) && is_sound(&values(rows))
    }

    /// The first rows of a faulty board can be a sound smaller board, so a short one must show
    /// where it ends.
    fn ends_at(&self, height: usize) -> bool {
        let next_grid = self.rows.get(height..2 * height);
        let is_followed = next_grid.is_some_and(|rows| self.is_board(rows));
        let is_parted = match &self.rows[height..] {
            [] => true,
            [next, after, ..] => next.after_gap && !after.after_gap,
            [_] => false,
        };
        height >= self.width || Some(height) == self.usual_height || is_followed || is_parted
    }

    fn height(&self) -> usize {
        let likely = self.usual_height.unwrap_or(self.width);
        let before_gap = 1 + self
            .rows
            .iter()
            .skip(1)
            .take_while(|row| !row.after_gap)
            .count();
        let heights = 2..=self.rows.len().min(self.most_height);
        match heights
            .rev()
            .find(|&height| self.is_board(&self.rows[..height]))
        {
            // One row left over belongs to this board, and is its fault.
            Some(height) if self.ends_at(height) && before_gap != height + 1 => height,
            _ if (2..2 * likely).contains(&before_gap) => before_gap,
            _ => likely,
        }
    }
}
