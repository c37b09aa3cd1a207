//! Solves the same boards with each partition.

use super::unfinished::{RunKey, UnfinishedRuns};
use crate::{
    compare::series::{Ranking, Series, Trial},
    console::Console,
    exit::{Failure, FaultCounts, Result, cannot},
};
use slidetile::{
    Board, Existing, GoalSet, Heuristic, Instance, Options, Partition, Reader, Solver,
    pdb::{Pattern, TablePlan},
    results::Row,
    units,
};
use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    time::{Duration, Instant},
};

/// One partition's results on all the boards.
pub struct PartitionResult {
    pub tables: usize,
    pub table_bytes: u64,
    /// The time to build the tables. It is unknown for large tables that were there already.
    pub build_time: Option<Duration>,
    pub series: Series,
}

type TablePlans = BTreeMap<Pattern, TablePlan>;

/// Up to this size, a partition's tables are built afresh, so that their time is known.
const REBUILT_BYTES: u64 = 1_000_000_000;

/// A record with a board that can be solved.
pub struct Task {
    pub instance: Instance,
    position: u64,
    pub board: Board,
    pub goal: GoalSet,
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

    /// Runs one search at a time, and saves each in the folder `out`. Tables that are built afresh go
    /// in a folder within that.
    pub fn run(
        &mut self,
        partitions: &[Partition],
        out: &Path,
        existing: Existing,
        console: &Console,
    ) -> Result<UnfinishedRuns> {
        // A partition that does not fit is refused before the work begins.
        let plans: Vec<_> = partitions
            .iter()
            .map(|each| self.plan(each))
            .collect::<Result<_>>()?;
        let mut wanted = HashSet::new();
        for (partition, plans) in partitions.iter().zip(&plans) {
            wanted.extend(
                self.tasks
                    .iter()
                    .map(|task| self.key(partition, plans, task)),
            );
        }
        let mut runs = UnfinishedRuns::open(out, |key| wanted.contains(key), existing)?;
        if runs.earlier() > 0 {
            let earlier = units::counted(runs.earlier() as u64, "finished run");
            console.notice(&format!(
                "going on from {}: {earlier}",
                runs.path().display()
            ));
        }
        for (partition, plans) in partitions.iter().zip(&plans) {
            let fresh = tempfile::tempdir_in(out).map_err(cannot("write in", out))?;
            let mut options = self.options_with(partition);
            let table_bytes = plans.values().map(|plan| plan.file_bytes).sum();
            let is_rebuilt = table_bytes <= REBUILT_BYTES;
            if is_rebuilt {
                options.tables = Some(fresh.path().into());
            }
            console.status(|| format!("{}: building its tables", partition.name()));
            let build_time = self.build(options.clone(), console)?;
            let is_all_new = is_rebuilt || plans.values().all(|plan| !plan.present);
            let series =
                self.solve(&Solver::new(options)?, partition, plans, &mut runs, console)?;
            self.entries.push(PartitionResult {
                tables: plans.len(),
                table_bytes,
                build_time: is_all_new.then_some(build_time),
                series,
            });
        }
        Ok(runs)
    }

    fn key(&self, partition: &Partition, plans: &TablePlans, task: &Task) -> RunKey {
        RunKey {
            partition: partition.name().into(),
            patterns: plans.keys().map(Pattern::to_string).collect(),
            prune_duplicates: self.options.prune_duplicates,
            mirror: self.options.mirror,
            node_limit: self.options.node_limit,
            time_limit_milliseconds: self
                .options
                .time_limit
                .map(|limit| limit.as_millis() as u64),
            position: task.position,
            board: task.board.to_string(),
            goal: task.goal.to_string(),
        }
    }

    fn options_with(&self, partition: &Partition) -> Options {
        let mut options = self.options.clone();
        options.partition = Some(partition.clone());
        options
    }

    /// A goal for each size and home of the blank, which is all that tables depend on.
    fn goals(&self) -> impl Iterator<Item = &GoalSet> {
        let goals = self.tasks.iter().map(|task| &task.goal);
        BTreeMap::from_iter(goals.map(|goal| ((goal.size(), goal.example().blank()), goal)))
            .into_values()
    }

    fn plan(&self, partition: &Partition) -> Result<TablePlans> {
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

    fn solve(
        &self,
        solver: &Solver,
        partition: &Partition,
        plans: &TablePlans,
        runs: &mut UnfinishedRuns,
        console: &Console,
    ) -> Result<Series> {
        let control = console.control();
        let name = partition.name();
        let boards = units::counted(self.tasks.len() as u64, "board");
        let mut trials = Vec::new();
        for task in &self.tasks {
            let run = || {
                // A search starts from only two of the views.
                let estimate =
                    solver.estimate(&task.board, &task.goal, Heuristic::Pdb, &control)?;
                let mut trial = Trial::run(
                    solver,
                    &task.instance,
                    task.position,
                    self.tasks.len(),
                    &control,
                )?;
                trial.estimate = estimate;
                Ok(trial)
            };
            trials.push(runs.take_or_run(self.key(partition, plans, task), run)?);
            console.status(|| format!("{name}: {} of {boards} done", trials.len()));
        }
        Ok(Series {
            name: name.into(),
            trials,
        })
    }

    pub fn ranking(&self) -> Ranking<'_> {
        Ranking(self.entries.iter().map(|entry| &entry.series).collect())
    }

    /// The rows of each partition in turn, in the order of the boards.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        let trials = self.entries.iter().flat_map(|entry| &entry.series.trials);
        trials.map(|trial| &trial.row)
    }

    /// Names the answers that contradict the input's lengths.
    pub fn check_lengths(&mut self, console: &Console) {
        let fault = |row: &Row| Some(format!("board {}: {}", row.id, row.contradiction()?));
        let faults = self
            .rows()
            .filter_map(fault)
            .inspect(|fault| console.warn(fault));
        self.faults.contradicted = faults.count() as u64;
    }
}
