//! The records of a whole input: its opening says how they are set out, and how many there are.

use super::{
    columns::{Column, Columns},
    csv_header::{CsvHeader, Heading},
    instance::Instance,
    lines::Lines,
    margins::Margins,
    move_style::MoveStyle,
    opening,
    options::ReadOptions,
    pairing,
    record::{Quantity, Record},
    remark::Remark,
    scanner::Scanner,
    spread,
};
use crate::{
    error::{Error, Location, Result},
    puzzle::Metric,
    units::counted,
};

/// How the records of an input are set out.
enum Form {
    /// Each shows its own form.
    Free,
    /// Likewise, and every second one is the goal of the one before.
    Pairs,
    /// The rows of a table.
    Table(CsvHeader),
    /// A line each, in the caller's columns.
    Spread(Columns),
}

/// The number of boards that an input says it has.
#[derive(Clone, Copy)]
struct Announcement {
    line: usize,
    boards: u64,
}

pub(super) struct Records<'a> {
    pub scanner: Scanner<'a>,
    /// The lines before the first record.
    pub opening_lines: usize,
    options: ReadOptions,

    /// `None` until the opening has been read.
    form: Option<Form>,
    announcement: Option<Announcement>,
    /// The records handed out.
    count: u64,
}

impl<'a> Records<'a> {
    pub fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Records {
            scanner: Scanner::new(lines, &options),
            opening_lines: 0,
            options,

            form: None,
            announcement: None,
            count: 0,
        }
    }

    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    pub fn expect_one(&mut self) {
        self.scanner.bare.quantity = Quantity::One;
    }

    /// Whether nothing so far has given a goal, or has said that more than one board is to come.
    pub fn leaves_goal_open(&self) -> bool {
        self.scanner.goals.is_default() && self.announcement.is_none()
    }

    /// The next record. An error is the whole input's.
    pub fn next(&mut self) -> Result<Option<Record>> {
        let record = self.next_whole();
        // A fault in reading takes the blame for a record that it may have cut short.
        let is_sound = matches!(&record, Ok(Some(record)) if record.board.is_ok());
        if !is_sound && let Some(fault) = self.scanner.lines.take_fault() {
            return Err(fault);
        }
        let Some(record) = record? else {
            return self.check_count().map(|()| None);
        };
        if self.count == 0 {
            self.scanner.naming.check_choices()?;
        }
        self.count += 1;
        self.scanner.is_at_first = false;
        Ok(Some(record))
    }

    /// The latest record, with its goal settled.
    pub fn instance(&mut self, record: Record) -> Instance {
        let boards = record.board.and_then(|board| {
            let goal = self.scanner.goals.settle(record.goal, board.size())?;
            Ok((board, goal))
        });
        let metric = record.fields.metric().or(self.scanner.goals.metric);
        let is_multi_tile = metric == Some(Metric::MultiTile);
        Instance {
            id: record.id.unwrap_or_else(|| self.count.to_string()),
            line: record.line,
            boards,
            expected: record.expected.filter(|_| !is_multi_tile),
            expected_multi_tile: record.expected.filter(|_| is_multi_tile),
            metric,
            fields: record.fields,
        }
    }

    fn check_count(&self) -> Result<()> {
        let Some(Announcement { line, boards }) = self.announcement else {
            return Ok(());
        };
        if boards == self.count {
            return Ok(());
        }
        let found = counted(self.count, "record");
        let fault =
            format!("{boards} is neither the boards' size nor their number, for there are {found}");
        Err(Error::input(fault).at(Location::Line(line)))
    }

    /// Takes all that comes before the first record.
    fn take_opening(&mut self) -> Form {
        self.scanner.lines.skip(self.options.skip);
        self.scanner.skip_to_data();
        let spread = self
            .options
            .columns
            .filter(|&columns| Margins::of(columns).is_none());
        if spread.is_none()
            && let Some(header) = self.take_heading()
        {
            return Form::Table(header);
        }
        // Lines of moves would pass for words.
        let has_boards = spread.is_none_or(|columns| columns.has(Column::Board));
        if has_boards {
            let title_lines = opening::title_lines(&mut self.scanner.lines);
            self.scanner.ignore_lines(title_lines);
        }
        // So would the number of one tile for a count.
        if has_boards || self.scanner.move_style != MoveStyle::Numbers {
            self.take_count();
        }
        self.opening_lines = self.scanner.skip_to_data().map_or(0, |line| line - 1);

        let first = self.scanner.lines.text(0).unwrap_or("");
        match spread {
            Some(columns) if columns.is_pair() && !spread::holds_pair(first, columns) => {
                Form::Pairs
            }
            Some(columns) => Form::Spread(columns),
            None => Form::Free,
        }
    }

    /// Takes a row of names and any title above it. Gives the header, if it heads a table.
    fn take_heading(&mut self) -> Option<CsvHeader> {
        let (title_lines, heading) = Heading::find(&mut self.scanner.lines, &self.options.fields)?;
        self.scanner.ignore_lines(title_lines);
        match heading {
            Heading::Delimited(header) => {
                self.scanner.lines.skip(1);
                self.scanner.naming.adopt(&header.names);
                return Some(header);
            }
            Heading::Spaced(margins) => {
                self.scanner.lines.skip(1);
                self.scanner.bare.follow_header(margins);
            }
            Heading::Label => {}
        }
        None
    }

    fn take_count(&mut self) {
        let hint = self.scanner.hint();
        if let Some(line) = self.scanner.skip_to_data()
            && let Some(boards) = self.scanner.bare.count_line(&mut self.scanner.lines, hint)
        {
            self.scanner.lines.skip(1);
            self.announcement = Some(Announcement { line, boards });
            self.scanner.remarks.add(Remark::Count { line, boards });
        }
    }

    fn remark_on_possible_header(&mut self) {
        let is_settled = self.options.columns.is_some() || self.options.skip > 0;
        if let Some(first) = self.scanner.lines.peek(0)
            && !is_settled
            && self.scanner.bare.quantity == Quantity::Many
            && opening::numbers_columns(&first.text)
        {
            let line = first.number;
            self.scanner.remarks.add(Remark::PossibleHeader { line });
        }
    }

    /// The next record, with any goal that follows it.
    fn next_whole(&mut self) -> Result<Option<Record>> {
        if self.form.is_none() {
            self.form = Some(self.take_opening());
            self.remark_on_possible_header();
        }
        match &self.form {
            Some(Form::Table(header)) => Ok(next_row(&mut self.scanner, header)),
            Some(Form::Spread(columns)) => Ok(next_spread(&mut self.scanner, *columns)),
            Some(Form::Pairs) => pairing::next_pair(&mut self.scanner),
            _ => pairing::next_labelled(&mut self.scanner),
        }
    }
}

fn next_row(scanner: &mut Scanner, header: &CsvHeader) -> Option<Record> {
    loop {
        let line = scanner.skip_until(|text| header.is_data(text))?;
        if let Some(cells) = header.take_row(&mut scanner.lines) {
            let fields = cells.map(|cells| scanner.naming.apply(&cells, &mut scanner.remarks));
            return Some(scanner.named(fields, scanner.hint()).on(line));
        }
    }
}

fn next_spread(scanner: &mut Scanner, columns: Columns) -> Option<Record> {
    scanner.skip_to_data()?;
    let line = scanner.lines.next()?;
    let hint = scanner.hint();
    let fields = spread::fields(&line.text, columns, hint, scanner.move_style);
    Some(scanner.named(fields, hint).on(line.number))
}
