//! Where a batch's rows go.

use super::{
    checkpoints::BoardCheckpoints,
    schedule::{Order, Waiting},
};
use crate::{
    control::Control,
    error::{Detail, IoContext, Result},
    results::{Format, Journal, PartialAnswer, Row, RowStatus, Sheet, StoredRow, Tally},
    store::Existing,
};
use std::{collections::BTreeSet, fmt, io::Write, path::Path, sync::Arc};

/// Where a [`Batch`](super::Batch) writes its rows: a stream, a new file, or a file that it has
/// [resumed](super::Batch::resume).
pub struct Output<'a> {
    pub(super) layout: Layout<'a>,
    /// The rows that it holds already.
    pub(super) tally: Tally,
    /// A file has them.
    pub(super) checkpoints: Option<BoardCheckpoints>,
    sink: Sink<'a>,
}

/// How rows become lines.
#[derive(Clone)]
pub(super) enum Layout<'a> {
    Sheet(Sheet),
    Custom(Arc<dyn Fn(&Row) -> String + Send + Sync + 'a>),
}

impl Layout<'_> {
    pub fn line(&self, row: &Row) -> String {
        match self {
            Layout::Sheet(sheet) => row.line(sheet),
            Layout::Custom(line_of) => line_of(row),
        }
    }

    /// Whether it has the usual fields, and so none for the metric.
    pub fn is_usual_sheet(&self) -> bool {
        matches!(self, Layout::Sheet(sheet) if *sheet == Row::sheet(sheet.format()))
    }
}

enum Sink<'a> {
    Stream {
        writer: Box<dyn Write + Send + 'a>,
        header: String,
    },
    File(Box<Journal>),
}

/// A finished row, as it will be written.
pub(super) struct RowLine {
    pub position: u64,
    pub text: String,
    pub partial: Option<PartialAnswer>,
}

impl Waiting for RowLine {
    fn bytes(&self) -> usize {
        self.text.capacity()
    }
}

impl<'a> Output<'a> {
    /// Writes each row in its turn, and flushes it.
    pub fn stream(writer: impl Write + Send + 'a, format: Format) -> Output<'a> {
        Output::stream_in(writer, Row::sheet(format))
    }

    /// As [`stream`](Self::stream), with the fields of any `sheet`, such as a batch's
    /// [own](super::Batch::sheet) or a [selection](Sheet::select) from that.
    pub fn stream_in(writer: impl Write + Send + 'a, sheet: Sheet) -> Output<'a> {
        Output::streaming(Box::new(writer), sheet.header(), Layout::Sheet(sheet))
    }

    /// As [`stream`](Self::stream), in a layout of the caller's: a `header`, and then the text that
    /// `line_of` makes of each row.
    pub fn stream_with(
        writer: impl Write + Send + 'a,
        header: String,
        line_of: impl Fn(&Row) -> String + Send + Sync + 'a,
    ) -> Output<'a> {
        Output::streaming(Box::new(writer), header, Layout::Custom(Arc::new(line_of)))
    }

    fn streaming(writer: Box<dyn Write + Send + 'a>, header: String, layout: Layout<'a>) -> Self {
        Output {
            layout,
            tally: Tally::default(),
            checkpoints: None,
            sink: Sink::Stream { writer, header },
        }
    }

    /// Starts a file that survives a kill: each row is saved as soon as its board is done, and they
    /// are put in order at the end. An empty file counts as none. It is locked against other runs,
    /// by files whose names are its own with `.lock` and `.lock.holder` added.
    ///
    /// Long searches are saved every few seconds, in a folder whose name is the file's with
    /// `.checkpoints` added. Those of solved boards are removed when the run ends. Any that are
    /// there from an earlier run are refused or replaced as the file is.
    pub fn file(path: &Path, format: Format, existing: Existing) -> Result<Output<'a>> {
        Output::file_in(path, Row::sheet(format), existing, &Control::new())
    }

    pub(super) fn file_in(
        path: &Path,
        sheet: Sheet,
        existing: Existing,
        control: &Control,
    ) -> Result<Output<'a>> {
        let has_contents = path.metadata().is_ok_and(|found| found.len() > 0);
        if has_contents && existing == Existing::Refuse {
            return Err(Detail::FileExists { path: path.into() }.into());
        }
        let mut checkpoints = BoardCheckpoints::beside(path)?;
        if checkpoints.has_inherited() && existing == Existing::Refuse {
            let path = checkpoints.folder;
            return Err(Detail::FileExists { path }.into());
        }
        let journal = Journal::open(path, sheet, control)?;
        checkpoints.remove(&checkpoints.positions()?)?;
        Output::continuing(journal, checkpoints, Tally::default())
    }

    pub(super) fn continuing(
        mut journal: Journal,
        checkpoints: BoardCheckpoints,
        tally: Tally,
    ) -> Result<Output<'a>> {
        journal.start_writing()?;
        Ok(Output {
            layout: Layout::Sheet(journal.sheet().clone()),
            tally,
            checkpoints: Some(checkpoints),
            sink: Sink::File(Box::new(journal)),
        })
    }

    /// The totals of the rows that it has from an earlier run.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The order in which to give it rows, so that they end in the order `wanted`.
    pub(super) fn order_for(&self, wanted: Order) -> Order {
        match self.sink {
            Sink::Stream { .. } => wanted,
            Sink::File(_) => Order::Finish,
        }
    }

    pub(super) fn begin(&mut self) -> Result<()> {
        match &mut self.sink {
            Sink::Stream { writer, header } => write_now(writer, header),
            Sink::File(_) => Ok(()),
        }
    }

    /// Whether it may hold rows of an earlier run.
    pub(super) fn is_file(&self) -> bool {
        matches!(self.sink, Sink::File(_))
    }

    /// Whether an earlier run has written the row at `position`.
    pub(super) fn has(&mut self, position: u64) -> Result<bool> {
        match &mut self.sink {
            Sink::Stream { .. } => Ok(false),
            Sink::File(journal) => journal.is_done(position),
        }
    }

    pub(super) fn write(&mut self, lines: Vec<RowLine>) -> Result<()> {
        match &mut self.sink {
            Sink::Stream { writer, .. } => {
                let text: String = lines.into_iter().map(|line| line.text).collect();
                write_now(writer, &text)
            }
            Sink::File(journal) => lines
                .iter()
                .try_for_each(|line| journal.write(line.position, &line.text, line.partial)),
        }
    }

    /// Makes a file safe against a power cut, with its rows in `order`. Only then do the solved
    /// boards lose their checkpoints.
    pub(super) fn close(&mut self, order: Order) -> Result<()> {
        let (Sink::File(journal), Some(checkpoints)) = (&mut self.sink, &mut self.checkpoints)
        else {
            return Ok(());
        };
        let mut solved = BTreeSet::new();
        for position in checkpoints.positions()? {
            let status = journal.row(position)?.and_then(StoredRow::status);
            solved.extend((status == Some(RowStatus::Solved)).then_some(position));
        }
        match order {
            Order::Input => journal.finish_in_order()?,
            Order::Finish => journal.finish()?,
        }
        checkpoints.remove(&solved)
    }
}

fn write_now(stream: &mut dyn Write, text: &str) -> Result<()> {
    let name = Path::new("the output");
    stream.write_all(text.as_bytes()).doing("write", name)?;
    stream.flush().doing("write", name)
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Output")
            .field("is_file", &self.is_file())
            .finish_non_exhaustive()
    }
}
