//! Numbers the tracks of a board whose tiles are known only by labels, and finds those that cross
//! one.
//!
//! A **track** is the states that differ only in how far the blank is pushed along its row, or
//! along its column. Every state is where two tracks cross, and a multi-tile move goes along one of
//! them. So a solution is a walk from track to crossing track, by turns in a row and in a column.
//!
//! ```text
//! a a b    a a b    a a b      a row's track: line 1, with the labelling a a b c d
//! . c d    c . d    c d .
//!
//! a a b    a . b               the column's that crosses it in the middle:
//! c . d    c a d               line 1, with the labelling a c a b d
//! ```

use super::multiset::{
    LABEL_BITS, Labelling, MAX_LABELLED_PLACES, MultisetPermutations, MultisetRanker,
};
use crate::puzzle::Size;
use std::ops::Range;

pub(crate) const MAX_TRACK_CELLS: usize = MAX_LABELLED_PLACES + 1;
/// The most lines along one axis, and the most cells of a line.
const MAX_SIDE: usize = MAX_TRACK_CELLS / 2;
/// A board is transposed by looking up so many cells at a time.
const PIECE_CELLS: usize = 4;
const PIECE_BITS: usize = PIECE_CELLS * LABEL_BITS;
const PIECE_NUMBERS: usize = 1 << PIECE_BITS;
const PIECES: usize = MAX_TRACK_CELLS.div_ceil(PIECE_CELLS);

/// A kind of line. Its number is that of the coordinate which the line's cells share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Row = 0,
    Column = 1,
}

impl Axis {
    pub const BOTH: [Axis; 2] = [Axis::Row, Axis::Column];

    /// The axis of the tracks that are so many crossings from a row's.
    #[inline(always)]
    pub fn at(distance: usize) -> Axis {
        Axis::BOTH[distance % 2]
    }

    #[inline(always)]
    pub fn other(self) -> Axis {
        Axis::at(self as usize + 1)
    }

    /// The row or the column that a `cell` is in.
    pub fn line_of(self, size: Size, cell: usize) -> usize {
        let (row, column) = size.locate(cell);
        [row, column][self as usize]
    }

    /// The board, turned so that the lines of this axis are its rows.
    pub fn upright(self, size: Size) -> Size {
        match self {
            Axis::Row => size,
            Axis::Column => size.transposed(),
        }
    }
}

/// A track of some axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Track {
    /// The blank's row, or its column.
    pub line: usize,
    /// The tiles' labels, read line by line.
    pub labelling: Labelling,
}

/// The bits of the places before one.
#[inline(always)]
fn below(place: usize) -> Labelling {
    (1 << (place * LABEL_BITS)) - 1
}

/// The bits that change when a track is left at one cell, on the board as it is read crosswise.
#[derive(Clone, Copy, Default)]
struct CrossingMasks {
    /// The tiles that the blank passes, from the start of its line.
    pushed: Labelling,
    /// The cells before the blank's.
    before: Labelling,
}

/// The tracks of one axis.
pub(crate) struct AxisIndex {
    pub lines: usize,
    /// The cells of a line.
    pub length: usize,
    /// For each piece of a board and its labels: where those go when it is read crosswise.
    transposed: Box<[[Labelling; PIECE_NUMBERS]; PIECES]>,
    /// The masks for each cell of each line.
    crossing_masks: [[CrossingMasks; MAX_SIDE]; MAX_SIDE],
}

/// A track, made ready for finding those that cross it.
#[derive(Clone, Copy)]
pub(crate) struct Crossings<'a> {
    /// The track's state with the blank at the start of its line, read crosswise.
    board: Labelling,
    crossing_masks: &'a [CrossingMasks; MAX_SIDE],
    /// How far that reading puts neighbours of the line apart.
    stride_bits: usize,
}

impl Crossings<'_> {
    /// The track that crosses at a cell of the line.
    #[inline(always)]
    pub fn at(self, line: usize) -> Track {
        let CrossingMasks { pushed, before } = self.crossing_masks[line % MAX_SIDE];
        let board = (self.board & !pushed) | (self.board & pushed) >> self.stride_bits;
        let labelling = (board & before) | (board & !before) >> LABEL_BITS;
        Track { line, labelling }
    }
}

impl AxisIndex {
    /// The index of a board's rows.
    fn new(size: Size) -> AxisIndex {
        let lines = size.rows();
        let length = size.columns();
        let crosswise = |cell: usize| cell % length * lines + cell / length;
        let mut transposed = Box::new([[0; PIECE_NUMBERS]; PIECES]);
        let mut crossing_masks = [[CrossingMasks::default(); MAX_SIDE]; MAX_SIDE];
        for cell in 0..size.cells() {
            let shift = cell % PIECE_CELLS * LABEL_BITS;
            for (piece, image) in (0..).zip(&mut transposed[cell / PIECE_CELLS]) {
                *image |= (piece >> shift & below(1)) << (crosswise(cell) * LABEL_BITS);
            }
            let (line, along) = size.locate(cell);
            let bits_of = |cell| below(1) << (crosswise(cell) * LABEL_BITS);
            crossing_masks[line][along] = CrossingMasks {
                pushed: (cell - along + 1..=cell).map(bits_of).sum(),
                before: below(crosswise(cell)),
            };
        }
        AxisIndex {
            lines,
            length,
            transposed,
            crossing_masks,
        }
    }

    #[inline(always)]
    pub fn crossings(&self, track: Track) -> Crossings<'_> {
        let before = below(track.line * self.length);
        let upright = (track.labelling & before) | (track.labelling & !before) << LABEL_BITS;
        let mut board = 0;
        for (piece, images) in self.transposed.iter().enumerate() {
            board |= images[(upright >> (piece * PIECE_BITS)) as usize % PIECE_NUMBERS];
        }
        Crossings {
            board,
            crossing_masks: &self.crossing_masks[track.line % MAX_SIDE],
            stride_bits: self.lines * LABEL_BITS,
        }
    }
}

/// All the tracks of a board. They are numbered by line, the rows first, and then by labelling.
pub(crate) struct TrackIndex {
    pub permutations: MultisetPermutations,
    ranks: MultisetRanker,
    /// The numbers that each line takes.
    pub stride: usize,
    axes: [AxisIndex; 2],
}

impl TrackIndex {
    /// The index for the labels of `labelling`.
    pub fn new(size: Size, labelling: Labelling) -> TrackIndex {
        let permutations = MultisetPermutations::of(labelling, size.cells() - 1);
        TrackIndex {
            permutations,
            ranks: MultisetRanker::new(permutations),
            stride: TrackIndex::stride_for(size, labelling),
            axes: Axis::BOTH.map(|axis| AxisIndex::new(axis.upright(size))),
        }
    }

    /// In an array of bits, each line starts a word.
    pub fn stride_for(size: Size, labelling: Labelling) -> usize {
        let labellings = MultisetPermutations::of(labelling, size.cells() - 1).count();
        labellings.next_multiple_of(u64::BITS as usize)
    }

    /// One more than the largest number of a track, with the gaps after each line.
    pub fn entries(size: Size, labelling: Labelling) -> u64 {
        ((size.rows() + size.columns()) * TrackIndex::stride_for(size, labelling)) as u64
    }

    #[inline(always)]
    pub fn axis_index(&self, axis: Axis) -> &AxisIndex {
        &self.axes[axis as usize]
    }

    /// The tracks of an axis.
    pub fn count(&self, axis: Axis) -> u64 {
        (self.axis_index(axis).lines * self.permutations.count()) as u64
    }

    /// The numbers of an axis's tracks, with the gaps.
    #[inline(always)]
    pub fn numbers(&self, axis: Axis) -> Range<usize> {
        let first = axis as usize * self.axis_index(Axis::Row).lines * self.stride;
        first..first + self.axis_index(axis).lines * self.stride
    }

    #[inline(always)]
    pub fn number(&self, axis: Axis, track: Track) -> usize {
        self.numbers(axis).start + track.line * self.stride + self.ranks.rank(track.labelling)
    }
}
