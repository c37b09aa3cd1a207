//! The ways to cut a board of 17 to 25 cells into compact patterns.
//!
//! A table knows how its own tiles hinder each other, and nothing of the others. Neighbours hinder
//! each other most. So a good partition has a small *cut*: few pairs of neighbouring homes that are
//! in different patterns.

use super::super::{header::file_bytes, pattern::Pattern, projection::Placed};
use crate::{
    puzzle::Size,
    rank::{CellMasks, members},
};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

/// The most tiles of a small pattern. A partition has no more patterns than small ones would make.
const SMALL_TILES: u32 = 6;
/// A table of this many tiles is fifteen to twenty times as large as a small one.
const LARGE_TILES: u32 = SMALL_TILES + 1;
/// Only one pattern of a partition, which has the tiles that are left over, may have fewer.
const MIN_TILES: u32 = 5;
/// A compact pattern fits in a box whose rows and columns are no more than this together.
const BOX_SIDES: usize = 6;
/// The large patterns with the smallest cuts are taken, up to about so many tables and bytes.
const MAX_LARGE_TABLES: usize = 24;
const MAX_LARGE_BYTES: u64 = 5_100_000_000;
/// The most partitions of a pool that have large patterns, and the most that have none.
const MAX_PARTITIONS: usize = 2000;

/// A compact pattern's home cells, and its cut.
#[derive(Clone, Copy)]
struct Compact {
    cells: u32,
    cut: u32,
}

impl Compact {
    fn tiles(self) -> u32 {
        self.cells.count_ones()
    }

    fn is_large(self) -> bool {
        self.tiles() == LARGE_TILES
    }

    fn table(self, size: Size, home: usize) -> Pattern {
        Placed::canonical(size, self.cells, home).pattern
    }
}

/// The partitions of a pool, each with its patterns ascending.
pub(super) fn partitions(size: Size, home: usize) -> Vec<Vec<u32>> {
    let large_tables = large_tables(size);
    let mut patterns = compact_patterns(size, home);
    patterns
        .retain(|pattern| !pattern.is_large() || large_tables.contains(&pattern.table(size, home)));
    let has_large = |cover: &&Vec<Compact>| cover.iter().any(|pattern| pattern.is_large());
    let covers = covers_by_cut(size, home, &patterns);
    let large = covers.iter().filter(has_large).take(MAX_PARTITIONS);
    let small = covers.iter().filter(|cover| !has_large(cover));
    let chosen = large.chain(small.take(MAX_PARTITIONS));
    chosen.map(|cover| homes_of(cover)).collect()
}

/// The patterns of the partition with the smallest cut that has no large table, ascending.
pub(super) fn best_small_partition(size: Size, home: usize) -> Vec<u32> {
    let mut patterns = compact_patterns(size, home);
    patterns.retain(|pattern| !pattern.is_large());
    let covers = covers_by_cut(size, home, &patterns);
    homes_of(covers.first().expect("every size and home has one"))
}

fn homes_of(cover: &[Compact]) -> Vec<u32> {
    let mut homes: Vec<u32> = cover.iter().map(|pattern| pattern.cells).collect();
    homes.sort_unstable();
    homes
}

/// The large tables that are worth their size: those with the smallest cut, and among equals those
/// that most partitions use. They are chosen for a home in a corner, and all homes share them.
fn large_tables(size: Size) -> BTreeSet<Pattern> {
    const CORNER: usize = 0;
    let covers = covers_by_cut(size, CORNER, &compact_patterns(size, CORNER));
    let mut uses = BTreeMap::<u32, (Compact, usize)>::new();
    for &pattern in covers.iter().flatten().filter(|pattern| pattern.is_large()) {
        uses.entry(pattern.cells).or_insert((pattern, 0)).1 += 1;
    }
    let mut ranked: Vec<(Compact, usize)> = uses.into_values().collect();
    ranked.sort_by_key(|&(pattern, uses)| (pattern.cut, Reverse(uses)));
    let mut tables = BTreeSet::new();
    for (pattern, _) in ranked {
        let table = pattern.table(size, CORNER);
        let bytes = file_bytes(table) * (tables.len() as u64 + 1);
        if tables.len() == MAX_LARGE_TABLES || bytes > MAX_LARGE_BYTES {
            break;
        }
        tables.insert(table);
    }
    tables
}

/// The patterns that fit a box and are connected, if need be through the blank's home.
fn compact_patterns(size: Size, home: usize) -> Vec<Compact> {
    let masks = CellMasks::new(size);
    let is_connected = |cells: u32| {
        let others = !(cells | (1 << home));
        masks.region(others, cells.trailing_zeros()) & cells == cells
    };
    // A pattern that goes round any other home would need a table for that home alone.
    let is_in_corner = size.neighbours(home).count() == 2;
    let uncut = u32::from(is_in_corner) << home;
    let with_cut = |cells: u32| {
        let neighbours = members(cells).flat_map(|cell| size.neighbours(cell as usize));
        let outside = neighbours.filter(|&(_, cell)| ((cells | uncut) >> cell) & 1 == 0);
        let cut = outside.count() as u32;
        Compact { cells, cut }
    };
    let sets = boxes(size).flat_map(|cells| subsets(cells & !(1 << home)));
    let fitting = sets.filter(|cells| (1..=LARGE_TILES).contains(&cells.count_ones()));
    let connected: BTreeSet<u32> = fitting.filter(|&cells| is_connected(cells)).collect();
    connected.into_iter().map(with_cut).collect()
}

/// The cells of each box of at least two rows and columns, in each place on the board.
fn boxes(size: Size) -> impl Iterator<Item = u32> {
    let shapes = (2..=BOX_SIDES - 2).map(|rows| (rows, BOX_SIDES - rows));
    let placed = shapes.flat_map(move |shape| (0..size.cells()).map(move |first| (shape, first)));
    placed.map(move |((rows, columns), first)| {
        let (top, left) = size.locate(first);
        let is_inside = |&cell: &usize| {
            let (row, column) = size.locate(cell);
            (top..top + rows).contains(&row) && (left..left + columns).contains(&column)
        };
        let cells = (0..size.cells()).filter(is_inside);
        cells.map(|cell| 1 << cell).sum()
    })
}

fn subsets(cells: u32) -> Vec<u32> {
    let mut subsets = vec![0];
    for cell in members(cells) {
        let with_cell: Vec<u32> = subsets.iter().map(|set| set | (1 << cell)).collect();
        subsets.extend(with_cell);
    }
    subsets
}

/// Each way to make all the tiles of `patterns`, with the smallest cut first.
fn covers_by_cut(size: Size, home: usize, patterns: &[Compact]) -> Vec<Vec<Compact>> {
    let tiles: u32 = ((1 << size.cells()) - 1) ^ (1 << home);
    let mut covers = covers_of(tiles, tiles.count_ones().div_ceil(SMALL_TILES), patterns);
    covers.sort_by_cached_key(|cover| cover.iter().map(|pattern| pattern.cut).sum::<u32>());
    covers
}

/// Each way to make `cells` of at most so many `parts`.
fn covers_of(cells: u32, parts: u32, patterns: &[Compact]) -> Vec<Vec<Compact>> {
    if cells == 0 {
        return vec![Vec::new()];
    }
    let lowest = 1 << cells.trailing_zeros();
    let mut covers = Vec::new();
    for &first in patterns
        .iter()
        .filter(|pattern| pattern.cells & lowest != 0)
    {
        let rest = cells ^ first.cells;
        if rest.count_ones() > (parts - 1) * LARGE_TILES {
            continue;
        }
        let may_follow = |pattern: &Compact| {
            pattern.cells & !rest == 0 && pattern.tiles().max(first.tiles()) >= MIN_TILES
        };
        let fitting: Vec<Compact> = patterns.iter().copied().filter(may_follow).collect();
        for mut cover in covers_of(rest, parts - 1, &fitting) {
            cover.push(first);
            covers.push(cover);
        }
    }
    covers
}
