//! Stage 2: cuts a line into numbers, blank marks and words.

pub(super) use super::names::MIN_CELLS;
use super::names::{Label, named_goal};
use crate::puzzle::Size;
use std::{ops::Range, sync::OnceLock};
use strum::VariantArray;

/// Room for the largest board, its goal and more. Later tokens of a line are not read.
pub(super) const MAX_TOKENS: usize = 3 * Size::MAX_SIDE * Size::MAX_SIDE;
/// A token with this many digits is a board with a character a tile, and not a count or a year.
const DIGITS_OF_BOARD: usize = 8;
pub(super) const BLANK_MARKS: [&str; 10] =
    ["_", "__", ".", "..", "x", "X", "*", "-", "None", "null"];
/// The starts of a comment, of Markdown's fence, and of the command's prompts.
const ASIDES: [&str; 3] = ["//", "```", "Enter "];
pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];

/// The border between two tokens, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub(super) enum Border {
    Space,
    Comma,
    Tab,
    Semicolon,
    Bar,
    /// One bracket closes, and another opens.
    Brackets,
    Slash,
}

/// The border that a character makes, unless it is part of a token.
pub(super) fn border_of(letter: char) -> Option<Border> {
    Some(match letter {
        ',' => Border::Comma,
        '\t' => Border::Tab,
        ';' => Border::Semicolon,
        // The range is Unicode's box-drawing characters.
        '|' | '\u{2500}'..='\u{257f}' => Border::Bar,
        '/' => Border::Slash,
        '(' | ')' | '[' | ']' | '{' | '}' => Border::Space,
        '"' | '\'' | '“' | '”' | '‘' | '’' => Border::Space,
        // The zero-width space, and the mark that ends a DOS file.
        '\u{200b}' | '\u{1a}' => Border::Space,
        _ => return letter.is_whitespace().then_some(Border::Space),
    })
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    /// The whole number that it is, if it is one.
    pub number: Option<usize>,
    /// Whether it is neither a number nor a blank mark, as `Start`, `b` and `-1` are.
    pub is_word: bool,
    /// The border before it.
    pub border: Border,
    /// Its bytes in its line.
    pub start: usize,
    pub end: usize,
}

impl Token {
    #[inline(always)]
    pub fn new(line: &str, span: Range<usize>, border: Border) -> Token {
        let text = &line[span.clone()];
        let number = whole_number(text);
        Token {
            number,
            is_word: number.is_none() && !BLANK_MARKS.contains(&text),
            border,
            start: span.start,
            end: span.end,
        }
    }
}

/// A whole number, perhaps as a spreadsheet or NumPy writes it: `3.0`, `3.` or `3.0e+00`. A number
/// that is too large comes out as the largest.
#[inline(always)]
fn whole_number(text: &str) -> Option<usize> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| usize::from(byte - b'0'));
    let append = |sum: usize, byte| Some(sum.saturating_mul(10).saturating_add(digit(byte)?));
    let first = digit(text.bytes().next()?)?;
    text.bytes().skip(1).try_fold(first, append).or_else(|| {
        // Without a point or a sign, an `e` could be a hex digit.
        let number: f64 = text.contains(['.', '+']).then(|| text.parse().ok())??;
        (number.fract() == 0.0).then_some(number as usize)
    })
}

/// Some consecutive tokens, with the line that they are in.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub line: &'a str,
    pub tokens: &'a [Token],
}

impl<'a> Row<'a> {
    fn new(line: &'a str, tokens: &'a [Token]) -> Row<'a> {
        Row { line, tokens }
    }

    pub fn len(self) -> usize {
        self.tokens.len()
    }

    pub fn part(self, range: Range<usize>) -> Row<'a> {
        Row::new(self.line, &self.tokens[range])
    }

    /// The text from its first token to its last.
    pub fn text(self) -> &'a str {
        let ends = self.tokens.first().zip(self.tokens.last());
        ends.map_or("", |(first, last)| &self.line[first.start..last.end])
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().map(|it| &self.line[it.start..it.end])
    }

    pub fn tokens_with_texts(self) -> impl Iterator<Item = (&'a Token, &'a str)> {
        self.tokens.iter().zip(self.texts())
    }

    pub fn numbers(self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| token.number)
    }

    /// Whether it holds something like a board, even a faulty one.
    pub fn has_tiles(self) -> bool {
        let mut runs = self.tokens.split(|token| token.is_word);
        runs.any(|run| run.len() >= MIN_CELLS) || self.texts().any(is_board_in_characters)
    }

    /// The rows that its borders show. It is one row if they show none.
    pub fn split_rows(self) -> Vec<Row<'a>> {
        let borders = self.tokens.iter().skip(1).map(|token| token.border);
        let present = borders.fold(0u8, |set, border| set | 1 << border as u8);
        for &kind in Border::VARIANTS.iter().rev() {
            let stands_out = kind == Border::Slash || present.count_ones() > 1;
            let parts = self.tokens.chunk_by(|_, next| next.border != kind);
            let are_rows = || kind >= Border::Brackets || parts.clone().all(|part| part.len() > 1);
            if present & 1 << kind as u8 != 0 && stands_out && are_rows() {
                return parts.map(|tokens| Row { tokens, ..self }).collect();
            }
        }
        vec![self]
    }
}

/// Whether a character can be a tile where each tile is one character.
pub(super) fn is_tile_character(letter: char) -> bool {
    letter.is_ascii_hexdigit() || "_.xX*-".contains(letter)
}

fn is_board_in_characters(text: &str) -> bool {
    let is_date = || text.matches(['-', '.', ':']).count() == 2;
    text.bytes().filter(u8::is_ascii_digit).count() >= DIGITS_OF_BOARD && !is_date()
}

/// A line's tokens, and the name before them.
#[derive(Default)]
pub(super) struct Tokens {
    pub list: Vec<Token>,
    /// The text before a `:`, an `=` or a tag; or a leading text in quotes; or a label.
    pub name: Option<String>,
    /// The size in a tag such as `(3x2)`. HOG2 writes these, with the width first.
    pub tag: Option<Size>,
    /// The label that the name is.
    label: Option<Label>,
    /// How many tokens at the start are words that cannot be tiles.
    pub leading_words: usize,
}

impl Tokens {
    fn unnamed(list: Vec<Token>) -> Tokens {
        let none = Tokens::default();
        Tokens { list, ..none }
    }

    fn of(line: &str) -> Tokens {
        let is_plain = |byte| matches!(byte, b'/'..=b'9' | b' ' | b',' | b'\t');
        if line.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            return Tokens::unnamed(cut(line, 0..line.len()));
        }
        let mut tokens = Tokens::unnamed(cut(line, 0..content(line).len()));
        tokens.set_name_apart(line);
        let row = Row::new(line, &tokens.list);
        let is_text = |(token, text): &(&Token, &str)| token.is_word && !is_cell(text);
        let leading_words = row.tokens_with_texts().take_while(is_text).count();
        // A label needs no colon.
        let has_goal_name = leading_words > 1 && row.texts().last().and_then(named_goal).is_some();
        let label = row.part(0..leading_words - usize::from(has_goal_name));
        let is_label = tokens.name.is_none() && Label::of(label.text()).is_some();
        let label_words = if is_label { label.len() } else { 0 };
        tokens.name = is_label.then(|| label.text().into()).or(tokens.name);
        tokens.list.drain(..label_words);
        tokens.label = tokens.name.as_deref().and_then(Label::of);
        tokens.leading_words = leading_words - label_words;
        tokens
    }

    /// Takes off a name that quotes, a tag, a colon or an equals sign set apart.
    fn set_name_apart(&mut self, line: &str) {
        let has_tiles = |tokens: &[Token]| Row { line, tokens }.has_tiles();
        let from = |start: usize| cut(line, start..start + content(&line[start..]).len());
        let trimmed = |name| Some(trim_name(name).to_string()).filter(|name| !name.is_empty());
        let text = content(line);
        if let Some((name, end)) = leading_quoted(line)
            && name.len() > 1
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && has_tiles(&from(end))
            && !has_tiles(&cut(line, 0..end))
        {
            self.name = Some(name);
            self.list = from(end);
        } else if let Some((name, rest)) = text.split_once('(')
            && let Some((tag, after)) = rest.split_once(')')
            && let Some(size) = written_size(tag)
            && has_tiles(&from(text.len() - after.len()))
        {
            self.name = trimmed(name);
            self.tag = Some(size.transposed());
            self.list = from(text.len() - after.len());
        } else if let Some(mark) = text.find([':', '=']) {
            let before = cut(line, 0..mark);
            self.list = from(mark + 1);
            if has_tiles(&before) && !has_tiles(&self.list) {
                self.list.splice(..0, before);
            } else {
                self.name = trimmed(&text[..mark]);
            }
        }
    }
}

/// Whether a word at the start of a line may be a cell, or a board with a character a tile.
fn is_cell(word: &str) -> bool {
    word.chars().all(is_tile_character) || !word.contains(char::is_alphanumeric)
}

/// The tokens in a `span` of a line.
fn cut(line: &str, span: Range<usize>) -> Vec<Token> {
    let mut tokens = Vec::with_capacity((span.len() / 2 + 1).min(MAX_TOKENS));
    let mut border = Border::Space;
    let mut after_closer = false;
    let mut start = span.start;
    let mut next = span.start;
    while next <= span.end && tokens.len() < MAX_TOKENS {
        let digits = line.as_bytes()[next..span.end].iter();
        let end = next + digits.take_while(|byte| byte.is_ascii_digit()).count();
        let letter = line[end..span.end].chars().next().unwrap_or(' ');
        next = end + letter.len_utf8();
        let space = (letter == ' ').then_some(Border::Space);
        let Some(kind) = space.or_else(|| border_of(letter)) else {
            continue;
        };
        if start < end && !(letter == '(' && is_wrapper(&line[start..end])) {
            tokens.push(Token::new(line, start..end, border));
            border = Border::Space;
            after_closer = false;
        }
        start = next;
        after_closer |= space.is_none() && CLOSERS.contains(&letter);
        let is_new_list = after_closer && OPENERS.contains(&letter);
        border = border.max(if is_new_list { Border::Brackets } else { kind });
    }
    match tokens[..] {
        [only] if only.is_word => cut_at_dashes(line, only).unwrap_or(tokens),
        _ => tokens,
    }
}

/// Dashes are borders only in a line that has no others, as in `4-5-_`.
fn cut_at_dashes(line: &str, only: Token) -> Option<Vec<Token>> {
    let mut start = only.start;
    let token = |piece: &str| {
        let span = start..start + piece.len();
        start = span.end + 1;
        let is_tiles = !piece.is_empty() && piece.chars().all(is_tile_character);
        is_tiles.then(|| Token::new(line, span, Border::Space))
    };
    let pieces = line[only.start..only.end].split('-');
    pieces.take(MAX_TOKENS).map(token).collect()
}

/// Whether a word is a function that Python prints around a list or a number.
pub(super) fn is_wrapper(word: &str) -> bool {
    word.starts_with("np.") || ["array", "numpy.array", "tensor", "matrix"].contains(&word)
}

/// The line without its comment, and without the type that NumPy prints after an array.
pub(super) fn content(line: &str) -> &str {
    let text = line.split('#').next().unwrap_or("");
    let (before, _) = text.rsplit_once('=').unwrap_or_default();
    before.strip_suffix("dtype").unwrap_or(text)
}

/// A name without the punctuation and the padding around it.
pub(super) fn trim_name(text: &str) -> &str {
    let is_padding = |letter: char| letter.is_whitespace() || ",;|:=\"'".contains(letter);
    let text = text.trim_end_matches(|letter| is_padding(letter) || OPENERS.contains(&letter));
    text.trim_start_matches(is_padding)
}

/// The text in the quotes that a line starts with, and the byte after them.
fn leading_quoted(line: &str) -> Option<(String, usize)> {
    let inside = line.trim_start().strip_prefix('"')?;
    let mut rest = inside.split_once('"')?.1;
    while let Some(more) = rest.strip_prefix('"') {
        rest = more.split_once('"')?.1;
    }
    let quoted = &inside[..inside.len() - rest.len() - 1];
    Some((quoted.replace("\"\"", "\""), line.len() - rest.len()))
}

/// The first size with both its sides, such as `2x8`, among the words of a text.
pub(super) fn written_size(text: &str) -> Option<Size> {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '×');
    words.find_map(|word| word.contains(['x', 'X', '×']).then(|| word.parse().ok())?)
}

/// A line of the input. It is cut into tokens when they are first needed, since CSV needs none.
#[derive(Default)]
pub(super) struct Line {
    /// Its number, from 1.
    pub number: usize,
    pub text: String,
    tokens: OnceLock<Tokens>,
}

impl Line {
    pub fn new(number: usize, text: impl Into<String>) -> Line {
        Line {
            number,
            text: text.into(),
            tokens: OnceLock::new(),
        }
    }

    pub fn with_tokens(mut self, list: Vec<Token>) -> Line {
        self.tokens = Tokens::unnamed(list).into();
        self
    }

    pub fn tokens(&self) -> &Tokens {
        self.tokens.get_or_init(|| Tokens::of(&self.text))
    }

    pub fn label(&self) -> Option<Label> {
        self.tokens().label
    }

    pub fn row(&self) -> Row<'_> {
        Row::new(&self.text, &self.tokens().list)
    }

    /// Whether it is mostly words, with nothing like a board: a title, a caption, a label or a
    /// note.
    pub fn is_words(&self) -> bool {
        let row = self.row();
        let words = row.texts().filter(|text| !BLANK_MARKS.contains(text));
        let words = words.filter(|text| text.contains(char::is_alphabetic));
        let is_wordy = || words.count() >= row.numbers().count().max(1);
        let with_digits = row.texts().filter(|text| text.contains(char::is_numeric));
        let is_rows = row.text().contains('/') && 2 * with_digits.count() > row.len();
        !row.has_tiles() && !is_rows && (self.tokens().name.is_some() || is_wordy())
    }

    /// Whether it holds nothing but spaces and a spreadsheet's delimiters.
    pub fn is_empty(&self) -> bool {
        let is_padding = |letter: char| letter.is_whitespace() || ",;\"".contains(letter);
        self.text.chars().all(is_padding)
    }

    /// Whether it is more than a comment, the rule of a drawn box, or one of the command's prompts.
    pub fn has_data(&self) -> bool {
        let text = self.text.trim_start();
        let is_rule = |letter| border_of(letter).is_some() || "-+=:*~".contains(letter);
        let is_drawing = matches!(text.chars().find(|&it| !is_rule(it)), None | Some('#'));
        let is_aside = ASIDES.iter().any(|start| text.starts_with(start));
        text.starts_with(OPENERS) || !(is_drawing || is_aside)
    }
}
