//! The packing for boards of any size: the path that first reached a state, and a hash of the
//! state. Equal hashes are confirmed by tracing both paths, so the counts are exact.

use super::packing::{MARK_BITS, MARK_MASK, Packing, Whereabouts, mark_of};
use crate::puzzle::{Move, Position, Size, Slide};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Trail {
    /// The marks, and above them the moves, the last lowest. A `u128` would pad the item by its
    /// alignment, so it is kept in halves.
    low: u64,
    high: u64,
    /// The XOR of every slide's hash.
    hash: u64,
}

impl Trail {
    #[inline(always)]
    fn moves(self) -> u128 {
        ((u128::from(self.high) << u64::BITS) | u128::from(self.low)) >> MARK_BITS
    }
}

pub(super) struct Traced {
    size: Size,
}

impl Traced {
    pub fn new(size: Size) -> Traced {
        Traced { size }
    }

    /// The blank's steps backwards, each as the cell that it is on and the cell that it came from.
    #[inline(always)]
    fn steps(&self, trail: Trail, at: Whereabouts) -> impl Iterator<Item = (usize, usize)> {
        let size = self.size;
        let mut moves = trail.moves();
        let mut blank = at.blank;
        (0..at.depth).map(move |_| {
            let here = blank;
            blank = size.beside(here, Move::from_bits(moves as usize).opposite());
            moves >>= Move::BITS;
            (here, blank)
        })
    }

    /// The tile on `cell`, which is named by where it started.
    #[inline(always)]
    fn tile(&self, trail: Trail, at: Whereabouts, cell: usize) -> usize {
        let undo = |cell, (here, before)| {
            if cell == before {
                here
            } else if cell == here {
                before
            } else {
                cell
            }
        };
        self.steps(trail, at).fold(cell, undo)
    }
}

impl Packing for Traced {
    type Item = Trail;
    const MAX_DEPTH: usize = (u128::BITS as usize - MARK_BITS) / Move::BITS as usize;

    fn start(&self) -> Trail {
        Trail::default()
    }

    #[inline(always)]
    fn child(&self, trail: Trail, at: Whereabouts, way: Move) -> Trail {
        let from = self.size.beside(at.blank, way);
        let slide = Slide {
            tile: self.tile(trail, at, from),
            from,
            to: at.blank,
        };
        let moves = (trail.moves() << Move::BITS) | way as u128;
        let bits = (moves << MARK_BITS) | u128::from(mark_of(way.opposite()));
        Trail {
            low: bits as u64,
            high: (bits >> u64::BITS) as u64,
            hash: trail.hash ^ slide.hash(),
        }
    }

    #[inline(always)]
    fn marks(trail: Trail) -> u8 {
        trail.low as u8 & MARK_MASK
    }

    #[inline(always)]
    fn marked(trail: Trail, marks: u8) -> Trail {
        Trail {
            low: trail.low | u64::from(marks),
            ..trail
        }
    }

    #[inline(always)]
    fn hash(trail: Trail) -> u64 {
        trail.hash
    }

    /// Only the cells that either path has crossed can differ.
    #[inline(always)]
    fn same(&self, one: Trail, other: Trail, at: Whereabouts) -> bool {
        let agree = |(_, cell)| self.tile(one, at, cell) == self.tile(other, at, cell);
        one.hash == other.hash && self.steps(one, at).chain(self.steps(other, at)).all(agree)
    }

    fn holds(&self, trails: &[Trail], position: &Position, at: Whereabouts) -> bool {
        let mut hash = 0;
        for (tile, cell) in position.placements() {
            hash ^= Slide {
                tile,
                from: tile,
                to: cell,
            }
            .hash();
        }
        let is_position = |trail: Trail| {
            let mut placements = position.placements();
            placements.all(|(tile, cell)| self.tile(trail, at, cell) == tile)
        };
        trails
            .iter()
            .any(|&trail| trail.hash == hash && is_position(trail))
    }
}
