//! Resumes the result file of an earlier run.

use super::{checkpoints::BoardCheckpoints, output::Output, rows::Batch};
use crate::{
    error::{Detail, Error, Result},
    input::Instance,
    puzzle::Cost,
    results::{COST, Format, Journal, Row, RowStatus, StoredRow, Tally},
    solver::Algorithm,
};
use std::path::Path;

/// What to do with the rows of boards that hit a limit, on resuming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LimitedRows {
    /// Leave them as they are.
    #[default]
    Keep,
    /// Solve those boards again, from their checkpoints if they have any. Each keeps its row until
    /// there is one that proves as much, and whose solution is no longer.
    Retry,
}

/// The name of the field in which a stored row differs from what is asked now.
type Difference = &'static str;

/// Why a stored row cannot stand.
enum RowMismatch {
    Differs(Difference),
    /// The row contradicts itself.
    Damaged,
}

impl Batch<'_> {
    /// Opens a result file so that [`run`](Self::run) answers only the instances that it lacks. A
    /// file that is not there is started, and a torn last row is dropped.
    ///
    /// Each row must answer the same one of `instances` in the same way, though threads, memory,
    /// limits and partitions may differ. Each solution must replay. Otherwise the file is
    /// refused, and left as it is. A board that the earlier options did not fit is tried again.
    ///
    /// A long search goes on from its [checkpoint](Output::file). One that is damaged, or of
    /// another board, stops the run when its turn comes.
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
        let mut journal = Journal::open(path, self.sheet(format), &self.lock_control)?;
        let stored = journal.scan()?;
        let mut tally = Tally::default();
        let mut retried = 0;
        for (position, instance) in (1..=journal.last_position()).zip(instances) {
            let instance = instance?;
            let Some(stored) = journal
                .row(position)?
                .filter(|_| self.portion.holds(position))
            else {
                continue;
            };
            let row = match self.stored_row(stored, &instance, position) {
                Ok(row) => row,
                Err(RowMismatch::Damaged) => {
                    return Err(journal.damage(format!("for board {position}")));
                }
                Err(RowMismatch::Differs(field)) => {
                    return Err(Error::from(Detail::RowDiffers {
                        path: path.into(),
                        line: instance.line,
                        field,
                    }));
                }
            };
            let is_retried = match row.status {
                RowStatus::Limit => limited == LimitedRows::Retry,
                RowStatus::Invalid => instance.boards.is_ok(),
                _ => false,
            };
            if is_retried {
                journal.reopen(position)?;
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

        Output::continuing(journal, BoardCheckpoints::beside(path)?, tally)
    }

    /// The fields of a stored row that a tally needs.
    fn stored_row(
        &self,
        stored: &StoredRow,
        instance: &Instance,
        position: u64,
    ) -> Result<Row, RowMismatch> {
        let blank = self.blank_row(instance, position);
        if let Some(field) = stored.other_problem(&blank) {
            return Err(RowMismatch::Differs(field));
        }
        self.compare_searches(stored, instance)
            .map_err(RowMismatch::Differs)?;
        let row = Row {
            status: stored.status().ok_or(RowMismatch::Damaged)?,
            length: stored.number("length"),
            optimal: matches!(stored.get("optimal"), "true" | "yes"),
            lower_bound: stored.amount("lower_bound"),
            cost: stored.amount(COST),
            ..blank
        };
        if !self.is_consistent(&row, stored.get("moves"), instance) {
            return Err(RowMismatch::Damaged);
        }
        Ok(row)
    }

    /// Whether a row's answer is right, as far as that shows without a search.
    fn is_consistent(&self, row: &Row, moves: &str, instance: &Instance) -> bool {
        let Ok((board, goal)) = &instance.boards else {
            return row.status == RowStatus::Invalid;
        };
        match row.status {
            RowStatus::Unsolvable => !board.can_reach(goal),
            RowStatus::Invalid => true,
            RowStatus::Limit if moves.is_empty() && row.length.is_none() => true,
            RowStatus::Limit | RowStatus::Solved => {
                self.style.notation.read(board, moves).is_ok_and(|moves| {
                    let replays = board.play(&moves).is_ok_and(|end| goal.contains(&end));
                    let meets_bound = row.lower_bound == row.measure();
                    let options = self.solver.options();
                    let length = options.metric.length(&moves);
                    let has_its_cost = options.cost == Cost::Unit
                        || row.cost == options.cost.of(board, &moves).ok();
                    replays
                        && has_its_cost
                        && row.length == Some(length)
                        && (meets_bound || !row.optimal)
                })
            }
        }
    }

    /// Checks that a stored row comes from the search that is asked for now, if from any.
    fn compare_searches(&self, stored: &StoredRow, instance: &Instance) -> Result<(), Difference> {
        let options = self.solver.options();
        let algorithm = stored.get("algorithm");
        if !algorithm.is_empty() {
            let ran = |named: Algorithm| algorithm == named.name();
            let cells = instance
                .boards
                .as_ref()
                .map_or(0, |(board, _)| board.size().cells());
            let may_be_fast = cells > Algorithm::AUTO_OPTIMAL_CELLS && !options.optimal;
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
        let is_solved = stored.status() == Some(RowStatus::Solved);
        if is_solved && !stored.get("moves").is_empty() && lists_all != options.all {
            return Err("solutions");
        }
        Ok(())
    }
}
