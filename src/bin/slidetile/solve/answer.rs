//! One board's answer, in words.

use crate::{console::Console, failure::Result};
use slidetile::{
    Board, Goal, Move, Notation, Outcome, Status,
    results::{Row, printable},
    units,
};

/// A goal that takes more letters than this is not spelt out within a sentence.
const MAX_GOAL_LETTERS: usize = 80;
/// The width of the names in a summary.
const NAME_WIDTH: usize = 10;

pub struct Answer<'a> {
    pub board: &'a Board,
    pub goal: &'a Board,
    pub outcome: &'a Outcome,
    pub row: Row,
    pub notation: Notation,
}

impl Answer<'_> {
    /// `31 moves, optimal`
    pub fn length_in_words(&self) -> String {
        let moves = units::counted(self.row.length.unwrap_or(0) as u64, "move");
        if self.outcome.optimal {
            return format!("{moves}, optimal");
        }
        let bound = units::grouped(self.outcome.lower_bound as u64);
        format!("{moves}, not proven optimal (the lower bound is {bound})")
    }

    pub fn notation_in_words(&self) -> String {
        format!("moves name the way the {} goes", self.notation)
    }

    pub fn goal_in_brief(&self) -> String {
        let name = Goal::of(self.goal).to_string();
        if name.len() > MAX_GOAL_LETTERS {
            return "as given".into();
        }
        name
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
        if let Some(reason) = &self.row.error {
            add("Status", &format!("{}, {reason}", self.row.status));
        } else {
            let notation = format!("{}, {}", self.notation, self.notation_in_words());
            add("Status", &format!("solved, {}", self.length_in_words()));
            add("Notation", &notation);
            add("Moves", self.row.moves.as_deref().unwrap_or_default());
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
        let action = match notation {
            Notation::Tile => "Slide a tile",
            _ => "Swap the blank",
        };
        let mut board = self.board.clone();
        console.print(&format!("Solution:\nStart\n{board:#}\n{action}\n"))?;
        for &way in moves {
            console.check()?;
            board = board.play(&[way])?;
            let word = notation.translate(way).word();
            console.print(&format!("{word}\n{board:#}\n"))?;
        }
        if let Some(solutions) = &self.row.solutions {
            let solutions = solutions.join(" ");
            console.print(&format!("Every optimal solution: {solutions}\n"))?;
        }

        let method = self.method();
        let length = self.length_in_words();
        let expanded = units::counted(self.outcome.expanded, "node");
        let size = board.size();
        let goal = self.goal_in_brief();
        console.print(&format!(
            "{method}: {length}; {expanded} expanded ({size}, goal {goal}, {notation} notation)\n\
             Finished!\n"
        ))
    }
}
