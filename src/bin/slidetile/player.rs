//! A self-contained page that plays some moves.

use crate::exit::{Failure, Result};
use askama::Template;
use serde_json::{Map, json};
use slidetile::{Board, Goal, GoalSet, Metric, Move, MoveStyle, Notation, results::printable};

/// The id of a board that has no name of its own.
const UNNAMED: &str = "1";
/// A goal that takes more letters than this is not spelt out within a sentence.
const MAX_GOAL_LETTERS: usize = 80;

/// Legal moves, and what is said of them.
pub struct Playback<'a> {
    pub id: &'a str,
    pub board: &'a Board,
    pub goal: &'a GoalSet,
    pub moves: &'a [Move],
    /// The single-tile moves that are played, and numbered, as one move.
    pub metric: Metric,
    pub style: MoveStyle,
    /// Such as `31 moves, optimal`.
    pub verdict: &'a str,
    /// The numbers, from 1 and ascending, of the moves that lead no nearer the goal.
    pub wasted: &'a [usize],
    /// A shorter solution, which the page can play instead.
    pub better_moves: Option<&'a [Move]>,
}

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerPage {
    title: String,
    summary: String,
    /// JSON for the script. It is not escaped, so it holds no text of the user's.
    data: String,
}

impl Playback<'_> {
    pub fn page(&self) -> Result<String> {
        let title = match self.id {
            UNNAMED => format!("A {} board", self.board.size()),
            id => format!("Board {}", printable(id)),
        };
        let goal = goal_in_brief(self.goal);
        let style = style_in_words(self.style);
        let page = PlayerPage {
            title,
            summary: format!("{}. Goal {goal}; {style}.", self.verdict),
            data: self.data(),
        };
        page.render().map_err(Failure::drawing)
    }

    fn data(&self) -> String {
        let letters = |notation: Notation| {
            let letter = |way: Move| (way.letter().into(), notation.write(&[way]).into());
            Map::from_iter(Move::ALL.map(letter))
        };
        let size = self.board.size();
        let cells = 0..size.cells();
        let data = json!({
            "rows": size.rows(),
            "columns": size.columns(),
            "start": numbers(self.board),
            "goal": numbers(self.goal.example()),
            "labels": Vec::from_iter(cells.clone().map(|cell| self.goal.first_alike(cell))),
            "open": cells.clone().find(|&cell| self.goal.is_open(cell)),
            "moves": Notation::Blank.write(self.moves),
            "metric": self.metric.name(),
            "letters": self.style.notation().map(letters),
            "wasted": self.wasted,
            "better": self.better_moves.map(|moves| Notation::Blank.write(moves)),
        });
        data.to_string()
    }
}

fn numbers(board: &Board) -> Vec<usize> {
    board.tiles().iter().map(|tile| tile.number()).collect()
}

pub fn style_in_words(style: MoveStyle) -> String {
    match style.notation() {
        Some(notation) => format!("moves name the way the {notation} goes"),
        None => "moves name the tile that slides".into(),
    }
}

pub fn goal_in_brief(goal: &GoalSet) -> String {
    let name = Goal::of(goal).to_string();
    if name.len() > MAX_GOAL_LETTERS {
        return "as given".into();
    }
    name
}
