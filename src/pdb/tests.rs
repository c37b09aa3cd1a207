use super::{
    builder::{Build, BuildNeeds, Medium},
    *,
};
use crate::{
    control::Control,
    error::ErrorKind,
    machine::{Kernel, Pool, Resources},
    puzzle::{Position, Scrambler, Size},
    rank::MAX_CELLS,
    store::{
        CheckpointTimer, Directory, Draft, Existing, Folder, MANIFEST, checksum,
        simulated::{LOSSES, Loss, Simulated},
    },
    truth::{goal_with_home, seeded, size},
};
use proptest::prelude::*;
use std::collections::{HashMap, HashSet, VecDeque};

fn pattern(board: &str, cells: u32, home: usize) -> Pattern {
    Placed::canonical(size(board), cells, home).pattern
}

/// Four tiles of a 3x3.
fn small_pattern() -> Pattern {
    pattern("3x3", 0b11_0110, 0)
}

fn build_of<'a>(
    pattern: Pattern,
    scratch: Option<&'a dyn Directory>,
    control: &'a Control,
) -> Build<'a> {
    Build {
        pattern,
        kernel: Kernel::best(),
        memory: u64::MAX,
        scratch,
        checkpoint_ratio: CheckpointTimer::ALWAYS,
        control,
    }
}

fn table_of(pattern: Pattern) -> Table {
    let control = Control::new();
    let reached = build_of(pattern, None, &control).run().unwrap();
    reached.into_table().unwrap()
}

fn medium(directory: &Simulated, window: Option<usize>) -> Medium<'_> {
    window.map_or(Medium::Memory, |window| Medium::Files { directory, window })
}

fn file_bytes(table: &Table) -> Vec<u8> {
    [&table.header().to_bytes(), table.payload()].concat()
}

/// The parts of a position that a pattern sees: where the blank is, and the tiles whose homes are
/// `cells`.
type Abstraction = (usize, Vec<Option<u16>>);

fn abstraction(position: &Position, cells: u32) -> Abstraction {
    let counted = |&tile: &u16| ((cells >> tile) & 1 == 1).then_some(tile);
    (position.blank, position.tiles.iter().map(counted).collect())
}

/// A search of one state at a time, in which only the moves of the tiles from `cells` cost.
fn plain_distances(size: Size, cells: u32, home: usize) -> HashMap<Abstraction, (Position, u8)> {
    plain_distances_within(u8::MAX, size, cells, home)
}

fn plain_distances_within(
    most: u8,
    size: Size,
    cells: u32,
    home: usize,
) -> HashMap<Abstraction, (Position, u8)> {
    let mut known = HashMap::new();
    let mut queue = VecDeque::from([(Position::solved(size, home), 0)]);
    while let Some((position, distance)) = queue.pop_front() {
        let key = abstraction(&position, cells);
        if distance > most || known.contains_key(&key) {
            continue;
        }
        for (way, _) in size.neighbours(position.blank) {
            let mut next = position.clone();
            if (cells >> next.slide(way).tile) & 1 == 1 {
                queue.push_back((next, distance + 1));
            } else {
                queue.push_front((next, distance));
            }
        }
        known.insert(key, (position, distance));
    }
    known
}

/// Boards, the homes of some tiles, and that of the blank.
const PLAIN_CASES: [(&str, u32, usize); 11] = [
    ("2x2", 0b1110, 0),
    ("2x3", 0b11_1100, 0),
    ("4x4", 0b10, 0),
    ("4x4", 0b1_0010, 0),
    ("4x4", 0b11_0010, 9),
    ("5x5", 0b10_0110, 0),
    ("3x4", 0b11_0110, 0),
    ("2x5", 0b11_0001_1100, 1),
    ("3x3", 0b1_1101_1010, 0),
    ("3x3", 0b1_1111_1100, 0),
    ("3x3", 0b1_1110_1111, 4),
];

#[test]
fn tables_equal_a_plain_search() {
    for (board, cells, home) in PLAIN_CASES {
        let pattern = pattern(board, cells, home);
        let table = table_of(pattern);
        let projection = Projection::direct(pattern);
        let mut layers = vec![HashSet::new(); table.header().histogram().len()];
        let truth = plain_distances(pattern.size, pattern.cells, pattern.blank as usize);
        for (position, distance) in truth.into_values() {
            let entry = projection.entry(&position);
            assert_eq!(
                Descent::distance(&table, &projection, &position).unwrap(),
                distance,
                "{pattern}"
            );
            layers[usize::from(distance)].insert(table.index(entry));
        }
        let histogram: Vec<u64> = layers.iter().map(|layer| layer.len() as u64).collect();
        assert_eq!(histogram, table.header().histogram());
    }
}

#[test]
fn tables_of_nine_and_ten_tiles_start_as_a_plain_search_does_in_memory_and_through_files() {
    const DEPTH: u8 = 18;

    let control = Control::new();
    for pattern in [
        pattern("2x5", 0b11_1111_1110, 0),
        pattern("3x4", 0b1111_1111_1100, 0),
    ] {
        let table = table_of(pattern);
        let projection = Projection::direct(pattern);
        let mut layers = vec![HashSet::new(); usize::from(DEPTH) + 1];
        let truth =
            plain_distances_within(DEPTH, pattern.size, pattern.cells, pattern.blank as usize);
        for (position, distance) in truth.into_values() {
            assert_eq!(
                Descent::distance(&table, &projection, &position).unwrap(),
                distance
            );
            layers[usize::from(distance)].insert(table.index(projection.entry(&position)));
        }
        let histogram: Vec<u64> = layers.iter().map(|layer| layer.len() as u64).collect();
        assert_eq!(histogram, table.header().histogram()[..layers.len()]);
        // With at most one other tile, half of the states can be reached.
        assert_eq!(table.header().reachable(), pattern.entries() / 2);

        let folder = tempfile::tempdir().unwrap();
        let scratch = Folder::new(folder.path()).unwrap();
        let needs = BuildNeeds::of(pattern);
        let build = Build {
            checkpoint_ratio: CheckpointTimer::NEVER,
            ..build_of(pattern, Some(&scratch), &control)
        };
        let files = Medium::Files {
            directory: &scratch,
            window: 2 * (needs.through_files() - needs.fixed) as usize,
        };
        let again = build.run_in(files).unwrap().into_table().unwrap();
        assert!(file_bytes(&again) == file_bytes(&table), "{pattern}");
    }
}

#[test]
fn a_table_of_nine_tiles_is_verified_and_exported() {
    /// The most moves that a 2x5 needs.
    const DIAMETER: u8 = 55;

    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["table.pdb", "table.npy"].map(|name| folder.path().join(name));
    let pattern = pattern("2x5", 0b11_1111_1110, 0);
    std::fs::write(&from, file_bytes(&table_of(pattern))).unwrap();
    let control = Control::new();
    verify(&from, Resources::default(), &control).unwrap();
    export(&from, &to, Existing::Refuse, Resources::default(), &control).unwrap();
    let array = npyz::NpyFile::new(std::fs::File::open(&to).unwrap()).unwrap();
    let array: Vec<u8> = array.into_vec().unwrap();

    let reachable = array
        .iter()
        .copied()
        .filter(|&distance| distance != u8::MAX);
    assert_eq!(reachable.clone().count(), array.len() / 2);
    assert_eq!(reachable.max(), Some(DIAMETER));
    let truth = plain_distances_within(20, pattern.size, pattern.cells, pattern.blank as usize);
    for (position, distance) in truth.into_values() {
        let mut free: Vec<u16> = (0..pattern.size.cells() as u16).collect();
        let mut index = 0;
        for home in pattern.cells() {
            let place = free.binary_search(&position.cells[home.index()]).unwrap();
            index = index * free.len() + place;
            free.remove(place);
        }
        assert_eq!(array[index], distance);
    }
}

/// The placements of so many `tiles` on so many `cells`, in lexicographic order.
fn placements(cells: u16, tiles: usize) -> Vec<Vec<u16>> {
    let mut placements = vec![Vec::new()];
    for _ in 0..tiles {
        let longer = |start: &Vec<u16>| {
            let free = (0..cells).filter(|cell| !start.contains(cell));
            Vec::from_iter(free.map(|cell| [&start[..], &[cell]].concat()))
        };
        placements = placements.iter().flat_map(longer).collect();
    }
    placements
}

#[test]
fn exports_equal_a_plain_search_in_any_memory() {
    let folder = tempfile::tempdir().unwrap();
    let from = folder.path().join("table.pdb");
    let to = folder.path().join("table.npy");
    let export_in = |memory| {
        let resources = Resources::new(Some(2), Some(memory)).unwrap();
        export(&from, &to, Existing::Replace, resources, &Control::new())?;
        let array = npyz::NpyFile::new(std::fs::File::open(&to).unwrap()).unwrap();
        Ok::<Vec<u8>, crate::Error>(array.into_vec().unwrap())
    };
    for (board, cells, home) in PLAIN_CASES {
        let pattern = pattern(board, cells, home);
        std::fs::write(&from, file_bytes(&table_of(pattern))).unwrap();
        let mut least = HashMap::new();
        let truth = plain_distances(pattern.size, pattern.cells, pattern.blank as usize);
        for (position, distance) in truth.into_values() {
            let homes = pattern.cells().into_iter();
            let placement: Vec<u16> = homes.map(|home| position.cells[home.index()]).collect();
            let known = least.entry(placement).or_insert(distance);
            *known = distance.min(*known);
        }
        let all = placements(pattern.size.cells() as u16, pattern.tiles());
        let value = |placement| least.get(placement).copied().unwrap_or(u8::MAX);
        let expected: Vec<u8> = all.iter().map(value).collect();
        assert!(export_in(u64::MAX).unwrap() == expected, "{pattern}");

        // The least memory that will do, give or take a half, holds only a part of a large array.
        assert_eq!(export_in(1).unwrap_err().kind(), ErrorKind::Limit);
        let mut memories = std::iter::successors(Some(64), |memory| Some(memory + memory / 2));
        let cramped = memories.find_map(|memory| export_in(memory).ok());
        assert!(cramped.unwrap() == expected, "{pattern}");
    }
}

#[test]
fn values_for_boards_equal_a_plain_search_in_every_orientation() {
    let table = table_of(pattern("3x4", 0b1_0011, 11));
    for (board, home, fits) in [("3x4", 11, 3), ("4x3", 4, 4)] {
        let goal = goal_with_home(size(board), home);
        let mut scrambler = Scrambler::new(&goal, 1);
        let mut truths = HashMap::new();
        for board in (0..50).map(|_| scrambler.uniform()) {
            let values = table.values(&board, &goal).unwrap();
            assert_eq!(values.len(), fits);
            for value in values {
                let homes = (0..goal.tiles().len())
                    .filter(|&cell| value.tiles.contains(&goal.tiles()[cell]));
                let cells = homes.map(|cell| 1 << cell).sum();
                let truth = truths
                    .entry(cells)
                    .or_insert_with(|| plain_distances(goal.size(), cells, home));
                let (_, moves) = truth[&abstraction(&Position::new(&board, &goal), cells)];
                assert_eq!(value.moves, usize::from(moves), "{board}");
            }
        }
    }
    let other = goal_with_home(size("3x3"), 0);
    assert_eq!(
        table.value(&other, &other).unwrap_err().kind(),
        ErrorKind::Input
    );
    let unsolvable = "2 1 3 4/5 6 7 8/9 10 11 0".parse().unwrap();
    let refusal = table
        .value(&unsolvable, &goal_with_home(size("3x4"), 11))
        .unwrap_err();
    assert!(refusal.to_string().contains("cannot be reached"));
}

#[test]
fn kernels_threads_and_files_write_the_same_bytes() {
    let control = Control::new();
    for pattern in [
        pattern("4x4", 0b111_0110, 0),
        pattern("3x4", 0b1111_1110, 0),
        pattern("2x5", 0b11_1111_1100, 0),
    ] {
        let expected = file_bytes(&table_of(pattern));
        for kernel in Kernel::available() {
            for (threads, window) in [(1, None), (3, None), (2, Some(400_000))] {
                let directory = Simulated::default();
                let build = Build {
                    kernel,
                    checkpoint_ratio: CheckpointTimer::NEVER,
                    ..build_of(pattern, Some(&directory), &control)
                };
                let pool = Pool::new(threads).unwrap();
                let table = pool.run(|| build.run_in(medium(&directory, window))?.into_table());
                assert!(
                    file_bytes(&table.unwrap()) == expected,
                    "{kernel:?} {threads} {window:?}"
                );
            }
        }
    }
}

#[test]
fn a_build_resumes_after_a_stop_at_every_write() {
    let pattern = small_pattern();
    let expected = file_bytes(&table_of(pattern));
    // A checkpoint that was committed must be sound.
    let control = Control::new().on_warning(|warning| panic!("{warning}"));
    for loss in LOSSES {
        for (first, then) in [(None, Some(20_000)), (Some(20_000), None)] {
            let mut resumed = 0;
            for writes in 0.. {
                let directory = Simulated::failing_after(writes);
                let build = build_of(pattern, Some(&directory), &control);
                if build.run_in(medium(&directory, first)).is_ok() {
                    break;
                }
                directory.restart(loss);
                resumed += usize::from(directory.open(MANIFEST).is_ok());
                let reached = build.run_in(medium(&directory, then)).unwrap();
                let table = reached.into_table().unwrap();
                assert!(file_bytes(&table) == expected, "{loss:?} after {writes}");
            }
            assert!(resumed > 50);
        }
    }
}

#[test]
fn a_damaged_checkpoint_is_built_again() {
    let control = Control::new();
    let directory = Simulated::failing_after(100);
    let build = build_of(small_pattern(), Some(&directory), &control);
    assert!(build.run().is_err());
    directory.restart(Loss::Everything);
    for name in directory.list().unwrap() {
        if name.starts_with("layer") {
            directory.damage(&name);
        }
    }
    let table = build.run().unwrap().into_table().unwrap();
    assert!(table.payload() == table_of(small_pattern()).payload());
}

#[test]
fn verify_finds_a_wrong_bit_under_sound_checksums() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.pdb");
    let control = Control::new();
    let resources = Resources::default();
    let table = table_of(small_pattern());
    let reached = build_of(table.pattern(), None, &control).run().unwrap();
    reached
        .write(Draft::new(&path, Existing::Refuse).unwrap(), &path)
        .unwrap();
    assert_eq!(&verify(&path, resources, &control).unwrap(), table.header());

    let mut payload = table.payload().to_vec();
    payload[100] ^= 8;
    let header = Header {
        checksums: vec![checksum(&payload)],
        ..table.header().clone()
    };
    std::fs::write(&path, [header.to_bytes(), payload].concat()).unwrap();
    assert!(Table::open(&path, resources).is_ok());
    let refusal = verify(&path, resources, &control).unwrap_err();
    assert!(
        refusal
            .to_string()
            .contains("byte 100 of its entries differs")
    );
}

#[test]
fn a_packed_table_cannot_unpack_past_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let packed = folder.path().join("table.pdb.zst");
    let unpacked = folder.path().join("table.pdb");
    let bytes = [file_bytes(&table_of(small_pattern())), vec![0; 1 << 20]].concat();
    std::fs::write(&packed, zstd::encode_all(&bytes[..], 1).unwrap()).unwrap();
    let refusal = unpack(&packed, &unpacked, Existing::Refuse, &Control::new()).unwrap_err();
    assert!(refusal.to_string().contains("past the size"));
    assert!(!unpacked.exists());
    assert!(Table::open(&packed, Resources::default()).is_err());
}

#[test]
fn every_size_and_home_has_a_default_that_covers_each_tile_once() {
    for size in (0..=MAX_CELLS).flat_map(Size::all_with) {
        let shipped: &[&str] = match (size.rows(), size.columns()) {
            (4, 4) => &["9-6", "6-6-3", "5-5-5"],
            (5, 5) => &["5x5-small", "5x5-large", "5x5-all"],
            _ => &[],
        };
        for home in 0..size.cells() {
            let named = shipped.iter().map(|name| Partition::named(name));
            for partition in named.chain([Partition::default_for(size, home)]) {
                let partition = partition.unwrap();
                let views = partition.fit(size, home, Mirror::Used).unwrap();
                for view in [views, partition.pool(size, home)].concat() {
                    let cells: u32 = view.iter().map(|placed| placed.cells).sum();
                    let tiles: usize = view.iter().map(|placed| placed.pattern.tiles()).sum();
                    assert_eq!(cells + (1 << home), (1 << size.cells()) - 1);
                    assert_eq!(tiles, size.cells() - 1);
                }
            }
        }
    }
}

#[test]
fn the_pool_has_hundreds_of_views_for_every_home_and_the_grids_among_them() {
    let partition = Partition::named("5x5-all").unwrap();
    let size = partition.size();
    let homes = |view: &Vec<Placed>| view.iter().map(|placed| placed.cells).collect::<Vec<_>>();
    for home in 0..size.cells() {
        let pool: Vec<_> = partition.pool(size, home).iter().map(homes).collect();
        assert!(pool.len() > 200, "{home}: {}", pool.len());
        for view in partition.fit(size, home, Mirror::Used).unwrap() {
            assert!(pool.contains(&homes(&view)));
        }
    }
}

#[test]
fn faulty_partitions_say_why() {
    let cases = [
        ("0 a\na", "row 2 has 1 cells"),
        ("a a\na a", "needs one 0"),
        ("0aaaaa\naaaaaa", "pattern a has 11 tiles"),
        ("0a\na?", "'?' is neither"),
        ("0a\naa\n\n0a\na0", "line 4"),
        ("# nothing", "no grid"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Partition>().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.kind(), ErrorKind::Input);
    }
    let corner: Partition = "0 a a\r\na a B\r\nb b b\r\n".parse().unwrap();
    assert_eq!(corner.fit(size("3x3"), 8, Mirror::Used).unwrap().len(), 2);
    let misfit = corner.fit(size("3x3"), 4, Mirror::Used).err().unwrap();
    assert!(misfit.to_string().contains("row 2, column 2"));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_text_is_a_partition_or_an_error(text in "[0abA #/\n\r,é]{0,40}") {
        if let Ok(partition) = text.parse::<Partition>() {
            let size = partition.size();
            let fits = |home| partition.fit(size, home, Mirror::Used).is_ok();
            prop_assert!((0..size.cells()).any(fits));
        }
    }

    #[test]
    fn no_changed_or_cut_file_opens(at in 0usize..4400, bit in 0..8, cut: bool, packed: bool) {
        let mut bytes = file_bytes(&table_of(small_pattern()));
        if cut {
            bytes.truncate(at);
        } else {
            bytes[at] ^= 1u8 << bit;
        }
        if packed {
            bytes = zstd::encode_all(&bytes[..], 1).unwrap();
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        prop_assert_eq!(Table::load(file.path()).unwrap_err().kind(), ErrorKind::Damaged);
    }
}
