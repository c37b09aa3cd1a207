//! `slidetile compare`

mod conclusions;
mod experiment;
mod file;
mod plot;
mod report;
mod series;

use crate::{
    advice::command_line,
    console::Console,
    exit::{Exit, Failure, Result, cannot},
    flags::{BoardFlags, FolderFlag, MachineFlags, Prune},
    scramble::new_seed,
    source::Source,
    values,
};
use experiment::{Comparison, Experiment};
use file::{Estimate, FileComparison, Method};
use series::{DEFAULT_NODE_LIMIT, Measure};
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
/// The flags that make random boards.
const FLAGS_OF_RANDOM_BOARDS: [&str; 4] = ["sizes", "starts", "seed", "walk"];

const RESULTS_FILE: &str = "results.csv";
const TIME_FILE: &str = "time.svg";
const NODES_FILE: &str = "nodes.svg";
const LENGTHS_FILE: &str = "lengths.svg";
const ESTIMATES_FILE: &str = "estimates.svg";
/// The folder, within that of a report, for a repeat of its comparison.
const REPEAT_FOLDER: &str = "repeat";
const BOARDS_FILE: &str = "compared-boards.csv";
const REPORT_FILE: &str = "report.html";

/// Compare heuristics, searches or partitions, and write a report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile compare --seed 1
  slidetile compare --sizes 3,4 --starts 20 --walk 30 --out small
  slidetile compare boards.txt --partition 7-8 --partition 6-6-3
  slidetile compare boards.txt --heuristic manhattan --weight 1,2,5")]
pub struct CompareArgs {
    /// Boards to compare on [default: random ones]
    ///
    /// - is standard input. If the comparison is stopped, the same command resumes it.
    #[arg(conflicts_with_all = FLAGS_OF_RANDOM_BOARDS)]
    file: Option<PathBuf>,
    /// A partition; give one flag for each
    ///
    /// The names are auto, 7-8, 9-6, 6-6-3, 5-5-5, 6-6-6-6, 5x5-small, 5x5-large, 5x5-all, 8-8-8
    /// and 8-8-8-mspiegel. It may also be a partition file.
    #[arg(long, value_name = "NAME", requires = "file", value_parser = values::partition)]
    partition: Vec<Partition>,
    /// The paths that IDA* prunes on those boards [default: duplicates]
    #[arg(long, value_enum, requires = "file")]
    #[arg(hide_short_help = true)]
    prune: Option<Prune>,
    /// Do not look up those boards' mirror images
    #[arg(long, requires = "file")]
    #[arg(hide_short_help = true)]
    no_mirror: bool,
    /// Sizes of the random boards
    #[arg(long, value_delimiter = ',', default_value = "8,10,20")]
    sizes: Vec<Size>,
    /// Boards of each size
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_STARTS))]
    starts: u32,
    /// The random seed [default: a new one]
    ///
    /// It gives the same boards as it does in scramble.
    #[arg(long)]
    seed: Option<u64>,
    /// The random moves from the goal that make a board
    #[arg(long, value_name = "MOVES|MIN..MAX", default_value = "36..40")]
    #[arg(value_parser = values::walk)]
    #[arg(hide_short_help = true)]
    walk: RangeInclusive<usize>,
    /// The searches, separated by commas
    ///
    /// Random boards take only one. The default is astar for those and for weights, and otherwise
    /// idastar.
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = values::informed_algorithm())]
    #[arg(hide_short_help = true)]
    algorithm: Vec<Algorithm>,
    /// The heuristics, separated by commas
    ///
    /// The default is all of them for random boards, and pdb for a file with no --partition.
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic())]
    heuristic: Vec<Heuristic>,
    /// The weights on a file's estimates, separated by commas
    #[arg(long, value_name = "W", value_delimiter = ',', requires = "file")]
    weight: Vec<f64>,
    /// Stop a run after generating this many nodes
    ///
    /// The default is 3000000, except that tables have no limit on the boards of a file.
    #[arg(long, value_name = "NODES")]
    #[arg(hide_short_help = true)]
    node_limit: Option<u64>,
    /// Stop a run after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    #[arg(hide_short_help = true)]
    time_limit: Option<Duration>,
    /// The folder for the report
    ///
    /// It gets report.html, results.csv and the plots.
    #[arg(long, value_name = "DIR", default_value = "comparison", value_parser = values::folder())]
    out: PathBuf,
    /// Replace an earlier report
    #[arg(long)]
    force: bool,
    /// Output format of the summary
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    #[arg(hide_short_help = true)]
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
            Some(path) => self.compare_on_file(path, console)?,
            None => self.compare_heuristics(console)?,
        };
        console.notice(&format!(
            "the report is {}",
            self.out.join(REPORT_FILE).display()
        ));
        Ok(exit)
    }

    fn compare_on_file(&self, path: &Path, console: &Console) -> Result<Exit> {
        let methods = self.methods()?;
        let source = Source::open(path, console)?;
        for name in [RESULTS_FILE, BOARDS_FILE] {
            source.check_apart(&self.out.join(name))?;
        }
        let instances = console.remarking(Reader::new(source, self.boards.options()));
        let mut options = self.options();
        options.prune_duplicates = self.prune != Some(Prune::Parent);
        options.mirror = !self.no_mirror;
        let mut comparison = FileComparison::on(instances, options, self.machine.threads, console)?;
        self.make_room_for(&[
            RESULTS_FILE,
            BOARDS_FILE,
            TIME_FILE,
            ESTIMATES_FILE,
            LENGTHS_FILE,
            NODES_FILE,
            REPORT_FILE,
        ])?;
        let runs = comparison.run(&methods, &self.out, values::existing(self.force), console)?;
        console.clear();
        comparison.check_lengths(console);

        let time_plot = file::time_plot(&comparison)?;
        let nodes_plot = file::nodes_plot(&comparison)?;
        let estimates_plot = file::estimates_plot(&comparison)?;
        let lengths_plot = file::lengths_plot(&comparison)?;
        let plots = [&*time_plot, &nodes_plot, &lengths_plot, &estimates_plot];
        let command = self.command_to_repeat(self.words_for_file());
        let report = file::report(&comparison, &path.to_string_lossy(), &plots, &command)?;
        self.draft(RESULTS_FILE)?
            .publish_bytes(file::results(&comparison))?;
        self.draft(BOARDS_FILE)?
            .publish_bytes(file::boards(&comparison))?;
        self.draft(TIME_FILE)?.publish_bytes(time_plot)?;
        self.draft(NODES_FILE)?.publish_bytes(nodes_plot)?;
        self.draft(ESTIMATES_FILE)?.publish_bytes(estimates_plot)?;
        self.draft(LENGTHS_FILE)?.publish_bytes(lengths_plot)?;
        self.draft(REPORT_FILE)?.publish_bytes(report)?;
        runs.remove()?;
        console.print(&match console.screen_width(self.format) {
            Some(_) => file::screen(&comparison),
            None => file::summary(&comparison, self.format),
        })?;
        Ok(comparison.faults.exit())
    }

    /// The methods for a file, in a group for each estimate.
    fn methods(&self) -> Result<Vec<Vec<Method>>> {
        let mut heuristics = values::distinct(&self.heuristic);
        if !self.partition.is_empty() {
            heuristics.retain(|&heuristic| heuristic != Heuristic::Pdb);
        } else if heuristics.is_empty() && self.algorithm.is_empty() && self.weight.is_empty() {
            return Err(Failure::usage(
                "say what to compare on the file: give --heuristic, --partition, --algorithm or --weight",
            ));
        } else if heuristics.is_empty() {
            heuristics.push(Heuristic::Pdb);
        }
        let unweighted = Options::default().weight;
        let mut weights = distinct_or(&self.weight, &[unweighted]);
        weights.sort_by(f64::total_cmp);
        let usual = if weights == [unweighted] {
            Algorithm::IdaStar
        } else {
            Algorithm::AStar
        };
        let algorithms = distinct_or(&self.algorithm, &[usual]);
        let named = heuristics.into_iter().map(Estimate::Named);
        let estimates = named.chain(self.partition.iter().cloned().map(Estimate::Tables));
        Ok(estimates
            .map(|estimate| Method::all_of(&estimate, &algorithms, &weights))
            .collect())
    }

    fn compare_heuristics(&self, console: &Console) -> Result<Exit> {
        let mut options = self.options();
        let [algorithm] = distinct_or(&self.algorithm, &[Algorithm::AStar])[..] else {
            return Err(Failure::usage(
                "random boards take one --algorithm; to compare several, give a file of boards",
            ));
        };
        options.algorithm = algorithm;
        options.node_limit.get_or_insert(DEFAULT_NODE_LIMIT);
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
        self.make_room_for(&[RESULTS_FILE, TIME_FILE, NODES_FILE, REPORT_FILE])?;

        let experiment = Experiment {
            sizes,
            heuristics: distinct_or(&self.heuristic, Heuristic::ALL),
            starts: self.starts as usize,
            seed: self.seed.unwrap_or_else(|| new_seed(console)),
            walk: self.walk.clone(),
            goal,
            options,
        };
        let comparison = experiment.run(console)?;
        console.clear();
        self.publish(&comparison)?;
        console.print(&match console.screen_width(self.format) {
            Some(_) => report::screen(&comparison),
            None => report::summary(&comparison, self.format),
        })?;
        Ok(Exit::Done)
    }

    /// A name that is taken is refused before the work begins.
    fn make_room_for(&self, names: &[&str]) -> Result<()> {
        std::fs::create_dir_all(&self.out).map_err(cannot("make the folder", &self.out))?;
        names.iter().try_for_each(|name| self.draft(name).map(drop))
    }

    fn options(&self) -> Options {
        let mut options = self.machine.options();
        // On one thread, the same boards give the same node counts.
        options.threads.get_or_insert(1);
        options.node_limit = self.node_limit;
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
        let time_plot = report::draw(comparison, Measure::Time)?;
        let nodes_plot = report::draw(comparison, Measure::Expanded)?;
        let command = self.command_to_repeat(self.words_for(&comparison.experiment));
        let report = report::report(comparison, &time_plot, &nodes_plot, &command)?;
        self.draft(RESULTS_FILE)?.publish_bytes(results)?;
        self.draft(TIME_FILE)?.publish_bytes(time_plot)?;
        self.draft(NODES_FILE)?.publish_bytes(nodes_plot)?;
        self.draft(REPORT_FILE)?.publish_bytes(report)?;
        Ok(())
    }

    /// The arguments that make the same boards, and run the same heuristics on them.
    fn words_for(&self, experiment: &Experiment) -> Vec<String> {
        let (shortest, longest) = self.walk.clone().into_inner();
        vec![
            flag("sizes", with_commas(&experiment.sizes)),
            flag("starts", self.starts),
            flag("seed", experiment.seed),
            flag("walk", format!("{shortest}..{longest}")),
            flag("goal", &experiment.goal),
            flag("algorithm", experiment.options.algorithm),
            flag("heuristic", with_commas(&experiment.heuristics)),
        ]
    }

    /// The same for a file. The input may have been a pipe, so they name the report's own copy.
    fn words_for_file(&self) -> Vec<String> {
        let boards = Path::new(".").join(&self.out).join(BOARDS_FILE);
        let mut words = vec![boards.to_string_lossy().into()];
        words.extend(
            self.partition
                .iter()
                .map(|partition| flag("partition", partition.name())),
        );
        let lists = [
            ("heuristic", with_commas(&self.heuristic)),
            ("algorithm", with_commas(&self.algorithm)),
            ("weight", with_commas(&self.weight)),
        ];
        let given = lists.into_iter().filter(|(_, list)| !list.is_empty());
        words.extend(given.map(|(name, list)| flag(name, list)));
        words.extend((self.prune == Some(Prune::Parent)).then(|| flag("prune", "parent")));
        words.extend(self.no_mirror.then(|| "--no-mirror".into()));
        words
    }

    /// The whole command with these `words`. It writes beside this report, and not over it.
    fn command_to_repeat(&self, mut words: Vec<String>) -> String {
        words.extend(self.node_limit.map(|nodes| flag("node-limit", nodes)));
        words.extend(
            self.time_limit
                .map(|limit| flag("time-limit", limit.as_secs_f64())),
        );
        words.extend(self.machine.memory.map(|bytes| flag("memory", bytes)));
        words.extend(self.machine.threads.map(|threads| flag("threads", threads)));
        words.extend([
            flag("out", self.out.join(REPEAT_FOLDER).display()),
            "--force".into(),
        ]);
        command_line(
            ["slidetile", "compare"]
                .into_iter()
                .chain(words.iter().map(String::as_str)),
        )
    }
}

fn distinct_or<T: PartialEq + Copy>(given: &[T], default: &[T]) -> Vec<T> {
    values::distinct(if given.is_empty() { default } else { given })
}

fn flag(name: &str, value: impl Display) -> String {
    format!("--{name}={value}")
}

fn with_commas(values: &[impl Display]) -> String {
    let words: Vec<String> = values.iter().map(ToString::to_string).collect();
    words.join(",")
}
