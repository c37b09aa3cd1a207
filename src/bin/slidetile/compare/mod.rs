//! `slidetile compare`

mod conclusions;
mod experiment;
mod measure;
mod partitions;
mod plot;
mod report;

use crate::{
    console::Console,
    exit::{Exit, Failure, Result, cannot},
    flags::{BoardFlags, FolderFlag, MachineFlags, Prune},
    scramble::new_seed,
    source::Source,
    values,
};
use experiment::{Comparison, Experiment};
use measure::Measure;
use partitions::PartitionComparison;
use slidetile::{
    Algorithm, Goal, Heuristic, Options, Partition, Reader, Size,
    results::{Draft, Format},
};
use std::{
    fmt::Display,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

const MAX_SIZES: usize = 100;
const MAX_STARTS: i64 = 10_000;
/// The node limit of a run with a heuristic, since the weakest would not end.
const DEFAULT_NODE_LIMIT: u64 = 3_000_000;
/// The flags that make boards, and choose what to run on them.
const FLAGS_OF_HEURISTICS: [&str; 6] =
    ["sizes", "starts", "seed", "walk", "algorithm", "heuristic"];

const RESULTS_FILE: &str = "results.csv";
const TIME_FILE: &str = "time.svg";
const NODES_FILE: &str = "nodes.svg";
const ESTIMATES_FILE: &str = "estimates.svg";
const REPORT_FILE: &str = "report.html";

/// Compare heuristics on random boards, or partitions on a file's, and write a report with plots
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile compare --seed 1
  slidetile compare --sizes 3,4 --starts 20 --walk 30 --out small
  slidetile compare boards.txt --partition 7-8 --partition 6-6-3 --prune parent")]
pub struct CompareArgs {
    /// The boards to compare partitions on, or - for standard input
    #[arg(requires = "partition", conflicts_with_all = FLAGS_OF_HEURISTICS)]
    file: Option<PathBuf>,
    /// A partition to run IDA* with on those boards. It may be repeated
    #[arg(long, value_name = "NAME_OR_FILE", requires = "file", value_parser = values::partition)]
    partition: Vec<Partition>,
    /// The paths that IDA* then leaves out [default: duplicates]
    #[arg(long, value_enum, requires = "file")]
    prune: Option<Prune>,
    /// Leave out its look-up of the board's mirror image
    #[arg(long, requires = "file")]
    no_mirror: bool,
    /// The boards' sizes, with commas between them
    #[arg(long, value_delimiter = ',', default_value = "8,10,20")]
    sizes: Vec<Size>,
    /// The boards of each size
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_STARTS))]
    starts: u32,
    /// Gives the same boards as scramble does [default: a new one, which is reported]
    #[arg(long)]
    seed: Option<u64>,
    /// The random moves from the goal that make a board
    #[arg(long, value_name = "MOVES|MIN..MAX", default_value = "36..40")]
    #[arg(value_parser = values::walk)]
    walk: RangeInclusive<usize>,
    /// The search
    #[arg(long, default_value = "astar", ignore_case = true)]
    #[arg(value_parser = values::informed_algorithm())]
    algorithm: Algorithm,
    /// The heuristics, with commas between them
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic())]
    #[arg(default_value = values::EVERY_HEURISTIC)]
    heuristic: Vec<Heuristic>,
    /// Stop a run after generating this many nodes [default: 3000000, and none for partitions]
    #[arg(long, value_name = "NODES")]
    node_limit: Option<u64>,
    /// Stop a run after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// The folder for results.csv, report.html and the plots
    #[arg(long, value_name = "DIR", default_value = "comparison")]
    out: PathBuf,
    /// Replace those files if they exist
    #[arg(long)]
    force: bool,
    /// The form of the summary on standard output
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    folder: FolderFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl CompareArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let exit = match &self.file {
            Some(path) => self.compare_partitions(path, console)?,
            None => self.compare_heuristics(console)?,
        };
        console.notice(&format!(
            "the report is {}; in its averages, a run that hit a limit counts as far as it got",
            self.out.join(REPORT_FILE).display()
        ));
        Ok(exit)
    }

    fn compare_partitions(&self, path: &Path, console: &Console) -> Result<Exit> {
        let source = Source::open(path, console)?;
        source.check_apart(&self.out.join(RESULTS_FILE))?;
        let instances = console.remarking(Reader::new(source, self.boards.options()));
        let mut options = self.options();
        options.algorithm = Algorithm::IdaStar;
        options.node_limit = self.node_limit;
        options.prune_duplicates = self.prune != Some(Prune::Parent);
        options.mirror = !self.no_mirror;
        let mut comparison =
            PartitionComparison::on(instances, options, self.machine.threads, console)?;
        self.make_room_for([RESULTS_FILE, ESTIMATES_FILE, NODES_FILE, REPORT_FILE])?;
        comparison.run(&self.partition, &self.out, console)?;
        console.clear();
        comparison.check_lengths(console);

        let estimates_plot = partitions::estimates_plot(&comparison)?;
        let nodes_plot = partitions::nodes_plot(&comparison)?;
        let input = path.to_string_lossy();
        let report = partitions::report(&comparison, &input, &estimates_plot, &nodes_plot)?;
        self.draft(RESULTS_FILE)?
            .publish_bytes(partitions::results(&comparison))?;
        self.draft(ESTIMATES_FILE)?.publish_bytes(estimates_plot)?;
        self.draft(NODES_FILE)?.publish_bytes(nodes_plot)?;
        self.draft(REPORT_FILE)?.publish_bytes(report)?;
        console.print(&partitions::summary(&comparison, self.format))?;
        Ok(comparison.faults.exit())
    }

    fn compare_heuristics(&self, console: &Console) -> Result<Exit> {
        if self.boards.describe_file() {
            return Err(Failure::usage(
                "--size, --columns, --field and --skip are for a file of boards; without one, \
                 give --sizes",
            ));
        }
        let sizes = values::distinct(&self.sizes);
        let goal = match self.boards.options().goal {
            Some(goal) => Goal::parse(&goal, sizes.first().copied())?,
            None => Goal::default(),
        };
        for &size in &sizes {
            goal.board(size)?;
        }
        if sizes.len() > MAX_SIZES {
            let fault = format!("a comparison takes at most {MAX_SIZES} sizes");
            return Err(Failure::usage(fault));
        }
        self.make_room_for([RESULTS_FILE, TIME_FILE, NODES_FILE, REPORT_FILE])?;

        let experiment = Experiment {
            sizes,
            heuristics: values::distinct(&self.heuristic),
            starts: self.starts as usize,
            seed: self.seed.unwrap_or_else(|| new_seed(console)),
            walk: self.walk.clone(),
            goal,
            options: self.options(),
        };
        let comparison = experiment.run(console)?;
        console.clear();
        self.publish(&comparison)?;
        console.print(&report::summary(&comparison, self.format))?;
        Ok(Exit::Done)
    }

    /// A name that is taken is refused before the work begins.
    fn make_room_for(&self, names: [&str; 4]) -> Result<()> {
        std::fs::create_dir_all(&self.out).map_err(cannot("make the folder", &self.out))?;
        names.iter().try_for_each(|name| self.draft(name).map(drop))
    }

    fn options(&self) -> Options {
        let mut options = self.machine.options();
        // On one thread, the same boards give the same node counts.
        options.threads.get_or_insert(1);
        options.algorithm = self.algorithm;
        options.node_limit = self.node_limit.or(Some(DEFAULT_NODE_LIMIT));
        options.time_limit = self.time_limit;
        options.tables = self.folder.path();
        options
    }

    fn draft(&self, name: &str) -> Result<Draft> {
        let existing = values::existing(self.force);
        Ok(Draft::new(&self.out.join(name), existing)?)
    }

    fn publish(&self, comparison: &Comparison) -> Result<()> {
        let results = report::results(comparison);
        let time_plot = plot::draw(comparison, Measure::Time)?;
        let nodes_plot = plot::draw(comparison, Measure::Nodes)?;
        let command = self.command_to_repeat(&comparison.experiment);
        let report = report::report(comparison, &time_plot, &nodes_plot, &command)?;
        self.draft(RESULTS_FILE)?.publish_bytes(results)?;
        self.draft(TIME_FILE)?.publish_bytes(time_plot)?;
        self.draft(NODES_FILE)?.publish_bytes(nodes_plot)?;
        self.draft(REPORT_FILE)?.publish_bytes(report)?;
        Ok(())
    }

    fn command_to_repeat(&self, experiment: &Experiment) -> String {
        let mut command = String::from("slidetile compare");
        let mut add = |flag: &str, value: &dyn Display| command += &format!(" --{flag} {value}");
        let (shortest, longest) = self.walk.clone().into_inner();
        add("sizes", &with_commas(&experiment.sizes));
        add("starts", &self.starts);
        add("seed", &experiment.seed);
        add("walk", &format!("{shortest}..{longest}"));
        // A goal prints as a name or as numbers, so it holds no quote.
        add("goal", &format!("'{}'", experiment.goal));
        add("algorithm", &self.algorithm);
        add("heuristic", &with_commas(&experiment.heuristics));
        add("node-limit", &self.node_limit.unwrap_or(DEFAULT_NODE_LIMIT));
        if let Some(limit) = self.time_limit {
            add("time-limit", &limit.as_secs_f64());
        }
        if let Some(bytes) = self.machine.memory {
            add("memory", &bytes);
        }
        if let Some(threads) = self.machine.threads {
            add("threads", &threads);
        }
        command
    }
}

fn with_commas(values: &[impl Display]) -> String {
    let words: Vec<String> = values.iter().map(ToString::to_string).collect();
    words.join(",")
}
