//! The exact moves that place a line's last two tiles, when they and the blank stay in its corner.

use super::work_board::Offset;
use std::{collections::VecDeque, sync::OnceLock};

/// The side of the largest corner.
pub(super) const WINDOW: i32 = 6;
const OFFSETS: usize = (WINDOW * WINDOW) as usize;
/// The value of states that are not reached. It is more than any estimate is cut down to.
const UNREACHED: u8 = u8::MAX;
/// Where the two tiles belong.
const HOMES: [Offset; 2] = [
    Offset {
        depth: 0,
        along: -1,
    },
    Offset::ORIGIN,
];

/// The moves needed, for each position of the two tiles and the blank.
pub(super) struct CornerTable(Vec<u8>);

#[inline(always)]
fn number_of(spot: Offset) -> usize {
    (spot.depth * WINDOW - spot.along) as usize
}

#[inline(always)]
fn index([first, second]: [Offset; 2], blank: usize) -> usize {
    (number_of(first) * OFFSETS + number_of(second)) * OFFSETS + blank
}

impl CornerTable {
    /// The table for so many unlocked lines, each of a `length`. Each is searched once.
    pub fn of(depth: usize, length: usize) -> &'static CornerTable {
        static ALL: [OnceLock<CornerTable>; OFFSETS] = [const { OnceLock::new() }; _];
        let depth = WINDOW.min(depth as i32);
        let length = WINDOW.min(length as i32);
        let farthest = Offset {
            depth: depth - 1,
            along: 1 - length,
        };
        ALL[number_of(farthest)].get_or_init(|| CornerTable::new(depth, length))
    }

    /// Searches breadth first from the finished line, with the blank anywhere off it.
    fn new(depth: i32, length: i32) -> CornerTable {
        let is_open = |spot: Offset| {
            let is_off_line = spot.depth > 0 && spot.along <= 0;
            HOMES.contains(&spot) || (is_off_line && spot.is_within(depth, length))
        };
        let mut queue = VecDeque::new();
        for depth in 1..depth {
            queue.extend((0..length).map(|back| {
                (
                    HOMES,
                    Offset {
                        depth,
                        along: -back,
                    },
                    0,
                )
            }));
        }
        let mut moves = vec![UNREACHED; OFFSETS * OFFSETS * OFFSETS];
        while let Some((tiles, blank, distance)) = queue.pop_front() {
            let known = &mut moves[index(tiles, number_of(blank))];
            if *known != UNREACHED {
                continue;
            }
            *known = distance;
            for (deeper, farther) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                let next = Offset {
                    depth: blank.depth + deeper,
                    along: blank.along + farther,
                };
                if is_open(next) {
                    let moved = tiles.map(|tile| if tile == next { blank } else { tile });
                    queue.push_back((moved, next, distance + 1));
                }
            }
        }
        CornerTable(moves)
    }

    #[inline(always)]
    pub fn moves(&self, tiles: [Offset; 2], blank: Offset) -> i32 {
        self.0[index(tiles, number_of(blank))].into()
    }

    /// About the fewest moves with the blank on any offset beside `spot`.
    #[inline(always)]
    pub fn moves_beside(&self, tiles: [Offset; 2], spot: Offset) -> i32 {
        let mut fewest = UNREACHED;
        for step in [-1, 1, -WINDOW, WINDOW] {
            let blank = number_of(spot).wrapping_add_signed(step as isize);
            if blank < OFFSETS {
                fewest = fewest.min(self.0[index(tiles, blank)]);
            }
        }
        fewest.into()
    }
}
