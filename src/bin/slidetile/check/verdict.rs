//! Replays moves, and judges what a result says of them.

use crate::{
    advice::counted_moves,
    exit::{Failure, Result},
};
use slidetile::{
    Amount, Board, Claim, Cost, Error, Goal, GoalSet, Instance, Metric, Move, MoveStyle, Notation,
    error::Detail,
};

/// A larger board is too long to show in a message.
const MAX_SHOWN_CELLS: usize = 100;

/// The verdict on one record. Each variant but the first has the reason.
pub enum Verdict {
    /// The `cost` is the length too, unless tiles have costs.
    Reaches {
        length: usize,
        cost: Amount,
    },
    Skipped(String),
    Wrong(String),
    Invalid(String),
}

/// A verdict, and the moves that it is on if they are all legal.
pub struct Judgement {
    pub verdict: Verdict,
    pub moves: Option<Vec<Move>>,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Judgement {
        Judgement {
            verdict,
            moves: None,
        }
    }
}

/// The kind of records that a file is taken to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Records {
    /// A solver's. Each has moves, and its length is theirs.
    Results,
    /// Anyone's. The moves may be none, and a length is only the board's label.
    Answers,
}

/// The style that some moves were read in, and who chose it.
#[derive(Clone, Copy)]
pub enum ReadIn {
    ByFlag(MoveStyle),
    ByRecord(MoveStyle),
}

impl ReadIn {
    /// The hint for moves that are right in the other notation. Numbers have no other notation.
    fn hint(self) -> Option<String> {
        let (ReadIn::ByFlag(style) | ReadIn::ByRecord(style)) = self;
        let other = match style.notation()? {
            Notation::Blank => Notation::Tile,
            Notation::Tile => Notation::Blank,
        };
        Some(match self {
            ReadIn::ByFlag(_) => format!("--notation {other} reaches it"),
            ReadIn::ByRecord(_) => {
                format!("they reach it in {other} notation, but the record says {style}")
            }
        })
    }
}

/// How moves are read unless their record says, and how they are counted.
#[derive(Clone, Copy)]
pub struct Conventions {
    pub style: MoveStyle,
    pub metric: Metric,
    pub cost: Cost,
}

pub fn replay(
    board: &Board,
    goal: &GoalSet,
    moves: Vec<Move>,
    read_in: ReadIn,
    conventions: Conventions,
) -> Judgement {
    let played = board.play(&moves);
    let verdict = match &played {
        Ok(end) if goal.contains(end) => {
            let length = conventions.metric.length(&moves);
            match conventions
                .cost
                .in_metric(conventions.metric, board, &moves)
            {
                Ok(cost) => Verdict::Reaches { length, cost },
                Err(error) => Verdict::Invalid(error.to_string()),
            }
        }
        Ok(_) if moves.is_empty() => {
            Verdict::Wrong("there are no moves, and the board is not the goal".into())
        }
        _ => {
            let fault = fault_of(&played);
            // The moves may be right, and the flags wrong.
            let opposites: Vec<Move> = moves.iter().map(|way| way.opposite()).collect();
            let is_mirrored = board.play(&opposites).is_ok_and(|end| goal.contains(&end));
            let by_notation = read_in.hint().filter(|_| is_mirrored);
            Verdict::Wrong(match by_notation.or_else(|| other_goal(&played)) {
                Some(hint) => format!("{fault}; {hint}"),
                None => fault,
            })
        }
    };
    Judgement {
        verdict,
        moves: played.is_ok().then_some(moves),
    }
}

fn fault_of(played: &slidetile::Result<Board>) -> String {
    match played {
        Ok(end) if end.size().cells() <= MAX_SHOWN_CELLS => {
            format!("the moves miss the goal, and end at {end}")
        }
        Ok(_) => "the moves miss the goal".into(),
        Err(error) => error.to_string(),
    }
}

fn other_goal(played: &slidetile::Result<Board>) -> Option<String> {
    let reached = Goal::of(played.as_ref().ok()?);
    let is_named = Goal::NAMED.contains(&reached);
    is_named.then(|| format!("they reach --goal {reached}"))
}

/// Numbers that name a tile which cannot slide are wrong moves, and not unreadable ones.
pub fn of_unread(error: Error) -> Result<Judgement> {
    match error.detail() {
        Detail::TileNotBeside { .. } => Ok(Verdict::Wrong(error.to_string()).into()),
        _ => Err(error.into()),
    }
}

/// Judges a record that has been read back.
pub fn judge(instance: &Instance, conventions: Conventions, records: Records) -> Judgement {
    let judged = match instance.claim(conventions.style) {
        Ok(claim) => judge_claim(instance, claim, conventions, records),
        Err(error) if instance.boards.is_ok() => of_unread(error),
        Err(error) => Err(error.into()),
    };
    let invalid = |failure| Verdict::Invalid(format!("line {}: {failure}", instance.line)).into();
    judged.unwrap_or_else(invalid)
}

fn judge_claim(
    instance: &Instance,
    mut claim: Claim,
    conventions: Conventions,
    records: Records,
) -> Result<Judgement> {
    let status = claim.status.as_deref();
    let is_limit_with_moves = status == Some("limit") && !claim.solutions.is_empty();
    if let Some(status @ ("invalid" | "limit")) = status
        && !is_limit_with_moves
    {
        let reason = format!("no solution to replay ({status})");
        return Ok(Verdict::Skipped(reason).into());
    }
    let (board, goal) = instance.boards.as_ref().map_err(Clone::clone)?;
    if status == Some("unsolvable") {
        let verdict = if board.can_reach(goal) {
            Verdict::Wrong("it is called unsolvable, but can reach the goal".into())
        } else {
            Verdict::Skipped("unsolvable, as it says".into())
        };
        return Ok(verdict.into());
    }

    if records == Records::Answers {
        claim.length = None;
        claim.cost = None;
        if claim.solutions.is_empty() && claim.has_moves_field {
            claim.solutions.push(Vec::new());
        }
    }
    let read_in = claim
        .notation
        .map_or(ReadIn::ByFlag(conventions.style), ReadIn::ByRecord);
    let mut first = None;
    for moves in claim.solutions {
        // A length that names no metric may be in ours, or in the usual one.
        let metrics = instance
            .metric
            .map_or([conventions.metric, Metric::default()], |own| [own; 2]);
        let lengths = metrics.map(|metric| metric.length(&moves));
        let has_costs = instance.cost_kind != Cost::Unit;
        let cost = has_costs
            .then(|| instance.cost_kind.of(board, &moves).ok())
            .flatten();
        let judgement = replay(board, goal, moves, read_in, conventions);
        if !matches!(judgement.verdict, Verdict::Reaches { .. }) {
            return Ok(judgement);
        }
        if let Some((cost, claimed)) = cost.zip(claim.cost).filter(|(own, claimed)| own != claimed)
        {
            return Ok(Verdict::Wrong(format!("it costs {cost}, not {claimed}")).into());
        }
        // Equally cheap solutions may differ in length.
        let claimed_length = claim.length.filter(|_| first.is_none() || !has_costs);
        if let Some(claimed) = claimed_length.filter(|claimed| !lengths.contains(claimed)) {
            let moves = counted_moves(lengths[0], metrics[0]);
            return Ok(Verdict::Wrong(format!("it has {moves}, not {claimed}")).into());
        }
        first.get_or_insert(judgement);
    }
    first.ok_or_else(|| Failure::usage("the record has no moves"))
}
