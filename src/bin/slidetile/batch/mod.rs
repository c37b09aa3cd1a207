//! `slidetile batch`

mod progress;
mod screen;

use crate::{
    advice::{amount_in_words, explain, proof_advice, unchecked_length},
    console::Console,
    exit::{Exit, Failure, FaultCounts, Result, cannot},
    flags::{BoardFlags, FieldsFlag, SearchFlags},
    interruptible::InterruptibleStream,
    launch::Launch,
    plan::{Planner, is_unsolvable},
    source::Source,
    system::Stream,
    values::{self, STANDARD_STREAM},
};
use progress::{BatchProgress, BoardCounter};
use screen::BatchScreen;
use slidetile::{
    Algorithm, Options, Reader,
    batch::{Batch, LimitedRows, Order, Output, Portion},
    error::Detail,
    results::{Format, Tally},
    units,
};
use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
};

/// Solve a file of boards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile scramble 4x4 --count 1000 --seed 1 | slidetile batch -
  slidetile batch boards.txt --fields board,length,best_moves --format csv
  slidetile batch hard.txt --optimal --time-limit 60 --output results.csv")]
pub struct BatchArgs {
    /// The boards, or - for standard input
    file: PathBuf,
    /// Save each row to this file as it is done
    ///
    /// The rows are put in input order at the end.
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Solve only the boards that the output lacks
    ///
    /// Long searches resume from their checkpoints.
    #[arg(long, requires = "output", conflicts_with = "force")]
    resume: bool,
    /// With --resume, also retry the boards that hit a limit
    #[arg(long, requires = "resume")]
    #[arg(hide_short_help = true)]
    retry_limits: bool,
    /// Replace the output if it exists
    #[arg(long, requires = "output")]
    #[arg(hide_short_help = true)]
    force: bool,
    /// Forecast the nodes and time of each board's bounds, without searching
    #[arg(long, conflicts_with_all = ["output", "fields"])]
    #[arg(hide_short_help = true)]
    plan: bool,
    /// Leave the rows in the order in which they finish
    #[arg(long)]
    #[arg(hide_short_help = true)]
    unordered: bool,
    /// Solve every Nth board, starting from the Ith
    ///
    /// The rows keep their ids in the whole file.
    #[arg(long, value_name = "I/N")]
    #[arg(hide_short_help = true)]
    shard: Option<Portion>,
    /// Output format
    ///
    /// The default follows the output's ending (.csv, .json or .jsonl), and is otherwise text.
    #[arg(long, ignore_case = true, value_parser = values::format())]
    format: Option<Format>,
    #[command(flatten)]
    fields: FieldsFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl BatchArgs {
    pub fn run(mut self, launch: &Launch, console: &Console) -> Result<Exit> {
        if self.plan {
            self.search.prefer_idastar();
            return self.print_plans(launch, console);
        }
        self.search.provide(&self.fields);
        self.resume |= self.search.optimal && self.has_earlier_results();
        let solver = self.search.solver(console)?;
        let progress = Arc::new(BatchProgress::new(console));
        let control = console.control().on_event({
            let progress = progress.clone();
            move |event| progress.on_event(event)
        });
        let portion = self.shard.unwrap_or(Portion::WHOLE);
        let batch = Batch::new(&solver)
            .style(self.search.style(self.boards.notation))
            .portion(portion)
            .order(self.order())
            .lock_control(control.clone())
            .on_row(|row, tally| progress.on_row(row, tally))
            // This ends a read that waits on a pipe.
            .on_failure(|_| control.cancel());
        if !launch.leads() {
            launch.follow(&batch, &control)?;
            return Ok(Exit::Done);
        }

        let mut source = Source::open(&self.file, console)?;
        let screen = self.screen(solver.options(), console);
        let output = match &screen {
            Some(screen) => screen.output(console),
            None => self.open_output(&batch, &mut source, console)?,
        };
        progress.begin(
            output.tally(),
            source.reread().map(|input| BoardCounter {
                input,
                options: self.boards.options(),
                portion,
            }),
        );
        let instances = console.remarking(Reader::new(source, self.boards.options()));
        let mut is_remarked = false;
        let instances = instances.inspect(|instance| {
            if !is_remarked
                && let Ok(instance) = instance
                && let Some(notice) = unchecked_length(instance, solver.options())
            {
                console.notice(&notice);
                is_remarked = true;
            }
        });
        let tally = launch.lead(&batch, instances, output, &control)?;
        console.clear();
        if tally.rows() == 0 && self.shard.is_none() {
            return Err(Failure::no_boards());
        }
        let summary = summary(&tally, console.seconds());
        match &screen {
            Some(screen) => {
                screen.finish(console);
                summary.iter().for_each(|part| console.notice(part));
            }
            None => console.notice(&summary.join("; ")),
        }
        if tally.optimal < tally.solved && may_leave_unproven(solver.options()) {
            let remedy = proof_advice(solver.options());
            console.notice(&format!("some answers are not proven optimal; {remedy}"));
        }
        let faults = FaultCounts {
            contradicted: tally.contradicted,
            invalid: tally.invalid,
            limited: tally.limited,
        };
        Ok(faults.exit())
    }

    fn print_plans(&self, launch: &Launch, console: &Console) -> Result<Exit> {
        if !launch.leads() {
            return Ok(Exit::Done);
        }
        let solver = self.search.solver(console)?;
        let reader = Reader::new(Source::open(&self.file, console)?, self.boards.options());
        let mut instances = console.remarking(reader).peekable();
        if instances.peek().is_none() {
            return Err(Failure::no_boards());
        }
        let portion = self.shard.unwrap_or(Portion::WHOLE);
        let mut planner = Planner::new(&solver, self.format(), console);
        let mut faults = FaultCounts::default();
        for (position, instance) in (1..).zip(instances) {
            let instance = instance?;
            if portion.holds(position)
                && let Some(fault) = planner.print(&instance)?
                && !is_unsolvable(&fault)
            {
                console.warn(&format!("board {}: {}", instance.id, explain(&fault)));
                faults.invalid += 1;
            }
        }
        Ok(faults.exit())
    }

    pub fn is_sharded(&self) -> bool {
        self.shard.is_some()
    }

    /// The table for a terminal, unless the rows are asked for in another way.
    fn screen(&self, options: &Options, console: &Console) -> Option<BatchScreen> {
        let is_usual = self.output.is_none() && !self.fields.is_given();
        let width = console.screen_width(self.format()).filter(|_| is_usual)?;
        Some(BatchScreen::new(options, width))
    }

    /// Whether the output is a file of whole rows that is there already, and not to be replaced.
    fn has_earlier_results(&self) -> bool {
        let is_file = |path: &Path| path.is_file() && Stream::standard_at(path).is_none();
        self.output.as_deref().is_some_and(is_file) && !self.force && !self.fields.is_given()
    }

    fn order(&self) -> Order {
        if self.unordered {
            Order::Finish
        } else {
            Order::Input
        }
    }

    fn limited_rows(&self) -> LimitedRows {
        if self.retry_limits {
            LimitedRows::Retry
        } else {
            LimitedRows::Keep
        }
    }

    fn format(&self) -> Format {
        let by_ending = || format_by_ending(self.output.as_deref()?);
        self.format.or_else(by_ending).unwrap_or(Format::Text)
    }

    fn open_output<'a>(
        &self,
        batch: &Batch,
        source: &mut Source,
        console: &'a Console,
    ) -> Result<Output<'a>> {
        let format = self.format();
        let chosen = self.fields.of_rows(format)?;
        let has_every_field = chosen.is_none();
        let sheet = chosen.unwrap_or_else(|| batch.sheet(format));
        let path = match self.output.as_deref() {
            Some(path) if path != STANDARD_STREAM => path,
            _ => return Ok(Output::stream_in(console, sheet)),
        };
        source.check_apart(path)?;
        let stream = match Stream::standard_at(path).filter(|_| !self.resume) {
            // As with `/dev/stdout`. Opened anew, the file would have two writers at two places.
            Some(stream) => stream,
            // A pipe or a device can be neither sorted nor resumed.
            None if path.exists() && !path.is_file() => {
                // Opening a FIFO waits for a reader.
                let opened = console.interruptible(|| File::options().write(true).open(path))?;
                Stream::Opened(opened.map_err(cannot("write", path))?.into())
            }
            None if has_every_field => return self.open_results(path, batch, source),
            None => Stream::Opened(self.create_for_fields(path)?.into()),
        };
        Ok(Output::stream_in(
            InterruptibleStream::new(stream, console.signals()),
            sheet,
        ))
    }

    /// A file of whole rows, which can be resumed.
    fn open_results(
        &self,
        path: &Path,
        batch: &Batch,
        source: &mut Source,
    ) -> Result<Output<'static>> {
        let format = self.format();
        // Results that are there already are resumed under any name.
        if !(self.resume && path.exists()) {
            values::check_is_no_array(path)?;
        }
        if self.resume {
            return source.preview(|source| {
                let instances = Reader::new(source, self.boards.options());
                Ok(batch.resume(path, format, instances, self.limited_rows())?)
            });
        }
        let created = batch.create(path, format, values::existing(self.force));
        created.map_err(|error| {
            let Detail::FileExists { path, .. } = error.detail() else {
                return error.into();
            };
            Failure::usage(format!(
                "{} exists; add --resume to go on with it, or --force to replace it",
                path.display()
            ))
        })
    }

    /// A file for chosen fields, which takes rows as standard output does.
    fn create_for_fields(&self, path: &Path) -> Result<File> {
        values::check_is_no_array(path)?;
        if self.resume {
            return Err(Failure::usage(
                "--resume checks every field of the rows that it finds, so it cannot go with \
                 --fields",
            ));
        }
        if !self.force && path.metadata().is_ok_and(|found| found.len() > 0) {
            let fault = format!("{} exists; add --force to replace it", path.display());
            return Err(Failure::usage(fault));
        }
        File::create(path).map_err(cannot("write", path))
    }
}

fn format_by_ending(path: &Path) -> Option<Format> {
    match path.extension()?.to_string_lossy().to_lowercase().as_str() {
        "csv" => Some(Format::Csv),
        "json" | "jsonl" | "ndjson" => Some(Format::Json),
        _ => None,
    }
}

/// Whether the user has asked neither for proofs nor for answers without them.
fn may_leave_unproven(options: &Options) -> bool {
    options.algorithm == Algorithm::Auto && options.weight == Options::default().weight
}

/// The totals of the boards, and of the nodes.
fn summary(tally: &Tally, seconds: f64) -> [String; 2] {
    let boards = units::counted(tally.rows(), "board");
    let solved = units::grouped(tally.solved);
    let optimal = units::grouped(tally.optimal);
    let moves = tally.moves;
    let sum = match tally.cost {
        Some(cost) => format!("costs sum to {}", amount_in_words(cost)),
        None => format!("lengths sum to {moves}"),
    };
    let mut text =
        format!("{boards} in {seconds:.2} s: {solved} solved ({optimal} optimal; {sum})");
    let checked = match tally.cost {
        Some(_) => "checked against an expected cost",
        None => "checked against an expected length",
    };
    let others = [
        (tally.unsolvable, "unsolvable"),
        (tally.limited, "stopped at a limit"),
        (tally.invalid, "invalid"),
        (tally.checked, checked),
        (tally.contradicted, "contradicting it"),
        (tally.resumed, "from the earlier run"),
    ];
    for (count, what) in others {
        if count > 0 {
            text += &format!(", {} {what}", units::grouped(count));
        }
    }
    let nodes = units::counted(tally.generated, "node");
    [text, format!("{nodes} generated")]
}
