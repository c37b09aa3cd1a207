//! Solves the same boards with each method.

use super::{
    method::Method,
    unfinished::{RunKey, UnfinishedRuns},
};
use crate::{
    compare::series::{DEFAULT_NODE_LIMIT, Ranking, Series, Trial},
    console::Console,
    exit::{Failure, FaultCounts, Result, cannot},
};
use slidetile::{
    Board, Existing, GoalSet, Instance, Options, Reader, Solver,
    pdb::{Pattern, TablePlan},
    results::Row,
    units,
};
use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    time::{Duration, Instant},
};

/// The results of one method on all the boards.
pub struct MethodResult {
    pub method: Method,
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

pub struct FileComparison {
    /// The options of the searches, apart from the method.
    pub options: Options,
    /// The threads that build tables, if not all.
    build_threads: Option<usize>,
    /// There is at least one.
    pub tasks: Vec<Task>,
    pub entries: Vec<MethodResult>,
    pub faults: FaultCounts,
}

impl FileComparison {
    /// Takes the boards that can be solved, and names the others.
    pub fn on(
        instances: Reader,
        options: Options,
        build_threads: Option<usize>,
        console: &Console,
    ) -> Result<FileComparison> {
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
        Ok(FileComparison {
            options,
            build_threads,
            tasks,
            entries: Vec::new(),
            faults,
        })
    }

    /// Runs one search at a time, and saves each in the folder `out`. The methods of each of the
    /// `groups` share their tables. Those that are built afresh go in a folder within `out`.
    pub fn run(
        &mut self,
        groups: &[Vec<Method>],
        out: &Path,
        existing: Existing,
        console: &Console,
    ) -> Result<UnfinishedRuns> {
        // A method that does not suit the boards is refused before the work begins.
        let mut plans = Vec::new();
        let mut wanted = HashSet::new();
        for methods in groups {
            let of_group = self.plan(&methods[0])?;
            for method in methods {
                Solver::new(self.options_with(method))?;
                wanted.extend(
                    self.tasks
                        .iter()
                        .map(|task| self.key(method, &of_group, task)),
                );
            }
            plans.push(of_group);
        }
        let mut runs = UnfinishedRuns::open(out, |key| wanted.contains(key), existing)?;
        if runs.earlier() > 0 {
            let earlier = units::counted(runs.earlier() as u64, "finished run");
            console.notice(&format!(
                "going on from {}: {earlier}",
                runs.path().display()
            ));
        }
        for (methods, plans) in groups.iter().zip(&plans) {
            let fresh = tempfile::tempdir_in(out).map_err(cannot("write in", out))?;
            let table_bytes = plans.values().map(|plan| plan.file_bytes).sum();
            let is_rebuilt = table_bytes <= REBUILT_BYTES;
            let folder = if is_rebuilt {
                Some(fresh.path().into())
            } else {
                self.options.tables.clone()
            };
            let is_all_new = is_rebuilt || plans.values().all(|plan| !plan.present);
            let mut build_time = None;
            for method in methods {
                let mut options = self.options_with(method);
                options.tables.clone_from(&folder);
                if method.has_tables() && build_time.is_none() {
                    console.status(|| format!("{}: building its tables", method.estimate.name()));
                    build_time = Some(self.build(options.clone(), console)?);
                }
                let solver = Solver::new(options)?;
                let series = self.solve(&solver, method, plans, &mut runs, console)?;
                self.entries.push(MethodResult {
                    method: method.clone(),
                    tables: plans.len(),
                    table_bytes,
                    build_time: build_time.filter(|_| is_all_new),
                    series,
                });
            }
        }
        Ok(runs)
    }

    fn key(&self, method: &Method, plans: &TablePlans, task: &Task) -> RunKey {
        RunKey {
            method: method.full_name(),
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

    fn options_with(&self, method: &Method) -> Options {
        let mut options = self.options.clone();
        options.algorithm = method.algorithm;
        options.weight = method.weight;
        options.heuristic = Some(method.estimate.heuristic());
        options.partition = method.estimate.partition().cloned();
        if !method.has_tables() {
            options.node_limit.get_or_insert(DEFAULT_NODE_LIMIT);
        }
        options
    }

    /// The goals that differ in their tables. Those of a whole goal depend only on its size and the
    /// home of its blank.
    fn goals(&self) -> impl Iterator<Item = &GoalSet> {
        let kind = |goal: &GoalSet| {
            let partial = goal.whole().is_none().then(|| goal.to_string());
            (goal.size(), goal.example().blank(), partial)
        };
        let goals = self.tasks.iter().map(|task| (kind(&task.goal), &task.goal));
        BTreeMap::from_iter(goals).into_values()
    }

    fn plan(&self, method: &Method) -> Result<TablePlans> {
        let solver = Solver::new(self.options_with(method))?;
        let mut plans = BTreeMap::new();
        for goal in self.goals().filter(|_| method.has_tables()) {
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
        method: &Method,
        plans: &TablePlans,
        runs: &mut UnfinishedRuns,
        console: &Console,
    ) -> Result<Series> {
        // A search may build further tables, and a notice would say that those are to be kept.
        let has_temporary_tables =
            method.has_tables() && solver.options().tables != self.options.tables;
        let control = if has_temporary_tables {
            console.silent_control()
        } else {
            console.control()
        };
        let name = method.name();
        let heuristic = method.estimate.heuristic();
        let boards = units::counted(self.tasks.len() as u64, "board");
        let mut trials = Vec::new();
        for task in &self.tasks {
            let run = || {
                // A search starts from only two of the views.
                let estimate = solver.estimate(&task.board, &task.goal, heuristic, &control)?;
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
            trials.push(runs.take_or_run(self.key(method, plans, task), run)?);
            console.status(|| format!("{name}: {} of {boards} done", trials.len()));
        }
        Ok(Series { name, trials })
    }

    pub fn ranking(&self) -> Ranking<'_> {
        Ranking(self.entries.iter().map(|entry| &entry.series).collect())
    }

    /// The rows of each method in turn, in the order of the boards.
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
