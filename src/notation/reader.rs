//! The one reader of boards, for files and for single boards alike.

use super::{
    Columns, Instance, ReadOptions, brackets,
    fields::{Fields, Header},
    grid,
    layout::{Layout, Reading},
    line::{self, Hint, Numbers},
    text::{Lines, decoded, excerpt},
};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Goal, Size},
};
use std::{
    collections::VecDeque,
    io::{BufReader, Read},
    str::FromStr,
};

/// The numbers of lines that the choice of a layout may look at, in turn.
const WINDOWS: [usize; 5] = [1, 2, 8, 32, Size::MAX_SIDE];

/// A record before its goal is settled.
struct Record {
    line: usize,
    reading: Reading,
    fields: Fields,
    goal: Option<String>,
}

impl Record {
    fn new(line: usize, reading: Reading) -> Record {
        Record {
            line,
            reading,
            fields: Fields::default(),
            goal: None,
        }
    }
}

/// Streams the instances of a text in any of the forms that `docs/input.md` lists.
///
/// A faulty record is an [`Instance`] that says so, and reading goes on. An `Err` is a fault of the whole input, and
/// is the last item.
///
/// ```
/// use slidetile::{ReadOptions, Reader};
///
/// let text = "name,board,length\nfirst,1 2 3/4 0 5/7 8 6,2\nsecond,1 2 3/4 4 6/7 8 0,\n";
/// let instances: Vec<_> = Reader::new(text.as_bytes(), ReadOptions::default()).collect::<Result<_, _>>()?;
/// assert_eq!((&*instances[0].id, instances[0].expected), ("first", Some(2)));
/// assert_eq!(instances[1].boards.clone().unwrap_err().to_string(), "4 is repeated and 5 is missing");
/// # Ok::<(), slidetile::Error>(())
/// ```
pub struct Reader<'a> {
    lines: Lines<'a>,
    options: ReadOptions,
    /// Whether the text is known to be one board.
    single: bool,
    /// From a line `# goal: ...`.
    stated_goal: Option<String>,
    /// The size of the given or stated goal, if it shows one.
    goal_size: Option<Size>,
    /// The last goals that were read, so that a file's goal is read once.
    known_goals: Vec<(String, Board)>,
    header: Option<Header>,
    layout: Option<Layout>,
    /// The last board's size and columns.
    usual: (Option<Size>, Option<Columns>),
    /// Whether the last board had a size line. Princeton's files have notes after those.
    expects_note: bool,
    pending: VecDeque<Record>,
    count: u64,
    failed: bool,
}

impl<'a> Reader<'a> {
    /// Reads UTF-8, UTF-16 or Windows-1252, with any line ends.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        Reader::from_lines(Lines::new(BufReader::new(decoded(source))), options, false)
    }

    fn from_lines(lines: Lines<'a>, options: ReadOptions, single: bool) -> Self {
        Reader {
            lines,
            single,
            stated_goal: None,
            goal_size: options
                .goal
                .as_deref()
                .and_then(|goal| read_goal(goal, options.size).ok()?.size()),
            known_goals: Vec::new(),
            header: None,
            layout: options.columns.map(Layout::Lines),
            usual: (None, None),
            expects_note: false,
            pending: VecDeque::new(),
            count: 0,
            failed: false,
            options,
        }
    }

    /// The only instance of the input. Bare numbers are taken as a whole board wherever they can be.
    #[doc(hidden)]
    pub fn only(mut self) -> Result<Instance> {
        self.single = true;
        let first = self
            .next()
            .unwrap_or_else(|| Err(Error::input("there is no board")))?;
        match self.next().filter(|_| first.boards.is_ok()).transpose()? {
            None => Ok(first),
            Some(Instance {
                boards: Err(error),
                line,
                ..
            }) => Err(error.within(format!("line {line}"))),
            Some(second) => Err(Error::input(format!(
                "line {} starts a second board; `slidetile batch` takes many",
                second.line
            ))),
        }
    }

    fn hint(&self) -> Hint {
        Hint {
            given: self.options.size,
            likely: self.goal_size,
        }
    }

    /// Takes the next line if it holds no data, noting a goal that it states.
    fn skip_comment(&mut self) -> Option<bool> {
        let text = &self.lines.peek(0)?.text;
        let is_data = match &self.header {
            _ if text.starts_with("```") => false,
            Some(header) if text.trim_start_matches([' ', '"']).starts_with('#') => {
                header.is_row(text)
            }
            Some(_) => !line::is_empty(text),
            _ if text.trim_start().starts_with(['[', '{', '(']) => true,
            _ => !line::is_empty(line::content(text)) && !text.starts_with("Enter "),
        };
        if !is_data {
            self.skip_title_line();
        }
        Some(!is_data)
    }

    fn skip_title_line(&mut self) {
        let text = self.lines.next().map(|line| line.text).unwrap_or_default();
        let comment = text
            .trim_start_matches([' ', '\t', '"'])
            .strip_prefix('#')
            .and_then(|comment| comment.split_once([':', '=']));
        if let Some((_, goal)) =
            comment.filter(|(name, _)| name.trim().eq_ignore_ascii_case("goal"))
        {
            let goal = line::content(goal)
                .trim_matches(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
            self.goal_size = read_goal(goal, self.options.size)
                .ok()
                .and_then(|goal| goal.size())
                .or(self.goal_size);
            self.stated_goal = Some(goal.into());
        }
    }

    fn record(&mut self) -> Result<Option<Record>> {
        loop {
            if let Some(record) = self.pending.pop_front() {
                return Ok(Some(record));
            }
            match self.skip_comment() {
                None => return Ok(None),
                Some(true) => continue,
                Some(false) => {}
            }
            if self.count == 0
                && self.header.is_none()
                && let Some((above, header)) = Header::find(&mut self.lines)
            {
                (0..above).for_each(|_| self.skip_title_line());
                self.lines.skip(1);
                match header.plain_columns() {
                    Some(Columns::BOARD) => {}
                    Some(columns) => self.layout = self.layout.or(Some(Layout::Lines(columns))),
                    None => self.header = Some(header),
                }
                continue;
            }
            let line = self.lines.peek(0).map_or(0, |line| line.number);
            if let Some(header) = &self.header {
                self.pending.extend(
                    header
                        .take_row(&mut self.lines)
                        .map(|fields| named(line, fields, self.hint())),
                );
            } else if let Some(list) = brackets::take(&mut self.lines) {
                self.add_list(line, list);
            } else if let Some(fields) = Fields::take_block(&mut self.lines) {
                return Ok(Some(named(line, Ok(fields), self.hint())));
            } else if let Some(size) = grid::size_line(&mut self.lines) {
                self.expects_note = true;
                return Ok(Some(self.sized(line, size)));
            } else if let Some(reading) = self
                .plain()
                .map_err(|error| error.within(format!("line {line}")))?
            {
                self.expects_note = false;
                return Ok(Some(Record::new(line, reading)));
            }
        }
    }

    /// An object, a board in rows, or a list of such.
    fn add_list(&mut self, line: usize, list: Result<String>) {
        let hint = self.hint();
        let text = match list {
            Ok(text) if text.starts_with('{') && text.contains(':') => {
                return self
                    .pending
                    .push_back(named(line, Fields::from_json(&text), hint));
            }
            Ok(text) => text,
            Err(error) => {
                return self
                    .pending
                    .push_back(Record::new(line, (None, Err(error), None)));
            }
        };
        let as_board = |text: &str| {
            Numbers::read(&brackets::with_slashes(text), hint.given)
                .and_then(|numbers| Columns::BOARD.read(&numbers, hint).1)
        };
        let (whole, items) = (as_board(&text), brackets::items(&text));
        let is_record =
            |item: &&str| item.contains(':') || item.len() > 16 && as_board(item).is_ok();
        if whole.is_ok() || self.single && items.len() > 1 || !items.iter().take(8).any(is_record) {
            return self
                .pending
                .push_back(Record::new(line, (None, whole, None)));
        }
        self.pending
            .extend(items.into_iter().map(|item| match item.starts_with('{') {
                true => named(line, Fields::from_json(item), hint),
                false => Record::new(line, (None, as_board(item), None)),
            }));
    }

    /// The board after a size line.
    fn sized(&mut self, line: usize, size: Result<Size>) -> Record {
        self.lines.skip(1);
        let marker = grid::marker(&mut self.lines, 0, "starting positions");
        let (given, mut goal) = (self.options.size, None);
        let board = size.and_then(|size| {
            let Some(marker) = marker else {
                return grid::take_sized(&mut self.lines, size);
            };
            self.lines.skip(marker);
            // The format does not say which side comes first.
            let turned = given
                .filter(|given| given.transposed() == size)
                .unwrap_or(size);
            let board = grid::take_positions(&mut self.lines, turned);
            if let Some(marker) = grid::marker(&mut self.lines, 0, "goal positions") {
                self.lines.skip(marker);
                goal = Some(
                    grid::take_positions(&mut self.lines, turned)
                        .map_err(|error| error.within("the goal"))?
                        .to_string(),
                );
            }
            if given.is_none() && size != size.transposed() {
                return Err(Error::input(format!(
                    "this is ambiguous: it could be {size} or {}; give --size",
                    size.transposed()
                )));
            }
            board
        });
        let board = board.and_then(|board| match given.filter(|&given| given != board.size()) {
            Some(given) => Err(Error::input(format!(
                "the board is {}, but the size given is {given}",
                board.size()
            ))),
            None => Ok(board),
        });
        Record {
            goal,
            ..Record::new(line, (None, board, None))
        }
    }

    /// A board on one line, or a grid with no size line. `None` for a note.
    fn plain(&mut self) -> Result<Option<Reading>> {
        let hint = self.hint();
        let numbers = Numbers::read(self.lines.peek(0).map_or("", |line| &line.text), hint.given);
        let is_note = |numbers: &Numbers| {
            numbers.name.is_some() && line::fit(&numbers.values) < numbers.values.len().max(4)
        };
        let numbers = match numbers {
            Ok(numbers) if !(self.expects_note && is_note(&numbers)) => numbers,
            other => {
                self.lines.skip(1);
                return Ok(other
                    .err()
                    .filter(|_| !self.expects_note)
                    .map(|error| (None, Err(error), None)));
            }
        };
        if !numbers.is_flat() {
            self.lines.skip(1);
            let is_bare = self.single
                && Columns::BOARD.read(&numbers, hint).1.is_err()
                && numbers.breaks.len() < 2;
            let columns = self.options.columns.unwrap_or_else(|| {
                if is_bare {
                    Columns::BOARD
                } else {
                    Columns::of_rows(&numbers, hint, self.usual.1)
                }
            });
            self.usual.1 = Some(columns);
            return Ok(Some(columns.read(&numbers, hint)));
        }
        let layout = match self.layout {
            Some(layout) => layout,
            None => self.choose_layout(numbers.clone())?,
        };
        let Layout::Lines(columns) = layout else {
            let board = match hint.given {
                Some(size) if numbers.name.is_none() => grid::take_sized(&mut self.lines, size),
                _ => grid::take_unsized(&mut self.lines, self.usual.0),
            };
            self.usual.0 = board.as_ref().ok().map(Board::size).or(self.usual.0);
            self.layout = self.layout.or(board.is_ok().then_some(layout));
            return Ok(Some((None, board, None)));
        };
        self.lines.skip(1);
        let reading = if self.options.columns.is_some() || self.single {
            columns.read(&numbers, hint)
        } else {
            columns.read_leniently(&numbers, hint)
        };
        // A layout stands once it has read a board.
        self.layout = self.layout.or(reading.1.is_ok().then_some(layout));
        Ok(Some(reading))
    }

    /// Looks no further ahead than it must, so that a program feeding boards down a pipe gets its answers.
    fn choose_layout(&mut self, first: Numbers) -> Result<Layout> {
        let (mut window, mut from) = (vec![first], 1);
        for most in WINDOWS {
            while window.len() < most
                && let Some(next) = grid::flat_line(&mut self.lines, from)
            {
                window.push(next.numbers);
                from = next.lines;
            }
            let is_wide = window[0].values.len() > Size::MAX_SIDE && window.len() > 2;
            let is_last = window.len() < most || most == Size::MAX_SIDE || is_wide;
            if let Some(layout) = Layout::choose(&window, self.hint(), is_last, self.single)? {
                return Ok(layout);
            }
        }
        Ok(Layout::Lines(Columns::BOARD))
    }

    fn goal_board(&mut self, text: &str, size: Size) -> Result<Board> {
        if let Some(known) = self
            .known_goals
            .iter()
            .find(|known| known.0 == text && known.1.size() == size)
        {
            return Ok(known.1.clone());
        }
        let board = read_goal(text, Some(size))?.board(size)?;
        self.known_goals.truncate(3);
        self.known_goals.insert(0, (text.into(), board.clone()));
        Ok(board)
    }

    /// The input's own goal replaces the default, and must agree with one that the caller gave.
    fn goal(&mut self, own: Option<String>, size: Size) -> Result<Board> {
        let own = own
            .or_else(|| self.stated_goal.clone())
            .map(|text| self.goal_board(&text, size))
            .transpose()?;
        match (
            own,
            self.options
                .goal
                .clone()
                .map(|text| self.goal_board(&text, size))
                .transpose()?,
        ) {
            (Some(own), Some(given)) if own != given => {
                let (own, given) = (Goal::of(&own), Goal::of(&given));
                Err(Error::input(format!(
                    "the input's goal is {own}, which conflicts with --goal {given}"
                )))
            }
            (own, given) => own.or(given).map_or_else(|| Goal::Last.board(size), Ok),
        }
    }
}

fn named(line: usize, fields: Result<Fields>, hint: Hint) -> Record {
    let (fields, fault) = fields.map_or_else(
        |error| (Fields::default(), Some(error)),
        |fields| (fields, None),
    );
    let goal = fields.get("goal").map(String::from);
    let board = || {
        let text = fields
            .get("board")
            .ok_or_else(|| Error::input("the record has no board"))?;
        let size = fields.get("size").map(|size| {
            line::whole_number(size.trim())
                .map_or(size.into(), |side| side.to_string())
                .parse::<Size>()
        });
        let likely = goal
            .as_deref()
            .and_then(|goal| read_goal(goal, None).ok()?.size())
            .or(hint.likely);
        fields.expected()?;
        read_board(
            text,
            Hint {
                given: hint.given.or(size.transpose()?),
                likely,
            },
        )
    };
    let reading = (
        fields.get("id").map(String::from),
        fault.map_or_else(board, Err),
        fields.expected().unwrap_or(None),
    );
    Record {
        line,
        reading,
        fields,
        goal,
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Instance>;

    fn next(&mut self) -> Option<Result<Instance>> {
        let record = if self.failed {
            None
        } else {
            self.record().transpose()
        };
        let Record {
            line,
            reading: (id, board, expected),
            fields,
            goal,
        } = match record.or_else(|| self.lines.fault.take().map(Err))? {
            // A fault in reading may have cut the record short, so it takes the blame.
            Ok(record)
                if record.reading.1.is_ok()
                    || self.lines.fault.is_none()
                    || self.lines.peek(0).is_some() =>
            {
                record
            }
            other => {
                self.failed = true;
                return self.lines.fault.take().or(other.err()).map(Err);
            }
        };
        self.count += 1;
        let boards =
            board.and_then(|board| self.goal(goal, board.size()).map(|goal| (board, goal)));
        Some(Ok(Instance {
            id: id.unwrap_or_else(|| self.count.to_string()),
            line,
            boards,
            expected,
            fields,
        }))
    }
}

/// The one instance of a text that was typed. `\n` written out breaks a line too.
pub fn read_one(text: &str, options: ReadOptions) -> Result<Instance> {
    Reader::from_lines(
        Lines::new(text.replace("\\n", "\n").as_bytes()),
        options,
        true,
    )
    .only()
}

/// A board that stands alone, as in a cell of a table.
fn read_board(text: &str, hint: Hint) -> Result<Board> {
    if text.trim_start().starts_with('{') && text.contains(':') || text.contains('#') {
        return Err(Error::input(format!("{} is not a board", excerpt(text))));
    } else if !text.contains(['\n', '\r']) {
        let numbers = Numbers::read(
            &if text.contains('[') {
                brackets::with_slashes(text)
            } else {
                text.into()
            },
            hint.given,
        )?;
        return match &numbers.name {
            Some(name) => Err(Error::input(format!(
                "{} is not a tile's number",
                excerpt(name)
            ))),
            None => Columns::BOARD.read(&numbers, hint).1,
        };
    }
    // Letters are kept out, so that a cell cannot hold a table that holds a cell.
    if let Some(word) = text
        .split_whitespace()
        .find(|word| word.contains(|letter: char| letter.is_alphabetic() && !"xX".contains(letter)))
    {
        return Err(Error::input(format!(
            "{} is not a tile's number",
            excerpt(word)
        )));
    }
    let options = ReadOptions {
        size: hint.given,
        ..ReadOptions::default()
    };
    Ok(read_one(text, options)?.boards?.0)
}

/// A goal's name or board. `likely` is the size of a board that does not show its rows, if it has that many cells.
pub fn read_goal(text: &str, likely: Option<Size>) -> Result<Goal> {
    let name = text.trim().trim_matches(['"', '\'']);
    if let Some(named) = Goal::NAMED
        .iter()
        .cloned()
        .find(|named| named.to_string().eq_ignore_ascii_case(name))
    {
        return Ok(named);
    } else if !name.contains(|letter: char| letter.is_ascii_digit()) {
        return Err(Error::input(format!(
            "the goal {} is not last, first, spiral or a board",
            excerpt(name)
        )));
    }
    let text = text.replace("\\n", "\n");
    let text = if text.contains('[') {
        text.replace(['\n', '\r'], " ")
    } else {
        text
    };
    read_board(
        &text,
        Hint {
            given: None,
            likely,
        },
    )
    .map(Goal::Board)
    .map_err(|error| error.within("the goal"))
}

/// Fails if `text` is a goal for no size of board.
pub fn check_goal(text: &str) -> Result<()> {
    let cells = Numbers::read(text, None).map_or(0, |numbers| numbers.values.len());
    read_goal(text, None)
        .or_else(|_| read_goal(text, line::sizes_of(cells).next()))
        .map(drop)
}

impl Board {
    /// Reads a board in any form. `size` settles the shape of one that does not show its rows.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Board> {
        Ok(read_one(
            text,
            ReadOptions {
                size,
                ..ReadOptions::default()
            },
        )?
        .boards?
        .0)
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        Board::parse(text, None)
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        read_goal(text, None)
    }
}
