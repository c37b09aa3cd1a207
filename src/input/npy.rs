//! A NumPy array as lines of text, to which the reader's usual rules then apply.
//!
//! Each line is one index of the first axis, and a third axis gives it rows.

use super::lines::MAX_LINE_BYTES;
use crate::{error::Error, puzzle::Size};
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar};
use std::{
    collections::VecDeque,
    io::{self, Read, Write},
};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit. It does not trust a longer header to be parsed safely.
const MAX_HEADER_BYTES: u64 = 10_000;
/// The header of an array of numbers has a dictionary and a tuple. The time to parse one doubles
/// with each level of nesting.
const MAX_HEADER_BRACKETS: usize = 2;
/// An array in Fortran's order must be held whole.
const MAX_HELD_VALUES: u64 = (MAX_LINE_BYTES / size_of::<f64>()) as u64;

fn refusal(fault: impl std::fmt::Display) -> io::Error {
    io::Error::other(Error::input(fault))
}

pub(super) fn as_text<'a>(mut source: impl Read + Send + 'a) -> io::Result<impl Read + Send + 'a> {
    let header = read_header(&mut source)?;
    let (count, rows, columns) = match *header.shape() {
        [cells] => (1, 1, cells),
        [count, cells] => (count, 1, cells),
        [count, rows, columns] => (count, rows, columns),
        ref other => {
            let axes = other.len();
            return Err(refusal(format!(
                "the array has {axes} axes, and boards have 1 to 3"
            )));
        }
    };
    // A line may hold a board and a goal, and more.
    let most_values = 3 * Size::MAX_SIDE.pow(2) as u64;
    if !(1..=most_values).contains(&(rows * columns)) {
        let shape = header.shape();
        return Err(refusal(format!(
            "an array of the shape {shape:?} holds no boards"
        )));
    }
    let is_turned = header.order() == Order::Fortran && header.shape().len() > 1;
    if is_turned && count * rows * columns > MAX_HELD_VALUES {
        return Err(refusal(
            "the array is too large for Fortran's order: save numpy.ascontiguousarray of it",
        ));
    }
    let held = is_turned.then(|| read_values(&header, &mut source, count * rows * columns));
    Ok(ArrayText {
        held: held.transpose()?,
        header,
        source,
        shape: [count, rows, columns],
        lines_written: 0,
        unread: VecDeque::new(),
    })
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
    let text_bytes = length
        .iter()
        .rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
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

/// The next `count` values.
fn read_values(header: &NpyHeader, source: impl Read, count: u64) -> io::Result<Vec<f64>> {
    macro_rules! read_as {
        ($type:ty) => {{
            let file = NpyFile::with_header(header.clone(), source);
            let values = file.data::<$type>().map_err(io::Error::other)?;
            values
                .take(count as usize)
                .map(|value| Ok(value? as f64))
                .collect()
        }};
    }
    let dtype = header.dtype();
    let kind = match &dtype {
        DType::Plain(plain) => Some((plain.type_char(), plain.size_field())),
        _ => None,
    };
    match kind {
        Some((TypeChar::Int, 1)) => read_as!(i8),
        Some((TypeChar::Int, 2)) => read_as!(i16),
        Some((TypeChar::Int, 4)) => read_as!(i32),
        Some((TypeChar::Int, 8)) => read_as!(i64),
        Some((TypeChar::Uint, 1)) => read_as!(u8),
        Some((TypeChar::Uint, 2)) => read_as!(u16),
        Some((TypeChar::Uint, 4)) => read_as!(u32),
        Some((TypeChar::Uint, 8)) => read_as!(u64),
        Some((TypeChar::Float, 4)) => read_as!(f32),
        Some((TypeChar::Float, 8)) => read_as!(f64),
        _ => Err(refusal(format!(
            "the array holds values of the type {}: save it as integers",
            dtype.descr()
        ))),
    }
}

struct ArrayText<R> {
    header: NpyHeader,
    source: R,
    /// The lines, and the rows and columns of each.
    shape: [u64; 3],
    /// All the values, if the first axis varies fastest among them.
    held: Option<Vec<f64>>,
    lines_written: u64,
    unread: VecDeque<u8>,
}

impl<R: Read> ArrayText<R> {
    fn next_values(&mut self) -> io::Result<Vec<f64>> {
        let [count, rows, columns] = self.shape;
        let Some(held) = &self.held else {
            return read_values(&self.header, &mut self.source, rows * columns);
        };
        let value = |cell| {
            let turned = cell / columns + rows * (cell % columns);
            held[(self.lines_written + count * turned) as usize]
        };
        Ok((0..rows * columns).map(value).collect())
    }

    fn write_line(&mut self) -> io::Result<()> {
        let [count, _, columns] = self.shape;
        if self.lines_written == count {
            // Reading to the end also makes a decoder compare its checksum.
            return match self.source.read(&mut [0])? {
                0 => Ok(()),
                _ => Err(refusal("more follows the array: save one array a file")),
            };
        }
        for (cell, value) in (0..).zip(self.next_values()?) {
            let separator = match cell {
                0 => "",
                _ if cell % columns == 0 => "/",
                _ => " ",
            };
            write!(self.unread, "{separator}{value}")?;
        }
        self.lines_written += 1;
        writeln!(self.unread)
    }
}

impl<R: Read> Read for ArrayText<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.write_line()?;
        }
        self.unread.read(bytes)
    }
}
