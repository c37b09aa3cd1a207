//! A node is a few 32-bit words, and needs no other node: it can go to another thread, or wait for
//! the next iteration, all by itself.
//!
//! ```text
//!           31       24       16        8        0
//! BRANCH    [ the pruner's state ][ cell ][ move ]    the move that made it: a `Branch`
//! SLACKS    [view 3 ][view 2 ][view 1 ][view 0 ]
//! PATH      [ the first 12 moves       ][ depth ]
//!           [ the next 16 moves                 ]
//!
//! then, for each view, for each two of its parts, a *pair*:
//!           [ distance ][ one part's cells      ]    a distance is kept modulo 128
//!           [ distance ][ the other's cells     ]
//!           [ other's order  ][ one's order     ]    the first takes just the bits it needs
//! ```
//!
//! There is no array of tiles. The part that a move changes is the one that has the tile's cell.
//!
//! A view's **slack** is half of what the bound leaves after the node's depth and the view's
//! estimate. A move adds one to the depth, and takes the estimate up or down by one. So it either
//! uses up one slack or none, and a node is within the bound while no slack is negative.
//!
//! In a [half](super::half) of a search from both ends, the last views aim back at the root. The
//! byte of such a view counts the moves on which its estimate fell, and so is never negative.

use crate::{
    heuristic::{Part, PartState, View},
    machine::Lanes,
    puzzle::Move,
    rank::MAX_CELLS,
    search::{ida::ends::MAX_VIEWS, pruner::Branch},
};
use std::ops::Range;

/// The indices of a node's first words.
pub(super) const BRANCH: usize = 0;
pub(super) const SLACKS: usize = 1;
pub(super) const PATH: usize = 2;
/// The number of words before the pairs, and in each pair.
pub(super) const HEAD_WORDS: usize = 4;
pub(super) const PAIR_WORDS: usize = 3;

/// A slack is stored with this added, so that its byte's top bit is set unless it is negative.
const SLACK_BIAS: u8 = 0x80;
const NO_SLACKS: u32 = u32::from_le_bytes([SLACK_BIAS; MAX_VIEWS]);
const ONE_SLACK_EACH: u32 = u32::from_le_bytes([1; MAX_VIEWS]);

/// The longest path that a node can count, and whose slack it can hold.
pub(crate) const MAX_BOUND: usize = 254;
const DEPTH_BITS: u32 = u8::BITS;
/// The moves that a node remembers.
pub(super) const REMEMBERED: usize = ((u64::BITS - DEPTH_BITS) / Move::BITS) as usize;

pub(super) const DISTANCE_SHIFT: u32 = MAX_CELLS as u32;

/// The bits that any order of a `part` fits in.
pub(super) fn order_bits(part: &Part) -> u32 {
    part.table.orders().count().next_power_of_two().ilog2()
}

/// The parts of each of a view's pairs. If a part is the last, or its order and the next do not fit
/// in one word, it shares its pair with a part that has no cells.
pub(super) fn pairs(view: &View) -> impl Iterator<Item = &[Part]> {
    let mut rest = view.parts.as_slice();
    std::iter::from_fn(move || {
        let count = match rest {
            [one, other, ..] if order_bits(one) + order_bits(other) <= u32::BITS => 2,
            _ => 1,
        };
        rest.split_off(..count)
    })
}

/// The words of the node that `moves` lead to, from its `branch`, the `states` of all the parts of
/// its `views`, and each view's byte.
pub(super) fn words(
    moves: &[Move],
    branch: Branch,
    views: &[View],
    states: &[PartState],
    bytes: [u8; MAX_VIEWS],
) -> Vec<u32> {
    let mut words = Vec::with_capacity(HEAD_WORDS + PAIR_WORDS * states.len());
    words.resize(HEAD_WORDS, 0);
    let mut states = states.iter().copied();
    for pair in views.iter().flat_map(pairs) {
        let mut own = states.by_ref().take(pair.len());
        let both = std::array::from_fn(|_| own.next().unwrap_or_default());
        words.extend(pair_words(both, order_bits(&pair[0])));
    }
    let mut path = moves.len() as u64;
    for (index, &way) in (0..).zip(moves.iter().take(REMEMBERED)) {
        path |= (way as u64) << (DEPTH_BITS + Move::BITS * index);
    }
    words[PATH] = path as u32;
    words[PATH + 1] = (path >> u32::BITS) as u32;
    words[BRANCH] = branch.0;
    words[SLACKS] = u32::from_le_bytes(bytes) + NO_SLACKS;
    words
}

fn pair_words([one, other]: [PartState; 2], first_bits: u32) -> [u32; PAIR_WORDS] {
    let placed = |part: PartState| part.cells | (u32::from(part.distance) << DISTANCE_SHIFT);
    let orders = one.order | (other.order << first_bits);
    [placed(one), placed(other), orders]
}

/// Makes a node with these `slacks` fit a bound that is two moves larger.
pub(super) fn add_slack(slacks: &mut u32) {
    *slacks += ONE_SLACK_EACH;
}

/// The first [`REMEMBERED`] moves of a path. The rest of a solution is found again from there,
/// which costs less than carrying it in every node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackedPath(u64);

impl PackedPath {
    pub fn new([early, late]: [u32; 2]) -> PackedPath {
        PackedPath(((u64::from(late) << u32::BITS) | u64::from(early)) >> DEPTH_BITS)
    }

    /// The remembered moves of a path of `length` moves.
    pub fn moves(self, length: usize) -> Vec<Move> {
        let indices = 0..length.min(REMEMBERED) as u32;
        let nth = |index| Move::from_bits((self.0 >> (Move::BITS * index)) as usize);
        indices.map(nth).collect()
    }
}

/// The depths of a vector of nodes, from the first word of their paths.
#[inline(always)]
pub(super) fn depths<L: Lanes>(early: L) -> L {
    early & L::splat(u8::MAX.into())
}

/// Some paths, each with one more move. A move that they have no room for is shifted out.
#[inline(always)]
pub(super) fn extended<L: Lanes>([early, late]: [L; 2], ways: L) -> [L; 2] {
    let place = (depths(early) << Move::BITS.ilog2()) + L::splat(DEPTH_BITS);
    [
        (early + L::splat(1)) | ways.shift_left(place),
        late | ways.shift_left(place - L::splat(u32::BITS)),
    ]
}

/// The mask of the nodes that are within the bound in every view.
#[inline(always)]
pub(super) fn are_within<L: Lanes>(slacks: L) -> L {
    (slacks & L::splat(NO_SLACKS)).equals(L::splat(NO_SLACKS))
}

/// One in a view's byte of the slacks.
pub(super) fn one_in_byte(view: usize) -> u32 {
    1 << (view as u32 * u8::BITS)
}

/// The slacks once one view's estimate has risen in the lanes where `rises` is 1.
#[inline(always)]
pub(super) fn spend_slack<L: Lanes>(slacks: L, view: usize, rises: L) -> L {
    slacks - (rises << (view as u32 * u8::BITS))
}

/// The least of the bytes of some `views`, as they are stored.
#[inline(always)]
pub(super) fn least_bytes<L: Lanes>(slacks: L, views: Range<usize>) -> L {
    let mut least = L::splat(u8::MAX.into());
    for view in views {
        let byte = (slacks >> (view as u32 * u8::BITS)) & L::splat(u8::MAX.into());
        least = least.exceeds(byte).select(byte, least);
    }
    least
}

/// The slacks, with the first one made negative in the lanes of a `mask`.
#[inline(always)]
pub(super) fn cut_off<L: Lanes>(slacks: L, mask: L) -> L {
    slacks ^ (slacks & mask & L::splat(SLACK_BIAS.into()))
}

/// For nodes that are within the bound, the sum of their estimates in so many `views`.
#[inline(always)]
pub(super) fn estimate_sums<L: Lanes>(slacks: L, moves_left: L, views: usize) -> L {
    let mut sums = L::splat(0);
    for view in 0..views as u32 {
        let slack = (slacks >> (view * u8::BITS)) & L::splat(u32::from(SLACK_BIAS) - 1);
        sums = sums + moves_left - slack - slack;
    }
    sums
}
