//! The states at one distance.

use super::packing::{ListPosition, Packing};
use crate::puzzle::Position;
use rayon::prelude::*;
use std::collections::BTreeMap;

pub(crate) struct Frontier<P: Packing> {
    pub depth: usize,
    pub states: u64,
    /// For each cell of the blank, its states in pieces.
    pub(super) lists: BTreeMap<usize, Vec<Vec<P::Item>>>,
}

impl<P: Packing> Frontier<P> {
    /// The solved position alone.
    pub fn start(packing: &P, home: usize) -> Self {
        let piece = vec![packing.start()];
        Frontier {
            depth: 0,
            states: 1,
            lists: BTreeMap::from([(home, vec![piece])]),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.states * size_of::<P::Item>() as u64
    }

    /// Runs on the current rayon pool.
    pub fn holds(&self, packing: &P, position: &Position) -> bool {
        let at = ListPosition {
            blank: position.blank,
            depth: self.depth,
        };
        let Some(pieces) = self.lists.get(&at.blank) else {
            return false;
        };
        pieces
            .par_iter()
            .any(|items| packing.holds(items, position, at))
    }
}
