//! Numbers the tracks of a board whose tiles have suits, and finds those that cross one.
//!
//! A **track** is the states that differ only in how far the blank is pushed along its row, or
//! along its column. Every state is where two tracks cross, and a multi-tile move goes along one of
//! them. So a solution is a walk from track to crossing track, by turns in a row and in a column.
//!
//! ```text
//! a a b    a a b    a a b      a row's track: line 1, with the hand a a b c d
//! . c d    c . d    c d .
//!
//! a a b    a . b               the column's that crosses it in the middle:
//! c . d    c a d               line 1, with the hand a c a b d
//! ```

use super::hands::{Deck, Hand, HandRanks, MAX_HAND_PLACES, SUIT_BITS};
use crate::puzzle::Size;
use std::ops::Range;

pub(crate) const MAX_TRACK_CELLS: usize = MAX_HAND_PLACES + 1;
/// The most lines along one axis, and the most cells of a line.
const MAX_SIDE: usize = MAX_TRACK_CELLS / 2;
/// A board is transposed by looking up so many cells at a time.
const PIECE_CELLS: usize = 4;
const PIECE_BITS: usize = PIECE_CELLS * SUIT_BITS;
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

    /// That of the tracks which are so many crossings from a row's.
    #[inline(always)]
    pub fn at(distance: usize) -> Axis {
        Axis::BOTH[distance % 2]
    }

    #[inline(always)]
    pub fn other(self) -> Axis {
        Axis::at(self as usize + 1)
    }

    /// The board, turned so that the lines of this axis are its rows.
    fn upright(self, size: Size) -> Size {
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
    /// Read line by line.
    pub hand: Hand,
}

/// The bits of the places before one.
#[inline(always)]
fn below(place: usize) -> Hand {
    (1 << (place * SUIT_BITS)) - 1
}

/// The bits that change when a track is left at one cell, on the board as it is read crosswise.
#[derive(Clone, Copy, Default)]
struct Junction {
    /// The tiles that the blank passes, from the start of its line.
    pushed: Hand,
    /// The cells before the blank's.
    before: Hand,
}

/// The tracks of one axis.
pub(crate) struct Railway {
    pub lines: usize,
    /// The cells of a line.
    pub length: usize,
    /// For each piece of a board, and what is on it: where that goes when it is read crosswise.
    transposed: Box<[[Hand; PIECE_NUMBERS]; PIECES]>,
    /// By line, and by cell of that.
    junctions: [[Junction; MAX_SIDE]; MAX_SIDE],
}

/// A track, made ready for finding those that cross it.
#[derive(Clone, Copy)]
pub(crate) struct Crossings<'a> {
    /// Its state with the blank at the start of its line, read crosswise.
    board: Hand,
    junctions: &'a [Junction; MAX_SIDE],
    /// How far that reading puts neighbours of the line apart.
    stride_bits: usize,
}

impl Crossings<'_> {
    /// The track that crosses at a cell of the line.
    #[inline(always)]
    pub fn at(self, line: usize) -> Track {
        let Junction { pushed, before } = self.junctions[line % MAX_SIDE];
        let board = (self.board & !pushed) | (self.board & pushed) >> self.stride_bits;
        let hand = (board & before) | (board & !before) >> SUIT_BITS;
        Track { line, hand }
    }
}

impl Railway {
    /// For the rows of a board.
    fn new(size: Size) -> Railway {
        let lines = size.rows();
        let length = size.columns();
        let crosswise = |cell: usize| cell % length * lines + cell / length;
        let mut transposed = Box::new([[0; PIECE_NUMBERS]; PIECES]);
        let mut junctions = [[Junction::default(); MAX_SIDE]; MAX_SIDE];
        for cell in 0..size.cells() {
            let shift = cell % PIECE_CELLS * SUIT_BITS;
            for (piece, image) in (0..).zip(&mut transposed[cell / PIECE_CELLS]) {
                *image |= (piece >> shift & below(1)) << (crosswise(cell) * SUIT_BITS);
            }
            let (line, along) = size.locate(cell);
            let bits_of = |cell| below(1) << (crosswise(cell) * SUIT_BITS);
            junctions[line][along] = Junction {
                pushed: (cell - along + 1..=cell).map(bits_of).sum(),
                before: below(crosswise(cell)),
            };
        }
        Railway {
            lines,
            length,
            transposed,
            junctions,
        }
    }

    #[inline(always)]
    pub fn crossings(&self, track: Track) -> Crossings<'_> {
        let before = below(track.line * self.length);
        let upright = (track.hand & before) | (track.hand & !before) << SUIT_BITS;
        let mut board = 0;
        for (piece, images) in self.transposed.iter().enumerate() {
            board |= images[(upright >> (piece * PIECE_BITS)) as usize % PIECE_NUMBERS];
        }
        Crossings {
            board,
            junctions: &self.junctions[track.line % MAX_SIDE],
            stride_bits: self.lines * SUIT_BITS,
        }
    }
}

/// All the tracks of a board. They are numbered by line, the rows first, and then by hand.
pub(crate) struct Network {
    pub deck: Deck,
    ranks: HandRanks,
    /// The numbers that each line takes.
    pub stride: usize,
    railways: [Railway; 2],
}

impl Network {
    /// For the tiles of `hand`.
    pub fn new(size: Size, hand: Hand) -> Network {
        let deck = Deck::of(hand, size.cells() - 1);
        Network {
            deck,
            ranks: HandRanks::new(deck),
            stride: Network::stride_for(size, hand),
            railways: Axis::BOTH.map(|axis| Railway::new(axis.upright(size))),
        }
    }

    /// In an array of bits, each line starts a word.
    pub fn stride_for(size: Size, hand: Hand) -> usize {
        let hands = Deck::of(hand, size.cells() - 1).count();
        hands.next_multiple_of(u64::BITS as usize)
    }

    /// One more than the largest number of a track, with the gaps after each line.
    pub fn entries(size: Size, hand: Hand) -> u64 {
        ((size.rows() + size.columns()) * Network::stride_for(size, hand)) as u64
    }

    #[inline(always)]
    pub fn railway(&self, axis: Axis) -> &Railway {
        &self.railways[axis as usize]
    }

    /// The tracks of an axis.
    pub fn count(&self, axis: Axis) -> u64 {
        (self.railway(axis).lines * self.deck.count()) as u64
    }

    /// Their numbers, with the gaps.
    #[inline(always)]
    pub fn numbers(&self, axis: Axis) -> Range<usize> {
        let first = axis as usize * self.railway(Axis::Row).lines * self.stride;
        first..first + self.railway(axis).lines * self.stride
    }

    #[inline(always)]
    pub fn number(&self, axis: Axis, track: Track) -> usize {
        self.numbers(axis).start + track.line * self.stride + self.ranks.rank(track.hand)
    }
}
