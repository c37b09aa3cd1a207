//! The views of one search, laid out for the loop.

use super::node;
use crate::{
    heuristic::{Part, View},
    machine::{ByteTable, Lanes},
    rank::{MAX_CELLS, PADDED_CELLS, RankTables},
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
pub(super) struct MappedMove<L>(pub L);

/// Where a table of images has the part's number and its size.
const NUMBER_SLOT: u8 = MAX_CELLS as u8;
const SIZE_SLOT: u8 = NUMBER_SLOT + 1;

impl<L: Lanes> MappedMove<L> {
    /// The `ends` of slides on the board, as the part with these `images` sees them.
    #[inline(always)]
    pub fn of(ends: L, images: &ByteTable) -> Self {
        let slots = L::splat(u32::from_le_bytes([0, 0, NUMBER_SLOT, SIZE_SLOT]));
        MappedMove((ends | slots).look_up(images))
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

    /// The part's tiles less one, by which the rank tables know it.
    #[inline(always)]
    pub fn size(self) -> L {
        self.byte(3)
    }
}

/// A part's table, as the loop reads it.
pub(super) struct PartTable<'a> {
    pub bits: &'a [u8],
    /// The entries of a class.
    pub orders: usize,
}

/// One view, as the loop looks it up.
pub(super) struct ViewLookup<'a> {
    /// The view's place in the order of look-up.
    pub index: usize,
    /// Where the view's pairs are among a node's.
    pub pairs: Range<usize>,
    /// For each part of each pair, the table that gives its [`MappedMove`].
    pub images: Vec<[ByteTable; 2]>,
    pub tables: Vec<PartTable<'a>>,
    /// Is added to the slacks by every move. In a view that aims at the root, a rise takes it away
    /// again, so that the falls are counted.
    pub gain: u32,
}

impl<'a> ViewLookup<'a> {
    fn new(parts: &'a [Part], index: usize, first_pair: usize) -> Self {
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
        ViewLookup {
            index,
            pairs: first_pair..first_pair + pairs,
            images,
            tables: parts.iter().map(table).collect(),
            gain: 0,
        }
    }
}

pub(super) struct LookupPlan<'a> {
    pub views: Vec<ViewLookup<'a>>,
    pub rank_tables: &'static RankTables,
    /// The words of a node.
    pub width: usize,
}

impl<'a> LookupPlan<'a> {
    /// The first `views_ahead` of the `views` aim at the far end, and the rest at the root.
    pub fn new(views: &'a [View], views_ahead: usize, rank_tables: &'static RankTables) -> Self {
        let mut lookups = Vec::new();
        let mut pairs = 0;
        for (index, view) in views.iter().enumerate() {
            let mut lookup = ViewLookup::new(&view.parts, index, pairs);
            if index >= views_ahead {
                lookup.gain = node::one_in_byte(index);
            }
            pairs = lookup.pairs.end;
            lookups.push(lookup);
        }
        LookupPlan {
            views: lookups,
            rank_tables,
            width: LookupPlan::node_width(views),
        }
    }

    /// The words of a node that is looked up in these `views`.
    pub fn node_width(views: &[View]) -> usize {
        let pairs = views.iter().map(|view| node::pairs(view.parts.len()));
        node::HEAD_WORDS + pairs.sum::<usize>() * node::PAIR_WORDS
    }
}
