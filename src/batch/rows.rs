//! From instances to rows.

use super::{
    checkpoints::{BatchBoard, BoardCheckpoints},
    output::{Layout, Output, RowLine},
    portion::Portion,
    schedule::{Order, Schedule},
    style::RowStyle,
};
use crate::{
    control::Control,
    error::{Detail, Error, ErrorKind, Result},
    input::Instance,
    machine::lock,
    puzzle::{Board, GoalSet, Metric},
    results::{COST, COST_KIND, Format, METRIC, PartialAnswer, Row, Sheet, Tally},
    search::ida::{CheckpointStore, Progress},
    solver::{Limit, Solver, remove_checkpoint},
    store::Existing,
};
use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
    sync::Mutex,
};

/// A board that is cancelled after fewer nodes is as quick to solve again as to read about.
const NODES_WORTH_A_NOTICE: u64 = 1_000_000;

type RowListener<'a> = Box<dyn Fn(&Row, &Tally) + Sync + 'a>;
type FailureListener<'a> = Box<dyn Fn(&Error) + Sync + 'a>;

/// Solves instances on all of a solver's threads, and writes a [`Row`] for each. Memory does not
/// grow with their number.
///
/// ```
/// use slidetile::{
///     Control, Options, ReadOptions, Reader, Solver,
///     batch::{Batch, Output},
///     results::Format,
/// };
///
/// let input = "easy 1 2 3/4 0 5/7 8 6\nfaulty 1 2 3/4 4 6/7 8 0\n";
/// let instances = Reader::new(input.as_bytes(), ReadOptions::default());
/// let solver = Solver::new(Options::default())?;
///
/// let mut csv = Vec::new();
/// let tally = Batch::new(&solver)
///     .on_row(|row, _| eprintln!("{} is {}", row.id, row.status))
///     .run(instances, Output::stream(&mut csv, Format::Csv), &Control::new())?;
/// assert_eq!((tally.solved, tally.invalid), (1, 1));
/// assert!(String::from_utf8_lossy(&csv).contains("solved,,2,RD"));
/// # Ok::<(), slidetile::Error>(())
/// ```
pub struct Batch<'a> {
    pub(crate) solver: &'a Solver,
    pub(super) style: RowStyle,
    pub(super) portion: Portion,
    order: Order,
    pub(super) lock_control: Control,
    on_row: RowListener<'a>,
    on_failure: FailureListener<'a>,
}

/// An instance to answer.
struct Task {
    instance: Instance,
    position: u64,
}

impl<'a> Batch<'a> {
    /// A batch of the whole input, in its order, with rows in the default style.
    pub fn new(solver: &'a Solver) -> Self {
        Batch {
            solver,
            style: RowStyle::default(),
            portion: Portion::WHOLE,
            order: Order::default(),
            lock_control: Control::new(),
            on_row: Box::new(|_, _| {}),
            on_failure: Box::new(|_| {}),
        }
    }

    /// Sets how rows are written.
    #[must_use]
    pub fn style(self, style: RowStyle) -> Self {
        Batch { style, ..self }
    }

    /// Answers only a part of the input. Rows keep their ids and positions in the whole.
    #[must_use]
    pub fn portion(self, portion: Portion) -> Self {
        Batch { portion, ..self }
    }

    /// Sets the order of the rows.
    #[must_use]
    pub fn order(self, order: Order) -> Self {
        Batch { order, ..self }
    }

    /// Sets the control that hears of a wait for a result file's lock, and can cancel it. The lock
    /// of a run that was killed on another host takes 30 seconds to expire.
    #[must_use]
    pub fn lock_control(self, lock_control: Control) -> Self {
        Batch {
            lock_control,
            ..self
        }
    }

    /// Tells `listener` of each row as it is finished, with the totals so far. It is called by one
    /// thread at a time.
    #[must_use]
    pub fn on_row(self, listener: impl Fn(&Row, &Tally) + Sync + 'a) -> Self {
        Batch {
            on_row: Box::new(listener),
            ..self
        }
    }

    /// Tells `listener` of the failure that stops a run, before the run waits for its threads. If
    /// the next instance may never come, as from a pipe, this is the time to stop waiting for it.
    #[must_use]
    pub fn on_failure(self, listener: impl Fn(&Error) + Sync + 'a) -> Self {
        Batch {
            on_failure: Box::new(listener),
            ..self
        }
    }

    /// The sheet of its rows, which has `best_moves` if its solver finds them, and `metric`, `cost`
    /// and `cost_kind` if they name those.
    pub fn sheet(&self, format: Format) -> Sheet {
        let options = self.solver.options();
        let sheet = if options.best_moves {
            Row::sheet_with_best_moves(format)
        } else {
            Row::sheet(format)
        };
        let metric = self.style.metric_name(options).map(|_| METRIC);
        let costs = self.style.cost_name(options).map(|_| [COST, COST_KIND]);
        let further = metric.into_iter().chain(costs.into_iter().flatten());
        further.fold(sheet, Sheet::with)
    }

    /// As [`Output::file`], in its own [`sheet`](Self::sheet).
    pub fn create(
        &self,
        path: &Path,
        format: Format,
        existing: Existing,
    ) -> Result<Output<'static>> {
        Output::file_in(path, self.sheet(format), existing, &self.lock_control)
    }

    /// Answers every instance that `output` has no row for yet.
    ///
    /// An instance that is faulty, or that the options do not fit, gets a row that says so. An
    /// `Err` among the instances is returned once those before it are answered, and any other error
    /// stops the run at once. Neither cancels `control`, and a file keeps its rows.
    ///
    /// In the multi-tile metric, `output` needs the batch's own [`sheet`](Self::sheet), or a
    /// selection from that.
    pub fn run(
        &self,
        instances: impl IntoIterator<Item = Result<Instance>, IntoIter: Send>,
        output: Output,
        control: &Control,
    ) -> Result<Tally> {
        self.run_beside(instances, output, control, |_| Ok(()))
    }

    /// [`run`](Self::run), while the calling thread does `alongside`.
    pub(crate) fn run_beside(
        &self,
        instances: impl IntoIterator<Item = Result<Instance>, IntoIter: Send>,
        mut output: Output,
        control: &Control,
        alongside: impl FnOnce(&RunningBatch) -> Result<()>,
    ) -> Result<Tally> {
        if output.layout.is_usual_sheet() && self.solver.options().metric != Metric::SingleTile {
            return Err(Error::input(
                "multi-tile rows would pass for single-tile ones in the usual sheet: give the \
                 output the batch's own",
            ));
        }
        output.begin()?;
        let control = control.child();
        let layout = output.layout.clone();
        let tally = Mutex::new(output.tally);
        let order = output.order_for(self.order);
        let is_file = output.is_file();
        let checkpoints = output.checkpoints.clone();
        let output = Mutex::new(output);

        let portion = self.portion;
        let task = |(position, instance): (u64, Result<Instance>)| {
            control.check()?;
            let instance = instance?;
            // A stream has no earlier rows, and asking would mean waiting for a write.
            let is_done = || Ok::<_, Error>(is_file && lock(&output).has(position)?);
            let is_wanted = portion.holds(position) && !is_done()?;
            Ok(is_wanted.then_some(Task { instance, position }))
        };
        let tasks = (1..)
            .zip(instances)
            .filter_map(move |numbered| task(numbered).transpose());
        let running = RunningBatch {
            batch: self,
            schedule: Schedule::new(
                tasks,
                |lines| lock(&output).write(lines),
                order,
                self.solver.resources(),
                &control,
            ),
            layout,
            checkpoints,
            cached_checkpoints: Mutex::default(),
            tally: &tally,
            control: &control,
        };
        let ran = running.schedule.run(
            |task| running.answer(task),
            || alongside(&running),
            &*self.on_failure,
        );

        // A file that will be resumed need not be sorted yet.
        let order = if ran.is_ok() {
            self.order
        } else {
            Order::Finish
        };
        let closed = lock(&output).close(order);
        ran.and(closed)?;
        let tally = *lock(&tally);
        // Until every board is solved, the same batch goes on from these.
        if tally.limited == 0 {
            for folder in lock(&running.cached_checkpoints).iter() {
                remove_checkpoint(folder).ok();
            }
        }
        Ok(tally)
    }

    pub(super) fn blank_row(&self, instance: &Instance, position: u64) -> Row {
        self.style
            .blank_row(self.solver.options(), instance, position)
    }

    /// Solves a board, and fills in its blank row. If it is cancelled, the row so far goes to
    /// `on_cancelled`, since it must not pass for a finished one.
    pub(crate) fn fill(
        &self,
        blank: Row,
        board: &Board,
        goal: &GoalSet,
        checkpoint_store: &CheckpointStore,
        control: &Control,
        on_cancelled: impl FnOnce(Row),
    ) -> Result<Row> {
        match self
            .solver
            .solve_on_one_share(board, goal, Some(checkpoint_store), control)
        {
            Ok(outcome) => {
                let options = self.solver.options();
                let memory = self.solver.memory_per_thread();
                let row = self.style.filled(blank, options, board, &outcome, memory);
                if outcome.limit == Some(Limit::Cancelled) {
                    on_cancelled(row);
                    return Err(Detail::Cancelled.into());
                }
                Ok(row)
            }
            Err(error) if error.kind() == ErrorKind::Input => Ok(Row {
                error: Some(self.style.wording.error(&error)),
                ..blank
            }),
            Err(error) => Err(error),
        }
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Batch")
            .field("style", &self.style)
            .field("portion", &self.portion)
            .field("order", &self.order)
            .finish_non_exhaustive()
    }
}

/// A batch that is running. It hands out tasks and takes their rows.
pub(crate) struct RunningBatch<'a> {
    batch: &'a Batch<'a>,
    schedule: Schedule<'a, Task, RowLine>,
    layout: Layout<'a>,
    checkpoints: Option<BoardCheckpoints>,
    /// Without those, the folders of the cached checkpoints that it has resumed or saved.
    cached_checkpoints: Mutex<BTreeSet<PathBuf>>,
    tally: &'a Mutex<Tally>,
    pub control: &'a Control,
}

impl RunningBatch<'_> {
    fn answer(&self, task: Task) -> Result<RowLine> {
        let mut row = self.batch.blank_row(&task.instance, task.position);
        if let Ok((board, goal)) = &task.instance.boards {
            let batch_board = self.batch_board(task.position, board, goal);
            row = self.fill(row, batch_board, self.resume(batch_board)?)?;
        }
        Ok(self.record(&row))
    }

    pub fn batch_board<'b>(
        &'b self,
        position: u64,
        board: &'b Board,
        goal: &'b GoalSet,
    ) -> BatchBoard<'b> {
        BatchBoard {
            position,
            board,
            goal,
            options: self.batch.solver.options(),
        }
    }

    /// Solves a board from the `progress` that it has, and saves more as it goes.
    pub fn fill(
        &self,
        blank: Row,
        batch_board: BatchBoard,
        progress: Option<Progress>,
    ) -> Result<Row> {
        let checkpoint_store =
            CheckpointStore::new(progress, |progress| self.save(batch_board, progress));
        let BatchBoard { board, goal, .. } = batch_board;
        let report = |row: Row| {
            if let (Some(reason), Some(moves)) = (row.error, row.moves)
                && row.generated >= Some(NODES_WORTH_A_NOTICE)
            {
                self.control
                    .notice(format!("board {}: {reason}: {moves}", row.id));
            }
        };
        let control = self.control.for_board(&blank.id);
        self.batch
            .fill(blank, board, goal, &checkpoint_store, &control, report)
    }

    fn resume(&self, batch_board: BatchBoard) -> Result<Option<Progress>> {
        if let Some(checkpoints) = &self.checkpoints {
            return checkpoints.resume(batch_board, self.control);
        }
        Ok(batch_board.cached_checkpoint().and_then(|cached| {
            let progress = cached.resume(self.control)?;
            lock(&self.cached_checkpoints).insert(cached.folder().into());
            Some(progress)
        }))
    }

    pub fn save(&self, batch_board: BatchBoard, progress: &Progress) -> Result<()> {
        if let Some(checkpoints) = &self.checkpoints {
            return checkpoints.save(batch_board, progress);
        }
        if let Some(cached) = batch_board.cached_checkpoint() {
            cached.save(progress, self.control);
            lock(&self.cached_checkpoints).insert(cached.folder().into());
        }
        Ok(())
    }

    fn record(&self, row: &Row) -> RowLine {
        let text = self.layout.line(row);
        let mut tally = lock(self.tally);
        tally.add(row);
        (self.batch.on_row)(row, &tally);
        RowLine {
            position: row.position,
            text,
            partial: PartialAnswer::of(row),
        }
    }
}

/// For the thread that hands boards out to other processes.
#[cfg(feature = "mpi")]
impl RunningBatch<'_> {
    /// The task id, the blank row and the progress of the next sound board, unless that would mean
    /// waiting.
    pub fn try_take(&self) -> Result<Option<(u64, Row, Option<Progress>)>> {
        while let Some((task_id, task)) = self.schedule.try_take() {
            self.control.check()?;
            let row = self.batch.blank_row(&task.instance, task.position);
            if let Ok((board, goal)) = &task.instance.boards {
                let progress = self.resume(self.batch_board(task.position, board, goal))?;
                return Ok(Some((task_id, row, progress)));
            }
            self.finish(task_id, &row)?;
        }
        Ok(None)
    }

    pub fn finish(&self, task_id: u64, row: &Row) -> Result<()> {
        self.schedule.finish(task_id, self.record(row))
    }

    /// Whether the input is known to be used up.
    pub fn is_drained(&self) -> bool {
        self.schedule.is_drained()
    }

    /// Whether the input is used up, and every board has its row.
    pub fn is_finished(&self) -> bool {
        self.schedule.is_finished()
    }
}
