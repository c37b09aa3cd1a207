//! Boards that take several lines.

use super::{
    line::{self, Hint, Numbers, fit},
    text::Lines,
};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Size},
};

/// How far past empty lines and comments a board's next row is looked for.
const MAX_LOOK_AHEAD: usize = 4096;

/// A line of bare numbers that has not been taken yet.
pub(super) struct Ahead {
    /// The lines up to and including it.
    pub lines: usize,
    pub numbers: Numbers,
    pub after_gap: bool,
}

/// The next line that holds anything, from line `from` on, if it is bare numbers.
pub(super) fn flat_line(lines: &mut Lines, from: usize) -> Option<Ahead> {
    let mut after_gap = false;
    for index in from..from + MAX_LOOK_AHEAD {
        let text = &lines.peek(index)?.text;
        if !line::is_empty(line::content(text)) {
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
        .flat_map(|row| row.numbers.values.iter().copied())
        .collect()
}

fn board(rows: &[Ahead], hint: Hint) -> Result<Board> {
    let ends = rows.iter().scan(0, |end, row| {
        Some(*end + row.numbers.values.len()).inspect(|&next| *end = next)
    });
    // Rows of one number each, or a single row, say nothing of the shape.
    let shows_rows = rows.iter().any(|row| row.numbers.values.len() > 1);
    hint.board(
        &values(rows),
        &ends
            .take(if shows_rows {
                rows.len().saturating_sub(1)
            } else {
                0
            })
            .collect::<Vec<_>>(),
    )
}

/// The unnamed lines of bare numbers, from line `from` on, for as long as `go_on` accepts the next.
fn rows_while(
    lines: &mut Lines,
    from: usize,
    mut go_on: impl FnMut(&[Ahead], &Ahead) -> bool,
) -> Vec<Ahead> {
    let mut rows: Vec<Ahead> = Vec::new();
    while let Some(row) = flat_line(lines, rows.last().map_or(from, |row| row.lines)) {
        if row.numbers.name.is_some() || !go_on(&rows, &row) {
            break;
        }
        rows.push(row);
    }
    rows
}

/// The lines that hold the cells of one board of `size`.
fn sized_rows(lines: &mut Lines, from: usize, size: Size) -> Vec<Ahead> {
    let mut count = 0;
    rows_while(lines, from, |rows, row| {
        let is_grid = rows
            .first()
            .is_some_and(|first| first.numbers.values.len() > 1);
        let is_over = count >= size.cells()
            || is_grid
                && (rows.len() == size.rows() || row.numbers.values.len() == 1 && row.after_gap);
        count += row.numbers.values.len();
        !is_over
    })
}

/// Takes the board after a line that gave its size.
pub(super) fn take_sized(lines: &mut Lines, size: Size) -> Result<Board> {
    let rows = sized_rows(lines, 0, size);
    lines.skip(rows.last().map_or(0, |row| row.lines));
    board(
        &rows,
        Hint {
            given: Some(size),
            likely: None,
        },
    )
}

/// The size that the next line gives, if it is a size line: `3`, `3 4` or `3x4`, with such a board after it.
pub(super) fn size_line(lines: &mut Lines) -> Option<Result<Size>> {
    let text = line::content(&lines.peek(0)?.text)
        .trim_matches(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
    if text.len() > 12 {
        return None;
    } else if text.split_once(['x', 'X']).is_some_and(|sides| {
        [sides.0, sides.1]
            .map(line::whole_number)
            .iter()
            .all(|side| side.is_some_and(|side| side < 1000))
    }) {
        let size = text.parse::<Size>();
        return flat_line(lines, 1).map(|_| size);
    }
    let (rows, columns, alone) = match Numbers::read(text, None)
        .ok()
        .filter(|numbers| numbers.is_flat() && numbers.name.is_none())?
        .values[..]
    {
        [side] => (side, side, true),
        [rows, columns] => (rows, columns, false),
        _ => return None,
    };
    if marker(lines, 1, "starting positions").is_some() {
        return Some(Size::new(rows, columns));
    }
    let (size, width) = (
        Size::new(rows, columns),
        flat_line(lines, 1)?.numbers.values.len(),
    );
    let is_sound = |lines: &mut Lines, size: Size| {
        board(
            &sized_rows(lines, 1, size),
            Hint {
                given: Some(size),
                likely: None,
            },
        )
        .is_ok()
    };
    let looks_right = width == columns && (alone || columns != 2);
    (looks_right || size.as_ref().is_ok_and(|&size| is_sound(lines, size))).then_some(size)
}

/// The lines up to and including the next that holds anything, if that starts with `words`.
pub(super) fn marker(lines: &mut Lines, from: usize, words: &str) -> Option<usize> {
    let index = (from..from + 8).find(|&index| {
        lines
            .peek(index)
            .is_none_or(|line| !line::is_empty(line::content(&line.text)))
    })?;
    let text = lines.peek(index)?.text.trim_start();
    text.get(..words.len())?
        .eq_ignore_ascii_case(words)
        .then_some(index + 1)
}

/// Takes a list of each tile's cell, as in Burns's files.
pub(super) fn take_positions(lines: &mut Lines, size: Size) -> Result<Board> {
    let cells = take_sized(lines, size)?;
    let mut numbers = vec![0; size.cells()];
    cells
        .tiles()
        .iter()
        .enumerate()
        .for_each(|(tile, cell)| numbers[cell.number()] = tile);
    Board::new(size, &numbers)
}

/// Takes a grid whose height is not given. `usual` is the size of the grid before it.
pub(super) fn take_unsized(lines: &mut Lines, usual: Option<Size>) -> Result<Board> {
    let width = flat_line(lines, 0).map_or(0, |row| row.numbers.values.len());
    let usual = usual.filter(|size| size.columns() == width).map(Size::rows);
    // Two boards hold the same numbers, so looking twice as far as the first repeat is enough.
    let (mut seen, mut repeat_at) = (std::collections::HashSet::new(), Size::MAX_SIDE);
    let rows = rows_while(lines, 0, |rows, row| {
        if !row.numbers.values.iter().all(|&value| seen.insert(value)) {
            repeat_at = repeat_at.min(rows.len());
        }
        rows.len() <= (2 * repeat_at).max(width).min(2 * Size::MAX_SIDE)
            && (rows.is_empty() || row.numbers.values.len() > 1)
    });
    let is_sound = |rows: &[Ahead]| {
        rows.iter().all(|row| row.numbers.values.len() == width)
            && fit(&values(rows)) == rows.len() * width
    };
    // The first rows of a faulty board can be a sound smaller board, so a short one must show where it ends.
    let ends_at = |height: usize| {
        let is_followed = rows.get(height..2 * height).is_some_and(is_sound);
        let is_parted = rows.get(height).is_none_or(|next| {
            next.after_gap && rows.get(height + 1).is_some_and(|after| !after.after_gap)
        });
        height >= width || Some(height) == usual || is_followed || is_parted
    };
    let sound = (2..=rows.len().min(repeat_at))
        .rev()
        .find(|&height| is_sound(&rows[..height]));
    let block = 1 + rows.iter().skip(1).take_while(|row| !row.after_gap).count();
    let height = match sound {
        // One row left over belongs to this board, and is its fault.
        Some(height) if ends_at(height) && block != height + 1 => height,
        _ if (2..2 * usual.unwrap_or(width)).contains(&block) => block,
        _ => usual.unwrap_or(width),
    };
    let rows = &rows[..height.min(rows.len())];
    lines.skip(rows.last().map_or(1, |row| row.lines));
    match rows {
        [row] => Err(Error::input(format!(
            "a row of {} numbers belongs to no grid",
            row.numbers.values.len()
        ))),
        _ => board(rows, Hint::default()),
    }
}
