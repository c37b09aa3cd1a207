//! Short solutions for boards of any size, with no promise that they are shortest.
//!
//! A beam search stirs the whole board until every tile is near home, then locks rows and columns
//! in turn. Nothing guarantees that a beam gets anywhere, so wherever it stalls, plain reduction
//! places the next tile.

mod beam;
mod corner;
mod field;
mod guide;
mod potential;
mod reduce;
mod score;
mod selection;
mod tuning;

pub(crate) use tuning::{DEFAULT_EFFORT, MAX_EFFORT};

use crate::{
    control::{Budget, Stop},
    machine::{Cores, Kernel},
    puzzle::{Move, Position, Symmetry},
};
use beam::{Beam, Phase};
use field::Field;
use guide::Guide;
use std::cmp::min_by_key;
use tuning::{Attempts, MIN_WIDTH, Tuning};

/// One board to solve.
pub(crate) struct FastSearch<'a> {
    pub start: &'a Position,
    /// With 0, the solution is plain reduction's.
    pub effort: u8,
    /// No solution is shorter. It is only for reports.
    pub bound: usize,
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Orientation {
    AsGiven,
    Transposed,
}

/// How far the beam got.
#[derive(PartialEq, Eq)]
enum BeamResult {
    SolvedUnaided,
    /// Plain reduction has placed some tiles, or must finish.
    Stalled,
}

impl FastSearch<'_> {
    /// Up to a size, the solution is the shorter of those for the board and for its transpose,
    /// found at once if a core is idle. The two differ by chance, which gains about as much as a
    /// beam of twice the width.
    pub fn run(&self) -> Result<Vec<Move>, Stop> {
        if Tuning::new(self.start.size, self.effort).attempts == Attempts::One {
            return self.attempt(Orientation::AsGiven);
        }
        let orientations = [Orientation::AsGiven, Orientation::Transposed];
        let attempt = |&orientation: &Orientation| self.attempt(orientation);
        let [first, second] = self.cores.map_both(&orientations, attempt);
        Ok(min_by_key(first?, second?, Vec::len))
    }

    /// The field's blank belongs in the last cell. So this reflects the board to bring the blank's
    /// home near there, aims at the goal with its blank taken there, and takes the blank back.
    fn attempt(&self, orientation: Orientation) -> Result<Vec<Move>, Stop> {
        let size = self.start.size;
        let (row, column) = size.locate(self.start.home);
        let turn = Symmetry {
            flip_rows: 2 * row + 1 < size.rows(),
            flip_columns: 2 * column + 1 < size.columns(),
            transpose: orientation == Orientation::Transposed,
        };
        let (start, way_home) = aimed_at_last_cell(&turn.position(self.start));
        let moves = self.solve(Field::new(&start))?;
        let turned = moves.into_iter().chain(way_home);
        Ok(without_reversals(turned.map(|way| turn.inverse().way(way))))
    }

    fn solve(&self, untouched: Field) -> Result<Vec<Move>, Stop> {
        if self.effort == 0 {
            return self.reduce(untouched);
        }
        let mut field = untouched.clone();
        let result = self.beam_search(&mut field)?;
        let moves = self.reduce(field)?;
        match result {
            BeamResult::SolvedUnaided => Ok(moves),
            // A beam that has wandered may be worse than none.
            BeamResult::Stalled => Ok(min_by_key(moves, self.reduce(untouched)?, Vec::len)),
        }
    }

    /// Solves the field as far as the beam can.
    fn beam_search(&self, field: &mut Field) -> Result<BeamResult, Stop> {
        let mut tuning = Tuning::new(field.size, self.effort);
        // Two attempts may run at once.
        let memory = self.budget.memory() / 2;
        let most_nodes = (memory / Beam::NODE_BYTES) as usize;
        tuning.width = tuning.width.min(most_nodes).max(MIN_WIDTH);
        let mut lease = self.budget.lease();
        lease.resize(memory.min(tuning.width as u64 * Beam::NODE_BYTES))?;

        let guide = Guide::new(field);
        let run = |field: &mut Field, phase: Phase| {
            let mut beam = Beam::new(field, &tuning, &guide, phase);
            Kernel::best().run(
                #[inline(always)]
                || beam.run(self.budget, self.bound),
            )
        };
        if let Some(stir) = tuning.stir {
            let manhattan = (stir.until_distance * field.size.cells() as f64) as usize;
            let moves = (stir.most_moves * field.manhattan() as f64) as usize;
            if moves > 0 {
                run(field, Phase::Stir { manhattan, moves })?;
            }
        }
        let mut finished = 0;
        let mut result = BeamResult::SolvedUnaided;
        loop {
            run(field, Phase::Lock { finished })?;
            if field.manhattan() == 0 {
                return Ok(result);
            }
            result = BeamResult::Stalled;
            finished = field.progress(finished, field.stages.len());
            if finished >= field.guided_stages() {
                return Ok(result);
            }
            reduce::place(field, finished);
            finished += 1;
        }
    }

    /// The field's moves, once plain reduction has finished it.
    fn reduce(&self, mut field: Field) -> Result<Vec<Move>, Stop> {
        for stage in 0..field.stages.len() {
            if self.budget.control.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            reduce::place(&mut field, stage);
        }
        reduce::finish(&mut field);
        Ok(without_reversals(field.moves.into_iter()))
    }
}

/// The same board with a goal whose blank has gone on to the last cell, and the moves that lead
/// from that goal to the real one.
fn aimed_at_last_cell(start: &Position) -> (Position, Vec<Move>) {
    let size = start.size;
    let mut goal = Position::solved(size, start.home);
    let mut moves = Vec::new();
    for way in [Move::Down, Move::Right] {
        while size.step(goal.blank, way).is_some() {
            goal.slide(way);
            moves.push(way);
        }
    }
    Move::retrace(&mut moves);
    let tiles = start
        .tiles
        .iter()
        .map(|&tile| goal.cells[usize::from(tile)]);
    (
        Position::from_tiles(size, tiles.collect(), goal.blank),
        moves,
    )
}

fn without_reversals(moves: impl Iterator<Item = Move>) -> Vec<Move> {
    let mut kept: Vec<Move> = Vec::new();
    for way in moves {
        if kept.last() == Some(&way.opposite()) {
            kept.pop();
        } else {
            kept.push(way);
        }
    }
    kept
}
