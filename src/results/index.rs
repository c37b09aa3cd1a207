//! Where each row of a result file lies. It is kept in a nameless file, so that memory does not
//! grow with the batch.

use crate::{
    error::{IoContext, Result},
    store::folder_of,
};
use bytemuck::{Pod, Zeroable};
use std::{
    fs::File,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

/// A row's bytes in the result file. The holes of the index read as spans of no bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Span {
    pub offset: u64,
    pub bytes: u64,
}

pub(super) struct RowIndex {
    /// A span for each position.
    file: File,
    /// The result file, for messages.
    path: PathBuf,
    /// The highest position that has had a row.
    last: u64,
}

fn offset_of(position: u64) -> u64 {
    position * size_of::<Span>() as u64
}

impl RowIndex {
    pub fn beside(path: &Path) -> Result<RowIndex> {
        let file = tempfile::tempfile_in(folder_of(path)).or_else(|_| tempfile::tempfile());
        Ok(RowIndex {
            file: file.doing("write beside", path)?,
            path: path.into(),
            last: 0,
        })
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    pub fn get(&self, position: u64) -> Result<Option<Span>> {
        if position > self.last {
            return Ok(None);
        }
        let mut span = Span::zeroed();
        self.file
            .read_exact_at(bytemuck::bytes_of_mut(&mut span), offset_of(position))
            .doing("read the index of", &self.path)?;
        Ok((span.bytes > 0).then_some(span))
    }

    pub fn set(&mut self, position: u64, span: Span) -> Result<()> {
        self.last = self.last.max(position);
        self.file
            .write_all_at(bytemuck::bytes_of(&span), offset_of(position))
            .doing("write the index of", &self.path)
    }

    pub fn remove(&mut self, position: u64) -> Result<()> {
        self.set(position, Span::zeroed())
    }
}
