//! Takes up the result file of an earlier run.

use super::{output::Output, rows::Batch};
use crate::{
    error::{Detail, Error, Result},
    input::Instance,
    results::{Cells, Format, Journal, Row, RowStatus, Sheet, Tally},
    solver::Algorithm,
};
use std::path::Path;

/// The fields that a stored row must have just as a new one would.
const QUESTION_FIELDS: [&str; 6] = ["version", "board", "goal", "id", "notation", "weight"];

/// What to do with the rows of boards that hit a limit, on resuming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LimitedRows {
    /// Leave them as they are.
    #[default]
    Keep,
    /// Solve those boards again.
    Retry,
}

/// The name of the field in which a stored row differs from what is asked now.
type Difference = &'static str;

impl Batch<'_> {
    /// Opens a result file so that [`run`](Self::run) answers only the instances that it lacks. A
    /// file that is not there is started, and a torn last row is dropped.
    ///
    /// Each row must answer the same one of `instances` in the same way, though threads, memory,
    /// limits and partitions may differ. Otherwise the file is refused, and left as it is.
    ///
    /// ```
    /// use slidetile::{
    ///     Control, Options, ReadOptions, Reader, Solver,
    ///     batch::{Batch, LimitedRows},
    ///     results::Format,
    /// };
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("results.csv");
    /// let solver = Solver::new(Options::default())?;
    /// let batch = Batch::new(&solver);
    /// let run = |input: &str| {
    ///     let instances = || Reader::new(input.as_bytes(), ReadOptions::default());
    ///     let output = batch.resume(&path, Format::Csv, instances(), LimitedRows::Keep)?;
    ///     batch.run(instances(), output, &Control::new())
    /// };
    ///
    /// run("1 2/0 3\n")?;
    /// let tally = run("1 2/0 3\n1 0/3 2\n")?;
    /// assert_eq!((tally.solved, tally.resumed), (2, 1));
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn resume(
        &self,
        path: &Path,
        format: Format,
        instances: impl IntoIterator<Item = Result<Instance>>,
        limited: LimitedRows,
    ) -> Result<Output<'static>> {
        let mut journal = Journal::open(path, format)?;
        let stored = journal.scan()?;
        let mut tally = Tally::default();
        let mut retried = 0;
        for (position, instance) in (1..=journal.last_position()).zip(instances) {
            let instance = instance?;
            let line = journal.line(position)?;
            let Some(line) = line.filter(|_| self.portion.holds(position)) else {
                continue;
            };
            let differs = |field| {
                Error::from(Detail::RowDiffers {
                    path: path.into(),
                    line: instance.line,
                    field,
                })
            };
            let row = self
                .stored_row(journal.sheet(), &line, &instance, position)
                .map_err(differs)?;
            if row.status == RowStatus::Limit && limited == LimitedRows::Retry {
                journal.forget(position)?;
                retried += 1;
            } else {
                tally.add(&row);
            }
        }
        tally.resumed = tally.rows();
        let strays = stored - tally.resumed - retried;
        if strays > 0 {
            let cause = format!("{strays} of its rows belong to no board of this input and shard");
            return Err(journal.refusal(cause));
        }
        if retried > 0 {
            journal.rewrite()?;
        }
        Output::continuing(journal, tally)
    }

    /// What a stored line says, as far as a tally needs it.
    fn stored_row(
        &self,
        sheet: &Sheet,
        line: &str,
        instance: &Instance,
        position: u64,
    ) -> Result<Row, Difference> {
        let blank = self.blank_row(instance, position);
        let stored = sheet.read(line).ok_or("format")?;
        let wanted = sheet.read(&blank.line(sheet)).ok_or("format")?;
        let differs = |field: &&str| stored.get(field) != wanted.get(field);
        if let Some(field) = QUESTION_FIELDS.into_iter().find(differs) {
            return Err(field);
        }
        self.compare_searches(&stored, instance)?;
        Ok(Row {
            status: stored.get("status").parse().map_err(|_| "status")?,
            length: stored.get("length").parse().ok(),
            optimal: matches!(stored.get("optimal"), "true" | "yes"),
            lower_bound: stored.get("lower_bound").parse().ok(),
            ..blank
        })
    }

    /// Checks that a stored row comes from the search that is asked for now, if from any.
    fn compare_searches(&self, stored: &Cells, instance: &Instance) -> Result<(), Difference> {
        let options = self.solver.options();
        let algorithm = stored.get("algorithm");
        if !algorithm.is_empty() {
            let ran = |named: Algorithm| algorithm == named.name();
            let cells = instance
                .boards
                .as_ref()
                .map_or(0, |(board, _)| board.size().cells());
            let may_be_fast = cells > Algorithm::AUTO_OPTIMAL_CELLS;
            let is_same = match options.resolved_algorithm() {
                Algorithm::Auto => ran(Algorithm::IdaStar) || (may_be_fast && ran(Algorithm::Fast)),
                named => ran(named),
            };
            if !is_same {
                return Err("algorithm");
            }
            if options
                .heuristic
                .is_some_and(|named| stored.get("heuristic") != named.name())
            {
                return Err("heuristic");
            }
        }
        let lists_all = !stored.get("solutions").is_empty();
        if !stored.get("moves").is_empty() && lists_all != options.all {
            return Err("solutions");
        }
        Ok(())
    }
}
