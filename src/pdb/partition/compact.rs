//! Every way to cut the 5x5 into four compact patterns.

use crate::{
    puzzle::{Size, Symmetry},
    rank::{CellMasks, members},
};
use std::{collections::BTreeSet, ops::RangeInclusive};

const PARTS: u32 = 4;
/// The tiles of a compact pattern.
const TILES: RangeInclusive<u32> = 5..=6;
/// A table of seven tiles is twenty times as large as one of six. So the pool has only the few such
/// patterns that fit into most partitions. These are their rows, from a corner.
const LARGE_PATTERNS: [&str; 8] = [
    "xxxx/xxx",
    "xxx/xxxx",
    "xxxx/.xxx",
    "xxxx/x.xx",
    "xxxx/xx.x",
    "xxx/xxx/x",
    "xxx/xxx/.x",
    "xxx/xxx/..x",
];
const MAX_TILES: u32 = 7;
/// The rows and columns of the boxes that a compact pattern fits in.
const BOXES: [(usize, usize); 3] = [(3, 3), (2, 4), (4, 2)];

/// Each partition of the cells but `home` into patterns that are compact, large or `extra`. Its
/// patterns are ascending.
pub(super) fn covers(size: Size, home: usize, extra: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
    let mut patterns = compact_patterns(size, home);
    patterns.extend(large_patterns(size));
    patterns.extend(extra);
    let patterns: Vec<u32> = patterns.into_iter().collect();
    let tiles = ((1 << size.cells()) - 1) ^ (1 << home);
    let mut covers = covers_of(tiles, PARTS, &patterns);
    covers.iter_mut().for_each(|cover| cover.sort_unstable());
    covers
}

/// The patterns that fit a box and are connected, if need be through the blank's home.
fn compact_patterns(size: Size, home: usize) -> BTreeSet<u32> {
    let masks = CellMasks::new(size);
    let is_connected = |cells: u32| {
        let others = !(cells | (1 << home));
        masks.region(others, cells.trailing_zeros()) & cells == cells
    };
    let sets = boxes(size).flat_map(|cells| subsets(cells & !(1 << home)));
    sets.filter(|&cells| TILES.contains(&cells.count_ones()) && is_connected(cells))
        .collect()
}

/// Each large pattern in each corner, either way round.
fn large_patterns(size: Size) -> impl Iterator<Item = u32> {
    let cells_of = move |drawing: &str| {
        let mut cells = 0;
        for (row, marks) in drawing.split('/').enumerate() {
            for (column, _) in marks.match_indices('x') {
                cells |= 1 << (row * size.columns() + column);
            }
        }
        cells
    };
    let turned = move |cells| Symmetry::all().map(move |turn| turn.cells(size, cells));
    LARGE_PATTERNS.into_iter().map(cells_of).flat_map(turned)
}

/// The cells of each box, in each place on the board.
fn boxes(size: Size) -> impl Iterator<Item = u32> {
    let shapes = BOXES.into_iter();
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

/// Each way to make `cells` of at most so many `parts`.
fn covers_of(cells: u32, parts: u32, patterns: &[u32]) -> Vec<Vec<u32>> {
    if cells.count_ones() > parts * MAX_TILES {
        return Vec::new();
    }
    if cells == 0 {
        return vec![Vec::new()];
    }
    let lowest = 1 << cells.trailing_zeros();
    let fits = |&pattern: &u32| pattern & !cells == 0;
    let fitting: Vec<u32> = patterns.iter().copied().filter(fits).collect();
    let mut covers = Vec::new();
    for &first in fitting.iter().filter(|&pattern| pattern & lowest != 0) {
        for mut cover in covers_of(cells ^ first, parts - 1, &fitting) {
            cover.push(first);
            covers.push(cover);
        }
    }
    covers
}
