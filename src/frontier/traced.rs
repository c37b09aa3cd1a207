//! The packing for boards of any size: the path that first reached a state, and a hash of the
//! state. Equal hashes are confirmed by tracing both paths, so the counts are exact.

use super::packing::{ListPosition, MARK_BITS, MARK_MASK, Packing, mark_of};
use crate::puzzle::{Move, Position, Size, Slide};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TracedPath {
    /// The marks, and above them the moves, the last lowest. A `u128` would pad the item by its
    /// alignment, so it is kept in halves.
    low: u64,
    high: u64,
    /// The XOR of every slide's hash.
    hash: u64,
}

impl TracedPath {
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
    fn steps(&self, path: TracedPath, at: ListPosition) -> impl Iterator<Item = (usize, usize)> {
        let size = self.size;
        let mut moves = path.moves();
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
    fn tile(&self, path: TracedPath, at: ListPosition, cell: usize) -> usize {
        let undo = |cell, (here, before)| {
            if cell == before {
                here
            } else if cell == here {
                before
            } else {
                cell
            }
        };
        self.steps(path, at).fold(cell, undo)
    }
}

impl Packing for Traced {
    type Item = TracedPath;
    const MAX_DEPTH: usize = (u128::BITS as usize - MARK_BITS) / Move::BITS as usize;

    fn start(&self) -> TracedPath {
        TracedPath::default()
    }

    #[inline(always)]
    fn child(&self, path: TracedPath, at: ListPosition, way: Move) -> TracedPath {
        let from = self.size.beside(at.blank, way);
        let slide = Slide {
            tile: self.tile(path, at, from),
            from,
            to: at.blank,
        };
        let moves = (path.moves() << Move::BITS) | way as u128;
        let bits = (moves << MARK_BITS) | u128::from(mark_of(way.opposite()));
        TracedPath {
            low: bits as u64,
            high: (bits >> u64::BITS) as u64,
            hash: path.hash ^ slide.hash(),
        }
    }

    #[inline(always)]
    fn marks(path: TracedPath) -> u8 {
        path.low as u8 & MARK_MASK
    }

    #[inline(always)]
    fn marked(path: TracedPath, marks: u8) -> TracedPath {
        TracedPath {
            low: path.low | u64::from(marks),
            ..path
        }
    }

    #[inline(always)]
    fn hash(path: TracedPath) -> u64 {
        path.hash
    }

    /// Only the cells that either path has crossed can differ.
    #[inline(always)]
    fn same(&self, one: TracedPath, other: TracedPath, at: ListPosition) -> bool {
        let agree = |(_, cell)| self.tile(one, at, cell) == self.tile(other, at, cell);
        one.hash == other.hash && self.steps(one, at).chain(self.steps(other, at)).all(agree)
    }

    /// Only the cells that the path has crossed can have changed.
    fn unpack(&self, path: TracedPath, at: ListPosition, tiles: &mut [u16]) {
        for (cell, tile) in tiles.iter_mut().enumerate() {
            *tile = cell as u16;
        }
        let crossed = self.steps(path, at).map(|(_, before)| before);
        for cell in crossed.chain([at.blank]) {
            tiles[cell] = self.tile(path, at, cell) as u16;
        }
    }

    fn holds(&self, paths: &[TracedPath], position: &Position, at: ListPosition) -> bool {
        let mut hash = 0;
        for (tile, cell) in position.placements() {
            hash ^= Slide {
                tile,
                from: tile,
                to: cell,
            }
            .hash();
        }
        let is_position = |path: TracedPath| {
            let mut placements = position.placements();
            placements.all(|(tile, cell)| self.tile(path, at, cell) == tile)
        };
        paths
            .iter()
            .any(|&path| path.hash == hash && is_position(path))
    }
}
