//! Stage 4: the table of layouts, which says what a group of lines means.

use super::{
    columns::Margins,
    fields::{known_value, read_size},
    groups::{AsRow, as_row, grid_rows},
    instance::Record,
    lines::{Ahead, Lines},
    remark::{Remarks, Topic},
    tiles::{Known, MAX_WORDS, MIN_IN_WORD, grid_board, in_characters, is_mark, line_board},
    tokens::{Border, Line, MIN_CELLS, Row, Token, trim_name, written_size},
};
use crate::{
    error::{Detail, Error, Result},
    puzzle::Size,
};
use std::{cmp::Reverse, sync::Arc};

/// The most lines that are looked at to choose their margins.
const MAX_SAMPLE_LINES: usize = 32;

/// A record that has been read from the coming lines, and not taken yet.
pub(super) struct Reading {
    pub record: Record,
    /// The coming lines up to and including its last.
    pub end: usize,
    /// Its margins, if it is a line that does not show them.
    margins: Option<Margins>,
}

impl Reading {
    fn new(mut record: Record, first: &Ahead, last: &Ahead) -> Reading {
        record.is_grid = last.end > first.end;
        Reading {
            record,
            end: last.end,
            margins: None,
        }
    }
}

/// The layout, as the caller and the earlier records give it.
#[derive(Default)]
pub(super) struct Layouts {
    /// The margins that the caller has given.
    pub given: Option<Margins>,
    /// Whether the input should hold one board. Its numbers are then all tiles, if they can be.
    pub expects_one: bool,
    /// The margins and the cells of the last valid line that did not show its margins.
    usual: Option<(Margins, usize)>,
    /// Whether the last valid record had both an id and a length.
    had_both_margins: bool,
    /// Whether a remark has named the layout.
    is_named: bool,
}

/// Reads the group that starts with a line, if it has this layout.
type Layout = fn(&Layouts, &mut Lines, &Ahead, Known) -> Option<Reading>;

/// The first layout that takes a group says what it means, even if that is a faulty board.
const LAYOUTS: [Layout; 5] = [
    Layouts::tile_a_line,
    Layouts::character_grid,
    Layouts::shaped_line,
    Layouts::grid,
    Layouts::flat_line,
];

impl Layouts {
    /// Reads the group that starts with the line `first`. Words and lone numbers give `None`.
    pub fn read(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Option<Reading> {
        let read = |layout: &Layout| layout(self, lines, first, known);
        LAYOUTS.iter().find_map(read)
    }

    /// The size that the line `first` gives: `3x4`, or `3` or `3 4` above such a board.
    pub fn size_line(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Option<Size> {
        let row = first.line.row();
        let is_short = (1..=2).contains(&row.len()) && first.line.tokens().name.is_none();
        let written = is_short.then(|| read_size(row.text()).ok())??;
        let transposed = known.size.filter(|&given| given == written.transposed());
        let size = transposed.unwrap_or(written);
        if row.tokens[0].is_word {
            return Some(size);
        }
        let known = match known.size {
            Some(given) if given == size => known,
            _ => known.loosened().preferring(Some(size)),
        };
        let below = lines.below_words(first.end, false)?;
        let reading = self.read(lines, &below, known)?;
        let own = (row.len() == 2).then(|| self.read(lines, first, known));
        let is_row = own.flatten().is_some_and(|own| own.record.board.is_ok());
        let is_like_row = row.len() == 2 && below.width() == 2;
        let is_stray = |next: Ahead| next.width() == 2 && next.line.row().text() != row.text();
        let is_size = match reading.record.size() {
            // Two numbers above rows of two are a row themselves, if a row would be left over.
            Some(found) if is_like_row => {
                found == size && !(is_row && lines.data_from(reading.end).is_some_and(is_stray))
            }
            None if is_like_row || is_row => false,
            // A grid that is cut short is a fault. Otherwise a lone number may count the boards.
            Some(found) => found.columns() == size.columns() && found.rows() <= size.rows(),
            None => [size.columns(), size.cells()].contains(&below.width()),
        };
        is_size.then_some(size)
    }

    /// Remembers the layout of a reading that is taken. The first that was inferred gets a remark.
    pub fn adopt(&mut self, reading: &Reading, remarks: &mut Remarks) {
        let record = &reading.record;
        let Ok(parsed) = &record.board else { return };
        let size = parsed.board.size();
        self.usual = reading.margins.zip(Some(size.cells())).or(self.usual);
        let margins = Margins::new(record.id.is_some(), record.expected.is_some());
        self.had_both_margins = margins == Margins::BOTH;
        let has_inferred_margins = margins != Margins::BOARD && self.given.is_none();
        // The answer for one board shows its shape.
        let (topic, layout) = match self.expects_one {
            _ if self.is_named => return,
            false if record.is_grid => (Topic::Grids, "grid as a board".into()),
            false if parsed.is_size_assumed => (Topic::Lines, format!("line as {margins}")),
            _ if has_inferred_margins => (Topic::Lines, format!("line as {margins}")),
            _ => return,
        };
        self.is_named = true;
        let text = format!("reading each {layout} (the first is a {size})");
        remarks.add(topic, text);
    }

    /// Says that the first record's size is assumed, unless the remark on its layout has.
    pub fn remark_on_square(&self, first: &Record, remarks: &mut Remarks) {
        let is_assumed = !self.is_named && first.board.iter().any(|it| it.is_size_assumed);
        let has_other_shapes = |size: &Size| Size::all_with(size.cells()).count() > 1;
        if let Some(size) = first
            .size()
            .filter(|size| is_assumed && has_other_shapes(size))
        {
            let text = "taking tiles that show no shape as a square";
            remarks.add(Topic::Square, format!("{text} (the first is a {size})"));
        }
    }

    /// A line that shows its rows or its size, or that has a character a tile.
    fn shaped_line(&self, _: &mut Lines, first: &Ahead, known: Known) -> Option<Reading> {
        let line = &first.line;
        let rows = line.row().split_rows().len();
        let shows_shape = rows > 1 || line.tokens().tag.is_some();
        let is_short = |it: &Token| it.end - it.start < MIN_IN_WORD;
        let is_plain = |it: &Token| is_short(it) && it.border == Border::Space;
        let is_plain_row = || first.width() > 2 && line.row().tokens.iter().all(is_plain);
        (shows_shape || (first.width() <= MAX_WORDS && !is_plain_row())).then_some(())?;
        let fills_rows = |margins: &Margins| margins.board_range(line).len().is_multiple_of(rows);
        // Beside two rows, an id and a length may be two more tiles, or may hide a fault.
        let is_id_apart = matches!(line.row().tokens, [_, a, b, ..] if a.border > b.border);
        let prefers_both = self.had_both_margins || is_id_apart;
        let is_possible = |margins: &Margins| match self.given {
            Some(given) => *margins == given,
            None if rows == 2 && *margins == Margins::BOTH => {
                let tiles = line.row().part(margins.board_range(line));
                (prefers_both || !self.expects_one) && has_blank(tiles)
            }
            None => fills_rows(margins) || first.width() <= MAX_WORDS,
        };
        let preferred = (rows == 2 && prefers_both).then_some(Margins::BOTH);
        let options = preferred.into_iter().chain(Margins::ALL);
        let mut options = options.filter(is_possible);
        let read = |margins| read_line(line, margins, known.loosened());
        let mut records = options.clone().map(read);
        let has_more_cells = |size: Size| shows_shape || size.cells() > first.width();
        let mut record = match records.find(|record| record.size().is_some_and(has_more_cells)) {
            Some(record) => record,
            None if !shows_shape || line.is_words() => return None,
            None => read_line(line, options.next().unwrap_or(Margins::BOARD), known),
        };
        record.check(known.stating(record.size()));
        Some(Reading::new(record, first, first))
    }

    /// A tile on each line, for a board whose size is known.
    fn tile_a_line(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Option<Reading> {
        let cells = known.size.or(known.likely_size)?.cells();
        let mut text = String::new();
        let mut last = first.clone();
        for cell in 1..=cells {
            let row = last.line.row();
            row.numbers().find(|&it| it <= cells && row.len() == 1)?;
            text.extend([row.text(), " "]);
            if cell < cells {
                last = lines.data_from(last.end)?;
            }
        }
        let record = Record::of(line_board(Line::new(0, text).row(), known));
        Some(Reading::new(record, first, &last))
    }

    /// A row on each line, with a character a tile.
    fn character_grid(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Option<Reading> {
        let as_row: AsRow = |line| in_characters(line).map(Arc::new);
        let (reading, rows) = self.rows(lines, first, known, as_row)?;
        rows.iter().find(|it| !it.line.row().text().contains(' '))?;
        let width = rows[0].width();
        let has_digits = rows[0].line.row().numbers().count() + 1 >= width;
        let is_like_grid = width >= MIN_IN_WORD && width == rows[1].width() && has_digits;
        (reading.record.board.is_ok() || is_like_grid).then_some(reading)
    }

    /// A row on each line.
    fn grid(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Option<Reading> {
        let (mut reading, _) = self.rows(lines, first, known, as_row)?;
        reading.record.id = name_as_id(&first.line);
        (first.width() > 1 || reading.record.board.is_ok()).then_some(reading)
    }

    fn rows(
        &self,
        lines: &mut Lines,
        first: &Ahead,
        known: Known,
        as_row: AsRow,
    ) -> Option<(Reading, Vec<Ahead>)> {
        // A line that is too wide for a row is answered without waiting for the next.
        let is_narrow = |width: usize| match (known.size, self.usual) {
            (Some(size), _) => width <= size.columns() + 1,
            _ if known.may_repeat && known.likely_size.is_some_and(|it| width >= it.cells()) => {
                false
            }
            (None, Some((_, cells))) => width <= MIN_CELLS || 2 * width <= cells,
            (None, None) => true,
        };
        (self.given.is_none() && is_narrow(first.width())).then_some(())?;
        as_row(&first.line).filter(|line| is_narrow(line.row().len()))?;
        let rows = grid_rows(lines, first, known, as_row);
        let last = rows.last().filter(|_| rows.len() > 1)?;
        let lines: Vec<&Line> = rows.iter().map(|row| &*row.line).collect();
        let record = Record::of(grid_board(&lines, known));
        Some((Reading::new(record, first, last), rows))
    }

    /// A line of tiles, perhaps between an id and a length.
    fn flat_line(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Option<Reading> {
        let line = &first.line;
        if line.is_words() || (first.width() <= 1 && !line.row().has_tiles()) {
            return None;
        }
        let settled = self.given.or(self.usual.map(|(margins, _)| margins));
        let chosen = settled.map_or_else(|| self.choose_margins(lines, first, known), Ok);
        let margins = chosen.clone().unwrap_or(Margins::BOARD);
        let mut record = read_line(line, margins, known);
        if record.board.is_err() && self.given.is_none() && has_blank(line.row()) {
            // A line may have a length where the others have none, or the other way round.
            let other = read_line(line, Margins::new(margins.id, !margins.length), known);
            let has_others = settled.is_some() || margins.id;
            if has_others && other.board.is_ok() {
                record = other;
            }
        }
        record.board = chosen.and(record.board);
        let mut reading = Reading::new(record, first, first);
        reading.margins = Some(margins);
        Some(reading)
    }

    /// The margins that make valid boards of most of the coming lines. It looks no further ahead
    /// than it must, so that a program that feeds boards down a pipe gets its answers.
    fn choose_margins(&self, lines: &mut Lines, first: &Ahead, known: Known) -> Result<Margins> {
        let mut ranked = Margins::ALL.map(|margins| (Score::default(), margins));
        let mut sample = first.clone();
        for count in 1..=MAX_SAMPLE_LINES {
            for (score, margins) in &mut ranked {
                score.add(&sample.line, *margins, known);
            }
            let (whole, _) = ranked[0];
            if count == 1 && self.expects_one && whole.permutations + whole.sized > 0 {
                return Ok(Margins::BOARD);
            }
            ranked.sort_by_key(|&(score, margins)| (Reverse(score), margins));
            let is_clear = ranked[0].0.permutations > ranked[1].0.permutations;
            let is_enough = is_clear && (count > 1 || known.size.is_some());
            let next = (!is_enough).then(|| lines.data_from(sample.end)).flatten();
            match next.filter(|next| next.width().abs_diff(first.width()) <= 2) {
                Some(next) => sample = next,
                None => break,
            }
        }
        let [(best, margins), (second, other), ..] = ranked;
        let suits = |margins| read_line(&first.line, margins, known).board.is_ok();
        if best == second && best.boards > 0 && suits(margins) && suits(other) {
            let readings = [margins.to_string(), other.to_string()];
            return Err(Detail::AmbiguousColumns { readings }.into());
        }
        Ok(margins)
    }
}

/// Counts the lines that some margins explain. Scores compare by their fields in turn.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// The lines that have each tile of some board once.
    permutations: usize,
    /// The lines whose board is valid, and of a settled size.
    boards: usize,
    /// The valid boards that have the same border between all their tiles.
    even_borders: usize,
    /// The valid boards whose blank is written as one, and not as the highest number.
    blanks: usize,
    /// The lines that have the number of cells for a settled size, valid or not.
    sized: usize,
}

impl Score {
    fn add(&mut self, line: &Line, margins: Margins, known: Known) {
        let record = read_line(line, margins, known);
        // A name is an id under any margins, so only those with an id get the credit.
        if record.id.is_some() != margins.id {
            return;
        }
        let tiles = line.row().part(margins.board_range(line));
        let lacks_size = |error: Error| matches!(error.detail(), Detail::AmbiguousSize { .. });
        let is_valid = record.board.is_ok();
        let mut neighbours = tiles.tokens.windows(2).skip(1);
        let is_even = neighbours.all(|two| two[0].border == two[1].border);
        self.permutations += usize::from(record.board.err().is_none_or(lacks_size));
        self.boards += usize::from(is_valid);
        self.even_borders += usize::from(is_valid && is_even);
        self.blanks += usize::from(is_valid && has_blank(tiles));
        self.sized += usize::from(known.size_of(tiles.len()).is_some());
    }
}

fn has_blank(row: Row) -> bool {
    row.numbers().any(|number| number == 0) || row.texts().any(is_mark)
}

/// A line's name, unless that is only a label such as `Start`.
fn name_as_id(line: &Line) -> Option<String> {
    let is_id = |name: &String| line.label().is_none_or(|label| label.is_id(name));
    line.tokens().name.clone().filter(is_id)
}

/// The record on a line, within some margins.
pub(super) fn read_line(line: &Line, margins: Margins, known: Known) -> Record {
    let row = line.row();
    let range = margins.board_range(line);
    let before = row.part(0..range.start);
    let id = match (before.tokens, row.tokens.get(range.start)) {
        ([], _) => name_as_id(line),
        ([only], _) if line.tokens().name.is_none() && !only.is_word => Some(before.text().into()),
        (_, first) => Some(trim_name(&line.text[..first.map_or(0, |it| it.start)]).into()),
    };
    let named_size = id.as_deref().and_then(written_size);
    let stated = named_size.filter(|size| size.cells() == range.len());
    let length = known_value(row.part(range.end..row.len()).text(), known.cost);
    let known = known.stating(line.tokens().tag.or(stated));
    let mut record = Record::of(known.and_then(|known| line_board(row.part(range), known)));
    record.id = id;
    record.expected = record.check(length).flatten();
    record
}
