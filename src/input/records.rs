//! Drives the stages: takes each record of an input, with the lines above it and its goal.

use super::{
    columns::{Columns, Margins},
    context::{Context, ReadOptions},
    csv::{DELIMITERS, Header},
    decode::{Bytes, unreadable},
    fields::{Entries, Schema, from_json, take_block},
    heading::Heading,
    instance::{Record, WrittenGoal},
    layouts::{Layouts, read_line},
    lines::{Lines, MAX_HEADING_LINES},
    lists::{self, Items},
    names::Label,
    npy::{self, Array},
    remark::{Remarks, Topic},
    tiles::text_board,
    tokens::Line,
};
use crate::{
    error::{Detail, Error, Location, Result, excerpt},
    units::counted,
};
use std::{
    io::{self, BufReader, Read},
    sync::Arc,
};

/// Something whose records need no grouping, while it is being read.
enum Container<'a> {
    Array(Box<Array<'a>>),
    Table(Header),
    List(Items),
}

#[derive(Default)]
pub(super) struct Records<'a> {
    pub lines: Lines<'a>,
    pub options: ReadOptions,
    pub context: Context,
    pub layouts: Layouts,
    pub schema: Schema,
    pub remarks: Remarks<'a>,
    /// The records handed out, and the line that the first starts on.
    pub count: u64,
    pub first_line: usize,
    /// The line that gives the number of boards, and that number.
    pub announcement: Option<(usize, u64)>,
    container: Option<Container<'a>>,
    /// The encoding of the text, if that is a guess.
    encoding: Option<&'static str>,
    /// Whether a labelled goal came before any board, so that each is for the boards after it.
    goals_lead: bool,
    /// The number of the latest record's line, if it is one line with no heading.
    plain_line: Option<usize>,
}

impl<'a> Records<'a> {
    pub fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        let mut records = Records {
            lines,
            context: Context::new(&options),
            ..Records::default()
        };
        records.layouts.given = options.columns.as_ref().and_then(Columns::margins);
        records.schema.choices = options.fields.clone();
        Records { options, ..records }
    }

    pub fn open(&mut self, source: impl Read + Send + 'a) -> io::Result<()> {
        let bytes = Bytes::new(source)?.decompressed()?;
        if bytes.start.starts_with(npy::MAGIC) {
            let array = Array::open(BufReader::new(bytes.into_reader()), self.options.skip)?;
            self.container = Some(Container::Array(Box::new(array)));
        } else {
            let (text, encoding) = bytes.into_text();
            self.lines = Lines::new(BufReader::new(text));
            self.encoding = encoding;
        }
        Ok(())
    }

    /// The next record. An error is the whole input's.
    pub fn next(&mut self) -> Result<Option<Record>> {
        if self.count == 0 {
            self.lines.skip(self.options.skip);
        }
        let record = self.next_with_goal();
        // An error in reading takes the blame for a record that it may have cut short.
        if record.as_ref().is_none_or(|record| record.board.is_err()) {
            self.lines.take_error().map_or(Ok(()), Err)?;
        }
        let Some(record) = record else {
            let Some((line, boards)) = self.announcement.filter(|it| it.1 != self.count) else {
                return Ok(None);
            };
            let fault = format!("{boards} is neither the boards' size nor their number");
            let fault = format!("{fault}, for there are {}", counted(self.count, "record"));
            return Err(Error::input(fault).at(Location::Line(line)));
        };
        if let Err(doubt) = &record.board
            && matches!(doubt.detail(), Detail::AmbiguousColumns { .. })
        {
            return Err(doubt.clone().at(Location::Line(record.line)));
        }
        if let Some(text) = record.board.iter().find_map(|it| it.blank.as_ref()) {
            self.remarks.add(Topic::Other, text);
        }
        if self.count == 0 {
            self.schema.check_choices()?;
            self.first_line = record.line;
            self.layouts.remark_on_square(&record, &mut self.remarks);
        }
        self.count += 1;
        let id = record.id.as_deref().unwrap_or("");
        let replaced = id.contains(char::REPLACEMENT_CHARACTER).then_some("UTF-8");
        if let Some(name) = self.encoding.or(replaced).filter(|_| !id.is_ascii()) {
            let text = format!("reading the input as {name}, which may garble its ids");
            self.remarks.add(Topic::Encoding, text);
        }
        Ok(Some(record))
    }

    /// The next record, with a goal that a label or the caller's columns put beside it.
    fn next_with_goal(&mut self) -> Option<Record> {
        let (mut record, mut heading) = self.next_group()?;
        while heading.label == Some(Label::Goal) {
            self.goals_lead |= self.count == 0;
            let line = record.line;
            let fault = match record.into_goal() {
                Err(error) => error,
                Ok(_) if !self.goals_lead => Error::input("no Start comes before this goal"),
                Ok(goal) => {
                    self.context.state_goal(Ok(goal));
                    if self.label_ahead().is_some_and(|it| it != Some(Label::Goal)) {
                        (record, heading) = self.next_group()?;
                        continue;
                    }
                    Error::input("no board follows this goal")
                }
            };
            return Some(Record::of(Err(fault)).on(line));
        }
        let is_labelled = heading.label == Some(Label::Start);
        // Looking past any other board would keep a program waiting for its answer.
        let is_open_grid = record.is_grid && self.options.size.is_none();
        let may_wait =
            is_open_grid || self.layouts.expects_one || is_labelled || !heading.words.is_empty();
        let is_open = self.container.is_none() && !self.goals_lead;
        let label = (may_wait && is_open).then(|| self.label_ahead()?).flatten();
        let has_goal = label == Some(Label::Goal) || (is_labelled && label == Some(Label::End));
        let is_pair = self.options.columns.as_ref().is_some_and(Columns::is_pair);
        if record.goal.is_none() && (has_goal || (is_pair && !self.goals_lead)) {
            let known = self.context.known;
            self.context.known = known.preferring(record.size()).of_goal();
            let ended = || Error::input("the input ends before it").at(Location::Goal);
            let goal = self.next_group().ok_or_else(ended);
            self.context.known = known;
            let goal = goal.and_then(|(goal, _)| heading.place_tiles(goal).into_goal());
            record.goal = record.check(goal);
        }
        Some(heading.place_tiles(record))
    }

    /// The label of the next board, if it has one. It is `None` if no board comes.
    fn label_ahead(&mut self) -> Option<Option<Label>> {
        Some(self.lines.below_words(0, true)?.line.label())
    }

    /// The next board in any form, and the lines above it.
    fn next_group(&mut self) -> Option<(Record, Heading)> {
        let mut heading = Heading::default();
        let mut record = loop {
            if let Some(record) = self.next_in_container() {
                break record;
            }
            match self.skip_to(Line::has_data) {
                Some(line) if heading.words.len() < MAX_HEADING_LINES => {
                    let number = line.number;
                    if let Some(record) = self.take_lines(line, &mut heading) {
                        break record.on(number);
                    }
                }
                // Words with no board below them are a fault, unless they are a last note.
                next => {
                    let is_goal = heading.label == Some(Label::Goal);
                    let is_fault = next.is_some() || self.count == 0 || is_goal;
                    let faulty = heading.words.first().filter(|_| is_fault).cloned();
                    heading.words.drain(..faulty.iter().len());
                    heading.ignore_words(&mut self.remarks);
                    break not_a_board(&*faulty?);
                }
            }
        };
        if heading.label != Some(Label::Goal) {
            heading.give_id(&mut record, &mut self.lines, &mut self.remarks);
        }
        heading.check_size(&mut record, self.context.known, &mut self.remarks);
        Some((record, heading))
    }

    /// Passes over lines until one is wanted, and notes what their comments state.
    fn skip_to(&mut self, is_wanted: impl Fn(&Line) -> bool) -> Option<Arc<Line>> {
        while !is_wanted(&*self.lines.peek(0)?) {
            self.context.note_comment(&self.lines.next()?.text);
            self.schema.cost = self.context.known.cost;
        }
        self.lines.peek(0)
    }

    fn next_in_container(&mut self) -> Option<Record> {
        let known = self.context.known;
        let mut container = self.container.take()?;
        let record = match &mut container {
            Container::Array(array) => {
                let keep = |error| self.lines.error = Some(unreadable(error));
                let line = array.next().map_err(keep).ok()??;
                let margins = self.layouts.given.unwrap_or(Margins::BOARD);
                read_line(&line, margins, known).on(line.number)
            }
            Container::Table(header) => {
                let line = self.skip_to(|line| header.is_row(line))?;
                let cells = header.take_row(&line, &mut self.lines);
                let fields = |row| self.schema.fields(&header.names, row, &mut self.remarks);
                self.context.record(cells.map(fields)).on(line.number)
            }
            Container::List(items) => loop {
                let line = items.0.clone();
                let item = &line.text[items.next()?];
                if lists::is_object(item) {
                    break self.of_entries(from_json(item)).on(line.number);
                } else if lists::is_record(item) {
                    break Record::of(text_board(item, known)).on(line.number);
                }
                self.remarks.ignore(line.number, item);
            },
        };
        self.container = Some(container);
        Some(record)
    }

    /// Takes the lines from `line` on that belong together. They are a record, or else they are
    /// added to the `heading`, or start a table or a list.
    fn take_lines(&mut self, mut line: Arc<Line>, heading: &mut Heading) -> Option<Record> {
        let known = self.context.known.preferring(heading.likely_size());
        let columns = self.options.columns.as_ref();
        if let Some(columns) = columns.filter(|columns| columns.suit(&line, known.move_style)) {
            self.plain_line = Some(self.lines.skip(1));
            let fields = columns.fields(&line, known, &mut self.remarks);
            return Some(self.context.record(fields));
        }
        let first_bytes = line.text.len();
        if let Some(start) = lists::list_start(&line.text) {
            line = match lists::join_lines(&mut self.lines, &line, start) {
                Ok(joined) => joined,
                Err(error) => return Some(Record::of(Err(error))),
            };
            if lists::is_object(&line.text[start..]) {
                self.lines.skip(1);
                return Some(self.of_entries(from_json(&line.text[start..])));
            }
            self.container = Items::of_list(&line, start).map(Container::List);
        } else if let Some(items) = known.size.and_then(|it| Items::of_line(&line, it.cells())) {
            let text = "reading several boards from one line";
            self.remarks.add(Topic::SeveralOnLine, text);
            self.container = Some(Container::List(items));
        } else if self.count == 0 {
            let header = Header::find(&mut self.lines, &line, &self.options.fields);
            self.container = header.map(Container::Table);
        }
        if self.container.is_some() {
            self.lines.skip(1);
            heading.ignore_words(&mut self.remarks);
            return None;
        }
        heading.label = line.label().or(heading.label);
        if line.label() == Some(Label::Start)
            && let Some(entries) = take_block(&mut self.lines)
        {
            return Some(self.of_entries(Ok(entries)));
        }
        let is_goal = heading.label == Some(Label::Goal);
        let known = if is_goal { known.of_goal() } else { known };
        let first = self.lines.data_from(0)?;
        if heading.size.is_none()
            && let Some(size) = self.layouts.size_line(&mut self.lines, &first, known)
        {
            self.lines.skip(1);
            heading.size = Some(size);
            self.context.known.likely_size = Some(size);
            return None;
        }
        let Some(mut reading) = self.layouts.read(&mut self.lines, &first, known) else {
            self.lines.skip(1);
            return self.add_to_heading(line, heading);
        };
        self.layouts.adopt(&reading, &mut self.remarks);
        self.remark_on_possible_header(&line);
        let is_joined = line.text.len() != first_bytes;
        reading.record.is_grid |= is_joined || heading.size.is_some();
        let has_caption = !heading.words.is_empty() || heading.label.is_some();
        let is_plain = !reading.record.is_grid && !has_caption;
        self.plain_line = Some(self.lines.skip(reading.end)).filter(|_| is_plain);
        Some(reading.record)
    }

    /// Takes a line that holds no board. It is a record only if it is a goal's name, or a fault.
    fn add_to_heading(&mut self, line: Arc<Line>, heading: &mut Heading) -> Option<Record> {
        let row = line.row();
        let label = line.label();
        let may_announce = self.count == 0 && self.announcement.is_none() && !line.is_words();
        if label == Some(Label::Goal) && row.text().starts_with(char::is_alphabetic) {
            let goal = WrittenGoal::read(row.text(), self.context.known);
            let mut record = Record::of(goal.clone().and(not_a_board(&line).board));
            record.goal = goal.ok();
            return Some(record);
        } else if label.is_none() && self.plain_line == Some(line.number - 1) {
            self.plain_line = Some(line.number);
            return Some(not_a_board(&line));
        } else if let Some(boards) = row.numbers().next().filter(|_| may_announce) {
            self.announcement = Some((line.number, boards as u64));
            let boards = counted(boards as u64, "board");
            let text = format!("taking line {} to announce {boards}", line.number);
            self.remarks.add(Topic::Other, text);
        } else {
            heading.words.push(line);
        }
        None
    }

    fn of_entries(&mut self, entries: Result<Entries>) -> Record {
        let fields = |it: Entries| self.schema.fields(&it.names, it.values, &mut self.remarks);
        self.context.record(entries.map(fields))
    }

    /// A first line `0,1,2,...` may be the header that pandas gives an array.
    fn remark_on_possible_header(&mut self, line: &Line) {
        let row = line.row();
        let is_open = self.options.columns.is_none() && self.options.skip == 0;
        let is_first_of_many = self.count == 0 && !self.layouts.expects_one;
        let counts_up = || row.numbers().eq(0..row.len()) && row.split_rows().len() == 1;
        if is_open && is_first_of_many && row.text().contains(DELIMITERS) && counts_up() {
            let number = line.number;
            let text = format!("taking line {number} as tiles, though it may be a header");
            self.remarks.add(Topic::PossibleHeader(number), text);
        }
    }
}

fn not_a_board(line: &Line) -> Record {
    let fault = format!("{} is not a board", excerpt(line.text.trim()));
    Record::of(Err(Error::input(fault))).on(line.number)
}
