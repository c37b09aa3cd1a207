//! Turns any goal into one that a [`WorkBoard`] can aim at, and its solution back.

use super::{reduce, work_board::WorkBoard};
use crate::{
    control::{Budget, Stop},
    puzzle::{Move, Position, Symmetry},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Orientation {
    AsGiven,
    Transposed,
}

impl Orientation {
    pub const BOTH: [Orientation; 2] = [Orientation::AsGiven, Orientation::Transposed];
}

/// A working board's blank belongs in the last cell. So the board is reflected to bring the blank's
/// home near there, the working board aims at the goal with its blank taken there, and the blank is
/// taken back.
pub(super) struct Reorientation {
    turn: Symmetry,
    /// The turned board, with the working board's goal.
    start: Position,
    /// The moves from that goal to the real one.
    way_home: Vec<Move>,
}

impl Reorientation {
    pub fn new(start: &Position, orientation: Orientation) -> Reorientation {
        let (row, column) = start.size.locate(start.home);
        let turn = Symmetry {
            flip_rows: 2 * row + 1 < start.size.rows(),
            flip_columns: 2 * column + 1 < start.size.columns(),
            transpose: orientation == Orientation::Transposed,
        };
        let turned = turn.position(start);
        let size = turned.size;
        let mut goal = Position::solved(size, turned.home);
        let mut way_home = Vec::new();
        for way in [Move::Down, Move::Right] {
            while size.step(goal.blank, way).is_some() {
                goal.slide(way);
                way_home.push(way);
            }
        }
        Move::retrace(&mut way_home);
        let tiles = turned
            .tiles
            .iter()
            .map(|&tile| goal.cells[usize::from(tile)]);
        Reorientation {
            turn,
            start: Position::from_tiles(size, tiles.collect(), goal.blank),
            way_home,
        }
    }

    pub fn board(&self) -> WorkBoard {
        WorkBoard::new(&self.start)
    }

    /// The board's solution, once plain reduction has finished a working board. That checks the
    /// time limit only after `moves_in_any_time`.
    pub fn finish(
        &self,
        mut board: WorkBoard,
        budget: &Budget,
        moves_in_any_time: usize,
    ) -> Result<Vec<Move>, Stop> {
        reduce::solve(&mut board, |moves| {
            if budget.control.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            if moves > moves_in_any_time && budget.is_out_of_time() {
                return Err(Stop::Time);
            }
            Ok(())
        })?;
        Ok(self.solution(board))
    }

    /// The board's solution, given a working board that is solved.
    fn solution(&self, board: WorkBoard) -> Vec<Move> {
        let turned_back = Move::ALL.map(|way| self.turn.inverse().way(way));
        let mut moves = board.moves;
        moves.extend(&self.way_home);
        for way in &mut moves {
            *way = turned_back[*way as usize];
        }
        drop_reversals(&mut moves);
        moves
    }
}

/// Takes out the moves that undo each other.
pub(super) fn drop_reversals(moves: &mut Vec<Move>) {
    let mut kept = 0;
    for index in 0..moves.len() {
        let way = moves[index];
        if kept > 0 && moves[kept - 1] == way.opposite() {
            kept -= 1;
        } else {
            moves[kept] = way;
            kept += 1;
        }
    }
    moves.truncate(kept);
}
