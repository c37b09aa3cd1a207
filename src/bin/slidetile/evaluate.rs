//! `slidetile evaluate`

use crate::{
    advice::amount_in_brief,
    aligned::{AlignedTable, Column, cell},
    console::Console,
    exit::{Exit, Failure, FaultCounts, Result},
    flags::{BoardFlags, CostFlag, FieldsFlag, TableFlags},
    pdb::tile_group,
    source::Source,
    values,
};
use serde::Serialize;
use serde_json::Value;
use slidetile::{
    Amount, Board, Control, Cost, ErrorKind, Goal, GoalSet, Heuristic, Metric, Reader, Solver,
    pdb::PatternValue,
    results::{Format, Sheet},
};
use std::{collections::BTreeMap, path::PathBuf};

const SOLVABLE: &str = "solvable";

/// Print heuristic values for a file of boards
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  slidetile evaluate korf100.txt --heuristic manhattan,pdb --format csv")]
pub struct EvaluateArgs {
    /// The boards, or - for standard input
    file: PathBuf,
    /// The heuristics, separated by commas
    ///
    /// Each gives a field of its name. By default they are all that apply to a board.
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = values::heuristic())]
    heuristic: Vec<Heuristic>,
    /// Add the field parts: each pattern's value in each view
    #[arg(long)]
    parts: bool,
    /// Output format
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    cost: CostFlag,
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
    estimates: BTreeMap<&'static str, Amount>,
    expected: Option<Amount>,
    status: &'static str,
    size: Option<String>,
    goal: Option<String>,
    board: Option<String>,
    error: Option<String>,
    parts: Option<Value>,
}

/// The table for a terminal, which ends with each heuristic's mean over the solvable boards.
struct EvaluationScreen {
    table: AlignedTable,
    /// Each heuristic's name, and the sum of its estimates.
    sums: Vec<(&'static str, f64)>,
    solvable: usize,
}

impl EvaluationScreen {
    const ID_WIDTH: usize = 5;
    const MEAN_WIDTH: usize = 6;

    fn new(heuristics: &[Heuristic]) -> Self {
        let names = heuristics.iter().map(|heuristic| heuristic.name());
        let mut columns = vec![Column::text("id").at_least(Self::ID_WIDTH)];
        columns.extend(
            names
                .clone()
                .map(|name| Column::number(name).at_least(Self::MEAN_WIDTH)),
        );
        columns.extend([Column::number("expected"), Column::text("")]);
        EvaluationScreen {
            table: AlignedTable::new(columns),
            sums: names.map(|name| (name, 0.0)).collect(),
            solvable: 0,
        }
    }

    fn line(&mut self, evaluation: &Evaluation) -> String {
        let is_solvable = evaluation.status == SOLVABLE;
        self.solvable += usize::from(is_solvable);
        let mut cells = vec![evaluation.id.clone()];
        for (name, sum) in &mut self.sums {
            let estimate = evaluation.estimates.get(name).copied();
            *sum += estimate.filter(|_| is_solvable).map_or(0.0, Amount::to_f64);
            cells.push(cell(estimate.map(amount_in_brief)));
        }
        let views = evaluation
            .parts
            .iter()
            .filter_map(Value::as_array)
            .flatten();
        let parts = Vec::from_iter(views.filter_map(Value::as_str)).join(" ");
        let note = if is_solvable {
            parts
        } else {
            evaluation.status.into()
        };
        cells.extend([cell(evaluation.expected.map(amount_in_brief)), note]);
        self.table.line(cells)
    }

    fn means(&self) -> String {
        if self.solvable == 0 {
            return String::new();
        }
        let mean = |&(_, sum): &(_, f64)| format!("{:.2}", sum / self.solvable as f64);
        self.table.line(
            ["mean".into()]
                .into_iter()
                .chain(self.sums.iter().map(mean)),
        )
    }
}

struct Evaluator<'a> {
    solver: Solver,
    heuristics: Vec<Heuristic>,
    /// Whether the user has named them, so that it is a fault if one does not apply.
    are_named: bool,
    format: Format,
    wants_parts: bool,
    /// The goal whose patterns were named last.
    named_goal: Option<GoalSet>,
    console: &'a Console,
    control: Control,
}

impl EvaluateArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let cost = self.cost.get();
        let mut options = self.tables.options();
        options.cost = cost;
        let applies = |&it: &Heuristic| it != Heuristic::LinearConflict || cost == Cost::Unit;
        let mut evaluator = Evaluator {
            solver: Solver::new(options)?,
            heuristics: match self.heuristic[..] {
                [] => Heuristic::ALL.iter().copied().filter(applies).collect(),
                _ => values::distinct(&self.heuristic),
            },
            are_named: !self.heuristic.is_empty(),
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
        let is_on_screen = console.screen_width(self.format).is_some() && !self.fields.is_given();
        let mut screen = is_on_screen.then(|| EvaluationScreen::new(&evaluator.heuristics));
        let header = screen.as_ref().map(|screen| screen.table.header());
        console.print(&header.unwrap_or_else(|| sheet.header()))?;
        let mut faults = FaultCounts::default();
        for instance in instances {
            let instance = instance?;
            let mut evaluation = Evaluation {
                expected: instance.optimum(Metric::SingleTile, cost),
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
            console.print(&match &mut screen {
                Some(screen) => screen.line(&evaluation),
                None => sheet.line(&evaluation),
            })?;
        }
        if let Some(screen) = screen {
            console.print(&screen.means())?;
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

    fn fill(&mut self, evaluation: &mut Evaluation, board: &Board, goal: &GoalSet) -> Result<()> {
        let is_solvable = board.can_reach(goal);
        evaluation.status = if is_solvable { SOLVABLE } else { "unsolvable" };
        evaluation.board = Some(board.to_string());
        evaluation.size = Some(board.size().to_string());
        evaluation.goal = Some(match self.format {
            Format::Text => Goal::of(goal).to_string(),
            _ => goal.to_string(),
        });
        for &heuristic in &self.heuristics {
            // A table may have no distance for a board that cannot reach the goal.
            let has_value = is_solvable || heuristic != Heuristic::Pdb;
            let applies = heuristic != Heuristic::LinearConflict || goal.whole().is_some();
            if has_value && (applies || self.are_named) {
                let estimate = self
                    .solver
                    .estimate(board, goal, heuristic, &self.control)?;
                let estimate = self.solver.options().cost.amount(board.size(), estimate);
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
    fn name_patterns(&mut self, views: &[Vec<PatternValue>], goal: &GoalSet) {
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
