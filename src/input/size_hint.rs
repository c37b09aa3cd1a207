//! Gives some numbers the shape of a board.

use crate::{
    error::{Detail, Error, Result},
    puzzle::{Board, Size},
};

/// What is known of the size before a board is read.
#[derive(Clone, Copy, Default)]
pub(super) struct SizeHint {
    /// Every board must have this size.
    pub given: Option<Size>,
    /// The size of a board that has as many cells and does not show its rows.
    pub likely: Option<Size>,
}

impl SizeHint {
    pub fn exactly(size: Size) -> SizeHint {
        SizeHint {
            given: Some(size),
            likely: None,
        }
    }

    /// The size of `cells` numbers in a row, where that is settled.
    pub fn size_of(self, cells: usize) -> Option<Size> {
        let fits = |size: &Size| size.cells() == cells;
        if self.given.is_some() {
            return self.given.filter(fits);
        }
        let square = || Size::new(cells.isqrt(), cells.isqrt()).ok();
        self.likely.filter(fits).or_else(|| square().filter(fits))
    }

    /// Another size that the tiles of `size` could have had, if they did not show their rows.
    pub fn rival_of(self, size: Size) -> Option<Size> {
        let is_known = self.given.is_some() || self.likely == Some(size);
        Size::all_with(size.cells()).find(|&other| other != size && !is_known)
    }

    /// Fails if another size was given.
    pub fn check(self, size: Size) -> Result<()> {
        match self.given {
            Some(given) if given != size => {
                let fault = format!("the board is {size}, but the size given is {given}");
                Err(Error::input(fault))
            }
            _ => Ok(()),
        }
    }

    /// The hint for a board that may state its own size, which must be any that was given.
    pub fn stating(self, stated: Option<Size>) -> Result<SizeHint> {
        stated.map_or(Ok(()), |size| self.check(size))?;
        Ok(SizeHint {
            given: self.given.or(stated),
            ..self
        })
    }

    /// The board of some numbers that end rows at `breaks`, if they show rows at all.
    pub fn board(self, values: &[usize], breaks: &[usize]) -> Result<Board> {
        let cells = values.len();
        let size = if breaks.is_empty() {
            self.given
                .or(self.size_of(cells))
                .ok_or_else(|| unsettled(cells))?
        } else {
            size_of_rows(breaks, cells)?
        };
        self.check(size)?;
        if values.contains(&0) {
            return Board::new(size, values);
        }
        // Without a zero, the highest number is the blank.
        let number = |&value: &usize| if value == size.cells() { 0 } else { value };
        Board::new(size, &values.iter().map(number).collect::<Vec<_>>())
    }
}

/// Where each row but the last ends, given the rows' widths.
pub(super) fn breaks_of(widths: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut breaks = Vec::new();
    let mut end = 0;
    for width in widths {
        end += width;
        breaks.push(end);
    }
    breaks.pop();
    breaks
}

fn size_of_rows(breaks: &[usize], cells: usize) -> Result<Size> {
    let starts = [0].iter().chain(breaks);
    let ends = breaks.iter().chain([&cells]);
    let widths: Vec<usize> = starts.zip(ends).map(|(start, end)| end - start).collect();
    // If the next two rows agree, it is the first that is at fault.
    let usual = match widths[..] {
        [_, second, third, ..] if second == third => second,
        _ => widths[0],
    };
    if let Some((row, width)) = (1..).zip(&widths).find(|&(_, &width)| width != usual) {
        let fault = format!("row {row} has {width} tiles, and should have {usual}");
        return Err(Error::input(fault));
    }
    Size::new(widths.len(), usual)
}

/// Why so many numbers in a row have no size.
fn unsettled(cells: usize) -> Error {
    let sizes: Vec<String> = Size::all_with(cells).map(|size| size.to_string()).collect();
    match cells {
        0 => Error::input("there is no board"),
        1 => Error::input(
            "one number is no board (if a leading 0 or space was lost, put it back, or write _ for \
             the blank)",
        ),
        _ if sizes.is_empty() => Error::input(format!(
            "{cells} numbers fill no board whose sides are from 2 to {}",
            Size::MAX_SIDE
        )),
        _ => Detail::AmbiguousSize { cells, sizes }.into(),
    }
}
