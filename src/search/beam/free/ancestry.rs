//! The parent and move of each of a beam's nodes, in half a byte for each.

use crate::puzzle::Move;

/// A node's number in its layer, and one of its moves.
#[derive(Clone, Copy, Default)]
pub(super) struct ParentMove(u32);

impl ParentMove {
    #[inline(always)]
    pub fn new(parent: usize, way: Move) -> ParentMove {
        ParentMove((parent << Move::BITS | way as usize) as u32)
    }

    #[inline(always)]
    pub fn parent(self) -> usize {
        (self.0 >> Move::BITS) as usize
    }

    #[inline(always)]
    pub fn way(self) -> Move {
        Move::from_bits(self.0 as usize)
    }
}

/// For each layer, a bit for each parent and move that was kept. Children stay in the order of
/// their parent and moves, so a layer's nth node came from the nth bit that is set.
#[derive(Default)]
pub(super) struct Ancestry(Vec<Vec<u64>>);

impl Ancestry {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// The parent and moves must ascend.
    pub fn push(&mut self, kept: &[ParentMove]) {
        let words = kept.last().map_or(0, |last| last.0 / u64::BITS + 1);
        let mut layer = vec![0; words as usize];
        for &ParentMove(bit) in kept {
            layer[(bit / u64::BITS) as usize] |= 1 << (bit % u64::BITS);
        }
        self.0.push(layer);
    }

    /// The moves from the root to a node, by its depth and its number there.
    pub fn moves_to(&self, depth: usize, mut node: usize) -> Vec<Move> {
        let mut moves = Vec::with_capacity(depth);
        for layer in self.0[..depth].iter().rev() {
            let parent_move = nth_parent_move(layer, node);
            moves.push(parent_move.way());
            node = parent_move.parent();
        }
        moves.reverse();
        moves
    }
}

fn nth_parent_move(layer: &[u64], node: usize) -> ParentMove {
    let mut to_skip = node as u32;
    let mut index = 0;
    while layer[index].count_ones() <= to_skip {
        to_skip -= layer[index].count_ones();
        index += 1;
    }
    let word = (0..to_skip).fold(layer[index], |word, _| word & (word - 1));
    ParentMove(index as u32 * u64::BITS + word.trailing_zeros())
}
