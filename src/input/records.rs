//! Goes through the lines of an input, and takes each record in the form that it has.

use super::{
    bare::BareReader,
    brackets::{self, Bracketed, Items},
    columns::{Column, Columns},
    csv_header::{CsvHeader, Heading},
    fields::{self, Fields},
    goals::Goals,
    instance::Instance,
    labels::{Label, Role},
    lines::{Line, Lines},
    margins::Margins,
    named,
    naming::Naming,
    opening,
    options::ReadOptions,
    record::{Quantity, Record},
    remark::{Remark, Remarks},
    size_hint::SizeHint,
    spread, tokens,
};
use crate::{
    error::{Error, Location, Result},
    puzzle::Size,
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
    pub lines: Lines<'a>,
    pub remarks: Remarks,
    pub naming: Naming,
    /// The lines before the first record.
    pub opening_lines: usize,
    options: ReadOptions,
    goals: Goals,
    bare: BareReader,
    /// `None` until the opening has been read.
    form: Option<Form>,
    announcement: Option<Announcement>,
    /// Whether a labelled goal came before any board, so that each is for the boards after it.
    goals_lead: bool,
    /// The rest of a list of records, and the line that it starts on.
    list: Option<(Items, usize)>,
    /// The records handed out.
    count: u64,
}

impl<'a> Records<'a> {
    pub fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Records {
            lines,
            remarks: Remarks::default(),
            naming: Naming::new(options.fields.clone()),
            opening_lines: 0,
            goals: Goals::new(options.goal.clone(), options.size),
            bare: BareReader::new(Quantity::Many, options.columns.and_then(Margins::of)),
            options,
            form: None,
            announcement: None,
            goals_lead: false,
            list: None,
            count: 0,
        }
    }

    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    pub fn expect_one(&mut self) {
        self.bare.quantity = Quantity::One;
    }

    /// Whether nothing so far has given a goal, or has said that more than one board is to come.
    pub fn leaves_goal_open(&self) -> bool {
        self.goals.is_default() && self.announcement.is_none()
    }

    /// The next record. An error is the whole input's.
    pub fn next(&mut self) -> Result<Option<Record>> {
        let record = self.next_whole();
        // A fault in reading takes the blame for a record that it may have cut short.
        let is_sound = matches!(&record, Ok(Some(record)) if record.board.is_ok());
        if !is_sound && let Some(fault) = self.lines.take_fault() {
            return Err(fault);
        }
        let Some(record) = record? else {
            return self.check_count().map(|()| None);
        };
        if self.count == 0 {
            self.naming.check_choices()?;
        }
        self.count += 1;
        Ok(Some(record))
    }

    /// The latest record, with its goal settled.
    pub fn instance(&mut self, record: Record) -> Instance {
        let boards = record.board.and_then(|board| {
            let goal = self.goals.settle(record.goal, board.size())?;
            Ok((board, goal))
        });
        Instance {
            id: record.id.unwrap_or_else(|| self.count.to_string()),
            line: record.line,
            boards,
            expected: record.expected,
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

    fn hint(&self) -> SizeHint {
        SizeHint {
            given: self.options.size,
            likely: self.goals.size,
        }
    }

    /// Passes over what is no part of a record, and gives the number of the line after it.
    fn skip_to_data(&mut self) -> Option<usize> {
        loop {
            let line = self.lines.peek(0)?;
            let is_data = match &self.form {
                Some(Form::Table(header)) => header.is_data(&line.text),
                _ => !tokens::holds_no_data(&line.text),
            };
            if is_data {
                return Some(line.number);
            }
            self.goals.note_comment(&line.text);
            self.lines.skip(1);
        }
    }

    /// Takes all that comes before the first record.
    fn take_opening(&mut self) -> Form {
        self.lines.skip(self.options.skip);
        self.skip_to_data();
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
        if spread.is_none_or(|columns| columns.has(Column::Board)) {
            let title_lines = opening::title_lines(&mut self.lines);
            self.ignore_lines(title_lines);
        }
        self.take_count();
        self.opening_lines = self.skip_to_data().map_or(0, |line| line - 1);

        let first = self.lines.text(0).unwrap_or("");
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
        let (title_lines, heading) = Heading::find(&mut self.lines, &self.options.fields)?;
        self.ignore_lines(title_lines);
        match heading {
            Heading::Delimited(header) => {
                self.lines.skip(1);
                self.naming.adopt(&header.names);
                return Some(header);
            }
            Heading::Spaced(margins) => {
                self.lines.skip(1);
                self.bare.follow_header(margins);
            }
            Heading::Label => {}
        }
        None
    }

    fn ignore_lines(&mut self, count: usize) {
        for line in (0..count).filter_map(|_| self.lines.next()) {
            self.goals.note_comment(&line.text);
            if !tokens::holds_no_data(&line.text) {
                self.remarks
                    .add(Remark::ignored_text(line.number, &line.text));
            }
        }
    }

    fn take_count(&mut self) {
        let hint = self.hint();
        if let Some(line) = self.skip_to_data()
            && let Some(boards) = self.bare.count_line(&mut self.lines, hint)
        {
            self.lines.skip(1);
            self.announcement = Some(Announcement { line, boards });
            self.remarks.add(Remark::Count { line, boards });
        }
    }

    fn remark_on_possible_header(&mut self) {
        let is_settled = self.options.columns.is_some() || self.options.skip > 0;
        if let Some(first) = self.lines.peek(0)
            && !is_settled
            && self.bare.quantity == Quantity::Many
            && opening::numbers_columns(&first.text)
        {
            let line = first.number;
            self.remarks.add(Remark::PossibleHeader { line });
        }
    }

    /// The next record, with any goal that follows it.
    fn next_whole(&mut self) -> Result<Option<Record>> {
        if self.form.is_none() {
            self.form = Some(self.take_opening());
            self.remark_on_possible_header();
        }
        match self.form {
            Some(Form::Table(_) | Form::Spread(_)) => Ok(self.next_row()),
            Some(Form::Pairs) => self.next_pair(),
            _ => self.next_labelled(),
        }
    }

    /// The next record of a table, or in the caller's columns.
    fn next_row(&mut self) -> Option<Record> {
        loop {
            let line = self.skip_to_data()?;
            let hint = self.hint();
            let fields = match &self.form {
                Some(Form::Table(header)) => match header.take_row(&mut self.lines) {
                    Some(cells) => cells.map(|cells| self.naming.apply(&cells, &mut self.remarks)),
                    None => continue,
                },
                Some(Form::Spread(columns)) => {
                    spread::fields(&self.lines.next()?.text, *columns, hint)
                }
                _ => return None,
            };
            return Some(self.named(fields, hint).on(line));
        }
    }

    fn next_pair(&mut self) -> Result<Option<Record>> {
        let Some(start) = self.next_labelled()? else {
            return Ok(None);
        };
        if start.goal.is_some() {
            return Ok(Some(start));
        }
        let goal = self.take_goal_board(start.size())?;
        Ok(Some(start.with_goal(goal)))
    }

    fn role_ahead(&mut self) -> Option<Role> {
        if self.list.is_some() {
            return None;
        }
        self.skip_to_data()?;
        Some(Label::of(self.lines.text(0)?)?.role)
    }

    /// The next record, with the goal that a label gives it.
    fn next_labelled(&mut self) -> Result<Option<Record>> {
        while self.role_ahead() == Some(Role::Goal) {
            let line = self.skip_to_data().unwrap_or(0);
            let goal = self.take_labelled_goal(None)?;
            self.goals_lead |= self.count == 0;
            let fault = match goal {
                Ok(goal) if self.goals_lead => {
                    self.goals.state(&goal);
                    continue;
                }
                Ok(_) => {
                    Error::input("this goal follows a board that has no label, such as Start:")
                }
                Err(error) => error.at(Location::Goal),
            };
            return Ok(Some(Record::of(Err(fault)).on(line)));
        }
        let is_labelled = self.role_ahead() == Some(Role::Start);
        let label = is_labelled.then(|| self.take_lone_label()).flatten();
        let Some(start) = self.next_unlabelled(self.hint())? else {
            if let Some(label) = label {
                self.remarks
                    .add(Remark::ignored_text(label.number, &label.text));
            }
            return Ok(None);
        };
        // Looking past any other board would keep a program waiting for its answer.
        let may_wait = is_labelled || self.bare.quantity == Quantity::One;
        let wants_goal = start.goal.is_none() && !self.goals_lead;
        if may_wait && wants_goal && self.role_ahead() == Some(Role::Goal) {
            let goal = self.take_labelled_goal(start.size())?;
            return Ok(Some(start.with_goal(goal)));
        }
        Ok(Some(start))
    }

    /// Takes the next line, if it is nothing but a label.
    fn take_lone_label(&mut self) -> Option<Line> {
        let is_lone = Label::of(self.lines.text(0)?)?.rest.is_empty();
        is_lone.then(|| self.lines.next())?
    }

    /// The text of the goal that the next line's label announces.
    fn take_labelled_goal(&mut self, likely: Option<Size>) -> Result<Result<String>> {
        let label = self.lines.text(0).and_then(Label::of);
        let rest = label.map_or("", |label| tokens::content(label.rest).trim());
        if rest.is_empty() || rest.contains('[') {
            self.take_lone_label();
            return self.take_goal_board(likely);
        }
        let goal = rest.into();
        self.lines.skip(1);
        Ok(Ok(goal))
    }

    /// The text of the next board, which is a goal.
    fn take_goal_board(&mut self, likely: Option<Size>) -> Result<Result<String>> {
        let hint = self.hint();
        let likely = likely.or(hint.likely);
        Ok(match self.next_unlabelled(SizeHint { likely, ..hint })? {
            Some(goal) => goal.board.map(|board| board.to_string()),
            None => Err(Error::input("the input ends before it")),
        })
    }

    /// The next record in brackets, in a block or in bare numbers.
    fn next_unlabelled(&mut self, hint: SizeHint) -> Result<Option<Record>> {
        loop {
            if let Some(record) = self.next_in_list(hint) {
                return Ok(Some(record));
            }
            let Some(line) = self.skip_to_data() else {
                return Ok(None);
            };
            let record = if let Some(block) = fields::take_block(&mut self.lines) {
                Some(self.with_names(Ok(block), hint))
            } else if let Some((label, text)) = brackets::take(&mut self.lines) {
                let contents = brackets::contents(text, hint, self.bare.quantity);
                let record = self.bracketed(contents, line, hint);
                record.map(|record| record.named_by(label))
            } else {
                self.bare.take(&mut self.lines, hint, &mut self.remarks)?
            };
            if let Some(record) = record {
                let last_line = self.lines.taken();
                return Ok(Some(record.on(line).ending_on(last_line)));
            }
        }
    }

    fn next_in_list(&mut self, hint: SizeHint) -> Option<Record> {
        let (mut items, line) = self.list.take()?;
        let item = items.next(hint);
        if let Some(stray) = items.stray() {
            self.remarks.add(Remark::ignored_text(line, stray));
        }
        let record = self.bracketed(item?, line, hint)?;
        if self.count == 0
            && items.was_flat()
            && let Some(size) = record.size().filter(|&size| hint.rival_of(size).is_some())
        {
            self.remarks.add(Remark::Square { size });
        }
        self.list = Some((items, line));
        Some(record.on(line))
    }

    /// The record in some brackets, or `None` for a list, whose items then come next.
    fn bracketed(&mut self, contents: Bracketed, line: usize, hint: SizeHint) -> Option<Record> {
        match contents {
            Bracketed::Board(board) => Some(Record::of(board)),
            Bracketed::Object(text) => Some(self.with_names(fields::from_json(&text), hint)),
            Bracketed::List(items) => {
                self.list = Some((items, line));
                None
            }
        }
    }

    /// The record of some values that bring their own names.
    fn with_names(&mut self, entries: Result<fields::Entries>, hint: SizeHint) -> Record {
        let fields = entries.map(|entries| {
            self.naming.adopt(&entries.names);
            self.naming.apply(&entries.values, &mut self.remarks)
        });
        self.named(fields, hint)
    }

    fn named(&mut self, fields: Result<Fields>, hint: SizeHint) -> Record {
        let record = named::record(fields, hint, &mut self.goals, self.options.notation);
        if self.count == 0
            && let Some(size) = named::assumed_square(&record, hint)
        {
            self.remarks.add(Remark::Square { size });
        }
        record
    }
}
