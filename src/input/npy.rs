//! NumPy's `.npy` arrays.

use super::tokens::{Border, Line, MAX_TOKENS, Token};
use crate::{error::Error, puzzle::Size};
use npyz::{DType, Deserialize, NpyHeader, Order, TypeRead};
use std::collections::VecDeque;
use std::io::{self, Read};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit. It does not trust a longer header to be parsed safely.
const MAX_HEADER_BYTES: u64 = 10_000;
/// The header of an array of numbers has a dictionary and a tuple. The time to parse one doubles
/// with each level of nesting.
const MAX_HEADER_BRACKETS: usize = 2;
/// An array in Fortran's order must be held whole.
const MAX_HELD_VALUES: u64 = 1 << 23;

fn refusal(fault: impl std::fmt::Display) -> io::Error {
    io::Error::other(Error::input(fault))
}

type ReadValue = Box<dyn Fn(&mut dyn Read) -> io::Result<f64> + Send>;

/// The boards of an array, one at a time.
pub(super) struct Array<'a> {
    source: Box<dyn Read + Send + 'a>,
    read_value: ReadValue,
    /// The boards, and the rows and columns of each.
    shape: [u64; 3],
    /// The values that have been read ahead, by rows.
    held: VecDeque<f64>,
    boards_read: u64,
}

impl<'a> Array<'a> {
    /// Opens an array, and passes over its first `skip` boards.
    pub fn open(mut source: impl Read + Send + 'a, skip: usize) -> io::Result<Self> {
        let header = read_header(&mut source)?;
        let read_value = value_reader(&header.dtype())?;
        let sides = header.shape();
        let no_boards = || refusal(format!("an array of the shape {sides:?} holds no boards"));
        let mut shape @ [count, rows, columns] = match *sides {
            [cells] => [1, 1, cells],
            [count, cells] => [count, 1, cells],
            [count, rows, columns] => [count, rows, columns],
            _ => return Err(no_boards()),
        };
        let cells = rows * columns;
        if !(1..MAX_TOKENS as u64).contains(&cells) {
            return Err(no_boards());
        }
        let total = count * cells;
        let is_fortran = header.order() == Order::Fortran;
        if is_fortran && total > MAX_HELD_VALUES {
            let fault = "an array so large must be in C's order: use numpy.ascontiguousarray";
            return Err(refusal(fault));
        }
        let may_be_grid = rows == 1 && count > 1 && count.max(columns) <= Size::MAX_SIDE as u64;
        let held_count = if is_fortran || may_be_grid { total } else { 0 };
        let held = (0..held_count).map(|_| read_value(&mut source));
        let mut held = held.collect::<io::Result<Vec<f64>>>()?;
        if is_fortran {
            let within = |cell| cell / columns + rows * (cell % columns);
            let stored_at = |at| at / cells + count * within(at % cells);
            held = (0..total).map(|at| held[stored_at(at) as usize]).collect();
        }
        // Two boards share most of their tiles, and two rows of one board share none.
        let mut held_rows = held.chunks(columns as usize).filter(|_| may_be_grid);
        if let Some((first, second)) = held_rows.next().zip(held_rows.next())
            && 2 * second.iter().filter(|it| first.contains(it)).count() <= first.len()
        {
            shape = [1, count, columns];
        }
        let mut array = Array {
            source: Box::new(source),
            read_value,
            shape,
            held: held.into(),
            boards_read: 0,
        };
        while array.boards_read < skip as u64 && array.next()?.is_some() {}
        Ok(array)
    }

    /// The next board's tokens.
    pub fn next(&mut self) -> io::Result<Option<Line>> {
        let [count, rows, columns] = self.shape;
        if self.boards_read == count {
            // Reading to the end also makes a decompressor compare its checksum.
            return match self.source.read(&mut [0])? {
                0 => Ok(None),
                _ => Err(refusal("more follows the array: save one array a file")),
            };
        }
        self.boards_read += 1;
        // The text serves only ids and messages, so a tile is not parsed again.
        let mut text = String::new();
        let mut tokens = Vec::with_capacity((rows * columns) as usize);
        for cell in 0..rows * columns {
            let read = || (self.read_value)(&mut self.source);
            let value = self.held.pop_front().map_or_else(read, Ok)?;
            let start = text.len();
            let number = Some(value as usize).filter(|&whole| whole as f64 == value);
            match number {
                Some(number) => text += itoa::Buffer::new().format(number),
                None => text += &value.to_string(),
            }
            let border = match cell % columns {
                0 => Border::Slash,
                _ => Border::Space,
            };
            tokens.push(Token {
                number,
                is_word: number.is_none(),
                border,
                start,
                end: text.len(),
            });
        }
        let line = Line::new(self.boards_read as usize, text);
        Ok(Some(line.with_tokens(tokens)))
    }
}

/// Reads the header, having made sure that it is safe to parse.
fn read_header(source: &mut impl Read) -> io::Result<NpyHeader> {
    let mut take = |count: u64| {
        let mut bytes = vec![0; count as usize];
        source.read_exact(&mut bytes).map(|()| bytes)
    };
    // Two bytes of version follow the magic. Then comes the header's length, which grew in 2.0.
    let preamble = take(MAGIC.len() as u64 + 2)?;
    let length = take(if preamble[MAGIC.len()] == 1 { 2 } else { 4 })?;
    let append = |sum, &byte| sum << u8::BITS | u64::from(byte);
    let text_bytes = length.iter().rfold(0, append);
    if text_bytes > MAX_HEADER_BYTES {
        return Err(io::Error::other("its header is too long"));
    }
    let text = take(text_bytes)?;
    let brackets = text.iter().filter(|byte| b"{[(".contains(byte));
    if brackets.count() > MAX_HEADER_BRACKETS {
        return Err(refusal("the array holds records, and not plain numbers"));
    }
    if !has_countable_values(&text) {
        return Err(io::Error::other("its shape is too large"));
    }
    NpyHeader::from_reader(&[preamble, length, text].concat()[..])
}

/// Whether the numbers in a header are plain decimals, whose product does not overflow.
fn has_countable_values(header: &[u8]) -> bool {
    let header = String::from_utf8_lossy(header);
    let shape = header.split(['(', '[']).nth(1).unwrap_or("");
    let sides = shape.split([')', ']']).next().unwrap_or("").split(',');
    let mut sides = sides.map(str::trim).filter(|side| !side.is_empty());
    let times = |product: u64, side: &str| product.checked_mul(side.parse::<u64>().ok()?.max(1));
    sides.try_fold(size_of::<u64>() as u64, times).is_some()
}

fn value_reader(dtype: &DType) -> io::Result<ReadValue> {
    macro_rules! try_types {
        ($($type:ty),*) => {$(
            if let Ok(reader) = <$type>::reader(dtype) {
                return Ok(Box::new(move |source| Ok(reader.read_one(source)? as f64)));
            }
        )*};
    }
    try_types!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);
    let name = dtype.descr();
    let fault = format!("the array holds values of the type {name}: save it as integers");
    Err(refusal(fault))
}
