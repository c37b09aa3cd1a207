//! `slidetile compare`

mod conclusions;
mod experiment;
mod measure;
mod page;
mod plot;
mod series;
mod sheets;

use crate::{
    console::Console,
    exit::Exit,
    failure::{Failure, Result, cannot},
    flags::{FolderFlag, MachineFlags},
    scramble::new_seed,
    values,
};
use experiment::{Comparison, Experiment};
use measure::Measure;
use slidetile::{
    Algorithm, Goal, Heuristic, Options, Size,
    results::{Draft, Format},
};
use std::{fmt::Display, ops::RangeInclusive, path::PathBuf, time::Duration};

const MAX_SIZES: usize = 100;
const MAX_STARTS: i64 = 10_000;

const RESULTS_FILE: &str = "results.csv";
const TIME_FILE: &str = "time.svg";
const NODES_FILE: &str = "nodes.svg";
const REPORT_FILE: &str = "report.html";

/// Compare heuristics on the same boards, and write a report with plots
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile compare --seed 1
  slidetile compare --sizes 3,4 --starts 20 --walk 30 --out small")]
pub struct CompareArgs {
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
    /// last, first, spiral, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// The search
    #[arg(long, default_value = "astar", ignore_case = true)]
    #[arg(value_parser = values::informed_algorithm())]
    algorithm: Algorithm,
    /// The heuristics, with commas between them
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic())]
    #[arg(default_value = values::EVERY_HEURISTIC)]
    heuristic: Vec<Heuristic>,
    /// Stop a run after generating this many nodes
    #[arg(long, value_name = "NODES", default_value_t = 3_000_000)]
    node_limit: u64,
    /// Stop a run after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// The folder for results.csv, time.svg, nodes.svg and report.html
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
    machine: MachineFlags,
}

impl CompareArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let sizes = values::distinct(&self.sizes);
        let goal = Goal::parse(&self.goal, sizes.first().copied())?;
        for &size in &sizes {
            goal.board(size)?;
        }
        if sizes.len() > MAX_SIZES {
            let fault = format!("a comparison takes at most {MAX_SIZES} sizes");
            return Err(Failure::usage(fault));
        }
        // A name that is taken is refused before the work begins.
        std::fs::create_dir_all(&self.out).map_err(cannot("make the folder", &self.out))?;
        for name in [RESULTS_FILE, TIME_FILE, NODES_FILE, REPORT_FILE] {
            self.draft(name)?;
        }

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
        console.print(&sheets::summary(&comparison, self.format))?;
        console.notice(&format!(
            "the report is {}; in its averages, a run that hit a limit counts as far as it got",
            self.out.join(REPORT_FILE).display()
        ));
        Ok(Exit::Done)
    }

    fn options(&self) -> Options {
        let mut options = self.machine.options();
        // On one thread, the same boards give the same node counts.
        options.threads.get_or_insert(1);
        options.algorithm = self.algorithm;
        options.node_limit = Some(self.node_limit);
        options.time_limit = self.time_limit;
        options.tables = self.folder.path();
        options
    }

    fn draft(&self, name: &str) -> Result<Draft> {
        let existing = values::existing(self.force);
        Ok(Draft::new(&self.out.join(name), existing)?)
    }

    fn publish(&self, comparison: &Comparison) -> Result<()> {
        let results = sheets::results(comparison);
        let time_plot = plot::draw(comparison, Measure::Time)?;
        let nodes_plot = plot::draw(comparison, Measure::Nodes)?;
        let command = self.command_to_repeat(&comparison.experiment);
        let report = page::report(comparison, &time_plot, &nodes_plot, &command)?;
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
        add("node-limit", &self.node_limit);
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
