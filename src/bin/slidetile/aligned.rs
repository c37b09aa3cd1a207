//! Tables for a terminal, whose columns line up.

use slidetile::results::printable;
use std::borrow::Cow;
use terminal::{Alignment, measure_text_width, pad_str, truncate_str};

const GAP: &str = "  ";

#[derive(Clone, Copy)]
pub struct Column {
    title: &'static str,
    /// A wider cell pushes the rest of its line along.
    width: usize,
    alignment: Alignment,
}

impl Column {
    pub const fn text(title: &'static str) -> Column {
        Column {
            title,
            width: title.len(),
            alignment: Alignment::Left,
        }
    }

    pub const fn number(title: &'static str) -> Column {
        Column {
            alignment: Alignment::Right,
            ..Column::text(title)
        }
    }

    pub fn at_least(self, width: usize) -> Column {
        Column {
            width: self.width.max(width),
            ..self
        }
    }
}

/// A table whose widths are fixed beforehand, so that each line can be printed as it comes.
pub struct AlignedTable(Vec<Column>);

impl AlignedTable {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> AlignedTable {
        AlignedTable(columns.into_iter().collect())
    }

    /// The text of a whole table, with each column as wide as its cells.
    pub fn of_rows<const N: usize>(columns: [Column; N], rows: &[[String; N]]) -> String {
        let fitted = |(index, column): (usize, Column)| {
            let widths = rows
                .iter()
                .map(|row| measure_text_width(&printable(&row[index])));
            column.at_least(widths.max().unwrap_or(0))
        };
        let table = AlignedTable::new(columns.into_iter().enumerate().map(fitted));
        table.header() + &String::from_iter(rows.iter().map(|row| table.line(row)))
    }

    pub fn header(&self) -> String {
        self.line(self.0.iter().map(|column| column.title))
    }

    pub fn line(&self, cells: impl IntoIterator<Item: AsRef<str>>) -> String {
        let mut line = String::new();
        for (column, cell) in self.0.iter().zip(cells) {
            line += &pad_str(
                &printable(cell.as_ref()),
                column.width,
                column.alignment,
                None,
            );
            line += GAP;
        }
        format!("{}\n", line.trim_end())
    }

    /// Cuts `text` to the room that the last column has on a screen of some `width`.
    pub fn cut_to_fit<'a>(&self, text: &'a str, width: usize) -> Cow<'a, str> {
        let others = self.0.iter().rev().skip(1);
        let taken: usize = others.map(|column| column.width + GAP.len()).sum();
        truncate_str(text, width.saturating_sub(taken), "…")
    }
}

/// A value as a cell, which is empty if there is none.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
