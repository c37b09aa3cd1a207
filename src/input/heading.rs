//! The lines above a board: a title, a caption, a label and a size.

use super::{
    instance::Record,
    lines::{Ahead, Lines},
    names::Label,
    remark::{Remarks, Topic},
    tiles::{Known, Parsed},
    tokens::{Line, trim_name, written_size},
};
use crate::{
    error::{Detail, Error},
    puzzle::{Board, Size},
};
use std::sync::Arc;

/// The heading in Burns's files, whose boards list each tile's cell.
const POSITIONS_HEADING: &str = "starting positions";

#[derive(Default)]
pub(super) struct Heading {
    pub words: Vec<Arc<Line>>,
    /// The size that a size line gives.
    pub size: Option<Size>,
    pub label: Option<Label>,
}

impl Heading {
    /// The size that its size line gives, or else its caption.
    pub fn likely_size(&self) -> Option<Size> {
        self.size.or_else(|| written_size(&self.words.last()?.text))
    }

    /// Whether its board lists each tile's cell, and not each cell's tile.
    pub fn lists_cells(&self) -> bool {
        let says_so = |line: &Arc<Line>| line.text.to_lowercase().contains(POSITIONS_HEADING);
        self.size.is_some() && self.words.iter().any(says_so)
    }

    /// Puts each tile on the cell that the record lists for it, if the heading says so.
    pub fn place_tiles(&self, mut record: Record) -> Record {
        if let (true, Ok(Parsed { board, .. })) = (self.lists_cells(), &mut record.board) {
            let mut tiles: Vec<usize> = (0..board.size().cells()).collect();
            tiles.sort_by_key(|&tile| board.tiles()[tile]);
            *board = Board::from_permutation(board.size(), tiles.into_iter());
        }
        record
    }

    /// Makes the last words the record's id, unless they are above several boards, as a title is.
    pub fn give_id(&self, record: &mut Record, lines: &mut Lines, remarks: &mut Remarks) {
        let is_caption = |line: &&Arc<Line>| line.label().is_none_or(|it| it.is_id(&line.text));
        let mut captions: Vec<&Arc<Line>> = self.words.iter().filter(is_caption).collect();
        let is_heading = |next: Ahead| next.line.is_words() || next.line.label().is_some();
        if record.id.is_none()
            && let Some(caption) = captions.last()
            && (!caption.is_words() || lines.data_from(0).is_none_or(is_heading))
        {
            let before_comment = caption.text.split("# ").next();
            record.id = before_comment.map(|text| trim_name(text).into());
            captions.pop();
        }
        for line in captions {
            remarks.ignore(line.number, &line.text);
        }
    }

    pub fn ignore_words(&mut self, remarks: &mut Remarks) {
        for line in self.words.drain(..) {
            remarks.ignore(line.number, &line.text);
        }
    }

    /// Checks a record against the size line, and says how a size above flat tiles was taken.
    pub fn check_size(&self, record: &mut Record, known: Known, remarks: &mut Remarks) {
        let Ok(parsed) = &record.board else { return };
        let size = parsed.board.size();
        let rows = size.rows();
        let is_open = !parsed.shows_rows && size != size.transposed() && known.size.is_none();
        if let Some(stated) = self.size.filter(|&stated| stated != size) {
            let fault = format!("the board is {size}, but the line above it says {stated}");
            record.board = known.stating(self.size).and(Err(Error::input(fault)));
        } else if is_open && self.lists_cells() {
            let sizes = [size.to_string(), size.transposed().to_string()];
            record.board = Err(Detail::AmbiguousSides { sizes }.into());
        } else if is_open && self.likely_size() == Some(size) {
            let text = format!("taking {size} as {rows} rows of {}", size.columns());
            remarks.add(Topic::Sides(size), text);
        }
    }
}
