//! `slidetile scramble`

use crate::{console::Console, exit::Exit, failure::Result, values};
use serde::Serialize;
use slidetile::{
    Board, Goal, Scrambler, Size,
    results::{Format, Sheet},
};
use std::{
    hash::{BuildHasher, RandomState},
    ops::RangeInclusive,
};

/// Output is gathered until it is this long.
const BUFFER_BYTES: usize = 1 << 16;

/// Make solvable boards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile scramble 4x4 --count 100 --seed 1
  slidetile scramble 8 --walk 36..40 --goal first")]
pub struct ScrambleArgs {
    /// ROWSxCOLUMNS, or one number for a square
    size: Size,
    /// The number of boards; a larger count extends the same list
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Gives the same boards on every platform and in every release [default: a new one, which is
    /// reported]
    #[arg(long)]
    seed: Option<u64>,
    /// Walk this far from the goal, never undoing a move, instead of drawing uniformly
    #[arg(long, value_name = "MOVES|MIN..MAX", value_parser = values::walk)]
    walk: Option<RangeInclusive<usize>>,
    /// last, first, spiral, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// The form of the list
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
}

#[derive(Serialize)]
struct ScrambleRecord {
    id: String,
    board: String,
    goal: String,
    size: String,
}

impl ScrambleArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let goal = Goal::parse(&self.goal, Some(self.size))?.board(self.size)?;
        let seed = self.seed.unwrap_or_else(|| new_seed(console));
        let mut scrambler = Scrambler::new(&goal, seed);
        let sheet = Sheet::new(self.format, ["id", "board", "goal", "size"]);
        let mut text = match self.format {
            Format::Text => goal_line(&goal),
            _ => sheet.header(),
        };
        for id in 1..=self.count {
            let board = match &self.walk {
                Some(moves) => console.abandonable(|| scrambler.walk(moves.clone()))?,
                None => scrambler.uniform(),
            };
            text += &match self.format {
                Format::Text => format!("{board}\n"),
                _ => sheet.line(&ScrambleRecord {
                    id: id.to_string(),
                    board: board.to_string(),
                    goal: goal.to_string(),
                    size: self.size.to_string(),
                }),
            };
            console.check()?;
            if text.len() >= BUFFER_BYTES {
                console.print(&text)?;
                text.clear();
            }
        }
        console.print(&text)?;
        Ok(Exit::Done)
    }
}

/// The line that a list of boards starts with. The default goal needs none.
pub fn goal_line(goal: &Board) -> String {
    match Goal::of(goal) {
        Goal::Last => String::new(),
        other => format!("# goal: {other}\n"),
    }
}

/// Draws a seed that is short enough to type, and reports it.
pub fn new_seed(console: &Console) -> u64 {
    let seed = RandomState::new().hash_one(()) as u32;
    console.warn(&format!("seed {seed}; --seed {seed} repeats these boards"));
    seed.into()
}
