//! The views of one search, laid out for the loop.

use super::node;
use crate::{
    heuristic::View,
    machine::{ByteTable, Lanes},
    rank::{MAX_CELLS, PADDED_CELLS, RankTables, RotatedOrders},
};
use std::ops::Range;

/// A vector of slides, each as one part sees it.
///
/// ```text
/// 31                 24              16            8             0
/// [ its tiles        ][ its number  ][ cell left  ][ cell entered ]
/// ```
///
/// A part's table may have the board turned or reflected, so the cells are looked up in a table of
/// their images. That has room to spare, and so the same look-up brings the other two bytes.
#[derive(Clone, Copy)]
pub(super) struct MappedMove<L>(pub L);

/// Where a table of images has the part's number and its count of tiles.
const NUMBER_SLOT: u8 = MAX_CELLS as u8;
const TILES_SLOT: u8 = NUMBER_SLOT + 1;

impl<L: Lanes> MappedMove<L> {
    /// The `ends` of slides on the board, as the part with these `images` sees them.
    #[inline(always)]
    pub fn of(ends: L, images: &ByteTable) -> Self {
        let slots = L::splat(u32::from_le_bytes([0, 0, NUMBER_SLOT, TILES_SLOT]));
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

    /// The part's place among the sides of its view's pairs.
    #[inline(always)]
    pub fn number(self) -> L {
        self.byte(2)
    }

    /// The number of the part's tiles.
    #[inline(always)]
    pub fn tiles(self) -> L {
        self.byte(3)
    }
}

/// A part's table, as the loop reads it.
pub(super) struct PartTable<'a> {
    pub bits: &'a [u8],
    /// The entries of a class.
    pub orders: usize,
    /// The bits of its entries in [`RotatedOrders`].
    pub order_mask: u32,
}

/// One pair of a view, as the loop looks it up.
pub(super) struct PairLookup {
    /// For each part, the table that gives its [`MappedMove`].
    pub images: [ByteTable; 2],
    /// The bits of the first part's order, as their number and as a mask.
    pub first_bits: u32,
    pub first_mask: u32,
}

/// One view, as the loop looks it up.
pub(super) struct ViewLookup<'a> {
    /// The view's place in the order of look-up.
    pub index: usize,
    /// Where the view's pairs are among a node's.
    pub places: Range<usize>,
    pub pairs: Vec<PairLookup>,
    /// The table for each side of each pair.
    pub tables: Vec<PartTable<'a>>,
    /// Is added to the slacks by every move. In a view that aims at the root, a rise takes it away
    /// again, so that the falls are counted.
    pub gain: u32,
}

impl<'a> ViewLookup<'a> {
    fn new(view: &'a View, index: usize, first_pair: usize) -> Self {
        let mut pairs = Vec::new();
        let mut tables = Vec::new();
        for parts in node::pairs(view) {
            let mut images = <[ByteTable; 2]>::default();
            // A side with no cells never moves, so it may have the other side's table.
            for (images, part) in images.iter_mut().zip(parts.iter().cycle()) {
                *images = part.images();
                images[usize::from(NUMBER_SLOT)] = tables.len() as u8;
                images[usize::from(TILES_SLOT)] = part.tiles() as u8;
                tables.push(PartTable {
                    bits: part.table.payload(),
                    orders: part.table.orders().count(),
                    order_mask: RotatedOrders::mask(part.tiles()),
                });
            }
            let first_bits = node::order_bits(&parts[0]);
            pairs.push(PairLookup {
                images,
                first_bits,
                first_mask: (1 << first_bits) - 1,
            });
        }
        ViewLookup {
            index,
            places: first_pair..first_pair + pairs.len(),
            pairs,
            tables,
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
            let mut lookup = ViewLookup::new(view, index, pairs);
            if index >= views_ahead {
                lookup.gain = node::one_in_byte(index);
            }
            pairs = lookup.places.end;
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
        let pairs = views.iter().map(|view| node::pairs(view).count());
        node::HEAD_WORDS + pairs.sum::<usize>() * node::PAIR_WORDS
    }
}
