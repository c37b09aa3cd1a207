//! Turns the bits of a frame back into boards.

use super::{geometry::Geometry, partial::PartialLayout};
use crate::{
    puzzle::{Board, GoalSet, Position},
    rank::{MAX_PAIRS, Sequence, members},
};

/// A board in 64 bits, as ranks and manifests hold it: each cell's tile, the first cell lowest. For
/// a partial goal, it is the [state's number](PartialLayout::state_number).
pub(crate) type PackedBoard = u64;
const TILE_BITS: usize = 4;
const TILE_MASK: u64 = (1 << TILE_BITS) - 1;

/// The numbers on a board's tiles, by rows. A damaged board of a partial goal has none.
#[inline]
pub(crate) fn numbers(
    geometry: &Geometry,
    goal: &GoalSet,
    board: PackedBoard,
) -> impl Iterator<Item = usize> {
    let (cells, of_partial) = match &geometry.partial {
        Some(partial) => (0, numbers_of_partial(geometry, partial, goal, board)),
        None => (geometry.cells(), None),
    };
    let of_whole = (0..cells).map(move |cell| ((board >> (TILE_BITS * cell)) & TILE_MASK) as usize);
    of_whole.chain(of_partial.into_iter().flatten())
}

/// The tiles of each label get the numbers that they have in the goal's example, in order.
fn numbers_of_partial(
    geometry: &Geometry,
    partial: &PartialLayout,
    goal: &GoalSet,
    board: PackedBoard,
) -> Option<Vec<usize>> {
    let position = partial.position(board)?;
    let example = goal.example();
    let turned = |cell| geometry.turn.cell(goal.size(), cell);
    let mut homes: Vec<usize> = (0..geometry.cells()).collect();
    let mut cells = homes.clone();
    homes.retain(|&home| home != example.blank().index());
    homes.sort_by_key(|&home| partial.labels.of(turned(home)));
    cells.retain(|&cell| turned(cell) != position.blank);
    cells.sort_by_key(|&cell| position.tiles[turned(cell)]);
    let mut numbers = vec![0; geometry.cells()];
    for (cell, home) in cells.into_iter().zip(homes) {
        numbers[cell] = example.tiles()[home].number();
    }
    Some(numbers)
}

/// Unranks a whole goal's states that have the blank on one cell, on the board as the user gave it.
pub(crate) struct Unranker {
    /// The number on each tile of an order.
    numbers: Vec<u64>,
    /// Where each place's tile goes in a short board.
    shifts: Vec<usize>,
    /// Whether the solvable orders are the odd ones.
    is_odd_solvable: bool,
    /// The pair that has no lane bit, and makes the order solvable.
    last_pair: usize,
}

impl Unranker {
    pub fn new(geometry: &Geometry, goal: &Board, blank: usize) -> Unranker {
        let Geometry { size, home, .. } = *geometry;
        let users_cell = |cell| geometry.turn.inverse().cell(size, cell);
        let cells_but = |left_out: usize| (0..size.cells()).filter(move |&cell| cell != left_out);
        let number = |home| goal.tiles()[users_cell(home)].number() as u64;
        let mut in_order: Vec<u16> = cells_but(home).map(|home| home as u16).collect();
        in_order.insert(blank, home as u16);
        Unranker {
            numbers: cells_but(home).map(number).collect(),
            shifts: cells_but(blank)
                .map(|cell| TILE_BITS * users_cell(cell))
                .collect(),
            is_odd_solvable: !Position::from_tiles(size, in_order, home).is_solvable(),
            last_pair: geometry.lane_bits,
        }
    }

    /// Adds the boards of some `lanes` of a sequence's word.
    pub fn unrank(&self, sequence: &Sequence, lanes: u64, boards: &mut Vec<PackedBoard>) {
        // The board of lane 0, and for each pair what to XOR in to exchange its tiles.
        let mut board = 0;
        let mut exchanges = [0; MAX_PAIRS];
        let mut first_shifts = [0; MAX_PAIRS];
        let mut placed = 0u32;
        let mut inversions = 0;
        for (&pair, &shift) in sequence.iter().zip(&self.shifts) {
            let pair = usize::from(pair);
            let lower = 2 * pair;
            let tile = lower + (placed >> lower & 1) as usize;
            inversions += (placed >> tile).count_ones();
            placed |= 1 << tile;
            board |= self.numbers[tile] << shift;
            if tile == lower {
                first_shifts[pair] = shift;
            } else {
                let difference = self.numbers[lower] ^ self.numbers[tile];
                exchanges[pair] = (difference << first_shifts[pair]) | (difference << shift);
            }
        }
        let last_exchange = exchanges[self.last_pair];
        if (inversions % 2 == 1) != self.is_odd_solvable {
            board ^= last_exchange;
        }
        let exchange = |board, pair: u32| board ^ exchanges[pair as usize] ^ last_exchange;
        boards.extend(members(lanes).map(|lane| members(lane).fold(board, exchange)));
    }
}
