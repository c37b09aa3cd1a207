//! Plain reduction: places the tiles one at a time, a row or a column after another. It always finishes.

use super::{
    field::{Field, Stage},
    guide::{Corner, Place},
};
use crate::puzzle::Move;
use std::collections::VecDeque;

/// Finishes one stage, all those before it being finished.
pub(super) fn place(field: &mut Field, index: usize) {
    if field.progress(index, index + 1) > index {
        return;
    }
    let stage = field.stages[index];
    let mut mover = Mover {
        field,
        stage,
        finished: index,
        held: 0,
    };
    let Some(partner) = stage.partner else {
        return mover.bring(stage.tile, |place| place == Place { depth: 0, along: 0 });
    };
    // The last two cannot go in one after the other. With both and the blank in the corner's 3x2 cells, they can.
    let in_corner = |place: Place| place.is_within(3, 2);
    mover.bring(stage.tile, |place| place == Place { depth: 0, along: 0 });
    mover.held = partner;
    mover.bring(partner, in_corner);
    mover.walk(partner, |field, cell| {
        in_corner(Place::of(field, &stage, cell))
    });
    let left = |field: &Field| {
        let [tile, partner, blank] = [
            field.cells[stage.tile as usize],
            field.cells[partner as usize],
            field.blank,
        ];
        Corner::of(3, 2).moves(
            [tile, partner].map(|cell| Place::of(field, &stage, cell)),
            Place::of(field, &stage, blank),
        )
    };
    while let now @ 1.. = left(field) {
        let is_nearer = |&way: &Move| {
            let next = field.beside(field.blank, way);
            field.is_open(next, index) && in_corner(Place::of(field, &stage, next)) && {
                field.slide(way);
                let then = left(field);
                field.slide(way.opposite());
                then < now
            }
        };
        let way = Move::ALL
            .into_iter()
            .find(is_nearer)
            .expect("the corner's table leads downhill");
        field.play(way);
    }
}

/// Solves the last 2x2 cells, by turning them the shorter way round.
pub(super) fn finish(field: &mut Field) {
    let corner = field.at(field.size.rows() - 2, field.size.columns() - 2);
    let is_solved = |field: &Field| {
        [corner, corner + 1, field.beside(corner, Move::Down)]
            .iter()
            .all(|&home| field.tiles[home as usize] == home)
    };
    let turn = |field: &mut Field, ways: [Move; 4]| {
        let (row, column) = field.offset(corner, field.blank);
        field.play(ways[(2 * row + column) as usize]);
    };
    let (clockwise, anticlockwise) = (
        [Move::Right, Move::Down, Move::Up, Move::Left],
        [Move::Down, Move::Left, Move::Right, Move::Up],
    );
    // The twelve states form a ring, so six steps one way, or else five the other, reach the goal.
    for ways in [[clockwise; 6], [anticlockwise; 6], [anticlockwise; 6]]
        .into_iter()
        .flatten()
    {
        if !is_solved(field) {
            turn(field, ways);
        }
    }
}

struct Mover<'a> {
    field: &'a mut Field,
    stage: Stage,
    finished: usize,
    /// A cell that is not locked yet, but must be left alone.
    held: u32,
}

impl Mover<'_> {
    /// Steps a tile towards the stage's last cell until it has `arrived`.
    fn bring(&mut self, tile: u32, arrived: impl Fn(Place) -> bool) {
        let (inward, back) = if self.stage.upright {
            (Move::Left, Move::Up)
        } else {
            (Move::Up, Move::Left)
        };
        loop {
            let cell = self.field.cells[tile as usize];
            let place = Place::of(self.field, &self.stage, cell);
            if arrived(place) {
                return;
            }
            // Zigzag while there is room, which is cheaper than going straight, and enter the line last.
            let way = match place.along {
                along if along == 0 || place.depth > along.abs() => inward,
                ..0 => back.opposite(),
                _ => back,
            };
            let front = self.field.beside(cell, way);
            self.approach(cell, front);
            self.walk(tile, |_, cell| cell == front);
            self.field.play(way.opposite());
        }
    }

    fn is_free(&self, cell: u32, tile_cell: u32) -> bool {
        cell != tile_cell && cell != self.held && self.field.is_open(cell, self.finished)
    }

    /// Takes the blank straight towards `target` for as long as nothing is in the way.
    fn approach(&mut self, tile_cell: u32, target: u32) {
        loop {
            let (rows, columns) = self.field.offset(self.field.blank, target);
            let ways = [
                (rows < 0, Move::Up),
                (columns < 0, Move::Left),
                (columns > 0, Move::Right),
                (rows > 0, Move::Down),
            ];
            let free = |&(wanted, way): &(bool, Move)| {
                wanted && self.is_free(self.field.beside(self.field.blank, way), tile_cell)
            };
            let Some((_, way)) = ways
                .into_iter()
                .find(free)
                .filter(|_| rows.abs() + columns.abs() > 2)
            else {
                return;
            };
            self.field.play(way);
        }
    }

    /// Takes the blank by a shortest way to a cell that is `wanted`, without moving `tile`.
    fn walk(&mut self, tile: u32, wanted: impl Fn(&Field, u32) -> bool) {
        let mut came_by = hashbrown::HashMap::with_capacity(32);
        let (start, tile_cell) = (self.field.blank, self.field.cells[tile as usize]);
        let mut queue = VecDeque::from([start]);
        let mut cell = loop {
            let cell = queue
                .pop_front()
                .expect("the open cells stay connected around a tile");
            if wanted(self.field, cell) {
                break cell;
            }
            for (way, next) in Move::ALL.map(|way| (way, self.field.beside(cell, way))) {
                if next != start
                    && self.is_free(next, tile_cell)
                    && came_by.try_insert(next, way).is_ok()
                {
                    queue.push_back(next);
                }
            }
        };
        let mut ways = Vec::new();
        while let Some(&way) = came_by.get(&cell) {
            ways.push(way);
            cell = self.field.beside(cell, way.opposite());
        }
        ways.into_iter().rev().for_each(|way| self.field.play(way));
    }
}
