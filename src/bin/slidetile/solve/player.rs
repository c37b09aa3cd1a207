//! A self-contained page that plays a solution.

use super::answer::Answer;
use crate::failure::{Failure, Result};
use askama::Template;
use serde_json::{Map, json};
use slidetile::{Board, Move, Notation, results::printable};

/// The id of a board that has no name of its own.
const UNNAMED: &str = "1";

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerPage<'a> {
    title: &'a str,
    summary: &'a str,
    /// JSON for the script. It is not escaped, so it holds only numbers and the letters of moves.
    data: &'a str,
}

pub fn page(answer: &Answer, moves: &[Move]) -> Result<String> {
    let size = answer.board.size();
    let title = match answer.row.id.as_str() {
        UNNAMED => format!("A {size} board"),
        id => format!("Board {}", printable(id)),
    };
    let length = answer.length_in_words();
    let goal = answer.goal_in_brief();
    let notation = answer.notation_in_words();

    let letter = |way: Move| (way.letter().into(), answer.notation.write(&[way]).into());
    let data = json!({
        "rows": size.rows(),
        "columns": size.columns(),
        "start": numbers(answer.board),
        "goal": numbers(answer.goal),
        "moves": Notation::Blank.write(moves),
        "letters": Map::from_iter(Move::ALL.map(letter)),
    });
    let page = PlayerPage {
        title: &title,
        summary: &format!("{length}. Goal {goal}; {notation}."),
        data: &data.to_string(),
    };
    page.render().map_err(Failure::drawing)
}

fn numbers(board: &Board) -> Vec<usize> {
    board.tiles().iter().map(|tile| tile.number()).collect()
}
