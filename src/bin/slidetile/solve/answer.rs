//! One board's answer, in words.

use crate::{
    advice::{amount_in_brief, amount_in_words, counted_moves},
    console::Console,
    exit::Result,
    player::{goal_in_brief, style_in_words},
};
use slidetile::{
    Board, Cost, Goal, GoalSet, Move, MoveStyle, Notation, Outcome, Status,
    results::{Row, printable},
    units,
};

/// The width of the names in a summary.
const NAME_WIDTH: usize = 10;

pub struct Answer<'a> {
    pub board: &'a Board,
    pub goal: &'a GoalSet,
    pub outcome: &'a Outcome,
    pub row: Row,
    pub notation: MoveStyle,
}

impl Answer<'_> {
    /// `31 moves, optimal`
    pub fn length_in_words(&self) -> String {
        let moves = counted_moves(self.row.length.unwrap_or(0), self.outcome.metric);
        let bound = self.outcome.lower_bound;
        let (moves, bound) = match self
            .outcome
            .cost
            .filter(|_| self.outcome.cost_kind != Cost::Unit)
        {
            Some(cost) => (
                format!("{moves} at a cost of {}", amount_in_words(cost)),
                amount_in_brief(self.outcome.amount(bound)),
            ),
            None => (moves, units::grouped(bound as u64)),
        };
        if self.outcome.optimal {
            return format!("{moves}, optimal");
        }
        format!("{moves}, not proven optimal (the lower bound is {bound})")
    }

    /// `idastar with pdb (7-8)`
    fn method(&self) -> String {
        let mut method = self.outcome.algorithm.to_string();
        if let Some(heuristic) = self.outcome.heuristic {
            method += &format!(" with {heuristic}");
        }
        if let Some(partition) = &self.outcome.partition {
            method += &format!(" ({})", printable(partition));
        }
        method
    }

    /// Lines of `Name: value`, which `check --file` reads back.
    pub fn summary(&self) -> String {
        let mut text = String::new();
        let mut add = |name: &str, value: &str| {
            text += &format!("{:NAME_WIDTH$}{value}\n", format!("{name}: "));
        };
        add("Board", &self.board.to_string());
        add("Size", &self.board.size().to_string());
        add("Goal", &Goal::of(self.goal).to_string());
        if let Some(metric) = &self.row.metric {
            add("Metric", metric);
        }
        if let Some(kind) = &self.row.cost_kind {
            add("Cost kind", kind);
        }
        let detail = self.row.error.clone();
        let detail = detail.unwrap_or_else(|| self.length_in_words());
        add("Status", &format!("{}, {detail}", self.row.status));
        if let Some(moves) = &self.row.moves {
            let notation = format!("{}, {}", self.notation, style_in_words(self.notation));
            add("Notation", &notation);
            add("Moves", moves);
        }
        if let Some(best) = &self.row.best_moves {
            add("Best", best);
        }
        if let Some(solutions) = &self.row.solutions {
            let count = units::counted(solutions.len() as u64, "optimal solution");
            add("Count", &count);
            add("Solutions", &solutions.join(" "));
        }
        if self.outcome.status != Status::Unsolvable {
            add("Search", &self.search_in_words());
        }
        text
    }

    fn search_in_words(&self) -> String {
        let method = self.method();
        let expanded = units::counted(self.outcome.expanded, "node");
        let generated = units::grouped(self.outcome.generated);
        let seconds = self.outcome.time.as_secs_f64();
        format!("{method}, {expanded} expanded, {generated} generated, {seconds:.3} s")
    }

    /// Prints every board on the way.
    pub fn print_steps(&self, moves: &[Move], console: &Console) -> Result<()> {
        let notation = self.notation;
        let action = match notation.notation() {
            Some(Notation::Blank) => "Swap the blank",
            _ => "Slide a tile",
        };
        let mut board = self.board.clone();
        console.print(&format!("Solution:\nStart\n{board:#}\n{action}\n"))?;
        for push in self.outcome.metric.split(moves) {
            console.check()?;
            let word = match (notation.notation(), push.len()) {
                (Some(letters), 1) => letters.translate(push[0]).word().into(),
                (Some(letters), tiles) => format!("{} {tiles}", letters.translate(push[0]).word()),
                (None, _) => notation.write(&board, push)?,
            };
            board = board.play(push)?;
            console.print(&format!("{word}\n{board:#}\n"))?;
        }
        if let Some(solutions) = &self.row.solutions {
            let solutions = solutions.join(" ");
            console.print(&format!("Every optimal solution: {solutions}\n"))?;
        }
        if let Some(best) = &self.row.best_moves {
            console.print(&format!("Every best first move: {best}\n"))?;
        }

        if let Some(reason) = &self.row.error {
            console.notice(reason);
        }

        let method = self.method();
        let length = self.length_in_words();
        let expanded = units::counted(self.outcome.expanded, "node");
        let size = board.size();
        let goal = goal_in_brief(self.goal);
        console.print(&format!(
            "{method}: {length}; {expanded} expanded ({size}, goal {goal}, {notation} notation)\n\
             Finished!\n"
        ))
    }
}
