//! The words of a count to a partial goal, and the words that a vertical move joins.
//!
//! A word is a set and a sequence ([`Arrangements`]). A horizontal move keeps both. A vertical move
//! rotates a row's worth of places. Mostly the tile is of the background, so that the set changes
//! and the order does not. Sets are ranked with the early places varying fastest, so those that
//! differ only before the move are consecutive, and move as one **run**.
//!
//! Where a set has few words, a group is several sets. Where it has many, a group is the sequences
//! of one set that share a prefix.

use super::single_tile::VerticalMove;
use crate::{
    puzzle::{Labels, Position},
    rank::{Arrangements, Multiset, Sequence, binomial, next_set, places_before, set_rank},
};
use std::{ops::Range, sync::OnceLock};

/// The most bytes of a frame. The frames within a row of one cell then fit in the cache.
const FRAME_BYTES: usize = 64 << 10;
/// The most bytes that one layer of a shard takes.
const SHARD_BYTES: usize = 128 << 20;
/// A word is a byte at least. Lanes that a goal has no use for repeat the others.
const MIN_LANE_BITS: usize = u8::BITS.ilog2() as usize;
/// A state's number has its blank's cell in so many low bits.
const CELL_BITS: u32 = u64::BITS.ilog2();

/// What undoing a vertical move does to a set.
#[derive(Clone, Copy, Default)]
struct SetStep {
    /// The change of the set's rank.
    offset: isize,
    /// The places of the order that the tile goes from and to.
    from: u8,
    to: u8,
}

/// Consecutive sets, which a move makes of as many consecutive sets.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// The first of the sets, counted within their group.
    pub first: usize,
    pub sets: usize,
    /// The rank of the first set that they come from.
    pub source: usize,
    /// The move's effect on the order, if it has any.
    pub rotation: Option<VerticalMove>,
}

/// The sets of one group.
#[derive(Default)]
pub(crate) struct GroupSets {
    /// The rank of the first.
    pub first: usize,
    places: Vec<u64>,
}

pub(crate) struct PartialLayout {
    /// The goal, on the geometry's own board.
    pub labels: Labels,
    pub arrangements: Arrangements,
    /// The lane bits of a word, with any spare ones.
    pub lane_bits: usize,
    /// The length of the prefix that a group's sequences share.
    pub group_places: usize,
    /// A power of two. It is 1 if there is a prefix.
    pub sets_per_group: usize,
    pub groups_per_shard: usize,
    /// The first sequence with each prefix, and then the number of sequences.
    prefix_starts: Vec<usize>,
    /// For each move's first place and direction: a step for each number of tiles before that
    /// place, and each set of the move's own places.
    steps: Vec<[OnceLock<Vec<SetStep>>; 2]>,
}

impl PartialLayout {
    /// A layer has so many `slots` at most.
    pub fn new(labels: Labels, arrangements: Arrangements, slots: usize) -> PartialLayout {
        let multiset = arrangements.multiset;
        let lane_bits = arrangements.lane_bits.max(MIN_LANE_BITS);
        let bytes = |left: Multiset| left.sequences() << (lane_bits - MIN_LANE_BITS);
        let after_prefixes = |places| {
            let fillings = multiset.fillings(Sequence::default(), 0..places);
            fillings.map(|(_, left)| left)
        };
        let fits = |&places: &usize| after_prefixes(places).all(|left| bytes(left) <= FRAME_BYTES);
        let group_places = (0..arrangements.tiles).find(fits).unwrap_or(0);
        let mut prefix_starts = vec![0];
        for left in after_prefixes(group_places) {
            prefix_starts.push(prefix_starts[prefix_starts.len() - 1] + left.sequences());
        }
        let sets_per_group = 1 << (FRAME_BYTES / bytes(multiset)).max(1).ilog2();
        PartialLayout {
            lane_bits,
            group_places,
            sets_per_group,
            groups_per_shard: SHARD_BYTES / FRAME_BYTES / slots,
            prefix_starts,
            steps: labels.by_cell.iter().map(|_| Default::default()).collect(),
            labels,
            arrangements,
        }
    }

    /// The lane bits that only repeat the others.
    pub fn spare_lane_bits(&self) -> usize {
        self.lane_bits - self.arrangements.lane_bits
    }

    /// The lanes of a word that are not repeats.
    pub fn own_lanes(&self) -> u64 {
        places_before(1 << self.arrangements.lane_bits)
    }

    fn prefixes(&self) -> usize {
        self.prefix_starts.len() - 1
    }

    pub fn group_count(&self) -> usize {
        self.arrangements.sets().div_ceil(self.sets_per_group) * self.prefixes()
    }

    /// The first of the groups that have a set.
    #[inline(always)]
    pub fn first_group_of(&self, set: usize) -> usize {
        (set >> self.sets_per_group.ilog2()) * self.prefixes()
    }

    pub fn sets_of(&self, group: usize) -> Range<usize> {
        let first = group / self.prefixes() * self.sets_per_group;
        let sets = self.arrangements.sets();
        first.min(sets)..(first + self.sets_per_group).min(sets)
    }

    /// The first word of a group. For the group after the last, that is the number of words.
    pub fn first_word(&self, group: usize) -> usize {
        let first_set = self.sets_of(group).start;
        let first_sequence = self.prefix_starts[group % self.prefixes()];
        first_set * self.arrangements.multiset.sequences() + first_sequence
    }

    /// The group that has a word.
    pub fn group_of_word(&self, word: usize) -> usize {
        let sequences = self.arrangements.multiset.sequences();
        let starts_by = |&start: &usize| start <= word % sequences;
        self.first_group_of(word / sequences) + self.prefix_starts.partition_point(starts_by) - 1
    }

    /// The number that stands for a state in lists and manifests.
    pub fn state_number(&self, word: usize, lane: u32, blank: usize) -> u64 {
        let rank = ((word as u64) << self.arrangements.lane_bits) | u64::from(lane);
        (rank << CELL_BITS) | blank as u64
    }

    /// The position that has such a `number`, if any has.
    pub fn position(&self, number: u64) -> Option<Position> {
        let Labels {
            size, blank_home, ..
        } = self.labels;
        let rank = (number >> CELL_BITS) as usize;
        let blank = (number % (1 << CELL_BITS)) as usize;
        (rank < self.arrangements.count() && blank < size.cells()).then_some(())?;
        let mut tiles = self.arrangements.unrank(rank);
        tiles.insert(blank, blank_home as u16);
        Some(Position::from_tiles(size, tiles, blank_home))
    }

    /// Lists the sets of a group in `sets`.
    #[inline(always)]
    pub fn list_sets(&self, group: usize, sets: &mut GroupSets) {
        let ranks = self.sets_of(group);
        sets.first = ranks.start;
        sets.places.clear();
        let mut places = self.arrangements.set_at(ranks.start);
        sets.places.push(places);
        for _ in 1..ranks.len() {
            places = next_set(places);
            sets.places.push(places);
        }
    }

    /// Cuts a group's `sets` into the runs of a move. No run comes from two groups.
    #[inline(always)]
    pub fn runs(&self, sets: &GroupSets, vertical: VerticalMove, mut visit: impl FnMut(Run)) {
        let start = vertical.first_place();
        let width = vertical.end_place() - start;
        let steps = self.steps[start][usize::from(vertical.from > vertical.to)]
            .get_or_init(|| self.list_steps(vertical));
        let earlier = places_before(start);
        // The group may begin in the middle of a run.
        let mut skipped = set_rank(sets.places[0] & earlier);
        let mut first = 0;
        while let Some(&places) = sets.places.get(first) {
            let tiles_before = (places & earlier).count_ones() as usize;
            let moved = ((places >> start) & places_before(width)) as usize;
            let SetStep { offset, from, to } = steps[(tiles_before << width) | moved];
            let source = (sets.first + first).wrapping_add_signed(offset);
            let left_in_run = binomial(start, tiles_before) - skipped;
            let left_in_source = self.sets_per_group - (source & (self.sets_per_group - 1));
            let left_in_group = sets.places.len() - first;
            let count = left_in_run.min(left_in_source).min(left_in_group);
            let [from, to] = [from, to].map(usize::from);
            visit(Run {
                first,
                sets: count,
                source,
                rotation: (from != to).then_some(VerticalMove { from, to }),
            });
            first += count;
            skipped = (skipped + count) * usize::from(count < left_in_run);
        }
    }

    fn list_steps(&self, vertical: VerticalMove) -> Vec<SetStep> {
        let start = vertical.first_place();
        let width = vertical.end_place() - start;
        let step = |tiles_before: usize, moved: u64| {
            // The places after the move add as much to both ranks, and so are left out.
            let places = places_before(tiles_before) | (moved << start);
            if places.count_ones() as usize > self.arrangements.tiles {
                return SetStep::default();
            }
            let tile = places >> vertical.from & 1;
            let earlier = places_before(vertical.from);
            let others = (places & earlier) | ((places >> 1) & !earlier);
            let earlier = places_before(vertical.to);
            let source = (others & earlier) | (tile << vertical.to) | ((others & !earlier) << 1);
            let in_order =
                |place| ((others & places_before(place)).count_ones() * tile as u32) as u8;
            SetStep {
                offset: set_rank(source) as isize - set_rank(places) as isize,
                from: in_order(vertical.from),
                to: in_order(vertical.to),
            }
        };
        let with_tiles = |before| (0..1 << width).map(move |moved| step(before, moved));
        let most_before = self.arrangements.tiles.min(start);
        (0..=most_before).flat_map(with_tiles).collect()
    }
}
