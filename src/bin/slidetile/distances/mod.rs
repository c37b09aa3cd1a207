//! `slidetile distances`

mod layers;
mod list;
mod plan;
mod plot;

use crate::{
    console::Console,
    exit::{Exit, Failure, Result},
    flags::{MachineFlags, MetricFlag},
    launch::Launch,
    output_file::OutputFile,
    values::{self, STANDARD_STREAM},
};
use layers::LayerPrinter;
use list::{ListFile, ListFlag, WantedList};
use slidetile::{
    Control, DistanceMethod, DistanceOptions, DistancePlan, Distribution, Existing, Goal, GoalSet,
    Size, results::Format, units,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

const MAX_PLANNED_RANKS: i64 = 65_536;

/// Count the states at every distance from a goal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile distances 3x4 --antipodes farthest.txt --plot 3x4.svg
  slidetile distances 3x5 --dir run --memory 8G --plan
  slidetile distances 5x5 --goal top-row
  slidetile distances 4x4 --max-depth 12 --list 12 twelve.txt")]
pub struct DistancesArgs {
    /// ROWSxCOLUMNS
    ///
    /// A board of over 16 cells needs --max-depth, or a partial goal.
    size: Size,
    /// A name, such as last or top-row, or a board
    ///
    /// The names are last, first, spiral, top-row, left-column, fringe, rows, columns and
    /// checkerboard. In a board, ? is any tile, and equal numbers are interchangeable.
    #[arg(long, default_value = "last")]
    goal: String,
    #[command(flatten)]
    metric: MetricFlag,
    /// Stop after this layer
    ///
    /// The memory then depends on the layers, and not on the whole state space.
    #[arg(long, value_name = "DEPTH")]
    max_depth: Option<usize>,
    /// A folder for checkpoints and overflow
    ///
    /// The same command resumes from it. Layers that do not fit in memory go there too.
    #[arg(long, value_parser = values::folder())]
    dir: Option<PathBuf>,
    /// Write the farthest boards to a file
    ///
    /// batch can read that file.
    #[arg(long, value_name = "FILE", conflicts_with = "max_depth")]
    #[arg(value_parser = values::non_array_file())]
    antipodes: Option<PathBuf>,
    #[command(flatten)]
    list: ListFlag,
    /// Draw the distribution
    #[arg(long, value_name = "FILE.svg", value_parser = values::non_array_file())]
    plot: Option<PathBuf>,
    /// Replace the files of --antipodes, --list and --plot if they exist
    #[arg(long)]
    #[arg(hide_short_help = true)]
    force: bool,
    /// Estimate memory, disk and time, without counting
    #[arg(long)]
    plan: bool,
    /// Plan for this many MPI ranks
    #[arg(long, value_name = "N", requires = "plan")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_PLANNED_RANKS))]
    #[arg(hide_short_help = true)]
    ranks: Option<u32>,
    /// Output format
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    #[arg(hide_short_help = true)]
    format: Format,
    #[command(flatten)]
    machine: MachineFlags,
}

impl DistancesArgs {
    pub fn run(self, launch: &Launch, console: &Console) -> Result<Exit> {
        let goal = Goal::parse(&self.goal, Some(self.size))?.set(self.size)?;
        if !launch.leads() {
            console.silence();
            if !self.plan && self.is_shared(&goal) {
                launch.distances(&goal, &self.options(), &console.control())?;
            }
        } else if self.plan {
            let ranks = self.ranks.map_or(launch.ranks(), |ranks| ranks as usize);
            let plan = DistancePlan::for_ranks(&goal, &self.options(), ranks)?;
            let list = self.list.wanted(self.metric.get())?;
            let list = list.map(|list| list.expected(&goal, &plan));
            plan::print(&plan, list, ranks, self.metric, self.format, console)?;
        } else {
            self.count(&goal, launch, console)?;
        }
        Ok(Exit::Done)
    }

    fn options(&self) -> DistanceOptions {
        let mut options = DistanceOptions::default();
        options.max_depth = self.max_depth;
        options.metric = self.metric.get();
        options.dir = self.dir.clone();
        options.threads = self.machine.threads;
        options.memory = self.machine.memory;
        options
    }

    /// Ranks share a count with a bit for each state. A sparse one is the leader's alone.
    fn is_shared(&self, goal: &GoalSet) -> bool {
        let plan = DistancePlan::new(goal, &self.options());
        !plan.is_ok_and(|plan| plan.method == DistanceMethod::Sparse)
    }

    fn count(&self, goal: &GoalSet, launch: &Launch, console: &Console) -> Result<()> {
        let list = self.list.wanted(self.metric.get())?;
        self.check_names(list.as_ref(), console)?;
        let may_be_resumed = self.dir.is_some() && !self.force;
        let list = match list {
            Some(list) if may_be_resumed && list.is_written(goal) => {
                console.notice(&list.kept_notice());
                None
            }
            Some(list) => Some(Arc::new(list.start(
                goal,
                values::existing(self.force),
                console,
            )?)),
            None => None,
        };
        let printer = LayerPrinter::new(goal, self.metric, self.format, console);
        let found = printer.print_during(list.clone(), |control| {
            let alone = Launch::alone();
            let launch = if self.is_shared(goal) { launch } else { &alone };
            self.count_and_list(goal, launch, list.as_deref(), control)
        })?;
        console.clear();
        if let Some(list) = list {
            list.close(&found, console)?;
        }
        layers::print(goal, &found, self.metric, self.format, console)?;
        if self.dir.is_some() {
            report_traffic(&found, console);
        }
        if let Some(path) = &self.antipodes {
            self.publish(path, &layers::antipode_list(goal, &found), console)?;
        }
        if let Some(path) = &self.plot {
            self.publish(path, &plot::draw(self.size, &found)?, console)?;
        }
        Ok(())
    }

    fn count_and_list(
        &self,
        goal: &GoalSet,
        launch: &Launch,
        list: Option<&ListFile>,
        control: &Control,
    ) -> Result<Distribution> {
        let options = self.options();
        let Some(list) = list else {
            return launch.distances(goal, &options, control);
        };
        launch.list_states(goal, list.depth(), &options, control, |_, board| {
            list.add(board)
        })
    }

    /// Refuses a name that is taken before the work begins. A resumed run may find its own files,
    /// so there that waits until the contents are known.
    fn check_names(&self, list: Option<&WantedList>, console: &Console) -> Result<()> {
        let paths = [&self.antipodes, &self.plot].into_iter().flatten();
        let streams = paths
            .clone()
            .filter(|path| *path == Path::new(STANDARD_STREAM))
            .count();
        if streams + usize::from(list.is_some_and(WantedList::is_standard_output)) > 1 {
            return Err(Failure::usage(
                "only one output can be -, the standard output",
            ));
        }
        let existing = match self.dir {
            Some(_) => Existing::Replace,
            None => values::existing(self.force),
        };
        for path in paths {
            OutputFile::new(path, existing, console)?;
        }
        Ok(())
    }

    fn publish(&self, path: &Path, text: &str, console: &Console) -> Result<()> {
        let length = text.len() as u64;
        let is_there = path != STANDARD_STREAM
            && path.metadata().is_ok_and(|found| found.len() == length)
            && std::fs::read(path).is_ok_and(|old| old == text.as_bytes());
        if !is_there {
            OutputFile::new(path, values::existing(self.force), console)?.finish(text)?;
        }
        Ok(())
    }
}

fn report_traffic(found: &Distribution, console: &Console) {
    let read = found.bytes_read;
    let written = found.bytes_written;
    let read = units::bytes(read);
    let written = units::bytes(written);
    let seconds = console.seconds();
    console.notice(&format!(
        "read {read} and wrote {written} in {seconds:.1} s"
    ));
}
