//! `slidetile evaluate`

use crate::{
    console::Console,
    exit::{Exit, Mishaps},
    failure::{Failure, Result},
    flags::{BoardFlags, TableFlags},
    source::Source,
    values,
};
use serde::Serialize;
use slidetile::{
    Board, Control, ErrorKind, Goal, Heuristic, Reader, Solver,
    results::{Format, Sheet},
};
use std::{collections::BTreeMap, path::PathBuf};

/// Print heuristics' values for a file of boards, without a search
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  slidetile evaluate korf100.txt --heuristic manhattan,pdb --format csv")]
pub struct EvaluateArgs {
    /// The boards, or - for standard input
    file: PathBuf,
    /// The heuristics, with commas between them; each gives a field of its name
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic())]
    #[arg(default_value = values::EVERY_HEURISTIC)]
    heuristic: Vec<Heuristic>,
    /// The form of the rows
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    tables: TableFlags,
}

#[derive(Default, Serialize)]
struct Evaluation {
    id: String,
    /// By the name of the heuristic.
    #[serde(flatten)]
    estimates: BTreeMap<&'static str, usize>,
    expected: Option<usize>,
    status: &'static str,
    size: Option<String>,
    goal: Option<String>,
    board: Option<String>,
    error: Option<String>,
}

struct Evaluator {
    solver: Solver,
    heuristics: Vec<Heuristic>,
    format: Format,
    control: Control,
}

impl EvaluateArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let evaluator = Evaluator {
            solver: Solver::new(self.tables.options())?,
            heuristics: values::distinct(&self.heuristic),
            format: self.format,
            control: console.control(),
        };
        let source = Source::open(&self.file, console)?;
        let reader = Reader::new(source, self.boards.options());
        let mut instances = console.remarking(reader).peekable();
        if instances.peek().is_none() {
            return Err(Failure::no_boards());
        }
        let sheet = evaluator.sheet();
        console.print(&sheet.header())?;
        let mut mishaps = Mishaps::default();
        for instance in instances {
            let instance = instance?;
            let mut evaluation = Evaluation {
                id: instance.id,
                expected: instance.expected,
                ..Evaluation::default()
            };
            let filled = match instance.boards {
                Ok((board, goal)) => evaluator.fill(&mut evaluation, &board, &goal),
                Err(error) => Err(error.into()),
            };
            match filled {
                Err(failure) if failure.kind() == ErrorKind::Input => {
                    let fault = format!("line {}: {failure}", instance.line);
                    console.warn(&fault);
                    evaluation.status = "invalid";
                    evaluation.error = Some(fault);
                    mishaps.invalid += 1;
                }
                other => other?,
            }
            console.print(&sheet.line(&evaluation))?;
        }
        Ok(mishaps.exit())
    }
}

impl Evaluator {
    fn sheet(&self) -> Sheet {
        let mut columns = vec!["id"];
        columns.extend(self.heuristics.iter().map(|heuristic| heuristic.name()));
        columns.extend(["expected", "status", "size", "goal", "board", "error"]);
        Sheet::new(self.format, columns)
    }

    fn fill(&self, evaluation: &mut Evaluation, board: &Board, goal: &Board) -> Result<()> {
        let is_solvable = board.can_reach(goal);
        evaluation.status = if is_solvable {
            "solvable"
        } else {
            "unsolvable"
        };
        evaluation.board = Some(board.to_string());
        evaluation.size = Some(board.size().to_string());
        evaluation.goal = Some(match self.format {
            Format::Text => Goal::of(goal).to_string(),
            _ => goal.to_string(),
        });
        for &heuristic in &self.heuristics {
            // A table may have no distance for a board that cannot reach the goal.
            if is_solvable || heuristic != Heuristic::Pdb {
                let estimate = self
                    .solver
                    .estimate(board, goal, heuristic, &self.control)?;
                evaluation.estimates.insert(heuristic.name(), estimate);
            }
        }
        Ok(())
    }
}
