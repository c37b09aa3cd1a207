//! Solves the same boards with each partition.

use crate::{
    advice::advising_style,
    compare::measure::{Figure, Runs},
    console::Console,
    exit::{Failure, FaultCounts, Result, cannot},
};
use slidetile::{
    Board, Heuristic, Instance, Options, Outcome, Partition, Reader, Solver,
    pdb::{Pattern, TablePlan},
    results::Row,
    units,
};
use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

/// One partition's results on all the boards.
pub struct PartitionResult {
    pub name: String,
    pub tables: usize,
    pub table_bytes: u64,
    /// The time to build the tables. It is unknown for large tables that were there already.
    pub build_time: Option<Duration>,
    /// Each board's estimate: the largest of its views'.
    pub estimates: Vec<usize>,
    /// The result for each board. There is at least one.
    pub outcomes: Vec<Outcome>,
}

impl PartitionResult {
    pub fn mean_estimate(&self) -> f64 {
        self.estimates.iter().sum::<usize>() as f64 / self.estimates.len() as f64
    }

    pub fn mean_generated(&self) -> Figure {
        self.mean_of(|outcome| outcome.generated as f64)
    }
}

impl Runs for PartitionResult {
    fn outcomes(&self) -> impl ExactSizeIterator<Item = &Outcome> {
        self.outcomes.iter()
    }
}

/// Up to this size, a partition's tables are built afresh, so that their time is known.
const REBUILT_BYTES: u64 = 1_000_000_000;

/// A record with a board that can be solved.
pub struct Task {
    pub instance: Instance,
    pub position: u64,
    board: Board,
    goal: Board,
}

pub struct PartitionComparison {
    /// The options of the searches, apart from the partition.
    pub options: Options,
    /// The threads that build tables, if not all.
    build_threads: Option<usize>,
    /// There is at least one.
    pub tasks: Vec<Task>,
    pub entries: Vec<PartitionResult>,
    pub faults: FaultCounts,
}

impl PartitionComparison {
    /// Takes the boards that can be solved, and names the others.
    pub fn on(
        instances: Reader,
        options: Options,
        build_threads: Option<usize>,
        console: &Console,
    ) -> Result<PartitionComparison> {
        let mut tasks = Vec::new();
        let mut faults = FaultCounts::default();
        for (position, instance) in (1..).zip(instances) {
            let instance = instance?;
            let leave_out = |cause: &dyn std::fmt::Display| {
                console.warn(&format!("line {} is left out: {cause}", instance.line));
            };
            match instance.boards.clone() {
                Ok((board, goal)) if board.can_reach(&goal) => tasks.push(Task {
                    instance,
                    position,
                    board,
                    goal,
                }),
                Ok(_) => leave_out(&"its board cannot reach the goal"),
                Err(error) => {
                    leave_out(&Failure::from(error));
                    faults.invalid += 1;
                }
            }
        }
        if tasks.is_empty() {
            return Err(Failure::usage(
                "the input holds no board that can be solved",
            ));
        }
        Ok(PartitionComparison {
            options,
            build_threads,
            tasks,
            entries: Vec::new(),
            faults,
        })
    }

    /// Runs one search at a time. Tables that are built afresh go in a folder within `scratch`.
    pub fn run(
        &mut self,
        partitions: &[Partition],
        scratch: &Path,
        console: &Console,
    ) -> Result<()> {
        // A partition that does not fit is refused before the work begins.
        let plans: Result<Vec<_>> = partitions.iter().map(|each| self.plan(each)).collect();
        for (partition, plans) in partitions.iter().zip(plans?) {
            let fresh = tempfile::tempdir_in(scratch).map_err(cannot("write in", scratch))?;
            let mut options = self.options_with(partition);
            let table_bytes = plans.values().map(|plan| plan.file_bytes).sum();
            let is_rebuilt = table_bytes <= REBUILT_BYTES;
            if is_rebuilt {
                options.tables = Some(fresh.path().into());
            }
            console.status(|| format!("{}: building its tables", partition.name()));
            let build_time = self.build(options.clone(), console)?;
            let is_all_new = is_rebuilt || plans.values().all(|plan| !plan.present);
            let mut entry = PartitionResult {
                name: partition.name().into(),
                tables: plans.len(),
                table_bytes,
                build_time: is_all_new.then_some(build_time),
                estimates: Vec::new(),
                outcomes: Vec::new(),
            };
            self.solve(&Solver::new(options)?, &mut entry, console)?;
            self.entries.push(entry);
        }
        Ok(())
    }

    fn options_with(&self, partition: &Partition) -> Options {
        let mut options = self.options.clone();
        options.partition = Some(partition.clone());
        options
    }

    /// A goal for each size and home of the blank, which is all that tables depend on.
    fn goals(&self) -> impl Iterator<Item = &Board> {
        let goals = self.tasks.iter().map(|task| &task.goal);
        BTreeMap::from_iter(goals.map(|goal| ((goal.size(), goal.blank()), goal))).into_values()
    }

    fn plan(&self, partition: &Partition) -> Result<BTreeMap<Pattern, TablePlan>> {
        let solver = Solver::new(self.options_with(partition))?;
        let mut plans = BTreeMap::new();
        for goal in self.goals() {
            let of_goal = solver.plan_tables(goal)?.into_iter();
            plans.extend(of_goal.map(|plan| (plan.pattern, plan)));
        }
        Ok(plans)
    }

    fn build(&self, mut options: Options, console: &Console) -> Result<Duration> {
        options.threads = self.build_threads;
        let builder = Solver::new(options)?;
        // A notice would say that the tables are to be kept.
        let control = console.silent_control();
        let started = Instant::now();
        for goal in self.goals() {
            builder.build_tables(goal, &control)?;
        }
        Ok(started.elapsed())
    }

    fn solve(&self, solver: &Solver, entry: &mut PartitionResult, console: &Console) -> Result<()> {
        let control = console.control();
        let boards = units::counted(self.tasks.len() as u64, "board");
        for Task { board, goal, .. } in &self.tasks {
            let estimate = solver.estimate(board, goal, Heuristic::Pdb, &control)?;
            entry.estimates.push(estimate);
            entry.outcomes.push(solver.solve(board, goal, &control)?);
            let done = entry.outcomes.len();
            console.status(|| format!("{}: {done} of {boards} done", entry.name));
        }
        Ok(())
    }

    /// The rows of one partition, in the order of the boards.
    pub fn rows(&self, entry: &PartitionResult) -> impl Iterator<Item = Row> {
        let style = advising_style();
        let runs = self.tasks.iter().zip(&entry.outcomes);
        runs.map(move |(task, outcome)| {
            style.row(&self.options, &task.instance, task.position, outcome)
        })
    }

    /// Names the answers that contradict the input's lengths.
    pub fn check_lengths(&mut self, console: &Console) {
        let rows = self.entries.iter().flat_map(|entry| self.rows(entry));
        let fault = |row: Row| Some(format!("board {}: {}", row.id, row.contradiction()?));
        let faults = rows.filter_map(fault).inspect(|fault| console.warn(fault));
        self.faults.contradicted = faults.count() as u64;
    }
}
