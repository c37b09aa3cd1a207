//! `slidetile batch`

use crate::{console::Console, exit::Exit, flags, input::Input, job::Job};
use slidetile::{
    Error, Reader, Result, Solver,
    internal::{
        Batch, Format, IoContext, Journal, Output, Request, Row, RowStatus, Shard, Tally, units,
    },
};
use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The faulty rows that are also named on standard error.
const MAX_WARNINGS: u64 = 100;

/// Solve a file of boards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile scramble 4x4 --count 1000 --seed 1 | slidetile batch -
  slidetile batch korf100.txt --goal first --format csv
  slidetile batch hard.txt --algorithm idastar --time-limit 60 --output results.csv --resume")]
pub struct Args {
    /// The boards, or - for standard input
    file: PathBuf,
    /// Save each row to this file as soon as it is done; the rows are put in input order at the end
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Go on with the output, solving only the boards that it lacks
    #[arg(long, requires = "output", conflicts_with = "force")]
    resume: bool,
    /// Also solve again the boards that hit a limit
    #[arg(long, requires = "resume")]
    retry_limits: bool,
    /// Replace the output if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// Leave the rows in the order that they finish
    #[arg(long)]
    unordered: bool,
    /// Solve every Nth board from the Ith, keeping the whole file's ids
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The form of the rows [default: by the output's ending (.csv, .json, .jsonl), else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    boards: flags::Boards,
    #[command(flatten)]
    search: flags::Search,
}

impl Args {
    fn format(&self) -> Format {
        let ending = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .map(|ending| ending.to_string_lossy().to_lowercase());
        self.format.unwrap_or(match ending.as_deref() {
            Some("csv") => Format::Csv,
            Some("json" | "jsonl" | "ndjson") => Format::Json,
            _ => Format::Text,
        })
    }

    fn output<'a>(
        &self,
        input: &mut Input,
        request: &Request,
        console: &'a Console,
    ) -> Result<Output<'a>> {
        let Some(path) = self
            .output
            .as_deref()
            .filter(|&path| path != Path::new("-"))
        else {
            return Ok(Output::Stream(Box::new(console)));
        };
        input.check_apart(path)?;
        match path.metadata() {
            Ok(found) if !found.is_file() => Ok(Output::Stream(Box::new(
                File::options()
                    .write(true)
                    .open(path)
                    .doing("write", path)?,
            ))),
            Ok(_) if self.resume => input.preview(|input| {
                let (instances, shard) = (
                    Reader::new(input, self.boards.options()),
                    self.shard.unwrap_or(Shard::ALL),
                );
                Journal::resume(
                    path,
                    self.format(),
                    (request, shard),
                    instances,
                    self.retry_limits,
                )
                .map(Output::Journal)
            }),
            Ok(found) if found.len() > 0 && !self.force => Err(Error::input(format!(
                "{} exists; add --resume to go on with it, or --force to replace it",
                path.display()
            ))),
            _ => Journal::create(path, self.format()).map(Output::Journal),
        }
    }
}

pub fn run(args: Args, job: &Job, console: &Console) -> Result<Exit> {
    let (request, control) = (args.search.request(), console.control());
    let solver = Solver::new(request.options.clone())?;
    #[cfg(feature = "mpi")]
    if let Some(cluster) = job.cluster.as_ref().filter(|_| !job.leads()) {
        return cluster
            .follow(&request, &solver, &control)
            .map(|()| Exit::Done);
    }
    let mut input = Input::open(&args.file, console)?;
    let output = args.output(&mut input, &request, console)?;
    let warnings = AtomicU64::new(0);
    let observe = |row: &Row, tally: &Tally| {
        let fault = if row.status == RowStatus::Invalid {
            row.error.clone()
        } else {
            row.contradiction()
        };
        if let Some(fault) = fault.filter(|_| warnings.fetch_add(1, Relaxed) < MAX_WARNINGS) {
            console.warn(&format!("board {}: {fault}", row.id));
        }
        let speed = (tally.rows() - tally.resumed) as f64 / console.seconds();
        console.status(|| {
            format!(
                "{} done, {speed:.1} a second",
                units::counted(tally.rows(), "board")
            )
        });
    };
    let (instances, shard) = (
        Reader::new(input, args.boards.options()),
        args.shard.unwrap_or(Shard::ALL),
    );
    let batch = Batch::new(
        instances,
        (&request, shard),
        (output, args.format(), !args.unordered),
        &observe,
        &control,
    )?;
    let tally = solve_all(batch, &solver, job)?;
    console.clear();
    if tally.rows() == 0 && args.shard.is_none() {
        return Err(Error::input("the input holds no boards"));
    }
    console.notice(&summary(&tally, console.seconds()));
    if tally.optimal < tally.solved
        && request.options.algorithm == slidetile::Algorithm::Auto
        && request.options.weight == 1.0
    {
        console
            .notice("some answers are not proven optimal; --algorithm idastar proves optima, but may take very long");
    }
    Ok(Exit::of_many(
        tally.contradicted,
        tally.invalid,
        tally.limited,
    ))
}

#[cfg_attr(not(feature = "mpi"), allow(unused_variables))]
fn solve_all(batch: Batch, solver: &Solver, job: &Job) -> Result<Tally> {
    #[cfg(feature = "mpi")]
    if let Some(cluster) = &job.cluster {
        return cluster.lead(batch, solver);
    }
    batch.run(solver)
}

fn summary(tally: &Tally, seconds: f64) -> String {
    let mut text = format!(
        "{} in {seconds:.2} s: {} solved",
        units::counted(tally.rows(), "board"),
        units::grouped(tally.solved)
    );
    text += &format!(
        " ({} optimal; lengths sum to {})",
        units::grouped(tally.optimal),
        tally.moves
    );
    let others = [
        (tally.unsolvable, "unsolvable"),
        (tally.limited, "stopped at a limit"),
        (tally.invalid, "invalid"),
        (tally.checked, "checked against an expected length"),
        (tally.contradicted, "contradicting it"),
        (tally.resumed, "from the earlier run"),
    ];
    text.extend(
        others
            .into_iter()
            .filter(|other| other.0 > 0)
            .map(|(count, what)| format!(", {} {what}", units::grouped(count))),
    );
    text + &format!("; {} generated", units::counted(tally.generated, "node"))
}
