//! A self-contained page that plays a solution.

use super::{STYLE, escape, fill};
use crate::{
    notation::Notation,
    puzzle::{Board, Move},
};

/// The page. `title` and `summary` are shown as text.
pub fn player_page(
    title: &str,
    summary: &str,
    (board, goal): (&Board, &Board),
    moves: &[Move],
    notation: Notation,
) -> String {
    let numbers = |board: &Board| {
        board
            .tiles()
            .iter()
            .map(|tile| tile.number())
            .collect::<Vec<_>>()
    };
    let letters: serde_json::Map<_, _> = Move::ALL
        .into_iter()
        .map(|way| (way.letter().into(), notation.write(&[way]).into()))
        .collect();
    // Only numbers and the letters of moves go into the script.
    let data = serde_json::json!({
        "rows": board.size().rows(),
        "columns": board.size().columns(),
        "start": numbers(board),
        "goal": numbers(goal),
        "moves": Notation::Blank.write(moves),
        "letters": letters,
    });
    let values = [
        ("title", &*escape(title)),
        ("summary", &escape(summary)),
        ("style", STYLE),
        ("data", &data.to_string()),
    ];
    fill(include_str!("player.html"), &values)
}
