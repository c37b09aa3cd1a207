//! How the bit array of a whole puzzle is cut up. It depends on the board alone, and checkpoints
//! depend on it: `docs/formats.md` defines it too.
//!
//! There is a word for each sequence of pair numbers and each cell of the blank. The sequences that
//! share their first few pairs are a **group**. A group's words for one cell of the blank are a
//! **frame**, the unit that is skipped, compressed and sent. The groups that share a shorter prefix
//! are a **shard**, the unit of files and of ranks. A **bundle** is the run of groups that a thread
//! makes at a time. A **colour** is the blank's cells at an even, or at an odd, distance from home,
//! and a cell's index among those is its **slot**.

use crate::{
    puzzle::{Board, Size, Symmetry},
    rank::{MAX_PAIRS, Sequence, Supply, rotate},
};
use std::{ops::Range, sync::OnceLock};

/// The most that one layer of a shard takes.
const SHARD_BYTES: usize = 256 << 20;
/// The places that vary within a frame, where the board allows. A frame then fits in the
/// second-level cache.
const FRAME_PLACES: usize = 8;
/// About what one layer of a bundle takes, unless the shard would then have too few. No file
/// depends on bundles.
const BUNDLE_BYTES: usize = 1 << 20;
const BUNDLES_PER_SHARD: usize = 16;

pub(in crate::distances) struct Shard {
    pub groups: Range<usize>,
    /// Its words for one cell of the blank.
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

impl Arrivals {
    fn new(size: Size, cell: usize) -> Arrivals {
        let mut arrivals = Arrivals {
            cell,
            horizontal: Vec::new(),
            vertical: Vec::new(),
        };
        for (way, before) in size.neighbours(cell) {
            let same_colour = |&other: &usize| size.colour(other) == size.colour(before);
            let slot = (0..before).filter(same_colour).count();
            if !way.is_vertical() {
                arrivals.horizontal.push(slot);
                continue;
            }
            // A tile's place is its cell, less one if the blank comes before it.
            let from = before - usize::from(cell < before);
            let to = cell - usize::from(before < cell);
            arrivals.vertical.push(Vertical { slot, from, to });
        }
        arrivals
    }
}

/// For each pair, the groups that go on with a lower one. The last entry counts them all.
type GroupsBefore = [u32; MAX_PAIRS + 1];

pub(in crate::distances) struct Geometry {
    /// The board, turned to be no wider than tall.
    pub(super) size: Size,
    pub(super) turn: Symmetry,
    pub(super) home: usize,
    pub supply: Supply,
    pub shards: Vec<Shard>,
    pub(super) tiles: usize,
    /// The last pair has no lane bit, since its order follows from the permutation's parity.
    pub(super) lane_bits: usize,
    /// The lengths of the prefixes that make a group, and a shard.
    pub(super) group_places: usize,
    pub(super) shard_places: usize,
    /// For each colour, by slot.
    pub(super) colours: [Vec<Arrivals>; 2],
    /// By what is left of the supply, part of the way through a group's prefix.
    groups_before: Vec<GroupsBefore>,
    /// Made only for a count, since a plan does without.
    groups: OnceLock<Vec<Group>>,
}

/// What is left of `supply` after each prefix of so many `places`, in order.
fn after_prefixes(supply: Supply, places: usize) -> impl Iterator<Item = Supply> {
    let fillings = supply.fillings(Sequence::default(), 0..places);
    fillings.map(|(_, left)| left)
}

fn most_slots([even, odd]: &[Vec<Arrivals>; 2]) -> usize {
    even.len().max(odd.len())
}

impl Geometry {
    pub const MAX_CELLS: usize = 16;

    pub fn new(goal: &Board) -> Geometry {
        let turn = Symmetry {
            transpose: goal.size().columns() > goal.size().rows(),
            ..Symmetry::IDENTITY
        };
        let size = turn.size(goal.size());
        let home = turn.cell(goal.size(), goal.blank().index());
        let tiles = size.cells() - 1;
        let supply = Supply::of(tiles);
        let lane_bits = tiles / 2 - 1;

        let cells_of_colour = |colour| {
            let cells = (0..size.cells()).filter(|&cell| size.distance(cell, home) % 2 == colour);
            cells.map(|cell| Arrivals::new(size, cell)).collect()
        };
        let colours = [0, 1].map(cells_of_colour);
        let slots = most_slots(&colours);
        let fits = |left: Supply| (left.sequences() << lane_bits) / 8 * slots <= SHARD_BYTES;
        let shard_places = (1..tiles)
            .find(|&places| after_prefixes(supply, places).all(fits))
            .unwrap_or(tiles);
        // A move that crosses shards must take whole frames to whole frames.
        let crossing_places = shard_places + size.columns() - 1;
        let group_places = tiles.saturating_sub(FRAME_PLACES).max(crossing_places);

        let mut groups_before = vec![GroupsBefore::default(); Supply::COUNT];
        count_groups(supply, group_places, &mut groups_before);
        Geometry {
            size,
            turn,
            home,
            supply,
            shards: list_shards(supply, shard_places, &groups_before),
            tiles,
            lane_bits,
            group_places,
            shard_places,
            colours,
            groups_before,
            groups: OnceLock::new(),
        }
    }

    pub fn cells(&self) -> usize {
        self.size.cells()
    }

    /// The slots of the colour that has more.
    pub fn most_slots(&self) -> usize {
        most_slots(&self.colours)
    }

    /// A word takes a byte at least.
    pub fn word_bytes(&self) -> usize {
        (1usize << self.lane_bits).div_ceil(8)
    }

    pub fn group_count(&self) -> usize {
        self.groups_before[self.supply.index()][MAX_PAIRS] as usize
    }

    /// The memory of the groups, and of a byte for each frame of two layers.
    pub fn bookkeeping_bytes(&self) -> usize {
        self.group_count() * (size_of::<Group>() + self.cells())
    }

    /// The moves into one colour whose rotation starts inside a shard's prefix.
    pub fn crossing_moves(&self) -> usize {
        self.shard_places
    }

    /// The rank that owns each shard. Neighbouring shards fill at about the same time, so they are
    /// dealt out in turn.
    pub fn owners(&self, ranks: usize) -> Vec<usize> {
        let mut loads = vec![0; ranks];
        let deal = |shard: &Shard| {
            let rank = (0..ranks).min_by_key(|&rank| loads[rank]).unwrap_or(0);
            loads[rank] += shard.words.len();
            rank
        };
        self.shards.iter().map(deal).collect()
    }

    /// For one cell of the blank.
    pub fn most_words_of_a_shard(&self) -> usize {
        let sizes = self.shards.iter().map(|shard| shard.words.len());
        sizes.max().unwrap_or(0)
    }

    /// For one cell of the blank.
    pub fn most_words_of_a_rank(&self, ranks: usize) -> usize {
        let mut loads = vec![0; ranks];
        for (rank, shard) in self.owners(ranks).into_iter().zip(&self.shards) {
            loads[rank] += shard.words.len();
        }
        loads.into_iter().max().unwrap_or(0)
    }

    /// The number of the blank's cells in the colour of a layer.
    #[inline(always)]
    pub(super) fn slots(&self, depth: usize) -> usize {
        self.colours[depth % 2].len()
    }

    /// The states of a layer's colour.
    pub(super) fn states(&self, depth: usize) -> u64 {
        ((self.supply.sequences() * self.slots(depth)) as u64) << self.lane_bits
    }

    /// The frame of layer 0 whose first bit is the goal.
    pub(super) fn goal_frame(&self) -> usize {
        self.colours[0].partition_point(|arrivals| arrivals.cell < self.home)
    }

    #[inline(always)]
    pub(super) fn groups(&self) -> &[Group] {
        self.groups.get_or_init(|| self.list_groups())
    }

    fn list_groups(&self) -> Vec<Group> {
        let mut groups = Vec::with_capacity(self.group_count());
        let mut first_word = 0;
        let mut shard = 0;
        for left in after_prefixes(self.supply, self.group_places) {
            if first_word == self.shards[shard].words.end {
                shard += 1;
            }
            groups.push(Group {
                first_word,
                words: left.sequences() as u32,
                shard: shard as u32,
            });
            first_word += left.sequences();
        }
        groups
    }

    /// The group of a sequence, and what is left after the group's prefix.
    #[inline(always)]
    pub(super) fn group_of(&self, sequence: &Sequence) -> (usize, Supply) {
        let mut group = 0;
        let mut left = self.supply;
        for &pair in &sequence[..self.group_places] {
            group += self.groups_before[left.index()][usize::from(pair) % MAX_PAIRS] as usize;
            left = left.take(pair);
        }
        (group, left)
    }

    /// The frames of a shard in a layer. Frames are numbered `group * slots + slot`.
    pub(super) fn frames(&self, shard: usize, depth: usize) -> Range<usize> {
        let groups = &self.shards[shard].groups;
        groups.start * self.slots(depth)..groups.end * self.slots(depth)
    }

    pub(super) fn shard_of(&self, frame: usize, depth: usize) -> usize {
        self.groups()[frame / self.slots(depth)].shard as usize
    }

    /// Cuts a shard's groups into bundles.
    pub(super) fn bundles(&self, shard: usize) -> impl Iterator<Item = Range<usize>> {
        let Shard { groups, words } = &self.shards[shard];
        let bytes = words.len() * self.word_bytes() * self.most_slots();
        let count = (bytes / BUNDLE_BYTES).max(BUNDLES_PER_SHARD);
        let step = groups.len().div_ceil(count);
        let firsts = groups.clone().step_by(step);
        firsts.map(move |first| first..groups.end.min(first + step))
    }

    #[inline(always)]
    pub(super) fn frame_bytes(&self, frame: usize, depth: usize) -> usize {
        self.frame_words(frame, depth) * self.word_bytes()
    }

    #[inline(always)]
    pub(super) fn frame_words(&self, frame: usize, depth: usize) -> usize {
        self.groups()[frame / self.slots(depth)].words as usize
    }

    /// The frames of layer `depth - 1`, outside `shard`, that layer `depth` of the shard is made
    /// from. Ascending.
    pub(super) fn crossing_frames(&self, shard: usize, depth: usize) -> Vec<usize> {
        let crossing: Vec<&Vertical> = self.colours[depth % 2]
            .iter()
            .flat_map(|arrivals| &arrivals.vertical)
            .filter(|vertical| vertical.first_place() < self.shard_places)
            .collect();
        let own = &self.shards[shard].groups;
        let mut frames = Vec::new();
        for group in &self.groups()[own.clone()] {
            let sequence = self.supply.unrank(group.first_word);
            for vertical in &crossing {
                let mut source = sequence;
                rotate(&mut source, vertical.from, vertical.to);
                let (source_group, _) = self.group_of(&source);
                if !own.contains(&source_group) {
                    frames.push(source_group * self.slots(depth - 1) + vertical.slot);
                }
            }
        }
        frames.sort_unstable();
        frames.dedup();
        frames
    }
}

fn list_shards(supply: Supply, places: usize, groups_before: &[GroupsBefore]) -> Vec<Shard> {
    let mut shards = Vec::new();
    let mut group = 0;
    let mut word = 0;
    for left in after_prefixes(supply, places) {
        let groups = group..group + groups_before[left.index()][MAX_PAIRS] as usize;
        let words = word..word + left.sequences();
        group = groups.end;
        word = words.end;
        shards.push(Shard { groups, words });
    }
    shards
}

/// Fills in `before` for `supply`, from which `places` more places of a group's prefix are to be
/// drawn, and returns its number of groups.
fn count_groups(supply: Supply, places: usize, before: &mut [GroupsBefore]) -> u32 {
    let is_known = before[supply.index()][MAX_PAIRS] > 0;
    if !is_known {
        let mut sums = GroupsBefore::default();
        for pair in 0..MAX_PAIRS {
            sums[pair + 1] = sums[pair];
            if places > 0 && supply.left(pair as u8) > 0 {
                sums[pair + 1] += count_groups(supply.take(pair as u8), places - 1, before);
            }
        }
        // A whole prefix is one group.
        sums[MAX_PAIRS] = sums[MAX_PAIRS].max(1);
        before[supply.index()] = sums;
    }
    before[supply.index()][MAX_PAIRS]
}
