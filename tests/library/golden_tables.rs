//! The large tables are, byte for byte, those that format version 1 was released with.
//!
//! They are too large to keep as fixtures, so their checksums stand in for them. A table that
//! differs is a new format, and needs a new version.

use slidetile::{Control, Goal, Options, Partition, Solver};
use xxhash_rust::xxh3::xxh3_64;

/// Builds a partition's tables, and gives each file's name with the checksum of all its bytes.
fn checksums(partition: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let partition = partition.parse::<Partition>().unwrap();
    let goal = Goal::Last.board(partition.size()).unwrap();
    let mut options = Options::default();
    options.partition = Some(partition);
    options.tables = Some(folder.path().into());
    let solver = Solver::new(options).unwrap();
    solver.build_tables(&goal, &Control::new()).unwrap();

    let mut lines = Vec::new();
    for entry in folder.path().read_dir().unwrap() {
        let entry = entry.unwrap();
        let checksum = xxh3_64(&std::fs::read(entry.path()).unwrap());
        lines.push(format!("{} {checksum:016x}", entry.file_name().display()));
    }
    lines.sort();
    lines
}

#[test]
fn six_tiles_on_the_4x4() {
    let released = [
        "4x4-3tiles-7-3.v1.pdb ed60b687f35bae43",
        "4x4-6tiles-77-3.v1.pdb e9da6e14c0b5e8ce",
    ];
    assert_eq!(checksums("0ccc\naabb\naabb\naabb"), released);
}

#[test]
fn six_tiles_on_the_5x5() {
    let released = [
        "5x5-6tiles-10e6-0.v1.pdb b69313c22016fa9c",
        "5x5-6tiles-e7-3.v1.pdb 050a411786e35265",
    ];
    assert_eq!(checksums("6-6-6-6"), released);
}

#[test]
fn seven_and_eight_tiles_on_the_4x4() {
    let released = [
        "4x4-7tiles-f7-3.v1.pdb 0c0b8e6d8f9caa4b",
        "4x4-8tiles-ff-8.v1.pdb d516ac2273cef32b",
    ];
    assert_eq!(checksums("0aaa\naaaa\nbbbb\nbbbb"), released);
}
