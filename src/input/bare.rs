//! Records of bare numbers: a board on a line, a grid, or a board after a size line.

use super::{
    characters, gaps,
    grid::{self, GOAL_HEADING, START_HEADING},
    layout::Layout,
    lines::Lines,
    margins::Margins,
    numbers::Numbers,
    opening,
    record::{Quantity, Record},
    remark::{Remark, Remarks},
    size_hint::SizeHint,
    tokens::{self, FEWEST_CELLS},
};
use crate::{
    error::{Detail, Location, Result},
    puzzle::{Board, Size},
};

/// Remembers how the records so far were laid out.
pub(super) struct BareReader {
    pub quantity: Quantity,
    /// What the caller says that each line holds.
    given_margins: Option<Margins>,
    layout: Option<Layout>,
    /// Of the last grid, and of the last line that showed its rows.
    usual_size: Option<Size>,
    usual_margins: Option<Margins>,
    /// Whether the last board had a size line. Princeton's files have notes after those.
    expects_note: bool,
    /// What the last size line gave.
    stated_size: Option<Size>,
    is_layout_named: bool,
}

impl BareReader {
    pub fn new(quantity: Quantity, given_margins: Option<Margins>) -> BareReader {
        BareReader {
            quantity,
            given_margins,
            layout: given_margins.map(Layout::Lines),
            usual_size: None,
            usual_margins: None,
            expects_note: false,
            stated_size: None,
            is_layout_named: false,
        }
    }

    /// Goes by the margins that a header names, unless the caller has given some.
    pub fn follow_header(&mut self, margins: Margins) {
        if margins != Margins::BOARD {
            self.layout.get_or_insert(Layout::Lines(margins));
        }
    }

    /// The number of boards, if the next line is one number that can be nothing else.
    pub fn count_line(&self, lines: &mut Lines, hint: SizeHint) -> Option<u64> {
        let number = opening::lone_number(lines)?;
        let is_other = grid::size_line(lines, hint).is_some()
            || characters::board_in_lines(lines, hint).is_some();
        (!is_other).then_some(number)
    }

    /// Takes a record from the next line on, or `None` for a note. An error is the whole input's.
    pub fn take(
        &mut self,
        lines: &mut Lines,
        hint: SizeHint,
        remarks: &mut Remarks,
    ) -> Result<Option<Record>> {
        let hint = SizeHint {
            likely: self.stated_size.or(hint.likely),
            ..hint
        };
        let numbers = Numbers::read(lines.text(0).unwrap_or(""), hint.given);
        let shows_rows = numbers
            .as_ref()
            .is_ok_and(|numbers| !numbers.breaks.is_empty());
        if !shows_rows && let Some(record) = self.take_unspaced(lines, hint, remarks) {
            return Ok(Some(record));
        }
        if let Some(size) = grid::size_line(lines, hint) {
            lines.skip(1);
            self.expects_note = true;
            let record = take_after_size_line(lines, size, hint, remarks);
            self.stated_size = record.size();
            return Ok(Some(record));
        }

        if self.expects_note && numbers.as_ref().map_or(true, is_note) {
            if let Some(note) = lines.next() {
                remarks.add(Remark::ignored_text(note.number, &note.text));
            }
            return Ok(None);
        }
        self.expects_note = false;
        let record = match numbers {
            Ok(numbers) if numbers.is_flat() => {
                return self.take_flat(numbers, lines, hint, remarks).map(Some);
            }
            Ok(numbers) => {
                let record = self.read_shaped(&numbers, hint);
                if self.rests_on_inference(&record, &numbers, hint) {
                    self.name_lines(&record, remarks);
                }
                record
            }
            Err(error) => Record::of(Err(error)),
        };
        lines.skip(1);

        Ok(Some(record))
    }

    /// Takes a board in which not every tile is a word of its own, if one comes next.
    fn take_unspaced(
        &mut self,
        lines: &mut Lines,
        hint: SizeHint,
        remarks: &mut Remarks,
    ) -> Option<Record> {
        let may_be_line = matches!(self.layout, None | Some(Layout::Lines(Margins::BOARD)));
        if may_be_line && let Some(board) = characters::board_in_words(lines.text(0)?, hint) {
            lines.skip(1);
            let record = Record::of(Ok(board));
            self.name_lines(&record, remarks);
            return Some(record);
        }
        if let Some(Layout::Lines(_)) = self.layout {
            return None;
        }
        let board = match characters::board_in_lines(lines, hint) {
            Some((board, rows)) => {
                lines.skip(rows);
                board
            }
            None => gaps::take(lines, hint).inspect(|_| remarks.add(Remark::Gap))?,
        };
        self.name_grids(board.size(), remarks);
        Some(Record::of(Ok(board)))
    }

    /// Whether a line was read as `record` without being told its columns, or its size.
    fn rests_on_inference(&self, record: &Record, line: &Numbers, hint: SizeHint) -> bool {
        let shows_size = !line.breaks.is_empty() || line.size.is_some();
        let knows_size = shows_size || [hint.given, hint.likely].contains(&record.size());
        let knows_columns = record.is_bare() || self.given_margins.is_some();
        !knows_size || !knows_columns
    }

    /// Says what the lines hold, going by one that was read as `record`.
    fn name_lines(&mut self, record: &Record, remarks: &mut Remarks) {
        let margins = Margins {
            id: record.id.is_some(),
            length: record.expected.is_some(),
        };
        // The answer for one bare board shows how it was read.
        let is_news = self.quantity == Quantity::Many || margins != Margins::BOARD;
        if let Some(size) = record.size().filter(|_| is_news && !self.is_layout_named) {
            let columns = margins.to_string();
            self.name_layout(Remark::Lines { columns, size }, remarks);
        }
    }

    fn name_layout(&mut self, layout: Remark, remarks: &mut Remarks) {
        if !std::mem::replace(&mut self.is_layout_named, true) {
            remarks.add(layout);
        }
    }

    fn name_grids(&mut self, size: Size, remarks: &mut Remarks) {
        if self.quantity == Quantity::Many {
            self.name_layout(Remark::Grids { size }, remarks);
        }
    }

    /// A line that shows its rows, its size or its board's extent.
    fn read_shaped(&mut self, numbers: &Numbers, hint: SizeHint) -> Record {
        // With one break, an id or a length would be a guess that hides the board's own fault.
        let is_lone_fault = || {
            self.quantity == Quantity::One
                && numbers.breaks.len() <= 1
                && !Margins::BOARD.suit(numbers, hint)
        };
        let margins = match self.given_margins {
            Some(given) => given,
            None if is_lone_fault() => Margins::BOARD,
            None => Margins::of_rows(numbers, hint, self.usual_margins),
        };
        self.usual_margins = Some(margins);
        margins.read(numbers, hint)
    }

    /// A record that starts with the next line, which has been read as `numbers`.
    fn take_flat(
        &mut self,
        numbers: Numbers,
        lines: &mut Lines,
        hint: SizeHint,
        remarks: &mut Remarks,
    ) -> Result<Record> {
        let line = lines.peek(0).map_or(0, |line| line.number);
        let layout = match self.layout {
            Some(layout) => layout,
            None => Layout::choose(numbers.clone(), lines, hint, self.quantity)
                .map_err(|error| error.at(Location::Line(line)))?,
        };
        let record = match layout {
            Layout::Grids => Record::of(self.take_grid(lines, hint)),
            Layout::Lines(margins) => {
                lines.skip(1);
                if self.given_margins.is_some() || self.quantity == Quantity::One {
                    margins.read(&numbers, hint)
                } else {
                    margins.read_leniently(&numbers, hint)
                }
            }
        };
        // A layout stands once it has read a board.
        let Some(size) = record.size() else {
            return Ok(record);
        };
        self.layout = Some(layout);

        match layout {
            Layout::Grids => self.name_grids(size, remarks),
            Layout::Lines(_) if self.rests_on_inference(&record, &numbers, hint) => {
                self.name_lines(&record, remarks)
            }
            Layout::Lines(_) => {}
        }
        Ok(record)
    }

    fn take_grid(&mut self, lines: &mut Lines, hint: SizeHint) -> Result<Board> {
        let board = match hint.given {
            Some(size) if grid::starts_here(lines) => grid::take_sized(lines, size)?,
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

fn take_after_size_line(
    lines: &mut Lines,
    size: Result<Size>,
    hint: SizeHint,
    remarks: &mut Remarks,
) -> Record {
    let mut record = match (size, grid::heading(lines, 0, START_HEADING)) {
        (Err(error), _) => Record::of(Err(error)),
        (Ok(size), None) => {
            let gapped =
                gaps::take(lines, SizeHint::exactly(size)).inspect(|_| remarks.add(Remark::Gap));
            Record::of(gapped.map_or_else(|| grid::take_sized(lines, size), Ok))
        }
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
