//! What two tiles cost together, by their codes.

use super::{
    coding::{CODES, Code, Coding},
    terms::{Adjacent, Drift, PAIR_REACH, STRAIN_REACH, Term},
    weights::{Weighting, score_of},
};
use crate::puzzle::Move;

/// By the first tile's code, the side that the second is on, and the second's code. The blank costs
/// nothing.
pub(in super::super) struct PairTable(Box<[[[i16; CODES]; Move::ALL.len()]; CODES]>);

impl PairTable {
    fn new(coding: Coding, adjacent: Adjacent, weights: &Weighting) -> PairTable {
        let score = |term| score_of(weights.of(term));
        let after = |first| {
            let pair = |second| score(Term::pair(adjacent, first, second));
            Drift::all_within(PAIR_REACH).map(pair).collect()
        };
        let pairs: Vec<Vec<i16>> = Drift::all_within(PAIR_REACH).map(after).collect();
        let strain = |drift| score(Term::strain(adjacent, drift));
        let strains: Vec<i16> = Drift::all_within(STRAIN_REACH).map(strain).collect();

        let mut table = PairTable(bytemuck::zeroed_box());
        for way in Move::ALL {
            let drifts: Vec<Drift> = coding.drifts().map(|drift| drift.facing(way)).collect();
            for (&first, sides) in drifts.iter().zip(table.0.iter_mut()) {
                let pairs = &pairs[first.number(PAIR_REACH)];
                for (&second, cost) in drifts.iter().zip(&mut sides[way as usize]) {
                    let strain = strains[second.minus(first).number(STRAIN_REACH)];
                    *cost = pairs[second.number(PAIR_REACH)] + strain;
                }
            }
        }
        table
    }

    /// The cost of a tile with this `code` among its `neighbours`, which are in the order of
    /// [`Move::ALL`].
    #[inline(always)]
    pub fn among(&self, code: Code, neighbours: [Code; Move::ALL.len()]) -> i32 {
        let sides = self.0[usize::from(code)].iter().zip(neighbours);
        let costs = sides.map(|(side, neighbour)| i32::from(side[usize::from(neighbour)]));
        costs.sum()
    }
}

/// For the tiles that lie side by side, and for those that belong so.
pub(in super::super) struct PairTables {
    pub by_cells: PairTable,
    pub by_homes: PairTable,
}

impl PairTables {
    pub fn new(coding: Coding, weights: &Weighting) -> PairTables {
        PairTables {
            by_cells: PairTable::new(coding, Adjacent::Cells, weights),
            by_homes: PairTable::new(coding, Adjacent::Homes, weights),
        }
    }
}
