//! `slidetile pdb`

use crate::{console::Console, exit::Exit, flags, values};
use serde_json::{Value, json};
use slidetile::{
    Error, Existing, Options, Partition, Resources, Result, Size, Solver,
    internal::{Format, Table, printable, read_goal, units},
    pdb::{self, Header},
};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Build, list, check and pack pattern databases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile pdb build
  slidetile pdb build --size 5x5 --goal first --partition 5x5-large --plan
  slidetile pdb list")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The form of the output
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        default_value = "text",
        global = true
    )]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build the tables of a partition; an interrupted build goes on from its last checkpoint
    Build(Build),
    /// List the tables in the folder
    List(flags::Folder),
    /// Check a table's checksums, and print its header and histogram
    Info {
        /// The table
        path: PathBuf,
    },
    /// Rerun a table's search and compare every bit, then check a sample with plain moves
    Verify {
        /// The table
        path: PathBuf,
        #[command(flatten)]
        machine: flags::Machine,
    },
    /// Compress a table with zstd into PATH.zst; solvers use a packed table as it is
    Pack(Conversion),
    /// Decompress a packed table
    Unpack(Conversion),
}

#[derive(clap::Args)]
struct Build {
    /// ROWSxCOLUMNS, of up to 25 cells [default: the goal's or the partition's, else 4x4]
    #[arg(long)]
    size: Option<Size>,
    /// last, first, spiral, or a board; only the blank's home matters
    #[arg(long, default_value = "last")]
    goal: String,
    /// 7-8, 6-6-3, 5-5-5, 6-6-6-6, 5x5-small, 5x5-large, 8-8-8, or a partition file
    #[arg(long, value_name = "NAME_OR_FILE", value_parser = values::partition)]
    partition: Option<Partition>,
    /// Print the entries, memory and disk that it would take, and build nothing
    #[arg(long)]
    plan: bool,
    #[command(flatten)]
    folder: flags::Folder,
    #[command(flatten)]
    machine: flags::Machine,
}

#[derive(clap::Args)]
struct Conversion {
    /// The table, which is kept
    path: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
}

fn folder_of(folder: &flags::Folder) -> Result<PathBuf> {
    folder.path().ok_or_else(|| {
        Error::input("there is no cache folder here: give --tables DIR, or set SLIDETILE_CACHE")
    })
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (control, format) = (console.control(), args.format);
    match args.command {
        Command::Build(build) => build.run(format, console)?,
        Command::List(folder) => list(&folder_of(&folder)?, format, console)?,
        Command::Info { path } => info(
            &path,
            pdb::Table::open(&path, Resources::default())?.header(),
            format,
            console,
        )?,
        Command::Verify {
            path,
            machine: limits,
        } => {
            let header = pdb::verify(
                &path,
                Resources::new(limits.threads, limits.memory)?,
                &control,
            )?;
            let entries = units::grouped(header.pattern().entries());
            match format {
                Format::Text => console.print(&format!(
                    "{}: verified, all {entries} entries\n",
                    printable(&path.to_string_lossy())
                ))?,
                _ => info(&path, &header, format, console)?,
            }
        }
        Command::Pack(Conversion {
            path,
            output,
            force,
        }) => {
            let output = output
                .unwrap_or_else(|| OsString::from_iter([path.as_os_str(), ".zst".as_ref()]).into());
            pdb::pack(
                &path,
                &output,
                if force {
                    Existing::Replace
                } else {
                    Existing::Refuse
                },
                Resources::default(),
                &control,
            )?;
            console.print(&format!("{}\n", printable(&output.to_string_lossy())))?;
        }
        Command::Unpack(Conversion {
            path,
            output,
            force,
        }) => {
            let output = output.or_else(|| {
                path.extension()
                    .filter(|&ending| ending == "zst")
                    .map(|_| path.with_extension(""))
            });
            let output = output.ok_or_else(|| {
                Error::input(format!(
                    "{} does not end in .zst: give --output",
                    path.display()
                ))
            })?;
            pdb::unpack(
                &path,
                &output,
                if force {
                    Existing::Replace
                } else {
                    Existing::Refuse
                },
                &control,
            )?;
            console.print(&format!("{}\n", printable(&output.to_string_lossy())))?;
        }
    }
    Ok(Exit::Done)
}

impl Build {
    fn run(self, format: Format, console: &Console) -> Result<()> {
        let (goal, folder) = (read_goal(&self.goal, self.size)?, folder_of(&self.folder)?);
        let size = self
            .size
            .or(goal.size())
            .or(self.partition.as_ref().map(Partition::size))
            .map_or_else(|| Size::new(4, 4), Ok)?;
        let mut options = Options::default();
        (options.partition, options.tables) = (self.partition, Some(folder.clone()));
        (options.threads, options.memory) = (self.machine.threads, self.machine.memory);
        let (solver, goal) = (Solver::new(options)?, goal.board(size)?);
        let plans = solver.plan_tables(&goal)?;
        if !self.plan {
            solver.build_tables(&goal, &console.control())?;
            console.clear();
        }
        let table = Table {
            format,
            columns: vec![
                "path",
                "pattern",
                "entries",
                "bytes",
                "memory",
                "peak_disk",
                "through_files",
                "present",
            ],
        };
        if format != Format::Text {
            console.print(&table.header())?;
        }
        for plan in &plans {
            let (path, entries) = (
                folder
                    .join(plan.pattern.file_name())
                    .to_string_lossy()
                    .into_owned(),
                plan.pattern.entries(),
            );
            let mut text = format!(
                "{}: {} entries, {}",
                printable(&path),
                units::grouped(entries),
                units::bytes(plan.file_bytes)
            );
            if self.plan {
                let (memory, disk) = (units::bytes(plan.memory), units::bytes(plan.peak_disk));
                let how = if plan.present {
                    ", but it is there already"
                } else if plan.through_files {
                    ", working through files"
                } else {
                    ""
                };
                text +=
                    &format!("; building takes {memory} of memory and up to {disk} of disk{how}");
            }
            let record = json!({
                "path": path, "pattern": plan.pattern.to_string(), "entries": entries, "bytes": plan.file_bytes, "memory": plan.memory,
                "peak_disk": plan.peak_disk, "through_files": plan.through_files, "present": plan.present || !self.plan,
            });
            console.print(&if format == Format::Text {
                text + "\n"
            } else {
                table.line(record)
            })?;
        }
        let (count, bytes) = (
            units::counted(plans.len() as u64, "table"),
            units::bytes(plans.iter().map(|plan| plan.file_bytes).sum()),
        );
        console.notice(&if self.plan {
            format!("{count}, {bytes} in all")
        } else {
            format!("{count} ({bytes}) ready in {:.2} s", console.seconds())
        });
        Ok(())
    }
}

fn record(path: &Path, header: &Header) -> Value {
    let pattern = header.pattern();
    json!({
        "path": path.to_string_lossy(), "size": pattern.size().to_string(), "tiles": pattern.tiles(), "pattern": pattern.to_string(),
        "entries": pattern.entries(), "deepest": header.histogram().len() - 1, "bytes": path.metadata().map_or(0, |found| found.len()),
        "version": header.version(), "histogram": header.histogram(),
    })
}

const COLUMNS: [&str; 8] = [
    "size", "tiles", "pattern", "entries", "deepest", "bytes", "version", "path",
];

fn list(folder: &Path, format: Format, console: &Console) -> Result<()> {
    let (found, table) = (
        pdb::TableFolder::new(folder).list()?,
        Table {
            format,
            columns: [&COLUMNS[..], &["error"]].concat(),
        },
    );
    console.notice(&format!(
        "{} in {}",
        units::counted(found.len() as u64, "table"),
        folder.display()
    ));
    console.print(&table.header())?;
    found.into_iter().try_for_each(|pdb::ListedTable { path, header, .. }| {
        let faulty =
            |error: Error| json!({ "path": path.to_string_lossy(), "error": error.to_string() });
        console.print(&table.line(header.map_or_else(faulty, |header| record(&path, &header))))
    })
}

fn info(path: &Path, header: &Header, format: Format, console: &Console) -> Result<()> {
    if format != Format::Text {
        let table = Table {
            format,
            columns: [&COLUMNS[..], &["histogram"]].concat(),
        };
        return console.print(&(table.header() + &table.line(record(path, header))));
    }
    let (pattern, reached) = (header.pattern(), header.histogram().iter().sum::<u64>());
    let mean = header
        .histogram()
        .iter()
        .zip(0u32..)
        .map(|(&count, distance)| count as f64 * f64::from(distance))
        .sum::<f64>()
        / reached as f64;
    let mut text = format!(
        "Table:    {}, format version {}, checksums sound\n",
        printable(&path.to_string_lossy()),
        header.version()
    );
    text += &format!(
        "Pattern:  {} tiles on a {} board, {pattern}\n",
        pattern.tiles(),
        pattern.size()
    );
    text += &format!(
        "Entries:  {} of one bit, {} reachable\n",
        units::grouped(pattern.entries()),
        units::grouped(reached)
    );
    text += &format!(
        "Distance: mean {mean:.2}, deepest {}\n\ndistance {:>15}\n",
        header.histogram().len() - 1,
        "entries"
    );
    text.extend(
        header
            .histogram()
            .iter()
            .enumerate()
            .map(|(distance, count)| format!("{distance:8} {count:15}\n")),
    );
    console.print(&text)
}
