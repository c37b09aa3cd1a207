//! Estimates of the moves that finish a stage.

use crate::search::beam::{
    corner_table::{CornerTable, WINDOW},
    work_board::{Offset, Stage, WorkBoard},
};

/// The cost of a first step that the tile cannot make. It is more than any stage takes.
const IMPOSSIBLE: i32 = 100_000;
/// After a tile's step, the blank's moves to get in front of it again: to go straight, and to turn.
const TO_GO_STRAIGHT: i32 = 4;
const TO_TURN: i32 = 2;
/// The extra moves of the blank when it must go round a tile.
const ROUND_PER_TILE: i32 = 2;
/// The moves that bring a tile home from under the last locked cell, round the far side of it.
const FROM_UNDER_THE_LOCKED: i32 = 8;

/// A line's last tile is fetched into the corner first, then the other, and then both are placed.
/// Each of these allows for the steps still to come, so that the estimate falls as they are done.
const AFTER_FETCHING_THE_LAST: i32 = 60;
const PER_CELL_OF_THE_OTHER: i32 = 4;
const AFTER_FETCHING_BOTH: i32 = 45;
/// That last allowance if the last tile is within [`NEAR`] cells of its home.
const AFTER_FETCHING_BOTH_NEAR: i32 = 40;
const NEAR: i32 = 4;
/// The most that is taken from a corner's table, which also has states that it has not reached:
/// with the blank where it would enter the corner, and with a tile in the way there.
const MAX_IN_CORNER: i32 = 90;
const MAX_IN_BLOCKED_CORNER: i32 = 70;

/// The moves that bring a tile home once the blank is in front of it, by the tile's first step.
#[derive(Clone, Copy)]
struct CarryCost {
    /// Towards the line.
    inward: i32,
    /// Along the line.
    sideways: i32,
}

/// A [`CarryCost`] for every offset.
struct CarryCosts {
    /// Indexed by depth, by distance along the line, and by whether that is towards its locked
    /// part.
    by_offset: Vec<[CarryCost; 2]>,
    side: usize,
}

impl CarryCosts {
    fn new(side: usize) -> CarryCosts {
        let mut carry_costs = CarryCosts {
            by_offset: Vec::with_capacity(side * side),
            side,
        };
        for depth in 0..side as i32 {
            for along in 0..side as i32 {
                let both =
                    [along, -along].map(|along| carry_costs.work_out(Offset { depth, along }));
                carry_costs.by_offset.push(both);
            }
        }
        carry_costs
    }

    #[inline(always)]
    fn get(&self, spot: Offset) -> CarryCost {
        let index = spot.depth as usize * self.side + spot.along.unsigned_abs() as usize;
        self.by_offset[index][usize::from(spot.along < 0)]
    }

    /// Works out an offset's costs from those of the offsets that are nearer home.
    fn work_out(&self, spot: Offset) -> CarryCost {
        let Offset { depth, along } = spot;
        let step_to = |next: Offset, before_inward: i32, before_sideways: i32| {
            if next == Offset::ORIGIN {
                return 1;
            }
            let CarryCost { inward, sideways } = self.get(next);
            1 + (before_inward + inward).min(before_sideways + sideways)
        };
        let is_under_locked = depth == 1 && along < 0;
        let inward = if depth == 0 || is_under_locked {
            IMPOSSIBLE
        } else {
            step_to(
                Offset {
                    depth: depth - 1,
                    along,
                },
                TO_GO_STRAIGHT,
                TO_TURN,
            )
        };
        let sideways = match along {
            0 => IMPOSSIBLE,
            -1 if is_under_locked => FROM_UNDER_THE_LOCKED,
            _ => step_to(
                Offset {
                    depth,
                    along: along - along.signum(),
                },
                TO_TURN,
                TO_GO_STRAIGHT,
            ),
        };
        CarryCost { inward, sideways }
    }
}

pub(super) struct StageEstimator {
    carry_costs: CarryCosts,
    /// The corner table of each stage that has two tiles.
    corners: Vec<Option<&'static CornerTable>>,
}

impl StageEstimator {
    pub fn new(board: &WorkBoard) -> StageEstimator {
        let corner = |stage: &Stage| {
            stage
                .partner
                .map(|_| CornerTable::of(stage.depth, stage.length))
        };
        StageEstimator {
            carry_costs: CarryCosts::new(board.size.longer_side()),
            corners: board.stages.iter().map(corner).collect(),
        }
    }

    /// The estimate for one tile: the blank's walk to the front of the tile, and then the tile's
    /// way home.
    #[inline(always)]
    fn single(&self, tile: Offset, blank: Offset) -> i32 {
        let deeper = blank.depth - tile.depth;
        let farther = blank.along - tile.along;
        let round_if = |is_behind: bool| ROUND_PER_TILE * i32::from(is_behind);
        let is_straight_behind = farther == 0 && deeper > 0;
        let is_beside_home = tile == Offset { depth: 1, along: 0 };
        let walk_inward = if is_beside_home && farther < 0 {
            // The home is reached only from the side that is not locked: to the cell behind the
            // tile, and on round it.
            (deeper - 1).abs() - farther + TO_GO_STRAIGHT
        } else {
            (deeper + 1).abs() + farther.abs() + round_if(is_straight_behind)
        };
        let toward = if tile.along < 0 { 1 } else { -1 };
        let walk_sideways =
            deeper.abs() + (farther - toward).abs() + round_if(deeper == 0 && farther * toward < 0);
        let CarryCost { inward, sideways } = self.carry_costs.get(tile);
        (walk_inward + inward).min(walk_sideways + sideways)
    }

    /// The estimate for a line's last two tiles.
    #[inline(always)]
    fn pair(&self, corner: &CornerTable, tile: Offset, last: Offset, blank: Offset) -> i32 {
        if !last.is_within(WINDOW, WINDOW) {
            let other = PER_CELL_OF_THE_OTHER * (tile.depth - tile.along);
            return self.single(last, blank) + AFTER_FETCHING_THE_LAST + other;
        }
        if !tile.is_within(WINDOW, WINDOW) {
            let rest = if last.is_within(NEAR, NEAR) {
                AFTER_FETCHING_BOTH_NEAR
            } else {
                AFTER_FETCHING_BOTH
            };
            return self.single(tile, blank) + rest;
        }
        let entry_cell = Offset {
            depth: blank.depth.min(WINDOW - 1),
            along: blank.along.max(1 - WINDOW),
        };
        let walk = (blank.depth - entry_cell.depth) + (entry_cell.along - blank.along);
        if entry_cell == tile || entry_cell == last {
            let inside = corner.moves_beside([tile, last], entry_cell);
            return walk + ROUND_PER_TILE + inside.min(MAX_IN_BLOCKED_CORNER);
        }
        walk + corner.moves([tile, last], entry_cell).min(MAX_IN_CORNER)
    }

    /// The estimate for the stage at `index`, with the blank on `blank`.
    #[inline(always)]
    pub fn moves(&self, board: &WorkBoard, index: usize, blank: u32) -> i32 {
        let stage = &board.stages[index];
        let tile = board.offset_of_tile(stage, stage.tile);
        let blank = board.spot(stage, blank);
        match stage.partner.zip(self.corners[index]) {
            Some((last, corner)) => {
                self.pair(corner, tile, board.offset_of_tile(stage, last), blank)
            }
            None => self.single(tile, blank),
        }
    }
}
