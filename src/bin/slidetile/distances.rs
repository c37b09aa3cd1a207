//! `slidetile distances`

use crate::{console::Console, exit::Exit, flags, job::Job, scramble::goal_line};
use serde_json::json;
use slidetile::{
    Board, DistanceMethod, DistanceOptions, DistancePlan, Distribution, Event, Goal, Result, Size,
    internal::{Draft, Format, Table, distribution_plot, read_goal, units},
};
use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

/// Count the states at every distance from a goal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile distances 3x4 --antipodes farthest.txt --plot 3x4.svg
  slidetile distances 3x5 --dir run --memory 8G --plan
  slidetile distances 5x5 --max-depth 20 --format csv")]
pub struct Args {
    /// ROWSxCOLUMNS, of up to 16 cells unless --max-depth is given
    size: Size,
    /// last, first, spiral, or a board; the counts depend only on the blank's home
    #[arg(long, default_value = "last")]
    goal: String,
    /// Stop after this layer, using memory that follows the layers and not the state space
    #[arg(long, value_name = "DEPTH")]
    max_depth: Option<usize>,
    /// Keep checkpoints here, so that the same command resumes; also work through files here if memory is short
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Write the farthest boards to a file that batch reads
    #[arg(long, value_name = "FILE", conflicts_with = "max_depth")]
    antipodes: Option<PathBuf>,
    /// Draw the distribution
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    force: bool,
    /// Print the states, memory and disk that it would take, and count nothing
    #[arg(long)]
    plan: bool,
    /// Plan for this many MPI ranks
    #[arg(long, value_name = "N", requires = "plan", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    ranks: Option<u32>,
    /// The form of the output
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    machine: flags::Machine,
}

pub fn run(args: Args, job: &Job, console: &Console) -> Result<Exit> {
    let goal = read_goal(&args.goal, Some(args.size))?.board(args.size)?;
    let mut options = DistanceOptions::default();
    (options.max_depth, options.dir) = (args.max_depth, args.dir.clone());
    (options.threads, options.memory) = (args.machine.threads, args.machine.memory);
    if !job.leads() {
        console.silence();
        // Only whole counts are shared among ranks.
        if !args.plan && (args.max_depth.is_none() || args.dir.is_some()) {
            job.distances(&goal, &options, &console.control())?;
        }
        return Ok(Exit::Done);
    } else if args.plan {
        let ranks = args.ranks.map_or(job.ranks(), |ranks| ranks as usize);
        return print_plan(
            &DistancePlan::for_ranks(&goal, &options, ranks)?,
            ranks,
            args.format,
            console,
        );
    }
    // A name that is taken is refused before the work. A resumed run may find its own files, so it is judged after.
    for path in [&args.antipodes, &args.plot].into_iter().flatten() {
        Draft::new(
            path,
            if args.force || args.dir.is_some() {
                slidetile::Existing::Replace
            } else {
                slidetile::Existing::Refuse
            },
        )?;
    }
    let found = count(&goal, &options, args.format, job, console)?;
    console.clear();
    print_summary(&goal, &found, args.format, console)?;
    if args.dir.is_some() {
        let (read, written) = (
            units::bytes(found.bytes_moved.0),
            units::bytes(found.bytes_moved.1),
        );
        console.notice(&format!(
            "read {read} and wrote {written} in {:.1} s",
            console.seconds()
        ));
    }
    let publish = |path: &PathBuf, text: &str| {
        let is_there = path
            .metadata()
            .is_ok_and(|found| found.len() == text.len() as u64)
            && std::fs::read(path).is_ok_and(|old| old == text.as_bytes());
        if is_there {
            Ok(())
        } else {
            Draft::new(
                path,
                if args.force {
                    slidetile::Existing::Replace
                } else {
                    slidetile::Existing::Refuse
                },
            )?
            .publish_bytes(text)
        }
    };
    args.antipodes
        .iter()
        .try_for_each(|path| publish(path, &antipode_list(&goal, &found)))?;
    args.plot
        .iter()
        .try_for_each(|path| publish(path, &distribution_plot(args.size, &found)?))?;
    Ok(Exit::Done)
}

/// Counts, printing each layer as it ends.
fn count(
    goal: &Board,
    options: &DistanceOptions,
    format: Format,
    job: &Job,
    console: &Console,
) -> Result<Distribution> {
    let (table, fault) = (
        Table {
            format,
            columns: vec!["depth", "states"],
        },
        Arc::new(OnceLock::new()),
    );
    let title = format!(
        "States of the {} puzzle by distance from the goal {}\n",
        goal.size(),
        Goal::of(goal)
    );
    let header = if format == Format::Text {
        format!("{title}depth {:>15}\n", "states")
    } else {
        table.header()
    };
    let (shown, first_fault, stop) = (console.clone(), fault.clone(), console.control());
    let control = console.control_with(move |event| {
        shown.show(event);
        if let Event::Layer { depth, states, .. } = *event {
            let row = if format == Format::Text {
                format!("{depth:5} {states:15}\n")
            } else {
                table.line(json!({ "depth": depth, "states": states }))
            };
            if let Err(error) =
                shown.print(&format!("{}{row}", if depth == 0 { &header } else { "" }))
            {
                first_fault.get_or_init(|| error);
                stop.cancel();
            }
        }
    });
    let is_sparse = options.max_depth.is_some() && options.dir.is_none();
    let found = if is_sparse {
        slidetile::distances(goal, options, &control)
    } else {
        job.distances(goal, options, &control)
    };
    fault.get().cloned().map_or(found, Err)
}

fn print_summary(
    goal: &Board,
    found: &Distribution,
    format: Format,
    console: &Console,
) -> Result<()> {
    let ((widest_depth, widest), total) = (found.widest(), units::grouped(found.total()));
    let mut lines = vec![format!("Total: {total} states")];
    match found.radius().zip(found.mean()) {
        Some((radius, mean)) => {
            lines.extend([format!("Radius: {radius}"), format!("Mean: {mean:.4}")])
        }
        None => {
            lines[0] += &format!(
                " within {} moves; deeper layers were not counted",
                found.layers.len() - 1
            )
        }
    }
    lines.push(format!(
        "Widest layer: {} states, at depth {widest_depth}",
        units::grouped(widest)
    ));
    let summary = json!({
        "size": goal.size().to_string(), "goal": goal.to_string(), "complete": found.complete, "total": found.total(),
        "radius": found.radius(), "mean": found.mean(), "widest_depth": widest_depth, "widest_states": widest, "layers": found.layers,
    });
    match format {
        Format::Text => console.print(&(lines.join("\n") + "\n")),
        Format::Json => console.print(&format!("{summary}\n")),
        Format::Csv => {
            console.notice(&lines.join("; "));
            Ok(())
        }
    }
}

fn antipode_list(goal: &Board, found: &Distribution) -> String {
    let radius = found.layers.len() - 1;
    let title = format!(
        "# The {} boards that are farthest from the goal. Columns: id, board, optimal length.\n",
        goal.size()
    );
    let lines = (1..)
        .zip(&found.antipodes)
        .map(|(id, board): (u64, _)| format!("{id}\t{board}\t{radius}\n"));
    [title, goal_line(goal)].into_iter().chain(lines).collect()
}

fn print_plan(
    plan: &DistancePlan,
    ranks: usize,
    format: Format,
    console: &Console,
) -> Result<Exit> {
    let (method, in_words) = match plan.method {
        DistanceMethod::Memory => ("memory", "a bit for each state, in memory"),
        DistanceMethod::Disk => ("disk", "a bit for each state, streamed through files"),
        _ => (
            "sparse",
            "lists of states, a layer at a time; the memory below is a loose upper bound",
        ),
    };
    let (verdict, disk_each) = (plan.check(), plan.peak_disk.div_ceil(ranks as u64));
    if format == Format::Text {
        let states = plan.states.map_or("more than 10^19".into(), units::grouped);
        let [memory, allowed, disk, disk_each, written, traffic] = [
            plan.memory,
            plan.allowed,
            plan.peak_disk,
            disk_each,
            plan.written,
            plan.traffic,
        ]
        .map(units::bytes);
        let mut text = format!(
            "States:    {states}\nMethod:    {in_words}\nMemory:    {memory}, of {allowed} allowed\n"
        );
        text += &format!(
            "Peak disk: {disk}, before compression\nTo write:  about {written}, before compression\n"
        );
        if ranks > 1 {
            text += &format!(
                "Each rank: of {ranks}, {memory} of memory, {disk_each} of disk, and up to {traffic} received in a layer\n"
            );
        }
        console.print(&text)?;
    } else {
        let columns = vec![
            "states",
            "method",
            "shards",
            "ranks",
            "memory",
            "peak_disk",
            "disk_per_rank",
            "bytes_written",
            "traffic_per_layer",
            "fits",
        ];
        let table = Table { format, columns };
        let record = json!({
            "states": plan.states, "method": method, "shards": plan.shards, "ranks": ranks, "memory": plan.memory, "peak_disk": plan.peak_disk,
            "disk_per_rank": disk_each, "bytes_written": plan.written, "traffic_per_layer": plan.traffic, "fits": verdict.is_ok(),
        });
        console.print(&(table.header() + &table.line(record)))?;
    }
    verdict.unwrap_or_else(|error| {
        console.notice(&format!(
            "it would not fit here: {}",
            crate::advice::explain(&error)
        ))
    });
    Ok(Exit::Done)
}
