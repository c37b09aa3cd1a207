//! Short solutions for boards of any size, with no promise that they are shortest.
//!
//! A beam search stirs the whole board until every tile is near home, then locks rows and columns in turn. Nothing
//! guarantees that a beam gets anywhere, so wherever it stalls, plain reduction places the next tile.

mod beam;
mod field;
mod guide;
mod reduce;
mod score;
mod tuning;

pub(crate) use tuning::{DEFAULT_EFFORT, MAX_EFFORT};

use super::Cores;
use crate::{
    control::{Budget, Stop},
    machine::Kernel,
    puzzle::{Move, Position, Symmetry},
};
use beam::{Beam, Phase};
use field::Field;
use guide::Guide;
use tuning::Tuning;

/// A solution. With `effort` 0, it is plain reduction's. `bound` is for reports.
///
/// Up to a size, it is the shorter of those for the board and for its transpose, found at once if a core is idle. The
/// two differ by chance, which gains about as much as a beam of twice the width.
pub(crate) fn search(
    start: &Position,
    effort: u8,
    budget: &Budget,
    cores: &Cores,
    bound: usize,
) -> Result<Vec<Move>, Stop> {
    let attempt = |transpose: bool| attempt(start, transpose, effort, budget, bound);
    if !Tuning::new(start.size, effort).twice {
        return attempt(false);
    }
    std::thread::scope(|scope| {
        let helper = cores.borrow().and_then(|core| {
            std::thread::Builder::new()
                .spawn_scoped(scope, move || (attempt(true), core).0)
                .ok()
        });
        let first = attempt(false)?;
        let second = helper.map_or_else(
            || attempt(true),
            |helper| {
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            },
        )?;
        Ok(std::cmp::min_by_key(first, second, Vec::len))
    })
}

fn attempt(
    start: &Position,
    transpose: bool,
    effort: u8,
    budget: &Budget,
    bound: usize,
) -> Result<Vec<Move>, Stop> {
    // Reflect the blank's home towards the last cell, aim at the goal with the blank taken there, and take it back.
    let (size, (row, column)) = (start.size, start.size.locate(start.home));
    let turn = Symmetry {
        flip_rows: 2 * row + 1 < size.rows(),
        flip_columns: 2 * column + 1 < size.columns(),
        transpose,
    };
    let size = turn.size(size);
    let start = turn.position(start);
    let (mut cornered, mut detour) = (Position::solved(size, start.home), Vec::new());
    while let Some(way) = [Move::Down, Move::Right]
        .into_iter()
        .find(|&way| size.step(cornered.blank, way).is_some())
    {
        cornered.slide(way);
        detour.push(way);
    }
    let tiles = start
        .tiles
        .iter()
        .map(|&tile| cornered.cells[usize::from(tile)])
        .collect();
    let plain = Field::new(&Position::from_tiles(size, tiles, cornered.blank));

    let mut field = plain.clone();
    let smooth = effort > 0 && beam_search(&mut field, &Tuning::new(size, effort), budget, bound)?;
    let mut moves = reduced(field, budget)?;
    if !smooth && effort > 0 {
        moves = std::cmp::min_by_key(moves, reduced(plain, budget)?, Vec::len);
    }
    Move::retrace(&mut detour);
    Ok(without_reversals(
        moves
            .into_iter()
            .chain(detour)
            .map(|way| turn.inverse().way(way)),
    ))
}

/// Solves the field as far as the beam can, and returns whether the beam did it all unaided.
fn beam_search(
    field: &mut Field,
    tuning: &Tuning,
    budget: &Budget,
    bound: usize,
) -> Result<bool, Stop> {
    let tuning = &Tuning {
        width: tuning
            .width
            .min((budget.memory() / 2 / Beam::NODE_BYTES) as usize)
            .max(2),
        ..*tuning
    };
    let (guide, (near, length)) = (Guide::new(field), tuning.stir_until);
    let run = |field: &mut Field, phase: Phase| {
        let mut beam = Beam::new(field, tuning, &guide, phase);
        Kernel::best().run(
            #[inline(always)]
            || beam.run(phase, budget, bound),
        )
    };
    let (manhattan, moves) = (
        (near * field.size.cells() as f64) as usize,
        (length * field.manhattan() as f64) as usize,
    );
    if moves > 0 {
        run(field, Phase::Stir { manhattan, moves })?;
    }
    let mut finished = 0;
    loop {
        run(field, Phase::Lock { finished })?;
        if field.manhattan() == 0 {
            return Ok(finished == 0);
        }
        finished = field.progress(finished, field.stages.len());
        if field
            .stages
            .get(finished)
            .is_none_or(|stage| stage.depth <= 3)
        {
            return Ok(false);
        }
        reduce::place(field, finished);
        finished += 1;
    }
}

/// The field's moves, once plain reduction has finished it.
fn reduced(mut field: Field, budget: &Budget) -> Result<Vec<Move>, Stop> {
    for stage in 0..field.stages.len() {
        if budget.control.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        reduce::place(&mut field, stage);
    }
    reduce::finish(&mut field);
    Ok(without_reversals(field.moves.into_iter()))
}

fn without_reversals(moves: impl Iterator<Item = Move>) -> Vec<Move> {
    let mut kept = Vec::new();
    for way in moves {
        if kept
            .pop_if(|last: &mut Move| *last == way.opposite())
            .is_none()
        {
            kept.push(way);
        }
    }
    kept
}
