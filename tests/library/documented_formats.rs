//! Reads stored files by `docs/formats.md` alone, with none of the library's ranking, and compares
//! them with plain searches. So the manual is enough to write another reader, and it is true.

use serde_json::Value;
use slidetile::{Board, Control, Goal, Options, Resources, Solver, pdb::Table};
use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    fs,
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::xxh3_64;

fn fixture(name: &str) -> PathBuf {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    repository.join("tests/fixtures").join(name)
}

fn number(bytes: &[u8], offset: usize, length: usize) -> usize {
    let highest_first = bytes[offset..][..length].iter().rev();
    highest_first.fold(0, |number, &byte| (number << 8) | usize::from(byte))
}

fn bit(bytes: &[u8], index: usize) -> usize {
    usize::from(bytes[index / 8] >> (index % 8)) & 1
}

/// Every sequence of pairs that so many tiles have, by rank.
fn sequences(tiles: usize) -> Vec<Vec<usize>> {
    let mut all = BTreeSet::from([Vec::new()]);
    for tile in 0..tiles {
        let mut longer = BTreeSet::new();
        for sequence in &all {
            for place in 0..=tile {
                let mut sequence = sequence.clone();
                sequence.insert(place, tile / 2);
                longer.insert(sequence);
            }
        }
        all = longer;
    }
    all.into_iter().collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    /// By tile.
    cells: Vec<usize>,
    /// In a table, the lowest cell of its region.
    blank: usize,
}

impl State {
    fn occupied(&self) -> usize {
        self.cells.iter().map(|cell| 1 << cell).sum()
    }

    fn sequence(&self) -> Vec<usize> {
        let mut tiles = Vec::from_iter(0..self.cells.len());
        tiles.sort_by_key(|&tile| self.cells[tile]);
        tiles.into_iter().map(|tile| tile / 2).collect()
    }

    fn lane(&self) -> usize {
        let pairs = self.cells.chunks_exact(2).enumerate();
        let bit = |(pair, cells): (usize, &[usize])| usize::from(cells[1] < cells[0]) << pair;
        pairs.map(bit).sum()
    }
}

#[derive(Clone, Copy)]
struct Shape {
    rows: usize,
    columns: usize,
}

impl Shape {
    fn cells(self) -> std::ops::Range<usize> {
        0..self.rows * self.columns
    }

    fn steps(self, one: usize, other: usize) -> usize {
        let rows = (one / self.columns).abs_diff(other / self.columns);
        let columns = (one % self.columns).abs_diff(other % self.columns);
        rows + columns
    }

    fn members(self, set: usize) -> impl Iterator<Item = usize> {
        self.cells().filter(move |cell| (set >> cell) & 1 == 1)
    }

    fn colour(self, occupied: usize) -> usize {
        let steps = self.members(occupied).map(|cell| self.steps(0, cell));
        steps.sum::<usize>() % 2
    }

    fn region(self, occupied: usize, blank: usize) -> BTreeSet<usize> {
        let mut region = BTreeSet::from([blank]);
        let mut pending = vec![blank];
        while let Some(cell) = pending.pop() {
            for free in self.members(!occupied) {
                if self.steps(cell, free) == 1 && region.insert(free) {
                    pending.push(free);
                }
            }
        }
        region
    }

    fn lowest_of_region(self, occupied: usize, blank: usize) -> usize {
        *self.region(occupied, blank).first().unwrap()
    }

    fn neighbours(self, state: &State) -> Vec<State> {
        let mut neighbours = Vec::new();
        for free in self.region(state.occupied(), state.blank) {
            for (tile, &cell) in state.cells.iter().enumerate() {
                if self.steps(cell, free) == 1 {
                    let mut next = state.clone();
                    next.cells[tile] = free;
                    next.blank = self.lowest_of_region(next.occupied(), cell);
                    neighbours.push(next);
                }
            }
        }
        neighbours
    }

    fn plain_search(self, goal: &State) -> HashMap<State, usize> {
        let mut distances = HashMap::from([(goal.clone(), 0)]);
        let mut queue = VecDeque::from([goal.clone()]);
        while let Some(state) = queue.pop_front() {
            for next in self.neighbours(&state) {
                if !distances.contains_key(&next) {
                    distances.insert(next.clone(), distances[&state] + 1);
                    queue.push_back(next);
                }
            }
        }
        distances
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    colour: usize,
    occupied: usize,
    blank: usize,
}

/// The numbering of one pattern's states.
struct Ranking {
    shape: Shape,
    goal: State,
    classes: Vec<Class>,
    sequences: Vec<Vec<usize>>,
}

impl Ranking {
    fn new(shape: Shape, homes: usize, blank: usize) -> Ranking {
        let cells: Vec<usize> = shape.members(homes).collect();
        let mut classes = BTreeSet::new();
        for occupied in 0usize..1 << shape.cells().len() {
            if occupied.count_ones() == homes.count_ones() {
                classes.extend(shape.members(!occupied).map(|free| Class {
                    colour: shape.colour(occupied),
                    occupied,
                    blank: shape.lowest_of_region(occupied, free),
                }));
            }
        }
        Ranking {
            shape,
            classes: classes.into_iter().collect(),
            sequences: sequences(cells.len()),
            goal: State { cells, blank },
        }
    }

    fn class(&self, state: &State) -> usize {
        let class = Class {
            colour: self.shape.colour(state.occupied()),
            occupied: state.occupied(),
            blank: state.blank,
        };
        self.classes.binary_search(&class).unwrap()
    }

    fn word(&self, state: &State) -> usize {
        self.sequences.binary_search(&state.sequence()).unwrap()
    }

    fn entry(&self, state: &State) -> usize {
        let lanes = 1 << (state.cells.len() / 2);
        let words = self.class(state) * self.sequences.len() + self.word(state);
        words * lanes + state.lane()
    }
}

struct StoredTable {
    ranking: Ranking,
    payload: Vec<u8>,
}

impl StoredTable {
    fn read(path: &Path) -> StoredTable {
        let bytes = fs::read(path).unwrap();
        let field = |offset, length| number(&bytes, offset, length);
        let (header, payload) = bytes.split_at(field(32, 8));
        let (checked, checksum) = header.split_at(header.len() - 8);
        assert_eq!(&bytes[..8], b"SLIDEPDB");
        assert_eq!(checksum, xxh3_64(checked).to_le_bytes());
        assert_eq!(payload.len(), field(40, 8));
        let weight_bytes = if field(8, 4) == 4 { 16 } else { 0 };
        assert_eq!(xxh3_64(payload), field(2104 + weight_bytes, 8) as u64);
        let shape = Shape {
            rows: field(12, 1),
            columns: field(13, 1),
        };
        StoredTable {
            ranking: Ranking::new(shape, field(16, 4), field(14, 1)),
            payload: payload.into(),
        }
    }

    fn modulo_4(&self, state: &State) -> usize {
        let colour = |state: &State| self.ranking.shape.colour(state.occupied());
        let low = colour(state) ^ colour(&self.ranking.goal);
        let high = bit(&self.payload, self.ranking.entry(state));
        2 * high + low
    }

    /// The states on a shortest way to the goal, both ends included.
    fn descend(&self, start: &State) -> Vec<State> {
        let mut path = vec![start.clone()];
        while let Some(state) = path.last().filter(|&state| *state != self.ranking.goal) {
            let is_nearer = |next: &State| (self.modulo_4(next) + 1) % 4 == self.modulo_4(state);
            let neighbours = self.ranking.shape.neighbours(state);
            path.push(neighbours.into_iter().find(is_nearer).unwrap());
        }
        path
    }

    fn assert_gives_every_distance(&self) {
        for (state, distance) in self.ranking.shape.plain_search(&self.ranking.goal) {
            assert_eq!(self.descend(&state).len() - 1, distance, "{state:?}");
        }
    }
}

fn manifest(folder: &Path, kind_and_version: &str) -> Value {
    let text = fs::read_to_string(folder.join("manifest")).unwrap();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    assert_eq!(lines[0], format!("slidetile {kind_and_version}\n"));
    let checksum = xxh3_64(lines[..2].concat().as_bytes());
    assert_eq!(lines[2], format!("{checksum:016x}\n"));
    serde_json::from_str(lines[1]).unwrap()
}

#[test]
fn a_released_table_gives_every_distance() {
    StoredTable::read(&fixture("v1/tables/4x2-3tiles-7-3.v1.pdb")).assert_gives_every_distance();
}

/// The entries are right if the goal's is 0, and each other is the least over its moves.
#[test]
fn a_table_of_version_4_has_each_states_cost() {
    let path = fixture("v4/tables/3x2-3tiles-7-3-1_4_2.v4.pdb");
    let bytes = fs::read(&path).unwrap();
    let StoredTable { ranking, payload } = StoredTable::read(&path);
    let weight = |tile: usize| number(&bytes, 2104 + 2 * tile, 2);
    let cost = |state: &State| number(&payload, 2 * ranking.entry(state), 2);
    assert_eq!(cost(&ranking.goal), 0);
    let states = ranking.shape.plain_search(&ranking.goal).into_keys();
    for state in states.filter(|state| *state != ranking.goal) {
        let by_way_of = |next: &State| {
            let moved = (0..).find(|&tile| next.cells[tile] != state.cells[tile]);
            cost(next) + weight(moved.unwrap())
        };
        let least = ranking.shape.neighbours(&state).iter().map(by_way_of).min();
        assert_eq!(Some(cost(&state)), least, "{state:?}");
    }
}

#[test]
fn the_worked_case_of_the_ranking_page_is_right() {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.tables = Some(folder.path().into());
    options.partition = Some("aaa/abb/bb0".parse().unwrap());
    let goal = Goal::Last.board("3x3".parse().unwrap()).unwrap();
    let solver = Solver::new(options).unwrap();
    solver.build_tables(&goal, &Control::new()).unwrap();

    let path = folder.path().join("3x3-4tiles-f-4.v1.pdb");
    let table = StoredTable::read(&path);
    table.assert_gives_every_distance();
    assert_eq!(table.payload.len(), 690);
    let start = State {
        cells: vec![1, 4, 2, 0],
        blank: 3,
    };
    let descent = table.descend(&start);
    let ranks = descent.iter().map(|state| table.ranking.entry(state));
    assert_eq!(Vec::from_iter(ranks), [2754, 56, 2768, 0]);

    let board: Board = "4 1 3/7 2 5/8 0 6".parse().unwrap();
    let opened = Table::open(&path, Resources::default()).unwrap();
    assert_eq!(opened.values(&board, &goal).unwrap()[0].moves, 3);
}

const FOUR_BY_TWO: Shape = Shape {
    rows: 4,
    columns: 2,
};

#[test]
fn a_builds_checkpoint_holds_the_sets_of_its_last_two_layers() {
    let folder = fixture("v1/building/4x2-4tiles-1e-0.v1.pdb.build");
    let manifest = manifest(&folder, "pdb-build 1");
    let last = manifest["histogram"].as_array().unwrap().len() - 1;
    let summaries = fs::read(folder.join(format!("summaries-{last}.bits"))).unwrap();
    assert_eq!(manifest["checksums"][2], xxh3_64(&summaries));

    let ranking = Ranking::new(FOUR_BY_TWO, 0x1e, 0);
    let distances = FOUR_BY_TWO.plain_search(&ranking.goal);
    for (index, depth) in [last - 1, last].into_iter().enumerate() {
        let blocks = fs::read(folder.join(format!("layer-{depth}.bits"))).unwrap();
        assert_eq!(manifest["checksums"][index], xxh3_64(&blocks));
        let colour = (FOUR_BY_TWO.colour(ranking.goal.occupied()) + depth) % 2;
        let first_class = ranking
            .classes
            .partition_point(|class| class.colour < colour);
        for (state, &distance) in distances.iter().filter(|(_, d)| *d % 2 == depth % 2) {
            let class = ranking.class(state);
            let summary = &summaries[4 * class..][..4];
            let is_inverse = summary[2] == 1 && usize::from(summary[3]) != (depth >> 1) & 1;
            let word = (class - first_class) * ranking.sequences.len() + ranking.word(state);
            let is_held = (bit(&blocks[word..], state.lane()) == 1) != is_inverse;
            assert_eq!(is_held, distance <= depth && distance % 4 == depth % 4);
        }
    }
}

/// What differs between the versions of a count's files.
struct CountVersion {
    number: u32,
    extension: &'static str,
    entry_bytes: usize,
    /// The words of the frame that an entry stands for, unless it is empty.
    frame: fn(file: &[u8], entry: &[u8]) -> Option<Vec<u8>>,
}

/// More than any frame of the fixtures has.
const FULL_FRAME: [u8; 4096] = [u8::MAX; _];
const FULL_LENGTH: usize = u32::MAX as usize;

fn frame_of_version_1(file: &[u8], entry: &[u8]) -> Option<Vec<u8>> {
    let stored = match number(entry, 4, 4) {
        0 => return None,
        FULL_LENGTH => return Some(FULL_FRAME.into()),
        length => &file[number(entry, 0, 4)..][..length],
    };
    assert_eq!(xxh3_64(stored), number(entry, 8, 8) as u64);
    Some(zstd::decode_all(stored).unwrap())
}

fn frame_of_version_2(file: &[u8], entry: &[u8]) -> Option<Vec<u8>> {
    /// The fewest, which is all that the fixture's frames need.
    const TAGS: usize = 64;
    let stored = match number(entry, 8, 4) {
        0 => return None,
        FULL_LENGTH => return Some(FULL_FRAME.into()),
        length => &file[number(entry, 0, 8)..][..length],
    };
    assert_eq!(xxh3_64(stored), number(entry, 16, 8) as u64);
    let packed = if stored.len() == 4 * number(entry, 12, 4) {
        stored.to_vec()
    } else {
        zstd::decode_all(stored).unwrap()
    };
    let (mixed, tags) = packed.split_at(packed.len() - 4 * TAGS);
    let mut mixed = mixed.chunks(4);
    let mut words = Vec::new();
    for tag in tags.chunks(4) {
        for unit in 0..16 {
            words.extend(match (bit(tag, unit), bit(tag, 16 + unit)) {
                (1, _) => mixed.next().unwrap(),
                (_, 1) => &[u8::MAX; 4],
                _ => &[0; 4],
            });
        }
    }
    Some(words)
}

#[test]
fn a_counts_checkpoint_holds_the_states_of_its_last_layers_parity() {
    check_count(CountVersion {
        number: 1,
        extension: "bits",
        entry_bytes: 16,
        frame: frame_of_version_1,
    });
    check_count(CountVersion {
        number: 2,
        extension: "packed",
        entry_bytes: 24,
        frame: frame_of_version_2,
    });
}

fn check_count(version: CountVersion) {
    // For the seven tiles of the fixtures, by the manual's rules.
    const LANES: usize = 4;
    const SHARD_PAIRS: usize = 1;
    const GROUP_PAIRS: usize = 2;
    const SLOTS: usize = 4;
    const HOME: usize = 7;

    let folder = fixture(&format!("v{}/count", version.number));
    let manifest = manifest(&folder, &format!("distances {}", version.number));
    let depth = manifest["layers"].as_array().unwrap().len() - 1;
    let goal = State {
        cells: Vec::from_iter(0..HOME),
        blank: HOME,
    };
    let sequences = sequences(goal.cells.len());
    let is_of_parity = |&cell: &usize| FOUR_BY_TWO.steps(cell, HOME) % 2 == depth % 2;
    let slots: Vec<usize> = FOUR_BY_TWO.cells().filter(is_of_parity).collect();

    let is_held = |state: &State, slot: usize| {
        let sequence = state.sequence();
        let shard = sequence[0];
        if manifest["seals"][shard] == 0 {
            return false;
        }
        let of_shard = sequences
            .iter()
            .filter(|other| other[..SHARD_PAIRS] == [shard]);
        let groups: BTreeSet<&[usize]> = of_shard.map(|other| &other[..GROUP_PAIRS]).collect();
        let name = format!("layer-{depth}-shard-{shard}.{}", version.extension);
        let file = fs::read(folder.join(name)).unwrap();
        let index = &file[..version.entry_bytes * SLOTS * groups.len()];
        assert_eq!(manifest["seals"][shard], xxh3_64(index) | 4);

        let prefix = &sequence[..GROUP_PAIRS];
        let frame = groups.iter().position(|&group| group == prefix).unwrap() * SLOTS + slot;
        let first_word = sequences.partition_point(|other| other[..GROUP_PAIRS] < *prefix);
        let word = sequences.binary_search(&sequence).unwrap() - first_word;
        let words = (version.frame)(&file, &index[version.entry_bytes * frame..]);
        words.is_some_and(|words| bit(&words[word..], state.lane() % LANES) == 1)
    };
    for (state, distance) in FOUR_BY_TWO.plain_search(&goal) {
        if let Ok(slot) = slots.binary_search(&state.blank) {
            assert_eq!(is_held(&state, slot), distance <= depth, "{state:?}");
        }
    }
}

/// A track, by its line and its hand. The columns' lines follow the rows'.
type Track = (usize, usize);

/// The two tracks through a board of suits, on which the blank has none.
fn tracks_through(shape: Shape, board: &[Option<usize>]) -> [Track; 2] {
    let blank = board.iter().position(Option::is_none).unwrap();
    let by_rows = Vec::from_iter(shape.cells());
    let mut by_columns = by_rows.clone();
    by_columns.sort_by_key(|cell| cell % shape.columns);
    let hand = |cells: &[usize]| {
        let suits = cells.iter().rev().filter_map(|&cell| board[cell]);
        suits.fold(0, |hand, suit| 4 * hand + suit)
    };
    [
        (blank / shape.columns, hand(&by_rows)),
        (shape.rows + blank % shape.columns, hand(&by_columns)),
    ]
}

#[test]
fn a_table_of_version_2_has_a_bit_of_each_tracks_distance() {
    let path = fs::read_dir(fixture("v2/tables")).unwrap().next().unwrap();
    let bytes = fs::read(path.unwrap().path()).unwrap();
    let shape = Shape {
        rows: number(&bytes, 12, 1),
        columns: number(&bytes, 13, 1),
    };
    let hand = number(&bytes, 2104, 4);
    let mut goal = Vec::from_iter(shape.cells().map(|place| Some(hand >> (2 * place) & 3)));
    goal.pop();
    goal.insert(number(&bytes, 14, 1), None);

    let mut distances = HashMap::from([(tracks_through(shape, &goal)[0], 0)]);
    let mut boards = BTreeSet::from([goal.clone()]);
    let mut pending = vec![goal];
    while let Some(board) = pending.pop() {
        let blank = board.iter().position(Option::is_none).unwrap();
        for cell in shape.cells().filter(|&cell| shape.steps(cell, blank) == 1) {
            let mut next = board.clone();
            next.swap(cell, blank);
            pending.extend(boards.insert(next.clone()).then_some(next));
        }
    }
    let crossings = Vec::from_iter(boards.iter().map(|board| tracks_through(shape, board)));
    for distance in 0..256 {
        for tracks in &crossings {
            if distances.get(&tracks[distance % 2]) == Some(&distance) {
                distances
                    .entry(tracks[1 - distance % 2])
                    .or_insert(distance + 1);
            }
        }
    }

    let hands = BTreeSet::from_iter(distances.keys().map(|&(_, hand)| hand));
    let stride = hands.len().next_multiple_of(64);
    assert_eq!(number(&bytes, 24, 8), (shape.rows + shape.columns) * stride);
    let payload = &bytes[number(&bytes, 32, 8)..];
    for (&(line, hand), distance) in &distances {
        let entry = line * stride + hands.range(..hand).count();
        assert_eq!(bit(payload, entry), distance >> 1 & 1);
    }
}
