//! `slidetile scramble`

use crate::{console::Console, exit::Exit, values};
use serde_json::json;
use slidetile::{
    Board, Goal, Result, Scrambler, Size,
    internal::{Format, Table, read_goal},
};
use std::ops::RangeInclusive;

/// Make solvable boards
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  slidetile scramble 4x4 --count 100 --seed 1\n  slidetile scramble 8 --walk 36..40 --goal first"
)]
pub struct Args {
    /// ROWSxCOLUMNS, or one number for a square
    size: Size,
    /// The number of boards; a larger count extends the same list
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Gives the same boards on every platform and in every release [default: a new one, which is reported]
    #[arg(long)]
    seed: Option<u64>,
    /// Walk this far from the goal, never undoing a move, instead of drawing uniformly
    #[arg(long, value_name = "MOVES|MIN..MAX", value_parser = values::walk)]
    walk: Option<RangeInclusive<usize>>,
    /// last, first, spiral, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// The form of the list
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
}

/// The line that a list of boards starts with, if its goal is not the default.
pub fn goal_line(goal: &Board) -> String {
    Some(Goal::of(goal))
        .filter(|goal| *goal != Goal::Last)
        .map_or(String::new(), |goal| format!("# goal: {goal}\n"))
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let goal = read_goal(&args.goal, Some(args.size))?.board(args.size)?;
    let mut scrambler = Scrambler::new(&goal, values::seed_or_new(args.seed, console));
    let table = Table {
        format: args.format,
        columns: vec!["id", "board", "goal", "size"],
    };
    let mut text = if args.format == Format::Text {
        goal_line(&goal)
    } else {
        table.header()
    };
    for id in 1..=args.count {
        let board = args
            .walk
            .clone()
            .map(|moves| scrambler.walk(moves))
            .unwrap_or_else(|| scrambler.uniform())
            .to_string();
        text += &match args.format {
            Format::Text => board + "\n",
            _ => table.line(json!({ "id": id.to_string(), "board": board, "goal": goal.to_string(), "size": args.size.to_string() })),
        };
        console.check()?;
        if text.len() >= 1 << 16 {
            console.print(&std::mem::take(&mut text))?;
        }
    }
    console.print(&text).map(|()| Exit::Done)
}
