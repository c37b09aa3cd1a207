//! The views of one search, laid out for the loop.

use super::node;
use crate::{
    heuristic::{Part, View},
    machine::{ByteTable, Lanes},
    rank::{Atlas, MAX_CELLS, PADDED_CELLS},
};
use std::ops::Range;

/// A vector of slides, each as one part sees it.
///
/// ```text
/// 31                 24              16            8             0
/// [ its tiles less 1 ][ its number  ][ cell left  ][ cell entered ]
/// ```
///
/// A part's table may have the board turned or reflected, so the cells are looked up in a table of
/// their images. That has room to spare, and so the same look-up brings the other two bytes.
#[derive(Clone, Copy)]
pub(super) struct Sight<L>(pub L);

/// Where a table of images has those two.
const NUMBER_SLOT: u8 = MAX_CELLS as u8;
const SIZE_SLOT: u8 = NUMBER_SLOT + 1;

impl<L: Lanes> Sight<L> {
    /// The `ends` of slides on the board, as the part with these `images` sees them.
    #[inline(always)]
    pub fn of(ends: L, images: &ByteTable) -> Self {
        let slots = L::splat(u32::from_le_bytes([0, 0, NUMBER_SLOT, SIZE_SLOT]));
        Sight((ends | slots).look_up(images))
    }

    #[inline(always)]
    fn byte(self, index: u32) -> L {
        (self.0 >> (index * u8::BITS)) & L::splat(PADDED_CELLS as u32 - 1)
    }

    #[inline(always)]
    pub fn entered(self) -> L {
        self.byte(0)
    }

    #[inline(always)]
    pub fn left(self) -> L {
        self.byte(1)
    }

    /// The part's place in its view.
    #[inline(always)]
    pub fn number(self) -> L {
        self.byte(2)
    }

    /// The part's tiles less one, by which an atlas knows it.
    #[inline(always)]
    pub fn size(self) -> L {
        self.byte(3)
    }
}

/// What the loads need of a part.
pub(super) struct PartTable<'a> {
    pub bits: &'a [u8],
    /// The entries of a class.
    pub orders: usize,
}

/// One view.
pub(super) struct Lens<'a> {
    /// Its place among the views that are looked up.
    pub view: usize,
    /// Where its pairs are among a node's.
    pub pairs: Range<usize>,
    /// For each part of each pair, what a [`Sight`] is looked up in.
    pub images: Vec<[ByteTable; 2]>,
    pub tables: Vec<PartTable<'a>>,
}

impl<'a> Lens<'a> {
    fn new(parts: &'a [Part], view: usize, first_pair: usize) -> Self {
        let pairs = node::pairs(parts.len());
        let mut images = vec![<[ByteTable; 2]>::default(); pairs];
        for (number, (part, images)) in (0..).zip(parts.iter().zip(images.as_flattened_mut())) {
            *images = part.images();
            images[usize::from(NUMBER_SLOT)] = number;
            images[usize::from(SIZE_SLOT)] = part.tiles() as u8 - 1;
        }
        let table = |part: &'a Part| PartTable {
            bits: part.table.payload(),
            orders: part.table.orders().count(),
        };
        Lens {
            view,
            pairs: first_pair..first_pair + pairs,
            images,
            tables: parts.iter().map(table).collect(),
        }
    }
}

pub(super) struct Optics<'a> {
    pub lenses: Vec<Lens<'a>>,
    pub atlas: &'static Atlas,
    /// The words of a node.
    pub width: usize,
}

impl<'a> Optics<'a> {
    pub fn new(views: impl Iterator<Item = &'a View>, atlas: &'static Atlas) -> Self {
        let mut lenses = Vec::new();
        let mut pairs = 0;
        for (number, view) in views.enumerate() {
            let lens = Lens::new(&view.parts, number, pairs);
            pairs = lens.pairs.end;
            lenses.push(lens);
        }
        Optics {
            lenses,
            atlas,
            width: node::HEAD_WORDS + pairs * node::PAIR_WORDS,
        }
    }
}
