//! Takes one record from the coming lines, in whatever form it shows.

use super::{
    bare::BareReader,
    brackets::{self, Bracketed, Items},
    fields::{self, Fields},
    goals::Goals,
    lines::Lines,
    margins::Margins,
    move_style::MoveStyle,
    named,
    naming::Naming,
    options::ReadOptions,
    record::{Quantity, Record},
    remark::{Remark, Remarks},
    size_hint::SizeHint,
    tokens,
};
use crate::{error::Result, puzzle::Size};

/// The lines, and what those taken so far have said of the rest.
pub(super) struct Scanner<'a> {
    pub lines: Lines<'a>,
    pub remarks: Remarks,
    pub naming: Naming,
    pub goals: Goals,
    pub bare: BareReader,
    /// Whether no record has been handed out yet.
    pub is_at_first: bool,
    /// Whether a labelled goal came before any board, so that each is for the boards after it.
    pub goals_lead: bool,
    /// The caller's.
    size: Option<Size>,
    pub move_style: MoveStyle,
    /// The rest of a list of records, and the line that it starts on.
    list: Option<(Items, usize)>,
}

impl<'a> Scanner<'a> {
    pub fn new(lines: Lines<'a>, options: &ReadOptions) -> Self {
        Scanner {
            lines,
            remarks: Remarks::default(),
            naming: Naming::new(options.fields.clone()),
            goals: Goals::new(options.goal.clone(), options.size),
            bare: BareReader::new(Quantity::Many, options.columns.and_then(Margins::of)),
            is_at_first: true,
            goals_lead: false,
            size: options.size,
            move_style: options.move_style.unwrap_or(options.notation.into()),
            list: None,
        }
    }

    /// Whether a list has items left, which come before the next line.
    pub fn is_in_list(&self) -> bool {
        self.list
            .as_ref()
            .is_some_and(|(items, _)| items.has_more())
    }

    /// Passes over comments and gaps, and gives the number of the line after them.
    pub fn skip_to_data(&mut self) -> Option<usize> {
        self.skip_until(|text| !tokens::holds_no_data(text))
    }

    /// The same, where what counts as data is the caller's to say.
    pub fn skip_until(&mut self, is_data: impl Fn(&str) -> bool) -> Option<usize> {
        loop {
            let line = self.lines.peek(0)?;
            if is_data(&line.text) {
                return Some(line.number);
            }
            self.goals.note_comment(&line.text);
            self.lines.skip(1);
        }
    }

    pub fn hint(&self) -> SizeHint {
        SizeHint {
            given: self.size,
            likely: self.goals.size,
        }
    }

    pub fn ignore_lines(&mut self, count: usize) {
        for line in (0..count).filter_map(|_| self.lines.next()) {
            self.goals.note_comment(&line.text);
            if !tokens::holds_no_data(&line.text) {
                self.remarks
                    .add(Remark::ignored_text(line.number, &line.text));
            }
        }
    }

    /// The next record in brackets, in a block or in bare numbers.
    pub fn next_unlabelled(&mut self, hint: SizeHint) -> Result<Option<Record>> {
        loop {
            if let Some(record) = self.next_in_list(hint) {
                return Ok(Some(record));
            }
            let Some(line) = self.skip_to_data() else {
                return Ok(None);
            };
            let record = if let Some(block) = fields::take_block(&mut self.lines, self.goals_lead) {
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
        if self.is_at_first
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

    pub fn named(&mut self, fields: Result<Fields>, hint: SizeHint) -> Record {
        let record = named::record(fields, hint, &mut self.goals, self.move_style);
        if self.is_at_first
            && let Some(size) = named::assumed_square(&record, hint)
        {
            self.remarks.add(Remark::Square { size });
        }
        record
    }
}
