//! A tile's drift from home in a byte, and the cost of two tiles together by those codes.

use super::terms::{Adjacent, DIFFERENCE_REACH, Drift, PAIR_REACH, Term, TermWeights, score_of};
use crate::{
    machine::lock,
    puzzle::{Move, Size},
};
use std::sync::{Arc, Mutex};

pub(in super::super) type Code = u8;
pub(in super::super) const CODES: usize = 1 << Code::BITS;
/// The code of the blank, and of the outside of the board. All its bits are set.
pub(in super::super) const NO_DRIFT: Code = Code::MAX;

/// Numbers the drifts up to a farthest one, row by row. So a move adds a constant to a tile's code.
#[derive(Clone, Copy)]
pub(in super::super) struct Coding {
    farthest: Drift,
}

impl Coding {
    /// The coding for every drift of a size. A size has fewer than four for each cell.
    pub fn of(size: Size) -> Coding {
        Coding {
            farthest: Drift::of(size, 0, size.cells() - 1),
        }
    }

    pub const fn within(reach: i8) -> Coding {
        Coding {
            farthest: Drift(reach, reach),
        }
    }

    pub fn code(self, Drift(right, down): Drift) -> Code {
        let Drift(most_right, most_down) = self.farthest;
        let row = (most_down + down) as Code;
        let column = (most_right + right) as Code;
        row * (2 * most_right as Code + 1) + column
    }

    /// Every drift, in the order of its code.
    pub fn drifts(self) -> impl Iterator<Item = Drift> {
        let Drift(most_right, most_down) = self.farthest;
        let row = move |down| (-most_right..=most_right).map(move |right| Drift(right, down));
        (-most_down..=most_down).flat_map(row)
    }
}

/// The costs are indexed by the first tile's code, the side that the second is on, and the second's
/// code. The blank costs nothing.
#[derive(Clone)]
pub(in super::super) struct PairTable(Arc<Costs>);

type Costs = [[[i16; CODES]; Move::ALL.len()]; CODES];

impl PairTable {
    fn new(coding: Coding, adjacent: Adjacent, weights: &TermWeights) -> PairTable {
        let score = |term| score_of(weights.of(term));
        let after = |first| {
            let pair = |second| score(Term::pair(adjacent, first, second));
            Drift::all_within(PAIR_REACH).map(pair).collect()
        };
        let pairs: Vec<Vec<i16>> = Drift::all_within(PAIR_REACH).map(after).collect();
        let difference = |drift| score(Term::difference(adjacent, drift));
        let differences: Vec<i16> = Drift::all_within(DIFFERENCE_REACH)
            .map(difference)
            .collect();

        let mut table: Box<Costs> = bytemuck::zeroed_box();
        for way in Move::ALL {
            let drifts: Vec<Drift> = coding.drifts().map(|drift| drift.facing(way)).collect();
            for (&first, sides) in drifts.iter().zip(table.iter_mut()) {
                let pairs = &pairs[first.number(PAIR_REACH)];
                for (&second, cost) in drifts.iter().zip(&mut sides[way as usize]) {
                    let difference = differences[second.minus(first).number(DIFFERENCE_REACH)];
                    *cost = pairs[second.number(PAIR_REACH)] + difference;
                }
            }
        }
        PairTable(table.into())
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

/// The tables for tiles that lie side by side, and for those that belong so.
#[derive(Clone)]
pub(in super::super) struct PairTables {
    pub by_cells: PairTable,
    pub by_homes: PairTable,
}

impl PairTables {
    /// The tables of the fitted weights for a size. Those of the last size are kept, since a batch
    /// mostly has one size.
    pub fn fitted(size: Size) -> PairTables {
        static LAST: Mutex<Option<(Size, PairTables)>> = Mutex::new(None);
        let mut last = lock(&LAST);
        last.take_if(|(known, _)| *known != size);
        let make = || {
            (
                size,
                PairTables::new(Coding::of(size), TermWeights::fitted()),
            )
        };
        last.get_or_insert_with(make).1.clone()
    }

    pub fn new(coding: Coding, weights: &TermWeights) -> PairTables {
        PairTables {
            by_cells: PairTable::new(coding, Adjacent::Cells, weights),
            by_homes: PairTable::new(coding, Adjacent::Homes, weights),
        }
    }
}
