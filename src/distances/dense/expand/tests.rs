//! The geometry and the mover, against states that are ranked and moved one at a time.

use super::{
    expander::{Expander, ExpanderBuffers},
    multi_tile::StateSlots,
    vertical_moves::{SourceLayer, VerticalMoves},
};
use crate::{
    distances::dense::{
        codec::{self, PackedFrame, Scratch},
        layout::geometry::Geometry,
        storage::{chunk::Batch, fill::Fill, inputs::Inputs},
    },
    machine::Kernel,
    puzzle::{Metric, Position, mix},
    rank::{Sequence, Word},
    truth::{goal_with_home, last, size},
};
use std::{collections::BTreeSet, ops::Range};

impl Geometry {
    /// The state in a lane of a frame's word, on the board as the user gave it.
    fn position(&self, depth: usize, frame: usize, word: usize, lane: usize) -> Position {
        let group = self.groups()[frame / self.slots(depth)];
        let blank = self.blank_cells(depth)[frame % self.slots(depth)];
        let sequence = self.multiset.unrank(group.first_word + word);
        let mut position = self.arrange(&sequence, lane, blank);
        if !position.is_solvable() {
            let last_pair_bit = 1 << self.lane_bits;
            position = self.arrange(&sequence, lane | last_pair_bit, blank);
        }
        self.turn.inverse().position(&position)
    }

    /// The position of a sequence and a lane that has a bit for every pair.
    fn arrange(&self, sequence: &Sequence, lane: usize, blank: usize) -> Position {
        let tile_at = |place: usize| {
            let pair = sequence[place];
            let is_second = sequence[..place].contains(&pair);
            let higher_is_first = (lane >> pair) & 1 == 1;
            let tile = 2 * usize::from(pair) + usize::from(is_second != higher_is_first);
            // A position names a tile by its home, and the blank has one too.
            (tile + usize::from(tile >= self.home)) as u16
        };
        let mut tiles: Vec<u16> = (0..self.tiles).map(tile_at).collect();
        tiles.insert(blank, self.home as u16);
        Position::from_tiles(self.size, tiles, self.home)
    }
}

/// Where a state's bit is.
#[derive(Debug, PartialEq, Eq)]
struct Address {
    frame: usize,
    word: usize,
    lane: usize,
}

/// Ranks a position from the definition.
fn address_of(geometry: &Geometry, position: &Position, depth: usize) -> Address {
    let homes = position.tiles.iter().map(|&tile| usize::from(tile));
    let order: Vec<usize> = homes
        .filter(|&home| home != position.home)
        .map(|home| home - usize::from(home > position.home))
        .collect();
    let place = |tile: usize| order.iter().position(|&other| other == tile);
    let lane_bit = |pair| usize::from(place(2 * pair + 1) < place(2 * pair)) << pair;
    let sequence: Vec<u8> = order.iter().map(|&tile| tile as u8 / 2).collect();
    let rank = geometry.multiset.rank(&sequence);

    let groups = geometry.groups();
    let group = groups.partition_point(|group| group.first_word <= rank) - 1;
    let mut slots = geometry.blank_cells(depth).into_iter();
    let slot = slots.position(|cell| cell == position.blank);
    Address {
        frame: group * geometry.slots(depth) + slot.unwrap(),
        word: rank - groups[group].first_word,
        lane: (0..geometry.lane_bits).map(lane_bit).sum(),
    }
}

/// A word of a made-up layer, with a quarter of its bits set.
fn noise<W: Word>(frame: usize, word: usize) -> W {
    let bits = mix(((frame as u64) << u32::BITS) | word as u64);
    W::truncate(bits & mix(bits))
}

fn has_lane(word: impl Word, lane: usize) -> bool {
    (word.into() >> lane) & 1 == 1
}

/// Whether a state at `depth` has a neighbour in the made-up layer before it.
fn is_next_to_noise<W: Word>(geometry: &Geometry, address: &Address, depth: usize) -> bool {
    let position = geometry.position(depth, address.frame, address.word, address.lane);
    assert!(position.is_solvable());
    assert_eq!(&address_of(geometry, &position, depth), address);
    let is_set = |Address { frame, word, lane }| has_lane(noise::<W>(frame, word), lane);
    neighbours(geometry, &position, depth).any(is_set)
}

/// Where the neighbours of a state at `depth` are, in the layer before.
fn neighbours(
    geometry: &Geometry,
    position: &Position,
    depth: usize,
) -> impl Iterator<Item = Address> {
    position
        .size
        .neighbours(position.blank)
        .map(move |(way, _)| {
            let mut neighbour = position.clone();
            neighbour.slide(way);
            address_of(geometry, &neighbour, depth - 1)
        })
}

/// The frames that `groups` of the layer at `depth` are made from.
fn frames_around(geometry: &Geometry, groups: Range<usize>, depth: usize) -> BTreeSet<usize> {
    /// No strip is shorter, so every source frame is found.
    const WORD_STEP: usize = 6;
    let mut frames = BTreeSet::new();
    let slots = geometry.slots(depth);
    for frame in groups.start * slots..groups.end * slots {
        for word in (0..geometry.frame_words(frame, depth)).step_by(WORD_STEP) {
            let position = geometry.position(depth, frame, word, 0);
            frames.extend(neighbours(geometry, &position, depth).map(|address| address.frame));
        }
    }
    frames
}

/// Some frames of the made-up layer before `depth`.
fn noise_in<W: Word>(
    geometry: &Geometry,
    frames: BTreeSet<usize>,
    depth: usize,
) -> Inputs<'static> {
    let mut inputs = Inputs::default();
    let mut scratch = Scratch::default();
    for frame in frames {
        let lines = scratch.lines(codec::lines_for(geometry.frame_bytes(frame, depth - 1)));
        bytemuck::fill_zeroes(lines);
        let words: &mut [W] = bytemuck::cast_slice_mut(lines);
        for (index, word) in (0..geometry.frame_words(frame, depth - 1)).zip(words) {
            *word = noise(frame, index);
        }
        let mut room = vec![0; codec::most_units(lines.len())];
        let units = codec::pack(Kernel::best(), lines, &mut room).units();
        inputs
            .make_room([(frame, units.len())].into_iter())
            .copy_from_slice(units);
    }
    inputs
}

/// Makes a few groups of one shard from noise, and checks a sample of their states one at a time.
fn check_groups<W: Word>(geometry: &Geometry, depth: usize) {
    const GROUPS: usize = 3;
    const SAMPLE_STEP: usize = 7;

    let shard = geometry.shards.len() * 2 / 3;
    let Range { start, end } = geometry.shards[shard].groups;
    let middle = start.midpoint(end);
    let groups = middle..middle + GROUPS;
    let read = frames_around(geometry, groups.clone(), depth);
    let own = geometry.frames(shard, depth - 1);
    let crossing = geometry.crossing_frames(shard, depth);
    let is_fetched = |frame| own.contains(frame) || crossing.contains(frame);
    assert!(read.iter().all(is_fetched));

    let sources = SourceLayer {
        depth: depth - 1,
        fills: &vec![Fill::Partial; geometry.group_count() * geometry.slots(depth - 1)],
        inputs: &noise_in::<W>(geometry, read, depth),
    };
    let mut scratch = Scratch::default();
    for kernel in Kernel::available() {
        let mut batch = Batch::default();
        batch.restart(groups.clone(), geometry.slots(depth));
        let expander = Expander {
            vertical_moves: &VerticalMoves::new(geometry, kernel),
            state_slots: StateSlots::Filled,
        };
        expander.advance(&sources, &mut ExpanderBuffers::default(), &mut batch);
        let mut checked = 0;
        for (slot, chunk) in batch.chunks.iter().enumerate() {
            for (group, units) in chunk.frames(groups.clone()) {
                let frame = group * geometry.slots(depth) + slot;
                let words = 0..geometry.frame_words(frame, depth);
                let packed =
                    PackedFrame::new(units, codec::lines_for(geometry.frame_bytes(frame, depth)));
                let made: &[W] = packed.words(kernel, words.clone(), &mut scratch);
                for word in words.step_by(SAMPLE_STEP) {
                    let lane = word % W::BITS as usize;
                    let expected =
                        is_next_to_noise::<W>(geometry, &Address { frame, word, lane }, depth);
                    assert_eq!(has_lane(made[word], lane), expected, "{kernel:?}");
                    checked += 1;
                }
            }
        }
        assert!(checked > 1000);
    }
}

fn check_kernels<W: Word>(board: &str) {
    let geometry = Geometry::new(&goal_with_home(size(board), 1).into(), Metric::SingleTile);
    for depth in [1, 2] {
        check_groups::<W>(&geometry, depth);
    }
}

#[test]
fn the_kernels_of_fourteen_to_sixteen_cells_agree_with_single_moves() {
    check_kernels::<u32>("7x2");
    for board in ["5x3", "4x4", "8x2"] {
        check_kernels::<u64>(board);
    }
}

/// The numbers of shards and of groups, and a checksum of all that a checkpoint's files depend on:
/// each shard's frames, each frame's words, and the states that a sample of bits stand for.
fn fingerprint(board: &str) -> (usize, usize, u64) {
    /// A prime, so that the sample falls on every slot and lane.
    const SAMPLE_STEP: usize = 1009;
    let geometry = Geometry::new(&last(board).into(), Metric::SingleTile);
    let mut bytes = Vec::new();
    let mut add = |number: usize| bytes.extend((number as u64).to_le_bytes());
    for depth in 0..2 {
        for shard in 0..geometry.shards.len() {
            let frames = geometry.frames(shard, depth);
            add(frames.len());
            let mut words_so_far = 0;
            for frame in frames {
                let words = geometry.frame_words(frame, depth);
                words_so_far += words;
                add(words_so_far);
                if frame % SAMPLE_STEP == 0 {
                    let lane = frame % (1 << geometry.lane_bits);
                    let state = geometry.position(depth, frame, frame % words, lane);
                    state.tiles.iter().for_each(|&tile| add(tile.into()));
                }
            }
        }
    }
    (
        geometry.shards.len(),
        geometry.group_count(),
        crate::store::checksum(&bytes),
    )
}

/// A checkpoint resumes only on the geometry that it was written with.
#[test]
fn the_large_boards_are_cut_up_as_in_released_checkpoints() {
    assert_eq!(fingerprint("2x7"), (48, 11_970, 0xd724_85c9_050e_f2e1));
    assert_eq!(fingerprint("3x5"), (336, 83_790, 0x3460_cb7b_af13_095f));
    assert_eq!(
        fingerprint("4x4"),
        (25_200, 6_055_560, 0x2f4c_4fa6_e543_e543)
    );
}
