//! Replays moves, and judges what a result says of them.

use crate::failure::{Failure, Result};
use slidetile::{Board, Goal, Instance, Move, Notation};

/// A larger board is too long to show in a message.
const MAX_SHOWN_CELLS: usize = 100;

/// What came of one record. Each but the first says why.
pub enum Verdict {
    Reaches { length: usize },
    Skipped(String),
    Wrong(String),
    Invalid(String),
}

/// The notation that some moves were read in, and who chose it.
#[derive(Clone, Copy)]
pub enum ReadIn {
    ByFlag(Notation),
    ByRecord(Notation),
}

impl ReadIn {
    /// What to say of moves that are right in the other notation.
    fn hint(self) -> String {
        let other = |notation| match notation {
            Notation::Blank => Notation::Tile,
            Notation::Tile => Notation::Blank,
        };
        match self {
            ReadIn::ByFlag(notation) => format!("--notation {} reaches it", other(notation)),
            ReadIn::ByRecord(notation) => format!(
                "they reach it in {} notation, but the record says {notation}",
                other(notation)
            ),
        }
    }
}

pub fn replay(board: &Board, goal: &Board, moves: &[Move], read_in: ReadIn) -> Verdict {
    let played = board.play(moves);
    let fault = match &played {
        Ok(end) if end == goal => {
            return Verdict::Reaches {
                length: moves.len(),
            };
        }
        Ok(end) if end.size().cells() <= MAX_SHOWN_CELLS => {
            format!("the moves miss the goal, and end at {end}")
        }
        Ok(_) => "the moves miss the goal".into(),
        Err(error) => error.to_string(),
    };

    // The moves may be right, and the flags wrong.
    let opposites: Vec<Move> = moves.iter().map(|way| way.opposite()).collect();
    if board.play(&opposites).is_ok_and(|end| end == *goal) {
        return Verdict::Wrong(format!("{fault}; {}", read_in.hint()));
    }
    match played.map(|end| Goal::of(&end)) {
        Ok(reached) if Goal::NAMED.contains(&reached) => {
            Verdict::Wrong(format!("{fault}; they reach --goal {reached}"))
        }
        _ => Verdict::Wrong(fault),
    }
}

/// Judges a result that has been read back. `notation` applies unless it names one.
pub fn judge(instance: &Instance, notation: Notation) -> Verdict {
    judge_claim(instance, notation)
        .unwrap_or_else(|failure| Verdict::Invalid(format!("line {}: {failure}", instance.line)))
}

fn judge_claim(instance: &Instance, notation: Notation) -> Result<Verdict> {
    let claim = instance.claim(notation)?;
    let status = claim.status.as_deref();
    if let Some(status @ ("invalid" | "limit")) = status {
        let reason = format!("no solution to replay ({status})");
        return Ok(Verdict::Skipped(reason));
    }
    let (board, goal) = instance.boards.as_ref().map_err(Clone::clone)?;
    if status == Some("unsolvable") {
        return Ok(if board.can_reach(goal) {
            Verdict::Wrong("it is called unsolvable, but can reach the goal".into())
        } else {
            Verdict::Skipped("unsolvable, as it says".into())
        });
    }

    let Some(first) = claim.solutions.first() else {
        return Err(Failure::usage("the record has no moves"));
    };
    let read_in = claim
        .notation
        .map_or(ReadIn::ByFlag(notation), ReadIn::ByRecord);
    for moves in &claim.solutions {
        let length = match replay(board, goal, moves, read_in) {
            Verdict::Reaches { length } => length,
            fault => return Ok(fault),
        };
        if let Some(claimed) = claim.length.filter(|&claimed| claimed != length) {
            let fault = format!("it has {length} moves, not {claimed}");
            return Ok(Verdict::Wrong(fault));
        }
    }
    Ok(Verdict::Reaches {
        length: first.len(),
    })
}
