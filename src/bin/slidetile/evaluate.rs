//! `slidetile evaluate`

use crate::{console::Console, exit::Exit, flags, input::Input, values};
use serde_json::json;
use slidetile::{
    Error, ErrorKind, Goal, Heuristic, Reader, Result, Solver,
    internal::{Format, Table},
};
use std::path::PathBuf;

/// Print heuristics' values for a file of boards, without a search
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  slidetile evaluate korf100.txt --heuristic manhattan,pdb --format csv"
)]
pub struct Args {
    /// The boards, or - for standard input
    file: PathBuf,
    /// The heuristics, with commas between them; each gives a field of its name
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic(), default_value = values::HEURISTICS)]
    heuristic: Vec<Heuristic>,
    /// The form of the rows
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    boards: flags::Boards,
    #[command(flatten)]
    tables: flags::Tables,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let (solver, control, heuristics) = (
        Solver::new(args.tables.options())?,
        console.control(),
        values::distinct(&args.heuristic),
    );
    let mut instances =
        Reader::new(Input::open(&args.file, console)?, args.boards.options()).peekable();
    instances
        .peek()
        .ok_or_else(|| Error::input("the input holds no boards"))?;
    let names = heuristics.iter().map(|heuristic| heuristic.name());
    let columns = ["id"]
        .into_iter()
        .chain(names)
        .chain(["expected", "status", "size", "goal", "board", "error"])
        .collect();
    let (table, mut invalid) = (
        Table {
            format: args.format,
            columns,
        },
        0,
    );
    console.print(&table.header())?;
    for instance in instances {
        let instance = instance?;
        let mut record = json!({ "id": instance.id, "expected": instance.expected });
        let evaluated = instance.boards.and_then(|(board, goal)| {
            let (solvable, goal_text) = (
                board.can_reach(&goal),
                if args.format == Format::Text {
                    Goal::of(&goal).to_string()
                } else {
                    goal.to_string()
                },
            );
            (record["board"], record["goal"], record["size"]) = (
                json!(board.to_string()),
                json!(goal_text),
                json!(board.size().to_string()),
            );
            record["status"] = json!(if solvable { "solvable" } else { "unsolvable" });
            for &heuristic in heuristics
                .iter()
                .filter(|&&heuristic| solvable || heuristic != Heuristic::Pdb)
            {
                record[heuristic.name()] =
                    json!(solver.estimate(&board, &goal, heuristic, &control)?);
            }
            Ok(())
        });
        match evaluated {
            Err(error) if error.kind() == ErrorKind::Input => {
                let fault = format!("line {}: {error}", instance.line);
                console.warn(&fault);
                (record["status"], record["error"], invalid) =
                    (json!("invalid"), json!(fault), invalid + 1);
            }
            other => other?,
        }
        console.print(&table.line(record))?;
    }
    Ok(Exit::of_many(0, invalid, 0))
}
