//! Stage 4: makes a board of some tokens. It settles the shape, and which token is the blank.

use super::tokens::{
    BLANK_MARKS, Border, Line, MIN_CELLS, Row, Token, border_of, is_tile_character,
};
use crate::{
    error::{Detail, Error, Result, excerpt},
    puzzle::{ANY_TILE, Board, Cost, Goal, GoalSet, MoveStyle, Size},
};
use std::{borrow::Borrow, ops::Range, ops::RangeInclusive};

/// The cells of the boards that need the hex digits `a` to `f` to have a character a tile.
const CELLS_IN_HEX: RangeInclusive<usize> = 11..=16;
const FIRST_HEX_LETTER: usize = 10;
/// The most words, and the longest row, of a board with a character a tile.
pub(super) const MAX_WORDS: usize = 8;
/// Two words of two digits each are likelier to be two tiles than two rows.
pub(super) const MIN_IN_WORD: usize = 3;

/// The facts about a board that are known before it is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    /// The size that the board must have.
    pub size: Option<Size>,
    /// The size of a board that has as many cells, and does not show its rows.
    pub likely_size: Option<Size>,
    /// The number that stands for the blank.
    pub blank: Option<usize>,
    /// The style of its moves, if it is given as moves.
    pub move_style: MoveStyle,
    /// Whether its tiles may be repeated: it is a goal, or its goal's tiles are.
    pub may_repeat: bool,
    /// Whether it may have `?` cells: it is a goal, or its goal has them.
    pub may_be_open: bool,
    /// The kind of cost that its known value is.
    pub cost: Cost,
}

impl Known {
    /// The size of so many `cells` that show no rows, if that is settled.
    pub fn size_of(self, cells: usize) -> Option<Size> {
        let fits = |size: &Size| size.cells() == cells;
        let square = || Size::new(cells.isqrt(), cells.isqrt()).ok();
        let likely = || self.likely_size.filter(fits).or_else(square);
        self.size.or_else(likely).filter(fits)
    }

    /// For reading a goal.
    pub fn of_goal(self) -> Known {
        Known {
            may_repeat: true,
            may_be_open: true,
            ..self
        }
    }

    /// For reading the boards of a `goal`.
    pub fn for_goal(self, goal: &Goal) -> Known {
        let (may_repeat, may_be_open) = match goal {
            Goal::Partial(set) => {
                let is_open = (0..set.size().cells()).any(|cell| set.is_open(cell));
                (!set.example().has_distinct_tiles(), is_open)
            }
            named => (
                false,
                [Goal::TopRow, Goal::LeftColumn, Goal::Fringe].contains(named),
            ),
        };
        Known {
            may_repeat,
            may_be_open,
            ..self
        }
    }

    pub fn preferring(mut self, size: Option<Size>) -> Known {
        self.likely_size = size.or(self.likely_size);
        self
    }

    /// Makes a size that is required only likely.
    pub fn loosened(self) -> Known {
        Known { size: None, ..self }.preferring(self.size)
    }

    /// Adds a size that the record states. It fails if another size was given.
    pub fn stating(self, stated: Option<Size>) -> Result<Known> {
        if let Some((given, stated)) = self.size.zip(stated).filter(|(one, other)| one != other) {
            let fault = format!("the board is {stated}, but the size given is {given}");
            return Err(Error::input(fault));
        }
        let size = self.size.or(stated);
        Ok(Known { size, ..self })
    }
}

/// A board, and what had to be inferred to read it.
pub(super) struct Parsed {
    pub board: Board,
    /// Whether nothing but the number of its cells has given the board its size.
    pub is_size_assumed: bool,
    pub shows_rows: bool,
    /// A remark on how the blank was found, unless that is obvious.
    pub blank: Option<String>,
    /// The cells that are written `?`. They have been given the numbers that no other cell has.
    pub open_cells: Vec<usize>,
}

impl Parsed {
    /// The goal that it is.
    pub fn goal(self) -> Goal {
        if self.open_cells.is_empty() && self.board.has_distinct_tiles() {
            return Goal::Board(self.board);
        }
        let is_open = |cell| self.open_cells.binary_search(&cell).is_ok();
        let set = GoalSet::with_open_cells(&self.board, is_open);
        set.whole().cloned().map_or(Goal::Partial(set), Goal::Board)
    }
}

/// The board that some tokens of one line are.
pub(super) fn line_board(row: Row, known: Known) -> Result<Parsed> {
    let rows = row.split_rows();
    let with_gap = || {
        known.size_of(row.len() + 1).filter(|_| rows.len() == 1)?;
        // An empty cell at either end of a line may be only padding.
        let text = known.size.map_or(row.text(), |_| row.line);
        board_with_gap(&rows, 0, empty_cell(text, 0, row.len() + 1)?, known)
    };
    let other = character_board(row, known).or_else(|| with_gap().map(Ok));
    other.unwrap_or_else(|| board(&rows, known))
}

/// The board whose rows are some lines. One row may lack a cell, which is then the blank.
pub(super) fn grid_board(lines: &[impl Borrow<Line>], known: Known) -> Result<Parsed> {
    let rows: Vec<Row> = lines.iter().map(|line| line.borrow().row()).collect();
    let with_gap = || {
        let width = rows.iter().map(|row| row.len()).max()?;
        let short = rows.iter().position(|row| row.len() + 1 == width)?;
        board_with_gap(&rows, short, gap_column(&rows, short)?, known)
    };
    with_gap().map_or_else(|| board(&rows, known), Ok)
}

/// The board that is all of a text, as in a cell of a table.
pub(super) fn text_board(text: &str, known: Known) -> Result<Parsed> {
    let parts = text.trim_start().split_once(['\n', '\r']);
    let parts = parts.filter(|(_, rest)| !rest.trim().is_empty() && !text.contains(['[', '(']));
    let Some((first, rest)) = parts else {
        let line = Line::new(0, text);
        return match &line.tokens().name {
            Some(name) if line.tokens().tag.is_none() => Err(not_a_tile(name)),
            _ => line_board(line.row(), known.stating(line.tokens().tag)?),
        };
    };
    let lines = text.split(['\n', '\r']).map(|line| Line::new(0, line));
    let lines = Vec::from_iter(lines.filter(Line::has_data).take(Size::MAX_SIDE + 1));
    grid_board(&lines, known).or_else(|error| {
        let spelled: Option<Vec<Line>> = lines.iter().map(in_characters).collect();
        let by_characters = spelled.and_then(|lines| grid_board(&lines, known).ok());
        let sized = first.parse().and_then(|size| known.stating(Some(size)));
        let after_size = || text_board(rest, sized.ok().filter(|_| known.size.is_none())?).ok();
        by_characters.or_else(after_size).ok_or(error)
    })
}

/// A short line of one word, or of two around the blank, with each character as a token.
pub(super) fn in_characters(line: &Line) -> Option<Line> {
    let text = Some(line.row().text()).filter(|text| text.len() <= MAX_WORDS)?;
    let other_characters = text.matches(|letter| !is_tile_character(letter)).count();
    let has_border = text.contains(|letter| letter != ' ' && border_of(letter).is_some());
    let is_row =
        text.is_ascii() && other_characters <= 1 && !has_border && line.tokens().name.is_none();
    let start = line.row().tokens.first().filter(|_| is_row)?.start;
    let mut tokens = characters(&line.text, start..start + text.len());
    tokens.retain(|token| &line.text[token.start..token.end] != " ");
    Some(Line::new(line.number, &line.text).with_tokens(tokens))
}

/// A token for each byte in a `span` of ASCII text.
fn characters(line: &str, span: Range<usize>) -> Vec<Token> {
    let token = |start| Token::new(line, start..start + 1, Border::Space);
    span.map(token).collect()
}

/// The board, if the tokens have a character a tile: `123405786`, `1234 5786` or `123 405 786`.
fn character_board(row: Row, known: Known) -> Option<Result<Parsed>> {
    let text = row.text();
    if row.len() > MAX_WORDS || text.len() > MAX_WORDS * MAX_WORDS || !text.is_ascii() {
        return None;
    }
    let read = |words: &[&str]| {
        let line = |&word: &&str| Line::new(0, word).with_tokens(characters(word, 0..word.len()));
        grid_board(&Vec::from_iter(words.iter().map(line)), known)
    };
    // The blank may be a space at either end of the line.
    let padded = row.line.trim_matches(['"', '\'']);
    let is_whole_line = padded.trim_matches([' ', '"', '\'']) == text;
    let is_board = |text: &&str| {
        let is_spelled = text.replacen(' ', "_", 1).chars().all(is_tile_character);
        // Other lengths could well be a number or two, so they must be one word with a 0.
        let is_plain = row.len() == 1 && text.contains('0') && text.len() > MIN_CELLS;
        let is_sized = known.size_of(text.len()).is_some() && text.len() <= *CELLS_IN_HEX.end();
        is_spelled && (is_plain || is_sized) && (is_whole_line || text.len() > MIN_CELLS)
    };
    let mut texts = [text].into_iter().chain(is_whole_line.then_some(padded));
    let as_one_word = texts.find(is_board).map(|word| read(&[word]));
    if let Some(Ok(_)) = as_one_word {
        return as_one_word;
    }
    let has_slash = text.contains('/');
    let words = text.split(|letter| border_of(letter).is_some() || (letter == '-' && !has_slash));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let width = words.first()?.len();
    let is_wide = width >= MIN_IN_WORD || text.matches('/').count() + 1 == words.len();
    let are_rows = is_wide && words.len() > 1 && words.iter().all(|word| word.len() == width);
    let as_rows = are_rows.then(|| read(&words));
    let as_one_word = as_one_word.filter(|_| row.len() == 1 && text.len() > MIN_CELLS);
    as_rows.filter(|it| it.is_ok() || has_slash).or(as_one_word)
}

/// The column of a `short` row's missing cell, if the other rows show it.
fn gap_column(rows: &[Row], short: usize) -> Option<usize> {
    let own = rows[short];
    let full = rows[usize::from(short == 0)];
    if full.text().contains(is_delimiter) {
        let indent = full.line[..full.tokens[0].start].matches(is_delimiter);
        return empty_cell(own.line, indent.count(), full.len());
    }
    let overlap = |one: &Token, other: &Token| one.start < other.end && other.start < one.end;
    let is_bare = |&column: &usize| {
        let others = rows.iter().filter(|row| row.len() == full.len());
        let mut tokens = others.map(|row| &row.tokens[column]);
        !tokens.any(|token| own.tokens.iter().any(|own| overlap(own, token)))
    };
    let is_padded = |row: &Row| row.line.starts_with(' ') || row.line.contains("  ");
    let is_last_row = short == rows.len() - 1;
    // A row that merely ends early shows no gap, if its spaces may have been squeezed out.
    let shows_end = is_last_row || own.line.ends_with(' ') || rows.iter().any(is_padded);
    match (0..full.len()).filter(is_bare).collect::<Vec<_>>()[..] {
        [column] if column < own.len() || shows_end => Some(column),
        [] if is_last_row && !is_padded(&own) => Some(own.len()),
        _ => None,
    }
}

fn is_delimiter(letter: char) -> bool {
    border_of(letter).is_some_and(|border| (Border::Comma..=Border::Bar).contains(&border))
}

/// The empty one among the `width` cells that come after `indent` delimiters.
fn empty_cell(text: &str, indent: usize, width: usize) -> Option<usize> {
    let mut cells = text.split(is_delimiter).skip(indent).take(width);
    (cells.clone().count() == width).then_some(())?;
    cells.position(|cell| cell.chars().all(|letter| border_of(letter).is_some()))
}

/// The board with a blank put in at one place, if that is valid.
fn board_with_gap(rows: &[Row], short: usize, column: usize, known: Known) -> Option<Parsed> {
    let mut tokens = rows[short].tokens.to_vec();
    let gap = Token::new("", 0..0, Border::Space);
    tokens.insert(column.min(tokens.len()), gap);
    let mut rows = rows.to_vec();
    rows[short].tokens = &tokens;
    board(&rows, known).ok()
}

/// The board of some rows. One row alone shows no shape.
fn board(rows: &[Row], known: Known) -> Result<Parsed> {
    let cells = rows.iter().map(|row| row.len()).sum();
    if cells > Size::MAX_SIDE * Size::MAX_SIDE {
        let fault = "there is more than a board of 255x255 has, which is the limit";
        return Err(Error::input(fault));
    }
    let mut numbers = Vec::with_capacity(cells);
    let mut others = Vec::new();
    for row in rows {
        for token in row.tokens {
            let number = token.number.filter(|&number| number < u32::MAX as usize);
            if number.is_none() {
                others.push((numbers.len(), &row.line[token.start..token.end]));
            }
            numbers.push(number.unwrap_or(0));
        }
    }
    if CELLS_IN_HEX.contains(&cells) && numbers.iter().all(|&number| number < FIRST_HEX_LETTER) {
        others.retain(|&(cell, text)| hex_digit(text).map(|tile| numbers[cell] = tile).is_none());
    }
    let shows_rows = rows.len() > 1;
    let open_cells = fill_open_cells(&mut numbers, &mut others, known)?;
    let new_board = match known.may_repeat {
        true => Board::with_repeats,
        false => Board::new,
    };
    let blank = match others[..] {
        [] if !open_cells.is_empty() => None,
        [] => renumber_around_number(&mut numbers, known.blank).map(|()| None)?,
        [(cell, text)] => renumber_around_token(&mut numbers, cell, text, shows_rows)?,
        [(_, first), (_, second), ..] => {
            return Err(not_a_tile(if is_mark(first) { second } else { first }));
        }
    };
    let stated = shows_rows.then(|| size_of_rows(rows)).transpose()?;
    let Some(size) = known.stating(stated)?.size.or(known.size_of(cells)) else {
        // Tiles that are at fault in any size are named first.
        Size::all_with(cells).try_for_each(|size| new_board(size, &numbers).map(drop))?;
        return Err(no_size(cells));
    };
    Ok(Parsed {
        board: new_board(size, &numbers)?,
        is_size_assumed: !shows_rows && known.size.or(known.likely_size) != Some(size),
        shows_rows,
        blank,
        open_cells,
    })
}

/// Takes the `?` tokens out of the `others`, and gives their cells the unused numbers in order. The
/// last gets the blank, unless that is written. Returns those cells.
fn fill_open_cells(
    numbers: &mut [usize],
    others: &mut Vec<(usize, &str)>,
    known: Known,
) -> Result<Vec<usize>> {
    let is_open = |&&(_, text): &&(usize, &str)| text == ANY_TILE;
    let open_cells: Vec<usize> = others.iter().filter(is_open).map(|it| it.0).collect();
    let cells = numbers.len();
    let zeros = numbers.iter().filter(|&&number| number == 0).count();
    // One `?` where the blank is lacking is only a way to write that, as any other mark is.
    let is_only_blank = open_cells.len() == 1 && zeros == 1 && !numbers.contains(&cells);
    if open_cells.is_empty() || is_only_blank || !known.may_be_open {
        return Ok(Vec::new());
    }
    if open_cells.len() == cells || known.blank.is_some_and(|it| (1..cells).contains(&it)) {
        let fault = "beside ?, there must be a tile's number, and the tiles must count from 1";
        return Err(Error::input(fault));
    }
    others.retain(|other| !is_open(&other));
    let highest_is_blank =
        numbers.contains(&known.blank.unwrap_or(cells)) && known.blank != Some(0);
    let has_blank = zeros > open_cells.len() || highest_is_blank;
    let mut is_used = vec![false; cells];
    for &number in numbers.iter().filter(|&&number| number < cells) {
        is_used[number] = true;
    }
    let unused = (1..cells).filter(|&number| !is_used[number]);
    let tiles = open_cells.len() - usize::from(!has_blank);
    for (&cell, number) in open_cells[..tiles].iter().zip(unused) {
        numbers[cell] = number;
    }
    let blank = known.blank.unwrap_or(cells);
    for number in numbers.iter_mut().filter(|number| **number == blank) {
        *number = 0;
    }
    Ok(open_cells)
}

pub(super) fn hex_digit(text: &str) -> Option<usize> {
    Some(text.parse::<char>().ok()?.to_digit(16)? as usize)
}

/// Whether a token is a usual way to write the blank.
pub(super) fn is_mark(text: &str) -> bool {
    BLANK_MARKS.contains(&text) || [" ", "b", "B"].contains(&text)
}

/// Takes the `given` number as the blank. Where there is no 0, the highest number is the blank.
fn renumber_around_number(numbers: &mut [usize], given: Option<usize>) -> Result<()> {
    let Some(blank) = given.or((!numbers.contains(&0)).then_some(numbers.len())) else {
        return Ok(());
    };
    let fault = || format!("this is not the blank {blank}, with each other tile once");
    match numbers.iter().position(|&number| number == blank) {
        Some(cell) if renumber(numbers, cell, blank) => Ok(()),
        _ if given.is_none() => Ok(()),
        _ => Err(Error::input(fault())),
    }
}

/// Takes the one token that is no number as the blank. It gives a remark, unless that is obvious.
fn renumber_around_token(
    numbers: &mut [usize],
    cell: usize,
    text: &str,
    shows_rows: bool,
) -> Result<Option<String>> {
    // A mistyped number is no blank. Nor is a word that may be an id, or a note after the board.
    let is_mistyped = text.contains(char::is_numeric) && text != "-1";
    let has_letter = text.contains(char::is_alphabetic);
    let may_be_id = has_letter && cell == 0 && !shows_rows;
    let is_from_zero = numbers.iter().filter(|&&number| number == 0).count() > 1;
    let is_doubtful = match is_mark(text) {
        true => may_be_id && is_from_zero,
        false => is_mistyped || may_be_id || (has_letter && is_from_zero),
    };
    let is_renumbered = !is_doubtful && renumber(numbers, cell, usize::MAX);
    // A usual mark stays the blank in a faulty board, so that the other tiles' fault is named.
    if is_mark(text) && !is_doubtful && !(is_renumbered && is_from_zero) {
        return Ok(None);
    }
    let name = match text {
        _ if !is_renumbered => return Err(not_a_tile(text)),
        "" => "the gap".into(),
        _ => excerpt(text),
    };
    Ok(Some(match is_from_zero {
        true => format!("taking {name} as the blank, and adding 1 to each tile"),
        false => format!("taking {name} as the blank"),
    }))
}

/// Makes the `blank` on its `cell` 0 and counts the other tiles from 1, if they count from 0 or 1.
fn renumber(numbers: &mut [usize], cell: usize, blank: usize) -> bool {
    let others = || numbers[..cell].iter().chain(&numbers[cell + 1..]);
    let is_from_zero = blank == 0 || others().any(|&number| number == 0);
    let tile = |&number: &usize| number + usize::from(is_from_zero) - usize::from(number > blank);
    let mut tiles: Vec<usize> = others().map(tile).collect();
    tiles.insert(cell, 0);
    let is_valid = distinct_below(tiles.iter().copied(), tiles.len()) == tiles.len();
    is_valid.then(|| numbers.copy_from_slice(&tiles)).is_some()
}

/// How many different `numbers` are below the `limit`.
pub(super) fn distinct_below(numbers: impl Iterator<Item = usize>, limit: usize) -> usize {
    let mut is_seen = vec![false; limit];
    let is_new = |&number: &usize| number < limit && !std::mem::replace(&mut is_seen[number], true);
    numbers.filter(is_new).count()
}

fn size_of_rows(rows: &[Row]) -> Result<Size> {
    // If the next two rows agree, it is the first that is at fault.
    let usual = match rows {
        [_, second, third, ..] if second.len() == third.len() => second.len(),
        _ => rows[0].len(),
    };
    let mut widths = (1..).zip(rows.iter().map(|row| row.len()));
    if let Some((row, width)) = widths.find(|&(_, width)| width != usual) {
        let fault = format!("row {row} has {width} tiles, and should have {usual}");
        return Err(Error::input(fault));
    }
    Size::new(rows.len(), usual)
}

/// Why so many numbers that show no rows have no size.
pub(super) fn no_size(cells: usize) -> Error {
    let sizes: Vec<String> = Size::all_with(cells).map(|size| size.to_string()).collect();
    Error::input(match cells {
        0 => "there is no board".into(),
        1 => "one number is no board (if a leading 0 or space was lost, put it back)".into(),
        _ if sizes.is_empty() => format!("{cells} numbers fill no board with sides of 2 to 255"),
        _ => return Detail::AmbiguousSize { cells, sizes }.into(),
    })
}

fn not_a_tile(text: &str) -> Error {
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
    let fault = if is_number { "too large for" } else { "not" };
    Error::input(format!("{} is {fault} a tile's number", excerpt(text)))
}
