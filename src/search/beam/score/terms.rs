//! The features of a board that its score is a weighted sum of.
//!
//! Each is about one tile, or about two that lie or belong side by side. None names a cell, so one
//! set of weights serves every size and every goal. Features that are mirror images are one term.

use crate::puzzle::{Move, Size};
use hashbrown::HashMap;
use std::sync::LazyLock;

/// Distances beyond these are not told apart: a tile's, a tile's that is on or bound for an edge,
/// each tile's of a pair, and that between a pair's drifts.
const TILE_REACH: i8 = 5;
const EDGE_REACH: i8 = 3;
pub(super) const PAIR_REACH: i8 = 2;
pub(super) const DIFFERENCE_REACH: i8 = 3;
/// These factors bring the terms that grow fast to about the range of the others.
const SQUARE_SCALE: f32 = 0.25;
const REMOTE_SQUARE_SCALE: f32 = 0.1;

/// The cells from a tile's home to where it is: along a move's way, and across that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in super::super) struct Drift(pub i8, pub i8);

impl Drift {
    /// The drift along the rows.
    pub fn of(size: Size, home: usize, cell: usize) -> Drift {
        let (home_row, home_column) = size.locate(home);
        let (row, column) = size.locate(cell);
        Drift(column as i8 - home_column as i8, row as i8 - home_row as i8)
    }

    /// Turns a drift along the rows into the same drift along `way`.
    pub fn facing(self, way: Move) -> Drift {
        let Drift(right, down) = self;
        match way {
            Move::Up => Drift(-down, right),
            Move::Left => Drift(-right, down),
            Move::Right => self,
            Move::Down => Drift(down, right),
        }
    }

    pub fn minus(self, other: Drift) -> Drift {
        Drift(self.0 - other.0, self.1 - other.1)
    }

    pub fn within(self, reach: i8) -> Drift {
        Drift(self.0.clamp(-reach, reach), self.1.clamp(-reach, reach))
    }

    /// All drifts that are [`within`](Self::within) a reach, in the order of their
    /// [`number`](Self::number).
    pub fn all_within(reach: i8) -> impl Iterator<Item = Drift> + Clone {
        let range = -reach..=reach;
        range.flat_map(move |along| (-reach..=reach).map(move |across| Drift(along, across)))
    }

    pub fn number(self, reach: i8) -> usize {
        let Drift(along, across) = self.within(reach);
        ((along + reach) * (2 * reach + 1) + across + reach) as usize
    }

    pub fn distance(self) -> i8 {
        self.0.abs() + self.1.abs()
    }
}

/// Whether two tiles' cells or their homes are side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in super::super) enum Adjacent {
    Cells,
    Homes,
}

/// A feature of a board. "Remote" is far from the blank's home: what is there should be finished
/// first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in super::super) enum Term {
    /// A tile's distance from home, and its square as the crow flies.
    Distance,
    Square,
    /// A tile is so many lines from home: the smaller number, and the larger.
    Lines(i8, i8),
    /// How remote a tile's home is: for a tile at this distance, and times its square.
    RemoteHome(i8),
    RemoteSquare,
    /// How remote a misplaced tile is.
    RemoteCell,
    /// A tile at this distance is bound for an edge or a corner, is on one, or has its way home
    /// along an edge.
    HomeOnEdge(i8),
    HomeInCorner(i8),
    CellOnEdge(i8),
    CellInCorner(i8),
    AlongEdge(i8),
    RemoteBlank,
    BlankOnEdge,
    BlankInCorner,
    /// The drifts of two tiles, along the way from the first to the second.
    Pair(Adjacent, Drift, Drift),
    /// The second tile's drift less the first's, which tells how they must move about each other.
    DriftDifference(Adjacent, Drift),
}

impl Term {
    /// The drifts must be within [`PAIR_REACH`].
    pub fn pair(adjacent: Adjacent, first: Drift, second: Drift) -> Term {
        let turned = |Drift(along, across)| Drift(-along, across);
        let mirrored = |Drift(along, across)| Drift(along, -across);
        let least_image = |one, other| (one, other).min((mirrored(one), mirrored(other)));
        let from_first = least_image(first, second);
        let from_second = least_image(turned(second), turned(first));
        let (first, second) = from_first.min(from_second);
        Term::Pair(adjacent, first, second)
    }

    /// The difference must be within [`DIFFERENCE_REACH`].
    pub fn difference(adjacent: Adjacent, Drift(along, across): Drift) -> Term {
        Term::DriftDifference(adjacent, Drift(along, across.abs()))
    }

    /// Every term, in order.
    pub fn all() -> Vec<Term> {
        use Term::*;
        let mut all = vec![Distance, Square, RemoteSquare, RemoteCell];
        all.extend([RemoteBlank, BlankOnEdge, BlankInCorner]);
        for distance in 1..=TILE_REACH {
            all.push(RemoteHome(distance));
            all.extend((0..=distance).map(|fewer| Lines(fewer, distance)));
        }
        for term in [
            HomeOnEdge,
            HomeInCorner,
            CellOnEdge,
            CellInCorner,
            AlongEdge,
        ] {
            all.extend((1..=EDGE_REACH).map(term));
        }
        for adjacent in [Adjacent::Cells, Adjacent::Homes] {
            let drifts = Drift::all_within(PAIR_REACH);
            for first in drifts.clone() {
                all.extend(
                    drifts
                        .clone()
                        .map(|second| Term::pair(adjacent, first, second)),
                );
            }
            all.extend(
                Drift::all_within(DIFFERENCE_REACH).map(|drift| Term::difference(adjacent, drift)),
            );
        }
        all.sort_unstable();
        all.dedup();
        all
    }
}

/// The parts of a goal that a tile's terms depend on.
#[derive(Clone, Copy)]
pub(in super::super) struct GoalLayout {
    pub size: Size,
    /// The blank's home.
    pub home: usize,
}

impl GoalLayout {
    /// Calls `add` with each term that a tile on a cell has, and its amount. The tile may be the
    /// blank.
    pub fn placement(self, tile: usize, cell: usize, mut add: impl FnMut(Term, f32)) {
        let edges = self.edges(cell);
        if tile == self.home {
            add(Term::RemoteBlank, self.remoteness(cell));
            edges.add_either(Term::BlankOnEdge, Term::BlankInCorner, &mut add);
            return;
        }
        if tile == cell {
            return;
        }
        let drift = Drift::of(self.size, tile, cell);
        let Drift(right, down) = drift;
        let square = f32::from(right).powi(2) + f32::from(down).powi(2);
        let [columns, rows] = [right, down].map(|lines| lines.abs().min(TILE_REACH));
        add(Term::Distance, drift.distance().into());
        add(Term::Square, SQUARE_SCALE * square);
        add(Term::Lines(rows.min(columns), rows.max(columns)), 1.0);

        let remoteness = self.remoteness(tile);
        add(
            Term::RemoteHome(drift.distance().min(TILE_REACH)),
            remoteness,
        );
        add(
            Term::RemoteSquare,
            REMOTE_SQUARE_SCALE * square * remoteness,
        );
        add(Term::RemoteCell, self.remoteness(cell));

        let distance = drift.distance().min(EDGE_REACH);
        let home_edges = self.edges(tile);
        edges.add_either(
            Term::CellOnEdge(distance),
            Term::CellInCorner(distance),
            &mut add,
        );
        home_edges.add_either(
            Term::HomeOnEdge(distance),
            Term::HomeInCorner(distance),
            &mut add,
        );
        if (down == 0 && edges.is_outer_row) || (right == 0 && edges.is_outer_column) {
            add(Term::AlongEdge(distance), 1.0);
        }
    }

    /// The remoteness of a cell, from -1 on the blank's home to 1 a whole diagonal away.
    fn remoteness(self, cell: usize) -> f32 {
        let diagonal = self.size.distance(0, self.size.cells() - 1);
        2.0 * self.size.distance(cell, self.home) as f32 / diagonal as f32 - 1.0
    }

    fn edges(self, cell: usize) -> Edges {
        let (row, column) = self.size.locate(cell);
        Edges {
            is_outer_row: row == 0 || row + 1 == self.size.rows(),
            is_outer_column: column == 0 || column + 1 == self.size.columns(),
        }
    }
}

/// The edges that a cell is on.
#[derive(Clone, Copy)]
struct Edges {
    is_outer_row: bool,
    is_outer_column: bool,
}

impl Edges {
    fn add_either(self, on_edge: Term, in_corner: Term, add: &mut impl FnMut(Term, f32)) {
        match (self.is_outer_row, self.is_outer_column) {
            (true, true) => add(in_corner, 1.0),
            (false, false) => {}
            _ => add(on_edge, 1.0),
        }
    }
}

/// Every term of a whole position, with its amount. A term may come more than once.
#[cfg(any(test, feature = "fit-weights"))]
pub(in super::super) fn terms_of(position: &crate::puzzle::Position) -> Vec<(Term, f32)> {
    let &crate::puzzle::Position { size, home, .. } = position;
    let mut terms = Vec::new();
    let drift = |tile: usize| Drift::of(size, tile, position.cells[tile].into());
    let tile_on = |cell: usize| usize::from(position.tiles[cell]);
    for cell in 0..size.cells() {
        let add = |term, amount| terms.push((term, amount));
        GoalLayout { size, home }.placement(tile_on(cell), cell, add);
        for (way, next) in size.neighbours(cell).filter(|&(_, next)| next > cell) {
            let by_cell = (Adjacent::Cells, [cell, next].map(tile_on));
            for (adjacent, tiles) in [by_cell, (Adjacent::Homes, [cell, next])] {
                if tiles.contains(&home) {
                    continue;
                }
                let drifts = tiles.map(|tile| drift(tile).facing(way));
                let difference = drifts[1].minus(drifts[0]).within(DIFFERENCE_REACH);
                let [first, second] = drifts.map(|drift| drift.within(PAIR_REACH));
                terms.push((Term::pair(adjacent, first, second), 1.0));
                terms.push((Term::difference(adjacent, difference), 1.0));
            }
        }
    }
    terms
}

/// A line for each of [`Term::all`], which ends with its weight. `tools/fit_weights.rs` writes it.
const FITTED_TEXT: &str = include_str!("weights.txt");

/// The score of a weight of 1.
pub(in super::super) const SCORE_UNIT: f32 = 64.0;

pub(in super::super) fn score_of(weight: f32) -> i16 {
    (SCORE_UNIT * weight).round() as i16
}

/// A weight for each term. Of two boards at one depth of a beam, the one whose score is lower by 1
/// has e times the odds of leading somewhere.
#[derive(Clone)]
pub(in super::super) struct TermWeights(pub HashMap<Term, f32>);

impl TermWeights {
    pub fn fitted() -> &'static TermWeights {
        static FITTED: LazyLock<TermWeights> = LazyLock::new(|| TermWeights::parse(FITTED_TEXT));
        &FITTED
    }

    fn parse(text: &str) -> TermWeights {
        let weight = |line: &str| line.split(' ').next_back()?.parse::<f32>().ok();
        let weights = text.lines().filter_map(weight);
        TermWeights(Term::all().into_iter().zip(weights).collect())
    }

    pub fn of(&self, term: Term) -> f32 {
        self.0[&term]
    }

    #[cfg(any(test, feature = "fit-weights"))]
    pub fn text(&self) -> String {
        let line = |term: Term| format!("{term:?} {:.2}\n", self.of(term));
        Term::all().into_iter().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_names_every_term_in_order() {
        let written = TermWeights::fitted().text();
        assert!(written.lines().eq(FITTED_TEXT.lines()));
    }
}
