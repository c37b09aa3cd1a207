//! Groups of flags that several commands share.
//!
//! The doc comments of fields are the command's help, so they end without a full stop.

use crate::{advice::advising_style, failure::Result, values};
use slidetile::{
    Algorithm, Columns, Heuristic, Notation, Options, Partition, ReadOptions, Resources, Size,
    batch::RowStyle, pdb::TableFolder,
};
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// ROWSxCOLUMNS, for boards that do not show their rows
    #[arg(long)]
    size: Option<Size>,
    /// last (1 2 ... 0, the default), first (0 1 2 ...), spiral, or a board
    #[arg(long, value_parser = values::goal)]
    goal: Option<String>,
    /// What a line of bare numbers holds: id,board,length, leaving out what is not there
    #[arg(long)]
    columns: Option<Columns>,
}

impl BoardFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.size = self.size;
        options.goal = self.goal.clone();
        options.columns = self.columns;
        options
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineFlags {
    /// Threads to use [default: all that affinity and cgroup limits allow]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    pub threads: Option<usize>,
    /// Memory to keep to, such as 512M or 16G [default: most of what is allowed]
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
    /// The folder for tables [default: $SLIDETILE_CACHE, else the platform's cache folder]
    #[arg(long, value_name = "DIR")]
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
    /// 7-8, 6-6-3, 5-5-5, 6-6-6-6, 5x5-small, 5x5-large, 8-8-8, or a partition file
    #[arg(long, value_name = "NAME_OR_FILE", value_parser = values::partition)]
    partition: Option<Partition>,
    #[command(flatten)]
    folder: FolderFlag,
    /// Never build a table: exit with 4, and print the command that does
    #[arg(long)]
    no_build: bool,
    /// Leave out the look-up of the board's mirror image
    #[arg(long)]
    no_mirror: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

impl TableFlags {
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
enum Prune {
    /// Paths that repeat an earlier path's effect
    Duplicates,
    /// Only the move back, as most papers count nodes
    Parent,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// auto is optimal up to 16 cells; above that it tries briefly, then answers as fast does
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = values::algorithm())]
    algorithm: Algorithm,
    /// The estimate for idastar and astar [default: pdb up to 25 cells, else linear-conflict]
    #[arg(long, ignore_case = true, value_parser = values::heuristic())]
    heuristic: Option<Heuristic>,
    /// List every optimal solution
    #[arg(long)]
    all: bool,
    /// Multiply the estimate by W: quicker, but up to W times too long
    #[arg(long, value_name = "W", default_value_t = Options::default().weight)]
    weight: f64,
    /// For fast: from 0 (plain reduction) to 10; each step doubles the time
    #[arg(long, value_name = "N", default_value_t = Options::default().effort)]
    effort: u8,
    /// What idastar leaves out
    #[arg(long, value_enum, default_value = "duplicates")]
    prune: Prune,
    /// Give up on a board after this long, not counting the building of tables
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// Give up on a board after generating this many nodes
    #[arg(long, value_name = "NODES")]
    node_limit: Option<u64>,
    /// Whose way a move's letter names
    #[arg(long, default_value = "blank", ignore_case = true, value_parser = values::notation())]
    notation: Notation,
    /// Write runs of moves as R2D
    #[arg(long)]
    compact: bool,
    #[command(flatten)]
    tables: TableFlags,
}

impl SearchFlags {
    pub fn options(&self) -> Options {
        let mut options = self.tables.options();
        options.algorithm = self.algorithm;
        options.heuristic = self.heuristic;
        options.all = self.all;
        options.weight = self.weight;
        options.effort = self.effort;
        options.prune_duplicates = self.prune == Prune::Duplicates;
        options.time_limit = self.time_limit;
        options.node_limit = self.node_limit;
        options
    }

    pub fn style(&self) -> RowStyle {
        let mut style = advising_style();
        style.notation = self.notation;
        style.compact = self.compact;

        style
    }
}
