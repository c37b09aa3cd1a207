use super::{builder::Job, verify::entry_of, *};
use crate::{
    control::{Control, machine},
    error::ErrorKind,
    machine::Kernel,
    puzzle::Position,
    store::{
        Draft, Volume,
        simulated::{LOSSES, Loss, Simulated},
    },
    truth::size,
};
use proptest::prelude::*;
use std::collections::{HashMap, VecDeque};

fn pattern(board: &str, cells: u32, home: usize) -> Pattern {
    Pattern::canonical(size(board), cells, home).0
}

fn job<'a>(pattern: Pattern, scratch: Option<&'a dyn Volume>, control: &'a Control) -> Job<'a> {
    Job {
        pattern,
        kernel: Kernel::best(),
        memory: u64::MAX,
        scratch,
        checkpoint_ratio: 0.0,
        control,
    }
}

fn build(pattern: Pattern) -> Table {
    Table::keep(&job(pattern, None, &Control::new()).run().unwrap()).unwrap()
}

/// A search of the pattern's tiles and the blank, one state at a time, in which only the pattern's moves cost.
fn plain_distances(pattern: Pattern) -> Vec<(Position, u8)> {
    let counts = |tile: u16| pattern.cells >> tile & 1 == 1;
    let key = |position: &Position| {
        (
            position
                .tiles
                .iter()
                .map(|&tile| counts(tile).then_some(tile))
                .collect::<Vec<_>>(),
            position.blank,
        )
    };
    let (mut known, mut queue) = (
        HashMap::new(),
        VecDeque::from([(Position::solved(pattern.size, pattern.blank as usize), 0)]),
    );
    while let Some((position, distance)) = queue.pop_front() {
        if known.contains_key(&key(&position)) {
            continue;
        }
        for (way, from) in pattern.size.neighbours(position.blank) {
            let mut next = position.clone();
            next.slide(way);
            if counts(position.tiles[from]) {
                queue.push_back((next, distance + 1))
            } else {
                queue.push_front((next, distance))
            }
        }
        known.insert(key(&position), (position, distance));
    }
    known.into_values().collect()
}

#[test]
fn tables_equal_a_plain_search() {
    let cases = [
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
    for (board, cells, home) in cases {
        let table = build(pattern(board, cells, home));
        let mut histogram = vec![std::collections::HashSet::new(); table.header.histogram.len()];
        for (position, distance) in plain_distances(table.pattern()) {
            let entry = entry_of(&table, &position);
            assert_eq!(
                table.distance(entry).unwrap(),
                distance,
                "{board} {cells:b}"
            );
            histogram[usize::from(distance)].insert(table.index(entry));
        }
        assert_eq!(
            histogram
                .iter()
                .map(|entries| entries.len() as u64)
                .collect::<Vec<_>>(),
            table.header.histogram
        );
    }
}

#[test]
fn kernels_threads_and_files_write_the_same_bytes() {
    for pattern in [
        pattern("4x4", 0b111_0110, 0),
        pattern("3x4", 0b1111_1110, 0),
        pattern("2x5", 0b11_1111_1100, 0),
    ] {
        let expected = build(pattern);
        for (kernel, threads, window) in Kernel::available().into_iter().flat_map(|kernel| {
            [
                (kernel, 1, None),
                (kernel, 3, None),
                (kernel, 2, Some(400_000)),
            ]
        }) {
            let (volume, control) = (Simulated::default(), Control::new());
            let job = Job {
                kernel,
                checkpoint_ratio: f64::INFINITY,
                ..job(pattern, Some(&volume), &control)
            };
            let table = Table::keep(
                &machine::pool(threads)
                    .unwrap()
                    .install(|| job.run_within(window))
                    .unwrap(),
            )
            .unwrap();
            assert!(
                table.payload() == expected.payload() && table.header == expected.header,
                "{kernel:?} {threads} {window:?}"
            );
        }
    }
}

#[test]
fn a_build_resumes_after_a_stop_at_every_write() {
    let (pattern, control) = (pattern("3x3", 0b11_0110, 0), Control::new());
    let expected = build(pattern);
    for (loss, (first, then)) in LOSSES
        .into_iter()
        .flat_map(|loss| [(loss, (None, Some(20_000))), (loss, (Some(20_000), None))])
    {
        let mut resumed = 0;
        for writes in 0.. {
            let volume = Simulated::failing_after(writes);
            if job(pattern, Some(&volume), &control)
                .run_within(first)
                .is_ok()
            {
                break;
            }
            volume.restart(loss);
            resumed += usize::from(volume.open(crate::store::MANIFEST).is_ok());
            // A checkpoint that was committed must be sound, so there is no notice of damage.
            let strict = Control::new().on_event(|event| {
                assert!(
                    !format!("{event:?}").contains("from the start"),
                    "{event:?}"
                )
            });
            let table = Table::keep(
                &job(pattern, Some(&volume), &strict)
                    .run_within(then)
                    .unwrap(),
            )
            .unwrap();
            assert!(
                table.payload() == expected.payload() && table.header == expected.header,
                "{loss:?} after {writes}"
            );
        }
        assert!(resumed > 50);
    }
}

#[test]
fn a_damaged_checkpoint_is_built_again() {
    let (pattern, control, volume) = (
        pattern("3x3", 0b11_0110, 0),
        Control::new(),
        Simulated::failing_after(100),
    );
    assert!(job(pattern, Some(&volume), &control).run().is_err());
    volume.restart(Loss::Everything);
    volume
        .list()
        .unwrap()
        .iter()
        .filter(|name| name.starts_with("layer"))
        .for_each(|name| volume.damage(name));
    assert!(
        Table::keep(&job(pattern, Some(&volume), &control).run().unwrap())
            .unwrap()
            .payload()
            == build(pattern).payload()
    );
}

#[test]
fn verify_finds_a_wrong_bit_under_sound_checksums() {
    let (folder, table, control) = (
        tempfile::tempdir().unwrap(),
        build(pattern("3x3", 0b11_0110, 0)),
        Control::new(),
    );
    let (path, mut payload) = (folder.path().join("table.pdb"), table.payload().to_vec());
    Table::write(
        &job(table.pattern(), None, &control).run().unwrap(),
        Draft::new(&path, crate::Existing::Refuse).unwrap(),
        &path,
    )
    .unwrap();
    assert_eq!(verify(&path, 2, u64::MAX, &control).unwrap(), table.header);
    payload[100] ^= 8;
    let header = Header {
        checksums: vec![crate::store::checksum(&payload)],
        ..table.header
    };
    std::fs::write(&path, [header.to_bytes(), payload].concat()).unwrap();
    assert!(inspect(&path, 1).is_ok());
    assert!(
        verify(&path, 2, u64::MAX, &control)
            .unwrap_err()
            .to_string()
            .contains("byte 100 of its entries differs")
    );
}

#[test]
fn a_packed_table_cannot_unpack_past_its_size() {
    let (folder, table) = (
        tempfile::tempdir().unwrap(),
        build(pattern("3x3", 0b11_0110, 0)),
    );
    let (path, unpacked) = (
        folder.path().join("table.pdb.zst"),
        folder.path().join("table.pdb"),
    );
    let bytes = [&table.header.to_bytes(), table.payload(), &vec![0; 1 << 20]].concat();
    std::fs::write(&path, zstd::encode_all(&bytes[..], 1).unwrap()).unwrap();
    assert!(
        unpack(&path, &unpacked, false, &Control::new())
            .unwrap_err()
            .to_string()
            .contains("past the size")
    );
    assert!(!unpacked.exists() && inspect(&path, 1).is_err());
}

#[test]
fn every_size_and_home_has_a_default_that_covers_each_tile_once() {
    for (rows, columns) in
        (2..=12).flat_map(|rows| (2..=25 / rows).map(move |columns| (rows, columns)))
    {
        let size = crate::puzzle::Size::new(rows, columns).unwrap();
        let shipped: &[&str] = match (rows, columns) {
            (4, 4) => &["6-6-3", "5-5-5"],
            (5, 5) => &["5x5-small", "5x5-large"],
            _ => &[],
        };
        for home in 0..size.cells() {
            let named = shipped.iter().map(|name| Partition::named(name).unwrap());
            for view in named
                .chain([Partition::default_for(size, home).unwrap()])
                .flat_map(|partition| partition.fit(size, home, true).unwrap())
            {
                assert_eq!(
                    view.iter().map(|placed| placed.cells).sum::<u32>() + (1 << home),
                    (1 << size.cells()) - 1
                );
                assert_eq!(
                    view.iter()
                        .map(|placed| placed.pattern.tiles())
                        .sum::<usize>(),
                    size.cells() - 1
                );
            }
        }
    }
}

#[test]
fn faulty_partitions_say_why() {
    let cases = [
        ("0 a\na", "row 2 has 1 cells"),
        ("a a\na a", "needs one 0"),
        ("0aaaa\naaaaa", "pattern a has 9 tiles"),
        ("0a\na?", "'?' is neither"),
        ("0a\naa\n\n0a\na0", "line 4"),
        ("# nothing", "no grid"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Partition>().unwrap_err();
        assert!(
            error.to_string().contains(cause) && error.kind() == ErrorKind::Input,
            "{error}"
        );
    }
    let corner: Partition = "0 a a\r\na a B\r\nb b b\r\n".parse().unwrap();
    assert_eq!(corner.fit(size("3x3"), 8, true).unwrap().len(), 2);
    assert!(
        corner
            .fit(size("3x3"), 4, true)
            .err()
            .unwrap()
            .to_string()
            .contains("row 2, column 2")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_partition_or_an_error(text in "[0abA #/\n\r,é]{0,40}") {
        if let Ok(partition) = text.parse::<Partition>() {
            let size = partition.size();
            prop_assert!((0..size.cells()).any(|home| partition.fit(size, home, true).is_ok()));
        }
    }

    #[test]
    fn no_changed_or_cut_file_opens(place in 0usize..4400, bit in 0..8, cut: bool, packed: bool) {
        let (file, table) = (tempfile::NamedTempFile::new().unwrap(), build(pattern("3x3", 0b11_0110, 0)));
        let mut bytes = [&table.header.to_bytes(), table.payload()].concat();
        if cut { bytes.truncate(place) } else { bytes[place] ^= 1u8 << bit }
        std::fs::write(file.path(), if packed { zstd::encode_all(&bytes[..], 1).unwrap() } else { bytes }).unwrap();
        prop_assert_eq!(inspect(file.path(), 1).unwrap_err().kind(), ErrorKind::Damaged);
    }
}
