//! Records of bare numbers: a board on a line, a grid, or a board after a size line.

use super::{
    columns::Columns,
    grid::{self, GOAL_HEADING, START_HEADING},
    layout::Layout,
    lines::Lines,
    numbers::Numbers,
    record::{Quantity, Record},
    size_hint::SizeHint,
    tokens::{self, FEWEST_CELLS},
};
use crate::{
    error::{Detail, Location, Result},
    puzzle::{Board, Size},
};

/// Whether a line can be passed over, in a file with no header.
pub(super) fn holds_no_data(text: &str) -> bool {
    let opens_list = text.trim_start().starts_with(['[', '{', '(']);
    // The command's own prompts come before its output.
    let is_prompt = text.starts_with("Enter ");
    is_code_fence(text) || is_prompt || (!opens_list && tokens::is_empty(tokens::content(text)))
}

/// Text that is pasted from Markdown has these around it.
pub(super) fn is_code_fence(text: &str) -> bool {
    text.starts_with("```")
}

/// Remembers how the records so far were laid out.
pub(super) struct BareReader {
    pub quantity: Quantity,
    /// What the caller says that each line holds.
    given_columns: Option<Columns>,
    layout: Option<Layout>,
    /// Of the last grid, and of the last line that showed its rows.
    usual_size: Option<Size>,
    usual_columns: Option<Columns>,
    /// Whether the last board had a size line. Princeton's files have notes after those.
    expects_note: bool,
}

impl BareReader {
    pub fn new(quantity: Quantity, given_columns: Option<Columns>) -> BareReader {
        BareReader {
            quantity,
            given_columns,
            layout: given_columns.map(Layout::Lines),
            usual_size: None,
            usual_columns: None,
            expects_note: false,
        }
    }

    /// Goes by the columns that a header names, unless the caller has given some.
    pub fn follow_header(&mut self, columns: Columns) {
        if columns != Columns::BOARD {
            self.layout.get_or_insert(Layout::Lines(columns));
        }
    }

    /// Takes a record from the next line on, or `None` for a note. An error is the whole input's.
    pub fn take(&mut self, lines: &mut Lines, hint: SizeHint) -> Result<Option<Record>> {
        if let Some(size) = grid::size_line(lines) {
            lines.skip(1);
            self.expects_note = true;
            return Ok(Some(take_after_size_line(lines, size, hint)));
        }
        let numbers = Numbers::read(lines.text(0).unwrap_or(""), hint.given);
        if self.expects_note && numbers.as_ref().map_or(true, is_note) {
            lines.skip(1);
            return Ok(None);
        }
        self.expects_note = false;
        let record = match numbers {
            Ok(numbers) if numbers.is_flat() => {
                return self.take_flat(numbers, lines, hint).map(Some);
            }
            Ok(numbers) => self.read_shaped(&numbers, hint),
            Err(error) => Record::of(Err(error)),
        };
        lines.skip(1);
        Ok(Some(record))
    }

    /// A line that shows its rows, its size or its board's extent.
    fn read_shaped(&mut self, numbers: &Numbers, hint: SizeHint) -> Record {
        // With one break, an id or a length would be a guess that hides the board's own fault.
        let is_lone_fault = || {
            self.quantity == Quantity::One
                && numbers.breaks.len() <= 1
                && !Columns::BOARD.suit(numbers, hint)
        };
        let columns = match self.given_columns {
            Some(given) => given,
            None if is_lone_fault() => Columns::BOARD,
            None => Columns::of_rows(numbers, hint, self.usual_columns),
        };
        self.usual_columns = Some(columns);
        columns.read(numbers, hint)
    }

    /// A record that starts with the next line, which has been read as `numbers`.
    fn take_flat(&mut self, numbers: Numbers, lines: &mut Lines, hint: SizeHint) -> Result<Record> {
        let line = lines.peek(0).map_or(0, |line| line.number);
        let layout = match self.layout {
            Some(layout) => layout,
            None => Layout::choose(numbers.clone(), lines, hint, self.quantity)
                .map_err(|error| error.at(Location::Line(line)))?,
        };
        let record = match layout {
            Layout::Grids => Record::of(self.take_grid(&numbers, lines, hint)),
            Layout::Lines(columns) => {
                lines.skip(1);
                if self.given_columns.is_some() || self.quantity == Quantity::One {
                    columns.read(&numbers, hint)
                } else {
                    columns.read_leniently(&numbers, hint)
                }
            }
        };
        // A layout stands once it has read a board.
        if record.board.is_ok() {
            self.layout = Some(layout);
        }
        Ok(record)
    }

    fn take_grid(&mut self, first: &Numbers, lines: &mut Lines, hint: SizeHint) -> Result<Board> {
        let board = match hint.given {
            Some(size) if first.name.is_none() => grid::take_sized(lines, size)?,
            _ => grid::take_unsized(lines, self.usual_size)?,
        };
        self.usual_size = Some(board.size());
        Ok(board)
    }
}

/// Whether a line is words with a few numbers among them.
fn is_note(line: &Numbers) -> bool {
    let is_board = line.values.len() >= FEWEST_CELLS && tokens::is_sound(&line.values);
    line.name.is_some() && !is_board
}

fn take_after_size_line(lines: &mut Lines, size: Result<Size>, hint: SizeHint) -> Record {
    let mut record = match (size, grid::heading(lines, 0, START_HEADING)) {
        (Err(error), _) => Record::of(Err(error)),
        (Ok(size), None) => Record::of(grid::take_sized(lines, size)),
        (Ok(size), Some(heading)) => {
            lines.skip(heading);
            take_position_lists(lines, size, hint.given)
        }
    };
    record.board = record
        .board
        .and_then(|board| hint.check(board.size()).map(|()| board));
    record
}

/// The start and perhaps the goal of one of Burns's files, which do not say which side is which.
fn take_position_lists(lines: &mut Lines, stated: Size, given: Option<Size>) -> Record {
    let turned = stated.transposed();
    let size = if given == Some(turned) {
        turned
    } else {
        stated
    };
    let mut record = Record::of(grid::take_positions(lines, size));
    if let Some(heading) = grid::heading(lines, 0, GOAL_HEADING) {
        lines.skip(heading);
        match grid::take_positions(lines, size) {
            Ok(goal) => record.goal = Some(goal.to_string()),
            Err(error) => return Record::of(Err(error.at(Location::Goal))),
        }
    }
    if given.is_none() && stated != turned {
        let sizes = [stated.to_string(), turned.to_string()];
        record.board = Err(Detail::AmbiguousSides { sizes }.into());
    }
    record
}
