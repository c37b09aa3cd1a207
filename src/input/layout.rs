//! How the lines of a file hold their boards. A line alone can be read in several ways, so one
//! layout is chosen for the file from its first lines.

use super::{
    grid::flat_line,
    lines::Lines,
    margins::Margins,
    numbers::Numbers,
    record::Quantity,
    size_hint::SizeHint,
    tokens::{FEWEST_CELLS, fitting, is_sound},
};
use crate::{
    error::{Detail, Result},
    puzzle::Size,
};
use std::cmp::Reverse;

/// The numbers of lines that are looked at in turn, for as long as there is doubt. After them come
/// as many as the tallest grid has.
const EARLY_SAMPLES: [usize; 4] = [1, 2, 8, 32];
/// This many lines that are too long to be rows are enough to go by.
const ENOUGH_WIDE_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// A board a line.
    Lines(Margins),
    /// A row a line.
    Grids,
}

/// How well some margins explain a sample. The fields compare in turn.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// The numbers accounted for.
    explained: usize,
    /// The boards whose size is settled.
    settled: usize,
    /// Those with a blank written as such.
    with_blank: usize,
}

/// Whether `part` is three quarters of `whole` or more.
fn is_most(part: usize, whole: usize) -> bool {
    4 * part >= 3 * whole
}

impl Layout {
    /// Chooses from the next line, which is `first`, and those after it. It looks no further ahead
    /// than it must, so that a program feeding boards down a pipe gets its answers.
    pub fn choose(
        first: Numbers,
        lines: &mut Lines,
        hint: SizeHint,
        quantity: Quantity,
    ) -> Result<Layout> {
        let mut sample = LineSample {
            lines: vec![first],
            next: 1,
            hint,
        };
        if let Some(layout) = sample.by_given_size() {
            return Ok(layout);
        }
        for wanted in EARLY_SAMPLES {
            sample.fill(lines, wanted);
            let is_wide =
                sample.width() > Size::MAX_SIDE && sample.lines.len() >= ENOUGH_WIDE_LINES;
            if sample.lines.len() < wanted || is_wide {
                return sample.decide(quantity);
            }
            if let Some(layout) = sample.beyond_doubt() {
                return Ok(layout);
            }
        }
        sample.fill(lines, Size::MAX_SIDE);
        sample.decide(quantity)
    }
}

/// The first lines of bare numbers.
struct LineSample {
    lines: Vec<Numbers>,
    /// How far ahead in the input the line after them is.
    next: usize,
    hint: SizeHint,
}

impl LineSample {
    fn fill(&mut self, lines: &mut Lines, wanted: usize) {
        while self.lines.len() < wanted
            && let Some(line) = flat_line(lines, self.next)
        {
            self.lines.push(line.numbers);
            self.next = line.lines;
        }
    }

    /// Of the first line.
    fn width(&self) -> usize {
        self.lines[0].values.len()
    }

    fn numbers(&self) -> usize {
        self.lines.iter().map(|line| line.values.len()).sum()
    }

    /// The layout, if the first line is a row of the size given, or a board of it.
    fn by_given_size(&self) -> Option<Layout> {
        let size = self.hint.given?;
        if self.width() == size.columns() {
            return Some(Layout::Grids);
        }
        let is_board = self.width() == size.cells() && is_sound(&self.lines[0].values);
        is_board.then_some(Layout::Lines(Margins::BOARD))
    }

    /// The layout, if it is the only one that accounts for every number.
    fn beyond_doubt(&self) -> Option<Layout> {
        let [(best, margins), (second, _)] = self.best_two();
        let has_enough = self.lines.len() > 1 || self.hint.given.is_some();
        let rivals = second.explained.max(self.explained_as_grids());
        let is_clear = has_enough && best.explained == self.numbers() && rivals < best.explained;
        is_clear.then_some(Layout::Lines(margins))
    }

    /// The best layout, now that no more lines will be looked at.
    fn decide(&self, quantity: Quantity) -> Result<Layout> {
        let first = &self.lines[0];
        let is_alone = quantity == Quantity::One && self.lines.len() == 1;
        if is_alone && (is_sound(&first.values) || self.hint.size_of(self.width()).is_some()) {
            return Ok(Layout::Lines(Margins::BOARD));
        }
        let [(best, margins), (second, other)] = self.best_two();
        let as_grids = self.explained_as_grids();
        if as_grids > 0 && (as_grids >= best.explained || self.width() < FEWEST_CELLS) {
            return Ok(Layout::Grids);
        }
        if best == second && margins.suit(first, self.hint) && other.suit(first, self.hint) {
            let readings = [margins.to_string(), other.to_string()];
            return Err(Detail::AmbiguousColumns { readings }.into());
        }
        // With no sound reading, the plainest gives the clearest error.
        let is_plausible =
            is_most(best.explained, self.numbers()) || (self.lines.len() > 1 && best.explained > 0);
        Ok(Layout::Lines(if is_plausible {
            margins
        } else {
            Margins::BOARD
        }))
    }

    fn best_two(&self) -> [(Merit, Margins); 2] {
        // Where every line is named in words, that is its id.
        let is_named = self.lines.iter().all(|line| line.name.is_some());
        let options = Margins::ALL
            .into_iter()
            .filter(|margins| !is_named || margins.id);
        let mut ranked: Vec<_> = options
            .map(|margins| (self.merit(margins), margins))
            .collect();
        ranked.sort_by_key(|&(merit, _)| Reverse(merit));
        [ranked[0], ranked[1]]
    }

    fn merit(&self, margins: Margins) -> Merit {
        let mut merit = Merit::default();
        for line in &self.lines {
            let board = &line.values[margins.range(line)];
            let is_settled = self.hint.size_of(board.len()).is_some();
            let has_any_size = || Size::all_with(board.len()).next().is_some();
            if !is_settled && (self.hint.given.is_some() || !has_any_size()) {
                continue;
            }
            let fitting = fitting(board);
            merit.explained += fitting;
            // An id and a length count only beside something like a board.
            if is_most(fitting, board.len()) {
                merit.explained += line.values.len() - board.len();
            }
            merit.settled += usize::from(is_settled);
            merit.with_blank += usize::from(board.contains(&0));
        }
        merit
    }

    /// The numbers accounted for if the lines are rows of grids of the best height.
    fn explained_as_grids(&self) -> usize {
        let may_be_row =
            |line: &Numbers| line.values.len() <= Size::MAX_SIDE && line.name.is_none();
        if self.hint.given.is_some() || !self.lines.iter().all(may_be_row) {
            return 0;
        }
        let explained = |rows: &[Numbers]| {
            let values: Vec<usize> = rows.iter().flat_map(|row| &row.values).copied().collect();
            fitting(&values)
        };
        let with_height = |height: usize| {
            let grids = self.lines.chunks(height).filter(|rows| rows.len() > 1);
            grids.map(explained).sum()
        };
        (2..=self.lines.len()).map(with_height).fold(0, usize::max)
    }
}
