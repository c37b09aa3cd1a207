//! Plain reduction: places the tiles one at a time, a row or a column after another. It always
//! finishes.

use super::{
    corner_table::CornerTable,
    work_board::{LAST_SIDE, LineKind, Offset, Stage, WorkBoard},
};
use crate::{control::Stop, puzzle::Move};
use hashbrown::HashMap;
use std::collections::VecDeque;

/// A line's last two tiles cannot go in one after the other. With both and the blank in a corner of
/// this size, they can.
const CORNER_DEPTH: i32 = 3;
const CORNER_LENGTH: i32 = 2;
/// This near its target, the blank may have to go round a tile, so its way is searched for.
const SEARCHED_DISTANCE: i32 = 2;
/// About the cells that such a search sees.
const SEARCHED_CELLS: usize = 32;
/// The states of the last square form a ring of twice this many.
const HALF_RING: usize = 6;

/// Solves the working board. Before each stage, `may_go_on` is asked with the number of moves so
/// far.
pub(super) fn solve(
    board: &mut WorkBoard,
    may_go_on: impl Fn(usize) -> Result<(), Stop>,
) -> Result<(), Stop> {
    for stage in 0..board.stages.len() {
        may_go_on(board.moves.len())?;
        place(board, stage);
    }
    finish(board);
    Ok(())
}

/// Finishes the stage at `index`, all those before it being finished.
pub(super) fn place(board: &mut WorkBoard, index: usize) {
    let stage = board.stages[index];
    if board.is_finished(&stage) {
        return;
    }
    let mut mover = TileMover {
        board,
        stage,
        finished: index,
        held: None,
    };
    mover.bring(stage.tile, |spot| spot == Offset::ORIGIN);
    if let Some(last) = stage.partner {
        // The first tile waits on the last one's home.
        mover.held = Some(last);
        mover.bring(last, is_in_corner);
        mover.walk(last, |board, cell| is_in_corner(board.spot(&stage, cell)));
        mover.finish_corner(last);
    }
}

fn is_in_corner(spot: Offset) -> bool {
    spot.is_within(CORNER_DEPTH, CORNER_LENGTH)
}

/// Solves the last square by turning it.
fn finish(board: &mut WorkBoard) {
    // The blank's move from each of the square's cells.
    const CLOCKWISE: [[Move; 2]; 2] = [[Move::Right, Move::Down], [Move::Up, Move::Left]];
    const ANTICLOCKWISE: [[Move; 2]; 2] = [[Move::Down, Move::Left], [Move::Right, Move::Up]];

    let first = board.at(
        board.size.rows() - LAST_SIDE,
        board.size.columns() - LAST_SIDE,
    );
    let tiles = [
        first,
        board.beside(first, Move::Right),
        board.beside(first, Move::Down),
    ];
    // If half the ring does not reach the goal, turn back. The moves that undo each other are
    // dropped later, which leaves the shorter way round.
    for (ways, steps) in [(CLOCKWISE, HALF_RING), (ANTICLOCKWISE, 2 * HALF_RING)] {
        for _ in 0..steps {
            if tiles.iter().all(|&tile| board.is_home(tile)) {
                return;
            }
            let (row, column) = board.offset(first, board.blank);
            board.play(ways[row as usize][column as usize]);
        }
    }
}

/// Carries the tiles of one stage.
struct TileMover<'a> {
    board: &'a mut WorkBoard,
    stage: Stage,
    finished: usize,
    /// A cell that is not locked yet, but must be left alone.
    held: Option<u32>,
}

impl TileMover<'_> {
    /// Steps a tile towards the stage's last cell until it has `arrived`.
    fn bring(&mut self, tile: u32, arrived: impl Fn(Offset) -> bool) {
        let (inward, onward) = match self.stage.line {
            LineKind::Row => (Move::Up, Move::Right),
            LineKind::Column => (Move::Left, Move::Down),
        };
        loop {
            let cell = self.board.cells[tile as usize];
            let spot = self.board.spot(&self.stage, cell);
            if arrived(spot) {
                return;
            }
            // Zigzag while there is room, which is cheaper than going straight, and enter the line
            // last.
            let way = match spot.along {
                along if along == 0 || spot.depth > along.abs() => inward,
                ..0 => onward,
                _ => onward.opposite(),
            };
            let front = self.board.beside(cell, way);
            if !self.go_round(cell, way) {
                self.approach(cell, front);
                self.walk(tile, |_, cell| cell == front);
            }
            self.board.play(way.opposite());
        }
    }

    /// Whether the blank may enter `cell`, while the tile being carried is on `carried`.
    fn is_free(&self, cell: u32, carried: u32) -> bool {
        cell != carried && Some(cell) != self.held && self.board.is_open(cell, self.finished)
    }

    /// Takes the blank round the tile on `carried` to the side that `way` leads to, if it is beside
    /// the tile and nothing is in the way. That is so for nearly every step, and needs no search.
    fn go_round(&mut self, carried: u32, way: Move) -> bool {
        let is_on = |side: Move| self.board.beside(carried, side) == self.board.blank;
        match Move::ALL.into_iter().find(|&side| is_on(side)) {
            None => false,
            Some(side) if side == way => true,
            Some(side) if side == way.opposite() => {
                let aside = way.transposed();
                let pass = |aside: Move| [aside, way, way, aside.opposite()];
                self.follow(carried, &pass(aside)) || self.follow(carried, &pass(aside.opposite()))
            }
            Some(side) => self.follow(carried, &[way, side.opposite()]),
        }
    }

    /// Makes all the moves of a `route`, or none if one of its cells is not free.
    #[inline(always)]
    fn follow(&mut self, carried: u32, route: &[Move]) -> bool {
        let mut cell = self.board.blank;
        for &way in route {
            cell = self.board.beside(cell, way);
            if !self.is_free(cell, carried) {
                return false;
            }
        }
        self.board.slide_all(route.iter().copied());
        self.board.moves.extend_from_slice(route);
        true
    }

    /// Takes the blank straight towards `target` for as long as nothing is in the way.
    fn approach(&mut self, carried: u32, target: u32) {
        loop {
            let blank = self.board.blank;
            let (rows, columns) = self.board.offset(blank, target);
            if rows.abs() + columns.abs() <= SEARCHED_DISTANCE {
                return;
            }
            let leads_there = |way| match way {
                Move::Up => rows < 0,
                Move::Left => columns < 0,
                Move::Right => columns > 0,
                Move::Down => rows > 0,
            };
            let is_good = |&way: &Move| {
                leads_there(way) && self.is_free(self.board.beside(blank, way), carried)
            };
            match Move::ALL.into_iter().find(is_good) {
                Some(way) => self.board.play(way),
                None => return,
            }
        }
    }

    /// Takes the blank by a shortest way to a cell that is `wanted`, without moving `tile`.
    fn walk(&mut self, tile: u32, wanted: impl Fn(&WorkBoard, u32) -> bool) {
        let start = self.board.blank;
        let carried = self.board.cells[tile as usize];
        let mut came_by = HashMap::with_capacity(SEARCHED_CELLS);
        let mut queue = VecDeque::from([start]);
        let mut cell = loop {
            let cell = queue
                .pop_front()
                .expect("the open cells stay connected around a tile");
            if wanted(self.board, cell) {
                break cell;
            }
            for way in Move::ALL {
                let next = self.board.beside(cell, way);
                let may_enter = next != start && self.is_free(next, carried);
                if may_enter && came_by.try_insert(next, way).is_ok() {
                    queue.push_back(next);
                }
            }
        };
        let mut ways = Vec::new();
        while let Some(&way) = came_by.get(&cell) {
            ways.push(way);
            cell = self.board.beside(cell, way.opposite());
        }
        for way in ways.into_iter().rev() {
            self.board.play(way);
        }
    }

    /// Walks down the corner's table, with both tiles and the blank in the corner.
    fn finish_corner(&mut self, last: u32) {
        let stage = self.stage;
        let corner = CornerTable::of(CORNER_DEPTH as usize, CORNER_LENGTH as usize);
        let moves_left = |board: &WorkBoard| {
            let tiles = [stage.tile, last].map(|tile| board.offset_of_tile(&stage, tile));
            corner.moves(tiles, board.spot(&stage, board.blank))
        };
        let board = &mut *self.board;
        while let now @ 1.. = moves_left(board) {
            let is_nearer = |&way: &Move| {
                let next = board.beside(board.blank, way);
                if !board.is_open(next, self.finished) || !is_in_corner(board.spot(&stage, next)) {
                    return false;
                }
                board.slide(way);
                let then = moves_left(board);
                board.slide(way.opposite());
                then < now
            };
            let way = Move::ALL.into_iter().find(is_nearer);
            board.play(way.expect("the corner's table leads downhill"));
        }
    }
}
