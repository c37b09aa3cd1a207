//! Decides when a solver's 15-puzzles repay the partition `9-6`.
//!
//! Its table of nine tiles prunes a third more of a hard board's tree than the default does, and
//! hardly more of a random board's. Each look-up in it is slower. So only hard boards gain.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

pub(super) const NINE_TILES: &str = "9-6";

/// A board with this many nodes is hard.
const HARD_NODES: u64 = 1_000_000;
/// A hard board gains one part in this many of its time, and any other board loses as much.
const TIME_PARTS: u64 = 5;
/// The nodes that take as long as opening the table of nine tiles, and as building it.
const NODES_TO_OPEN: i64 = 20_000_000;
const NODES_TO_BUILD: i64 = 2_400_000_000;

/// What a solver should do about `9-6` after a board.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Advice {
    /// Use it from now on, if its large table is there.
    Open,
    /// Tell the user that it is worth building.
    Build,
}

#[derive(Default)]
pub(super) struct NineTileGain {
    /// The time that `9-6` would have saved so far, in nodes.
    saved: AtomicI64,
    has_advised_opening: AtomicBool,
    has_advised_building: AtomicBool,
}

impl NineTileGain {
    /// Counts a board that took so many `nodes` with the default. Each advice is given once.
    pub fn count(&self, nodes: u64) -> Option<Advice> {
        let part = (nodes / TIME_PARTS) as i64;
        let gain = if nodes >= HARD_NODES { part } else { -part };
        let saved = self.saved.fetch_add(gain, Relaxed) + gain;
        if saved >= NODES_TO_OPEN && !self.has_advised_opening.swap(true, Relaxed) {
            return Some(Advice::Open);
        }
        let is_due = saved >= NODES_TO_BUILD && !self.has_advised_building.swap(true, Relaxed);
        is_due.then_some(Advice::Build)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice_for(boards: impl Iterator<Item = u64>) -> Vec<Advice> {
        let gain = NineTileGain::default();
        boards.filter_map(|nodes| gain.count(nodes)).collect()
    }

    #[test]
    fn only_hard_boards_bring_advice_and_each_comes_once() {
        let hard = |count| advice_for(std::iter::repeat_n(5_000_000, count));
        assert_eq!(hard(5), []);
        assert_eq!(hard(100), [Advice::Open]);
        assert_eq!(hard(10_000), [Advice::Open, Advice::Build]);

        let mostly_easy = (1..1_000_000).map(|board| match board % 1000 {
            0 => 5_000_000,
            _ => 7_000,
        });
        assert_eq!(advice_for(mostly_easy), []);
    }
}
