//! Estimates of the moves that finish a stage.

use super::super::{
    corner::{Corner, WINDOW},
    field::{Field, Spot, Stage},
};

/// For a first step that the tile cannot make. It is more than any stage takes.
const IMPOSSIBLE: i32 = 100_000;
/// After a tile's step, the blank's moves to get in front of it again: to go straight, and to turn.
const TO_GO_STRAIGHT: i32 = 4;
const TO_TURN: i32 = 2;
/// What the blank's walk grows by when it must go round a tile.
const ROUND_A_TILE: i32 = 2;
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
const MOST_IN_CORNER: i32 = 90;
const MOST_IN_BLOCKED_CORNER: i32 = 70;

/// The moves that bring a tile home once the blank is in front of it, by the tile's first step.
#[derive(Clone, Copy)]
struct Convoy {
    /// Towards the line.
    inward: i32,
    /// Along the line.
    sideways: i32,
}

/// A [`Convoy`] for every spot.
struct Convoys {
    /// By depth, by distance along the line, and by whether that is towards its locked part.
    by_spot: Vec<[Convoy; 2]>,
    side: usize,
}

impl Convoys {
    fn new(side: usize) -> Convoys {
        let mut convoys = Convoys {
            by_spot: Vec::with_capacity(side * side),
            side,
        };
        for depth in 0..side as i32 {
            for along in 0..side as i32 {
                let both = [along, -along].map(|along| convoys.work_out(Spot { depth, along }));
                convoys.by_spot.push(both);
            }
        }
        convoys
    }

    #[inline(always)]
    fn get(&self, spot: Spot) -> Convoy {
        let index = spot.depth as usize * self.side + spot.along.unsigned_abs() as usize;
        self.by_spot[index][usize::from(spot.along < 0)]
    }

    /// From the convoys of the spots that are nearer home.
    fn work_out(&self, spot: Spot) -> Convoy {
        let Spot { depth, along } = spot;
        let step_to = |next: Spot, before_inward: i32, before_sideways: i32| {
            if next == Spot::ORIGIN {
                return 1;
            }
            let Convoy { inward, sideways } = self.get(next);
            1 + (before_inward + inward).min(before_sideways + sideways)
        };
        let is_under_locked = depth == 1 && along < 0;
        let inward = if depth == 0 || is_under_locked {
            IMPOSSIBLE
        } else {
            step_to(
                Spot {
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
                Spot {
                    depth,
                    along: along - along.signum(),
                },
                TO_TURN,
                TO_GO_STRAIGHT,
            ),
        };
        Convoy { inward, sideways }
    }
}

pub(super) struct Guide {
    convoys: Convoys,
    /// For each stage that has two tiles.
    corners: Vec<Option<&'static Corner>>,
}

impl Guide {
    pub fn new(field: &Field) -> Guide {
        let corner = |stage: &Stage| stage.partner.map(|_| Corner::of(stage.depth, stage.length));
        Guide {
            convoys: Convoys::new(field.size.longer_side()),
            corners: field.stages.iter().map(corner).collect(),
        }
    }

    /// One tile: the blank's walk to the front of it, and then the convoy.
    #[inline(always)]
    fn single(&self, tile: Spot, blank: Spot) -> i32 {
        let deeper = blank.depth - tile.depth;
        let farther = blank.along - tile.along;
        let round_if = |is_behind: bool| ROUND_A_TILE * i32::from(is_behind);
        let is_straight_behind = farther == 0 && deeper > 0;
        let is_beside_home = tile == Spot { depth: 1, along: 0 };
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
        let Convoy { inward, sideways } = self.convoys.get(tile);
        (walk_inward + inward).min(walk_sideways + sideways)
    }

    /// A line's last two tiles.
    #[inline(always)]
    fn pair(&self, corner: &Corner, tile: Spot, last: Spot, blank: Spot) -> i32 {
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
        let door = Spot {
            depth: blank.depth.min(WINDOW - 1),
            along: blank.along.max(1 - WINDOW),
        };
        let walk = (blank.depth - door.depth) + (door.along - blank.along);
        if door == tile || door == last {
            let inside = corner.moves_beside([tile, last], door);
            return walk + ROUND_A_TILE + inside.min(MOST_IN_BLOCKED_CORNER);
        }
        walk + corner.moves([tile, last], door).min(MOST_IN_CORNER)
    }

    /// The estimate for the stage at `index`, with the blank on `blank`.
    #[inline(always)]
    pub fn moves(&self, field: &Field, index: usize, blank: u32) -> i32 {
        let stage = &field.stages[index];
        let tile = field.spot_of_tile(stage, stage.tile);
        let blank = field.spot(stage, blank);
        match stage.partner.zip(self.corners[index]) {
            Some((last, corner)) => self.pair(corner, tile, field.spot_of_tile(stage, last), blank),
            None => self.single(tile, blank),
        }
    }
}
