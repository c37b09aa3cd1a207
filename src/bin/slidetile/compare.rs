//! `slidetile compare`

use crate::{console::Console, exit::Exit, flags, values};
use slidetile::{
    Algorithm, Error, Heuristic, Result, Size,
    internal::{Comparison, Draft, Experiment, Format, IoContext, read_goal, units},
};
use std::{cell::Cell, ops::RangeInclusive, path::PathBuf, time::Duration};

/// Compare heuristics on the same boards, and write a report with plots
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  slidetile compare --seed 1\n  slidetile compare --sizes 3,4 --starts 20 --walk 30 --out small"
)]
pub struct Args {
    /// The boards' sizes, with commas between them
    #[arg(long, value_delimiter = ',', default_value = "8,10,20")]
    sizes: Vec<Size>,
    /// The boards of each size
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    starts: u32,
    /// Gives the same boards as scramble does [default: a new one, which is reported]
    #[arg(long)]
    seed: Option<u64>,
    /// The random moves from the goal that make a board
    #[arg(long, value_name = "MOVES|MIN..MAX", default_value = "36..40", value_parser = values::walk)]
    walk: RangeInclusive<usize>,
    /// last, first, spiral, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// The search
    #[arg(long, default_value = "astar", ignore_case = true, value_parser = values::informed_algorithm())]
    algorithm: Algorithm,
    /// The heuristics, with commas between them
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic(), default_value = values::HEURISTICS)]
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
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    folder: flags::Folder,
    #[command(flatten)]
    machine: flags::Machine,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (sizes, heuristics) = (
        values::distinct(&args.sizes),
        values::distinct(&args.heuristic),
    );
    let goal = read_goal(&args.goal, sizes.first().copied())?;
    sizes
        .iter()
        .try_for_each(|&size| goal.board(size).map(drop))?;
    if sizes.len() > 100 {
        return Err(Error::input("a comparison takes at most 100 sizes"));
    }
    std::fs::create_dir_all(&args.out).doing("make the folder", &args.out)?;
    let paths = Comparison::FILES.map(|name| args.out.join(name));
    paths.iter().try_for_each(|path| {
        Draft::new(
            path,
            if args.force {
                slidetile::Existing::Replace
            } else {
                slidetile::Existing::Refuse
            },
        )
        .map(drop)
    })?;

    let seed = values::seed_or_new(args.seed, console);
    let mut options = slidetile::Options::default();
    (options.algorithm, options.node_limit, options.time_limit) =
        (args.algorithm, Some(args.node_limit), args.time_limit);
    (options.tables, options.threads, options.memory) = (
        args.folder.path(),
        args.machine.threads.or(Some(1)),
        args.machine.memory,
    );
    let mut command = format!(
        "slidetile compare --sizes {} --starts {} --seed {seed} --walk {}..{} --goal '{goal}' --algorithm {} --heuristic {} --node-limit {}",
        sizes
            .iter()
            .map(Size::to_string)
            .collect::<Vec<_>>()
            .join(","),
        args.starts,
        args.walk.start(),
        args.walk.end(),
        args.algorithm.name(),
        heuristics
            .iter()
            .map(|heuristic| heuristic.name())
            .collect::<Vec<_>>()
            .join(","),
        args.node_limit,
    );
    command.extend(
        args.time_limit
            .map(|limit| format!(" --time-limit {}", limit.as_secs_f64())),
    );
    command.extend(
        args.machine
            .memory
            .map(|bytes| format!(" --memory {bytes}")),
    );
    command.extend(
        args.machine
            .threads
            .map(|threads| format!(" --threads {threads}")),
    );
    let (runs, done) = (
        sizes.len() as u64 * heuristics.len() as u64 * u64::from(args.starts),
        Cell::new(0),
    );
    let experiment = Experiment {
        sizes,
        heuristics,
        starts: args.starts as usize,
        seed,
        walk: args.walk,
        goal,
        options,
        command,
        advise: crate::advice::advise,
    };
    let comparison = experiment.run(&console.control(), || {
        done.set(done.get() + 1);
        console.status(|| format!("{} of {} done", done.get(), units::counted(runs, "run")));
    })?;
    console.clear();
    paths
        .iter()
        .zip(comparison.files()?)
        .try_for_each(|(path, text)| {
            Draft::new(
                path,
                if args.force {
                    slidetile::Existing::Replace
                } else {
                    slidetile::Existing::Refuse
                },
            )?
            .publish_bytes(&text)
        })?;
    console.print(&comparison.summary(args.format))?;
    console.notice(&format!(
        "the report is {}; in its medians, a run that hit a limit counts as far as it got",
        paths[3].display()
    ));
    Ok(Exit::Done)
}
