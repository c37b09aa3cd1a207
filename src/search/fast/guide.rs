//! Estimates of the moves that finish a stage.
//!
//! Places are relative to the stage's last cell: `depth` away from its line, and `along` it, negative towards the
//! part of the line that is locked.

use super::field::{Field, Stage};
use std::{collections::VecDeque, sync::OnceLock};

/// The side of the corner in which a line's last two tiles are placed exactly.
const WINDOW: i32 = 6;
const PLACES: usize = (WINDOW * WINDOW) as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub depth: i32,
    pub along: i32,
}

impl Place {
    #[inline(always)]
    pub fn of(field: &Field, stage: &Stage, cell: u32) -> Place {
        let (rows, columns) = field.offset(stage.partner.unwrap_or(stage.tile), cell);
        if stage.upright {
            Place {
                depth: columns,
                along: rows,
            }
        } else {
            Place {
                depth: rows,
                along: columns,
            }
        }
    }

    #[inline(always)]
    pub fn is_within(self, depth: i32, length: i32) -> bool {
        self.depth < depth && -self.along < length
    }

    #[inline(always)]
    fn index(self) -> usize {
        (self.depth * WINDOW - self.along) as usize
    }
}

/// The exact moves that place a line's last two tiles, when they and the blank stay in a corner.
pub(super) struct Corner(Vec<u8>);

impl Corner {
    pub fn of(depth: usize, length: usize) -> &'static Corner {
        static ALL: [OnceLock<Corner>; PLACES] = [const { OnceLock::new() }; PLACES];
        let (depth, length) = (WINDOW.min(depth as i32), WINDOW.min(length as i32));
        ALL[((depth - 1) * WINDOW + length - 1) as usize].get_or_init(|| Corner::new(depth, length))
    }

    fn new(depth: i32, length: i32) -> Corner {
        let is_open = |place: &Place| {
            place.depth >= i32::from(place.along < -1)
                && place.along <= 0
                && place.is_within(depth, length)
        };
        let blanks = (1..depth).flat_map(|depth| {
            (0..length).map(move |back| Place {
                depth,
                along: -back,
            })
        });
        let homes = [-1, 0].map(|along| Place { depth: 0, along });
        let mut queue: VecDeque<_> = blanks.map(|blank| (homes, blank, 0)).collect();
        let mut moves = vec![u8::MAX; PLACES.pow(3)];
        while let Some((tiles, blank, distance)) = queue.pop_front() {
            let known = &mut moves[Corner::index(tiles, blank.index())];
            if *known == u8::MAX {
                *known = distance;
                let around = [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|step| Place {
                    depth: blank.depth + step.0,
                    along: blank.along + step.1,
                });
                for next in around.into_iter().filter(is_open) {
                    queue.push_back((
                        tiles.map(|tile| if tile == next { blank } else { tile }),
                        next,
                        distance + 1,
                    ));
                }
            }
        }
        Corner(moves)
    }

    #[inline(always)]
    fn index(tiles: [Place; 2], blank: usize) -> usize {
        (tiles[0].index() * PLACES + tiles[1].index()) * PLACES + blank
    }

    #[inline(always)]
    pub fn moves(&self, tiles: [Place; 2], blank: Place) -> i32 {
        self.0[Corner::index(tiles, blank.index())].into()
    }
}

pub(super) struct Guide {
    /// The moves that bring a tile home once the blank is in front of it, by `[depth][|along|]`, by whether the tile
    /// is behind the locked part of the line, and by whether its first step is along the line.
    convoy: Vec<[[i32; 2]; 2]>,
    side: usize,
    /// For each stage.
    corners: Vec<Option<&'static Corner>>,
}

impl Guide {
    pub fn new(field: &Field) -> Guide {
        const NEVER: i32 = 100_000;
        let side = field.size.rows().max(field.size.columns());
        let mut convoy = vec![[[NEVER; 2]; 2]; side * side];
        for (depth, along, behind) in
            (0..2 * side * side).map(|index| (index / 2 / side, index / 2 % side, index % 2))
        {
            // The blank takes four moves to get in front again for a straight step, and two for a turn.
            let onward = |depth: usize, along: usize, way: usize| {
                let moves = convoy[depth * side + along][behind];
                if (depth, along) == (0, 0) {
                    0
                } else {
                    (4 + moves[way]).min(2 + moves[1 - way])
                }
            };
            let under_locked = behind == 1 && depth == 1;
            let inward = if depth == 0 || under_locked && along > 0 {
                NEVER
            } else {
                1 + onward(depth - 1, along, 0)
            };
            let sideways = match along {
                0 => NEVER,
                1 if under_locked => 8,
                _ => 1 + onward(depth, along - 1, 1),
            };
            convoy[depth * side + along][behind] = [inward, sideways];
        }
        let corner = |stage: &Stage| stage.partner.map(|_| Corner::of(stage.depth, stage.length));
        Guide {
            convoy,
            side,
            corners: field.stages.iter().map(corner).collect(),
        }
    }

    /// One tile: the blank's walk to the front of it, and then the convoy.
    #[inline(always)]
    fn single(&self, tile: Place, blank: Place) -> i32 {
        let behind = tile.along < 0;
        let [inward, sideways] = self.convoy
            [tile.depth as usize * self.side + tile.along.unsigned_abs() as usize]
            [usize::from(behind)];
        let (deeper, farther) = (blank.depth - tile.depth, blank.along - tile.along);
        let to_inward = match (tile.depth, tile.along) {
            // The cell in front is reached only around the side that is not locked.
            (1, 0) if farther < 0 => (blank.depth - 2).abs() - farther + 4,
            (1, 0) if farther == 0 && deeper > 0 => blank.depth + 2,
            _ => (deeper + 1).abs() + farther.abs() + 2 * i32::from(farther == 0 && deeper > 0),
        };
        let toward = if behind { 1 } else { -1 };
        let to_sideways = deeper.abs()
            + (farther - toward).abs()
            + 2 * i32::from(deeper == 0 && farther * toward < 0);
        (to_inward + inward).min(to_sideways + sideways)
    }

    /// The estimate for a stage, with the blank on `blank`.
    #[inline(always)]
    pub fn moves(&self, field: &Field, index: usize, blank: u32) -> i32 {
        let stage = &field.stages[index];
        let (tile, blank) = (
            Place::of(field, stage, field.cells[stage.tile as usize]),
            Place::of(field, stage, blank),
        );
        let (Some(partner), Some(corner)) = (stage.partner, self.corners[index]) else {
            return self.single(tile, blank);
        };
        let partner = Place::of(field, stage, field.cells[partner as usize]);
        // Outside the corner, the last tile is fetched first and then the other.
        if !partner.is_within(WINDOW, WINDOW) {
            return self.single(partner, blank) + 60 + 4 * (tile.depth - tile.along);
        } else if !tile.is_within(WINDOW, WINDOW) {
            return self.single(tile, blank) + if partner.is_within(4, 4) { 40 } else { 45 };
        }
        let entry = Place {
            depth: blank.depth.min(WINDOW - 1),
            along: blank.along.max(1 - WINDOW),
        };
        let outside = blank.depth - entry.depth + entry.along - blank.along;
        if entry != tile && entry != partner {
            return corner.moves([tile, partner], entry).min(90) + outside;
        }
        let around =
            [-1, 1, -WINDOW, WINDOW].map(|step| entry.index().wrapping_add_signed(step as isize));
        let moves = around
            .into_iter()
            .filter(|&place| place < PLACES)
            .map(|place| corner.0[Corner::index([tile, partner], place)]);
        i32::from(moves.fold(70, u8::min)) + outside + 2
    }
}
