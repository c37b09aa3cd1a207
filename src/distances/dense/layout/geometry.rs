//! How the bit array of a puzzle is cut up. It depends on the goal and the metric alone,
//! and checkpoints depend on it: `docs/formats.md` defines it too.
//!
//! A layer has a word for each sequence of pair numbers and each **slot**, which says where the
//! blank is ([`Colours`], [`Tracks`]). The sequences that share their first few pairs are a
//! **group**. A group's words for one slot are a **frame**, the unit that is skipped, compressed
//! and sent. The groups that share a shorter prefix are a **shard**, the unit of files and of
//! ranks. A thread makes a batch of consecutive groups at a time.
//!
//! A partial goal has more words, and groups them in its own way ([`PartialLayout`]).

use super::{
    multi_tile::Tracks,
    partial::{GroupSets, PartialLayout},
    single_tile::{Colours, VerticalMove, VerticalPath},
};
use crate::{
    puzzle::{GoalSet, Labels, Metric, Size, Symmetry},
    rank::{Arrangements, MAX_PAIRS, Multiset, Sequence, rotate},
};
use std::{ops::Range, sync::OnceLock};

/// The most bytes that one layer of a shard takes.
const SHARD_BYTES: usize = 256 << 20;
/// The places that vary within a frame, where the board allows. A frame then fits in the
/// second-level cache.
const FRAME_PLACES: usize = 8;
/// About the bytes that one layer of a batch takes, unless the shard would then have too few. No
/// file depends on batches.
const BATCH_BYTES: usize = 1 << 20;
const BATCHES_PER_SHARD: usize = 16;

pub(in crate::distances) struct Shard {
    pub groups: Range<usize>,
    /// The shard's words for one slot.
    pub words: Range<usize>,
    /// For a partial goal, the crossing frames of the even and the odd layers, which are slow to list.
    crossing_frames: [OnceLock<Vec<usize>>; 2],
}

impl Shard {
    fn new(groups: Range<usize>, words: Range<usize>) -> Shard {
        Shard {
            groups,
            words,
            crossing_frames: Default::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub first_word: usize,
    pub words: u32,
    pub shard: u32,
}

/// The meaning of a layer's slots, which depends on the metric.
pub(crate) enum SlotLayout {
    SingleTile(Colours),
    MultiTile(Tracks),
}

/// For each pair, the groups that go on with a lower one. The last entry counts them all.
type GroupsBefore = [u32; MAX_PAIRS + 1];

pub(in crate::distances) struct Geometry {
    /// The board, turned to be no wider than tall.
    pub(crate) size: Size,
    pub(crate) turn: Symmetry,
    pub(crate) home: usize,
    pub multiset: Multiset,
    pub shards: Vec<Shard>,
    pub(crate) tiles: usize,
    /// For a whole goal, the last pair has no lane bit, since its order follows from the
    /// permutation's parity.
    pub(crate) lane_bits: usize,
    /// The lengths of the prefixes that make a group, and a shard.
    pub(crate) group_places: usize,
    pub(crate) shard_places: usize,
    pub(crate) slot_layout: SlotLayout,
    pub(crate) partial: Option<PartialLayout>,
    /// For each multiset that is left part of the way through a group's prefix.
    groups_before: Vec<GroupsBefore>,
    /// The groups are listed only for a count, since a plan does without them.
    groups: OnceLock<Vec<Group>>,
}

/// The rest of `multiset` after each prefix of so many `places`, in order.
fn after_prefixes(multiset: Multiset, places: usize) -> impl Iterator<Item = Multiset> {
    let fillings = multiset.fillings(Sequence::default(), 0..places);
    fillings.map(|(_, left)| left)
}

/// The most slots of a layer that the next one is made from.
fn working_slots(size: Size, metric: Metric) -> usize {
    match metric {
        Metric::SingleTile => Colours::most_slots(size),
        Metric::MultiTile => Tracks::track_slots(size).len(),
    }
}

impl Geometry {
    pub const MAX_CELLS: usize = 16;

    /// The goal must have been found countable.
    pub fn new(goal: &GoalSet, metric: Metric) -> Geometry {
        let turn = Symmetry::upright(goal.size());
        if let Some(labels) = goal.labels() {
            return Geometry::of_labels(labels.turned(turn), turn);
        }
        let size = turn.size(goal.size());
        let home = turn.cell(goal.size(), goal.example().blank().index());
        let tiles = size.cells() - 1;
        let multiset = Multiset::of(tiles);
        let lane_bits = tiles / 2 - 1;

        let slots = working_slots(size, metric);
        let fits = |left: Multiset| (left.sequences() << lane_bits) / 8 * slots <= SHARD_BYTES;
        let shard_places = (1..tiles)
            .find(|&places| after_prefixes(multiset, places).all(fits))
            .unwrap_or(tiles);
        // A move that crosses shards must take whole frames to whole frames.
        let crossing_places = shard_places + size.columns() - 1;
        let group_places = tiles.saturating_sub(FRAME_PLACES).max(crossing_places);

        let mut groups_before = vec![GroupsBefore::default(); multiset.indices()];
        count_groups(multiset, group_places, &mut groups_before);
        Geometry {
            size,
            turn,
            home,
            multiset,
            shards: list_shards(multiset, shard_places, &groups_before),
            tiles,
            lane_bits,
            group_places,
            shard_places,
            slot_layout: match metric {
                Metric::SingleTile => SlotLayout::SingleTile(Colours::new(size, home)),
                Metric::MultiTile => SlotLayout::MultiTile(Tracks::new(size, group_places)),
            },
            partial: None,
            groups_before,
            groups: OnceLock::new(),
        }
    }

    /// Takes the `labels` once they have been turned.
    fn of_labels(labels: Labels, turn: Symmetry) -> Geometry {
        let size = labels.size;
        let home = labels.blank_home;
        let arrangements = Arrangements::new(&labels).expect("the goal is countable");
        let Arrangements {
            tiles, multiset, ..
        } = arrangements;
        let colours = if labels.has_parity() {
            Colours::new(size, home)
        } else {
            Colours::together(size)
        };
        let slots = size.cells().div_ceil(colours.period());
        let layout = PartialLayout::new(labels, arrangements, slots);
        let shard_from = |first: usize| {
            let end = layout.group_count().min(first + layout.groups_per_shard);
            Shard::new(first..end, layout.first_word(first)..layout.first_word(end))
        };
        let firsts = (0..layout.group_count()).step_by(layout.groups_per_shard);
        let mut groups_before = vec![GroupsBefore::default(); multiset.indices()];
        count_groups(multiset, layout.group_places, &mut groups_before);
        Geometry {
            size,
            turn,
            home,
            multiset,
            shards: firsts.map(shard_from).collect(),
            tiles,
            lane_bits: layout.lane_bits,
            group_places: layout.group_places,
            shard_places: 0,
            slot_layout: SlotLayout::SingleTile(colours),
            partial: Some(layout),
            groups_before,
            groups: OnceLock::new(),
        }
    }

    /// The words of each slot.
    pub fn words(&self) -> usize {
        self.shards.last().map_or(0, |last| last.words.end)
    }

    /// The bits that stand for one state are 2 to this power.
    pub(crate) fn spare_lane_bits(&self) -> usize {
        let partial = self.partial.as_ref();
        partial.map_or(0, PartialLayout::spare_lane_bits)
    }

    pub fn cells(&self) -> usize {
        self.size.cells()
    }

    /// The most slots of a layer that the next one is made from.
    pub fn working_slots(&self) -> usize {
        self.read_slots(0).len().max(self.read_slots(1).len())
    }

    pub fn metric(&self) -> Metric {
        match self.slot_layout {
            SlotLayout::SingleTile(_) => Metric::SingleTile,
            SlotLayout::MultiTile(_) => Metric::MultiTile,
        }
    }

    /// The working slots of two layers in a row, together.
    pub fn working_slots_of_two(&self) -> usize {
        self.read_slots(0).len() + self.read_slots(1).len()
    }

    /// The most slots that a layer has.
    pub fn most_slots(&self) -> usize {
        self.slots(0).max(self.slots(1))
    }

    /// A word takes a byte at least.
    pub fn word_bytes(&self) -> usize {
        (1usize << self.lane_bits).div_ceil(8)
    }

    pub fn group_count(&self) -> usize {
        self.shards.last().map_or(0, |last| last.groups.end)
    }

    /// The memory of the groups, and of a byte for each frame of two layers.
    pub fn bookkeeping_bytes(&self) -> usize {
        self.group_count() * (size_of::<Group>() + self.slots(0) + self.slots(1))
    }

    /// The number of vertical paths into a layer that may come from another shard.
    pub fn crossing_sources(&self) -> usize {
        self.crossing_paths(0).len()
    }

    /// The rank that owns each shard. Neighbouring shards fill at about the same time, so they are
    /// assigned in turn.
    pub fn owners(&self, ranks: usize) -> Vec<usize> {
        let mut loads = vec![0; ranks];
        let owner_of = |shard: &Shard| {
            let rank = (0..ranks).min_by_key(|&rank| loads[rank]).unwrap_or(0);
            loads[rank] += shard.words.len();
            rank
        };
        self.shards.iter().map(owner_of).collect()
    }

    pub fn most_words_of_a_shard(&self) -> usize {
        let sizes = self.shards.iter().map(|shard| shard.words.len());
        sizes.max().unwrap_or(0)
    }

    pub fn most_words_of_a_rank(&self, ranks: usize) -> usize {
        let mut loads = vec![0; ranks];
        for (rank, shard) in self.owners(ranks).into_iter().zip(&self.shards) {
            loads[rank] += shard.words.len();
        }
        loads.into_iter().max().unwrap_or(0)
    }

    /// The frames that each group has in a layer.
    #[inline(always)]
    pub(crate) fn slots(&self, depth: usize) -> usize {
        self.read_slots(depth).end
    }

    /// The slots of a layer that the next one is made from.
    #[inline(always)]
    pub(crate) fn read_slots(&self, depth: usize) -> Range<usize> {
        match &self.slot_layout {
            SlotLayout::SingleTile(colours) => 0..colours.incoming_moves(depth).len(),
            SlotLayout::MultiTile(_) => Tracks::track_slots(self.size),
        }
    }

    /// The blank's cell in each slot of a layer that is for states. Those slots come first.
    pub(crate) fn blank_cells(&self, depth: usize) -> Vec<usize> {
        match &self.slot_layout {
            SlotLayout::SingleTile(colours) => {
                let slots = colours.incoming_moves(depth).iter();
                slots.map(|incoming_moves| incoming_moves.cell).collect()
            }
            SlotLayout::MultiTile(_) => (0..self.cells()).collect(),
        }
    }

    /// A layer has all the states of the one that is so many before it.
    pub(crate) fn period(&self) -> usize {
        match &self.slot_layout {
            SlotLayout::SingleTile(colours) => colours.period(),
            SlotLayout::MultiTile(_) => 1,
        }
    }

    /// The number of a layer's slots that are for states.
    fn state_slots(&self, depth: usize) -> usize {
        match self.metric() {
            Metric::SingleTile => self.slots(depth),
            Metric::MultiTile => self.cells(),
        }
    }

    /// Whether half of the bits stand for states that cannot reach the goal.
    pub(crate) fn has_unsolvable_states(&self) -> bool {
        let partial = self.partial.as_ref();
        partial.is_some_and(|partial| !partial.labels.is_always_solvable())
    }

    /// The states that a layer can come to hold.
    pub(crate) fn states(&self, depth: usize) -> u64 {
        let bits = ((self.words() * self.state_slots(depth)) as u64) << self.lane_bits;
        bits >> (self.spare_lane_bits() + usize::from(self.has_unsolvable_states()))
    }

    /// Takes some moves back in a sequence, and returns the lane bits that they flip.
    #[inline(always)]
    pub(crate) fn undo(&self, moves: &[VerticalMove], sequence: &mut Sequence) -> u32 {
        let mut flipped = 0;
        for vertical in moves {
            if let Some(pair) = rotate(sequence, vertical.from, vertical.to) {
                flipped ^= 1 << pair;
            }
        }
        flipped % (1 << self.lane_bits)
    }

    /// The paths into a layer that may come from another shard. For a whole goal, those start
    /// inside a shard's prefix.
    fn crossing_paths(&self, depth: usize) -> Vec<&VerticalPath> {
        let mut paths: Vec<&VerticalPath> = match &self.slot_layout {
            SlotLayout::SingleTile(colours) => colours.paths(depth).collect(),
            SlotLayout::MultiTile(tracks) => tracks.paths().collect(),
        };
        paths.retain(|path| self.partial.is_some() || path.starts_within(self.shard_places));
        paths
    }

    #[inline(always)]
    pub(crate) fn groups(&self) -> &[Group] {
        self.groups.get_or_init(|| self.list_groups())
    }

    fn list_groups(&self) -> Vec<Group> {
        if let Some(partial) = &self.partial {
            let group = |group: usize| Group {
                first_word: partial.first_word(group),
                words: (partial.first_word(group + 1) - partial.first_word(group)) as u32,
                shard: (group / partial.groups_per_shard) as u32,
            };
            return (0..self.group_count()).map(group).collect();
        }
        let mut groups = Vec::with_capacity(self.group_count());
        let mut first_word = 0;
        let mut shard = 0;
        for left in after_prefixes(self.multiset, self.group_places) {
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

    /// The first sequence of a group.
    #[inline(always)]
    pub(crate) fn first_sequence(&self, group: usize) -> Sequence {
        let first_word = self.groups()[group].first_word;
        self.multiset.unrank(first_word % self.multiset.sequences())
    }

    /// The group of a sequence, and what is left after the group's prefix. For a partial goal, the
    /// group is counted from the first of the sequence's set.
    #[inline(always)]
    pub(crate) fn group_of(&self, sequence: &Sequence) -> (usize, Multiset) {
        let mut group = 0;
        let mut left = self.multiset;
        for &pair in &sequence[..self.group_places] {
            group += self.groups_before[left.index()][usize::from(pair) % MAX_PAIRS] as usize;
            left = left.take(pair);
        }
        (group, left)
    }

    /// The frames of a shard in a layer. Frames are numbered `group * slots + slot`.
    pub(crate) fn frames(&self, shard: usize, depth: usize) -> Range<usize> {
        let groups = &self.shards[shard].groups;
        groups.start * self.slots(depth)..groups.end * self.slots(depth)
    }

    /// The frames of a shard that the next layer is made from.
    pub(crate) fn read_frames(&self, shard: usize, depth: usize) -> impl Iterator<Item = usize> {
        let slots = self.read_slots(depth);
        let is_read = move |frame: &usize| slots.contains(&(frame % slots.end));
        self.frames(shard, depth).filter(is_read)
    }

    pub(crate) fn shard_of(&self, frame: usize, depth: usize) -> usize {
        self.groups()[frame / self.slots(depth)].shard as usize
    }

    /// Cuts a shard's groups into batches.
    pub(crate) fn batches(&self, shard: usize) -> impl Iterator<Item = Range<usize>> {
        let Shard { groups, words, .. } = &self.shards[shard];
        let bytes = words.len() * self.word_bytes() * self.working_slots();
        let count = (bytes / BATCH_BYTES).max(BATCHES_PER_SHARD);
        let step = groups.len().div_ceil(count);
        let firsts = groups.clone().step_by(step);
        firsts.map(move |first| first..groups.end.min(first + step))
    }

    #[inline(always)]
    pub(crate) fn frame_bytes(&self, frame: usize, depth: usize) -> usize {
        self.frame_words(frame, depth) * self.word_bytes()
    }

    #[inline(always)]
    pub(crate) fn frame_words(&self, frame: usize, depth: usize) -> usize {
        self.groups()[frame / self.slots(depth)].words as usize
    }

    /// The frames of layer `depth - 1`, outside `shard`, that layer `depth` of the shard is made
    /// from. Ascending.
    pub(crate) fn crossing_frames(&self, shard: usize, depth: usize) -> Vec<usize> {
        let Some(partial) = &self.partial else {
            return self.crossing_frames_of_sequences(shard, depth);
        };
        let known = &self.shards[shard].crossing_frames[depth % self.period()];
        let list = || self.crossing_frames_of_sets(partial, shard, depth);
        known.get_or_init(list).clone()
    }

    fn crossing_frames_of_sets(
        &self,
        partial: &PartialLayout,
        shard: usize,
        depth: usize,
    ) -> Vec<usize> {
        let own = &self.shards[shard].groups;
        let mut sets = GroupSets::default();
        let mut frames = Vec::new();
        for group in own.clone() {
            partial.list_sets(group, &mut sets);
            let sequence = self.first_sequence(group);
            for path in self.crossing_paths(depth) {
                let mut add = |source: usize| {
                    let frame = source * self.slots(depth - 1) + path.slot;
                    if !own.contains(&source) && frames.last() != Some(&frame) {
                        frames.push(frame);
                    }
                };
                partial.runs(&sets, path.moves[0], |run| {
                    let first_group = partial.first_group_of(run.source);
                    self.source_groups(sequence, run.rotation.as_slice(), |source| {
                        add(first_group + source)
                    });
                });
            }
        }
        frames.sort_unstable();
        frames.dedup();
        frames
    }

    /// Visits the groups from which some `moves` make the group of a `sequence`. They bring at most
    /// one tile into the prefix, so there is a group for each pair that is left after it.
    #[inline(always)]
    pub(crate) fn source_groups(
        &self,
        sequence: Sequence,
        moves: &[VerticalMove],
        mut visit: impl FnMut(usize),
    ) {
        let (group, left) = self.group_of(&sequence);
        let changes_prefix = |first: &VerticalMove| first.first_place() < self.group_places;
        if !moves.first().is_some_and(changes_prefix) {
            return visit(group);
        }
        for pair in left.pairs() {
            let mut source = sequence;
            source[self.group_places..].fill(pair);
            self.undo(moves, &mut source);
            visit(self.group_of(&source).0);
        }
    }

    fn crossing_frames_of_sequences(&self, shard: usize, depth: usize) -> Vec<usize> {
        let crossing = self.crossing_paths(depth);
        let own = &self.shards[shard].groups;
        let mut frames = Vec::new();
        for group in &self.groups()[own.clone()] {
            let sequence = self.multiset.unrank(group.first_word);
            for path in &crossing {
                // A last move that runs past a group's prefix starts after the shard's, and so only
                // reorders the shard.
                let in_prefix = |vertical: &VerticalMove| vertical.end_place() <= self.group_places;
                let moves = &path.moves[..path.moves.partition_point(in_prefix)];
                let mut source = sequence;
                self.undo(moves, &mut source);
                let (source_group, _) = self.group_of(&source);
                if !own.contains(&source_group) {
                    frames.push(source_group * self.slots(depth - 1) + path.slot);
                }
            }
        }
        frames.sort_unstable();
        frames.dedup();
        frames
    }
}

fn list_shards(multiset: Multiset, places: usize, groups_before: &[GroupsBefore]) -> Vec<Shard> {
    let mut shards = Vec::new();
    let mut group = 0;
    let mut word = 0;
    for left in after_prefixes(multiset, places) {
        let groups = group..group + groups_before[left.index()][MAX_PAIRS] as usize;
        let words = word..word + left.sequences();
        group = groups.end;
        word = words.end;
        shards.push(Shard::new(groups, words));
    }
    shards
}

/// Fills in `before` for `multiset`, from which `places` more places of a group's prefix are to be
/// drawn, and returns its number of groups.
fn count_groups(multiset: Multiset, places: usize, before: &mut [GroupsBefore]) -> u32 {
    let is_known = before[multiset.index()][MAX_PAIRS] > 0;
    if !is_known {
        let mut sums = GroupsBefore::default();
        for pair in 0..MAX_PAIRS {
            sums[pair + 1] = sums[pair];
            if places > 0 && multiset.left(pair as u8) > 0 {
                sums[pair + 1] += count_groups(multiset.take(pair as u8), places - 1, before);
            }
        }
        // A whole prefix is one group.
        sums[MAX_PAIRS] = sums[MAX_PAIRS].max(1);
        before[multiset.index()] = sums;
    }
    before[multiset.index()][MAX_PAIRS]
}

/// One state or track of a layer.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub frame: usize,
    /// The member's bit in the frame.
    pub bit: usize,
}

/// The members of layer 0: the goal's states, and in the multi-tile metric its two tracks.
pub(crate) fn first_members(geometry: &Geometry) -> Vec<Member> {
    if let Some(partial) = &geometry.partial {
        let members = |blank| members_of_goal(geometry, partial, blank);
        return partial.labels.blank_cells().flat_map(members).collect();
    }
    let Geometry { size, home, .. } = *geometry;
    // The goal's order is the first of all.
    let in_goals_order = |slot| Member {
        frame: slot,
        bit: 0,
    };
    let goal = in_goals_order(geometry.blank_cells(0).partition_point(|&cell| cell < home));
    let SlotLayout::MultiTile(tracks) = &geometry.slot_layout else {
        return vec![goal];
    };
    let (row, column) = size.locate(home);
    let pivot = tracks.columns[column].pivot_row * size.columns() + column;
    let from_pivot = VerticalPath::new(tracks.column_slot(column), pivot, home, size.columns());
    let row_track = in_goals_order(tracks.row_slot(row));
    vec![goal, row_track, before_goal(geometry, &from_pivot)]
}

/// The bits of a partial goal's state that has the blank on a cell.
fn members_of_goal(geometry: &Geometry, partial: &PartialLayout, blank: usize) -> Vec<Member> {
    let arrangements = &partial.arrangements;
    let rank = arrangements.rank(arrangements.of(&partial.labels.solved(blank)), blank);
    let word = rank >> arrangements.lane_bits;
    let own_lanes = 1 << arrangements.lane_bits;
    let group = partial.group_of_word(word);
    let slot = geometry
        .blank_cells(0)
        .partition_point(|&cell| cell < blank);
    let member = |lane: usize| Member {
        frame: group * geometry.slots(0) + slot,
        bit: ((word - partial.first_word(group)) << geometry.lane_bits) + lane,
    };
    let lanes = (rank % own_lanes..1 << geometry.lane_bits).step_by(own_lanes);
    lanes.map(member).collect()
}

/// The member that a path takes to the goal.
fn before_goal(geometry: &Geometry, path: &VerticalPath) -> Member {
    let mut sequence = geometry.multiset.unrank(0);
    let lane = geometry.undo(&path.moves, &mut sequence);
    let (group, left) = geometry.group_of(&sequence);
    let word = left.rank(&sequence[geometry.group_places..geometry.tiles]);
    Member {
        frame: group * geometry.slots(0) + path.slot,
        bit: word * geometry.word_bytes() * u8::BITS as usize + lane as usize,
    }
}
