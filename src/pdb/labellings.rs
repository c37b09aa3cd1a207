//! Which tiles the tables of the multi-tile metric do not tell apart.
//!
//! A table with four labels is small and quick to build, but mistakes many boards for the goal. So
//! there are several, whose labels cut across each other and across their own mirror images.

use crate::{
    puzzle::{Size, Symmetry},
    rank::{LABELS, Labelling, labelling_of},
};

/// The tables for one goal and one axis of the last move.
pub(crate) const LABELLINGS: usize = 3;

/// The label of each of sixteen cells. Of a dozen grids for each board, these three gave the fewest
/// nodes on random boards, with the blank's home in a corner.
#[rustfmt::skip]
const GRIDS: [[&str; LABELLINGS]; 2] = [
    ["1122/1332/4432/4412", "1122/3322/3344/3441", "1222/1332/1334/1444"],
    ["11133344/12222344", "11112223/33344442", "11222334/11233444"],
];

/// Other boards are cut into bands, which lie across these directions: so many parts down the
/// board, and so many along it.
const SLOPES: [(usize, usize); LABELLINGS] = [(1, 1), (3, 1), (1, 3)];

/// The goal's labellings, for a board whose blank has its home on `blank`.
pub(super) fn goal_labellings(size: Size, blank: usize) -> [Labelling; LABELLINGS] {
    let wide = Symmetry {
        transpose: size.rows() > size.columns(),
        ..Symmetry::IDENTITY
    };
    let fits = |[grid, ..]: &[&str; LABELLINGS]| size_of_grid(grid) == Some(wide.size(size));
    let read = |grid: &str| {
        let digits = grid.replace('/', "").into_bytes();
        let label = |cell| usize::from(digits[wide.cell(size, cell)] - b'1');
        (0..size.cells()).map(label).collect()
    };
    let labels = match GRIDS.into_iter().find(fits) {
        Some(grids) => grids.map(read),
        None => SLOPES.map(|slope| bands(size, slope)),
    };
    labels.map(|mut by_cell| {
        by_cell.remove(blank);
        labelling_of(by_cell.into_iter())
    })
}

fn size_of_grid(grid: &str) -> Option<Size> {
    Size::new(grid.split('/').count(), grid.find('/')?).ok()
}

fn bands(size: Size, (down, along): (usize, usize)) -> Vec<usize> {
    let mut swept: Vec<usize> = (0..size.cells()).collect();
    swept.sort_by_key(|&cell| {
        let (row, column) = size.locate(cell);
        down * row * size.columns() + along * column * size.rows()
    });
    let mut labels = vec![0; size.cells()];
    for (earlier, cell) in swept.into_iter().enumerate() {
        labels[cell] = earlier * LABELS / size.cells();
    }
    labels
}
