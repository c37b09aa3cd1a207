//! The weights as tables for one size and one home of the blank, and what a move does by them.

use crate::{
    puzzle::{Move, Position, Size, Slide},
    search::beam::score::{
        CODES, Code, Coding, Drift, GoalLayout, NO_DRIFT, PairTables, TermWeights, score_of,
    },
};

/// A larger board could have more drifts than there are codes.
pub(super) const MAX_CELLS: usize = 64;

/// `CELLS` is a power of two, and at least the board's cells.
#[derive(Clone, Copy)]
pub(super) struct FreeNode<const CELLS: usize> {
    /// The code of the tile that is on each cell, and of the one that belongs there.
    pub by_cell: [Code; CELLS],
    pub by_home: [Code; CELLS],
    pub hash: u64,
    /// The score, relative to the root's.
    pub score: i32,
    pub manhattan: u16,
    pub blank: u8,
    /// A bit for each move that it may make.
    pub ways: u8,
}

impl<const CELLS: usize> FreeNode<CELLS> {
    pub fn root(start: &Position, coding: Coding) -> Self {
        let size = start.size;
        let mut root = FreeNode {
            by_cell: [NO_DRIFT; CELLS],
            by_home: [NO_DRIFT; CELLS],
            // Not 0, which a table of hashes starts with.
            hash: 1,
            score: 0,
            manhattan: start.manhattan() as u16,
            blank: start.blank as u8,
            ways: ways_from(size, start.blank),
        };
        for (tile, cell) in start.placements() {
            let code = coding.code(Drift::of(size, tile, cell));
            root.by_cell[cell] = code;
            root.by_home[tile] = code;
        }
        root
    }
}

/// A bit for each move that a blank on `cell` has.
pub(super) fn ways_from(size: Size, cell: usize) -> u8 {
    size.neighbours(cell).map(|(way, _)| bit_of(way)).sum()
}

pub(super) fn bit_of(way: Move) -> u8 {
    1 << way as u8
}

const SIDES: usize = Move::ALL.len();

/// The cells on each side of one. Where there is none, a cell that holds [`NO_DRIFT`] stands in.
type Around = [u8; SIDES];

fn around(size: Size, cell: usize, run_locking_instead: usize) -> Around {
    Move::ALL.map(|way| size.step(cell, way).unwrap_or(run_locking_instead) as u8)
}

/// The `codes` on some cells.
#[inline(always)]
fn codes_on<const CELLS: usize>(codes: &[Code; CELLS], cells: Around) -> [Code; SIDES] {
    cells.map(|cell| codes[usize::from(cell) % CELLS])
}

/// One move from one cell of the blank.
#[derive(Clone, Copy, Default)]
struct MoveEffect {
    /// The cell that the tile leaves.
    from: u8,
    /// The amount that is added to the tile's code, wrapping.
    recoding: Code,
    /// The moves that may follow.
    ways: u8,
    /// The tile's neighbours, before and after.
    around_from: Around,
    around_to: Around,
    /// The change in the blank's own cost.
    blank_change: i32,
}

/// The effect of a move on its tile.
struct Recoding<'a> {
    effect: &'a MoveEffect,
    slide: Slide,
    before: Code,
    after: Code,
}

pub(super) struct Scoring {
    pub coding: Coding,
    pairs: PairTables,
    /// The cost of each tile on each cell.
    placements: [[i16; MAX_CELLS]; MAX_CELLS],
    /// Each move from each cell of the blank.
    effects: [[MoveEffect; SIDES]; MAX_CELLS],
    around_home: [Around; MAX_CELLS],
    /// For each code, a tile's cell less its home, wrapping, and its distance.
    offsets: [u8; CODES],
    distances: [u8; CODES],
}

impl Scoring {
    /// The size must have at most [`MAX_CELLS`].
    pub fn new(layout: GoalLayout, weights: &TermWeights, pairs: PairTables) -> Scoring {
        let GoalLayout { size, home } = layout;
        let coding = Coding::of(size);
        let mut scoring = Scoring {
            coding,
            pairs,
            placements: [[0; _]; _],
            effects: [Default::default(); _],
            around_home: [Around::default(); _],
            offsets: [0; _],
            distances: [0; _],
        };
        for (code, drift @ Drift(right, down)) in coding.drifts().enumerate() {
            scoring.offsets[code] = (down * size.columns() as i8 + right) as u8;
            scoring.distances[code] = drift.distance() as u8;
        }
        for tile in 0..size.cells() {
            scoring.around_home[tile] = around(size, tile, home);
            for cell in 0..size.cells() {
                let mut weight = 0.0;
                layout.placement(tile, cell, |term, amount| {
                    weight += amount * weights.of(term)
                });
                scoring.placements[tile][cell] = score_of(weight);
            }
        }
        let blank_costs = scoring.placements[home];
        for to in 0..size.cells() {
            for (way, from) in size.neighbours(to) {
                let code_on = |cell| coding.code(Drift::of(size, from, cell));
                let mut around_to = around(size, to, to);
                around_to[way as usize] = to as u8;
                scoring.effects[to][way as usize] = MoveEffect {
                    from: from as u8,
                    recoding: code_on(to).wrapping_sub(code_on(from)),
                    ways: ways_from(size, from) & !bit_of(way.opposite()),
                    around_from: around(size, from, to),
                    around_to,
                    blank_change: i32::from(blank_costs[from] - blank_costs[to]),
                };
            }
        }
        scoring
    }

    // Cells are taken modulo `CELLS`, which changes none and spares the checks of bounds.
    #[inline(always)]
    fn recoding<const CELLS: usize>(&self, node: &FreeNode<CELLS>, way: Move) -> Recoding<'_> {
        let to = usize::from(node.blank) % CELLS;
        let effect = &self.effects[to][way as usize];
        let from = usize::from(effect.from) % CELLS;
        let before = node.by_cell[from];
        let tile = usize::from(effect.from.wrapping_sub(self.offsets[usize::from(before)])) % CELLS;
        Recoding {
            effect,
            slide: Slide { tile, from, to },
            before,
            after: before.wrapping_add(effect.recoding),
        }
    }

    /// The score that a node would have after a move.
    #[inline(always)]
    pub fn after<const CELLS: usize>(&self, node: &FreeNode<CELLS>, way: Move) -> i32 {
        let Recoding {
            effect,
            slide,
            before,
            after,
        } = self.recoding(node, way);
        let around_home = codes_on(&node.by_home, self.around_home[slide.tile]);
        let cost = |code: Code, cell: usize, around: Around| {
            i32::from(self.placements[slide.tile][cell])
                + self
                    .pairs
                    .by_cells
                    .among(code, codes_on(&node.by_cell, around))
                + self.pairs.by_homes.among(code, around_home)
        };
        let gained = cost(after, slide.to, effect.around_to);
        let lost = cost(before, slide.from, effect.around_from);
        node.score + effect.blank_change + gained - lost
    }

    /// Makes `child` what a move makes of `parent`, but for the score.
    #[inline(always)]
    pub fn make<const CELLS: usize>(
        &self,
        child: &mut FreeNode<CELLS>,
        parent: &FreeNode<CELLS>,
        way: Move,
    ) -> Slide {
        let Recoding {
            effect,
            slide,
            before,
            after,
        } = self.recoding(parent, way);
        let distance = |code: Code| u16::from(self.distances[usize::from(code)]);
        child.by_cell = parent.by_cell;
        child.by_home = parent.by_home;
        child.by_cell[slide.from] = NO_DRIFT;
        child.by_cell[slide.to] = after;
        child.by_home[slide.tile] = after;
        child.hash = parent.hash ^ slide.hash();
        child.manhattan = parent.manhattan + distance(after) - distance(before);
        child.blank = effect.from;
        child.ways = effect.ways;
        slide
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::super::score::{SCORE_UNIT, terms_of},
        *,
    };
    use crate::{
        puzzle::{Position, Scrambler},
        truth,
    };

    #[test]
    fn a_move_changes_the_score_as_it_does_the_sum_of_all_terms() {
        const MOVES: usize = 200;
        /// Each of the twenty entries that a move changes is rounded, a pair's twice.
        const ROUNDING: f32 = 18.0 / SCORE_UNIT;

        let weights = TermWeights::fitted();
        let plain = |position: &Position| -> f32 {
            let weighed = |(term, amount)| amount * weights.of(term);
            terms_of(position).into_iter().map(weighed).sum()
        };
        for (size, home) in [("2x2", 0), ("2x14", 9), ("12x5", 59), ("8x8", 27)] {
            let size = truth::size(size);
            let goal = truth::goal_with_home(size, home);
            let mut scrambler = Scrambler::new(&goal, 1);
            let mut position = Position::new(&scrambler.uniform(), &goal);
            let scoring =
                Scoring::new(GoalLayout { size, home }, weights, PairTables::fitted(size));
            let mut node = FreeNode::<MAX_CELLS>::root(&position, scoring.coding);
            for _ in 0..MOVES {
                let way = scrambler.any_move(size, position.blank, None);
                let before = plain(&position);
                position.slide(way);
                let change = scoring.after(&node, way) as f32 / SCORE_UNIT;
                assert!((change - (plain(&position) - before)).abs() <= ROUNDING);

                let parent = node;
                scoring.make(&mut node, &parent, way);
                assert_eq!(usize::from(node.manhattan), position.manhattan());
            }
        }
    }
}
