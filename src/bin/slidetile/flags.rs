//! Groups of flags that several commands share.
//!
//! The doc comments of fields are the command's help, so they end without a full stop.

use crate::{advice::advising_style, console::Console, exit::Result, values};
use slidetile::{
    Algorithm, Columns, Cost, FieldChoice, Heuristic, Metric, MoveStyle, Options, Partition,
    ReadOptions, Resources, Size, Solver,
    batch::RowStyle,
    pdb::TableFolder,
    results::{Format, Row, Sheet},
};
use std::{path::PathBuf, time::Duration};

/// The folder, within that of the tables, in which `--optimal` saves its searches.
const SEARCHES: &str = "searches";

#[derive(clap::Args)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// ROWSxCOLUMNS, for boards that do not show their rows
    #[arg(long)]
    size: Option<Size>,
    /// last (the default), first, top-row, another name, or a board
    ///
    /// last is 1 2 ... 0, first is 0 1 2 ..., and spiral winds inwards. top-row, left-column and
    /// fringe are that much of last. rows, columns and checkerboard want each tile in its own row, in
    /// its own column, or on its own colour. In a board, ? is any tile, and equal numbers are
    /// interchangeable.
    #[arg(long, value_parser = values::goal)]
    goal: Option<String>,
    /// The number that stands for the blank [default: 0]
    ///
    /// The other tiles keep their order.
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-1..))]
    #[arg(hide_short_help = true)]
    blank: Option<i64>,
    /// What each line holds, such as id,board,length
    ///
    /// The names are id, size, board, goal, moves and length. _ ignores one column, and a final ...
    /// ignores the rest.
    #[arg(long)]
    #[arg(hide_short_help = true)]
    columns: Option<Columns>,
    /// The CSV or JSON field that holds something
    ///
    /// WHAT is board, goal, id, length, size or moves, or _ to ignore the field. The flag may be
    /// repeated.
    #[arg(long, value_name = "WHAT=NAME")]
    #[arg(hide_short_help = true)]
    field: Vec<FieldChoice>,
    /// Skip the first N lines
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    #[arg(hide_short_help = true)]
    skip: usize,
    /// How moves are written: the blank's direction, the tile's direction, or the tile's number
    ///
    /// A record that names its own notation is read in that.
    #[arg(long, default_value = "blank", ignore_case = true, value_parser = values::notation())]
    #[arg(hide_short_help = true)]
    pub notation: MoveStyle,
}

impl BoardFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.size = self.size;
        options.goal = self.goal.clone();
        // A -1 is the blank without being named.
        options.blank = self.blank.and_then(|blank| blank.try_into().ok());
        options.columns = self.columns.clone();
        options.fields = self.field.clone();
        options.skip = self.skip;
        options.notation = self.notation;
        options
    }

    /// Whether any of them says how a file is laid out.
    pub fn describe_file(&self) -> bool {
        self.size.is_some()
            || self.blank.is_some()
            || self.columns.is_some()
            || !self.field.is_empty()
            || self.skip > 0
    }
}

#[derive(clap::Args)]
pub struct FieldsFlag {
    /// Write only these fields, such as id,length
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(hide_short_help = true)]
    fields: Vec<String>,
}

impl FieldsFlag {
    pub fn is_given(&self) -> bool {
        !self.fields.is_empty()
    }

    fn has(&self, field: &str) -> bool {
        let is_it = |name: &String| name.trim().eq_ignore_ascii_case(field);
        self.fields.iter().any(is_it)
    }

    /// The chosen fields of a sheet, or else all.
    pub fn of(&self, whole: Sheet) -> Result<Sheet> {
        if self.fields.is_empty() {
            return Ok(whole);
        }
        Ok(whole.select(&self.fields)?)
    }

    /// The sheet of rows that has the chosen fields, if any are chosen.
    pub fn of_rows(&self, format: Format) -> Result<Option<Sheet>> {
        // Text leaves some fields out, but any may be chosen.
        let every = Row::sheet_with_best_moves(Format::Csv).with(MetricFlag::FIELD);
        let every = CostFlag::FIELDS.into_iter().fold(every, Sheet::with);
        let every = Sheet::new(format, every.columns().iter().copied());
        self.is_given().then(|| self.of(every)).transpose()
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct MetricFlag {
    /// What counts as one move
    ///
    /// The default is stm. Giving this flag adds the field metric to the output.
    #[arg(long, ignore_case = true, value_parser = values::metric())]
    pub metric: Option<Metric>,
}

impl MetricFlag {
    pub const FIELD: &str = "metric";

    pub fn get(self) -> Metric {
        self.metric.unwrap_or_default()
    }

    /// The value of the field `metric`, if there is one.
    pub fn name(self) -> Option<&'static str> {
        self.metric.map(Metric::name)
    }

    /// A sheet, with that field if there is one.
    pub fn add_to(self, sheet: Sheet) -> Sheet {
        match self.metric {
            Some(_) => sheet.with(MetricFlag::FIELD),
            None => sheet,
        }
    }

    /// Makes sure of the field if it is among the chosen `fields`.
    pub fn provide(&mut self, fields: &FieldsFlag) {
        if fields.has(MetricFlag::FIELD) {
            self.metric.get_or_insert_default();
        }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct CostFlag {
    /// The cost of moving a tile
    ///
    /// The default is unit. With any other, the best solution is the cheapest. Giving this flag adds
    /// the fields cost and cost_kind to solutions.
    #[arg(long, ignore_case = true, value_parser = values::cost())]
    #[arg(hide_short_help = true)]
    pub cost: Option<Cost>,
}

impl CostFlag {
    const FIELDS: [&str; 2] = ["cost", "cost_kind"];

    pub fn get(self) -> Cost {
        self.cost.unwrap_or_default()
    }

    /// A sheet, with those fields if there are any.
    pub fn add_to(self, sheet: Sheet) -> Sheet {
        let fields = CostFlag::FIELDS.into_iter().filter(|_| self.cost.is_some());
        fields.fold(sheet, Sheet::with)
    }

    /// Makes sure of the fields if one is among the chosen `fields`.
    pub fn provide(&mut self, fields: &FieldsFlag) {
        if CostFlag::FIELDS.iter().any(|field| fields.has(field)) {
            self.cost.get_or_insert_default();
        }
    }
}

#[derive(clap::Args)]
pub struct LimitFlags {
    /// Stop each board after this long
    ///
    /// The time to build tables does not count.
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// Stop each board after generating this many nodes
    #[arg(long, value_name = "NODES")]
    #[arg(hide_short_help = true)]
    node_limit: Option<u64>,
}

impl LimitFlags {
    pub fn apply(&self, options: &mut Options) {
        options.time_limit = self.time_limit;
        options.node_limit = self.node_limit;
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineFlags {
    /// Threads to use [default: all cores]
    ///
    /// The default keeps to the affinity and cgroup limits of the process.
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub threads: Option<usize>,
    /// Memory to use, such as 512M or 16G
    ///
    /// The default is four fifths of what the system allows. It does not cover open tables, the
    /// line or JSON list being read, or a few megabytes a thread.
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    pub memory: Option<u64>,
}

impl MachineFlags {
    pub fn resources(&self) -> Result<Resources> {
        Ok(Resources::new(self.threads, self.memory)?)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.threads = self.threads;
        options.memory = self.memory;
        options
    }
}

#[derive(clap::Args)]
pub struct FolderFlag {
    /// The folder for tables
    ///
    /// The default is $SLIDETILE_CACHE, or else slidetile in the platform's cache folder.
    #[arg(long, value_name = "DIR", value_parser = values::folder())]
    #[arg(hide_short_help = true)]
    tables: Option<PathBuf>,
}

impl FolderFlag {
    pub fn folder(&self) -> Option<TableFolder> {
        let given = self.tables.as_ref().map(TableFolder::new);
        given.or_else(TableFolder::standard)
    }

    pub fn path(&self) -> Option<PathBuf> {
        Some(self.folder()?.path().into())
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tables")]
pub struct TableFlags {
    /// The pattern databases to use: a name or a partition file [default: auto]
    ///
    /// The names are auto, 7-8, 9-6, 6-6-3, 5-5-5, 6-6-6-6, 5x5-small, 5x5-large, 5x5-all, 8-8-8
    /// and 8-8-8-mspiegel.
    #[arg(long, value_name = "NAME_OR_FILE", value_parser = values::partition)]
    #[arg(hide_short_help = true)]
    partition: Option<Partition>,
    #[command(flatten)]
    folder: FolderFlag,
    /// Never build a table
    ///
    /// If one is missing, exit with 4, and print the command that builds it.
    #[arg(long)]
    #[arg(hide_short_help = true)]
    no_build: bool,
    /// Do not look up the board's mirror image
    #[arg(long)]
    #[arg(hide_short_help = true)]
    no_mirror: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

impl TableFlags {
    /// The given flags that matter only where tables are used.
    fn given(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--tables", self.folder.tables.is_some()),
            ("--no-build", self.no_build),
            ("--no-mirror", self.no_mirror),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, is_given)| is_given.then_some(flag))
    }

    pub fn options(&self) -> Options {
        let mut options = self.machine.options();
        options.partition = self.partition.clone();
        options.tables = self.folder.path();
        options.build_tables = !self.no_build;
        options.mirror = !self.no_mirror;
        options
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Prune {
    /// Paths that repeat an earlier path's effect
    Duplicates,
    /// Only the move back, as most papers count nodes
    Parent,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Prove the solution shortest, at any size
    ///
    /// This picks the best tables and search for the board. A long proof says how long it will
    /// take, and resumes if the same command is run again.
    #[arg(long)]
    pub optimal: bool,
    /// auto, idastar, astar, bfs or fast
    ///
    /// auto is optimal up to 16 cells. Above that it proves what takes a few seconds, and otherwise
    /// answers as fast does.
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = values::algorithm())]
    #[arg(value_name = "NAME", hide_possible_values = true)]
    algorithm: Algorithm,
    #[command(flatten)]
    metric: MetricFlag,
    #[command(flatten)]
    cost: CostFlag,
    /// The estimate for idastar and astar
    ///
    /// The default is pdb up to 25 cells, and linear-conflict above.
    #[arg(long, ignore_case = true, value_parser = values::heuristic())]
    #[arg(hide_short_help = true)]
    heuristic: Option<Heuristic>,
    /// List every optimal solution
    #[arg(long)]
    #[arg(hide_short_help = true)]
    all: bool,
    /// Add the field best_moves: every first move of an optimal solution
    #[arg(long)]
    #[arg(hide_short_help = true)]
    best_moves: bool,
    /// Multiply the estimate by W
    ///
    /// The search is quicker, but its solution may be up to W times too long.
    #[arg(long, value_name = "W", default_value_t = Options::default().weight)]
    #[arg(hide_short_help = true)]
    weight: f64,
    /// The effort of fast, from 0 to 12 [default: 5]
    ///
    /// 0 is plain reduction. More effort takes longer, and never gives a longer solution.
    #[arg(long, value_name = "N")]
    #[arg(hide_short_help = true)]
    effort: Option<u8>,
    /// The paths that idastar prunes [default: duplicates]
    #[arg(long, value_enum)]
    #[arg(hide_short_help = true)]
    prune: Option<Prune>,
    #[command(flatten)]
    limits: LimitFlags,
    /// Write runs of moves as R2D
    #[arg(long)]
    #[arg(hide_short_help = true)]
    compact: bool,
    #[command(flatten)]
    tables: TableFlags,
}

impl SearchFlags {
    fn options(&self) -> Options {
        let mut options = self.tables.options();
        options.algorithm = self.algorithm;
        options.metric = self.metric.get();
        options.cost = self.cost.get();
        options.heuristic = self.heuristic;
        options.all = self.all;
        options.weight = self.weight;
        options.effort = self.effort.unwrap_or(options.effort);
        options.prune_duplicates = self.prune != Some(Prune::Parent);
        options.best_moves = self.best_moves;
        options.optimal = self.optimal;
        options.answer_when_stopped = true;
        let tables = options.tables.as_ref().filter(|_| self.optimal);
        options.checkpoints = tables.map(|folder| folder.join(SEARCHES));
        self.limits.apply(&mut options);
        options
    }

    /// Makes `auto` mean the search that has forecasts and checkpoints.
    pub fn prefer_idastar(&mut self) {
        if self.options().resolved_algorithm() == Algorithm::Auto {
            self.algorithm = Algorithm::IdaStar;
        }
    }

    /// Finds best moves, and names the metric and the cost, if they are among the chosen `fields`.
    pub fn provide(&mut self, fields: &FieldsFlag) {
        self.best_moves |= fields.has("best_moves");
        self.metric.provide(fields);
        self.cost.provide(fields);
    }

    /// The solver, after a notice of any flag that it will ignore.
    pub fn solver(&self, console: &Console) -> Result<Solver> {
        let solver = Solver::new(self.options())?;
        let algorithm = solver.options().resolved_algorithm();
        let may_run = |wanted| algorithm == wanted || algorithm == Algorithm::Auto;
        let search = format!("--algorithm {algorithm}");
        let is_above_default = solver.options().effort > Options::default().effort;
        let without_tables = match self.heuristic {
            _ if algorithm == Algorithm::Fast && is_above_default => None,
            _ if matches!(algorithm, Algorithm::Bfs | Algorithm::Fast) => Some(search.clone()),
            Some(Heuristic::Pdb) | None => None,
            Some(heuristic) => Some(format!("--heuristic {heuristic}")),
        };
        let notice = |flag: &str, cause: &str| {
            console.notice(&format!("{flag} does nothing with {cause}"));
        };
        if self.effort.is_some() && !may_run(Algorithm::Fast) {
            notice("--effort", &search);
        }
        if self.prune.is_some() && !may_run(Algorithm::IdaStar) {
            notice("--prune", &search);
        } else if self.prune.is_some() && self.metric.get() == Metric::MultiTile {
            notice("--prune", "--metric mtm");
        }
        if let Some(cause) = without_tables {
            self.tables.given().for_each(|flag| notice(flag, &cause));
        }
        Ok(solver)
    }

    pub fn style(&self, notation: MoveStyle) -> RowStyle {
        let mut style = advising_style();
        style.notation = notation;
        style.compact = self.compact;
        style.names_metric = self.metric.name().is_some();
        style.names_cost = self.cost.cost.is_some();
        style
    }
}
