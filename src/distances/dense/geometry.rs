//! How the bit array of a whole puzzle is cut up. It depends on the board alone.
//!
//! The words that share their first few pair numbers are a **group**. A group's words for one cell of the blank are a
//! **frame**, the unit that is skipped, compressed and sent. The groups that share a shorter prefix are a **shard**,
//! the unit of files and of ranks. A **colour** is the blank's cells at an even, or at an odd, distance from home.

use crate::{
    puzzle::{Board, Position, Size, Symmetry},
    rank::{Pairs, Supply, rotate},
};
use std::{ops::Range, sync::OnceLock};

const SHARD_BYTES: usize = 256 << 20;
/// The places that vary within a frame, where the board allows: a frame then fits in the second-level cache.
const FRAME_PLACES: usize = 8;

pub(in crate::distances) struct Shard {
    pub groups: Range<usize>,
    pub words: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub first_word: usize,
    pub words: u32,
    pub shard: u32,
}

/// A vertical move, seen from the state that it makes.
#[derive(Clone, Copy)]
pub(super) struct Vertical {
    /// The blank's slot before the move.
    pub slot: usize,
    /// Undoing the move takes the tile at this place...
    pub from: usize,
    /// ...to this one.
    pub to: usize,
}

impl Vertical {
    pub fn first_place(self) -> usize {
        self.from.min(self.to)
    }

    pub fn end_place(self) -> usize {
        self.from.max(self.to) + 1
    }
}

/// The moves that bring the blank to one cell.
pub(super) struct Arrivals {
    pub cell: usize,
    /// The blank's slots before the horizontal moves.
    pub horizontal: Vec<usize>,
    pub vertical: Vec<Vertical>,
}

pub(in crate::distances) struct Geometry {
    /// The board, turned to be no wider than tall.
    size: Size,
    turn: Symmetry,
    home: usize,
    pub supply: Supply,
    pub shards: Vec<Shard>,
    pub(super) tiles: usize,
    /// The last pair has no lane bit, since its order follows from the permutation's parity.
    pub(super) lane_bits: usize,
    pub(super) group_places: usize,
    shard_places: usize,
    /// For each colour, its cells in order. A cell's index here is its **slot**.
    pub(super) colours: [Vec<Arrivals>; 2],
    /// For each supply, the groups that go on with a pair below the index.
    groups_before: Vec<[u32; 9]>,
    groups: OnceLock<Vec<Group>>,
}

impl Geometry {
    pub const MAX_CELLS: usize = 16;

    pub fn new(goal: &Board) -> Geometry {
        let transpose = goal.size().columns() > goal.size().rows();
        let turn = Symmetry {
            flip_rows: false,
            flip_columns: false,
            transpose,
        };
        let (size, home) = (
            turn.size(goal.size()),
            turn.cell(goal.size(), goal.blank().index()),
        );
        let (tiles, width) = (size.cells() - 1, size.columns());
        let (supply, lane_bits) = (Supply::of(tiles), tiles / 2 - 1);
        let prefixes = |places: usize| supply.fillings(Pairs::default(), 0..places);
        let shard_bytes = |left: Supply| (left.words() << lane_bits) / 8 * size.cells().div_ceil(2);
        let small_enough =
            |&places: &usize| prefixes(places).all(|(_, left)| shard_bytes(left) <= SHARD_BYTES);
        let shard_places = (1..tiles).find(small_enough).unwrap_or(tiles);
        // A move that crosses shards must take whole frames to whole frames.
        let group_places = tiles
            .saturating_sub(FRAME_PLACES)
            .max(shard_places + width - 1);

        let mut groups_before = vec![[0; 9]; Supply::COUNT];
        count_groups(supply, group_places, &mut groups_before);
        let (mut group, mut word) = (0, 0);
        let shard = |(_, left): (Pairs, Supply)| {
            let (groups, words) = (
                group..group + groups_before[left.index()][8] as usize,
                word..word + left.words(),
            );
            (group, word) = (groups.end, words.end);
            Shard { groups, words }
        };
        let shards = prefixes(shard_places).map(shard).collect();

        let colour = |cell: usize| size.distance(cell, home) % 2;
        let slot = |cell: usize| {
            (0..cell)
                .filter(|&other| colour(other) == colour(cell))
                .count()
        };
        let arrivals = |cell: usize| {
            let (beside, over): (Vec<_>, Vec<_>) = size
                .neighbours(cell)
                .map(|(_, other)| other)
                .partition(|other| other / width == cell / width);
            let vertical = |other: usize| {
                let (from, to) = if other > cell {
                    (other - 1, cell)
                } else {
                    (other, cell - 1)
                };
                Vertical {
                    slot: slot(other),
                    from,
                    to,
                }
            };
            Arrivals {
                cell,
                horizontal: beside.into_iter().map(slot).collect(),
                vertical: over.into_iter().map(vertical).collect(),
            }
        };
        let colours = [0, 1].map(|wanted| {
            (0..=tiles)
                .filter(|&cell| colour(cell) == wanted)
                .map(arrivals)
                .collect()
        });
        let groups = OnceLock::new();
        Geometry {
            size,
            turn,
            home,
            supply,
            shards,
            tiles,
            lane_bits,
            group_places,
            shard_places,
            colours,
            groups_before,
            groups,
        }
    }

    pub fn word_bytes(&self) -> usize {
        1 << self.lane_bits.saturating_sub(3)
    }

    pub fn group_count(&self) -> usize {
        self.groups_before[self.supply.index()][8] as usize
    }

    /// The moves into one colour whose rotation starts inside a shard's prefix.
    pub fn crossing_moves(&self) -> usize {
        self.shard_places
    }

    /// The rank that owns each shard. Neighbouring shards fill at about the same time, so they are dealt out in turn.
    pub fn owners(&self, ranks: usize) -> Vec<usize> {
        let mut loads = vec![0; ranks];
        let deal = |shard: &Shard| {
            let rank = (0..ranks).min_by_key(|&rank| loads[rank]).unwrap_or(0);
            loads[rank] += shard.words.len();
            rank
        };
        self.shards.iter().map(deal).collect()
    }

    /// The number of the blank's cells in the colour of a layer.
    #[inline(always)]
    pub(super) fn slots(&self, depth: usize) -> usize {
        self.colours[depth % 2].len()
    }

    /// The states of a layer's colour.
    pub(super) fn states(&self, depth: usize) -> u64 {
        ((self.supply.words() * self.slots(depth)) as u64) << self.lane_bits
    }

    /// The frame of layer 0 whose first bit is the goal.
    pub(super) fn goal_frame(&self) -> usize {
        self.colours[0]
            .iter()
            .take_while(|arrivals| arrivals.cell != self.home)
            .count()
    }

    #[inline(always)]
    pub(super) fn groups(&self) -> &[Group] {
        self.groups.get_or_init(|| {
            let (mut first_word, mut shard) = (0, 0);
            let group = |(_, left): (Pairs, Supply)| {
                shard += u32::from(first_word == self.shards[shard as usize].words.end);
                first_word += left.words();
                Group {
                    first_word: first_word - left.words(),
                    words: left.words() as u32,
                    shard,
                }
            };
            self.supply
                .fillings(Pairs::default(), 0..self.group_places)
                .map(group)
                .collect()
        })
    }

    /// The group of a sequence, and what is left after the group's prefix.
    #[inline(always)]
    pub(super) fn group_of(&self, pairs: &Pairs) -> (usize, Supply) {
        pairs[..self.group_places]
            .iter()
            .fold((0, self.supply), |(group, left), &pair| {
                (
                    group + self.groups_before[left.index()][usize::from(pair & 7)] as usize,
                    left.take(pair),
                )
            })
    }

    /// The frames of a shard in a layer. Frames are numbered `group * slots + slot`.
    pub(super) fn frames(&self, shard: usize, depth: usize) -> Range<usize> {
        self.shards[shard].groups.start * self.slots(depth)
            ..self.shards[shard].groups.end * self.slots(depth)
    }

    /// A frame's shard, and its words within that shard.
    #[inline(always)]
    pub(super) fn locate(&self, frame: usize, depth: usize) -> (usize, Range<usize>) {
        let slots = self.slots(depth) as u32;
        let (group, slot) = (
            self.groups()[(frame as u32 / slots) as usize],
            frame as u32 % slots,
        );
        let before = group.first_word - self.shards[group.shard as usize].words.start;
        let start = before * slots as usize + (slot * group.words) as usize;
        (group.shard as usize, start..start + group.words as usize)
    }

    /// The frames of layer `depth - 1`, outside `shard`, that layer `depth` of the shard is made from. Ascending.
    pub(super) fn crossing_frames(&self, shard: usize, depth: usize) -> Vec<usize> {
        let moves = self.colours[depth % 2]
            .iter()
            .flat_map(|arrivals| &arrivals.vertical);
        let moves: Vec<_> = moves
            .filter(|vertical| vertical.first_place() < self.shard_places)
            .collect();
        let (own, mut frames) = (&self.shards[shard].groups, Vec::new());
        for group in &self.groups()[own.clone()] {
            let pairs = self.supply.unrank(group.first_word);
            for vertical in &moves {
                let mut source = pairs;
                rotate(&mut source, vertical.from, vertical.to);
                let group = self.group_of(&source).0;
                frames.extend(
                    (!own.contains(&group)).then(|| group * self.slots(depth - 1) + vertical.slot),
                );
            }
        }
        frames.sort_unstable();
        frames.dedup();
        frames
    }

    /// The state in a lane of a frame's word, on the board as the user gave it.
    pub(super) fn position(
        &self,
        depth: usize,
        frame: usize,
        word: usize,
        lane: usize,
    ) -> Position {
        let (group, slot) = (frame / self.slots(depth), frame % self.slots(depth));
        let pairs = self.supply.unrank(self.groups()[group].first_word + word);
        let with_lanes = |lanes: usize| {
            let tile = |place: usize| {
                let second = usize::from(pairs[..place].contains(&pairs[place]));
                let tile = 2 * usize::from(pairs[place]) + (second ^ lanes >> pairs[place] & 1);
                (tile + usize::from(tile >= self.home)) as u16
            };
            let mut tiles: Vec<u16> = (0..self.tiles).map(tile).collect();
            tiles.insert(self.colours[depth % 2][slot].cell, self.home as u16);
            Position::from_tiles(self.size, tiles, self.home)
        };
        let guess = with_lanes(lane);
        self.turn.inverse().position(&if guess.is_solvable() {
            guess
        } else {
            with_lanes(lane | 1 << self.lane_bits)
        })
    }
}

/// Fills in `before` for `supply`, from which `places` more places of a group's prefix are to be drawn.
fn count_groups(supply: Supply, places: usize, before: &mut [[u32; 9]]) -> u32 {
    if before[supply.index()][8] == 0 {
        let mut sums = [0; 9];
        for pair in 0..8 {
            let offered = places > 0 && supply.left(pair) > 0;
            let groups = if offered {
                count_groups(supply.take(pair), places - 1, before)
            } else {
                0
            };
            sums[usize::from(pair) + 1] = sums[usize::from(pair)] + groups;
        }
        sums[8] = sums[8].max(1);
        before[supply.index()] = sums;
    }
    before[supply.index()][8]
}
