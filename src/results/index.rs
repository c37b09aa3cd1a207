//! The offset of each row of a result file lies. It is kept in a nameless file, so that memory does
//! not grow with the batch.

use crate::{
    error::{IoContext, Result},
    store::folder_of,
    system::FileExt,
};
use bytemuck::{Pod, Zeroable};
use std::{
    fs::File,
    path::{Path, PathBuf},
};

/// Positions come nearly in order, so the spans around the latest one are kept in memory.
const PAGE_SPANS: usize = 256;

/// A row's bytes in the result file. The holes of the index read as spans of no bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RowSpan {
    pub offset: u64,
    pub bytes: u32,
    /// Not 0 if the row's board is to be solved again.
    pub reopened: u32,
}

type Page = [RowSpan; PAGE_SPANS];

pub(super) struct RowIndex {
    /// A span for each position.
    file: File,
    /// The pages that the file holds.
    pages_written: u64,
    /// The result file, for messages.
    path: PathBuf,
    /// The highest position that has had a row.
    last: u64,
    page: Box<Page>,
    page_number: u64,
    is_page_changed: bool,
}

fn offset_of(page_number: u64) -> u64 {
    page_number * size_of::<Page>() as u64
}

impl RowIndex {
    pub fn beside(path: &Path) -> Result<RowIndex> {
        let file = tempfile::tempfile_in(folder_of(path)).or_else(|_| tempfile::tempfile());
        Ok(RowIndex {
            file: file.doing("write beside", path)?,
            pages_written: 0,
            path: path.into(),
            last: 0,
            page: Box::new(Page::zeroed()),
            page_number: 0,
            is_page_changed: false,
        })
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    pub fn get(&mut self, position: u64) -> Result<Option<RowSpan>> {
        if position > self.last {
            return Ok(None);
        }
        let span = *self.span_mut(position)?;
        Ok((span.bytes > 0).then_some(span))
    }

    pub fn set(&mut self, position: u64, span: RowSpan) -> Result<()> {
        self.last = self.last.max(position);
        *self.span_mut(position)? = span;
        self.is_page_changed = true;
        Ok(())
    }

    fn span_mut(&mut self, position: u64) -> Result<&mut RowSpan> {
        let page_number = position / PAGE_SPANS as u64;
        if page_number != self.page_number {
            self.turn_to(page_number)?;
        }
        Ok(&mut self.page[position as usize % PAGE_SPANS])
    }

    fn turn_to(&mut self, page_number: u64) -> Result<()> {
        let bytes = bytemuck::bytes_of_mut(&mut *self.page);
        if self.is_page_changed {
            let written = self.file.write_all_at(bytes, offset_of(self.page_number));
            written.doing("write the index of", &self.path)?;
            self.pages_written = self.pages_written.max(self.page_number + 1);
            self.is_page_changed = false;
        }
        if page_number < self.pages_written {
            let read = self.file.read_exact_at(bytes, offset_of(page_number));
            read.doing("read the index of", &self.path)?;
        } else {
            bytes.fill(0);
        }
        self.page_number = page_number;
        Ok(())
    }
}
