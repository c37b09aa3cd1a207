//! `slidetile evaluate`

use crate::{
    console::Console,
    exit::{Exit, Failure, FaultCounts, Result},
    flags::{BoardFlags, FieldsFlag, TableFlags},
    pdb::tile_group,
    source::Source,
    values,
};
use serde::Serialize;
use serde_json::Value;
use slidetile::{
    Board, Control, ErrorKind, Goal, Heuristic, Metric, Reader, Solver,
    pdb::PatternValue,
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
    /// Add the field parts: for each view of the partition, the value of each of its patterns
    #[arg(long)]
    parts: bool,
    /// The form of the rows
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    fields: FieldsFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    tables: TableFlags,
}

#[derive(Default, Serialize)]
struct Evaluation {
    id: String,
    /// Each heuristic's estimate, by its name.
    #[serde(flatten)]
    estimates: BTreeMap<&'static str, usize>,
    expected: Option<usize>,
    status: &'static str,
    size: Option<String>,
    goal: Option<String>,
    board: Option<String>,
    error: Option<String>,
    parts: Option<Value>,
}

struct Evaluator<'a> {
    solver: Solver,
    heuristics: Vec<Heuristic>,
    format: Format,
    wants_parts: bool,
    /// The goal whose patterns were named last.
    named_goal: Option<Board>,
    console: &'a Console,
    control: Control,
}

impl EvaluateArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let mut evaluator = Evaluator {
            solver: Solver::new(self.tables.options())?,
            heuristics: values::distinct(&self.heuristic),
            format: self.format,
            wants_parts: self.parts,
            named_goal: None,
            console,
            control: console.control(),
        };
        let source = Source::open(&self.file, console)?;
        let reader = Reader::new(source, self.boards.options());
        let mut instances = console.remarking(reader).peekable();
        if instances.peek().is_none() {
            return Err(Failure::no_boards());
        }
        let sheet = self.fields.of(evaluator.sheet())?;
        console.print(&sheet.header())?;
        let mut faults = FaultCounts::default();
        for instance in instances {
            let instance = instance?;
            let mut evaluation = Evaluation {
                expected: instance.expected_in(Metric::SingleTile),
                id: instance.id,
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
                    faults.invalid += 1;
                }
                other => other?,
            }
            console.print(&sheet.line(&evaluation))?;
        }
        Ok(faults.exit())
    }
}

impl Evaluator<'_> {
    fn sheet(&self) -> Sheet {
        let mut columns = vec!["id"];
        columns.extend(self.heuristics.iter().map(|heuristic| heuristic.name()));
        columns.extend(["expected", "status", "size", "goal", "board", "error"]);
        columns.extend(self.wants_parts.then_some("parts"));
        Sheet::new(self.format, columns)
    }

    fn fill(&mut self, evaluation: &mut Evaluation, board: &Board, goal: &Board) -> Result<()> {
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
        if self.wants_parts && is_solvable {
            let views = self.solver.parts(board, goal, &self.control)?;
            self.name_patterns(&views, goal);
            evaluation.parts = Some(self.values_of(&views));
        }
        Ok(())
    }

    /// Says which tiles the parts stand for, when the goal is a new one.
    fn name_patterns(&mut self, views: &[Vec<PatternValue>], goal: &Board) {
        if self.named_goal.replace(goal.clone()).as_ref() == Some(goal) {
            return;
        }
        for (number, view) in (1..).zip(views) {
            let groups: Vec<String> = view.iter().map(|part| tile_group(&part.tiles)).collect();
            let groups = groups.join(" + ");
            self.console.notice(&format!(
                "view {number} of the parts has the tiles {groups}"
            ));
        }
    }

    /// `[[20, 25], [22, 25]]` in JSON, and else `20+25 22+25`.
    fn values_of(&self, views: &[Vec<PatternValue>]) -> Value {
        let of_view = |view: &Vec<PatternValue>| {
            let moves = view.iter().map(|part| part.moves);
            match self.format {
                Format::Json => Value::from_iter(moves),
                _ => Vec::from_iter(moves.map(|moves| moves.to_string()))
                    .join("+")
                    .into(),
            }
        };
        views.iter().map(of_view).collect()
    }
}
